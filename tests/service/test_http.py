"""What HTTP clients, proxies and browsers expect."""

import mimetypes

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

import tfmodels
from tests.service.servers import PREFIX, problem
from tfmodels_api import Settings
from tfmodels_api.assets import STATIC, create_assets_router

KERNEL = tfmodels.KernelDef(op="Relu", device_type="GPU")
PLAIN = {"Accept-Encoding": "identity"}
CONVERT = "/v1/convert/KernelDef"
JSON, BINARY, TEXT = "application/json", "application/x-protobuf", "text/plain; charset=utf-8"


@pytest.mark.parametrize(
    ("query", "accept", "media_type", "format"),
    [
        ("", [], JSON, "json"),
        ("", ["*/*"], JSON, "json"),
        ("", ["text/html"], JSON, "json"),
        ("", ["application/json, text/plain, */*"], JSON, "json"),
        ("", ["application/protobuf"], "application/protobuf", "binary"),
        ("", ["application/protobuf+json"], "application/protobuf+json", "json"),
        ("", ["application/yaml"], "application/yaml", "yaml"),
        ("", ["application/json;q=0.5, text/plain"], TEXT, "text"),
        ("", ["text/*"], TEXT, "text"),
        ("", ["*/*, Text/Plain"], TEXT, "text"),
        ("", ["text/plain;q=0"], JSON, "json"),
        ("", ["text/plain;q=0.1, */*"], JSON, "json"),
        ("", ["application/json;q=0, */*"], BINARY, "binary"),
        ("", ["application/json; Q=0.1, */*"], BINARY, "binary"),
        ("", ["application/*;q=0, */*;q=0.1"], TEXT, "text"),
        ("", ["application/json;q=0.1", "text/plain"], TEXT, "text"),
        ("", ["text/html, *; q=.2, */*; q=.2"], JSON, "json"),
        ("?to=binary", [JSON], BINARY, "binary"),
        ("?to=text", ["application/octet-stream"], "application/octet-stream", "text"),
    ],
)
def test_accept_chooses_the_format(server, query, accept, media_type, format):
    request = server.build_request("POST", CONVERT + query, content=bytes(KERNEL))
    request.headers = type(request.headers)(
        [*(item for item in request.headers.items() if item[0] != "accept")]
        + [("Accept", line) for line in accept]
    )
    response = server.send(request)
    assert (response.headers["content-type"], response.headers["vary"]) == (media_type, "Accept")
    assert response.content == tfmodels.dumps(KERNEL, format)
    assert "tfmodels-warnings" not in response.headers


@pytest.mark.parametrize("accept", ["application/json;q=0", "*/*;q=0"])
def test_nothing_is_acceptable(server, accept):
    problem(server.post(CONVERT, content=bytes(KERNEL), headers={"Accept": accept}), 406)


def test_head_is_get_without_the_body(server):
    paths = server.get("/openapi.json").json()["paths"]
    documented = [path.format(type="KernelDef") for path in paths if "get" in paths[path]]
    for path in [*documented, "/", "/docs", "/openapi.json", "/static/icon.svg"]:
        get, head = (server.request(verb, path, headers=PLAIN) for verb in ("GET", "HEAD"))
        assert (head.status_code, head.content) == (200, b""), path
        for name in ("content-type", "content-length"):
            assert head.headers[name] == get.headers[name]
    assert set(server.post("/v1/types").headers["allow"].split(", ")) == {"GET", "HEAD"}


@pytest.mark.parametrize(
    ("path", "advice"),
    [
        ("convert/KernelDef?format=text", "`to`"),
        ("convert?Format=text", "`to`"),
        ("convert/KernelDef?proto-names=true", "'proto_names'"),
        ("convert/KernelDef?untrusted=true", "/v1/validate"),
        ("validate/KernelDef?format=text", "`from`"),
        ("validate?type=KernelDef", "path"),
        ("validate?untrustd=true", "'untrusted'"),
        ("validate?allow_ops=ReadFile", "'allow_op'"),
        ("validate?kernels=gpu.pb", "command"),
        ("validate?target=", "target"),
        ("validate?target=2.99", "2.22"),
        ("validate?checks=false&untrusted=true", "untrusted: it is a check"),
        ("validate?target=2.13&checks=false", "target: it is a check"),
        ("validate?form=text", "'from'"),
        ("validate?from=rows", "'tfrecord'"),
        ("inspect?target=2.13", "/v1/validate"),
    ],
)
def test_a_parameter_that_would_do_nothing_is_refused(server, path, advice):
    assert advice in problem(server.post(f"/v1/{path}", content="{}"), 422)["detail"]


