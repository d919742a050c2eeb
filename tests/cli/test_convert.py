import gzip
import json
import os
import zlib
from pathlib import Path

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from tests.cli.running import tfmodels
from tests.oracle import canonical, google_read
from tests.reference_data import OF_FIRST_TYPES, corpus
from tests.samples import GRAPH, GRAPH_BYTES, GRAPH_DOCUMENT, NEW_FIELD, example, record_file

EXAMPLES = [example(number) for number in range(3)]
RECORDS = record_file(EXAMPLES)
LINES = "".join(each.model_dump_json() + "\n" for each in EXAMPLES)


def test_the_default_is_indented_json_and_a_line_on_what_was_chosen(write):
    result = tfmodels("convert", write("g", GRAPH_BYTES))
    assert (result.status, result.out) == (0, json.dumps(GRAPH_DOCUMENT, indent=2) + "\n")
    assert result.err == "g: converted to json (tensorflow.GraphDef, binary)\n"


def test_compact_json_is_one_line():
    result = tfmodels("convert", "-", "--compact", stdin=GRAPH.encode())
    assert result.out == json.dumps(GRAPH_DOCUMENT, separators=(",", ":")) + "\n"


def test_records_default_to_json_lines_and_come_back(write):
    assert tfmodels("convert", write("r", RECORDS)).out == LINES
    assert tfmodels("convert", "-", "--to", "tfrecord", stdin=LINES.encode()).data == RECORDS


@pytest.mark.parametrize(
    ("content", "arguments", "unpack", "expected"),
    [
        (GRAPH, ["out.PB"], bytes, GRAPH_BYTES),
        (GRAPH_BYTES, ["out.pbtxt"], bytes.decode, GRAPH),
        (GRAPH, ["out"], json.loads, GRAPH_DOCUMENT),
        (GRAPH, ["out.json", "--to", "binary"], bytes, GRAPH_BYTES),
        (RECORDS, ["out"], bytes.decode, LINES),
        (LINES, ["out.tfrecord-00000-of-00002"], bytes, RECORDS),
        (LINES, ["out.tfrecord.gz"], gzip.decompress, RECORDS),
        (LINES, ["out.zlib"], zlib.decompress, RECORDS),
        (RECORDS, ["out.jsonl.gz"], gzip.decompress, LINES.encode()),
    ],
)
def test_the_outputs_name_gives_the_format(write, content, arguments, unpack, expected):
    result = tfmodels("convert", write("in", content), "-o", *arguments)
    assert (result.status, result.out) == (0, "")
    assert unpack(Path(arguments[0]).read_bytes()) == expected


def test_a_file_can_be_converted_in_place(write):
    assert tfmodels("convert", write("r", RECORDS), "-o", "r").status == 0
    assert Path("r").read_text() == LINES


def test_what_is_dropped_is_named_with_path_and_number(write):
    node = b"\x0a\x01a\x12\x04NoOp" + NEW_FIELD
    write("g", bytes([10, len(node)]) + node)
    result = tfmodels("convert", "g")
    assert result.status == 0
    assert "warning: unknown field 1000 " in result.err
    assert "(at /node/0) [dropped-field]" in result.err
    kept = tfmodels("convert", "g", "--strict", "--to", "binary")
    assert (kept.status, kept.data) == (0, Path("g").read_bytes())


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (GRAPH_BYTES + NEW_FIELD, []),
        (RECORDS + record_file([bytes(example(3)) + NEW_FIELD]), []),
        (GRAPH + "future: 1", ["--ignore-unknown"]),
        ('attr { key: "a" value {} } attr { key: "a" value {} }', ["--type", "NodeDef"]),
    ],
)
def test_strict_writes_nothing_after_any_warning(write, content, options):
    write("in", content)
    assert tfmodels("convert", "in", *options).status == 0
    for output in ("-", "new", write("old", "as it was")):
        result = tfmodels("convert", "in", "--strict", "-o", output, *options)
        assert (result.status, result.out) == (1, "")
        assert ": warning: " in result.err
    assert sorted(os.listdir()) == ["in", "old"]
    assert Path("old").read_text() == "as it was"


def test_strict_gives_all_of_a_clean_stream(write):
    assert tfmodels("convert", write("r", RECORDS), "--strict").out == LINES


