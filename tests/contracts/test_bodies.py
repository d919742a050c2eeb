"""REST bodies in `validate`: where each fault is, and what would be right."""

import codecs
import json
from typing import Annotated

import pytest
from pydantic import TypeAdapter, ValidationError

import tfmodels
from tests.contracts.building import CLASSIFIER, DENSE, MIXED, PARSER, info, model
from tests.savedmodel.building import EXPORT
from tfmodels.contracts import features
from tfmodels.contracts.syntax import _may_pass_a_double
from tfmodels.proto.tensorflow.serving import ClassificationRequest

SCALARS = model({"k": info([])}, {"y": info([-1])})
TOTAL = model({"x": info([-1])}, {"y": info([])})
HALF = model({"x": info([-1], "DT_HALF")})


def rows(age=1, name='"a"', ids="[1]"):
    return f'{{"instances": [{{"age": {age}, "name": {name}, "ids": {ids}}}]}}'


def only_finding(body, model, **options):
    (finding,) = tfmodels.validate(body, model=model, **options).findings
    return finding


@pytest.mark.parametrize(
    ("model", "body", "path", "words"),
    [
        (DENSE, '{"instances": [1, 2, 3, 4]}', "/instances", "batch dimension is missing"),
        (DENSE, '{"inputs": [[[1, 2, 3, 4]]]}', "/inputs", "one list too many"),
        (DENSE, '{"instances": [{"features": [1]}]}', "/instances/0/features", "[-1, 4]"),
        (DENSE, '{"inputs": {"feature": [[1]]}}', "/inputs/feature", "did you mean 'features'?"),
        (DENSE, '{"inputs": [[1, 2, 3, 4], [1]]}', "/inputs/1", "a list of 4 items"),
        (DENSE, '{"inputs": [[1, 2, "3", 4]]}', "/inputs/0/2", "without quotes"),
        (DENSE, '{"inputs": [[1, 2, "NaN", 4]]}', "/inputs/0/2", "only without quotes"),
        (DENSE, '{"inputs": [[1, 2, 1E400, 4]]}', "", "too large for a double"),
        (DENSE, f'{{"inputs": [[1, 2, {"9" * 310}.0, 4]]}}', "", "too large for a double"),
        (DENSE, f'{{"inputs": [[1, 2, {"9" * 210}e99, 4]]}}', "", "too large for a double"),
        (DENSE, '{"instances": {"features": [1]}}', "/instances", "put it in a list"),
        (DENSE, "{'instances': [[1, 2, 3, 4]]}", "", "straight double quotes"),
        (DENSE, '{"instances": [[1, 2, 3, 4]], "inputs": 1}', "/inputs", "not both"),
        (DENSE, '{"signature_name": "serving", "inputs": 1}', "/signature_name", "serving_default"),
        (DENSE, '{"examples": [{"a": 1}]}', "", "does not suit classify"),
        (MIXED, '{"instances": [[1]]}', "/instances/0", "'age', 'ids', 'name'"),
        (MIXED, '{"instances": [{"age": 1, "ids": []}]}', "/instances/0/name", "is missing"),
        (MIXED, rows(ids='[], "age": 2'), "/instances/0/age", "twice"),
        (MIXED, rows(ids="[2.0]"), "/instances/0/ids/0", "write 2"),
        (MIXED, rows(name='{"b64": "_w=="}'), "/instances/0/name", "URL-safe"),
        (MIXED, rows(name=r'{"b64": "QQ\u00a0=="}'), "/instances/0/name", "not base64"),
        (MIXED, rows(name='{"b64": "QQ==", "b64": ""}'), "/instances/0/name", "expected a string"),
        (MIXED, rows(name=r'"\ud800"'), "/instances/0/name", "surrogate"),
        (SCALARS, '{"instances": [1]}', "/instances", "only be sent in 'inputs'"),
        (TOTAL, '{"instances": [1]}', "/instances", "use 'inputs'"),
        (HALF, '{"instances": [1]}', "", "gRPC"),
        (CLASSIFIER, '{"examples": [{"age": 41, "box": [1, 2]}]}', "/examples/0/age", "write 41.0"),
        (
            CLASSIFIER,
            '{"context": {"age": 4}, "examples": [{"box": [1, 2]}, {"box": [1, 2]}]}',
            "/context/age",
            "4.0",
        ),
        (
            CLASSIFIER,
            '{"examples": [{"age": 4.0, "box": [1, 2.5]}]}',
            "/examples/0/box/1",
            "first value",
        ),
        (PARSER, '{"instances": [41.0]}', "/instances/0", "serialized Examples"),
        (PARSER, '{"instances": ["CiAKDwoDYWdl"]}', "/instances/0", '{"b64"'),
    ],
)
def test_an_error_has_its_place_and_its_cure(model, body, path, words):
    finding = only_finding(body, model)
    assert (finding.severity, finding.path) == ("error", path)
    assert words in finding.message


