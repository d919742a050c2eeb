"""Contracts against real TensorFlow, and a generated client against a stand-in for Serving."""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from random import Random

import pytest

tf = pytest.importorskip("tensorflow")

import numpy  # noqa: E402
from tensorflow.core.framework.tensor_pb2 import TensorProto  # noqa: E402

import tfmodels  # noqa: E402
from tests.node_tools import NODE, needs_node, node_tool  # noqa: E402
from tests.with_tensorflow.contract_exports import DTYPES, EXPORTS, ODD_NAMES  # noqa: E402
from tfmodels.contracts.served import served_model  # noqa: E402
from tfmodels.features.spec import FeatureSpec  # noqa: E402
from tfmodels.proto.tensorflow.serving import (  # noqa: E402
    ClassificationResponse,
    PredictRequest,
    PredictResponse,
    RegressionResponse,
)

FEATURES = {
    "age": FeatureSpec("float_list", (), True),
    "box": FeatureSpec("int64_list", (2, 2), True),
    "city": FeatureSpec("bytes_list", (), False),
    "pair": FeatureSpec("float_list", (2,), False),
    "points": FeatureSpec("float_list", multiple_of=3),
    "tags": FeatureSpec("bytes_list"),
    "ids": FeatureSpec("int64_list"),
}
OF_OLD_OPS = {
    "height": FeatureSpec("float_list", (), True),
    "count": FeatureSpec("int64_list", (1,), False),
    "tags": FeatureSpec("bytes_list"),
}


class Loaded:
    """A model in a TensorFlow session, which answers Serving's protobuf requests."""

    def __init__(self, folder):
        self.folder, self.served = folder, served_model(folder)
        self.session = tf.compat.v1.Session(graph=tf.Graph())
        with self.session.graph.as_default():
            loaded = tf.compat.v1.saved_model.load(self.session, ["serve"], str(folder))
        self.signatures = loaded.signature_def

    def contract(self, signature=None):
        return tfmodels.contract_for(self.served, signature)

    def run(self, request):
        name = request.model_spec and request.model_spec.signature_name
        signature = self.signatures[name or "serving_default"]
        if isinstance(request, PredictRequest):
            feeds = {
                key: tf.make_ndarray(it.to_pb2(TensorProto)) for key, it in request.inputs.items()
            }
        else:
            listed = request.input.example_list or request.input.example_list_with_context
            context = bytes(getattr(listed, "context", b""))
            feeds = {"inputs": numpy.array([context + bytes(it) for it in listed.examples], object)}
        outputs = self.session.run(
            {key: info.name for key, info in signature.outputs.items()},
            {signature.inputs[key].name: value for key, value in feeds.items()},
        )
        if isinstance(request, PredictRequest):
            tensors = {key: tf.make_tensor_proto(value) for key, value in outputs.items()}
            return PredictResponse(outputs=tensors)
        if "outputs" in outputs:
            values = [{"value": value} for value in outputs["outputs"].tolist()]
            return RegressionResponse(result={"regressions": values})
        rows = [
            {"classes": [{"label": a.decode(), "score": b} for a, b in zip(*row, strict=True)]}
            for row in zip(outputs["classes"], outputs["scores"].tolist(), strict=True)
        ]
        return ClassificationResponse(result={"classifications": rows})

    def answer(self, body):
        contract = self.contract(json.loads(body).get("signature_name"))
        request = contract.Request.model_validate_json(body)
        return contract.Response.from_message(self.run(request.to_message()), request)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    root = tmp_path_factory.mktemp("contracts")
    for name, export in EXPORTS.items():
        export(root / name)
    return {name: Loaded(root / name) for name in EXPORTS}


@pytest.mark.parametrize("name", EXPORTS)
def test_tensorflow_answers_each_example(models, name):
    model = models[name]
    for signature in model.served.signatures:
        body = tfmodels.Contract.document(model.folder, "example", signature)
        report = tfmodels.validate(body, model=model.served)
        assert (signature, report.valid, report.findings) == (signature, True, [])
        answer = model.answer(body)
        assert type(answer).model_validate_json(answer.model_dump_json()) == answer


@pytest.mark.parametrize("name", EXPORTS)
def test_tensorflow_runs_the_warmup_file_and_the_gate_passes_it(models, name):
    model = models[name]
    file = model.folder / "assets.extra" / "tf_serving_warmup_requests"
    assert tfmodels.write_warmup(file, model.folder) == []
    logs = list(tfmodels.read_records(file))
    assert len(logs) == len(model.served.signatures)
    for log in logs:
        model.run((log.predict_log or log.classify_log or log.regress_log).request)
    assert [it for it in tfmodels.validate_file(model.folder).findings if it.file] == []


@pytest.mark.parametrize(
    ("name", "signature", "features"),
    [
        *(("version_2", it, FEATURES) for it in (None, "nested", "handed_back", "mapped")),
        ("version_2", "weighted", FEATURES),
        ("version_2", "images", {}),
        ("version_1", None, FEATURES),
        ("version_1", "mapped", FEATURES),
        ("version_1", "regression", OF_OLD_OPS),
        ("version_1", "single", OF_OLD_OPS),
        ("keras_lookups", None, {}),
    ],
)
def test_features_are_traced(models, name, signature, features):
    contract = models[name].contract(signature)
    assert (contract.features, contract.unchecked) == (features, [])


