"""By keyboard, on a phone and behind a proxy."""

import json

import pytest
from playwright.sync_api import expect

from tests.service.page.visitor import GRAPH, MENDED_GRAPH


def test_the_keyboard_is_enough(visitor, server):
    def tab_to(locator, key="Tab"):
        expect(locator).to_be_visible()
        for _ in range(20):
            visitor.keys.press(key)
            if locator.evaluate("element => element === document.activeElement"):
                return
        pytest.fail("Tab does not reach it")

    visitor.visit(server.url)  # So that the focus starts at the top.
    tab_to(visitor.editor)
    visitor.keys.type("\nopp: 1")
    tab_to(visitor.type)
    visitor.keys.type("KernalDef\n")
    tab_to(visitor.button("Read as tensorflow.KernelDef"))
    visitor.keys.press("Enter")
    tab_to(visitor.button("line 2"))
    visitor.keys.press("Enter")
    visitor.keys.type('op: "Relu"')
    visitor.keys.press("Control+Enter")
    visitor.sees("Valid tensorflow.KernelDef")
    tab_to(visitor.page.get_by_label("Convert to"))
    visitor.keys.type("json")
    tab_to(visitor.button("Convert"))
    visitor.keys.press("Space")
    tab_to(visitor.download)
    with visitor.page.expect_download() as download:
        visitor.keys.press("Enter")
    assert json.loads(download.value.path().read_bytes()) == {"op": "Relu"}


def test_on_a_phone_the_verdict_comes_into_view(visitor):
    visitor.page.set_viewport_size({"width": 375, "height": 600})
    visitor.page.emulate_media(color_scheme="dark")
    visitor.editor.fill(GRAPH)
    expect(visitor.verdict).not_to_be_in_viewport()
    visitor.press("Validate")
    visitor.sees("Not a valid tensorflow.GraphDef")
    expect(visitor.verdict).to_be_in_viewport(ratio=0.99)
    visitor.press("line 9")
    expect(visitor.editor).to_be_in_viewport(ratio=0.99)
    visitor.page.get_by_text("JSON Schema", exact=True).click()
    expect(visitor.page.get_by_role("article")).to_be_visible()
    assert visitor.page.evaluate("document.documentElement.scrollWidth") == 375
    visitor.photograph("narrow")


def test_behind_a_path_prefix(visitor, server):
    def proxy(route):
        prefix = f"{server.url}/tools/tf"
        assert route.request.url.startswith(prefix)
        route.fulfill(response=route.fetch(url=route.request.url.replace(prefix, server.url)))

    visitor.page.route("**/*", proxy)
    visitor.visit(f"{server.url}/tools/tf/")
    visitor.press("Load example")
    visitor.sees("Valid tensorflow.KernelDef")
    visitor.paste_over(MENDED_GRAPH)
    expect(visitor.summary).to_contain_text("3 nodes")
    visitor.page.get_by_text("JSON Schema", exact=True).click()
    expect(visitor.page.get_by_role("article")).to_be_visible()
    links = visitor.page.get_by_role("link").evaluate_all("links => links.map(link => link.href)")
    assert all(link.startswith(f"{server.url}/tools/tf/") for link in links)
