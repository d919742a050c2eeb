"""Types that a file states, and files of other projects."""

import pytest

import tfmodels
from tests.cli.running import tfmodels as command
from tests.reference_data import SHARED, needs_shared, table
from tests.samples import example, record_file
from tests.savedmodel.building import EXPORT
from tfmodels import validate

LOCALITY = tfmodels.DeviceLocality(bus_id=1, numa_node=2)


@pytest.mark.parametrize(
    "header",
    [
        "# proto-message: NodeDef\n",
        "\ufeff# proto-file: node_def.proto\r\n# proto-message: tensorflow.NodeDef\r\n\r\n",
        "#proto-message: .tensorflow.NodeDef\n",
    ],
)
def test_a_comment_states_the_type(header):
    assert validate('name: "a"').findings[0].rule == "ambiguous-type"
    assert validate(header + 'name: "a"', checks=False).type == "tensorflow.NodeDef"


@pytest.mark.parametrize("stated", ["NodeDef", "NoSuchType"])
def test_a_comment_does_not_outweigh_the_content(stated):
    text = f'# proto-message: {stated}\nnode {{ name: "a" op: "NoOp" }}'
    assert validate(text).type == "tensorflow.GraphDef"


@pytest.mark.parametrize("ending", [".pb", " (1).pb", ".json", ".pbtxt.gz"])
def test_a_download_is_read_as_the_type_in_its_name(tmp_path, ending):
    tfmodels.dump(LOCALITY, path := tmp_path / f"tensorflow.DeviceLocality{ending}")
    assert tfmodels.load(path) == LOCALITY


def test_a_name_does_not_outweigh_the_content():
    data = (EXPORT / "1/saved_model.pb").read_bytes()
    assert validate(data, filename="tensorflow.DeviceLocality.pb").type == "tensorflow.SavedModel"


@pytest.mark.parametrize(
    ("what", "content"),
    [
        ("Triton config", 'name: "a" backend: "python" max_batch_size: 8'),
        ("Triton config", 'input [{ name: "x" data_type: TYPE_FP32 dims: [3] }]'),
        ("MediaPipe graph", 'input_stream: "in" node { calculator: "Pass" input_stream: "in" }'),
        ("ONNX model", 'ir_version: 8 graph { name: "g" }'),
        ("ONNX model", b"\x08\x09\x3a\x03\x12\x01g\x42\x04\x0a\x00\x10\x11"),
        ("ONNX model", b"\x08\x09\x12\x04mine\x3a\x03\x12\x01g\x42\x02\x10\x11"),
    ],
)
def test_a_file_of_another_project_is_named(what, content):
    (finding,) = validate(content).findings
    assert what in finding.message and "--proto" in finding.message


def test_a_projector_config_is_read():
    report = validate('embeddings { tensor_name: "e" metadata_path: "metadata.tsv" }')
    assert (report.valid, report.type) == (True, "tensorboard.projector.ProjectorConfig")


@pytest.mark.parametrize("type", [None, "SavedModel"])
def test_binary_that_was_saved_as_text_is_told_so(type):
    data = (EXPORT / "1/saved_model.pb").read_bytes().decode(errors="replace").encode()
    (finding,) = validate(data, type).findings
    assert finding.rule == "wrong-format" and "saved as text" in finding.message


def test_records_that_were_saved_as_text_are_told_so():
    data = record_file([example(1)] * 9).decode(errors="replace").encode()
    assert "saved as text" in validate(data, filename="a.tfrecord").findings[0].message


def test_a_shard_of_a_checkpoint_is_told_by_its_name():
    shard = EXPORT / "1/variables/variables.data-00000-of-00001"
    (finding,) = validate(shard.read_bytes(), filename=shard.name).findings
    assert finding.rule == "wrong-format" and "prefix, 'variables'" in finding.message
    assert "prefix, 'variables'" in command("inspect", shard).err


def test_text_with_a_replacement_character_keeps_its_own_findings():
    (finding,) = validate('op: "\ufffd" priorty: 1', "KernelDef").findings
    assert finding.rule == "unknown-field"


@needs_shared
@pytest.mark.parametrize("case", table("public/cases.tsv"), ids=lambda case: case["path"])
def test_each_public_file_gets_its_type_and_status(case):
    result = command("validate", "--json", SHARED / "public" / case["path"])
    assert result.json["type"] == (case["type"] or None)
    assert case["status"] in (str(result.status), "any")


@needs_shared
@pytest.mark.parametrize("name", ["penguin_schema.pbtxt", "taxi_schema.pbtxt", "FeatureStats.pb"])
@pytest.mark.parametrize("format", ["binary", "json"])
def test_tfx_files_need_no_name(name, format):
    message = tfmodels.load(SHARED / "public/tfx" / name)
    assert tfmodels.loads(tfmodels.dumps(message, format)) == message


@pytest.mark.parametrize("type", [None, "KernelDef"])
def test_a_start_like_onnx_with_a_vast_length_is_a_finding(type):
    assert not tfmodels.validate(b"\x08\x09\x12" + b"\xff" * 9 + b"\x01graph", type).valid
