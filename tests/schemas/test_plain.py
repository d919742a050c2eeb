"""The plain mode fits what we write, and the tools that it is for take it as it is."""

import functools
import json
import random
import re
import runpy
from typing import Annotated

import pytest
from jsonschema import Draft202012Validator
from pydantic import Field, ValidationError

import tfmodels
from tests.node_tools import needs_node, node_script, node_tool
from tests.oracle import canonical
from tests.random_messages import random_message
from tests.schema_files import published_schema
from tfmodels.codec import FORMS
from tfmodels.descriptors.enums import EnumDescriptor
from tfmodels.descriptors.messages import MAP, REPEATED

MAIN_TYPES = [
    *("DeviceLocality", "KernelDef", "QueueItem", "AutotuningLog", "ArgDescriptor"),
    *("GraphDef", "ConfigProto", "Example"),
]
BANNED = {"not", "if", "then", "dependentSchemas", "oneOf", "patternProperties"}


def full_name(short):
    return tfmodels.model_for(short).__descriptor__.name


def name_enums(message):
    """Give a name to each enum number that has none, since the plain mode has only names."""
    for field in message.__descriptor__.fields:
        held = getattr(message, field.name)
        is_enum = isinstance(field.scalar, EnumDescriptor)
        if field.cardinality in (MAP, REPEATED):
            for key in held if field.cardinality == MAP else range(len(held)):
                if field.message_type:
                    name_enums(held[key])
                elif is_enum and held[key] not in field.scalar.by_number:
                    held[key] = max(field.scalar.by_number.values())
        elif field.message_type and held is not None:
            name_enums(held)
        elif is_enum and held is not None and held not in field.scalar.by_number:
            setattr(message, field.name, max(field.scalar.by_number.values()))
    return message


@functools.cache
def written(name, count=2, **options):
    rng, model = random.Random(name), tfmodels.model_for(name)
    messages = (model.parse(canonical(random_message(name, rng, depth=2))) for _ in range(count))
    return [json.loads(tfmodels.dumps(name_enums(each), "json", **options)) for each in messages]


def subschemas(schema):
    yield schema
    named = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    single = [schema.get(key) for key in ("items", "additionalProperties", "propertyNames")]
    for each in [*named, *single, *schema.get("anyOf", ()), *schema.get("allOf", ())]:
        if isinstance(each, dict):
            yield from subschemas(each)


def assert_plain(schema):
    for each in subschemas(schema):
        assert BANNED.isdisjoint(each) and "null" not in each.get("type", "")
        assert len(each.get("pattern", "")) < 40


def reached(descriptor, found):
    """The messages and enums that a type leads to, and itself."""
    found.add(descriptor)
    for field in () if descriptor.name in FORMS else descriptor.fields:
        if isinstance(field.scalar, EnumDescriptor):
            found.add(field.scalar)
        elif field.message_type and field.message_type not in found:
            reached(field.message_type, found)
    return found


def type_count(short):
    return len(reached(tfmodels.model_for(short).__descriptor__, set()))


def test_every_file_is_plain_and_fits_what_we_write():
    for name in tfmodels.type_names():
        schema = published_schema(f"plain/{name}")
        assert_plain(schema)
        validator = Draft202012Validator(schema)
        for document in written(name):
            assert [error.message for error in validator.iter_errors(document)] == [], name


@pytest.mark.parametrize("short", MAIN_TYPES)
def test_each_field_has_one_name(short):
    name, fields = full_name(short), tfmodels.model_for(short).__descriptor__.fields
    assert published_schema(f"plain/{name}") == tfmodels.schema_for(name, "plain")
    for proto_names in (False, True):
        schema = tfmodels.schema_for(name, "plain", proto_names=proto_names)
        Draft202012Validator.check_schema(schema)
        names = {field.proto_name if proto_names else field.json_name for field in fields}
        assert set(schema["properties"]) == names
        for document in written(name, proto_names=proto_names, defaults=True):
            Draft202012Validator(schema).validate(document)


def test_a_oneof_is_stated_in_the_descriptions():
    schema = tfmodels.schema_for("tensorflow.Feature", "plain")
    assert "at most one of `bytesList`, `floatList`, `int64List`" in schema["description"]
    assert (
        "at most one member of the oneof `kind`" in schema["properties"]["floatList"]["description"]
    )


def test_users_own_types(tmp_path):
    (tmp_path / "job.proto").write_text("""
        syntax = "proto2"; package acme; import "google/protobuf/struct.proto";
        import "tensorflow/core/framework/types.proto";
        enum DataType { option allow_alias = true; OLD = 1; AGED = 1; }
        message Job {
          required uint64 job_id = 1; optional float rate = 2 [default = 0.5];
          map<int32, Job> parts = 3; map<bool, google.protobuf.NullValue> nulls = 4;
          optional DataType ours = 5; optional tensorflow.DataType theirs = 6;
          extensions 100 to 199;
        }
        extend Job { optional bytes note = 100; }""")
    registry = tfmodels.load_protos(tmp_path / "job.proto")
    schema = tfmodels.schema_for("Job", "plain", proto_names=True, registry=registry)
    assert_plain(schema)
    assert set(schema["$defs"]) == {"NullValue", "acme__DataType", "tensorflow__DataType"}
    assert schema["required"] == ["job_id"]
    rate = schema["properties"]["rate"]
    assert "default" not in rate and "it reads as `0.5`" in rate["description"]
    document = {"job_id": "1", "rate": "NaN", "nulls": {"true": None}, "ours": "OLD"}
    document |= {"parts": {"-1": {"job_id": "2"}}, "[acme.note]": "AA=="}
    job = registry.model_for("Job").model_validate(document)
    assert json.loads(tfmodels.dumps(job, "json", proto_names=True)) == document
    validator = Draft202012Validator(schema)
    validator.validate(document)
    for wrong in ({"job_id": "-1"}, {"rate": "x"}, {"ours": "NEW"}, {"parts": {"1": {}}}):
        assert not validator.is_valid(document | wrong)


