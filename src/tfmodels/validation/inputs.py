"""`check`, `validate` and `validate_file`."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain
from typing import IO, TYPE_CHECKING, Unpack

from tfmodels.codec import Pause
from tfmodels.descriptors.registry import Registry
from tfmodels.diagnostics.errors import DecodeError
from tfmodels.diagnostics.findings import Finding, Report
from tfmodels.diagnostics.limits import DEFAULT_LIMITS, Limits
from tfmodels.io.inputs import Data, Input
from tfmodels.io.places import archive_in, file_in, passed_over
from tfmodels.model import Message
from tfmodels.model.lookup import as_model, resolve
from tfmodels.storage import Location, PathLike, locate
from tfmodels.validation.deployments import NOT_A_CONFIG, mounted_findings, report_with_mounts
from tfmodels.validation.messages import MessageChecker
from tfmodels.validation.options import CheckKeywords, Checks, checks_for, takes_check_keywords
from tfmodels.validation.reporting import Reporter

if TYPE_CHECKING:
    import builtins

    from tfmodels.validation.folders import FolderValidation

_PART_OF_CHECKPOINT = r"\.(index|data-\d{5}-of-\d{5})\Z"


@takes_check_keywords
def check(
    message: Message,
    *,
    checks: bool | Checks = True,
    registry: Registry | None = None,
    **options: Unpack[CheckKeywords],
) -> list[Finding]:
    """What TensorFlow would refuse (errors) or quietly tolerate (warnings) in a message.

    Args:
        message: Any message, ours or Google's. Each rule applies wherever its type occurs inside.
        checks: The options, as a `Checks`. Its keywords, such as `target`, can also be given here.
        registry: Where to find the type of each `Any`, if not in the message's own.

    Returns:
        All findings, in the order of the message.

    Raises:
        ValueError, DecodeError, OSError, TypeError: As for `Checks`.
    """
    checks = checks_for("check", checks, options)
    message = as_model(message, registry)
    findings = MessageChecker(checks._options, registry).findings(message)
    if checks.mounts:
        judge = Validation(None, None, checks).of_mounted
        findings = chain(findings, mounted_findings(message, checks, judge))
    with Pause():
        return list(findings) if checks else []


@takes_check_keywords
def validate(
    data: Data | IO[bytes] | os.PathLike[str] | Input,
    type: type[Message] | str | None = None,
    *,
    filename: str = "",
    format: str | None = None,
    checks: bool | Checks = True,
    ignore_unknown: bool = False,
    registry: Registry | None = None,
    limits: Limits = DEFAULT_LIMITS,
    **options: Unpack[CheckKeywords],
) -> Report:
    """Read the data and, if that goes well, `check` it. Bad content never raises.

    Args:
        data: One message, a file of records or a model's archive, as bytes, text or a binary
            stream. A `str` is content, and a `Path` is read as by `validate_file`. An `Input` is
            read as it was set up, and the arguments about reading do not apply to it.
        type: A class or the name of one. Recognised if left out.
        filename: A hint for recognising the type and the format. It is never opened.
        format: Recognised if left out.
        checks: False to only read, or the options as a `Checks`. Its keywords, such as `target`
            and `untrusted`, can also be given here.
        ignore_unknown: Whether an unknown name in JSON or text is only a warning.
        registry: The types to choose from, if not the catalog's.
        limits: Bounds on the input and on the report.

    Returns:
        The verdict, the findings with their places, and what was not checked.

    Raises:
        ValueError: If the type, the format, a rule or the target is unknown.
        DecodeError: If an option is the path of another kind of file.
        OSError: If the stream or a path cannot be read.
    """
    checks = checks_for("validate", checks, options)
    if isinstance(data, Input):
        return report_with_mounts(data, checks, Validation(None, None, checks).of_mounted)
    validation = Validation(type, format, checks, ignore_unknown, registry, limits)
    if isinstance(data, os.PathLike):
        return validation.of_place(locate(data))
    return validation.of_data(data, filename)


@takes_check_keywords
def validate_file(
    path: PathLike | IO[bytes],
    type: type[Message] | str | None = None,
    *,
    format: str | None = None,
    checks: bool | Checks = True,
    ignore_unknown: bool = False,
    registry: Registry | None = None,
    limits: Limits = DEFAULT_LIMITS,
    progress: Callable[[int, int], None] | None = None,
    on_input: Callable[[Input], None] | None = None,
    **options: Unpack[CheckKeywords],
) -> Report:
    """`validate` for a file or a folder. Records and a checkpoint's shards are streamed.

    Args:
        path: The path or URL of a file; of a SavedModel's folder, or a folder of numbered versions
            of one; of a checkpoint's prefix, its .index file, or a folder of checkpoints; or of an
            archive of such a folder. A binary stream stands for a file.
        progress: Called now and then with the bytes that are done and the bytes in all, of the
            file or checkpoint at hand.
        on_input: Called with the `Input` of the file, or of each model's main file. Afterwards,
            its `source_lines` give the text that findings point to.

    The other arguments are those of `validate`.

    Returns:
        One report. A finding about another file than the main one has `file`, relative to the
        folder. In an archive, that is the member's name.

    Raises:
        OSError: If a file cannot be read, or the folder holds neither a model nor a checkpoint.
        ValueError, DecodeError: As for `validate`.
    """
    checks = checks_for("validate_file", checks, options)
    validation = Validation(
        type, format, checks, ignore_unknown, registry, limits, progress, on_input
    )
    if isinstance(path, str | os.PathLike):
        return validation.of_place(locate(path))
    if not hasattr(path, "read"):
        raise TypeError("validate_file() takes a path or a binary stream; for bytes, use validate")
    return validation.of_data(path, "")


@dataclass(frozen=True)
class Validation:
    """The arguments of one call of `validate_file`."""

    type: builtins.type[Message] | str | None
    format: str | None
    checks: Checks
    ignore_unknown: bool = False
    registry: Registry | None = None
    limits: Limits = DEFAULT_LIMITS
    progress: Callable[[int, int], None] | None = None
    on_input: Callable[[Input], None] | None = None

    def of_place(self, place: Location) -> Report:
        if not place.is_file() or re.search(_PART_OF_CHECKPOINT, place.name):
            if report := self._folders().report(place, has_type=self.type is not None):
                return report
            if place.is_dir():
                file_in(place)  # Raises the error that says what the folder holds instead.
        with place.open() as stream:
            return self.of_data(stream, str(place))

    def of_data(self, data: Data | IO[bytes], name: str) -> Report:
        if self.type is not None:
            resolve(self.type, self.registry)  # A slip in the name raises, whatever the data.
        try:
            if archive := archive_in(data, name, self.limits):
                report = self._folders().report_on_archive(archive)
                report.unchecked.extend(passed_over(archive))
                return report
        except DecodeError as error:
            findings = error.findings[-self.limits.findings :]
            truncated = len(findings) < len(error.findings)
            return Report(
                valid=False, type=None, format=None, truncated=truncated, findings=findings
            )
        source = self._input(data, self.type, name, self.format)
        return report_with_mounts(source, self.checks, self.of_mounted, self.progress)

    def of_mounted(self, version: Location) -> Report:
        """The report on a model that a Serving config names."""
        checks = checks_for("validate", self.checks, {"mounts": None})
        model = replace(self, type=None, format=None, checks=checks, on_input=None)
        return model.of_place(version)

    def _folders(self) -> FolderValidation:
        from tfmodels.validation.folders import FolderValidation

        def main_input(stream: IO[bytes], name: str, implied_format: str) -> Input:
            type = self.type or "tensorflow.SavedModel"
            return self._input(stream, type, name, self.format or implied_format)

        reporter = Reporter(self.checks, self.limits, self.registry)
        if self.checks.mounts:
            reporter.leaves_out(NOT_A_CONFIG)
        return FolderValidation(reporter, main_input, self.progress)

    def _input(
        self,
        data: Data | IO[bytes],
        type: builtins.type[Message] | str | None,
        name: str,
        format: str | None,
    ) -> Input:
        source = Input(
            data,
            type,
            name=name,
            format=format,
            registry=self.registry,
            ignore_unknown=self.ignore_unknown,
            with_places=bool(self.checks),
            limits=self.limits,
        )
        if self.on_input:
            self.on_input(source)
        return source
