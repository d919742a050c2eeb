"""`tfmodels convert`."""

import sys
import warnings
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import typer

from tfmodels import (
    FORMATS,
    Conversion,
    DataLossWarning,
    DecodeError,
    EncodeError,
    Finding,
    Registry,
    event_files,
    format_for_name,
)
from tfmodels.cli import options, status
from tfmodels.cli.files import InputFile, complain_of, opened
from tfmodels.cli.findings import read_as, say_findings, say_outcome, tally
from tfmodels.cli.output import Output


def convert(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE",
            callback=options.not_empty,
            help="A file, a SavedModel folder or archive, a log folder, or - for standard input. "
            "Each may be a URL. The records of several files are joined.",
        ),
    ],
    to: options.To = None,
    output: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            callback=options.not_empty,
            show_default=False,
            help="The file to write, all at once or not at all. .gz and .zlib compress it.",
        ),
    ] = "-",
    type: options.Type = None,
    format: options.From = None,
    proto: options.Proto = None,
    proto_include: options.ProtoInclude = None,
    proto_module: options.ProtoModule = None,
    strict: Annotated[
        bool,
        typer.Option("--strict", help="On any warning but about comments, fail and write nothing."),
    ] = False,
    ignore_unknown: options.IgnoreUnknown = False,
    compact: Annotated[bool, typer.Option("--compact", help="Write JSON on one line.")] = False,
    proto_names: Annotated[
        bool,
        typer.Option(
            "--proto-names", help="In JSON and YAML, write names as the .proto file has them."
        ),
    ] = False,
    defaults: Annotated[
        bool,
        typer.Option(
            "--defaults",
            help="In JSON and YAML, also write the zero and empty fields that have no presence.",
        ),
    ] = False,
) -> int:
    """Write a file in another format, and name whatever is dropped.

    \b
    Examples:
      tfmodels convert frozen_graph.pb --to text
      tfmodels convert config.json --type ConfigProto -o config.pb
      tfmodels convert train.tfrecord.gz | head -n 3
      tfmodels convert train-* --to rows -o rows.jsonl
      tfmodels convert rows.jsonl --from rows -o train.tfrecord.gz
      tfmodels convert logs/ --to rows -o scalars.jsonl
    """
    return ConvertJob(
        type=type,
        format=format,
        to=to,
        output=Output(output),
        strict=strict,
        ignore_unknown=ignore_unknown,
        compact=compact,
        proto_names=proto_names,
        defaults=defaults,
        registry=options.registry_of(proto, proto_include, proto_module),
    ).run(files)


class _Abandoned(Exception):
    """Nothing is to be written. The outcome has the findings that say why."""


@dataclass
class _Outcome:
    """What the last line says."""

    name: str
    to: str = ""
    type: str | None = None
    format: str | None = None
    findings: list[Finding] = field(default_factory=list)
    truncated: bool = False
    failed_files: int = 0


