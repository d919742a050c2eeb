import json
import subprocess
import sys
from pathlib import Path

import pytest

DOCUMENT_PATH = Path(__file__).parents[2] / "api" / "openapi.json"
DOCUMENT = json.loads(DOCUMENT_PATH.read_bytes())
OPERATIONS = {
    path: operation for path, item in DOCUMENT["paths"].items() for operation in item.values()
}


def test_the_published_document_is_the_served_one(server):
    assert server.get("/openapi.json").json() == DOCUMENT


def test_operations_have_names_and_problems():
    names = [operation["operationId"] for operation in OPERATIONS.values()]
    assert len(set(names)) == len(names) and all(map(str.isalpha, names))
    for operation in OPERATIONS.values():
        for status, response in operation["responses"].items():
            assert (status == "200") != (list(response["content"]) == ["application/problem+json"])


def test_generators_find_one_name_for_each_class_and_field():
    schemas = DOCUMENT["components"]["schemas"].values()
    assert len({schema["title"] for schema in schemas}) == len(schemas)
    for schema in schemas:
        names = [name.replace("_", "").lower() for name in schema.get("properties", ())]
        assert len(set(names)) == len(names)


@pytest.mark.parametrize(
    "path",
    [path for path in OPERATIONS if "requestBody" in OPERATIONS[path] and "contract" not in path],
)
def test_the_examples_work(server, path):
    content = OPERATIONS[path]["requestBody"]["content"]
    example = content["application/json"]["example"]
    url = path.replace("{type}", "tensorflow.KernelDef")
    for response in (
        server.post(url, json=example),
        server.post(url, content=content["text/plain"]["example"]),
    ):
        if "convert" in path:
            assert response.json() == example
        else:
            assert response.json()["findings"] == []


def test_schemathesis_finds_nothing(server, tmp_path):
    settings = Path(__file__).with_name("schemathesis.toml")
    command = [sys.executable, "-m", "schemathesis.cli", "--config-file", settings, "run"]
    result = subprocess.run(
        [*command, f"{server.url}/openapi.json"], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert f"Tested: {len(OPERATIONS)}" in result.stdout
