"""`tfmodels validate`."""

import json
import os
from dataclasses import dataclass
from typing import Annotated, Any

import typer

import tfmodels
from tfmodels import DecodeError, Finding, Input, Message, Registry, Report, validate_file
from tfmodels.cli import options, status
from tfmodels.cli.files import InputFile, complain_of, opened
from tfmodels.cli.findings import read_as, say_findings, say_outcome, tally
from tfmodels.cli.progress import progress_bar
from tfmodels.cli.terminal import emit, say


def validate(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE",
            callback=options.not_empty,
            help="Files, SavedModel folders, checkpoints, or - for standard input.",
        ),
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
        str | None,
        typer.Option(
            metavar="FILE",
            callback=options.not_empty,
            help="An OpList that defines your custom ops.",
        ),
    ] = None,
    target: Annotated[
        str | None,
        typer.Option(metavar="RELEASE", help="Judge as this TensorFlow would, such as 2.13."),
    ] = None,
    kernels: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            callback=options.not_empty,
            help="A KernelList. Every node needs a kernel in it.",
        ),
    ] = None,
    untrusted: Annotated[
        bool,
        typer.Option(
            "--untrusted", help="Refuse nodes that touch files or the network, or run Python."
        ),
    ] = False,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="FOLDER",
            callback=options.not_empty,
            help="Judge Serving's requests by this model's signatures.",
        ),
    ] = None,
    whole_models: Annotated[
        bool,
        typer.Option("--whole-models", help="For a file of a SavedModel, judge its whole folder."),
    ] = False,
    dataset: Annotated[
        bool, typer.Option("--dataset", help="Judge the files as one data set, in one report.")
    ] = False,
    jobs: Annotated[
        int,
        typer.Option("--jobs", "-j", metavar="N", min=1, help="Spread the files over N processes."),
    ] = 1,
    proto: options.Proto = None,
    proto_include: options.ProtoInclude = None,
) -> int:
    """Report every fault in the files, with its place.

    \b
    Examples:
      tfmodels validate graph.pbtxt export/1/ data/*.tfrecord
      tfmodels validate --type KernelDef --json kernel.json
      tfmodels validate --target 2.13 --untrusted export/1/
      tfmodels validate --model export/1/ request.json
      tfmodels validate --dataset --jobs 4 data/*.tfrecord
    """
    if "-" in files and (dataset or jobs > 1):
        raise typer.BadParameter("--dataset and --jobs take files, not standard input")
    if no_checks and (untrusted or any(each is not None for each in (target, kernels, model))):
        raise typer.BadParameter(
            "--no-checks would skip --target, --kernels, --untrusted and --model"
        )
    require_known("--disable", disable=disable or ())
    require_known("--target", target=target)
    if whole_models:
        files = with_whole_models(files)
    validation = Validation(
        type=type,
        format=format,
        ignore_unknown=ignore_unknown,
        registry=options.registry_of(proto, proto_include),
        checks={
            "checks": not no_checks,
            "disable": disable or (),
            "ops": message_in(ops, "OpList", "--ops"),
            "target": target,
            "kernels": message_in(kernels, "KernelList", "--kernels"),
            "untrusted": untrusted,
            "model": message_in(model, "SavedModel", "--model"),
        },
        as_json=as_json,
        strict=strict,
    )
    return validation.run_as_dataset(files, jobs) if dataset else validation.run(files, jobs)


_OUTCOMES = {status.FINE: "passed", status.BAD_CONTENT: "failed", status.BAD_USAGE: "unreadable"}


