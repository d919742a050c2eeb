"""What people read in a schema: descriptions in an editor, and examples."""

import json
import subprocess

import pytest
from jsonschema import Draft202012Validator

import tfmodels
from tests.node_tools import NODE, needs_node
from tfmodels.model.json_schema_examples import EXAMPLES


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples_fit_their_schema_pass_the_checks_and_are_as_we_write_them(name):
    for mode, proto_names in [("validation", 0), ("serialization", 0), ("plain", 0), ("plain", 1)]:
        schema = tfmodels.schema_for(name, mode, proto_names=proto_names)
        for example in schema.get("examples") or schema["$defs"][name.split(".")[-1]]["examples"]:
            Draft202012Validator(schema).validate(example)
            assert not tfmodels.validate(json.dumps(example), name).findings
            message = tfmodels.model_for(name).model_validate(example)
            assert json.loads(tfmodels.dumps(message, "json", proto_names=proto_names)) == example


def test_no_example_is_shown_where_it_may_not_fit():
    class Mine(tfmodels.KernelDef):
        owner: str

    assert "examples" not in Mine.model_json_schema()
    assert "examples" not in tfmodels.KernelDef.model_json_schema(by_alias=False)


@needs_node
def test_an_editor_describes_both_spellings_and_enum_values(tmp_path):
    (tmp_path / "job.proto").write_text("""
        syntax = "proto3";
        message Job {
          bool allow_growth = 1; // Grows.
          int32 max_size = 2; // At most.
          Color main_color = 3; // Painted.
          Color other = 4;
        }
        enum Color {
          RED = 0; // Warm.
          BLUE = 1; // Cold.
        }""")
    schema = tfmodels.schema_for("Job", registry=tfmodels.load_protos(tmp_path / "job.proto"))
    (tmp_path / "job.json").write_text(json.dumps(schema))
    (tmp_path / "job.yaml").write_text(
        "# yaml-language-server: $schema=job.json\n"
        "allow_growth: true\nmaxSize: 1\nmain_color: BLUE\nother:"
    )
    hovers = {
        "allow_growth": "Grows.",
        "maxSize": "At most.",
        "main_color": "Painted.",
        "BLUE": "Cold.",
    }
    command = ["node", NODE / "editor.js", tmp_path / "job.yaml", "1", *hovers]
    answer = json.loads(subprocess.check_output(command))
    for word, description in hovers.items():
        assert description in answer[word]
    offers = {offer["label"]: offer.get("documentation") for offer in answer["offers"]}
    assert (offers["RED"], offers["BLUE"]) == ("Warm.", "Cold.")
    assert answer["marks"] == []
