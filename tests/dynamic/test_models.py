"""The classes of a user's types are full models."""

import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from google.protobuf import text_format
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

import tfmodels
from tests.cli.running import tfmodels as command
from tests.dynamic.protos import JOB_TEXT, google_class, load_source, write
from tfmodels.dynamic import load_protos, names

_AWKWARD = """class from None model_config model_dump schema json copy self list dict str mro
    register _private __both__ _1st FooBar foo_bar Merge Config"""


@pytest.fixture
def job(registry):
    return tfmodels.loads(JOB_TEXT, registry.model_for("acme.Job"))


def test_a_catalog_import_needs_no_file_and_gives_the_catalogs_class(job):
    assert type(job.input) is tfmodels.TensorProto


def test_the_registry_has_both_sets_of_types_and_the_catalog_only_its_own(registry):
    assert set(registry.type_names()) == {*tfmodels.type_names(), "acme.Job", "acme.Step"}
    assert registry.model_for("Job") is registry.model_for("acme.Job")
    assert registry.model_for("GraphDef") is tfmodels.GraphDef
    with pytest.raises(tfmodels.UnknownTypeError):
        tfmodels.model_for("acme.Job")


@pytest.mark.parametrize("format", ["binary", "json", "text", "yaml", "tfrecord", "jsonl"])
def test_every_format_is_read_and_recognised(job, registry, format):
    data = tfmodels.dumps(job, format)
    assert tfmodels.loads(data, type(job), format=format) == job
    assert tfmodels.loads(data, registry=registry, format=format) == job


def test_google_reads_the_same(job, registry):
    google = google_class(registry, "acme.Job")
    theirs = text_format.Parse(JOB_TEXT, google(), descriptor_pool=google.DESCRIPTOR.file.pool)
    assert bytes(job) == theirs.SerializeToString()
    assert type(job).DESCRIPTOR.fields_by_name["input"].message_type.name == "TensorProto"


def test_the_schema_has_the_users_comments(job):
    schema = tfmodels.schema_for(type(job))
    jsonschema.validate(job.model_dump(mode="json"), schema)
    definition = schema["$defs"]["Job"]
    described = {key: value.get("description") for key, value in definition["properties"].items()}
    assert definition["description"] == "One piece of work."
    assert described["input"] == "What it runs on, as a tensor."
    assert described["name"] == "Unique in its queue."
    assert described["steps"] == "`repeated acme.Step steps = 4`"
    assert schema["$defs"]["Urgency"]["description"] == (
        "How soon a job runs.\n\n- `URGENCY_HIGH`: Before all others."
    )


def test_findings_have_places_and_the_catalogs_rules_reach_inside(registry):
    report = tfmodels.validate('name: "a"\nsteps { comand: "x" }', registry=registry)
    assert report.type == "acme.Job"
    assert report.findings[0].line == 2 and "'command'" in report.findings[0].message
    bad_tensor = 'name: "a" input { dtype: DT_FLOAT tensor_shape {} tensor_content: "abc" }'
    assert tfmodels.validate(bad_tensor, registry=registry).findings[0].path.startswith("/input")


def test_fastapi_takes_them(registry):
    Job, app = registry.model_for("Job"), FastAPI()

    @app.post("/")
    def echo(job: Job) -> Job:
        return job

    body = {"urgency": "URGENCY_HIGH", "steps": [{"retries": "2"}]}
    with TestClient(app) as client:
        assert client.post("/", json=body).json() == body
        assert client.post("/", json={"urgency": "SOON"}).status_code == 422
        assert "Step" in client.get("/openapi.json").text


def test_a_subclass_adds_its_own_rules(registry):
    class Named(registry.model_for("Job")):
        name: str = "unnamed"

    assert Named().name == "unnamed" and Named().urgency == 0


