"""Output models, as the schema helpers of OpenAI and Anthropic take them. No request is sent."""

import json

import pydantic
import pytest
from jsonschema import Draft202012Validator

import tfmodels
from tfmodels import ConfigProto, KernelDef, NodeDef
from tfmodels.proto.xla import AutotuneResult
from tfmodels.schemas.output_models import output_model

TYPES = [
    *("DeviceLocality", "KernelDef", "QueueItem", "AutotuningLog", "ArgDescriptor"),
    *("ConfigProto", "Example", "ModelServerConfig"),
]
# The keywords that both providers document for structured output.
KEYWORDS = {
    *("$defs", "$ref", "additionalProperties", "anyOf", "const", "description", "enum", "items"),
    *("properties", "required", "title", "type"),
}


def openai_schema(model):
    return pytest.importorskip("openai").pydantic_function_tool(model)["function"]["parameters"]


def anthropic_schema(model):
    return pytest.importorskip("anthropic").transform_schema(model)


def filled(schema, root, nulls):
    """An answer that the schema allows. It ends only if the schema has no recursion."""
    assert schema.keys() <= KEYWORDS
    if "$ref" in schema:
        return filled(root["$defs"][schema["$ref"].rpartition("/")[2]], root, nulls)
    if "anyOf" in schema:
        value = filled(schema["anyOf"][0], root, nulls)
        return None if nulls else value
    if "enum" in schema or "const" in schema:
        return schema.get("enum", [schema.get("const")])[-1]
    if schema["type"] == "object":
        assert schema["additionalProperties"] is False
        assert schema.get("required", []) == list(schema["properties"])
        return {key: filled(each, root, nulls) for key, each in schema["properties"].items()}
    if schema["type"] == "array":
        return [filled(schema["items"], root, nulls)]
    return {"string": "1s", "integer": 1, "number": 0.5, "boolean": True}[schema["type"]]


@pytest.mark.parametrize("helper", [openai_schema, anthropic_schema])
@pytest.mark.parametrize("name", TYPES)
def test_what_a_helpers_schema_allows_becomes_a_message(name, helper):
    output = output_model(name)
    schema = helper(output)
    for nulls in (False, True):
        answer = filled(schema, schema, nulls)
        Draft202012Validator(schema).validate(answer)
        parsed = output.model_validate_json(json.dumps(answer))
    assert type(parsed.to_message()) is tfmodels.model_for(name)


def test_only_the_chosen_fields_are_offered():
    output = output_model(ConfigProto, ["device_count", "gpuOptions.allow_growth"])
    answer = {"device_count": [{"key": "GPU", "value": 2}], "gpu_options": {"allow_growth": True}}
    expected = ConfigProto(device_count={"GPU": 2}, gpu_options={"allow_growth": True})
    assert output.model_validate(answer).to_message() == expected
    answer["device_count"] *= 2
    with pytest.raises(ValueError, match="one key twice"):
        output.model_validate(answer).to_message()


def test_bytes_are_text_and_a_duration_is_spelled():
    node = output_model(NodeDef, ["attr.s"])(attr=[{"key": "padding", "value": {"s": "SAME"}}])
    assert node.to_message() == NodeDef(attr={"padding": {"s": b"SAME"}})
    result = output_model(AutotuneResult, ["run_time"])(run_time="1.5s").to_message()
    assert result.run_time.to_nanoseconds() == 1_500_000_000


def test_the_message_is_validated_as_the_class_that_was_given():
    class Bounded(KernelDef):
        priority: int = pydantic.Field(0, le=10)

    assert type(output_model(Bounded, ["priority"])(priority=1).to_message()) is Bounded
    for answer in (
        output_model(Bounded, ["priority"])(priority=11),
        output_model("AttrValue", ["i", "b"])(i=1, b=True),
    ):
        with pytest.raises(pydantic.ValidationError):
            answer.to_message()


@pytest.mark.parametrize(
    ("name", "path", "problem"),
    [
        ("KernelDef", "priorty", "did you mean .priority"),
        ("KernelDef", "op.x", "no fields to choose"),
        ("AutotuningLog", "instr", "no fixed form"),
        ("google.protobuf.Duration", "seconds", "no object in JSON"),
    ],
)
def test_a_path_that_cannot_be_offered_is_refused(name, path, problem):
    with pytest.raises(ValueError, match=problem):
        output_model(name, [path])
