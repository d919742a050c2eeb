"""The files of one folder, reached in a way that no name inside a model can steer."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import IO, Self, TypeAlias

from tfmodels.diagnostics.errors import DecodeError
from tfmodels.diagnostics.faults import Severity
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.wording import excerpt
from tfmodels.storage import Location
from tfmodels.storage import size_of as size_of

Findings: TypeAlias = Iterator[Finding]

# The only files whose names a model chooses lie here.
ASSETS = "assets/"


def finding_in(
    file: str | None,
    rule: str,
    message: str,
    severity: Severity = "error",
    *,
    path: str = "",
    offset: int | None = None,
    line: int | None = None,
) -> Finding:
    """A finding about a file of the folder, or about the main one if `file` is None."""
    return Finding(
        severity=severity,
        rule=rule,
        path=path,
        message=message,
        file=file,
        offset=offset,
        line=line,
    )


def first_error(error: DecodeError) -> Finding:
    return next(finding for finding in error.findings if finding.severity == "error")


def tolerated(finding: Finding) -> Finding:
    """The finding as a warning, for a file that loading does not touch."""
    if finding.severity == "warning" or finding.rule == "outside-folder":
        return finding
    message = f"the model loads without it, but {finding.message}"
    return finding.model_copy(update={"severity": "warning", "message": message})


class Unreadable(Exception):
    """A file, or a part of one, cannot be had. `finding` says why."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding

    @classmethod
    def damaged(cls, file: str, problem: str, offset: int | None = None) -> Self:
        return cls(finding_in(file, "damaged", problem, offset=offset))


class Folder:
    """Opens regular files inside a folder, and nothing else.

    A link may lead out of the folder in two cases, and never if the model is untrusted:

    - It is no asset. TensorFlow chooses the other names, and follows their links too.
    - The main file is such a link as well. A download cache makes every file a link into a store.

    Attributes:
        unchecked: A sentence for each thing that could not be judged.
    """

    def __init__(self, path: Location, main_file: str, *, untrusted: bool = False) -> None:
        self.path = path
        self.unchecked: list[str] = []
        self._untrusted = untrusted
        self._real = path.real()
        self._is_of_links = not (path / main_file).real().is_within(self._real)

    @contextlib.contextmanager
    def decode_errors(self) -> Iterator[None]:
        """Turns `Unreadable` into the public error, whose finding has the file's whole path."""
        try:
            yield
        except Unreadable as fault:
            file = str(self.path / (fault.finding.file or ""))
            finding = fault.finding.model_copy(update={"severity": "error", "file": file})
            raise DecodeError([finding]) from None

    def has(self, name: str) -> bool:
        """Whether a name is taken, if only by a forbidden link."""
        return (self.path / name).exists() or self._is_forbidden(name)

    def locate(self, name: str) -> Location:
        """The real place of a file or a subfolder that exists. Raises `Unreadable`."""
        if leaves_folder(name):
            problem = f"the name {excerpt(name)} leads out of the folder, and is not followed"
            raise Unreadable(finding_in(None, "outside-folder", problem))
        if not self.has(name):
            is_link = (self.path / name).is_link()
            problem = "this link leads nowhere" if is_link else "the file is missing"
            raise Unreadable(finding_in(name, "missing-file", problem))
        real = (self.path / name).real()
        may_leave = not self._untrusted and (self._is_of_links or not name.startswith(ASSETS))
        if not may_leave and not real.is_within(self._real):
            self.unchecked.append("Files that links put outside the folder were not read.")
            problem = "a link leads out of the folder, and is not followed; copy the file in"
            severity: Severity = "error" if self._untrusted else "warning"
            raise Unreadable(finding_in(name, "outside-folder", problem, severity))
        return real

    def open(self, name: str, part_size: int | None = None) -> IO[bytes]:
        """Raises `Unreadable`, and `OSError` for a file that is there but cannot be read."""
        real = self.locate(name)
        if not real.is_file():  # Opening a pipe would wait for ever.
            what = "a folder" if real.is_dir() else "a pipe or a device"
            raise Unreadable(finding_in(name, "missing-file", f"{what} stands in the file's place"))
        return real.open() if part_size is None else real.open_for_part(part_size)

    def _is_forbidden(self, name: str) -> bool:
        """A link that leads nowhere here may lead somewhere on the machine that loads the model."""
        return self._untrusted and not (self.path / name).real().is_within(self._real)


def leaves_folder(name: str) -> bool:
    """Whether a name is absolute or climbs, on any system."""
    return bool(PureWindowsPath(name).anchor) or ".." in re.split(r"[/\\]", name)
