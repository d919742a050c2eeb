"""The schemas agree with the reader and the writer, as two other validators see them."""

import functools
import json
import os
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

import tfmodels
from tests.mutations import mutated
from tests.node_tools import needs_node, node_script, node_tool
from tests.oracle import canonical
from tests.random_messages import random_message
from tests.schema_files import SCHEMAS, published_schema
from tfmodels.descriptors.number_patterns import integer_range

FIRST_TYPES = ["DeviceLocality", "KernelDef", "QueueItem", "AutotuningLog", "ArgDescriptor"]


@functools.cache
def cases(name):
    """Documents, each with whether our reader takes it; and those among them that we wrote."""
    rng = random.Random(name)
    written, judged = [], []
    for _ in range(3):
        source = random_message(name, rng, depth=2)
        document = tfmodels.model_for(name).parse(canonical(source)).model_dump(mode="json")
        written.append(document)
        for each in [document, *(mutated(document, source.DESCRIPTOR, rng) for _ in range(10))]:
            report = tfmodels.validate(json.dumps(each), name, format="json", checks=False)
            judged.append((each, report.valid))
    return judged, written


@pytest.mark.parametrize("name", tfmodels.type_names())
def test_jsonschema_agrees_with_the_reader_and_the_writer(name):
    judged, written = cases(name)
    reading = Draft202012Validator(published_schema(name))
    assert [(document, reading.is_valid(document)) for document, _ in judged] == judged
    writing = Draft202012Validator(tfmodels.schema_for(name, "serialization"))
    for document in written:
        writing.validate(document)
    assert not [
        document for document, is_read in judged if not is_read and writing.is_valid(document)
    ]


def test_the_cases_are_of_both_kinds():
    verdicts = [valid for name in tfmodels.type_names() for _, valid in cases(name)[0]]
    assert len(verdicts) / 4 < sum(verdicts) < len(verdicts) * 3 / 4


def ajv(groups):
    return node_script("judge.js", groups)


@needs_node
def test_strict_ajv_agrees_with_the_reader():
    names = tfmodels.type_names()
    if os.environ.get("HYPOTHESIS_PROFILE") != "thorough":  # Ajv compiles slowly.
        names = [*names[::6], *(tfmodels.model_for(n).__descriptor__.name for n in FIRST_TYPES)]
    groups = [
        {
            "schema": published_schema(name),
            "documents": [document for document, _ in cases(name)[0]],
        }
        for name in names
    ]
    for name, verdicts in zip(names, ajv(groups), strict=True):
        judged = cases(name)[0]
        assert [(each[0], valid) for each, valid in zip(judged, verdicts, strict=True)] == judged


@needs_node
def test_strict_ajv_takes_what_we_write():
    names = [tfmodels.model_for(short).__descriptor__.name for short in FIRST_TYPES]
    groups = [
        {"schema": tfmodels.schema_for(name, "serialization"), "documents": cases(name)[1]}
        for name in names
    ]
    weights = tfmodels.TensorProto(tensor_content=bytes(30_000_000)).to_dict()
    groups.append({"schema": published_schema("tensorflow.TensorProto"), "documents": [weights]})
    assert all(map(all, ajv(groups)))


@needs_node
@pytest.mark.parametrize("short", FIRST_TYPES)
def test_typescript_types_compile_and_describe_what_we_write(short, tmp_path):
    (tmp_path / "schema.json").write_text(json.dumps(tfmodels.schema_for(short, "serialization")))
    assert node_tool("json2ts", "schema.json", "types.ts", cwd=tmp_path).returncode == 0
    documents = cases(tfmodels.model_for(short).__descriptor__.name)[1]
    (tmp_path / "use.ts").write_text(
        f'import type {{ {short} }} from "./types";\n'
        f"export const good: {short}[] = {json.dumps(documents)};\n"
        f"// @ts-expect-error\nexport const bad: {short} = {{ noSuchField: 1 }};\n"
    )
    compiled = node_tool("tsc", "--strict", "--noEmit", "use.ts", cwd=tmp_path)
    assert compiled.returncode == 0, compiled.stdout