def test_damage_follows_the_good_records_and_leaves_a_file_as_it_was(write):
    result = tfmodels("convert", write("r", RECORDS[:-5]))
    assert (result.status, result.out.splitlines()) == (1, LINES.splitlines()[:2])
    assert "(in record 2)" in result.err
    assert tfmodels("convert", "r", "-o", write("old", "as it was")).status == 1
    assert sorted(os.listdir()) == ["old", "r"]
    assert Path("old").read_text() == "as it was"


def test_many_records_are_not_one_message(write):
    result = tfmodels("convert", write("r", RECORDS), "--to", "json")
    assert (result.status, result.out) == (1, "")
    assert "jsonl" in result.err


@pytest.mark.parametrize("output", ["no/such/folder.json", "."])
def test_an_unwritable_output_is_named(write, output):
    result = tfmodels("convert", write("g", GRAPH), "-o", output)
    assert result.status == 2
    assert result.err.startswith(f"{output}: error: ")


@pytest.mark.parametrize("command", ["validate", "convert", "inspect"])
def test_a_file_past_2_gib_is_refused_unread(write, command):
    os.truncate(write("huge.pb", GRAPH_BYTES), 2**31)
    result = tfmodels(command, "huge.pb")
    assert result.status == 1
    assert "2 GiB" in result.err


@pytest.mark.parametrize("row", OF_FIRST_TYPES, ids=lambda row: row["path"])
def test_real_files_convert_to_what_google_reads(row):
    name, path = row["type"], corpus(row["path"])
    expected = canonical(google_read(path.read_bytes(), name, row["format"]))
    assert tfmodels("validate", path, "--type", name).status == 0
    for format in ("binary", "json", "text"):
        result = tfmodels("convert", path, "--type", name, "--to", format, "--strict")
        assert canonical(google_read(result.data, name, format)) == expected


def test_servings_warm_up_file_is_a_tfrecord(write):
    write("w.jsonl", example(0).model_dump_json())
    assert tfmodels("convert", "w.jsonl", "-o", "tf_serving_warmup_requests").status == 0
    assert Path("tf_serving_warmup_requests").read_bytes() == record_file([example(0)])


def test_a_type_of_ones_own_whichever_option_comes_first(write):
    file = FileDescriptorProto(name="job.proto", package="acme", syntax="proto3")
    file.message_type.add(name="Job").field.add(name="step_count", number=1, type=5, label=1)
    write("set.binpb", FileDescriptorSet(file=[file]).SerializeToString())
    for options in (["-t", "Job", "--proto", "set.binpb"], ["--proto", "set.binpb", "-t", "Job"]):
        assert tfmodels("convert", "-", *options, stdin=b"\x08\x07").json == {"stepCount": 7}
    assert tfmodels("convert", "-", "-t", "acme.Job").status == 2
    missing = tfmodels("convert", "-", "--proto", "missing.binpb")
    assert (missing.status, "missing.binpb" in missing.err) == (2, True)


@pytest.mark.parametrize(
    ("files", "hint"),
    [
        (["9/saved_model.pb", "10/saved_model.pb"], "; try in/10"),
        (["train/events.out.tfevents.1"], "`convert --to rows`"),
        (["train-0.tfrecord"], "in/*"),
    ],
)
def test_a_folder_that_is_no_model_gets_advice(write, files, hint):
    for file in files:
        write(f"in/{file}", b"")
    result = tfmodels("convert", "in")
    assert result.status == 2
    assert hint in result.err


def test_an_empty_name_is_not_blamed_on_the_output():
    assert "for 'FILE': the name is empty" in tfmodels("convert", "", "-o", "out.json").err


def test_defaults_are_written_on_request(write):
    kernel = write("kernel.pbtxt", 'op: "Abs"')
    assert tfmodels("convert", kernel, "-t", "KernelDef", "--defaults").json["priority"] == 0


def test_dropped_comments_are_noted(write):
    result = tfmodels(
        "convert", write("k.pbtxt", '# Why.\nop: "Abs"'), "-t", "KernelDef", "--to=text", "--strict"
    )
    assert result.status == 0 and "comments are dropped" in result.err
