"""Inputs that other tools get wrong. Each goes through both the library and the command."""

import base64
import io
import json
import math
import tarfile
import tracemalloc
import warnings
import zipfile

import jsonschema
import pydantic
import pytest

import tfmodels
from tests.cli.running import tfmodels as command
from tests.reference_data import corpus
from tests.samples import GRAPH, GRAPH_BYTES, GRAPH_DOCUMENT, example, record_file

FORMATS = ("binary", "json", "text")
hexed = bytes.fromhex


class Both:
    """Asks the library and the command, and insists that they agree."""

    def __init__(self, folder):
        self.folder = folder

    def saved(self, content, name="input"):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def report(self, content, type=None, name="input", ignore_unknown=False):
        path = self.saved(content, name)
        report = tfmodels.validate_file(path, type, ignore_unknown=ignore_unknown)
        options = (["--type", type] if type else []) + ["--ignore-unknown"] * ignore_unknown
        result = command("validate", "--json", path, *options)
        assert result.json == {"file": str(path), **report.model_dump()}
        assert result.status == (0 if report.valid else 1)
        return report

    def errors(self, content, type=None, name="input"):
        """Of content that cannot be read at all."""
        found = [f for f in self.report(content, type, name).findings if f.severity == "error"]
        with pytest.raises(tfmodels.DecodeError) as refusal:
            tfmodels.load(self.folder / name, type)
        assert [f for f in refusal.value.findings if f.severity == "error"] == found
        result = command("convert", self.folder / name, *(["--type", type] if type else []))
        assert (result.status, result.data) == (1, b"")
        assert all(finding.message in result.err for finding in found)
        return found

    def error(self, content, type=None, name="input"):
        (only,) = self.errors(content, type, name)
        return only

    def converted(self, content, type, to, name="input"):
        path = self.saved(content, name)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", tfmodels.DataLossWarning)
            data = tfmodels.dumps(tfmodels.load(path, type), to, indent=2)
        result = command("convert", path, "--to", to, *(["--type", type] if type else []))
        assert (result.status, result.data) == (0, data)
        return data

    def document(self, content, type=None, name="input"):
        return json.loads(self.converted(content, type, "json", name))


@pytest.fixture
def both(tmp_path):
    return Both(tmp_path)


def passes_schema(document, type):
    schema = command("schema", type).json
    assert schema == tfmodels.schema_for(type)
    return jsonschema.Draft202012Validator(schema).is_valid(document)


SMALLEST = {
    "SavedModel": hexed("08 01 12 0d 12 0b 0a 09 0a 01 61 12 04 4e 6f 4f 70"),
    "MetaGraphDef": hexed("12 0b 0a 09 0a 01 61 12 04 4e 6f 4f 70"),
    "GraphDef": hexed("0a 09 0a 01 61 12 04 4e 6f 4f 70"),
}


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(("real", "asked"), [(a, b) for a in SMALLEST for b in SMALLEST if a != b])
def test_another_type_than_the_one_asked_for_is_named(both, real, asked, format):
    content = tfmodels.dumps(tfmodels.loads(SMALLEST[real], real), format)
    assert f"a tensorflow.{real}" in both.errors(content, asked)[0].message


@pytest.mark.parametrize("type", [None, "GraphDef"])
@pytest.mark.parametrize("name", ["g.pb", "g.pbtxt", "g.json", "g.tfrecord"])
@pytest.mark.parametrize("content", [GRAPH, GRAPH_BYTES, json.dumps(GRAPH_DOCUMENT)])
def test_content_counts_and_not_the_suffix(both, content, name, type):
    assert both.document(content, type, name) == GRAPH_DOCUMENT


def archive(kind):
    stream = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(stream, "w") as zipped:
            zipped.writestr("config.json", "{}")
    else:
        with tarfile.open(fileobj=stream, mode=kind) as tarred:
            tarred.addfile(tarfile.TarInfo("notes.txt"))
    return stream.getvalue()


