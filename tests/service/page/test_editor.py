"""The editor loses nothing, and a long text is read-only."""

import json

from playwright.sync_api import expect

import tfmodels
from tests.service.page.visitor import BINARY_GRAPH, GRAPH, UNSAFE_GRAPH

LONG_GRAPH = "".join(f'node {{\n  name: "n{number}"\n  op: "NoOp"\n}}\n' for number in range(1000))


def test_what_replaces_typed_text_can_be_undone(visitor):
    visitor.validate(GRAPH, "GraphDef")
    visitor.press("Load example")
    visitor.sees("Valid tensorflow.GraphDef")
    visitor.open("graph.pb", BINARY_GRAPH)
    expect(visitor.editor).to_be_hidden()
    visitor.press("Clear")
    visitor.press("Undo")
    expect(visitor.page.locator("#source")).to_contain_text("graph.pb")
    visitor.keys.press("ControlOrMeta+Z")
    visitor.editor.press("ControlOrMeta+Z")
    expect(visitor.editor).to_have_value(GRAPH)
    expect(visitor.type).to_have_value("GraphDef")
    visitor.sees("Not a valid tensorflow.GraphDef")
    visitor.keys.press("ControlOrMeta+Shift+Z")
    visitor.sees("Valid tensorflow.GraphDef")


def test_typing_is_undone_and_redone(visitor):
    visitor.paste_over("aa")
    visitor.editor.press("ArrowRight")
    visitor.keys.type("a\U0001f600\nb")
    visitor.keys.press("Backspace")
    while visitor.editor.input_value() != "aa":
        visitor.keys.press("ControlOrMeta+Z")
        assert visitor.editor.input_value().startswith("aa")
    while visitor.button("Redo").is_enabled():
        visitor.keys.press("ControlOrMeta+Y")
    expect(visitor.editor).to_have_value("aa\U0001f600\na")


def test_text_that_cannot_be_stored_is_not_left_without_asking(visitor):
    visitor.editor.press_sequentially("typed")
    visitor.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error() } }")
    visitor.page.once("dialog", lambda dialog: dialog.dismiss())
    with visitor.page.expect_event("dialog"):
        visitor.page.evaluate("setTimeout(() => location.reload())")
    expect(visitor.editor).to_have_value("typed")
    visitor.press("Clear")
    visitor.page.goto("about:blank")  # The next test gets a page whose storage works.


def test_typed_text_and_the_options_survive_a_reload(visitor):
    visitor.page.get_by_label("Target release").select_option("1.15")
    visitor.page.get_by_label("untrusted").check()
    visitor.validate(UNSAFE_GRAPH, "GraphDef")
    visitor.sees("Not a valid tensorflow.GraphDef")
    verdict = visitor.verdict.text_content()
    assert "for TensorFlow 1.15 · as untrusted" in verdict
    visitor.page.reload()
    expect(visitor.verdict).to_have_text(verdict)
    expect(visitor.editor).to_have_value(UNSAFE_GRAPH)
    expect(visitor.type).to_have_value("GraphDef")
    expect(visitor.page.get_by_label("Target release")).to_have_value("1.15")
    expect(visitor.page.get_by_label("untrusted")).to_be_checked()


def test_a_long_text_is_read_only_and_shows_the_lines_around_a_finding(visitor):
    bad = 'node { name: "bad" op: "NoOp" input: "^nowhere" }'
    visitor.paste_over(f"{LONG_GRAPH}{bad}\n# after\n")
    visitor.sees("Not a valid tensorflow.GraphDef")
    expect(visitor.editor).to_be_hidden()
    lines = visitor.findings.locator(".excerpt")
    expect(lines.locator("span")).to_have_text(["3999", "4000", "4001", "4002"])
    assert lines.locator("code").all_text_contents() == ['  op: "NoOp"', "}", bad, "# after"]
    expect(lines.locator("mark")).to_have_text('input: "^nowhere"')
    assert visitor.fits_a_phone("long")
    visitor.keys.press("ControlOrMeta+A")
    visitor.keys.type("x\n")
    visitor.convert("binary")
    assert len(tfmodels.GraphDef.parse(visitor.save(visitor.download)[1]).node) == 1001


def test_one_long_line_is_cut_around_the_value(visitor):
    label = "\U0001f600" * 80_000
    visitor.type.fill("KernelDef")
    text = json.dumps({"label": label, "priority": "high", "op": label}, ensure_ascii=False)
    visitor.paste_over(text)
    expect(visitor.findings.locator("mark")).to_have_text('"high"')
    assert len(visitor.findings.locator(".excerpt").text_content()) < 200


def test_only_a_long_insertion_closes_the_editor(visitor):
    text = "#\n" * 2999
    visitor.paste_over(text)
    visitor.editor.press("Control+End")
    visitor.keys.type("\n\n\nx")
    expect(visitor.editor).to_have_value(text + "\n\n\nx")
    visitor.paste(LONG_GRAPH)
    expect(visitor.page.locator("#unshown")).to_contain_text("7,002 lines")
    visitor.press("Undo")
    expect(visitor.editor).to_have_value(text + "\n\n\nx")
