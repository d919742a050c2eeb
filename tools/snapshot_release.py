"""Record what a release promises: its interface, and the files and pickles that it writes.

Run it with the release installed, as `python -m tools.snapshot_release FOLDER`.
tests/compatibility holds every later version to the result.
"""

import contextlib
import inspect
import json
import pickle
import sys
import tempfile
from pathlib import Path
from typing import Any

import typer
from pydantic import BaseModel

import tfmodels
import tfmodels_api
from tfmodels.cli.app import app_with

_EXAMPLES = Path(__file__).parent.parent / "examples"


class TaggedKernel(tfmodels.KernelDef):
    """A user's subclass, whose pickle has another form than a generated class's."""

    tag: str = ""


def messages() -> dict[str, tfmodels.Message]:
    documents: dict[str, Any] = {
        "KernelDef": {
            "op": "MatMul",
            "constraint": [{"name": "T", "allowedValues": {"list": {"type": ["DT_HALF"]}}}],
        },
        "DeviceLocality": {"busId": -1, "links": {"link": [{"type": "\u00e9", "strength": 2}]}},
        "QueueItem": {"operation": {"id": 2**40, "attrs": {"T": {"f": 0.1}, "Tidx": {"b": False}}}},
        "xla.AutotuningLog": {
            "instr": {"@type": "type.googleapis.com/tensorflow.KernelDef", "op": "A"},
            "results": [{"runTime": "0.000052100s"}],
        },
        "ArgDescriptor": {"int64Value": -3, "doubleValue": 1e-7, "floatValue": "-Infinity"},
        "Example": {"features": {"feature": {"id": {"bytesList": {"value": ["AP8="]}}}}},
    }
    return {name: tfmodels.model_for(name).model_validate(each) for name, each in documents.items()}


def objects() -> dict[str, Any]:
    finding = tfmodels.Finding(
        severity="error",
        rule="unknown-field",
        path="/priorty",
        message="tensorflow.KernelDef has no field 'priorty'; did you mean 'priority'?",
        line=2,
        column=1,
    )
    report = tfmodels.Report(
        valid=False, type="tensorflow.KernelDef", format="text", truncated=False, findings=[finding]
    )
    return {
        **messages(),
        "unknown_fields": tfmodels.KernelDef.parse(b"\n\x01A\xf8\x01\x07"),
        "subclass": TaggedKernel(op="A", tag="mine"),
        "class": tfmodels.KernelDef,
        "enum": [tfmodels.DataType.DT_HALF, tfmodels.DataType(999)],
        "report": report,
        "finding": finding,
        "limits": tfmodels.Limits(messages=7),
        "DecodeError": tfmodels.DecodeError(report.findings),
        "EncodeError": tfmodels.EncodeError(report.findings),
        "DataLossWarning": tfmodels.DataLossWarning(report.findings),
        "UnknownTypeError": tfmodels.UnknownTypeError("no such type", ["tensorflow.KernelDef"]),
    }