LFS = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 123\n"
KERAS = {"class_name": "Sequential", "config": {"layers": []}}
FOREIGN = [
    ("git lfs pull", LFS),
    ("git lfs pull", LFS.replace("\n", "\r\n")),
    ("Keras", json.dumps(KERAS)),
    ("Keras", json.dumps({"modelTopology": {"model_config": KERAS}})),
    ("zip", archive("zip")),
    ("HDF5", b"\x89HDF\r\n\x1a\n" + bytes(40)),
    ("TFLite", b"\x1c\x00\x00\x00TFL3" + bytes(40)),
    ("HTML", "\n\n<!DOCTYPE html>\n<html><body>404</body></html>"),
    ("HTML", '<HTML lang="en">'),
    ("tar", archive("w")),
    ("tar.gz", archive("w:gz")),
    ("ONNX", b"\x08\x07\x12\x07pytorch\x1a\x032.1\x3a\x00"),
    ("pickle", b"\x80\x04\x95\x02\x00\x00\x00\x00\x00\x00\x00}\x94."),
    ("checkpoint", b"\x00\x00\x06\x08\x01" + bytes(40) + hexed("57fb808b247547db")),
]


@pytest.mark.parametrize(
    ("type", "name"),
    [(None, "input"), (None, "saved_model.pb"), ("GraphDef", "g.pb"), ("Example", "e.tfrecord")],
)
@pytest.mark.parametrize(("word", "content"), FOREIGN, ids=[word for word, _ in FOREIGN])
def test_a_file_of_another_kind_is_named(both, word, content, type, name):
    error = both.error(content, type, name)
    assert error.rule == "wrong-format"
    assert word in error.message


@pytest.mark.parametrize("key", ["xxTFL3", "x" * 255 + "ustar"], ids=["TFLite", "tar"])
def test_a_json_object_is_not_taken_for_the_file_whose_magic_it_holds(both, key):
    error = both.error(json.dumps({key: 1}), "KernelDef", "kernel.json")
    assert error.rule == "unknown-field"


@pytest.mark.parametrize("type", [None, "GraphDef"])
def test_a_tfjs_model_is_read_as_its_graph(both, type):
    model = {"format": "graph-model", "modelTopology": GRAPH_DOCUMENT, "weightsManifest": []}
    assert both.document(json.dumps(model), type) == GRAPH_DOCUMENT
    assert both.report(json.dumps(model), type).valid


@pytest.mark.parametrize(
    ("content", "path"),
    [('{"s":[78,72,87,67]}', "/s"), ('{"list":{"s":[[78,72]]}}', "/list/s/0")],
)
def test_bytes_are_base64_and_not_a_list(both, content, path):
    error = both.error(content, "AttrValue")
    assert error.path == path
    assert "base64, not a list" in error.message


@pytest.mark.parametrize("type", [None, "DeviceAttributes"])
@pytest.mark.parametrize(
    "content",
    [None, '[name: "/device:CPU:0"\ndevice_type: "CPU"\n]', ' [\n name: "a"\n, name: "b"]'],
)
def test_a_pasted_list_is_named_as_the_cause(both, content, type):
    content = content or corpus("pasted/list_local_devices_two_gpus.txt").read_bytes()
    assert "list" in both.error(content, type).message


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_multi_line_blocks_are_read(both, newline):
    text = 'op {\n  graph_op_name: "A"\n  description: <<END\nsay "hi" # {\n\\n\nEND\n}\n'
    (op,) = both.document(text.replace("\n", newline), "ApiDefs")["op"]
    assert op["description"] == 'say "hi" # {\n\\n'


def test_tensorflows_own_multi_line_blocks(both):
    (op,) = both.document(corpus("public-ops/api_def_Conv2D.pbtxt").read_bytes())["op"]
    assert op["description"].startswith("Given an input tensor")


@pytest.mark.parametrize("type", [None, "Event"])
def test_the_smallest_event_file(both, type):
    path = both.saved(hexed("02 00 00 00 00 00 00 00 78 27 0b 34 10 03 c0 a6 d2 8d"))
    assert list(tfmodels.read_records(path, type)) == [tfmodels.Event(step=3)]
    assert command("convert", path, *(["--type", type] if type else [])).out == '{"step":"3"}\n'


@pytest.mark.parametrize("missing", [1, 5, 50])
def test_a_record_file_cut_short(both, missing):
    whole = [example(0), example(1)]
    content = record_file([*whole, example(2)])[:-missing]
    (error,) = both.report(content, "Example").findings
    assert (error.rule, error.record, error.offset) == ("damaged", 2, len(record_file(whole)))
    stream = tfmodels.read_records(both.saved(content))
    assert [next(stream), next(stream)] == whole
    with pytest.raises(tfmodels.DecodeError) as refusal:
        next(stream)
    assert refusal.value.findings == [error]
    result = command("convert", both.saved(content))
    assert result.out.splitlines() == [each.model_dump_json() for each in whole]
    assert f":byte {error.offset}: error: " in result.err