@pytest.mark.parametrize("short", [*FIRST_TYPES, "AttrValue", "SavedModel", "google.protobuf.Any"])
def test_a_published_schema_is_pydantics_and_is_a_valid_schema(short):
    model = tfmodels.model_for(short)
    schema = published_schema(model.__descriptor__.name)
    Draft202012Validator.check_schema(schema)
    assert schema.pop("$schema") == "https://json-schema.org/draft/2020-12/schema"
    assert schema.pop("$id") == f"{model.__descriptor__.name}.json"
    assert schema == model.model_json_schema()


@pytest.mark.parametrize("mode", ["validation", "serialization"])
def test_a_schema_made_without_recursion_is_pydantics(mode):
    for name in [*tfmodels.type_names()[::40], "ConfigProto", "google.protobuf.Struct"]:
        schema = tfmodels.schema_for(name, mode)
        del schema["$schema"], schema["$id"]
        assert schema == tfmodels.model_for(name).model_json_schema(mode=mode)


@pytest.mark.parametrize("link", ["M{} next = 1;", "map<string, M{}> next = 1;"])
def test_a_long_ring_of_types_has_a_schema_in_every_mode(link, tmp_path):
    messages = [f"message M{at} {{ {link.format((at + 1) % 300)} }}" for at in range(300)]
    (tmp_path / "ring.proto").write_text("\n".join(['syntax = "proto3";', *messages]))
    model = tfmodels.load_protos(tmp_path / "ring.proto").model_for("M0")
    for mode in ("validation", "serialization", "plain"):
        schema = tfmodels.schema_for(model, mode)
        assert {"M0", *schema["$defs"]} == {f"M{at}" for at in range(300)}
        validator = Draft202012Validator(schema)
        assert validator.is_valid({"next": {"next": {}}})
        assert not validator.is_valid({"next": {"next": {"other": 1}}})


@pytest.mark.parametrize(
    "options",
    [{"mode": "plan"}, {"proto_names": True}, {"mode": "serialization", "proto_names": True}],
)
def test_a_wrong_mode_is_refused(options):
    with pytest.raises(ValueError, match="mode"):
        tfmodels.schema_for("KernelDef", **options)


def test_the_folder_holds_what_its_index_lists_within_40_mb():
    index = published_schema("index")
    assert index == tfmodels.schema_index() and list(index) == tfmodels.type_names()
    listed = {SCHEMAS / file for entry in index.values() for file in entry["files"].values()}
    assert set(SCHEMAS.rglob("*.*")) == listed | {SCHEMAS / "index.json"}
    assert sum(path.stat().st_size for path in listed) < 40_000_000


def test_retired_fields_are_deprecated():
    properties = published_schema("xla.CudnnVersion")["properties"]
    assert properties["major"]["deprecated"] is True
    assert "deprecated" not in properties["majorVersion"]


@pytest.mark.parametrize(
    ("short", "document"),
    [
        ("AttrValue", {"s": "", "b": True}),
        ("DeviceLocality", {"busId": 1, "bus_id": 1}),
        ("DeviceLocality", {"busId": "1"}),
        ("DeviceLocality", {"bus_id": 1}),
        ("DeviceLocality", {"links": None}),
        ("AttrValue", {"i": 1}),
        ("AttrValue", {"s": "-_8"}),
    ],
)
def test_the_serialization_schema_refuses_what_we_never_write(short, document):
    assert not Draft202012Validator(tfmodels.schema_for(short, "serialization")).is_valid(document)


@given(st.sampled_from([31, 32, 63, 64]), st.integers(0, 20), st.integers(-12, 12), st.booleans())
def test_range_patterns_are_exact_near_every_digit(bits, digit, step, is_negative):
    number = (2**bits + step * 10**digit) * (-1 if is_negative else 1)
    matches = re.fullmatch(integer_range(-(2**bits), 2**bits - 1), str(number))
    assert bool(matches) == (-(2**bits) <= number < 2**bits)