def results() -> dict[str, Any]:
    """What later releases added: more kinds of result, and a user's own type."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        tfmodels.write_records("a.tfrecord", [messages()["Example"]] * 2)
        profile = tfmodels.profile_files("a.tfrecord")
    kernel = messages()["KernelDef"]
    return {
        "profile": profile,
        "records_summary": profile.summary(),
        "model_summary": tfmodels.summarize(_EXAMPLES / "export" / "1"),
        "changes": tfmodels.diff(kernel, tfmodels.KernelDef(op="A")),
        "variables": tfmodels.list_variables(_EXAMPLES / "export" / "1"),
        "own_type": tfmodels.load(
            _EXAMPLES / "job.pbtxt", "Job", registry=tfmodels.load_protos(_EXAMPLES / "job.proto")
        ),
    }


def interface() -> dict[str, Any]:
    names = {
        f"{package.__name__}.{name}": getattr(package, name)
        for package in (tfmodels, tfmodels_api)
        for name in vars(package)["__all__"]
    }
    for name, value in list(names.items()):
        if inspect.isclass(value) and not _is_generated(value):
            names |= {f"{name}.{member}": each for member, each in _members(value).items()}
    commands: dict[str, Any] = typer.main.get_command(app_with()).commands  # type: ignore[attr-defined]
    return {
        "names": {name: _parameters(value) for name, value in names.items()},
        "required": {name: _parameters(value, only_required=True) for name, value in names.items()},
        "values": {"RULES": sorted(tfmodels.RULES), "FORMATS": list(tfmodels.FORMATS)},
        "flags": {
            name: [flag for each in command.params for flag in each.opts if flag[0] == "-"]
            for name, command in commands.items()
        },
        "routes": {
            f"{method} {path}": [each["name"] for each in operation.get("parameters", [])]
            for path, methods in tfmodels_api.create_app().openapi()["paths"].items()
            for method, operation in methods.items()
        },
        "settings": {"names": list(tfmodels_api.Settings.model_fields)},
        "types": {
            name: [model.__name__, *model.model_fields]
            for name in tfmodels.type_names()
            if (model := tfmodels.model_for(name))
        },
    }


def _is_generated(cls: type) -> bool:
    return cls.__module__.startswith("tfmodels.proto.")


def _members(cls: type) -> dict[str, Any]:
    """The public methods, properties and fields that our own code gives a class."""
    ours = [base for base in cls.__mro__ if base.__module__.startswith("tfmodels")]
    names = [name for base in ours for name in (*vars(base), *inspect.get_annotations(base))]
    return {name: getattr(cls, name, None) for name in sorted(names) if name[0] != "_"}


def _parameters(value: Any, only_required: bool = False) -> list[str]:
    """Each name, with its position if it can be given by position."""
    if inspect.isclass(value):
        if _is_generated(value) or value is tfmodels.Message:
            return []
        if issubclass(value, BaseModel):
            fields = value.model_fields.items()
            return [name for name, field in fields if field.is_required() or not only_required]
        if issubclass(value, Exception):
            value = value.__init__
    if not callable(value) or not (inspect.isclass(value) or inspect.isroutine(value)):
        return []
    return [
        each.name if each.kind is each.KEYWORD_ONLY else f"{index}:{each.name}"
        for index, each in enumerate(inspect.signature(value).parameters.values())
        if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
        and (each.default is each.empty or not only_required)
    ]


def write(folder: Path) -> None:
    folder.mkdir(parents=True)
    sections = (
        f'"{section}": {{\n'
        + ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in rows.items())
        + "\n}"
        for section, rows in interface().items()
    )
    (folder / "interface.json").write_text("{\n" + ",\n".join(sections) + "\n}\n")
    (folder / "objects.pickle").write_bytes(pickle.dumps(objects()))
    (folder / "report.json").write_text(objects()["report"].model_dump_json())
    for name, message in messages().items():
        for suffix in ("pb", "json", "pbtxt", "yaml"):
            tfmodels.dump(message, folder / f"{name}.{suffix}")
    for suffix in ("tfrecord", "tfrecord.gz", "tfrecord.zlib", "jsonl", "jsonl.gz"):
        tfmodels.write_records(folder / f"records.{suffix}", [messages()["Example"]] * 2)
    examples = [messages()["Example"]] * 2
    tfmodels.write_records(folder / "records.delimited", examples, format="delimited")
    with tfmodels.Input.open(folder / "records.tfrecord") as source:
        tfmodels.write_file(folder / "rows.jsonl", tfmodels.Conversion(source, "rows"))
    (folder / "results.pickle").write_bytes(pickle.dumps(results()))
    for name in ("profile", "records_summary", "model_summary"):
        (folder / f"{name}.json").write_text(results()[name].model_dump_json())


if __name__ == "__main__":
    # By its module's name, so that the subclass is not pickled as part of `__main__`.
    from tools import snapshot_release

    snapshot_release.write(Path(sys.argv[1]))
