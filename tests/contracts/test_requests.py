"""Requests against a model's signatures, alone and in its warm-up file."""

import gzip

import pytest

import tfmodels
from tests.savedmodel.building import EXPORT, found
from tfmodels.proto.tensorflow import MetaGraphDef
from tfmodels.proto.tensorflow.serving import (
    ClassificationRequest,
    MultiInferenceRequest,
    PredictionLog,
    PredictRequest,
    RegressionRequest,
)

WARMUP = "assets.extra/tf_serving_warmup_requests"
MODEL = tfmodels.load(EXPORT / "1")
EXAMPLES = {"example_list": {"examples": [{}]}}
ESTIMATOR = MetaGraphDef(
    signature_def={
        "serving_default": {
            "inputs": {"inputs": {"name": "in:0", "dtype": "DT_STRING"}},
            "outputs": {"scores": {"name": "out:0"}},
        },
        "tuned": {
            "inputs": {"k": {"name": "k:0", "dtype": "DT_INT32"}},
            "defaults": {"k": {"dtype": "DT_INT32"}},
        },
    }
)


def tensor(*sizes, dtype="DT_FLOAT"):
    return {"dtype": dtype, "tensor_shape": {"dim": [{"size": size} for size in sizes]}}


def request(**fields):
    return PredictRequest(**{"inputs": {"features": tensor(2, 4)}, **fields})


def places(message, model=MODEL):
    return [(each.rule, each.path) for each in tfmodels.check(message, model=model)]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, []),
        ({"output_filter": ["scores"], "model_spec": {"signature_name": "serving_default"}}, []),
        (
            {"model_spec": {"signature_name": "x"}},
            [("request-signature", "/modelSpec/signatureName")],
        ),
        ({"inputs": {}}, [("request-input", "/inputs")]),
        (
            {"inputs": {"feature": tensor(2, 4)}},
            [("request-input", "/inputs/feature"), ("request-input", "/inputs")],
        ),
        (
            {"inputs": {"features": tensor(2, 4, dtype="DT_DOUBLE")}},
            [("request-dtype", "/inputs/features/dtype")],
        ),
        ({"inputs": {"features": tensor(4)}}, [("request-shape", "/inputs/features/tensorShape")]),
        ({"inputs": {"features": {"dtype": "DT_FLOAT"}}}, [("request-shape", "/inputs/features")]),
        ({"output_filter": ["score"]}, [("request-output", "/outputFilter/0")]),
        ({"output_filter": ["scores"] * 2}, [("request-output", "/outputFilter/1")]),
    ],
)
def test_predict(fields, expected):
    assert places(request(**fields)) == expected


def test_an_input_with_a_default_may_be_left_out():
    assert places(PredictRequest(model_spec={"signature_name": "tuned"}), ESTIMATOR) == []


def test_classify_and_regress_need_their_own_signatures():
    unsuited = [("request-signature", "/modelSpec")]
    assert places(ClassificationRequest(input=EXAMPLES), ESTIMATOR) == []
    assert places(ClassificationRequest(), ESTIMATOR) == [("request-input", "/input")]
    assert places(ClassificationRequest(input=EXAMPLES)) == unsuited
    assert places(RegressionRequest(input=EXAMPLES), ESTIMATOR) == unsuited


def task(method="tensorflow/serving/classify", name="m", signature=""):
    return {"method_name": method, "model_spec": {"name": name, "signature_name": signature}}


@pytest.mark.parametrize(
    ("tasks", "paths"),
    [
        ([task()], []),
        ([], ["/tasks"]),
        ([task("predict")], ["/tasks/0/methodName"]),
        ([task(name="")], ["/tasks/0/modelSpec/name"]),
        ([task(), task(signature="serving_default")], ["/tasks/1/modelSpec"]),
        ([task(), task(name="n")], ["/tasks/1/modelSpec/name", "/tasks/1/modelSpec"]),
    ],
)
def test_tasks_name_one_model_and_each_signature_once(tasks, paths):
    message = MultiInferenceRequest(tasks=tasks, input=EXAMPLES)
    assert places(message, ESTIMATOR) == [("request-signature", path) for path in paths]


def with_outputs(**outputs):
    inputs = {"inputs": {"name": "in:0", "dtype": "DT_STRING"}}
    return MetaGraphDef(signature_def={"serving_default": {"inputs": inputs, "outputs": outputs}})


