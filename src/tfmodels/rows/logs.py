"""The event files of a log folder."""

from collections import deque
from pathlib import Path
from typing import NamedTuple

from tfmodels.diagnostics.errors import warn_of
from tfmodels.diagnostics.findings import Finding
from tfmodels.storage import Location, PathLike, locate


class FoundFile(NamedTuple):
    run: str
    place: Location

    @property
    def name(self) -> str:
        """Its path from the folder that was searched."""
        return _joined(self.run, self.place.name)

    @property
    def is_log(self) -> bool:
        return "tfevents" in self.place.name


def event_files(folder: PathLike) -> list[tuple[str, Path | str]]:
    """The event files at any depth of a folder, as TensorBoard finds them.

    Args:
        folder: A log folder's path or URL. Links to folders are followed, to each folder once. A
            link that leads nowhere issues a `DataLossWarning`.

    Returns:
        Each file with its run, which is its folder's path from `folder`, or "." for `folder`
        itself. They are sorted by run and then by name, which starts with the time of creation.
        A file is a `Path`, or a `str` for a URL.

    Raises:
        OSError: If a folder cannot be listed.
    """
    files, skipped = find_logs(locate(folder))
    warn_of(skipped)
    return [(run, place.for_users()) for run, place in files]


def find_logs(top: Location) -> tuple[list[FoundFile], list[Finding]]:
    files, skipped = find_files(top)
    return [file for file in files if file.is_log], skipped


def find_files(top: Location) -> tuple[list[FoundFile], list[Finding]]:
    """All files but hidden ones, by folder and name, and a warning for each broken link."""
    files: list[FoundFile] = []
    skipped: list[Finding] = []
    seen: set[Location] = set()
    waiting = deque([(".", top)])
    while waiting:
        run, folder = waiting.popleft()
        if (real := folder.real()) in seen:
            continue
        seen.add(real)
        for place in folder.children():
            name, facts = _joined(run, place.name), place.facts()
            if facts is None:
                problem = "this link leads nowhere, so what was behind it was not read"
                skipped.append(
                    Finding(
                        severity="warning",
                        rule="skipped-file",
                        path="",
                        message=problem,
                        file=as_text(name),
                    )
                )
            elif facts.kind == "folder":
                # Links wait until last, so that a run goes by its own name.
                (waiting.append if place.is_link() else waiting.appendleft)((name, place))
            # macOS and rsync make hidden files whose names hold the original's.
            elif facts.kind == "file" and place.name[0] != ".":
                files.append(FoundFile(run, place))
    return sorted(files, key=lambda file: (file.run, file.place.name)), skipped


def as_text(name: str) -> str:
    """A file's name may hold bytes that are no UTF-8, which JSON cannot."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def _joined(run: str, name: str) -> str:
    return name if run == "." else f"{run}/{name}"
