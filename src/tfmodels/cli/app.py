"""The list of commands, and what becomes of an error that none of them handles."""

import contextlib
import importlib
from collections.abc import Sequence
from typing import Annotated

import typer

from tfmodels import DecodeError
from tfmodels.cli import status
from tfmodels.cli.terminal import Line, OutputFailed, complain, say, show

# Each is the function of that name in the module of that name in commands/.
COMMANDS = (
    "validate",
    "convert",
    "inspect",
    "diff",
    "contract",
    "warmup",
    "schema",
    "types",
    "serve",
)


def app_with(names: Sequence[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        rich_markup_mode=None,
    )
    app.callback(invoke_without_command=True)(tfmodels)
    for name in names:
        app.command()(getattr(importlib.import_module(f"tfmodels.cli.commands.{name}"), name))
    return app


def run(arguments: Sequence[str]) -> int:
    """The exit status of one command line."""
    # Loading only the command that is asked for keeps the start quick.
    asked = [name for name in arguments[:1] if name in COMMANDS]
    command = typer.main.get_command(app_with(asked or COMMANDS))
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
    except DecodeError as error:  # A bad archive is found in opening it.
        from tfmodels.cli.findings import say_findings

        say_findings("tfmodels", error.findings)
        return status.BAD_CONTENT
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

        from tfmodels import engine

        show([[f"tfmodels {version('tfmodels')} ({engine()} engine)"]])
        raise typer.Exit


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