@pytest.mark.parametrize(
    ("kind", "key", "output", "is_sound"),
    [
        (ClassificationRequest, "classes", tensor(-1, 2, dtype="DT_STRING"), True),
        (ClassificationRequest, "classes", tensor(-1, 2, dtype="DT_INT64"), False),
        (ClassificationRequest, "scores", tensor(-1, 2, dtype="DT_DOUBLE"), False),
        (ClassificationRequest, "scores", tensor(-1), False),
        (RegressionRequest, "outputs", tensor(-1, 1), True),
        (RegressionRequest, "outputs", tensor(-1, dtype="DT_INT32"), False),
        (RegressionRequest, "outputs", tensor(-1, 2), False),
    ],
)
def test_each_method_needs_outputs_that_it_can_read(kind, key, output, is_sound):
    model = with_outputs(**{key: {"name": "out:0", **output}})
    expected = [] if is_sound else [("request-signature", "/modelSpec")]
    assert places(kind(input=EXAMPLES), model) == expected


def test_predict_cannot_fetch_a_sparse_output():
    model = with_outputs(dense={"name": "a:0"}, sparse={"coo_sparse": {}})
    inputs = {"inputs": tensor(1, dtype="DT_STRING")}
    assert places(PredictRequest(inputs=inputs), model) == [("request-output", "")]
    assert places(PredictRequest(inputs=inputs, output_filter=["dense"]), model) == []


def test_a_request_is_judged_by_the_version_that_it_names():
    assert places(request(model_spec={"version": 1}), EXPORT) == []
    assert places(request(model_spec={"version": 77}), EXPORT) == [
        ("request-signature", "/modelSpec/version")
    ]
    labelled = tfmodels.dumps(request(model_spec={"version_label": "stable"}), "json")
    assert "label" in tfmodels.validate(labelled, model=EXPORT).unchecked[0]


def test_the_model_may_be_a_path_and_of_versions_is_the_latest():
    assert places(request(), EXPORT / "1") == places(request(), str(EXPORT / "2")) == []
    assert places(request(), EXPORT) == [("request-shape", "/inputs/features/tensorShape")]


def test_text_gets_its_line_and_another_type_is_said_to_be_unjudged():
    text = tfmodels.dumps(request(output_filter=["x"]), "text")
    (finding,) = tfmodels.validate(text, model=MODEL).findings
    assert finding.line == len(text.splitlines())
    assert tfmodels.validate('name: "a" op: "NoOp"', "NodeDef", model=MODEL).unchecked


def records(*logs):
    return b"".join(tfmodels.dumps(PredictionLog(**log), "tfrecord") for log in logs)


MISFIT = {"predict_log": {"request": request(inputs={"features": tensor(2, 5)})}}
GOOD, BAD = (
    {"predict_log": {"request": request()}},
    {"predict_log": {"request": request(inputs={})}},
)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (records(GOOD, GOOD), []),
        (records(GOOD, BAD), [("error", "request-input")]),
        (records(GOOD) * 1000, []),
        (records(GOOD) * 1001, [("error", "invalid-warmup")]),
        (records({"session_run_log": {}}), [("error", "invalid-warmup")]),
        (records({"predict_streamed_log": {}}), [("error", "invalid-warmup")]),
        (records({"predict_log": {}}), [("error", "invalid-warmup")]),
        (records({}), [("warning", "invalid-warmup")]),
        (records(MISFIT), [("warning", "request-shape")]),
        (gzip.compress(records(GOOD)), [("error", "invalid-warmup")]),
        (records(GOOD)[:-1], [("error", "damaged")]),
    ],
    ids=lambda value: f"{len(value)} bytes" if isinstance(value, bytes) else None,
)
def test_a_warmup_file_is_judged_in_its_folder_and_alone(copy, content, expected):
    file = (folder := copy("1")) / WARMUP
    file.parent.mkdir()
    file.write_bytes(content)
    assert found(folder) == [(*each, WARMUP) for each in expected]
    assert found(file, model=MODEL) == [(*each, None) for each in expected]


def test_a_warmup_file_of_json_lines_is_refused(copy):
    file = (folder := copy("1")) / WARMUP
    file.parent.mkdir()
    file.write_bytes(tfmodels.dumps(PredictionLog(**GOOD), "jsonl") * 2)
    assert not tfmodels.validate_file(folder).valid
    assert not tfmodels.validate_file(file, model=MODEL).valid
