import gzip
import json
import select
import socket

import pytest

from tests.service.servers import PATIENCE, problem, running, wait_for
from tfmodels.codec import encode_varint
from tfmodels.formats.tfrecord import frame
from tfmodels_api import Settings

MIB = 1 << 20
GZIP = {"Content-Encoding": "gzip"}
NODES = {
    "binary": lambda count: b"\n\0" * count,
    "json": lambda count: b'{"node":[' + b"{}," * (count - 1) + b"{}]}",
    "text": lambda count: b"node{}" * count,
}


@pytest.fixture(scope="module")
def tight():
    limits = {"max_messages": 50, "max_depth": 3, "max_findings": 2}
    with running(max_body_bytes=MIB, max_buffer_bytes=2 * MIB, **limits) as started:
        yield started


def limit_of(response):
    document = problem(response, 413)
    assert document["limit"] in document["detail"]
    return document["limit"].removeprefix("TFMODELS_")


@pytest.mark.parametrize("way", ["plain", "chunked", "gzip", "upload"])
def test_the_body_limit_is_exact(tight, way):
    def post(size):
        body = b"{}".ljust(size)
        if way == "upload":
            return tight.post("/v1/validate/KernelDef", files={"file": body})
        content = {"plain": body, "chunked": iter([body]), "gzip": gzip.compress(body)}[way]
        headers = GZIP if way == "gzip" else {}
        return tight.post("/v1/validate/KernelDef", content=content, headers=headers)

    assert tight.get("/v1/limits").json() == {"max_body_bytes": MIB}
    assert post(MIB).json()["valid"]
    assert limit_of(post(MIB + 1)) == "MAX_BODY_BYTES"


@pytest.mark.parametrize(
    ("header", "start"),
    [
        (f"Content-Length: {MIB + 1}", b""),
        ("Transfer-Encoding: chunked", b"ffffff\r\n" + bytes(MIB + 1)),
        ("Content-Length: 99999\r\nContent-Encoding: gzip", gzip.compress(bytes(2 * MIB))),
    ],
    ids=["declared", "chunked", "gzip"],
)
def test_a_body_is_refused_before_it_ends(tight, header, start):
    with socket.create_connection(("127.0.0.1", tight.port), PATIENCE) as connection:
        head = f"POST /v1/validate/GraphDef HTTP/1.1\r\nHost: localhost\r\n{header}\r\n\r\n"
        connection.sendall(head.encode() + start)
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_gzip_that_unpacks_to_nothing_is_counted_too(tight):
    members = iter([gzip.compress(b"") * 60_000])
    response = tight.post("/v1/validate/KernelDef", content=members, headers=GZIP)
    assert limit_of(response) == "MAX_BODY_BYTES"


def test_encodings(tight):
    def post(content, headers=GZIP):
        return tight.post("/v1/convert/KernelDef", content=content, headers=headers)

    packed = gzip.compress(b'{"op":') + gzip.compress(b'"Relu"}')
    assert post(packed).json() == {"op": "Relu"}
    problem(post(packed[:-3]), 400)
    problem(post(b"plain"), 400)
    problem(post(b"", {"Content-Encoding": "br"}), 415)


@pytest.mark.parametrize("verb", ["validate", "convert"])
def test_a_packed_record_file_is_counted_unpacked(tight, verb):
    body = gzip.compress(frame(b"") + frame(bytes(MIB)))
    assert limit_of(tight.post(f"/v1/{verb}/Example?to=jsonl", content=body)) == "MAX_BODY_BYTES"


@pytest.mark.parametrize("verb", ["validate", "convert"])
@pytest.mark.parametrize("format", NODES)
def test_the_message_limit_is_exact(tight, verb, format):
    url = f"/v1/{verb}/GraphDef"
    assert tight.post(url, content=NODES[format](49)).status_code == 200
    assert limit_of(tight.post(url, content=NODES[format](50))) == "MAX_MESSAGES"


def test_messages_are_counted_across_records(tight):
    assert limit_of(tight.post("/v1/validate/Example", content=b"{}\n" * 51)) == "MAX_MESSAGES"


def test_depth_is_a_fault_of_the_content(tight):
    body = "args { args { args { args {} } } }"
    report = tight.post("/v1/validate/FullTypeDef", content=body).json()
    assert [finding["rule"] for finding in report["findings"]] == ["too-deep"]
    problem(tight.post("/v1/convert/FullTypeDef", content=body), 422)


def test_findings_are_cut_off(tight):
    report = tight.post("/v1/validate/KernelDef", json=dict.fromkeys("abc", 1)).json()
    assert (len(report["findings"]), report["truncated"]) == (2, True)


def test_an_answer_may_not_outgrow_the_buffer(tight):
    body = b"\x22" + encode_varint(MIB - 9) + bytes(MIB - 9)
    assert tight.post("/v1/convert/TensorProto", content=body).status_code == 200
    response = tight.post("/v1/convert/TensorProto?to=text", content=body)
    assert limit_of(response) == "MAX_BUFFER_BYTES"
    assert tight.post("/v1/convert/TensorProto", content=body).status_code == 200


def test_bodies_in_transit_share_one_buffer(tight):
    url, large = "/v1/validate/KernelDef", b"{}".ljust(MIB * 3 // 4)
    unfinished = [tight.begin(url, large, {"Content-Length": str(MIB)}) for _ in range(2)]
    (answered,), _, _ = select.select([one.sock for one in unfinished], [], [], PATIENCE)
    response = next(one for one in unfinished if one.sock is answered).getresponse()
    assert (response.status, json.load(response)["status"]) == (503, 503)
    assert tight.post(url, json={"opp": 1}).status_code == 200
    for connection in unfinished:
        connection.close()
    wait_for(lambda: tight.post(url, content=large).status_code == 200)


def test_the_defaults(server):
    def report(name, body):
        return server.post(f"/v1/validate/{name}?checks=false", content=body).json()

    assert Settings().max_messages == 2_000_000  # The benchmark reads that many.
    assert report("FullTypeDef", "args {" * 100 + "}" * 100)["valid"]
    assert not report("FullTypeDef", "args {" * 101 + "}" * 101)["valid"]
    assert len(report("Int64List", "value: x " * 1001)["findings"]) == 1000
    response = server.post(
        "/v1/validate/GraphDef", content=gzip.compress(bytes(MIB)) * 129, headers=GZIP
    )
    assert f"{128 * MIB:,} bytes" in problem(response, 413)["detail"]


def test_what_a_form_holds_beside_its_file_is_bounded(tight):
    response = tight.post("/v1/validate", files={"file": b"{}"}, data={"note": "x" * 2 * MIB})
    assert limit_of(response) == "MAX_BODY_BYTES"
