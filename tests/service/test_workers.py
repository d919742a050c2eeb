"""Whatever happens to one request, the others are served."""

import json
import os
import select
import signal

import httpx
import pytest

from tests.service.servers import (
    PATIENCE,
    SERVE,
    is_running,
    needs_linux,
    problem,
    running,
    wait_for,
)

pytestmark = needs_linux

MIB = 1 << 20
CONVERT = "/v1/convert/KernelDef"
SMALL = b'{"op":"Relu"}'
LARGE = SMALL.ljust(MIB)


@pytest.fixture(scope="module")
def service():
    with running(max_waiting=1, max_memory_bytes=300 * MIB) as started:
        yield started
        assert "Traceback" not in started.log()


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


def test_large_requests_wait_in_a_bounded_queue_and_block_no_others(service):
    with service.frozen(service.workers()[1]):
        accepted = fill_the_queue(service)
        assert service.get("/healthz").json() == {"status": "ok"}
        assert service.post(CONVERT, content=SMALL).content == SMALL
        assert not service.post("/v1/validate/KernelDef", json={"opp": 1}).json()["valid"]
    assert [connection.getresponse().read() for connection in accepted] == [SMALL, SMALL]


def test_work_ends_when_its_client_leaves(service):
    small, large = service.workers()
    with service.frozen(large):
        for connection in fill_the_queue(service):
            connection.close()
        wait_for(lambda: service.log().count("status=499") == 2)
        assert not is_running(large)
    assert service.post(CONVERT, content=LARGE).content == SMALL
    assert is_running(small)


def test_a_worker_that_dies_costs_only_its_request(service):
    large = service.workers()[1]
    with service.frozen(large):
        accepted = fill_the_queue(service)
        os.kill(large, signal.SIGKILL)
    assert sorted(connection.getresponse().status for connection in accepted) == [200, 413]


def test_an_idle_worker_that_dies_costs_nothing(service):
    large = service.workers()[1]
    os.kill(large, signal.SIGKILL)
    wait_for(lambda: not is_running(large))
    assert service.post(CONVERT, content=LARGE).content == SMALL


@pytest.mark.parametrize(
    "body",
    [b"\n\x08\n\2ab\x1a\2cd" * 1_500_000, b'{"node":[' + b"[]," * 9_000_000 + b"[]]}"],
    ids=["Python", "native"],
)
def test_running_out_of_memory(service, body):
    document = problem(service.post("/v1/validate/GraphDef", content=body), 413)
    assert document["limit"] == "TFMODELS_MAX_MEMORY_BYTES"
    assert service.post(CONVERT, content=LARGE).content == SMALL


def test_a_small_body_that_is_slow_makes_way(service):
    small, _ = service.workers()
    with service.frozen(small):
        assert service.post(CONVERT, content=SMALL).content == SMALL
        assert not is_running(small)


def test_running_out_of_time():
    with running(timeout_seconds=2) as service:
        stalled = service.begin(CONVERT, SMALL, {"Content-Length": "99"})
        large = service.workers()[1]
        with service.frozen(large):
            document = problem(service.post(CONVERT, content=LARGE), 413)
            assert document["limit"] == "TFMODELS_TIMEOUT_SECONDS"
            assert not is_running(large)
        assert stalled.getresponse().status == 408
        wait_for(lambda: service.post(CONVERT, content=LARGE).content == SMALL)

        # Not even a server that is killed leaves workers behind.
        workers = service.workers()
        service.process.kill()
        wait_for(lambda: not any(map(is_running, workers)))


def test_stopping_lets_requests_finish():
    with running(max_waiting=1) as service:
        workers = service.workers()
        assert service.post(CONVERT, content=LARGE).content == SMALL
        with service.frozen(workers[1]):
            accepted = fill_the_queue(service)
            for pid in (service.process.pid, workers[1]):  # As systemd does.
                os.kill(pid, signal.SIGTERM)
            wait_for(lambda: "Waiting for connections to close" in service.log())
            with pytest.raises(httpx.TransportError):
                service.get("/healthz")
        assert [connection.getresponse().read() for connection in accepted] == [SMALL, SMALL]
        service.process.wait(PATIENCE)
        assert not any(map(is_running, workers))
        assert "Traceback" not in service.log()


def test_several_server_processes():
    with running((*SERVE, "--workers", "2")) as service:
        wait_for(lambda: service.log().count("startup complete") == 2)
        assert service.post(CONVERT, content=LARGE).content == SMALL