def test_a_subclass_keeps_its_constraints_and_fields():
    class Small(tfmodels.TensorProto):
        version_number: int = Field(5, le=10)
        int64_val: list[Annotated[int, Field(gt=-120)]] = Field([])
        tensor_content: bytes = Field(b"", max_length=3)
        owner: str = "us"

    schema = tfmodels.schema_for(Small, "plain")
    assert_plain(schema)
    validator = Draft202012Validator(schema)
    small = Small(dtype="DT_INT64", int64_val=[-3], tensor_content=b"abc", owner="you")
    validator.validate(small.model_dump(mode="json"))
    for wrong in ({"versionNumber": 11}, {"tensorContent": "AAAAAAAA"}, {"owner": 1}):
        assert not validator.is_valid(wrong)


@needs_node
def test_zod_imports_every_file_and_changes_nothing_that_we_write():
    names = tfmodels.type_names()
    groups = [
        {"schema": published_schema(f"plain/{name}"), "documents": written(name)} for name in names
    ]
    groups.append(
        {"schema": published_schema("plain/tensorflow.KernelDef"), "documents": [{"op": 1}]}
    )
    *results, refused = node_script("zod.js", groups)
    assert refused == [None]
    for name, documents in zip(names, results, strict=True):
        # JavaScript prints some doubles without a point, and with other digits.
        as_floats = functools.partial(json.loads, parse_int=float)
        assert as_floats(json.dumps(documents)) == as_floats(json.dumps(written(name))), name


@needs_node
def test_strict_ajv_compiles_it():
    names = map(full_name, MAIN_TYPES)
    groups = [{"schema": tfmodels.schema_for(n, "plain"), "documents": written(n)} for n in names]
    assert all(map(all, node_script("judge.js", groups)))


@pytest.mark.parametrize("short", MAIN_TYPES)
def test_datamodel_code_generator_makes_one_class_for_each_type(short, tmp_path):
    generator = pytest.importorskip("datamodel_code_generator")
    output = tmp_path / "models.py"
    generator.generate(
        json.dumps(tfmodels.schema_for(short, "plain")),
        input_file_type=generator.InputFileType.JsonSchema,
        output_model_type=generator.DataModelType.PydanticV2BaseModel,
        output=output,
        formatters=[],
    )
    assert len(re.findall("^class ", output.read_text(), re.M)) == type_count(short)
    names = runpy.run_path(output)
    model = names[short]
    model.model_rebuild(_types_namespace=names)
    for document in written(full_name(short), 8):
        model.model_validate(document)
    with pytest.raises(ValidationError):
        model.model_validate({"noSuchField": 1})


@needs_node
def test_json_schema_to_typescript_makes_one_type_for_each(tmp_path):
    (tmp_path / "schemas").mkdir()
    lines = []
    for short in MAIN_TYPES:
        schema = tfmodels.schema_for(short, "plain")
        (tmp_path / "schemas" / f"{short}.json").write_text(json.dumps(schema))
        lines += [
            f'import type {{ {short} }} from "./types/{short}";',
            f"export const good{short}: {short}[] = {json.dumps(written(full_name(short), 8))};",
            f"// @ts-expect-error\nexport const bad{short}: {short} = {{ noSuchField: 1 }};",
        ]
    (tmp_path / "use.ts").write_text("\n".join(lines))
    made = node_tool("json2ts", "-i", "schemas", "-o", "types", "--no-format", cwd=tmp_path)
    assert made.returncode == 0, made.stderr
    for short in MAIN_TYPES:
        source = (tmp_path / "types" / f"{short}.d.ts").read_text()
        assert len(re.findall("^export ", source, re.M)) == type_count(short), short
    compiled = node_tool("tsc", "--strict", "--noEmit", "--lib", "es5", "use.ts", cwd=tmp_path)
    assert compiled.returncode == 0, compiled.stdout


def scalar_ids(descriptor, document, prefix):
    """The id of an input for each scalar field of the document's messages, set or not."""
    for field in descriptor.fields:
        value, id = document.get(field.json_name), f"{prefix}_{field.json_name}"
        places = {id: value}
        if field.cardinality in (MAP, REPEATED):
            items = (value or {}).items() if field.cardinality == MAP else enumerate(value or ())
            places = {f"{id}_{key}": item for key, item in items if str(key).isalnum()}
        for place, item in places.items():
            if field.scalar:
                yield place
            elif item is not None and field.message_type.name not in FORMS:
                yield from scalar_ids(field.message_type, item, place)


@needs_node
def test_react_jsonschema_form_renders_an_input_for_each_scalar():
    # StructuredValue leads back to itself through singular fields, and must not unfold for ever.
    shorts = [*MAIN_TYPES, "StructuredValue"]
    schemas = [tfmodels.schema_for(short, "plain") for short in shorts]
    cases = [{"schema": each, "formData": each.get("examples", [{}])[0]} for each in schemas]
    for short, case, form in zip(shorts, cases, node_script("form.js", cases), strict=True):
        descriptor = tfmodels.model_for(short).__descriptor__
        expected = set(scalar_ids(descriptor, case["formData"], "root"))
        inputs = set(re.findall(r'<(?:input|select) [^>]*?\bid="([^"]*)"', form["html"]))
        assert expected and expected <= inputs, short
        assert "unsupported-field" not in form["html"] and form["errors"] == [], short
