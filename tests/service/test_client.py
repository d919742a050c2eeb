"""A client that openapi-python-client generates from our document calls every route."""

import importlib
import io
import pkgutil
import re
import sys

import pytest

import tfmodels
from tests.service.test_models import MODEL
from tests.service.test_openapi import DOCUMENT_PATH, OPERATIONS

generator = pytest.importorskip("openapi_python_client.cli")


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    from typer.testing import CliRunner

    folder = tmp_path_factory.mktemp("generated")
    (config := folder / "config.json").write_text('{"post_hooks": []}')
    arguments = ["--path", DOCUMENT_PATH, "--config", config, "--meta", "none"]
    arguments += ["--output-path", folder / "generated_client"]
    result = CliRunner().invoke(generator.app, ["generate", *map(str, arguments)])
    assert result.exit_code == 0, result.output
    # It cannot send these media types, and says so. They go as bytes, with `from`.
    unsupported = set(re.findall(r"Unsupported content type (\S+)", result.output))
    assert unsupported <= {format.media_types[0] for format in tfmodels.FORMATS.values()}
    assert result.output.count("WARNING") == result.output.count("Unsupported content type")
    sys.path.append(str(folder))
    yield importlib.import_module("generated_client")
    sys.path.remove(str(folder))


def test_it_calls_every_route_with_every_kind_of_body(package, server):
    def load(name):
        return importlib.import_module(f"generated_client.{name}")

    client = package.Client(
        server.url, raise_on_unexpected_status=True, httpx_args={"trust_env": False}
    )
    models, File = load("models"), load("types").File
    endpoints = {
        found.name.rpartition(".")[2].replace("_", ""): importlib.import_module(found.name)
        for found in pkgutil.walk_packages(load("api").__path__, "generated_client.api.")
        if not found.ispkg
    }
    assert len(endpoints) == len(OPERATIONS)
    for path, operation in OPERATIONS.items():
        endpoint = endpoints[operation["operationId"].lower()]
        arguments = {"client": client} | ({"type_": "KernelDef"} if "{type}" in path else {})
        if "requestBody" not in operation:
            response = endpoint.sync_detailed(**arguments)
            assert response.status_code == 200 and response.parsed.to_dict()
            continue
        if "contract" in path:
            body = File(io.BytesIO((MODEL / "saved_model.pb").read_bytes()))
            assert endpoint.sync(**arguments, body=body)["title"] == "Request"
            continue
        name = path.rpartition("/")[2] if "." in path else "tensorflow.KernelDef"
        example = operation["requestBody"]["content"]["application/json"]["example"]
        message = tfmodels.model_for(name).model_validate(example)
        text = tfmodels.dumps(message, "text")
        kinds = endpoint.sync.__annotations__["body"].__args__
        bodies = [File(io.BytesIO(text))]
        for kind in (kind for kind in kinds if hasattr(kind, "from_dict")):
            is_upload = hasattr(kind, "to_multipart")
            bodies.append(
                kind(File(io.BytesIO(text), "a")) if is_upload else kind.from_dict(example)
            )
        assert len(bodies) == 3
        for body, to in zip(bodies, ("json", "text", "binary"), strict=True):
            if "convert" in path:
                answer = endpoint.sync(**arguments, body=body, to=kinds_of(endpoint, "to")(to))
                assert tfmodels.loads(answer.payload.read(), name, format=to) == message
            else:
                answer = endpoint.sync(**arguments, body=body)
                assert isinstance(answer, models.Report if "validate" in path else models.Summary)
                assert answer.type_ == name and not answer.findings


def kinds_of(endpoint, parameter):
    return endpoint.sync.__annotations__[parameter].__args__[0]
