"""A contract in users' tools: a generated client, zod, FastAPI, and the recipe of the docs."""

import importlib
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

import tfmodels
from tests.contracts.building import (
    CLASSIFIER,
    DENSE,
    MIXED,
)
from tests.contracts.test_models import MODELS
from tests.node_tools import NODE, needs_node
from tests.oracle import google_class
from tfmodels import contract_for

ROOT = Path(__file__).parents[2]


def test_a_python_client_is_generated_and_reads_answers(tmp_path, monkeypatch):
    pytest.importorskip("openapi_python_client")
    each = CLASSIFIER.model_copy(deep=True)
    each.signature_def["mixed"] = MIXED.signature_def["serving_default"]
    each.signature_def["dense"] = DENSE.signature_def["serving_default"]
    (tmp_path / "api.json").write_text(tfmodels.Contract.document(each, "openapi"))
    (tmp_path / "config.json").write_text('{"post_hooks": []}')
    options = ["--meta", "none", "--config", "config.json", "--output-path", "made_client"]
    command = ["-m", "openapi_python_client", "generate", "--path", "api.json", "--fail-on-warning"]
    subprocess.run([sys.executable, *command, *options], cwd=tmp_path, check=True)
    monkeypatch.syspath_prepend(tmp_path)
    made = importlib.import_module("made_client.models")
    row = made.MixedInstance(age=1, ids=[2], name=made.Base64(b64="/w=="))
    body = made.MixedRequestRows(
        signature_name=made.MixedRequestRowsSignatureName("mixed"), instances=[row]
    )
    assert tfmodels.validate(json.dumps(body.to_dict()), model=each).findings == []
    answer = {"results": [[["no", 0.25]]]}
    assert made.ServingDefaultResponse.from_dict(answer).to_dict() == answer


@needs_node
def test_zod_imports_the_schema():
    script = """
    import { z } from "zod"; import fs from "node:fs";
    console.log(JSON.stringify(JSON.parse(fs.readFileSync(0)).map(([schema, ...bodies]) =>
      bodies.map((body) => z.fromJSONSchema(schema).safeParse(body).success))));
    """
    cases = []
    for contract in map(contract_for, MODELS):
        example = contract.example().model_dump()
        broken = {key: [None] if key != "signature_name" else it for key, it in example.items()}
        cases.append([contract.json_schema(), example, broken, example | {"extra": 1}])
    command = ["node", "--input-type=module", "-e", script]
    printed = subprocess.check_output(command, input=json.dumps(cases).encode(), cwd=NODE)
    assert json.loads(printed) == [[True, False, False]] * len(MODELS)


@pytest.mark.parametrize("each", MODELS)
def test_fastapi_takes_each_model(each):
    contract, app = contract_for(each), FastAPI()

    @app.post("/request")
    def echo(body: contract.Request) -> contract.Request:
        return body

    @app.post("/row")
    def row(body: contract.Instance) -> contract.Response: ...

    client, example = TestClient(app), contract.example().model_dump()
    assert {"Request", "Response", "Instance"} <= set(app.openapi()["components"]["schemas"])
    assert client.post("/request", json=example).json() == example
    for route in ("/request", "/row"):
        for body in ("[]", '{"x": NaN, "\\ud800": 1, "age": [NaN, "a"]}', "7"):
            headers = {"content-type": "application/json"}
            assert client.post(route, content=body, headers=headers).status_code == 422


def test_the_recipe_calls_serving_over_grpc(monkeypatch):
    grpc = pytest.importorskip("grpc")
    request_class = google_class("tensorflow.serving.PredictRequest")
    response_class = google_class("tensorflow.serving.PredictResponse")

    def predict(request, context):
        assert request.model_spec.name == "scorer"
        scores = request.inputs["features"]
        del scores.float_val[3]
        scores.tensor_shape.dim[1].size = 3
        return response_class(outputs={"scores": scores})

    handler = grpc.unary_unary_rpc_method_handler(
        predict, request_class.FromString, response_class.SerializeToString
    )
    service = "tensorflow.serving.PredictionService"
    handlers = [grpc.method_handlers_generic_handler(service, {"Predict": handler})]
    server = grpc.server(ThreadPoolExecutor(1), handlers)
    monkeypatch.setenv("SERVING", f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}")
    monkeypatch.chdir(ROOT)
    server.start()
    try:
        names = {}
        page = (ROOT / "docs/contracts.md").read_text()
        exec(re.findall(r"```python\n(.*?)```", page, re.S)[-1], names)
        client = TestClient(names["app"])
        answer = client.post("/score", json={"features": [1, 2, 0.1, 4]})
        assert answer.json() == {"predictions": [[1, 2, 0.1]]}
    finally:
        server.stop(None).wait()
    refusal = client.post("/score", json={"features": [1, 2, "x", 4]})
    assert (refusal.status_code, refusal.json()["detail"][0]["loc"]) == (
        422,
        ["body", "features", 2],
    )
    shown = client.get("/openapi.json").json()["components"]["schemas"]["Instance"]
    assert shown["properties"]["features"]["minItems"] == 4
