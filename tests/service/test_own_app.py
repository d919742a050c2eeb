"""An app as a new user would write it, with our models and our router."""

import jsonschema
import pytest
from fastapi import Depends, FastAPI, Header, HTTPException
from fastapi.exceptions import RequestValidationError
from fastapi.testclient import TestClient
from pydantic import BaseModel

import tfmodels_api
from tests.service.servers import problem, running
from tfmodels import AttrValue, KernelDef, QueueItem

app = FastAPI()
app.include_router(tfmodels_api.router, prefix="/tf")
app.add_exception_handler(RequestValidationError, tfmodels_api.request_validation_handler)


class Batch(BaseModel):
    owner: str
    items: list[QueueItem]


@app.post("/kernels")
def move_to_gpu(kernel: KernelDef) -> KernelDef:
    kernel.device_type = "GPU"
    return kernel


@app.post("/attrs")
def echo_attr(attr: AttrValue) -> AttrValue:
    return attr


@app.post("/batches", response_model=Batch)
async def echo_batch(batch: Batch):
    return batch


# Not entered, so there is no lifespan, and each request has an event loop of its own.
client = TestClient(app)
BATCH = {"owner": "me", "items": [{"handleToDecref": {"opId": "9007199254740993"}}]}
EXCHANGES = [
    ("/kernels", {"op": "Relu", "device_type": "CPU"}, {"op": "Relu", "deviceType": "GPU"}),
    ("/attrs", {"s": "-_8"}, {"s": "+/8="}),
    (
        "/attrs",
        {"list": {"f": ["NaN", 0.1], "type": [1]}},
        {"list": {"f": ["NaN", 0.1], "type": ["DT_FLOAT"]}},
    ),
    ("/batches", BATCH, BATCH),
]


@pytest.mark.parametrize(("path", "sent", "expected"), EXCHANGES)
def test_models_are_bodies_that_fit_the_apps_own_document(path, sent, expected):
    assert client.post(path, json=sent).json() == expected
    document = client.get("/openapi.json").json()
    operation = document["paths"][path]["post"]
    for body, value in (
        (operation["requestBody"], sent),
        (operation["responses"]["200"], expected),
    ):
        schema = body["content"]["application/json"]["schema"] | {
            "components": document["components"]
        }
        jsonschema.validate(value, schema)
        assert not jsonschema.Draft202012Validator(schema).is_valid({"other": 1})


def test_the_document_resolves_with_our_routes_in_it():
    response = client.get("/openapi.json")
    assert "/tf/v1/validate/{type}" in response.json()["paths"]
    referenced = {
        part.partition('"')[0] for part in response.text.split("#/components/schemas/")[1:]
    }
    assert (
        {"Report", "ProblemDocument"} < referenced <= set(response.json()["components"]["schemas"])
    )


@pytest.mark.parametrize(
    ("body", "media_type", "path"),
    [
        (b'{"priority": NaN}', "application/json", "/priority"),
        (b'{"op": "\\ud800"}', "application/json", "/op"),
        (
            b'{"constraint": [{"name": ["%b"]}]}' % (b"x" * 9999),
            "application/json",
            "/constraint/0/name",
        ),
        (b'{"op":', "application/json", ""),
        (b"\xff\x00", "application/x-protobuf", ""),
    ],
    ids=["NaN", "surrogate", "long", "syntax", "bytes"],
)
def test_the_handler_echoes_no_input(body, media_type, path):
    response = client.post("/kernels", content=body, headers={"Content-Type": media_type})
    assert [finding["path"] for finding in problem(response, 422)["findings"]] == [path]
    assert len(response.content) < 1000


def test_the_router_needs_nothing_but_including():
    bare = FastAPI()
    bare.include_router(tfmodels_api.create_router(tfmodels_api.Settings(max_body_bytes=20)))
    with TestClient(bare) as started:
        assert started.post("/v1/convert/KernelDef", content='op: "A"').json() == {"op": "A"}
        problem(started.post("/v1/convert/KernelDef", content="opp: 1"), 422)
        problem(started.post("/v1/convert/KernelDef?to=xml"), 422)
        problem(started.post("/v1/convert/KernelDef", content=" " * 21), 413)
        problem(started.post("/v1/convert/Kernel"), 404)


def test_an_apps_dependencies_guard_every_request():
    def guard(key: str = Header("")):
        if key != "right":
            raise HTTPException(401)

    guarded = FastAPI()
    guarded.include_router(tfmodels_api.create_router(), dependencies=[Depends(guard)])
    for key, status in (("right", 200), ("wrong", 401), ("right", 200)):
        response = TestClient(guarded).post("/v1/convert/KernelDef", headers={"key": key})
        assert response.status_code == status


def test_the_router_works_without_a_lifespan():
    for op in "AB":
        assert client.post("/tf/v1/convert/KernelDef", content=f'op: "{op}"').json() == {"op": op}


def test_uvicorn_can_run_our_app_by_name():
    with running(("-m", "uvicorn", "tfmodels_api:app", "--lifespan", "off")) as service:
        assert service.post("/v1/convert/KernelDef", content='op: "A"').json() == {"op": "A"}
