"""A client typed by openapi-typescript compiles under --strict, and calls every route."""

import base64
import json
import shutil
import subprocess
from pathlib import Path

import tfmodels
from tests.node_tools import NODE, needs_node, node_tool
from tests.service.test_models import MODEL
from tests.service.test_openapi import DOCUMENT_PATH, OPERATIONS

pytestmark = needs_node


def test_it_compiles_and_calls_every_route(server, tmp_path):
    (tmp_path / "node_modules").symlink_to(NODE / "node_modules")
    (tmp_path / "package.json").write_text('{"type": "module"}')
    shutil.copy(Path(__file__).with_name("client.ts"), tmp_path)
    options = ("--strict", "--module", "nodenext", "--target", "es2022", "--skipLibCheck")
    for command in (
        ("openapi-typescript", DOCUMENT_PATH, "-o", "api.ts"),
        ("tsc", *options, "client.ts"),
    ):
        run = node_tool(*command, cwd=tmp_path)
        assert run.returncode == 0, run.stdout + run.stderr
    model = base64.b64encode((MODEL / "saved_model.pb").read_bytes())
    command = ["node", "client.js", server.url, model]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    printed = json.loads(run.stdout)
    assert set(printed["called"]) == set(OPERATIONS)
    assert printed["answers"] == {
        "rule": "unknown-input",
        "recognised": "tensorflow.GraphDef",
        "json": {"node": [{"name": "a", "op": "NoOp", "input": ["^missing"]}]},
        "text": 'op: "Relu"\ndevice_type: "GPU"\n',
        "nodes": 1,
        "uploaded": "tensorflow.SavedModel",
        "contract": "Request",
        "firstType": tfmodels.type_names()[0],
        "firstFormat": "binary",
        "firstTarget": "1.15",
        "largestBody": 128 << 20,
        "isIndexed": True,
        "schema": "tensorflow.KernelDef.plain.json",
        "health": "ok",
        "refusal": 422,
    }