def test_a_schema_may_be_asked_for_as_a_file(server):
    for name in ("KernelDef", "tensorflow.KernelDef"):
        assert server.get(f"/v1/schemas/{name}.json").json() == tfmodels.schema_for(name)


@pytest.mark.parametrize(
    "query", ["", "mode=serialization", "mode=plain", "mode=plain&proto_names=true"]
)
def test_a_schemas_id_leads_to_it(server, query):
    schema = server.get(f"/v1/schemas/KernelDef?{query}").json()
    assert server.get(f"/v1/schemas/{schema['$id']}").json() == schema
    assert ("plain" in schema["$id"], "proto_names" in schema["$id"]) == (
        "plain" in query,
        "proto_names" in query,
    )


def test_the_index_leads_to_each_mode(server):
    index = server.get("/v1/schemas/index.json").json()
    assert index == server.get("/v1/schemas").json() == tfmodels.schema_index()
    for mode, file in index["tensorflow.KernelDef"]["files"].items():
        assert server.get(f"/v1/schemas/{file}").json() == tfmodels.schema_for("KernelDef", mode)
    assert "plain" in problem(server.get("/v1/schemas/KernelDef?proto_names=true"), 422)["detail"]


def test_static_files_have_fixed_media_types(monkeypatch):
    monkeypatch.setattr("starlette.responses.guess_type", lambda name: ("text/plain", None))
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    app = FastAPI()
    app.include_router(create_assets_router())
    client = TestClient(app)
    expected = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
    for file in filter(lambda file: file.suffix in expected, STATIC.rglob("*")):
        response = client.get(f"/static/{file.relative_to(STATIC).as_posix()}")
        assert response.headers["content-type"].startswith(expected[file.suffix])


def test_a_browser_keeps_a_static_file_until_it_changes(server):
    tag = server.get("/static/icon.svg").headers["etag"]
    assert server.get("/static/icon.svg", headers={"If-None-Match": tag}).status_code == 304
    assert server.get("/", headers={"If-None-Match": tag}).status_code == 200


@pytest.mark.parametrize("path", ["/static/..%2Fsettings.py", "/docs/__init__.py"])
def test_only_listed_files_are_served(server, path):
    problem(server.get(path), 404)


def test_other_origins_are_let_in_by_name(server, own_types_server):
    def preflight(service, origin):
        headers = {
            "Origin": origin,
            "Access-Control-Request-Method": "POST",
            "Access-Control-Request-Headers": "content-type, content-encoding",
        }
        return service.options(CONVERT, headers=headers).headers.get("access-control-allow-origin")

    listed = "https://app.example"
    assert preflight(own_types_server, listed) == listed
    assert preflight(own_types_server, "https://other.example") is None
    assert preflight(server, listed) is None
    headers = own_types_server.post(CONVERT, content="{}", headers={"Origin": listed}).headers
    assert "Tfmodels-Warnings" in headers["access-control-expose-headers"]
    assert headers["vary"] == "Accept, Origin"


@pytest.mark.parametrize(
    "setting",
    [
        {"cors_origins": "app.example"},
        {"cors_origins": "https://app.example/page"},
        {"root_path": "https://app.example/tf"},
        {"root_path": "v1"},
    ],
)
def test_a_setting_that_could_never_work_is_refused(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        Settings(**setting)


def test_a_prefix_may_have_its_slashes_anywhere():
    assert {Settings(root_path=given).root_path for given in ("tf", "tf/", "/tf/")} == {"/tf"}


def test_a_proxy_may_take_its_prefix_off_or_not(own_types_server):
    for prefix in ("", PREFIX):
        assert own_types_server.post(prefix + CONVERT, content="{}").json() == {}
        assert f"'{PREFIX}/openapi.json'" in own_types_server.get(f"{prefix}/docs").text
    assert own_types_server.get("/openapi.json").json()["servers"] == [{"url": PREFIX}]
