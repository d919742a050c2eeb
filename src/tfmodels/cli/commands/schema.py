"""`tfmodels schema`."""

import enum
from pathlib import Path
from typing import Annotated, Any

import typer

from tfmodels.cli import options, status
from tfmodels.cli.files import complain_of
from tfmodels.cli.terminal import emit, say


class Mode(enum.StrEnum):
    validation = "validation"
    serialization = "serialization"
    plain = "plain"


def schema(
    type: Annotated[
        str | None,
        typer.Argument(
            metavar="TYPE", callback=options.full_type_name, help="A type's full or short name."
        ),
    ] = None,
    mode: Annotated[
        Mode,
        typer.Option(
            help="Describe what is accepted, or exactly what is written, or what is written in "
            "the plain terms that code generators and forms need."
        ),
    ] = Mode.validation,
    proto_names: Annotated[
        bool,
        typer.Option(
            "--proto-names", help="In the plain mode, name fields as the .proto file does."
        ),
    ] = False,
    all_types: Annotated[
        bool,
        typer.Option("--all", help="Write every type's schema and index.json into the folder OUT."),
    ] = False,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            callback=options.not_empty,
            help="The file to write, or with --all the folder.",
        ),
    ] = None,
    proto: options.Proto = None,
    proto_include: options.ProtoInclude = None,
    proto_module: options.ProtoModule = None,
) -> None:
    """Print a type's JSON Schema, or write those of all types.

    \b
    Examples:
      tfmodels schema DeviceLocality
      tfmodels schema xla.AutotuningLog --mode plain
      tfmodels schema acme.Job --proto job.proto
      tfmodels schema --all --mode plain --proto-names -o schemas
    """
    from tfmodels import CATALOG, schema_for, schema_index

    if all_types == (type is not None):
        raise typer.BadParameter("give either a TYPE or --all")
    if all_types and output in (None, "-"):
        raise typer.BadParameter("--all needs a folder, as in -o schemas")
    if proto_names and mode is not Mode.plain:
        raise typer.BadParameter("--proto-names goes with --mode plain")
    registry = options.registry_of(proto, proto_include, proto_module) or CATALOG
    if all_types and "index" in map(str.lower, registry.type_names()):
        raise typer.BadParameter("a type's file would replace index.json; give it a package")

    def schema_of(name: str) -> dict[str, Any]:
        return schema_for(name, mode.value, proto_names=proto_names, registry=registry)

    try:
        if type is not None:
            _write(schema_of(type), output)
        elif output is not None:
            Path(output).mkdir(parents=True, exist_ok=True)
            index = schema_index(registry)
            for name, entry in index.items():
                entry["files"] = {mode.value: f"{name}.json"}
                _write(schema_of(name), Path(output, f"{name}.json"))
            _write(index, Path(output, "index.json"))
            say([f"wrote {len(index)} schemas and index.json to {output}"])
    except OSError as error:
        complain_of(error, output or "-")
        raise typer.Exit(status.BAD_USAGE) from None


def _write(document: dict[str, Any], path: str | Path | None) -> None:
    import json

    from tfmodels import write_file

    chunks = [json.dumps(document, indent=2).encode() + b"\n"]
    if path is None or path == "-":
        emit(chunks)
    else:
        write_file(path, chunks)
