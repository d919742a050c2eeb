"""`tfmodels warmup`."""

import io
import sys
from typing import Annotated

import typer

from tfmodels import DecodeError
from tfmodels.cli import options, status
from tfmodels.cli.commands.contract import Model
from tfmodels.cli.files import complain_of
from tfmodels.cli.findings import say_findings, say_outcome, tally
from tfmodels.cli.terminal import complain, emit


def warmup(
    model: Model,
    output: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            callback=options.not_empty,
            help="Serving reads VERSION/assets.extra/tf_serving_warmup_requests.",
        ),
    ],
    requests: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[REQUEST]...",
            callback=options.not_empty,
            help="Files of REST bodies or protobuf requests, or - for standard input. "
            "If left out, an example for each signature.",
        ),
    ] = None,
) -> int:
    """Write the requests that Serving runs before it offers a model.

    \b
    Examples:
      tfmodels warmup export/2 -o export/2/assets.extra/tf_serving_warmup_requests
      tfmodels warmup export/2 body.json request.pbtxt -o warmup.tfrecord
    """
    from tfmodels import write_warmup

    if output == "-" and sys.stdout.isatty():
        raise typer.BadParameter("records are not written to a terminal", param_hint="'-o'")
    held = io.BytesIO()
    sources = [sys.stdin.buffer if name == "-" else name for name in requests or ()]
    try:
        findings = write_warmup(held if output == "-" else output, model, sources)
    except DecodeError as error:
        say_findings(model, error.findings)
        say_outcome(output, "not written", False, tally(error.findings))
        return status.BAD_CONTENT
    except ValueError as error:
        complain(model, str(error))
        return status.BAD_USAGE
    except OSError as error:
        complain_of(error, error.filename or output)
        return status.BAD_USAGE
    emit([held.getvalue()])
    say_findings(model, findings)
    say_outcome(output, "written", True, tally(findings))
    return status.FINE
