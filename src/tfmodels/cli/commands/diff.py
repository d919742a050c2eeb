"""`tfmodels diff`."""

import json
import warnings
from typing import Annotated

import typer

import tfmodels
from tfmodels import Change, DataLossWarning, DecodeError, Message, Registry
from tfmodels.cli import options, status
from tfmodels.cli.files import complain_of, opened
from tfmodels.cli.findings import say_findings
from tfmodels.cli.terminal import Line, complain, emit, say, show

_SIDE = "A file, a SavedModel folder or archive, a checkpoint, a URL, or - for standard input."


def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", callback=options.not_empty, help=_SIDE)],
    new: Annotated[
        str,
        typer.Argument(metavar="NEW", callback=options.not_empty, help="Another of the same type."),
    ],
    type: options.Type = None,
    format: options.From = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the changes as a JSON list.")
    ] = False,
    breaking: Annotated[
        bool,
        typer.Option("--breaking", help="Show and count only the changes that break a caller."),
    ] = False,
    ignore_unknown: options.IgnoreUnknown = False,
    proto: options.Proto = None,
    proto_include: options.ProtoInclude = None,
    proto_module: options.ProtoModule = None,
) -> int:
    """Show what changed between two messages or models.

    \b
    Examples:
      tfmodels diff export/1 export/2
      tfmodels diff --breaking export/1 export/2
      tfmodels diff --json graph.pb graph.pbtxt
      tfmodels diff - graph.pb < old_graph.pb

    Exit status: 0 no change, 1 changes, 2 the two could not be compared.
    """
    if old == new == "-":
        raise typer.BadParameter("only one of OLD and NEW can be standard input")
    return show_changes(
        old,
        new,
        type=type,
        format=format,
        ignore_unknown=ignore_unknown,
        registry=options.registry_of(proto, proto_include, proto_module),
        as_json=as_json,
        only_breaking=breaking,
    )


_MARKS = {"added": ("+", "green"), "removed": ("-", "red"), "changed": ("~", "yellow")}


def show_changes(
    old: str,
    new: str,
    *,
    type: str | None,
    format: str | None,
    ignore_unknown: bool,
    registry: Registry | None,
    as_json: bool,
    only_breaking: bool,
) -> int:
    """The exit status. Bad content counts as bad usage, since 1 means that there are changes."""
    unchecked: list[str] = []
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", DataLossWarning)
            before, after = (
                _piped(type, format, ignore_unknown, registry) if side == "-" else side
                for side in (old, new)
            )
            changes = tfmodels.diff(
                before,
                after,
                type,
                format=format,
                ignore_unknown=ignore_unknown,
                registry=registry,
                unchecked=unchecked,
            )
    except DecodeError as error:
        say_findings("<stdin>" if "-" in (old, new) else old, error.findings)
        return status.BAD_USAGE
    except OSError as error:
        complain_of(error, old)
        return status.BAD_USAGE
    except ValueError as error:
        complain("tfmodels", str(error))
        return status.BAD_USAGE
    for warning in caught:
        if isinstance(warning.message, DataLossWarning):
            say_findings("tfmodels", warning.message.findings)
    breaking = [change for change in changes if change.breaking]
    counted = breaking if only_breaking else changes
    if as_json:
        emit([json.dumps([change.model_dump() for change in counted]).encode() + b"\n"])
    else:
        show(map(_line, counted))
        plural = "" if len(changes) == 1 else "s"
        outcome = f"{len(changes):,} change{plural}, {len(breaking) or 'none'} breaking"
        say([(outcome if changes else "no changes", "bold")])
    for sentence in unchecked:
        if only_breaking or not sentence.endswith("can break."):
            say([(sentence, "dim")])
    return status.BAD_CONTENT if counted else status.FINE


def _piped(
    type: str | None, format: str | None, ignore_unknown: bool, registry: Registry | None
) -> Message:
    with opened("-") as file:
        message: Message = file.input(
            type, format, ignore_unknown, registry=registry
        ).only_message()
        return message


def _line(change: Change) -> Line:
    mark, style = _MARKS[change.kind]
    keys = (key.replace("~1", "/").replace("~0", "~") for key in change.path.split("/")[1:])
    place = "/".join(f"'{key}'" if "/" in key else key for key in keys)
    return [
        (f"{mark} /{place}", style),
        f": {change.summary}" if change.summary else "",
        (" [breaking]" if change.breaking else "", "bold red"),
    ]
