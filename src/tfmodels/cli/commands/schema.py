"""`tfmodels schema`."""

import enum
from typing import Annotated

import typer

from tfmodels.cli import options
from tfmodels.cli.terminal import emit


class Mode(enum.StrEnum):
    validation = enum.auto()
    serialization = enum.auto()


def schema(
    type: Annotated[
        str,
        typer.Argument(
            metavar="TYPE", callback=options.full_type_name, help="A type's full or short name."
        ),
    ],
    mode: Annotated[
        Mode, typer.Option(help="Describe what is accepted, or exactly what is written.")
    ] = Mode.validation,
    proto: options.Proto = None,
    proto_include: options.ProtoInclude = None,
) -> None:
    """Print a type's JSON Schema.

    \b
    Examples:
      tfmodels schema DeviceLocality
      tfmodels schema xla.AutotuningLog --mode serialization
      tfmodels schema acme.Job --proto job.proto
    """
    import json

    from tfmodels import CATALOG, schema_for

    model = (options.registry_of(proto, proto_include) or CATALOG).model_for(type)
    document = schema_for(model, "validation" if mode is Mode.validation else "serialization")
    emit([json.dumps(document, indent=2).encode() + b"\n"])