@dataclass(frozen=True, kw_only=True)
class Validation:
    """One command line. `checks` holds the keywords of `validate` that concern the checks."""

    type: str | None
    format: str | None
    ignore_unknown: bool
    registry: Registry | None
    checks: dict[str, Any]
    as_json: bool
    strict: bool

    def run(self, arguments: list[str], jobs: int) -> int:
        statuses = (
            self._in_processes(arguments, jobs) if jobs > 1 else list(map(self._one, arguments))
        )
        if len(statuses) > 1 and not self.as_json:
            counts = [
                f"{statuses.count(each):,} {outcome}"
                for each, outcome in _OUTCOMES.items()
                if each in statuses
            ]
            say([(f"{len(statuses):,} files: {', '.join(counts)}", "bold")])
        return max(statuses)

    def run_as_dataset(self, arguments: list[str], jobs: int) -> int:
        name = "data set"
        try:
            with progress_bar(name) as progress:
                report = tfmodels.validate_dataset(
                    arguments, jobs=jobs, progress=progress, **self._keywords
                )
        except OSError as error:
            return self._unreadable(error, str(error.filename or name))
        return self._show(report, name, {"files": arguments})

    @property
    def _keywords(self) -> dict[str, Any]:
        reading = {"format": self.format, "ignore_unknown": self.ignore_unknown}
        return {"type": self.type, "registry": self.registry, **reading, **self.checks}

    def _in_processes(self, arguments: list[str], jobs: int) -> list[int]:
        with progress_bar(f"{len(arguments):,} files") as progress:
            results = list(
                tfmodels.validate_files(arguments, jobs=jobs, progress=progress, **self._keywords)
            )
        return [
            self._unreadable(result, argument)
            if isinstance(result, OSError)
            else self._show_for_path(result, argument)
            for argument, result in zip(arguments, results, strict=True)
        ]

    def _one(self, argument: str) -> int:
        try:
            if argument != "-" and _is_several_files(argument):
                with progress_bar(argument) as progress:
                    report = validate_file(argument, progress=progress, **self._keywords)
                return self._show_for_path(report, argument)
            with opened(argument) as file:
                source = self._input(file)
                with file.progress_bar():
                    report = tfmodels.validate(source, **self.checks)
                return self._show(report, file, {"file": argument})
        except OSError as error:
            return self._unreadable(error, argument)

    def _input(self, file: InputFile) -> Input:
        with_places = self.checks["checks"]
        return file.input(
            self.type, self.format, self.ignore_unknown, with_places, registry=self.registry
        )

    def _show_for_path(self, report: Report, argument: str) -> int:
        """The library has read the path, so the main file is read again if its lines are needed."""
        folder = argument if os.path.isdir(argument) else os.path.dirname(argument)
        about_main = [finding for finding in report.findings if not finding.file]
        if not about_main or self.as_json or report.format == "checkpoint":
            return self._show(report, argument, {"file": argument}, folder)
        with opened(argument) as file:
            source = self._input(file)
            if any(finding.line for finding in about_main):
                tfmodels.validate(source, **self.checks)
            return self._show(report, file, {"file": argument}, folder)

    def _show(
        self,
        report: Report,
        file: InputFile | str,
        label: dict[str, Any],
        folder: str | None = None,
    ) -> int:
        passes = report.valid and not (self.strict and report.findings)
        if self.as_json:
            _emit_line({**label, **report.model_dump()})
        else:
            say_findings(file, report.findings, folder=folder)
            name = file if isinstance(file, str) else file.name
            verdict = "valid" if passes else "fails --strict" if report.valid else "not valid"
            counts = tally(report.findings, report.truncated)
            shown = label["file"] if os.path.isdir(label.get("file", "")) else name
            say_outcome(shown, verdict, passes, read_as(report.type, report.format), counts)
            if report.valid:
                for sentence in report.unchecked:
                    say([(f"  {sentence}", "dim")])
        return status.FINE if passes else status.BAD_CONTENT

    def _unreadable(self, error: OSError, argument: str) -> int:
        complain_of(error, argument)
        if self.as_json:
            problem = error.strerror or str(error)
            finding = Finding(severity="error", rule="unreadable", path="", message=problem)
            report = Report(
                valid=False, type=None, format=None, truncated=False, findings=[finding]
            )
            _emit_line({"file": argument, **report.model_dump()})
        return status.BAD_USAGE


def _is_several_files(path: str) -> bool:
    """Whether it may be a folder, or a checkpoint's prefix or index."""
    return os.path.isdir(path) or not os.path.exists(path) or path.endswith(".index")


def _emit_line(document: dict[str, Any]) -> None:
    emit([json.dumps(document).encode() + b"\n"])


def require_known(flag: str, **keywords: Any) -> None:
    try:
        tfmodels.validate(b"", "google.protobuf.Empty", **keywords)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint=f"'{flag}'") from None


def with_whole_models(arguments: list[str]) -> list[str]:
    """Each SavedModel once, in place of its files."""
    return list(dict.fromkeys(str(tfmodels.enclosing_model(each) or each) for each in arguments))


def message_in(argument: str | None, type: str, flag: str) -> Message | None:
    if argument is None:
        return None
    try:
        path = argument if argument == "-" else str(tfmodels.latest_version(argument))
        with opened(path) as file:
            source = file.input(f"tensorflow.{type}", None, ignore_unknown=False)
            try:
                message: Message = source.only_message()
            except DecodeError as error:
                say_findings(file, error.findings)
                raise typer.BadParameter(f"the file is no {type}", param_hint=f"'{flag}'") from None
    except OSError as error:
        complain_of(error, argument)
        raise typer.Exit(status.BAD_USAGE) from None
    return message
