"""What the summary of one message shows."""

import pytest

from tests.checks.case import FLOAT, node
from tests.cli.running import tfmodels
from tests.reference_data import SHARED, needs_shared
from tfmodels import summarize


def texts(text, type):
    return {field.name: field.text for field in summarize(text.encode(), type).fields}


def test_a_small_message_is_shown_whole():
    kernel = 'constraint { name: "T" allowed_values { list { type: DT_HALF s: ["a", "\\010"] } } }'
    assert texts(kernel, "KernelDef") == {
        "constraint": "[{name: 'T', allowed_values: {list: {s: ['a', 0x08], type: [DT_HALF]}}}]"
    }
    assert texts(node("n", "Neg", T=FLOAT)[6:-2], "NodeDef")["attr"] == "{'T': {type: DT_FLOAT}}"


def test_a_large_field_is_counted():
    assert texts("constraint {} " * 61, "KernelDef") == {"constraint": "61 items"}
    assert texts(f'tensor_content: "{"x" * 81}"', "TensorProto") == {"tensor_content": "81 bytes"}


def test_each_instruction_and_device_has_its_own_winner(tmp_path):
    entries = [("A", "small", 3), ("A", "large", 9000), ("H", "large", 4000)]
    (path := tmp_path / "results").write_text(
        "".join(
            f'results {{ device: "{device}" hlo: "{hlo}" result {{ run_time {{ nanos: {n} }} }} }}'
            for device, hlo, n in entries
        )
    )
    rankings = summarize(path, "AutotuneResults").rankings
    found = [
        (one.device, one.instruction, *(c.nanoseconds for c in one.configs)) for one in rankings
    ]
    assert found == entries
    last = tfmodels("inspect", path, "--type", "AutotuneResults").out.splitlines()[-1].split()
    assert (last[0], last[1], last[-1]) == ("H", "4,000", "large")


def test_gradients_are_outputs_unless_they_update_a_variable():
    text = node("x", "Placeholder") + node("w", "VariableV2") + node("y", "Mul", "x", "w")
    text += node("gradients/y", "Mul", "y", "x")

    def outputs(text):
        return [one.name for one in summarize(text.encode(), "GraphDef").graphs[0].outputs]

    assert outputs(text) == ["gradients/y"]
    text += node("step", "ApplyGradientDescent", "w", "gradients/y")
    assert outputs(text) == ["y"]
    assert outputs(text + node("result", "_Retval", "y", "^step")) == ["result"]


@needs_shared
@pytest.mark.parametrize("name", ["graph.pbtxt", "m.ckpt.meta"])
def test_a_training_graph_shows_the_models_own_ends(name):
    (graph,) = summarize(SHARED / "cases" / "node_names" / name).graphs
    assert [one.name for one in graph.inputs] == ["pixels", "truth"]
    assert [one.name for one in graph.outputs] == ["head/probs", "loss"]


@needs_shared
def test_the_init_op_is_no_signature_and_pins_are_shown():
    folders = SHARED / "serving" / "folders"
    (graph,) = summarize(folders / "no_signature").graphs
    assert (graph.signatures, graph.outputs, graph.devices) == ([], [], {})
    assert summarize(folders / "pinned_to_gpu").graphs[0].devices == {"/device:GPU:0": 1}
    assert "/job:worker/task:3" in tfmodels("inspect", folders / "v1_device_of_training_job").out


@needs_shared
def test_the_features_that_a_signature_parses():
    folder = SHARED / "serving" / "models" / "parses_examples"
    (signature,) = summarize(folder).graphs[0].signatures
    found = {one.name: (one.kind, one.shape, one.required) for one in signature.features}
    assert found == {
        "age": ("float_list", [], True),
        "box": ("int64_list", [2], True),
        "city": ("bytes_list", [], False),
        "tags": ("bytes_list", None, False),
    }
    rows = [line.split() for line in tfmodels("inspect", folder).out.splitlines()]
    assert ["tags", "bytes_list", "any", "length", "optional"] in rows
