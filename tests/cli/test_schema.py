"""`tfmodels schema`."""

import json
from pathlib import Path

import pytest

from tests.cli.running import tfmodels
from tfmodels import load_protos, schema_for


def test_the_plain_mode_to_standard_output_or_a_file():
    arguments = ("schema", "KernelDef", "--mode", "plain", "--proto-names")
    expected = schema_for("KernelDef", "plain", proto_names=True)
    assert tfmodels(*arguments).json == expected
    assert tfmodels(*arguments, "-o", "kernel.json").status == 0
    assert json.loads(Path("kernel.json").read_text()) == expected


def test_all_writes_a_registry_and_its_index(write):
    source = 'syntax = "proto3"; package acme;\n// Work.\nmessage Job { int32 job_id = 1; }'
    arguments = ("--mode", "plain", "--proto", write("job.proto", source))
    assert tfmodels("schema", "--all", "-o", "out/plain", *arguments).status == 0
    registry, folder = load_protos("job.proto"), Path("out/plain")
    index = json.loads((folder / "index.json").read_text())
    assert {path.stem for path in folder.iterdir()} - {"index"} == set(index)
    assert list(index) == registry.type_names()
    assert index["acme.Job"] == {"description": "Work.", "files": {"plain": "acme.Job.json"}}
    written = json.loads((folder / "acme.Job.json").read_text())
    assert written == schema_for("Job", "plain", registry=registry)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "either a TYPE or --all"),
        ("KernelDef --all -o out", "either a TYPE or --all"),
        ("--all", "needs a folder"),
        ("KernelDef --proto-names", "goes with --mode plain"),
        ("--all -o index.proto", "index.proto: error: File exists"),
        ("--all -o out --proto index.proto", "would replace index.json"),
        ("KernelDef -o missing/kernel.json", "No such file"),
    ],
)
def test_bad_usage(arguments, words, write):
    write("index.proto", 'syntax = "proto3"; message Index {}')
    result = tfmodels("schema", *arguments.split())
    assert (result.status, result.out) == (2, "")
    assert words in result.err