@pytest.mark.parametrize(
    ("type", "content", "path", "offset"),
    [
        ("NodeDef", "0a 05 61 62", "/name", 0),
        ("NodeDef", "1a 01 61 1a 05 61 62", "/input/1", 3),
        ("GraphDef", "0a 00 0a 07 0a 05 61 62", "/node/1/name", 4),
    ],
)
def test_damage_has_its_path_and_offset(both, type, content, path, offset):
    error = both.error(hexed(content), type)
    assert (error.rule, error.path, error.offset) == ("damaged", path, offset)
    assert "5 bytes declared, 2 left" in error.message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("0a 80 80 80 80 08", "2 GiB"),
        ("0a ff ff ff ff ff ff ff ff 7f", "2 GiB"),
        ("0a ff ff ff ff 07", "cut short"),
    ],
)
def test_a_declared_size_allocates_nothing(both, content, cause):
    error = both.error(hexed(content), "GraphDef")
    assert error.rule == "damaged" and cause in error.message
    tracemalloc.start()
    both.error(hexed(content), "GraphDef")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000


@pytest.mark.parametrize(
    ("type", "content", "expected"),
    [
        ("AttrValue", hexed("18 01 28 01"), {"b": True}),
        ("AttrValue", hexed("28 01 18 01"), {"i": "1"}),
        (
            "AttrValue",
            hexed("3a 04 12 02 08 01 3a 04 12 02 08 02"),
            {"shape": {"dim": [{"size": "1"}, {"size": "2"}]}},
        ),
        (
            "AttrValue",
            hexed("3a 04 12 02 08 01 28 01 3a 04 12 02 08 02"),
            {"shape": {"dim": [{"size": "2"}]}},
        ),
        ("AttrValue", '{"b":false}', {"b": False}),
        ("AttrValue", '{"i":"0"}', {"i": "0"}),
        ("AttrValue", '{"s":""}', {"s": ""}),
        ("AttrValue", '{"list":{}}', {"list": {}}),
        ("AttrValue", '{"s":"-_8"}', {"s": "+/8="}),
        ("AttrValue", '{"s":"+/8"}', {"s": "+/8="}),
        ("AttrValue", hexed("12 02 fb ff"), {"s": "+/8="}),
        ("AttrValue", '{"type":1}', {"type": "DT_FLOAT"}),
        ("AttrValue", '{"type":999}', {"type": 999}),
        ("Int64List", '{"value":["9007199254740993",5]}', {"value": ["9007199254740993", "5"]}),
        ("Int64List", '{"value":[9007199254740993]}', {"value": ["9007199254740993"]}),
        ("BundleEntryProto", '{"crc32c":7}', {"crc32c": 7}),
    ],
)
def test_the_value_is_right_and_survives_every_format(both, type, content, expected):
    assert both.document(content, type) == expected
    for format in FORMATS:
        assert both.document(both.converted(content, type, format), type) == expected


@pytest.mark.parametrize("content", ['{"s":"","b":true}', '{"b":false,"s":"YQ=="}'])
def test_two_members_of_a_oneof(both, content):
    error = both.error(content, "AttrValue")
    assert error.rule == "oneof-conflict"
    assert all(f"'{member}'" in error.message for member in "sb")
    with pytest.raises(pydantic.ValidationError, match="oneof"):
        tfmodels.AttrValue.model_validate_json(content)
    assert not passes_schema(json.loads(content), "AttrValue")


@pytest.mark.parametrize("text", ["!!!", "a", "YQ==YQ=="])
def test_bad_base64(both, text):
    error = both.error(json.dumps({"s": text}), "AttrValue")
    assert (error.rule, error.path) == ("invalid-value", "/s")


@pytest.mark.parametrize("content", ['{"type":"DT_FLOT"}', '{"type":"dt_float"}', "type: DT_FLOT"])
def test_a_misspelt_enum_value_gets_a_suggestion(both, content):
    assert "'DT_FLOAT'" in both.error(content, "AttrValue").message


@pytest.mark.parametrize(("attr", "meant"), [("padding", "SAME"), ("data_format", "NHWC")])
def test_plain_text_that_is_legal_base64(both, attr, meant):
    attrs = {
        "T": {"type": "DT_FLOAT"},
        "strides": {"list": {"i": [1, 1, 1, 1]}},
        "padding": {"s": base64.b64encode(b"VALID").decode()},
        attr: {"s": meant},
    }
    node = {"name": "c", "op": "Conv2D", "input": ["x", "w"], "attr": attrs}
    (finding,) = both.report(json.dumps(node), "NodeDef").findings
    assert finding.path.startswith(f"/attr/{attr}")
    assert base64.b64encode(meant.encode()).decode() in finding.message


