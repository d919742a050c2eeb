import re
import shutil

import pytest

from tests.service.servers import PREFIX, SERVE, running, wait_for

JOB_PROTO = """
syntax = "proto3";
package acme;
import "tensorflow/core/framework/tensor.proto";

// A unit of work.
message Job {
  string job_name = 1;
  tensorflow.TensorProto input = 2;
}
"""


@pytest.fixture(scope="session")
def server():
    """With the default settings."""
    with running() as started:
        yield started
        assert "Traceback" not in started.log()


@pytest.fixture(scope="session")
def own_types_server(tmp_path_factory):
    """With every option of `serve`: own types, two processes, a prefix and another origin."""
    pytest.importorskip("grpc_tools")
    proto = tmp_path_factory.mktemp("protos") / "job.proto"
    proto.write_text(JOB_PROTO)
    options = ("--proto", proto, "--proto-module", "google.protobuf.api_pb2")
    options += ("--root-path", PREFIX, "--cors-origin", "https://App.example/")
    with running((*SERVE, *options, "--workers", "2")) as started:
        wait_for(lambda: len(re.findall("startup complete|Traceback", started.log())) >= 2)
        assert "Traceback" not in started.log()
        proto.unlink()  # A worker that starts later must not need it.
        yield started
        assert "Traceback" not in started.log()


@pytest.fixture(params=["raw", "upload"])
def send(request, server):
    def post(path, name, body, **query):
        if request.param == "upload":
            return server.post(f"/v1/{path}", params=query, files={"file": (name, body)})
        return server.post(f"/v1/{path}", params=query | {"filename": name}, content=body)

    return post


@pytest.fixture(scope="package")
def browser():
    """Chromium, which can reach nothing but loopback.

    Playwright occupies the main thread with an event loop, so it must not outlast these tests.
    """
    chromium = shutil.which("chromium") or pytest.skip("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    offline = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    cheaper = ["--disable-gpu", "--disable-software-rasterizer"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=offline + cheaper)
