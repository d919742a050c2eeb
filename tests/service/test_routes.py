import gzip
import json

import jsonschema
import pytest

import tfmodels
from tests.oracle import canonical, google_read
from tests.reference_data import OF_FIRST_TYPES, corpus
from tests.service.servers import problem
from tfmodels.formats.tfrecord import frame

KERNEL = tfmodels.KernelDef(op="Relu", device_type="GPU")
FORMATS = ("binary", "json", "text")
UNKNOWN_FIELD = b"\xf8\x07\x01"
CURL = {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("headers", [CURL, {"Content-Type": "text/plain"}, {}])
def test_the_format_is_recognised(server, format, headers):
    body = tfmodels.dumps(KERNEL, format)
    assert server.post("/v1/validate/KernelDef", content=body, headers=headers).json() == {
        "valid": True,
        "type": "tensorflow.KernelDef",
        "format": format,
        "truncated": False,
        "findings": [],
    }


@pytest.mark.parametrize(
    ("query", "media_type", "format"),
    [
        ("", "Application/JSON; charset=utf-8", "json"),
        ("", "application/protobuf+json", "json"),
        ("", "application/x-protobuf", "binary"),
        ("", "application/protobuf", "binary"),
        ("?from=text", "application/json", "text"),
    ],
)
def test_a_given_format_is_not_guessed(server, query, media_type, format):
    headers = {"Content-Type": media_type}
    response = server.post(f"/v1/validate/KernelDef{query}", content='op: "Relu"', headers=headers)
    assert (response.json()["format"], response.json()["valid"]) == (format, format == "text")


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{}",
        b'node { name: "a" op: "NoOp" }',
        b'node { name: "a" op: "NoOp" input: "^b" }',
        b'node { name: "a" op: "NoOpp" }',
        b'{"nodes": [], "version": NaN}',
        b'{"\\ud800": 1, "node": [{"name": 1}]}',
        b"\n\x05ab",
        b"\n\x80\x80\x80\x80\x07",
        b"\xff\xfe\x00",
        UNKNOWN_FIELD,
        b"{}\n{}\n",
        frame(b"") * 3,
        gzip.compress(frame(b"") * 500, mtime=0),
        b"".join(b'node { name: "n%d" op: "NoOp" }' % number for number in range(10_000)),
    ],
    ids=lambda body: body[:12].hex(),
)
@pytest.mark.parametrize("checks", [True, False])
def test_the_report_is_that_of_the_library(server, body, checks):
    response = server.post("/v1/validate/GraphDef", params={"checks": checks}, content=body)
    assert response.status_code == 200
    assert response.json() == tfmodels.validate(body, "GraphDef", checks=checks).model_dump()


def test_rules_can_be_switched_off(server):
    body = 'node { name: "a" op: "NoOp" input: "^b" }'
    assert not server.post("/v1/validate/GraphDef", content=body).json()["valid"]
    assert server.post("/v1/validate/GraphDef?disable=unknown-input", content=body).json()["valid"]
    document = problem(server.post("/v1/validate/GraphDef?disable=unknown-imput"), 422)
    assert "unknown-input" in document["detail"]


@pytest.mark.parametrize("encoding", ["identity", "gzip"])
def test_a_large_answer_arrives_whole(server, encoding):
    tensor = tfmodels.TensorProto(tensor_content=bytes(range(256)) * 20_001)
    body, headers = bytes(tensor) + UNKNOWN_FIELD, {"Accept-Encoding": encoding}
    response = server.post("/v1/convert/TensorProto", content=body, headers=headers)
    assert response.content == tfmodels.dumps(tensor, "json")
    assert response.headers["tfmodels-warnings"] == "1"
    if encoding == "gzip":
        assert response.num_bytes_downloaded < len(response.content) / 10
    else:
        assert response.headers["content-length"] == str(len(response.content))


@pytest.mark.parametrize(
    "body",
    [
        " ".join(f"z{number}: 1" for number in range(1500)),
        json.dumps({f"z{number}": 1 for number in range(1500)}),
        (b"\n\3" + UNKNOWN_FIELD) * 1500,
    ],
    ids=["text", "json", "binary"],
)
def test_losses_are_counted_past_the_limit_of_findings(server, body):
    response = server.post("/v1/convert/GraphDef?ignore_unknown=true", content=body)
    assert response.headers["tfmodels-warnings"] == "1500"


def test_the_records_of_a_small_body_are_checked_against_each_other(server):
    kinds = ("int64List", "floatList")
    body = "\n".join(
        json.dumps({"features": {"feature": {"a": {kind: {"value": [1]}}}}}) for kind in kinds
    )
    findings = server.post("/v1/validate/Example", content=body).json()["findings"]
    assert [finding["rule"] for finding in findings] == ["feature-kind-changes"]


def test_a_misspelt_parameter_is_refused_and_a_foreign_one_is_not(server):
    document = problem(server.post("/v1/convert/KernelDef?strcit=true"), 422)
    assert "did you mean 'strict'?" in document["detail"]
    for verb in ("validate", "convert"):
        url = f"/v1/{verb}/KernelDef?api_key=1&token=2&tag=3&name=4&file=5"
        assert server.post(url).status_code == 200


