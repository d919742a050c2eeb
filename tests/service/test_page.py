"""The page in a real browser. With TFMODELS_SCREENSHOTS set to a folder, pictures go there."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import tfmodels
from tests.service.servers import PATIENCE

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on PATH")
expect.set_options(timeout=PATIENCE * 300)

GRAPH = """\
node {
  name: "image"
  op: "Placeholder"
  attr { key: "dtype" value { type: DT_FLOAT } }
}
node {
  name: "relu"
  op: "Relu"
  input: "imgae"
  attr { key: "T" value { type: DT_FLOAT } }
}
node {
  name: "scores"
  op: "SoftMax"
  input: "relu"
  attr { key: "T" value { type: DT_FLOAT } }
}
"""
KERNEL = tfmodels.KernelDef(op="Relu", device_type="GPU", priority=200)


@pytest.fixture(scope="module")
def browser():
    # Keeps Chromium from looking up any name, its maker's included.
    offline = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=offline)


@pytest.fixture
def page(browser, server):
    """Fails a test in which a script fails, or anything is fetched from elsewhere."""
    with browser.new_context(viewport={"width": 1200, "height": 720}) as context:
        page, errors, urls = context.new_page(), [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: urls.append(request.url))
        page.goto(server.url)
        yield page
        assert not errors
        assert all(url.removeprefix("blob:").startswith((server.url, "data:")) for url in urls)


def validate(page, name, text):
    page.get_by_label("Type").fill(name)
    page.get_by_label("Message").first.fill(text)
    page.get_by_role("button", name="Validate").click()


def selection(page):
    script = "area => area.value.slice(area.selectionStart, area.selectionEnd)"
    return page.locator("#text").evaluate(script)


def photograph(page, name):
    if folder := os.environ.get("TFMODELS_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)


def test_every_type_is_offered_and_a_slip_is_mended(page):
    expect(page.locator("#types option")).to_have_count(len(tfmodels.type_names()))
    validate(page, "KernalDef", 'op: "Relu"')
    page.get_by_role("button", name="tensorflow.KernelDef").click()
    expect(page.get_by_role("status")).to_have_text("Valid tensorflow.KernelDef (text)")


def test_the_examples_come_in_turn(page, server):
    for name in server.get("/static/examples.json").json():
        page.get_by_role("button", name="Load example").click()
        expect(page.get_by_role("status")).to_have_text(f"Valid {name} (json)")


def test_findings_lead_to_their_lines_in_text(page):
    validate(page, "tensorflow.GraphDef", GRAPH)
    page.get_by_role("button", name="line 9").click()
    assert selection(page) == 'input: "imgae"'
    expect(page.locator("#schema")).to_contain_text("list of NodeDef")
    photograph(page, "page")


@pytest.mark.parametrize(
    ("name", "text", "line", "selected"),
    [
        ("NodeDef", '{"name": "}\\"[",\n"attr": {"a/~b": {"list": {"i": [1,\n"x"\n]}}}}', 3, '"x"'),
        ("KernelDef", '{"op": "Relu",\n"host_memory_arg": ["features",\n"x"\n]}', 3, '"x"'),
        ("KernelDef", '{\n"op": "\U0001f600" oops\n}', 2, "oops"),
        ("KernelDef", '{"op": "Relu"}\n{"op": "Relu", "x": 1}', 2, '"x": 1}'),
    ],
    ids=["pointer", "proto names", "syntax", "lines"],
)
def test_findings_lead_to_their_lines_in_json(page, name, text, line, selected):
    validate(page, name, text)
    page.get_by_role("button", name=f"line {line}").click()
    assert selection(page) == selected


def test_a_far_line_is_scrolled_into_view(page):
    validate(page, "KernelDef", "\n" * 49 + "opp: 1" + "\n" * 50)
    page.get_by_role("button", name="line 50").click()
    top, height = page.locator("#text").evaluate("area => [area.scrollTop, area.clientHeight]")
    line_height = page.locator("#text").evaluate("area => area.scrollHeight") / 100
    assert top < 50 * line_height < top + height
    expect(page.locator("#lines")).to_have_js_property("scrollTop", top)


def test_a_binary_file_is_converted_and_downloaded(page):
    page.get_by_label("Type").fill("KernelDef")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open file").click()
    content = bytes(KERNEL) + b"\xf8\x07\x01"
    chooser.value.set_files(
        {"name": "relu.json", "mimeType": "application/json", "buffer": content}
    )
    expect(page.get_by_role("status")).to_have_text(
        "Valid tensorflow.KernelDef (binary): 1 warning"
    )
    page.get_by_role("button", name="Convert").click()
    expect(page.get_by_role("status")).to_contain_text("1 value had to be dropped")
    assert json.loads(page.locator("#output").inner_text()) == KERNEL.model_dump(mode="json")
    photograph(page, "converted")

    page.get_by_label("Convert to").select_option("binary")
    page.get_by_role("button", name="Convert").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download relu.pb").click()
    assert download.value.path().read_bytes() == content


def test_a_dropped_file_is_shown_and_validated(page):
    page.get_by_label("Type").fill("GraphDef")
    script = """text => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], "graph.pbtxt"));
        return transfer;
    }"""
    transfer = page.evaluate_handle(script, GRAPH.replace("\n", "\r\n"))
    page.dispatch_event("#text", "drop", {"dataTransfer": transfer})
    page.get_by_role("button", name="line 9").click()
    assert selection(page) == 'input: "imgae"'


def test_the_keyboard_is_enough(page):
    def tab_to(locator):
        for _ in range(12):
            page.keyboard.press("Tab")
            if locator.evaluate("element => element === document.activeElement"):
                return
        pytest.fail("Tab does not reach it")

    tab_to(page.get_by_label("Type"))
    page.keyboard.type("KernelDef")
    tab_to(page.locator("#text"))
    page.keyboard.type("\nopp: 1")
    page.keyboard.press("Control+Enter")
    tab_to(page.get_by_role("button", name="line 2"))
    page.keyboard.press("Enter")
    page.keyboard.type('op: "Relu"')
    tab_to(page.get_by_role("button", name="Convert"))
    page.keyboard.press("Space")
    expect(page.locator("#output")).to_contain_text('"op": "Relu"')
    tab_to(page.get_by_role("link", name="Download"))


def test_users_text_stays_text(page):
    markup = "<img src=x onerror=alert(1)>"
    validate(page, markup, "{}")
    expect(page.get_by_role("status")).to_contain_text(markup)
    validate(page, "KernelDef", json.dumps({markup: 1}))
    expect(page.locator("#findings")).to_contain_text(markup)
    assert page.locator("img").count() == 0
    page.locator("#text").fill(json.dumps({"label": markup}))
    page.get_by_role("button", name="Convert").click()
    expect(page.locator("#output")).to_contain_text(markup)
    assert page.locator("img").count() == 0


def test_a_narrow_screen_needs_no_sideways_scrolling(page):
    page.set_viewport_size({"width": 340, "height": 640})
    page.emulate_media(color_scheme="dark")
    validate(page, "tensorflow.GraphDef", GRAPH)
    page.get_by_text(re.compile("Types inside")).click()
    page.get_by_role("button", name="line 9").click()
    expect(page.locator("#text")).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    photograph(page, "narrow")
