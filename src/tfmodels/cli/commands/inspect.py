"""`tfmodels inspect`."""

import contextlib
import json
import os
from dataclasses import dataclass
from typing import Annotated

import typer

from tfmodels import DecodeError, Input, Registry, Summary, latest_version, summarize
from tfmodels.cli import options, status
from tfmodels.cli.files import InputFile, complain_of, opened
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
            help="A file, a SavedModel folder, a checkpoint, a log folder, or - for standard "
            "input. Several files are taken as one data set.",
        ),
    ],
    type: options.Type = None,
    format: options.From = None,
    proto: options.Proto = None,
    proto_include: options.ProtoInclude = None,
    ignore_unknown: options.IgnoreUnknown = False,
    every_row: Annotated[bool, typer.Option("--all", help="Do not cut long tables.")] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the whole summary as one line of JSON.")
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
    """
    if "-" in files and len(files) > 1:
        raise typer.BadParameter("standard input cannot be part of a data set", param_hint="FILE")
    inspection = Inspection(
        type=type,
        format=format,
        ignore_unknown=ignore_unknown,
        registry=options.registry_of(proto, proto_include),
        jobs=jobs,
        as_json=as_json,
        every_row=every_row,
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

    def run(self, arguments: list[str]) -> int:
        try:
            if len(arguments) == 1 and arguments != ["-"] and os.path.isdir(arguments[0]):
                arguments = [str(latest_version(arguments[0]))]
            with opened(arguments[0]) as file:
                return self._inspect(file, arguments)
        except OSError as error:
            complain_of(error, arguments[0])
            return status.BAD_USAGE

    def _inspect(self, file: InputFile, arguments: list[str]) -> int:
        first, *others = arguments
        folder = first if os.path.isdir(first) and not others else None
        main = None if others else self._open(file)
        try:
            # The library must see the path of whatever has further files.
            if main is None or folder or first.endswith(".index"):
                summary = self._of_paths(arguments)
            else:
                with file.progress_bar():
                    summary = summarize(main)
        except DecodeError as error:
            findings = error.findings
        else:
            findings = summary.findings
            if self.as_json:
                emit([json.dumps(summary.model_dump()).encode() + b"\n"])
            else:
                tables = tables_of(summary, "" if others else file.name)
                show(line for table in tables for line in table.lines(self.every_row))
        say_findings(file if main else first, findings, folder=folder)
        has_errors = any(finding.severity == "error" for finding in findings)
        return status.BAD_CONTENT if has_errors else status.FINE

    def _open(self, file: InputFile) -> Input | None:
        """None where there is no main file, as for a log folder or a checkpoint's prefix."""
        with contextlib.suppress(FileNotFoundError, IsADirectoryError):
            return file.input(
                self.type,
                self.format,
                self.ignore_unknown,
                registry=self.registry,
                allow_unfinished=True,
            )
        return None

    def _of_paths(self, paths: list[str]) -> Summary:
        with progress_bar(paths[0] if len(paths) == 1 else f"{len(paths):,} files") as progress:
            return summarize(
                paths[0] if len(paths) == 1 else paths,
                self.type,
                format=self.format,
                ignore_unknown=self.ignore_unknown,
                jobs=self.jobs,
                progress=progress,
                registry=self.registry,
            )
