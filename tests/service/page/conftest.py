import os

import pytest
from playwright.sync_api import expect

from tests.service.page.visitor import Visitor

TIMEOUT = 60_000  # Only so that a broken test ends.
RESET = """async () => {
    document.getElementById("schema").open = false;
    const state = await import("/static/input/state.js");
    state.clear();
    state.setChecks({target: "", untrusted: false});
    for (const form of document.forms) form.reset();
    document.getElementById("to").dispatchEvent(new Event("change"));
    document.activeElement.blur();
    scrollTo(0, 0);
}"""

expect.set_options(timeout=TIMEOUT)


@pytest.fixture(scope="package")
def tab(browser):
    # Painting costs most, so the page is painted small unless pictures are wanted.
    scale = 1 if os.environ.get("TFMODELS_SCREENSHOTS") else 0.25
    permissions = ["clipboard-read", "clipboard-write"]
    with browser.new_context(permissions=permissions, device_scale_factor=scale) as context:
        context.set_default_timeout(TIMEOUT)
        yield context.new_page()


@pytest.fixture
def visitor(tab, server):
    """On an empty page. A test fails if a script does, or if another host is asked for anything."""
    errors = []
    listeners = {
        "pageerror": lambda error: errors.append(error),
        # The page's policy allows only its own origin, and the browser reports each breach.
        "console": lambda said: "Security Policy" in said.text and errors.append(said.text),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.emulate_media(color_scheme="light")
    visitor = Visitor(tab)
    # Loading the page costs more than most tests, so it is emptied and used again.
    if tab.url != f"{server.url}/":
        visitor.visit(server.url)
    tab.evaluate(RESET)
    yield visitor
    tab.unroute_all(behavior="ignoreErrors")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not errors