def test_losses_are_counted_or_refused(server):
    url, body = "/v1/convert/KernelDef", bytes(KERNEL) + UNKNOWN_FIELD
    assert server.post(url, content=body).headers["tfmodels-warnings"] == "1"
    assert server.post(f"{url}?to=binary&strict=true", content=body).content == body
    document = problem(server.post(f"{url}?strict=true", content=body), 422)
    assert [finding["rule"] for finding in document["findings"]] == ["dropped-field"]


def test_bad_content_cannot_be_converted(server):
    url, body = "/v1/convert/DeviceLocality", '{"busID": 1, "numaNode": 2}'
    assert problem(server.post(url, content=body), 422)["findings"][0]["path"] == "/busID"
    response = server.post(f"{url}?ignore_unknown=true&indent=1", content=body)
    assert response.text.rstrip() == '{\n "numaNode": 2\n}'


def test_a_few_bytes_that_claim_gigabytes_are_damaged_and_not_too_large(server):
    body = bytes.fromhex("0a ff ff ff ff 7f")
    (finding,) = server.post("/v1/validate/GraphDef", content=body).json()["findings"]
    assert finding["rule"] == "damaged" and "2 GiB" in finding["message"]
    problem(server.post("/v1/convert/GraphDef", content=body), 422)


def test_records_convert_both_ways(server):
    url, records = "/v1/convert/KernelDef", frame(bytes(KERNEL)) * 2
    lines = server.post(f"{url}?to=jsonl", content=gzip.compress(records)).content
    assert lines.splitlines() == [tfmodels.dumps(KERNEL, "json")] * 2
    assert server.post(f"{url}?to=tfrecord", content=lines).content == records
    assert problem(server.post(url, content=records), 422)["findings"][0]["rule"] == "wrong-format"


@pytest.mark.parametrize("row", OF_FIRST_TYPES, ids=lambda row: row["path"])
def test_real_files_convert_to_what_google_reads(server, row):
    name, body = row["type"], corpus(row["path"]).read_bytes()
    expected = canonical(google_read(body, name, row["format"]))
    assert server.post(f"/v1/validate/{name}", content=body).json()["valid"]
    for format in FORMATS:
        response = server.post(f"/v1/convert/{name}?to={format}&strict=true", content=body)
        assert canonical(google_read(response.content, name, format)) == expected


def test_the_catalog(server):
    types = server.get("/v1/types").json()["types"]
    assert [entry["name"] for entry in types] == tfmodels.type_names()
    assert server.get("/v1/schemas/KernelDef").json() == tfmodels.schema_for("KernelDef")
    schema = server.get("/v1/schemas/tensorflow.AutotuningLog?mode=serialization").json()
    assert schema == tfmodels.schema_for("xla.AutotuningLog", "serialization")


def test_every_example_is_clean_and_fits_its_schema(server):
    for name, example in server.get("/static/examples.json").json().items():
        assert server.post(f"/v1/validate/{name}", json=example).json()["findings"] == []
        jsonschema.validate(example, server.get(f"/v1/schemas/{name}").json())


def test_an_unknown_type_gets_suggestions(server):
    document = problem(server.post("/v1/validate/KernalDef"), 404)
    assert "tensorflow.KernelDef" in document["candidates"]


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/nowhere", 404),
        ("GET", "/static/nothing.js", 404),
        ("GET", "/static/%00", 404),
        ("GET", "/v1/types/", 404),
        ("GET", "/v1/schemas/os.path", 404),
        ("GET", "/v1/schemas/%ff%00", 404),
        ("POST", f"/v1/convert/{'x' * 5000}", 404),
        ("GET", "/v1/validate/KernelDef", 405),
        ("DELETE", "/healthz", 405),
        ("GET", "/v1/schemas/KernelDef?mode=other", 422),
        ("POST", f"/v1/convert/KernelDef?to={'x' * 5000}", 422),
        ("POST", "/v1/validate/KernelDef?checks=perhaps", 422),
    ],
    ids=lambda value: str(value)[:40],
)
def test_every_error_is_a_short_problem_document(server, method, path, status):
    assert len(json.dumps(problem(server.request(method, path), status))) < 1000


def test_errors_quote_only_excerpts(server):
    long = "x" * 100_000
    response = server.post("/v1/convert/DeviceLocality", json={long: 1, "busId": long})
    assert len(problem(response, 422)["findings"]) == 2
    assert len(response.content) < 2000


def test_the_log_holds_none_of_the_users_text(server):
    body = b'{"secret": "secret"}'
    server.post("/v1/convert/CoordinatedTask?secret", content=body, headers={"Accept": "secret"})
    server.post("/v1/validate/secret", content=body)
    server.get("/secret")
    log = server.log()
    assert f"convert type=tensorflow.CoordinatedTask bytes={len(body)} status=422 ms=" in log
    assert "validate type=- bytes=0 status=404" in log
    assert "secret" not in log