@pytest.mark.parametrize(("field", "key"), [("float_val", "floatVal"), ("double_val", "doubleVal")])
def test_special_floats(both, field, key):
    text = f"{field}: [nan, inf, -0.0, 0.1, 3.4028235e38]"
    written = both.converted(text, "TensorProto", "json")
    values = json.loads(written)[key]
    assert values == ["NaN", "Infinity", 0, 0.1, 3.4028235e38]
    assert math.copysign(1, values[2]) == -1
    assert passes_schema(json.loads(written), "TensorProto")
    as_binary = both.converted(text, "TensorProto", "binary")
    assert both.converted(written, "TensorProto", "binary") == as_binary


@pytest.mark.parametrize(
    "content", ['{"busId":1,"busId":2}', '{"busId":1,"bus_id":2}', "bus_id: 1 bus_id: 1"]
)
def test_a_field_given_twice(both, content):
    error = both.error(content, "DeviceLocality")
    assert error.rule == "duplicate-field"
    assert "twice" in error.message


@pytest.mark.parametrize("type", [None, "DeviceLocality"])
def test_all_faults_are_in_one_report(both, type):
    errors = both.errors('{"busID":1,"numaNode":2147483648,"links":[]}', type)
    assert [error.path for error in errors] == ["/busID", "/numaNode", "/links"]
    assert "'busId'" in errors[0].message


@pytest.mark.parametrize(
    ("path", "place", "inner"),
    [
        (
            "public-saved-models/session_bundle_export.meta",
            "/collectionDef/serving_signatures/anyList/value/0",
            "tensorflow.serving.Signatures",
        ),
        (
            "xla/gpu_compiler_autotune_db.textproto",
            "/results/13/result/other/config",
            "xla.gpu.BlockLevelFusionConfig",
        ),
    ],
)
def test_an_any_of_a_foreign_type_is_kept_whole(both, path, place, inner):
    content = corpus(path).read_bytes()
    # Compared as JSON, since an `Any` of a known type is written anew, its maps in our order.
    original = both.document(content)
    foreign = original
    for key in place.split("/")[1:]:
        foreign = foreign[int(key) if isinstance(foreign, list) else key]
    assert foreign["@type"] == f"type.googleapis.com/{inner}"
    assert base64.b64decode(foreign["@bytes"]) in both.converted(content, None, "binary")
    for format in FORMATS:
        written = both.converted(content, None, format)
        assert both.document(written) == original
        report = both.report(written)
        (warning,) = [finding for finding in report.findings if finding.path == place]
        assert (report.valid, warning.rule) == (True, "opaque-any")
        assert inner in warning.message


@pytest.mark.parametrize("suffix", ["pb", "json", "pbtxt"])
def test_an_operation_from_tensorflow_1_15_has_its_inputs(both, suffix):
    content = corpus(f"eager-1.15/queue_item_operation.{suffix}").read_bytes()
    expected = json.loads(corpus("eager-1.15/queue_item_operation.json").read_bytes())
    assert expected["operation"]["inputs"]
    for format in FORMATS:
        assert both.document(both.converted(content, "QueueItem", format), "QueueItem") == expected


@pytest.mark.parametrize("type", [None, "AutotuningLog", "tensorflow.AutotuningLog"])
def test_an_autotuning_log_from_tensorflow_1_15(both, type):
    path = corpus("autotuning-constructed/tf115_and_scala.pb")
    log = both.document(path.read_bytes(), type)
    assert log["cudnnVersion"] == {"major": 7, "minor": 6, "patch": 2}
    assert log["results"][0]["runTime"] == "0.000045408s"
    assert all(fact in command("inspect", path).out for fact in ("7.6.2", "45,408 ns"))


@pytest.mark.parametrize("type", [None, "AutotuneResults"])
def test_autotune_results_in_their_former_layout(both, type):
    content = corpus("xla/aot_autotune_results_2023.prototxt").read_bytes()
    assert "'dots'" in both.errors(content, type)[0].message
    report = both.report(content, type, ignore_unknown=True)
    assert (report.valid, report.findings[0].severity) == (True, "warning")
    assert "'dots'" in report.findings[0].message
