"""Verdicts, and the way from a finding to its place."""

import ast
import io
import json
import re
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

import tfmodels
from tests.service.page.visitor import GRAPH, MARKUP, UNSAFE_GRAPH

JSON_PLACES = [
    ("NodeDef", '{"name": "}\\"[",\n"attr": {"a/~b": {"list": {"i": [1,\n"x"\n]}}}}', 3, '"x"'),
    ("KernelDef", '{"op": "Relu",\n"host_memory_arg": ["features",\n"x"\n]}', 3, '"x"'),
    ("KernelDef", '{\n"op": "\U0001f600" oops\n}', 2, "oops"),
    ("KernelDef", '{"op": "Relu"}\n{"op": "Relu", "x": 1}', 2, '"x"'),
    ("KernelDef", '{"priority": "high", "op": "Relu"}', 1, '"high"'),
    ("KernelDef", '{"label": [1, {"a": 2}], "op": "Relu"}', 1, '[1, {"a": 2}]'),
    ("KernelDef", 'opp: "a b" label: "c"', 1, 'opp: "a b"'),
    ("KernelDef", "op: Relu\nhostMemoryArg:\n  - features\n  - x\n", 4, "x"),
]


def test_findings_lead_to_their_places_in_json_and_yaml(visitor):
    for name, text, line, selected in JSON_PLACES:
        visitor.validate(text, name)
        visitor.press(f"line {line}")
        assert visitor.selection() == selected


def test_a_place_moves_along_as_the_text_is_mended(visitor):
    visitor.paste_over(GRAPH)
    visitor.sees("Not a valid tensorflow.GraphDef")
    expect(visitor.summary).to_contain_text("3 nodes")
    visitor.press("line 9")
    assert visitor.selection() == 'input: "imgae"'
    visitor.photograph("findings")
    visitor.keys.type('# mended\n\n  input: "image"')
    visitor.sees("Not validated yet")
    visitor.press("line 16")
    assert visitor.selection() == 'op: "SoftMax"'
    visitor.keys.type('op: "Softmax"')
    # The first finding's text is gone, so nothing there is selected for typing to destroy.
    visitor.press("line 9")
    assert visitor.selection() == ""
    visitor.keys.press("Control+Enter")
    visitor.sees("Valid tensorflow.GraphDef")
    expect(visitor.findings).to_be_empty()


def test_a_far_line_is_scrolled_into_view(visitor):
    visitor.validate("\n" * 49 + "opp: 1" + "\n" * 50, "KernelDef")
    visitor.press("line 50")
    script = "area => [area.scrollTop, area.clientHeight, area.scrollHeight / 100]"
    top, height, line_height = visitor.editor.evaluate(script)
    assert top < 50 * line_height < top + height
    expect(visitor.page.locator("#lines")).to_have_js_property("scrollTop", top)


def test_a_fault_in_reading_says_that_the_checks_have_not_run(visitor):
    visitor.validate(GRAPH + "nod {}", "GraphDef")
    visitor.sees("Not a valid tensorflow.GraphDef")
    expect(visitor.verdict).to_contain_text("checks have not run")
    visitor.validate(GRAPH, "GraphDef")
    expect(visitor.findings).to_contain_text("imgae")
    expect(visitor.verdict).not_to_contain_text("checks have not run")


def test_findings_with_one_cause_are_folded(visitor):
    visitor.paste_over("".join(f'node {{ name: "n{n}" op: "Const" }}\n' for n in range(30)))
    expect(visitor.verdict).to_contain_text("30 errors")
    expect(visitor.findings.get_by_role("listitem")).to_have_count(1)
    visitor.page.get_by_text("29 more with this cause").click()
    visitor.press("Show more (21 left)")
    visitor.press("line 30")
    assert visitor.selection() == "node {"


def test_the_target_release_and_the_check_for_untrusted_models(visitor, server):
    targets = visitor.page.get_by_label("Target release")
    offered = targets.locator("option").all_inner_texts()
    assert offered == ["None", *reversed(server.get("/v1/targets").json()["targets"])]
    visitor.paste_over(UNSAFE_GRAPH)
    visitor.sees("Valid tensorflow.GraphDef")
    targets.select_option("1.15")
    visitor.sees("Not a valid tensorflow.GraphDef")
    expect(visitor.verdict).to_contain_text("for TensorFlow 1.15")
    expect(visitor.findings).to_contain_text("FileSystemSetConfiguration")
    targets.select_option("")
    visitor.page.get_by_label("untrusted").check()
    expect(visitor.findings).to_contain_text("[unsafe-op]")


def test_the_headline_names_why_there_is_no_type(visitor):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr("config.json", "{}")
    for content, cause in [
        (b'{"op": "Relu",}', "Syntax error: JSON does not allow a comma"),
        (archive.getvalue(), "This zip archive holds no SavedModel"),
        (b"version https://git-lfs.github.com/spec/v1\n", "This is a Git LFS pointer"),
        (b"no_such_field: 1", "The type is not recognised"),
    ]:
        visitor.open("download", content)
        visitor.sees(re.compile(f"^{cause}"), "error")
        expect(visitor.conversion).to_be_hidden()
    expect(visitor.findings).to_contain_text("set it in the field Type")


def test_no_message_of_the_library_advises_a_flag_on_the_page(visitor):
    library = Path(tfmodels.__file__).parent
    # The command's own words, and those about .proto files and data sets, never reach the page.
    skipped = ("cli", "dynamic", "proto", "datasets")
    files = [it for it in library.rglob("*.py") if it.relative_to(library).parts[0] not in skipped]
    flag = re.compile(r"(?<!tar -h)[ (`]--[a-z]+(-[a-z]+)*\b")  # Advice on tar holds here too.
    messages = [
        f"a problem; {node.value.removeprefix('; ')}"
        for source in map(Path.read_text, files)
        if flag.search(source)
        for parent in ast.walk(ast.parse(source))
        if not isinstance(parent, ast.Expr)  # That would be a docstring.
        for node in ast.iter_child_nodes(parent)
        if isinstance(node, ast.Constant) and flag.search(str(node.value))
    ]
    assert len(messages) > 5
    own = "node 'a; give --type' is not in the graph; did you mean 'b --proto'?"
    script = "async texts => texts.map((await import('/static/advice.js')).reworded)"
    kept, *reworded = visitor.page.evaluate(script, [own, *messages])
    assert kept == own
    assert [text for text in reworded if flag.search(text)] == []


@pytest.mark.parametrize("where", ["type", "finding", "file name", "conversion"])
def test_users_text_stays_text(visitor, where):
    if where == "type":
        visitor.validate("{}", MARKUP)
        shown = visitor.verdict
    elif where == "finding":
        visitor.validate(json.dumps({MARKUP: 1}), "KernelDef")
        shown = visitor.findings
    elif where == "file name":
        visitor.open(MARKUP, GRAPH.encode())
        shown = visitor.page.locator("#source")
    else:
        visitor.validate(json.dumps({"label": MARKUP}), "KernelDef")
        visitor.convert("json")
        shown = visitor.conversion
    expect(shown).to_contain_text(MARKUP)
    expect(visitor.page.locator("main img")).to_have_count(0)