def test_pickles_open_here_and_in_a_process_that_has_no_files(job, registry):
    things = [job, job.urgency, type(job), registry, tfmodels.CATALOG]
    assert pickle.loads(pickle.dumps(things)) == things
    program = (
        "import pickle, sys; job, urgency, Job, registry, _ = pickle.load(sys.stdin.buffer);"
        "assert type(job) is Job is registry.model_for('Job') and job.urgency is urgency;"
        "pickle.dump(job, sys.stdout.buffer)"
    )
    answer = subprocess.check_output([sys.executable, "-c", program], input=pickle.dumps(things))
    assert pickle.loads(answer) == job


def test_awkward_names_work(tmp_path):
    fields = _AWKWARD.split()
    declarations = "".join(f"repeated string {name} = {n};" for n, name in enumerate(fields, 1))
    registry = load_source(
        tmp_path,
        f"""message Odd {{ {declarations} optional None.Kind kind = 99; optional NoneKind b = 98; }}
        message None {{ enum Kind {{ True = 1; name = 2; value = 3; mro = 4; _a_ = 5; __b = 6; }} }}
        enum NoneKind {{ NONE_KIND_2D = 0; NONE_KIND_if = 1; }}""",
    )
    Odd = registry.model_for("Odd")
    text = "".join(f'{name}: "{name}"\n' for name in fields)
    for kind in ("True", "name", "value", "mro", "_a_", "__b"):
        source = f"{text}b: NONE_KIND_2D\nkind: {kind}\n"
        odd = tfmodels.loads(source, Odd)
        assert tfmodels.dumps(odd, "text").decode() == source
        assert (
            bytes(odd)
            == text_format.Parse(source, google_class(registry, "Odd")()).SerializeToString()
        )
    assert (odd.class_, odd.model_config_, odd.self, odd.private) == (
        ["class"], ["model_config"], ["self"], ["_private"],
    )  # fmt: skip
    assert Odd(**dict(odd)) == odd
    assert tfmodels.loads(odd.model_dump_json(), Odd).kind is odd.kind
    jsonschema.Draft202012Validator.check_schema(tfmodels.schema_for(Odd))


def test_no_field_can_hide_an_attribute_of_message():
    attributes = {*dir(tfmodels.Message), *dir(type(tfmodels.Message))}
    assert {name for name in attributes if name == names.attribute_name(name)} == set()


def descriptor_set(tmp_path, text):
    file = text_format.Parse(f'name: "a.proto" syntax: "proto3" {text}', FileDescriptorProto())
    return write(tmp_path, {"a.binpb": FileDescriptorSet(file=[file]).SerializeToString()})[0]


def test_a_long_chain_of_types_is_made_once_by_many_threads(tmp_path):
    link = 'message_type {{ name: "M{}" field {{ name: "next" number: 1 type_name: ".M{}" }} }}'
    chain = "".join(link.format(index, (index + 1) % 200) for index in range(200))
    registry = load_protos(descriptor_set(tmp_path, chain))
    with ThreadPoolExecutor(4) as pool:
        classes = list(pool.map(registry.model_for, ["M0", "M1", "M0", "M1"]))
    assert classes[:2] == classes[2:]
    assert type(classes[0](next={}).next) is classes[1]


def test_the_types_and_schema_commands(job_proto):
    assert command("types", "acme", "--proto", job_proto).out.split() == ["acme.Job", "acme.Step"]
    assert command("schema", "Step", "--proto", job_proto).json["$id"] == "acme.Step.json"
    assert command("schema", "acme.Step").status == 2


@pytest.mark.parametrize("is_subclass", [False, True])
def test_an_any_holds_own_types_where_pydantic_goes_through_the_fields(registry, is_subclass):
    model = registry.model_for("Job")
    model = type(model)("Mine", (model,), {}) if is_subclass else model
    document = {"details": {"@type": "type.googleapis.com/acme.Step", "command": "clean"}}
    job = model.model_validate(document, strict=True)
    assert job == model(**document) == model.model_validate_json(json.dumps(document))
    assert job == model().model_copy(update=job.model_dump(exclude_unset=True))
    assert job.model_dump(mode="json") == job.model_dump(mode="json", exclude={"name"}) == document
    assert "@bytes" in job.details.model_dump(mode="json")