@pytest.mark.parametrize(
    ("model", "body", "path", "words"),
    [
        (
            DENSE,
            '{"signatureName": "x", "inputs": [[1, 2, 3, 4]]}',
            "/signatureName",
            "'signature_name'?",
        ),
        (DENSE, '{"inputs": {"features": [[1, 2, 3, 4]], "id": 7}}', "/inputs/id", "ignores it"),
        (DENSE, '{"inputs": [[1, 2, 3, 4]], "inputs": 1}', "/inputs", "only the first"),
        (DENSE, '{"inputs": [[1, 2, 3, 4]]} }', "", "ignores what follows"),
        (DENSE, '{"inputs": [[1, 2, 3, -1e39]]}', "/inputs/0/3", "infinite"),
        (MIXED, rows(age=300), "/instances/0/age", "round to 44"),
        (
            CLASSIFIER,
            '{"examples": [{"age": 1.0, "box": [1, 2], "citty": "a"}]}',
            "/examples/0/citty",
            "'city'?",
        ),
    ],
)
def test_what_serving_ignores_or_changes_is_a_warning(model, body, path, words):
    finding = only_finding(body, model)
    assert (finding.severity, finding.path) == ("warning", path)
    assert words in finding.message


@pytest.mark.parametrize("encode", [str.encode, lambda it: codecs.BOM_UTF8 + it.encode()])
@pytest.mark.parametrize("indent", [None, 2])
def test_a_body_is_read_as_people_save_it(encode, indent):
    text = json.dumps({"instances": [[1, 2.5, float("nan"), 4]]}, indent=indent) + "\n"
    report = tfmodels.validate(encode(text.replace("\n", "\r\n")), model=DENSE)
    assert (report.valid, report.findings, report.unchecked) == (True, [], [])


@pytest.mark.parametrize(
    "body",
    [
        '{"instances": [[NaN]]}',
        '{"inputs": {"x": [1]}}',
        '{"inputs": [1]}',
        '{"signature_name": "a", "examples": [{"age": 1}]}',
    ],
)
def test_a_body_without_a_model_is_named(body):
    finding = only_finding(body, None)
    assert (
        finding.rule == "unknown-type" and "REST" in finding.message and "--model" in str(finding)
    )


def test_protojson_stays_protojson():
    tensor = {"dtype": "DT_FLAOT", "tensorShape": {}}
    body = json.dumps({"modelSpec": {"name": "m"}, "inputs": {"features": tensor}})
    assert only_finding(body, DENSE).rule == "unknown-enum"
    assert only_finding(body[:-1], DENSE).rule == "syntax"
    sound = (EXPORT.parent / "request.json").read_text()
    assert tfmodels.validate(sound, model=EXPORT / "2").valid
    assert not tfmodels.validate(
        '{"instances": [[1, 2, 3, 4]]}', "PredictRequest", model=DENSE
    ).valid


@pytest.mark.parametrize(
    "document",
    [
        {"modelSpec": {"name": "m"}, "input": {"exampleList": {"examples": [{}]}}},
        {"input": {"exampleList": {"examples": [{}]}}},
        {"examples": [{"features": {"feature": {}}}]},
        {"inputs": {"x": {"name": "x:0"}}, "methodName": "m"},
        {"name": "a", "op": "NoOp", "input": ["^b"]},
    ],
)
def test_a_model_does_not_change_what_protojson_is_taken_for(document):
    alone, judged = (tfmodels.validate(json.dumps(document), model=it) for it in (None, CLASSIFIER))
    assert (judged.type, judged.candidates) == (alone.type, alone.candidates)
    assert judged.type or judged.findings == alone.findings


