"""Whatever happens to one request or worker of a real server, the others are served."""

import json
import os
import select
import signal

import httpx
import pytest

from tests.service.servers import (
    PATIENCE,
    children,
    is_running,
    needs_linux,
    problem,
    running,
    wait_for,
)

pytestmark = needs_linux

MIB = 1 << 20
CONVERT = "/v1/convert/KernelDef"
TINY = b'{"op":"Relu"}'
SMALL = TINY.ljust(4096)
# Too large for the quick worker.
LARGE = TINY.ljust(5 * MIB)


@pytest.fixture(scope="module")
def service():
    with running(max_waiting=1, max_memory_bytes=300 * MIB, max_messages=20_000) as started:
        yield started
        assert "Traceback" not in started.log()


def long_worker(service):
    """It starts on first use."""
    assert service.post(CONVERT, content=LARGE).content == TINY
    return service.worker("long")


def fill_the_queue(service):
    """Of three large requests one runs and one waits, which the refusal of the third proves."""
    connections = [service.begin(CONVERT, LARGE) for _ in range(3)]
    (answered,), _, _ = select.select([one.sock for one in connections], [], [], PATIENCE)
    refused = next(one for one in connections if one.sock is answered)
    connections.remove(refused)
    response = refused.getresponse()
    assert (response.status, json.load(response)["status"]) == (503, 503)
    assert int(response.headers["Retry-After"]) > 0
    refused.close()
    return connections


def test_work_waits_in_a_bounded_queue_and_ends_when_its_client_leaves(service):
    quick, long = service.worker("quick"), long_worker(service)
    with service.frozen(long):
        accepted = fill_the_queue(service)
        assert service.get("/healthz").json() == {"status": "ok"}
        assert service.post(CONVERT, content=SMALL).content == TINY
        for connection in accepted:
            connection.close()
        wait_for(lambda: service.log().count("status=499") == 2)
        wait_for(lambda: not is_running(long))
    assert is_running(quick)


def test_a_request_whose_worker_is_killed_is_tried_again(service):
    long = long_worker(service)
    with service.frozen(long):
        accepted = fill_the_queue(service)
        os.kill(long, signal.SIGKILL)
    assert [connection.getresponse().read() for connection in accepted] == [TINY, TINY]


def test_tiny_requests_and_schemas_need_no_worker(service):
    quick = service.worker("quick")
    with service.frozen(quick):
        assert service.post(CONVERT, content=TINY).content == TINY
        assert not service.post("/v1/validate/KernelDef", json={"opp": 1}).json()["valid"]
        assert "$defs" in service.get("/v1/schemas/SavedModel").json()
        assert is_running(quick)


@pytest.mark.parametrize(
    "body",
    [b"\x1a\2ab" * 9_000_000, b'{"input":[' + b"[]," * 12_000_000 + b"[]]}"],
    ids=["Python", "native"],
)
def test_running_out_of_memory(service, body):
    document = problem(service.post("/v1/validate/NodeDef", content=body), 413)
    assert document["limit"] == "TFMODELS_MAX_MEMORY_BYTES"
    assert service.post(CONVERT, content=LARGE).content == TINY


@pytest.mark.parametrize(
    ("start", "node", "end"),
    [(b"", b"\n\0", b""), (b'{"node":[', b"{},", b"{}]}"), (b"", b"node{}", b"")],
    ids=["binary", "json", "text"],
)
def test_reading_stops_at_the_limit_of_messages_long_before_memory_ends(service, start, node, end):
    body = start + node * (33 * MIB // len(node)) + end
    document = problem(service.post("/v1/validate/GraphDef", content=body), 413)
    assert document["limit"] == "TFMODELS_MAX_MESSAGES"


def test_running_out_of_time_and_being_killed():
    with running(timeout_seconds=2) as service:
        stalled = service.begin(CONVERT, TINY, {"Content-Length": "99"})
        quick = service.worker("quick")
        with service.frozen(quick):
            document = problem(service.post(CONVERT, content=SMALL), 413)
            assert document["limit"] == "TFMODELS_TIMEOUT_SECONDS"
            wait_for(lambda: not is_running(quick))
        assert stalled.getresponse().status == 408
        wait_for(lambda: service.post(CONVERT, content=SMALL).content == TINY)

        # Not even a server that is killed leaves workers behind.
        workers = [service.worker("quick"), *children(service.process.pid)]
        service.process.kill()
        wait_for(lambda: not any(map(is_running, workers)))


def test_stopping_lets_requests_finish(service):
    """It ends the module's server, and so comes last."""
    long = long_worker(service)
    workers = [long, service.worker("quick"), *children(service.process.pid)]
    with service.frozen(long):
        accepted = fill_the_queue(service)
        for pid in (service.process.pid, *workers):  # As systemd does.
            os.kill(pid, signal.SIGTERM)
        wait_for(lambda: "Waiting for connections to close" in service.log())
        with pytest.raises(httpx.TransportError):
            service.get("/healthz")
    assert [connection.getresponse().read() for connection in accepted] == [TINY, TINY]
    service.process.wait(PATIENCE)
    wait_for(lambda: not any(map(is_running, workers)))
