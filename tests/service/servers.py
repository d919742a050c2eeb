"""The service as a real process on loopback."""

import contextlib
import http.client
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
import pytest

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="finds workers through /proc")
SERVE = ("-c", "from tfmodels.cli import main; main()", "serve")
PREFIX = "/behind/proxy"
# Only so that a broken test ends.
PATIENCE = 180


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def children(pid):
    found = []
    for of_thread in Path(f"/proc/{pid}/task").glob("*/children"):
        with contextlib.suppress(OSError):  # The thread has ended.
            found += map(int, of_thread.read_text().split())
    return found


class Server(httpx.Client):
    def __init__(self, process, log_path):
        self.process = process
        self.log_path = log_path

        def address():
            assert process.poll() is None, self.log()
            return re.search(r"running on (http://127\.0\.0\.1:(\d+))", self.log())

        found = wait_for(address)
        self.url, self.port = found[1], int(found[2])
        super().__init__(base_url=self.url, timeout=PATIENCE, trust_env=False)

    def log(self):
        return self.log_path.read_text()

    def worker(self, name):
        """The id of the process that runs a worker's jobs, which is that worker's child."""

        def find():
            for worker in children(self.process.pid):
                with contextlib.suppress(OSError):
                    if Path(f"/proc/{worker}/cmdline").read_text().endswith(f"\0{name}\0"):
                        return next(filter(is_running, children(worker)), None)
            return None

        return wait_for(find)

    @contextlib.contextmanager
    def frozen(self, worker):
        """A stopped worker stands for a job of any length, on a machine of any speed."""
        os.kill(worker, signal.SIGSTOP)
        try:
            yield
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.kill(worker, signal.SIGCONT)

    def begin(self, path, body, headers=()):
        """A connection whose answer has not been read."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request("POST", path, body, dict(headers))
        return connection


@contextlib.contextmanager
def running(command=SERVE, **settings):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TFMODELS_")}
    environment |= {f"TFMODELS_{name.upper()}": str(value) for name, value in settings.items()}
    with socket.create_server(("127.0.0.1", 0)) as probe:
        arguments = [sys.executable, *command, "--port", str(probe.getsockname()[1])]
    with (
        tempfile.NamedTemporaryFile() as log,
        subprocess.Popen(arguments, stdout=log, stderr=log, env=environment) as process,
    ):
        try:
            with Server(process, Path(log.name)) as server:
                yield server
        finally:
            process.terminate()


def problem(response, status):
    """The problem document of an answer that must have this status."""
    assert response.status_code == status, response.text[:500]
    assert response.headers["content-type"] == "application/problem+json"
    document = response.json()
    assert document["status"] == status
    assert document["title"] and document["detail"]
    return document
