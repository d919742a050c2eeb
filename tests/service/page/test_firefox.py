"""The main path in Firefox.

Playwright needs a newer Firefox than Debian's, so this speaks Marionette: WebDriver's commands as
JSON, each after its length and a colon.
"""

import itertools
import json
import shutil
import socket
import subprocess

import pytest

from tests.reference_data import corpus
from tests.service.page.visitor import GRAPH
from tests.service.servers import PATIENCE, wait_for

PREFERENCES = {
    "marionette.port": 0,
    # With no name resolved and no proxy, Firefox can reach only the service's address.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "app.normandy.enabled": False,
    # Fewer processes start sooner.
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
}
CONTROL, ENTER = "\ue009", "\ue007"


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self.receive()  # The greeting.
        self.send("NewSession", timeouts={"implicit": PATIENCE * 1000})

    def receive(self):
        digits = itertools.takewhile(bytes.isdigit, iter(lambda: self.stream.read(1), b""))
        return json.loads(self.stream.read(int(b"".join(digits))))

    def send(self, command, **parameters):
        data = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(data), data))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, error["message"]
        return result.get("value")

    def find(self, xpath):
        """Waits until the element is there."""
        (element,) = self.send("FindElement", using="xpath", value=xpath).values()
        return element

    def sees(self, id, text):
        self.find(f"//*[@id='{id}'][contains(., '{text}')]")

    def press(self, name):
        self.send("ElementClick", id=self.find(f"//button[.='{name}']"))

    def type(self, id, text):
        self.send("ElementSendKeys", id=self.find(f"//*[@id='{id}']"), text=str(text))


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or pytest.skip("there is no firefox-esr on PATH")
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in PREFERENCES.items())
    (tmp_path / "user.js").write_text("\n".join(lines))
    port_file = tmp_path / "MarionetteActivePort"
    with subprocess.Popen(
        [program, "--headless", "--marionette", "--profile", tmp_path]
    ) as process:
        try:
            port = wait_for(lambda: port_file.exists() and port_file.read_text())
            with (
                socket.create_connection(("127.0.0.1", int(port))) as connection,
                connection.makefile("rwb") as stream,
            ):
                yield Firefox(stream)
        finally:
            process.kill()


def test_the_main_path(firefox, server, tmp_path):
    firefox.send("Navigate", url=server.url)
    firefox.type("text", GRAPH)
    firefox.press("Validate")
    firefox.sees("headline", "Not a valid tensorflow.GraphDef")
    firefox.press("line 9")
    firefox.type("text", f'input: "image"{CONTROL}{ENTER}')
    firefox.sees("headline", "Valid tensorflow.GraphDef, with warnings")
    firefox.press("Convert")
    firefox.sees("output", '"op": "SoftMax"')

    firefox.type("file", corpus("records/examples.tfrecord.gz"))
    firefox.press("Next")
    firefox.sees("content", "Record 9")

    # Marionette cannot choose a folder.
    model = corpus("../loading/altered/no_data")
    firefox.type("file", shutil.make_archive(tmp_path / "ranker", "zip", model))
    firefox.sees("findings", "variables.data-00000-of-00001")
    firefox.sees("summary", "/v1/models/ranker:predict")
