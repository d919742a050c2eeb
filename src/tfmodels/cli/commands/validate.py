"""`tfmodels validate`."""

import json
import sys
from dataclasses import dataclass
from typing import Annotated, Any

import typer

import tfmodels
from tfmodels import Checks, DecodeError, Finding, Input, Report, validate_file
from tfmodels.cli import options, status
from tfmodels.cli.files import MainFile, complain_of, folder_of, opened
from tfmodels.cli.findings import read_as, say_findings, say_outcome, tally
from tfmodels.cli.progress import progress_bar
from tfmodels.cli.terminal import emit, say


def validate(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE",
            callback=options.not_empty,
            help="Files, SavedModel folders or archives, checkpoints, log folders, or - for "
            "standard input. Each may be a URL.",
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
            help="Judge Serving's requests, or Examples, by this model's signatures.",
        ),
    ] = None,
    allow_op: Annotated[
        list[str] | None,
        typer.Option(metavar="OP", help="Exempt an op from --untrusted. May be repeated."),
    ] = None,
    features: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", callback=options.not_empty, help="A TFX Schema that Examples must fit."
        ),
    ] = None,
    mount: Annotated[
        list[str] | None,
        typer.Option(
            metavar="BASE=FOLDER",
            help="Judge a Serving config's models, reading a base_path under BASE from FOLDER. "
            "May be repeated.",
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
    proto_module: options.ProtoModule = None,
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
    if dataset and mount:
        raise typer.BadParameter("--dataset would skip --mount")
    checks = _checks(
        not no_checks,
        disable=disable or (),
        target=target,
        untrusted=untrusted,
        allow_ops=allow_op or (),
        mounts=_mounts(mount or []),
        ops=ops,
        kernels=kernels,
        model=model,
        features=features,
    )
    if whole_models:
        files = _with_whole_models(files)
    keywords = {
        "type": type,
        "format": format,
        "ignore_unknown": ignore_unknown,
        "registry": options.registry_of(proto, proto_include, proto_module),
        **checks,
    }
    validation = Validation(keywords, as_json, strict)
    return validation.run_as_dataset(files, jobs) if dataset else validation.run(files, jobs)


_TYPES = {
    "ops": "tensorflow.OpList",
    "kernels": "tensorflow.KernelList",
    "model": "tensorflow.SavedModel",
    "features": "tensorflow.metadata.v0.Schema",
}
_OUTCOMES = {status.FINE: "passed", status.BAD_CONTENT: "failed", status.BAD_USAGE: "unreadable"}


@dataclass(frozen=True)
class Validation:
    """One command line. `keywords` are those of `validate_file`."""

    keywords: dict[str, Any]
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
                    arguments, jobs=jobs, progress=progress, **self.keywords
                )
        except OSError as error:
            return self._unreadable(error, str(error.filename or name))
        return self._show(report, name, {"files": arguments}, name, None)

    def _in_processes(self, arguments: list[str], jobs: int) -> list[int]:
        with progress_bar(f"{len(arguments):,} files") as progress:
            results = list(
                tfmodels.validate_files(arguments, jobs=jobs, progress=progress, **self.keywords)
            )
        statuses = []
        for argument, result in zip(arguments, results, strict=True):
            if isinstance(result, OSError):
                statuses.append(self._unreadable(result, argument))
            elif not self.as_json and any(each.line and not each.file for each in result.findings):
                statuses.append(self._one(argument))  # Read again, for the lines to show.
            else:
                statuses.append(self._show_file(result, argument, None))
        return statuses

    def _one(self, argument: str) -> int:
        main = MainFile()
        try:
            with progress_bar(argument, is_wanted=argument != "-" or not sys.stdin.isatty()) as bar:
                path = sys.stdin.buffer if argument == "-" else argument
                try:
                    report = validate_file(path, progress=bar, on_input=main.keep, **self.keywords)
                except IsADirectoryError:  # It may be a log folder, which `validate_files` takes.
                    [result] = tfmodels.validate_files(argument, progress=bar, **self.keywords)
                    if isinstance(result, OSError):
                        raise result from None
                    report = result
        except OSError as error:
            return self._unreadable(error, argument)
        return self._show_file(report, argument, main.source)

    def _show_file(self, report: Report, argument: str, main: Input | None) -> int:
        name = "<stdin>" if argument == "-" else argument
        if main and not main.name:
            main.name = name
        # A finding in a mounted folder has its whole path.
        is_config = report.type == "tensorflow.serving.ModelServerConfig"
        folder = None if is_config else folder_of(name, report.format)
        return self._show(report, name, {"file": argument}, main or name, folder)

    def _show(
        self,
        report: Report,
        name: str,
        label: dict[str, Any],
        main: Input | str,
        folder: str | None,
    ) -> int:
        passes = report.valid and not (self.strict and report.findings)
        if self.as_json:
            _emit_line({**label, **report.model_dump()})
        else:
            say_findings(main, report.findings, folder=folder)
            verdict = "valid" if passes else "fails --strict" if report.valid else "not valid"
            counts = tally(report.findings, report.truncated)
            say_outcome(name, verdict, passes, read_as(report.type, report.format), counts)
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


def _emit_line(document: dict[str, Any]) -> None:
    emit([json.dumps(document).encode() + b"\n"])


def _checks(is_on: bool, **given: Any) -> dict[str, Any]:
    """The keywords for the checks. A bad value is bad usage, refused before any input is read."""
    asked = {name: value for name, value in given.items() if value not in (None, False, (), {})}
    if not is_on and (voided := asked.keys() - {"disable", "ops", "allow_ops"}):
        flags = ", ".join(f"--{name}".replace("mounts", "mount") for name in sorted(voided))
        raise typer.BadParameter(f"--no-checks would skip {flags}")
    return {"checks": is_on, **{name: _prepared(name, value) for name, value in asked.items()}}


def _prepared(name: str, value: Any) -> Any:
    flag = f"'--{name}'"
    source: Input | str = value
    try:
        # A model is read with its folder, if it has one.
        if name in _TYPES and (value == "-" or name != "model"):
            with opened(value) as file:
                source = file.input(_TYPES[name], None, False)
                source.name = file.name
                return getattr(Checks(**{name: source.only_message()}), name)
        return getattr(Checks(**{name: value}), name)
    except DecodeError as error:
        say_findings(source, error.findings)
        problem = f"the file is no {_TYPES[name].rpartition('.')[2]}"
        raise typer.BadParameter(problem, param_hint=flag) from None
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint=flag) from None
    except OSError as error:
        complain_of(error, value)
        raise typer.Exit(status.BAD_USAGE) from None


def _mounts(pairs: list[str]) -> dict[str, str]:
    parts = [pair.partition("=") for pair in pairs]
    if not all(base and folder for base, _, folder in parts):
        raise typer.BadParameter("write BASE=FOLDER, as in /models=export", param_hint="'--mount'")
    mounts = {base: folder for base, _, folder in parts}
    if any(mounts[base] != folder for base, _, folder in parts):
        raise typer.BadParameter("one BASE is given two folders", param_hint="'--mount'")
    return mounts


def _with_whole_models(arguments: list[str]) -> list[str]:
    """Each SavedModel once, in place of its files."""
    return list(dict.fromkeys(str(tfmodels.enclosing_model(each) or each) for each in arguments))