@pytest.mark.parametrize("signature", ["sequences", "in_branch", "stripped"])
def test_what_cannot_be_traced_is_listed(models, signature):
    contract = models["version_2"].contract(signature)
    report = tfmodels.validate(
        contract.example().model_dump_json(), model=models["version_2"].served
    )
    assert contract.features == {}
    assert report.unchecked == contract.unchecked != []


def test_examples_get_tensorflows_verdict(models):
    model, random, verdicts = models["version_1"], Random(0), set()
    sound = model.contract().example().model_dump()["examples"][0]
    # Serving's own parser takes any features, as the contract of a model without a graph does.
    graph = tfmodels.load(model.folder).meta_graphs[0].model_copy(update={"graph_def": None})
    parser = tfmodels.contract_for(graph).Request
    for _ in range(400):
        body = {"examples": [dict(sound), dict(sound)]}
        if random.random() < 0.4:
            body["context"] = dict(sound)
        for _ in range(random.randint(1, 2)):
            holder = random.choice([*body["examples"], body.get("context", {})])
            name = random.choice(list(FEATURES))
            holder[name] = [random.choice([1, 0.5, "a"])] * random.choice([0, 1, 2, 3, 4, 6])
            if random.random() < 0.3:
                del holder[name]
        request = parser.model_validate(body).to_message()
        try:
            is_answered = bool(model.run(request))
        except tf.errors.InvalidArgumentError:
            is_answered = False
        assert tfmodels.validate(json.dumps(body), model=model.served).valid == is_answered, body
        assert (
            tfmodels.validate(bytes(request), type(request), model=model.served).valid
            == is_answered
        )
        verdicts.add(is_answered)
    assert verdicts == {True, False}


def test_every_dtype_comes_back_with_its_extremes(models):
    contract = models["version_2"].contract("dtypes")
    arrays = {"bool": numpy.array([[True, False]]), "string": numpy.array([["é", b"a"]], object)}
    for name in DTYPES[:-2]:
        limits = (numpy.finfo if "float" in name else numpy.iinfo)(name)
        arrays[name] = numpy.array([[limits.min, limits.max]], name)
    answer = models["version_2"].answer(contract.Request(inputs=arrays).model_dump_json())
    for name, tensor in answer.to_message().outputs.items():
        assert tfmodels.from_numpy(tfmodels.to_numpy(tensor)) == tfmodels.from_numpy(arrays[name])


def test_an_instance_of_features_becomes_a_serialized_example(models):
    contract = models["version_2"].contract("weighted")
    row = contract.Instance(age=41, box=[1, 2, 3, 4], tags=["a", b"\xff"], weight=2)
    body = contract.Request(instances=[row]).model_dump_json()
    assert models["version_2"].answer(body).predictions == [82.0]


CLIENT = """
import createClient from "openapi-fetch";
import type { paths } from "./api.js";
declare const process: { argv: string[] };
const client = createClient<paths>({ baseUrl: process.argv[2] });
const params = { path: { model: "m" } };
const classes = await client.POST("/v1/models/{model}:classify", {
  params, body: { examples: [{ age: 41.5, box: [1, 2, 3, 4] }] },
});
const height = await client.POST("/v1/models/{model}:regress", {
  params, body: { signature_name: "regression", examples: [{ height: 1.5 }] },
});
const odd = await client.POST("/v1/models/{model}/versions/{version}:predict", {
  params: { path: { model: "m", version: 1 } },
  body: { signature_name: "odd names</script>", instances: [ROW] },
});
function neverCalled() {
  // @ts-expect-error: the feature box is required.
  client.POST("/v1/models/{model}:classify", { params, body: { examples: [{ age: 1.5 }] } });
}
console.log(JSON.stringify([classes.data, height.data, odd.data]));
"""


@needs_node
def test_a_generated_client_calls_a_stand_in_for_serving(models, tmp_path):
    model = models["version_1"]

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(model.answer(body).model_dump_json().encode())

    (tmp_path / "node_modules").symlink_to(NODE / "node_modules")
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "api.json").write_text(tfmodels.Contract.document(model.folder, "openapi"))
    row = dict.fromkeys(ODD_NAMES, 1)
    (tmp_path / "client.ts").write_text(CLIENT.replace("ROW", json.dumps(row)))
    options = ["--strict", "--skipLibCheck", "--target", "es2022", "--module", "nodenext"]
    for command in (
        ["openapi-typescript", "api.json", "-o", "api.ts"],
        ["tsc", *options, "client.ts"],
    ):
        run = node_tool(*command, cwd=tmp_path)
        assert run.returncode == 0, run.stdout + run.stderr
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            url = f"http://127.0.0.1:{server.server_port}"
            printed = subprocess.check_output(["node", "client.js", url], cwd=tmp_path)
        finally:
            server.shutdown()
    assert json.loads(printed) == [
        {"results": [[["no", 41.5], ["yes", -41.5]]]},
        {"results": [1.5]},
        {"predictions": [dict.fromkeys(ODD_NAMES, 2)]},
    ]
