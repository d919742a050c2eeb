"""`tfmodels contract`."""

import enum
from typing import Annotated

import typer

from tfmodels import DecodeError
from tfmodels.cli import options, status
from tfmodels.cli.files import complain_of
from tfmodels.cli.findings import say_findings
from tfmodels.cli.terminal import complain, emit

Model = Annotated[
    str,
    typer.Argument(
        metavar="MODEL",
        callback=options.not_empty,
        help="A SavedModel's folder, file or archive, or a folder of versions.",
    ),
]


class Document(enum.StrEnum):
    schema = enum.auto()
    openapi = enum.auto()
    example = enum.auto()


def contract(
    model: Model,
    signature: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="If left out, serving_default or else the only signature."
        ),
    ] = None,
    to: Annotated[
        Document,
        typer.Option(
            help="A request's JSON Schema, the routes of all signatures, or an example body."
        ),
    ] = Document.schema,
) -> int:
    """Print what a model takes and gives over Serving's REST API.

    \b
    Examples:
      tfmodels contract export/ranker > request.schema.json
      tfmodels contract export/ranker --to openapi > openapi.json
      tfmodels contract export/ranker --signature total --to example
    """
    from tfmodels import Contract

    try:
        text = Contract.document(model, to.value, signature)
    except DecodeError as error:
        say_findings(model, error.findings)
        return status.BAD_CONTENT
    except ValueError as error:
        complain(model, str(error))
        return status.BAD_USAGE
    except OSError as error:
        complain_of(error, model)
        return status.BAD_USAGE
    emit([text.encode()])
    return status.FINE
