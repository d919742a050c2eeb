"""`tfmodels inspect`."""

import json
import os
import sys
from dataclasses import dataclass
from typing import Annotated

import typer

from tfmodels import DecodeError, Finding, Registry, Summary, dumps, summarize
from tfmodels.cli import options, status
from tfmodels.cli.files import MainFile, complain_of
from tfmodels.cli.findings import say_findings
from tfmodels.cli.progress import progress_bar
from tfmodels.cli.summaries import tables_of
from tfmodels.cli.terminal import emit, show


def inspect(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...",
            callback=options.not_empty,
            help="A file, a SavedModel folder or archive, a checkpoint, a folder of logs or "
            "shards, or - for standard input. Each may be a URL. Several files are one data set.",
        ),
    ],
    type: options.Type = None,
    format: options.From = None,
    proto: options.Proto = None,
    proto_include: options.ProtoInclude = None,
    proto_module: options.ProtoModule = None,
    ignore_unknown: options.IgnoreUnknown = False,
    every_row: Annotated[bool, typer.Option("--all", help="Do not cut long tables.")] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the whole summary as one line of JSON.")
    ] = False,
    to_schema: Annotated[
        bool,
        typer.Option("--to-schema", help="Print a TFX Schema that the Examples fit, as text."),
    ] = False,
    jobs: Annotated[
        int, typer.Option("--jobs", "-j", metavar="N", min=1, help="Spread files over N processes.")
    ] = 1,
    # Several files are a data set anyway. The flag lets a `validate` line be reused as it is.
    dataset: Annotated[bool, typer.Option("--dataset", hidden=True)] = False,
) -> int:
    """Say what a file is and what it holds.

    \b
    Examples:
      tfmodels inspect export/1/          # signatures and variables
      tfmodels inspect frozen_graph.pb    # inputs, outputs, ops, constants
      tfmodels inspect train-*.tfrecord   # features, and the odd records
      tfmodels inspect logs/              # runs and tags
      tfmodels inspect data/ --to-schema > schema.pbtxt
    """
    if "-" in files and len(files) > 1:
        raise typer.BadParameter("standard input cannot be part of a data set", param_hint="FILE")
    if to_schema and as_json:
        raise typer.BadParameter("--to-schema prints text, so it does not go with --json")
    inspection = Inspection(
        type=type,
        format=format,
        ignore_unknown=ignore_unknown,
        registry=options.registry_of(proto, proto_include, proto_module),
        jobs=jobs,
        as_json=as_json,
        every_row=every_row,
        to_schema=to_schema,
    )
    return inspection.run(files)


@dataclass(kw_only=True)
class Inspection:
    type: str | None
    format: str | None
    ignore_unknown: bool
    registry: Registry | None
    jobs: int
    as_json: bool
    every_row: bool
    to_schema: bool

    def run(self, arguments: list[str]) -> int:
        first, *others = arguments
        main = MainFile()
        name = "<stdin>" if first == "-" else first
        try:
            summary = self._summary(arguments, main)
        except OSError as error:
            complain_of(error, first)
            return status.BAD_USAGE
        except DecodeError as error:
            findings = error.findings
        else:
            findings = summary.findings
            if self.to_schema:
                findings = [*findings, *_print_schema(summary)]
            elif self.as_json:
                emit([json.dumps(summary.model_dump()).encode() + b"\n"])
            else:
                title = "" if others else (main.source and main.source.name) or name
                tables = tables_of(summary, title)
                show(line for table in tables for line in table.lines(self.every_row))
        # A log's findings name files from the folder. The others name whole paths.
        folder = (
            None
            if others or main.source or any(_is_whole(each, first) for each in findings)
            else first
        )
        if main.source and not main.source.name:
            main.source.name = name
        say_findings(main.source or name, findings, folder=folder)
        has_errors = any(finding.severity == "error" for finding in findings)
        return status.BAD_CONTENT if has_errors else status.FINE

    def _summary(self, paths: list[str], main: MainFile) -> Summary:
        first, *others = paths
        label = f"{len(paths):,} files" if others else first
        with progress_bar(label, is_wanted=first != "-" or not sys.stdin.isatty()) as progress:
            return summarize(
                paths if others else sys.stdin.buffer if first == "-" else first,
                self.type,
                format=self.format,
                ignore_unknown=self.ignore_unknown,
                jobs=self.jobs,
                progress=progress,
                registry=self.registry,
                on_input=main.keep,
            )


def _print_schema(summary: Summary) -> list[Finding]:
    """Gives the reason if there is none."""
    try:
        schema = summary.to_schema()
    except ValueError as error:
        return [Finding(severity="error", rule="wrong-type", path="", message=str(error))]
    emit([b"# proto-message: tensorflow.metadata.v0.Schema\n", dumps(schema, "text")])
    return []


def _is_whole(finding: Finding, argument: str) -> bool:
    file = finding.file or ""
    return os.path.isabs(file) or file.startswith((os.path.normpath(argument), argument))
