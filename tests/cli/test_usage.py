"""The small commands, help, and bad usage."""

import shlex
import socket
import subprocess
import sys
from importlib.metadata import version

import pytest

from tests.cli.running import start, tfmodels
from tests.samples import GRAPH_BYTES
from tests.savedmodel.building import EXPORT
from tfmodels import engine, schema_for, type_names
from tfmodels.formats import FORMATS

COMMANDS = ["validate", "convert", "inspect", "diff", "schema", "types", "serve"]


def test_version():
    assert tfmodels("--version").out == f"tfmodels {version('tfmodels')} ({engine()} engine)\n"


def test_the_formats_are_the_librarys():
    help = tfmodels("convert", "--help").out
    assert all(name in help for name in FORMATS)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_with_options_that_exist(command):
    result = tfmodels(command, "--help")
    examples = [line for line in result.out.splitlines() if line.startswith("    tfmodels ")]
    assert result.status == 0
    assert len(examples) >= 2
    options = result.out.partition("Options:")[2]
    for word in shlex.split("\n".join(each.partition("|")[0] for each in examples), comments=True):
        assert not word.startswith("-") or word in options


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "Commands:"),
        ("valdate g", "validate"),
        ("validate", "FILE"),
        ("validate g --type GrapDef", "tensorflow.GraphDef"),
        ("validate g --from csv", "tfrecord"),
        ("validate g --disable unknown-inptu", "unknown-input"),
        ("validate g --ops missing", "missing: error: "),
        ("convert missing", "missing: error: "),
        ("convert g -o ''", "empty"),
        ("inspect missing", "missing: error: "),
        ("schema Nothing", "no type is named"),
        ("schema GraphDef --mode other", "serialization"),
        ("serve --port 70000", "--port"),
    ],
)
def test_bad_usage_is_status_2_and_no_data(write, arguments, words):
    write("g", GRAPH_BYTES)
    result = tfmodels(*shlex.split(arguments))
    assert (result.status, result.out) == (2, "")
    assert words in result.err


@pytest.mark.parametrize(
    "arguments",
    [
        "validate ''",
        "validate . ''",
        "validate . --model ''",
        "validate . --ops ''",
        "validate . --kernels ''",
        "validate . --proto ''",
        "diff --breaking '' .",
        "diff --breaking . ''",
        "inspect ''",
        "convert ''",
    ],
)
def test_an_unset_variable_is_not_the_working_folder(monkeypatch, arguments):
    monkeypatch.chdir(EXPORT / "1")
    result = tfmodels(*shlex.split(arguments))
    assert (result.status, result.out) == (2, "")
    assert "the name is empty" in result.err


def test_schema():
    assert tfmodels("schema", "KernelDef").json == schema_for("tensorflow.KernelDef")
    written = tfmodels("schema", "KernelDef", "--mode", "serialization").json
    assert written == schema_for("tensorflow.KernelDef", "serialization")


def test_types():
    assert tfmodels("types").out.split() == type_names()
    assert "tensorflow.KernelDef.AttrConstraint" in tfmodels("types", "kerneldef").out.split()
    assert tfmodels("types", "Kernel???").out == "tensorflow.KernelDef\n"
    eager = [name for name in type_names() if name.startswith("tensorflow.eager.")]
    assert tfmodels("types", "tensorflow.eager.*").out.split() == eager
    nothing = tfmodels("types", "GrafDef")
    assert (nothing.status, nothing.out) == (0, "")
    assert "GraphDef" in nothing.err


def test_serve_hands_its_options_to_the_service(monkeypatch):
    calls = []
    monkeypatch.setattr("tfmodels_api.serve", lambda *arguments: calls.append(arguments))
    assert tfmodels("serve", "--port", "8123", "--workers", "3").status == 0
    assert calls == [("127.0.0.1", 8123, 3)]


def test_serve_names_a_bad_setting(monkeypatch):
    monkeypatch.setenv("TFMODELS_TIMEOUT_SECONDS", "soon")
    result = tfmodels("serve")
    assert result.status == 2
    assert result.err.startswith("TFMODELS_TIMEOUT_SECONDS: error: ")


def test_serve_on_a_port_that_is_taken():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        process = start("serve", "--port", taken.getsockname()[1])
        complaint = process.communicate()[1].decode()
    assert process.returncode == 2
    assert "in use" in complaint
    assert "Traceback" not in complaint


def test_a_command_loads_only_what_it_needs(write):
    program = (
        "import sys; from tfmodels.cli.app import run;"
        "assert run(['convert', sys.argv[1]]) == 0; print(*sys.modules)"
    )
    command = [sys.executable, "-c", program, write("g", GRAPH_BYTES)]
    loaded = set(subprocess.run(command, capture_output=True, check=True, text=True).stdout.split())
    assert "tfmodels.conversion" in loaded
    assert not loaded & {"fastapi", "numpy", "rich", "tfmodels_api", "tfmodels.proto.xla"}
