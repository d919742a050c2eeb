"""The commands and their options. Each command's work is in a module that it loads when run."""

import contextlib
import enum
from collections.abc import Sequence
from typing import Annotated

import typer

from tfmodels.cli import options, status
from tfmodels.cli.options import Format, name_of
from tfmodels.cli.terminal import Line, OutputFailed, complain, emit, say, show

app = typer.Typer(
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    rich_markup_mode=None,
)


class Mode(enum.StrEnum):
    validation = enum.auto()
    serialization = enum.auto()


def run(arguments: Sequence[str]) -> int:
    """The exit status of one command line."""
    command = typer.main.get_command(app)
    advice: list[Line] = []
    try:
        return int(command.main(arguments, "tfmodels", standalone_mode=False) or status.FINE)
    except typer.TyperException as error:
        # Typer would print it, but with file names unescaped.
        problem = error.format_message().replace("Value error, ", "")
        context = getattr(error, "ctx", None)
        advice.append([f"Try '{context.command_path if context else 'tfmodels'} --help'."])
    except OutputFailed as error:
        if error.is_closed_pipe:
            return status.PIPE_CLOSED
        problem = f"cannot write the output: {error}"
    except OSError as error:
        problem = str(error)
    except MemoryError:
        problem = "out of memory; one message is held whole, and only record files are streamed"
    with contextlib.suppress(OutputFailed):
        complain("tfmodels", problem)
        say(*advice)
    return status.BAD_USAGE


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        show([[f"tfmodels {version('tfmodels')}"]])
        raise typer.Exit


@app.callback(invoke_without_command=True)
def tfmodels(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Validate, convert and inspect TensorFlow's protobuf files, without TensorFlow.

    \b
    Examples:
      tfmodels validate graph.pbtxt
      tfmodels convert saved_model.pb -o saved_model.json
      tfmodels inspect train.tfrecord.gz

    Exit status: 0 fine, 1 bad content, 2 bad usage or an unreadable file.
    """
    if context.invoked_subcommand is None:
        typer.echo(context.get_help(), err=True)
        raise typer.Exit(status.BAD_USAGE)


@app.command()
def validate(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE", help="Files, SavedModel folders, or - for standard input."),
    ],
    type: options.Type = None,
    format: options.From = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON report a line, on standard output.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    no_checks: Annotated[
        bool, typer.Option("--no-checks", help="Only read; skip the checks of meaning.")
    ] = False,
    ignore_unknown: options.IgnoreUnknown = False,
    disable: Annotated[
        list[str] | None, typer.Option(metavar="RULE", help="Switch a rule off. May be repeated.")
    ] = None,
    ops: Annotated[
        str | None, typer.Option(metavar="FILE", help="An OpList that defines your custom ops.")
    ] = None,
) -> int:
    """Report every fault in the files, with its place.

    \b
    Examples:
      tfmodels validate graph.pbtxt export/1/ data/*.tfrecord
      tfmodels validate --type KernelDef --json kernel.json
      tfmodels validate --strict --ops custom_ops.pbtxt graph.pb
    """
    from tfmodels.cli.validate import Validation, custom_ops, known_rules

    return Validation(
        type=type,
        format=name_of(format),
        as_json=as_json,
        strict=strict,
        checks=not no_checks,
        ignore_unknown=ignore_unknown,
        disable=known_rules(disable or []),
        ops=None if ops is None else custom_ops(ops),
    ).run(files)


@app.command()
def convert(
    file: options.File,
    to: Annotated[
        Format | None,
        typer.Option(
            metavar="FORMAT",
            case_sensitive=False,
            help=f"The output's format: {options.FORMAT_NAMES}. If left out, the suffix of OUT "
            "decides, else json (jsonl for record files).",
        ),
    ] = None,
    output: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            show_default=False,
            help="The file to write, all at once or not at all. .gz and .zlib compress it.",
        ),
    ] = "-",
    type: options.Type = None,
    format: options.From = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="On any warning, fail and write nothing.")
    ] = False,
    ignore_unknown: options.IgnoreUnknown = False,
    compact: Annotated[bool, typer.Option("--compact", help="Write JSON on one line.")] = False,
) -> int:
    """Write a file in another format, and name whatever is dropped.

    \b
    Examples:
      tfmodels convert frozen_graph.pb --to text
      tfmodels convert config.json --type ConfigProto -o config.pb
      tfmodels convert train.tfrecord.gz | head -n 3
      tfmodels convert train.jsonl -o train.tfrecord.gz
    """
    from tfmodels.cli.convert import ConvertJob

    return ConvertJob(
        type=type,
        format=name_of(format),
        to=name_of(to),
        output=output,
        strict=strict,
        ignore_unknown=ignore_unknown,
        compact=compact,
    ).run(file)


@app.command()
def inspect(
    file: options.File,
    type: options.Type = None,
    format: options.From = None,
    ignore_unknown: options.IgnoreUnknown = False,
    every_row: Annotated[bool, typer.Option("--all", help="Do not cut long tables.")] = False,
) -> int:
    """Say what a file is and what it holds.

    \b
    Examples:
      tfmodels inspect export/1/          # tags and signatures
      tfmodels inspect frozen_graph.pb    # inputs, outputs, ops, constants
      tfmodels inspect train.tfrecord     # records and features
    """
    from tfmodels.cli.inspect import inspect_file

    return inspect_file(file, type, name_of(format), ignore_unknown, every_row)


@app.command()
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
) -> None:
    """Print a type's JSON Schema.

    \b
    Examples:
      tfmodels schema DeviceLocality
      tfmodels schema xla.AutotuningLog --mode serialization
    """
    import json

    from tfmodels import schema_for

    document = schema_for(type, "validation" if mode is Mode.validation else "serialization")
    emit([json.dumps(document, indent=2).encode() + b"\n"])


@app.command()
def types(
    pattern: Annotated[
        str,
        typer.Argument(
            metavar="PATTERN",
            show_default=False,
            help="Part of a name, or a name with * and ?. Letter case does not count.",
        ),
    ] = "",
) -> None:
    """List the full names of the message types.

    \b
    Examples:
      tfmodels types kernel
      tfmodels types 'tensorflow.eager.*'
    """
    from tfmodels.cli.types import list_types

    list_types(pattern)


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The number of processes.")
    ] = None,
) -> int:
    """Start the REST service. Its API docs are at /docs.

    \b
    Examples:
      tfmodels serve
      tfmodels serve --host 0.0.0.0 --port 8080 --workers 4
    """
    from tfmodels.cli.serve import run_service

    return run_service(host, port, workers)