@dataclass(frozen=True, kw_only=True)
class ConvertJob:
    type: str | None
    format: str | None
    to: str | None
    output: Output
    strict: bool
    ignore_unknown: bool
    compact: bool
    proto_names: bool
    defaults: bool
    registry: Registry | None

    def run(self, arguments: list[str]) -> int:
        to = self.to or format_for_name(self.output.name) or ("jsonl" if arguments[1:] else None)
        self._refuse_bad_output(arguments, to)
        outcome = _Outcome(f"{len(arguments):,} files" if arguments[1:] else arguments[0])
        chunks = self._chunks(arguments, to, outcome)
        try:
            self.output.write(chunks, all_or_nothing=self.strict)
        except OSError as error:
            complain_of(error, self.output.name)
            return status.BAD_USAGE
        except _Abandoned:
            verdict = "not converted" + ("" if outcome.failed_files else ", because of --strict")
            is_good = False
        else:
            place = "" if self.output.is_standard else f" in {self.output.name}"
            is_good = not outcome.failed_files
            # Rows have no suffix of their own, and `-o x.csv` must not suggest a table.
            written = "rows of JSON Lines" if outcome.to == "rows" else outcome.to
            verdict = f"{'' if is_good else 'partly '}converted to {written}{place}"
        finally:
            chunks.close()
        counts = tally(outcome.findings, outcome.truncated)
        say_outcome(outcome.name, verdict, is_good, read_as(outcome.type, outcome.format), counts)
        return status.FINE if is_good else status.BAD_CONTENT

    def _refuse_bad_output(self, arguments: list[str], to: str | None) -> None:
        if to and arguments[1:] and not FORMATS[to].holds_records:
            problem = f"{to} holds one message; convert several files to jsonl, tfrecord or rows"
            raise typer.BadParameter(problem, param_hint="FILE")
        if to and not FORMATS[to].is_text and self.output.is_terminal:
            problem = f"{to} is not written to a terminal; give -o FILE, or redirect the output"
            raise typer.BadParameter(problem, param_hint="'--to'")
        if any(map(self.output.appends_to, arguments)):
            problem = "the output is redirected to the input; to replace a file, name it with -o"
            raise typer.BadParameter(problem, param_hint="FILE")

    def _chunks(
        self, arguments: list[str], to: str | None, outcome: _Outcome
    ) -> Generator[bytes, None, None]:
        for argument in arguments:
            logs = _event_files(argument, outcome) if to == "rows" else []
            failed_before = outcome.failed_files
            for run, path in logs:
                with opened(str(path)) as file:
                    type, format = self.type or "tensorflow.Event", self.format or "tfrecord"
                    file.input(type, format, self.ignore_unknown, registry=self.registry)
                    yield from self._chunks_of(file, to, run, outcome)
            if not logs:
                with opened(argument) as file:
                    file.input(self.type, self.format, self.ignore_unknown, registry=self.registry)
                    outcome.name = outcome.name if arguments[1:] else file.name
                    yield from self._chunks_of(file, to, ".", outcome)
            # In a log folder, one damaged file does not cost the other runs their rows.
            has_failed = outcome.failed_files - failed_before >= max(1, len(logs))
            if has_failed or (self.strict and _fails_strict(outcome.findings)):
                raise _Abandoned

    def _chunks_of(
        self, file: InputFile, to: str | None, run: str, outcome: _Outcome
    ) -> Iterator[bytes]:
        source, is_terminal = file.source, self.output.is_terminal
        indent = None if self.compact else 2
        conversion = Conversion(
            source, to, indent=indent, proto_names=self.proto_names, defaults=self.defaults, run=run
        )
        errors: list[Finding] = []
        chunk = b""
        try:
            with file.progress_bar() as bar:
                for chunk in conversion:
                    if self.strict and _fails_strict(conversion.findings):
                        break
                    outcome.type = outcome.type or source.type_name
                    if source.type_name != outcome.type:
                        raise _of_another_type(source.type_name, outcome.type)
                    if is_terminal:
                        bar.remove()
                    yield chunk
            if FORMATS[conversion.to].is_text and chunk[-1:] not in (b"", b"\n"):
                yield b"\n"
        except (DecodeError, EncodeError) as error:
            errors = error.findings
        if is_terminal:
            sys.stdout.buffer.flush()
        say_findings(file, conversion.findings + errors)
        outcome.to, outcome.format = conversion.to, source.format
        outcome.type = outcome.type or source.type_name
        outcome.findings += conversion.findings + errors
        outcome.truncated |= conversion.truncated
        outcome.failed_files += bool(errors)


def _fails_strict(findings: list[Finding]) -> bool:
    """Dropped comments do not count: the message is whole."""
    return any(finding.cause != "comments" for finding in findings)


def _of_another_type(found: str | None, earlier: str | None) -> DecodeError:
    problem = f"this file holds {found}, but earlier ones hold {earlier}"
    return DecodeError([Finding(severity="error", rule="mixed-types", path="", message=problem)])


def _event_files(argument: str, outcome: _Outcome) -> list[tuple[str, Path | str]]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", DataLossWarning)
        try:
            files = [] if argument == "-" else event_files(argument)
        except (NotADirectoryError, FileNotFoundError):
            return []
    for warning in caught:
        if isinstance(warning.message, DataLossWarning):
            say_findings(argument, warning.message.findings, folder=argument)
            outcome.findings += warning.message.findings
    return files