def test_pydantic_runs_the_checks_against_a_model_or_features():
    example = tfmodels.from_row({"age": 41, "box": [1, 2]})
    request = ClassificationRequest(input={"example_list": {"examples": [example]}})
    schema = tfmodels.loads('feature { name: "age" type: FLOAT }', "tensorflow.metadata.v0.Schema")
    for message, options in (
        (request, {"model": CLASSIFIER}),
        (example, {"model": CLASSIFIER}),
        (example, {"features": schema}),
    ):
        adapter = TypeAdapter(Annotated[type(message), tfmodels.Checks(**options)])
        with pytest.raises(ValidationError, match="feature-kind"):
            adapter.validate_python(message)
    with pytest.raises(TypeError, match="mounts"):
        TypeAdapter(Annotated[ClassificationRequest, tfmodels.Checks(mounts={"/models": EXPORT})])


def test_an_unknown_feature_is_named_once():
    body = json.dumps({"examples": [{"age": 1.0, "box": [1, 2], "label": 1}] * 3})
    assert only_finding(body, CLASSIFIER).path == "/examples/0/label"


def test_examples_inside_protobuf_requests_are_judged():
    example = tfmodels.from_row({"age": 41, "box": [1, 2]})
    tensor = {"dtype": "DT_STRING", "tensor_shape": {"dim": [{"size": 1}]}}
    predict = tfmodels.model_for("PredictRequest")(
        inputs={"inputs": {**tensor, "string_val": [bytes(example)]}}
    )
    classify = ClassificationRequest(input={"example_list": {"examples": [example]}})
    assert [(it.rule, it.path) for it in tfmodels.check(predict, model=PARSER)] == [
        ("feature-kind", "/inputs/inputs/stringVal/0")
    ]
    assert [(it.rule, it.path) for it in tfmodels.check(classify, model=CLASSIFIER)] == [
        ("feature-kind", "/input/exampleList/examples/0/features/feature/age")
    ]


@pytest.mark.parametrize(
    ("body", "limits", "rule"),
    [
        ('{"inputs": ' + "[" * 150 + "]" * 150 + "}", {}, "too-deep"),
        ('{"inputs": ' + "[" * 100_000 + "]" * 100_000 + "}", {}, "too-deep"),
        ('{"inputs": [[[[1]]]]}', {"depth": 3}, "too-deep"),
        (
            json.dumps({"instances": [{"x": 1}] * 20}),
            {"messages": 10},
            "too-many-messages",
        ),
    ],
    ids=["150 levels", "100,000 levels", "depth", "messages"],
)
def test_bodies_obey_the_limits(body, limits, rule):
    any_rank, limits = model({"x": info(None)}), tfmodels.Limits(**limits)
    assert only_finding(body, any_rank, limits=limits).rule == rule
    with pytest.raises(ValueError, match=rule):
        tfmodels.contract_for(any_rank, limits=limits).Request.model_validate_json(body)


def test_the_unknown_features_of_a_context_are_looked_at_once(monkeypatch):
    sizes, judge = [], features.example_faults

    def counting(example, *arguments, **options):
        sizes.append(len(example.features.feature))
        return judge(example, *arguments, **options)

    monkeypatch.setattr(features, "example_faults", counting)
    context = {"age": 1.0, **{f"other{number}": 1 for number in range(10)}}
    body = json.dumps({"context": context, "examples": [{"box": [1, 2]}] * 3})
    findings = tfmodels.validate(body, model=CLASSIFIER).findings
    assert [it.rule for it in findings] == ["unknown-feature"] * 10
    assert sizes == [12, 2, 2]


def test_a_long_number_is_seen_wherever_it_stands():
    for blanks in range(300):
        assert _may_pass_a_double(b" " * blanks + b"[" + b"9" * 210 + b"e99]")
        assert not _may_pass_a_double(b" " * blanks + b"[" + b"0.12345678901234567," * 50 + b"1]")
