"""Files with no type given, sent raw or as uploads."""

import gzip
import json

import pytest

import tfmodels
from tests.service.servers import problem
from tfmodels.formats.tfrecord import frame

KERNEL = tfmodels.KernelDef(op="Relu", device_type="GPU")
EXAMPLE = tfmodels.loads(
    'features { feature { key: "a" value { int64_list { value: 7 } } } }', "Example"
)
READ_FILE = """
node { name: "path" op: "Placeholder" attr { key: "dtype" value { type: DT_STRING } } }
node { name: "read" op: "ReadFile" input: "path" }
"""
FORM = {"Content-Type": "multipart/form-data; boundary=B"}


def records(messages):
    return b"".join(frame(bytes(message)) for message in messages)


def form(*fields):
    parts = [b"--B\r\nContent-Disposition: form-data; %b\r\n\r\n%b\r\n" % field for field in fields]
    return b"".join(parts) + b"--B--\r\n"


FILES = {
    "kernel.pbtxt": ("tensorflow.KernelDef", tfmodels.dumps(KERNEL, "text")),
    "kernel.yaml": ("tensorflow.KernelDef", tfmodels.dumps(KERNEL, "yaml")),
    "graph.pb": ("tensorflow.GraphDef", bytes(tfmodels.loads(READ_FILE, "GraphDef"))),
    "train.tfrecord.gz": ("tensorflow.Example", gzip.compress(records([EXAMPLE] * 500))),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("is_typed", [False, True])
def test_every_route_gives_what_the_library_does(send, tmp_path, name, is_typed):
    type, body = FILES[name]
    (file := tmp_path / name).write_bytes(body)
    suffix, given = (f"/{type}", type) if is_typed else ("", None)

    report = send(f"validate{suffix}", name, body).json()
    assert (report["type"], report["valid"]) == (type, True)
    assert report == tfmodels.validate_file(file, given).model_dump()

    summary = send(f"inspect{suffix}", name, body).json()
    assert summary == tfmodels.summarize(body, given, name=name).model_dump(mode="json")
    assert summary["type"] == type

    converted = send(f"convert{suffix}", name, body, to="jsonl")
    assert converted.headers["tfmodels-type"] == type
    (first,) = set(converted.text.splitlines())
    assert tfmodels.loads(first, type) == (EXAMPLE if "record" in name else tfmodels.load(file))


@pytest.mark.parametrize("name", ["fingerprint.pb", "a/../fingerprint.pb", "C:\\a\\fingerprint.pb"])
def test_the_name_helps_recognition(send, name):
    assert send("validate", name, b"\x08\x01").json()["type"] == "tensorflow.FingerprintDef"
    assert send("validate", "other.pb", b"\x08\x01").json()["type"] is None


def test_the_name_is_never_opened(send, tmp_path):
    (file := tmp_path / "kernel.pbtxt").write_text('op: "OnDisk"')
    assert send("convert/KernelDef", str(file), b'op: "Sent"').json() == {"op": "Sent"}
    assert "OnDisk" not in send("inspect/KernelDef", str(file), b"").text


def test_an_empty_file_gets_a_warning(send):
    for path in ("validate", "validate/GraphDef"):
        findings = send(path, "frozen_graph.pb", b"").json()["findings"]
        assert ("warning", "empty-input") in [(one["severity"], one["rule"]) for one in findings]
    assert "empty-input" in send("convert/GraphDef", "a.pb", b"").headers["tfmodels-findings"]


def test_an_unknown_file_is_not_valid(send):
    report = send("validate", "a.json", b'{"colour": "red"}').json()
    assert (report["valid"], report["type"]) == (False, None)
    for verb in ("convert", "inspect"):
        document = problem(send(verb, "a.json", b'{"colour": "red"}'), 422)
        assert document["findings"][0]["rule"] == "unknown-type"


def test_target_and_untrusted(send):
    def rules(body, **query):
        return [
            one["rule"] for one in send("validate", "g.pbtxt", body, **query).json()["findings"]
        ]

    assert rules(READ_FILE.encode()) == []
    assert rules(READ_FILE.encode(), untrusted=True) == ["unsafe-op"]
    assert rules(READ_FILE.encode(), untrusted=True, allow_op=["PrintV2", "ReadFile"]) == []
    assert rules(READ_FILE.encode(), untrusted=True, allow_op="PrintV2") == ["unsafe-op"]
    newer = READ_FILE.replace("DT_STRING", "DT_FLOAT").replace(
        '"ReadFile"', '"BesselJ0" attr { key: "T" value { type: DT_FLOAT } }'
    )
    assert rules(newer.encode(), target="2.13") == []
    assert rules(newer.encode(), target="1.15") == ["unknown-op"]


def test_the_newer_formats(server):
    def convert(query, body):
        return server.post(f"/v1/convert/{query}", content=body)

    body = bytes(KERNEL)
    assert convert("KernelDef?proto_names=true", body).json()["device_type"] == "GPU"
    assert "device_type: GPU" in convert("KernelDef?proto_names=true&to=yaml", body).text
    assert convert("KernelDef?defaults=true", body).json()["priority"] == 0
    delimited = convert("KernelDef?to=delimited", body).content
    assert delimited == bytes([len(body)]) + body
    assert convert("KernelDef?from=delimited&to=binary", delimited).content == body
    rows = server.post("/v1/convert?to=rows", content=records([EXAMPLE] * 2)).text
    assert list(map(json.loads, rows.splitlines())) == [{"a": [7]}] * 2


def test_records_are_shown_by_number(send):
    body = records(tfmodels.from_row({"id": number}) for number in range(50))
    for query, numbers in (({"start": 47, "count": 9}, [47, 48, 49]), ({"start": 7}, [7])):
        previews = send("inspect", "a.tfrecord", body, **query).json()["previews"]
        assert [each["fields"][0]["values"] for each in previews] == [[str(n)] for n in numbers]
    problem(send("inspect", "a.tfrecord", body, count=101), 422)


def test_the_lists_of_formats_and_targets(server):
    formats = server.get("/v1/formats").json()["formats"]
    assert [format["name"] for format in formats] == list(tfmodels.FORMATS)
    for format in formats:
        response = server.post(f"/v1/convert/KernelDef?to={format['name']}", content=bytes(KERNEL))
        assert response.is_success == (format["types"] is None)
        response = server.post(f"/v1/convert/Example?to={format['name']}", content=bytes(EXAMPLE))
        assert response.headers["content-type"].startswith(format["media_type"])
    assert {"1.15", "2.13"} < set(server.get("/v1/targets").json()["targets"])


def test_losses_are_named_in_a_short_header_of_plain_text(server):
    body = json.dumps({f"\r\n\x7f\u00e9{number}": 1 for number in range(99)})
    headers = server.post("/v1/convert/KernelDef?ignore_unknown=true", content=body).headers
    named = headers["tfmodels-findings"]
    assert named.isascii() and named.isprintable() and len(named) < 3100
    assert json.loads(named)[0]["path"] == "/\r\n\x7f\u00e90"
    assert headers["tfmodels-warnings"] == "99"


def test_an_upload_arrives_whole_in_pieces_of_any_size(server):
    tensor = bytes(tfmodels.TensorProto(tensor_content=b"\r\n--\r\n--B.\r\n-" * 9000))
    body = form((b'name="csrf"', b"x"), (b'name="file"; filename="\xff.pb"', tensor))
    pieces = [body[:1], body[1:70], body[70:-9], body[-9:-3], body[-3:]]
    url = "/v1/convert/TensorProto?to=binary"
    assert server.post(url, content=iter(pieces), headers=FORM).content == tensor
    packed = FORM | {"Content-Encoding": "gzip"}
    assert server.post(url, content=gzip.compress(body), headers=packed).content == tensor


FILE = (b'name="file"; filename="a.json"', b"{}")


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (form(FILE)[:-9], 400, "cut short"),
        (b"", 400, "cut short"),
        (b'{"op": "Relu"}', 400, "multipart form"),
        (form(*[(b'name="a"', b"")] * 30), 400, "fields"),
        (form((b'name="note"', b"a")), 422, "file: it is missing"),
        (form((b'name="upload"; filename="a.json"', b"{}")), 422, "`file`"),
        (form(FILE, FILE), 422, "twice"),
        (form(FILE, (b'name="untrusted"', b"true")), 422, "in the query"),
        (form(FILE, (b'name="type"', b"GraphDef")), 422, "in the path"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_form_names_its_fault(server, body, status, words):
    response = server.post("/v1/validate/KernelDef", content=body, headers=FORM)
    assert words in problem(response, status)["detail"]


def test_a_form_needs_its_boundary(server):
    headers = {"Content-Type": "multipart/form-data"}
    response = server.post("/v1/validate", content=form(FILE), headers=headers)
    assert "boundary" in problem(response, 400)["detail"]


@pytest.mark.parametrize("size", [0, 4096, 5 << 20], ids=["server", "quick", "long"])
def test_own_types_are_offered_wherever_a_job_runs(own_types_server, size):
    body = b'job_name: "a" input { dtype: DT_FLOAT }'.ljust(size)
    report = own_types_server.post("/v1/validate", content=body).json()
    assert (report["type"], report["valid"]) == ("acme.Job", True)
    assert own_types_server.post("/v1/inspect", content=body).json()["type"] == "acme.Job"
    converted = own_types_server.post("/v1/convert/Job", content=body).json()
    assert converted == {"jobName": "a", "input": {"dtype": "DT_FLOAT"}}


def test_own_types_are_listed_and_described(server, own_types_server):
    names = [entry["name"] for entry in own_types_server.get("/v1/types").json()["types"]]
    assert names == sorted(names)
    assert set(names) >= {"acme.Job", "google.protobuf.Api", *tfmodels.type_names()}
    assert list(own_types_server.get("/v1/schemas").json()) == names
    assert "A unit of work." in own_types_server.get("/v1/schemas/acme.Job").text
    problem(server.get("/v1/schemas/acme.Job"), 404)
