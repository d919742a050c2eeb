"""`Checks`, as an argument and as an annotation."""

import inspect
import pickle
from typing import Annotated

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from pydantic import BaseModel, TypeAdapter, ValidationError

import tfmodels
from tests.savedmodel.building import EXPORT
from tfmodels import Checks, GraphDef
from tfmodels.checks.options import OPTIONS

BROKEN = {"node": [{"name": "a", "op": "NoOp", "input": ["^b"]}]}
UNKNOWN_OP = {"node": [{"name": "a", "op": "Mine"}]}
CALLS = {
    "check": lambda path, **options: tfmodels.check(tfmodels.load(path), **options),
    "validate": lambda path, **options: tfmodels.validate(path, **options).findings,
    "validate_file": lambda path, **options: tfmodels.validate_file(path, **options).findings,
    "validate_files": lambda path, **options: (
        next(tfmodels.validate_files(path, **options)).findings
    ),
    "validate_dataset": lambda path, **options: tfmodels.validate_dataset(path, **options).findings,
    "profile_files": lambda path, **options: (
        tfmodels.profile_files(path, **options).report().findings
    ),
}


@pytest.mark.parametrize("name", CALLS)
def test_each_call_takes_the_options_whole_or_as_keywords(tmp_path, name):
    tfmodels.dump(GraphDef(**UNKNOWN_OP), path := tmp_path / "graph.pbtxt")

    def severities(**options):
        return [each.severity for each in CALLS[name](path, **options)]

    checks = Checks(target="2.13")
    assert severities() == ["warning"]
    assert severities(checks=checks) == severities(target="2.13") == ["error"]
    assert severities(checks=checks, disable="unknown-op") == severities(checks=False) == []
    assert severities(checks=checks) == ["error"]
    with pytest.raises(TypeError, match=rf"^{name}\(\) .* 'taget'; did you mean 'target'"):
        severities(taget="2.13")
    with pytest.raises(ValueError, match="switched off"):
        severities(checks=False, untrusted=True)
    assert OPTIONS.keys() <= inspect.signature(getattr(tfmodels, name)).parameters.keys()


def test_no_public_call_takes_untyped_keywords():
    for name in tfmodels.__all__:
        value = getattr(tfmodels, name)
        if inspect.isclass(value) and not issubclass(value, BaseModel | Exception):
            calls = [getattr(value, each) for each in vars(value) if each[0] != "_"]
            calls.append(value.__init__)
        else:
            calls = [value]
        for call in filter(lambda each: inspect.isfunction(each) or inspect.ismethod(each), calls):
            if not call.__module__.startswith("tfmodels"):
                continue
            for parameter in inspect.signature(call).parameters.values():
                assert parameter.kind is not parameter.VAR_KEYWORD, name


def test_options_check_themselves():
    for options in ({"target": "9.9"}, {"disable": ["unknown-inptu"]}):
        with pytest.raises(ValueError):
            Checks(**options)
    with pytest.raises(FileNotFoundError):
        Checks(ops="absent.pbtxt")
    with pytest.raises(TypeError, match=r"^Checks\(\)"):
        Checks(untrustd=True)


def test_a_data_set_refuses_mounts():
    with pytest.raises(ValueError, match="mounts"):
        tfmodels.validate_dataset(EXPORT.parent / "kernel.pbtxt", mounts={"/models": EXPORT})


def test_options_are_a_value():
    checks = Checks(disable=iter(["cycle"]), untrusted=True, target=None)
    assert (checks.disable, checks.untrusted, checks.target) == (("cycle",), True, None)
    assert pickle.loads(pickle.dumps(checks)) == checks != Checks()
    assert repr(checks) == "Checks(disable=('cycle',), untrusted=True)"
    assert all(name in Checks.__doc__ for name in OPTIONS)
    with pytest.raises(AttributeError):
        checks.target = "2.13"
    pickle.dumps(Checks(model=EXPORT))


def test_an_error_finding_is_a_validation_error_at_its_path():
    class Job(BaseModel):
        graph: Annotated[GraphDef | None, Checks()] = None
        more: Annotated[list[GraphDef], Checks(target="2.13")] = []

    assert Job(graph=UNKNOWN_OP).graph.node[0].op == "Mine"
    with pytest.raises(ValidationError) as refusal:
        Job(graph=GraphDef(**BROKEN), more=[{}, UNKNOWN_OP])
    assert [(each["type"], each["loc"]) for each in refusal.value.errors()] == [
        ("unknown-input", ("graph", "node", 0, "input", 0)),
        ("unknown-op", ("more", 1, "node", 0, "op")),
    ]


def test_the_annotation_leaves_the_schema_and_the_output_as_they_are():
    checked, plain = TypeAdapter(Annotated[GraphDef, Checks()]), TypeAdapter(GraphDef)
    assert checked.json_schema()["$defs"].keys() >= plain.json_schema()["$defs"].keys()
    assert checked.dump_json(GraphDef(**BROKEN)) == plain.dump_json(GraphDef(**BROKEN))
    with pytest.raises(TypeError, match="messages"):
        TypeAdapter(Annotated[int, Checks()]).validate_python(1)


def test_the_annotation_in_fastapi():
    app = FastAPI()

    @app.post("/")
    def count(graph: Annotated[GraphDef, Checks()]) -> int:
        return len(graph.node)

    client = TestClient(app)
    assert client.post("/", json=UNKNOWN_OP).json() == 1
    refusal = client.post("/", json=BROKEN)
    assert refusal.status_code == 422
    assert refusal.json()["detail"][0]["loc"] == ["body", "node", 0, "input", 0]
    assert "GraphDef" in client.get("/openapi.json").text


@pytest.mark.parametrize("mounts", ["a", ["/models=export"], {1: "export"}])
def test_mounts_must_be_a_mapping_of_paths(mounts):
    with pytest.raises(TypeError, match="base paths to folders"):
        Checks(mounts=mounts)
