"""A new input shows its own type and verdict, with no choice to make."""

from playwright.sync_api import expect

import tfmodels
from tests.service.page.visitor import BINARY_GRAPH, GRAPH, MENDED_GRAPH

FINGERPRINT = bytes(
    tfmodels.loads(
        "saved_model_checksum: 11 graph_def_program_hash: 12 signature_def_hash: 13"
        " saved_object_graph_hash: 14 checkpoint_hash: 15",
        "FingerprintDef",
    )
)


def test_a_type_that_is_left_over_is_not_used(visitor):
    visitor.validate(MENDED_GRAPH, "GraphDef")
    visitor.sees("Valid tensorflow.GraphDef")
    visitor.open("fingerprint.pb", FINGERPRINT)
    visitor.sees("Valid tensorflow.FingerprintDef")
    expect(visitor.type).to_have_value("")
    visitor.press("Load example")
    visitor.sees("Valid tensorflow.KernelDef")
    visitor.paste_over(MENDED_GRAPH)
    visitor.sees("Valid tensorflow.GraphDef")


def test_a_type_that_was_set_for_the_file_is_used_but_doubted(visitor):
    visitor.type.fill("GraphDef")
    visitor.open("fingerprint.pb", FINGERPRINT)
    visitor.sees("This looks like tensorflow.FingerprintDef, not tensorflow.GraphDef")
    visitor.press("Read as tensorflow.FingerprintDef")
    visitor.sees("Valid tensorflow.FingerprintDef")


def test_every_type_is_offered_and_a_slip_is_mended(visitor):
    expect(visitor.page.locator("#types option")).to_have_count(len(tfmodels.type_names()))
    visitor.editor.fill('op: "Relu"')
    visitor.type.fill("KernalDef")
    visitor.keys.press("Control+Enter")
    expect(visitor.button("Read as tensorflow.KernelDef")).to_be_visible()
    expect(visitor.conversion).to_be_hidden()
    visitor.press("Read as tensorflow.KernelDef")
    visitor.sees("Valid tensorflow.KernelDef")


def test_content_that_fits_several_types_offers_them(visitor):
    visitor.paste_over("major: 8 minor: 6 patch: 1")
    visitor.sees("The type is not recognised")
    visitor.press("Read as xla.CudnnVersion")
    visitor.sees("Valid xla.CudnnVersion")


def test_the_examples_come_in_turn(visitor, server):
    for name in server.get("/static/examples.json").json():
        visitor.press("Load example")
        visitor.sees(f"Valid {name}")


def test_a_binary_file_cannot_be_typed_away(visitor):
    visitor.open("graph.pb", BINARY_GRAPH)
    visitor.sees("Valid tensorflow.GraphDef")
    expect(visitor.editor).to_be_hidden()
    visitor.page.get_by_text("not shown as text").click()
    visitor.keys.type(" ")
    visitor.keys.press("Backspace")
    visitor.press("Validate")
    expect(visitor.summary).to_contain_text("3 nodes")
    # Pasting needs no editor.
    visitor.paste(GRAPH)
    visitor.sees("Not a valid tensorflow.GraphDef")


def test_nothing_is_not_valid(visitor):
    visitor.validate(" \n", "GraphDef")
    visitor.sees("There is no message yet")
    visitor.convert("json")
    expect(visitor.conversion).to_contain_text("There is no message to convert.")
    visitor.open("frozen_graph.pb", b"")
    expect(visitor.findings).to_contain_text("[empty-input]")
    expect(visitor.page.locator("#verdict")).not_to_have_class("valid")


def test_a_dropped_file_from_windows_keeps_its_places(visitor, tmp_path):
    path = tmp_path / "graph.pbtxt"
    path.write_text(GRAPH, encoding="utf-8-sig", newline="\r\n")
    visitor.drop(path)
    visitor.press("line 9")
    assert visitor.selection() == 'input: "imgae"'


def test_a_refused_drop_withdraws_the_verdict_and_keeps_the_text(visitor, tmp_path):
    for name in "ab":
        (tmp_path / name).write_bytes(BINARY_GRAPH)
    visitor.paste_over(MENDED_GRAPH)
    expect(visitor.summary).to_contain_text("3 nodes")
    visitor.drop(tmp_path / "a", tmp_path / "b")
    visitor.sees("The 2 files were not opened", "error")
    expect(visitor.summary).to_be_hidden()
    expect(visitor.editor).to_have_value(MENDED_GRAPH)


def test_yaml_is_recognised_or_can_be_set(visitor):
    visitor.paste_over(tfmodels.dumps(tfmodels.loads(GRAPH, "GraphDef"), "yaml").decode())
    visitor.sees("Not a valid tensorflow.GraphDef")
    expect(visitor.verdict).to_contain_text("yaml format")
    visitor.findings.get_by_role("button").first.click()
    assert visitor.selection() == "imgae"
    # With no block in it, YAML looks like the text format.
    visitor.paste_over("op: Relu\ndevice_type: GPU\n")
    visitor.sees("Not a valid tensorflow.KernelDef")
    visitor.format.select_option("yaml")
    visitor.sees("Valid tensorflow.KernelDef")
    visitor.page.reload()
    visitor.sees("Valid tensorflow.KernelDef")
    expect(visitor.format).to_have_value("yaml")
    visitor.open("graph.pb", BINARY_GRAPH)
    visitor.sees("Valid tensorflow.GraphDef")
    expect(visitor.format).to_have_value("")


def test_a_delimited_stream_is_read_once_its_format_is_set(visitor):
    visitor.format.select_option("delimited")
    visitor.type.fill("GraphDef")
    visitor.open("graphs", (bytes([len(BINARY_GRAPH)]) + BINARY_GRAPH) * 2)
    visitor.sees("Valid tensorflow.GraphDef")
    expect(visitor.summary).to_contain_text("2 records")
    visitor.convert("jsonl")
    assert visitor.save(visitor.download)[1].count(b"\n") == 2
