"""What a path stands for: an archive for the folder in it, and a folder for its main file."""

from __future__ import annotations

import contextlib
import errno
import io
import itertools
import re
import weakref
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING, Any

from tfmodels.diagnostics.errors import DecodeError
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.limits import DEFAULT_LIMITS, Limits
from tfmodels.diagnostics.wording import excerpt
from tfmodels.storage import Location, PathLike, is_url, locate
from tfmodels.storage.archive_kinds import HEAD_SIZE, archive_kind

if TYPE_CHECKING:
    from tfmodels.storage.archives import Archive, Member

# TensorFlow takes the first that exists, in this format only.
MAIN_FORMATS = {"saved_model.pb": "binary", "saved_model.pbtxt": "text"}
MODEL_FILES = (*MAIN_FORMATS, "variables.index")
# How many entries of a folder without a main file are searched, to say what it holds instead.
_MOST_SEARCHED = 2000
_VERSION = re.compile(r"\s*([-+]?)0*([0-9]{1,19})\s*", re.ASCII)


def version_number(name: str) -> int | None:
    """The version that Serving takes the name of a folder, or of a file, for."""
    found = _VERSION.fullmatch(name)
    return number if found and -(2**63) <= (number := int(found[1] + found[2])) < 2**63 else None


def versions_in(folder: Location) -> dict[int, Location]:
    """Of two names for one number, such as 01 and 1, Serving takes the later."""
    numbers = ((version_number(name), name) for name in folder.names())
    return {number: folder / name for number, name in numbers if number is not None}


def main_file(folder: Location) -> str | None:
    """The name of the folder's SavedModel file, if it has one, or else of a broken link to it."""
    files = [folder / name for name in MAIN_FORMATS]
    found = itertools.chain(
        (file for file in files if file.is_file()), (file for file in files if file.is_link())
    )
    return next((file.name for file in found), None)


def archive_in(source: Any, name: str = "", limits: Limits = DEFAULT_LIMITS) -> Archive | None:
    """The archive that a file, bytes or a stream is, if any. A pipe is never taken for one.

    Raises:
        DecodeError: If it is damaged or past a limit.
    """
    if isinstance(source, Location):
        if not source.is_file():
            return None
        with contextlib.ExitStack() as closing:
            archive = archive_in(closing.enter_context(source.open()), str(source), limits)
            if archive:  # `read_variables` reads from it long after this call.
                weakref.finalize(archive, closing.pop_all().close)
            return archive
    stream: IO[bytes] | None = None
    if isinstance(source, bytes | bytearray | memoryview):
        head = bytes(source[:HEAD_SIZE])
    elif _can_rewind(source):
        stream, head = source, source.read(HEAD_SIZE)
        source.seek(0)
    else:
        return None
    if not isinstance(head, bytes) or not (kind := archive_kind(head)):
        return None
    from tfmodels.storage.archives import Archive

    return Archive(stream or io.BytesIO(source), kind, name, limits)


def _can_rewind(source: Any) -> bool:
    try:
        return bool(source.seekable() and source.tell() == 0)
    except AttributeError:  # Also from within `seekable`, for a member of a tar file in a pipe.
        return False


def folders_in(archive: Archive) -> list[Member]:
    """Each model or folder of versions in an archive, or else each folder of checkpoints.

    Raises:
        DecodeError: If there is none.
    """
    if archive.is_folder:
        if not _can_be_judged(archive.top):
            problem = _no_model(archive.top)
            raise DecodeError([*archive.findings, _wrong_format(problem)])
        return [archive.top]
    files = [archive.top / name for name in sorted(archive.files)]
    models = {file.parent for file in files if file.name in MAIN_FORMATS}
    outermost = [model for model in models if models.isdisjoint(model.parents())]
    found = {model if version_number(model.name) is None else model.parent for model in outermost}
    found = found or {file.parent for file in files if file.name.endswith(".index")}
    if not found:
        example = ", as a .keras or PyTorch file does not" if archive.kind == "zip" else ""
        problem = f"this {archive.kind} archive holds no SavedModel or checkpoint{example}"
        raise DecodeError([*archive.findings, _wrong_format(problem)])
    return sorted(found, key=str)


def passed_over(archive: Archive) -> list[str]:
    """A sentence about the checkpoints that lie outside all that `folders_in` gives, if any do."""
    judged = set(folders_in(archive))
    indexes = (archive.top / name for name in sorted(archive.files) if name.endswith(".index"))
    if other := next((file for file in indexes if judged.isdisjoint(file.parents())), None):
        return [f"Checkpoints outside the models, such as {excerpt(other.path)}, were not checked."]
    return []


def _can_be_judged(folder: Location) -> bool:
    names = folder.names()
    versions = [folder / name for name in names if version_number(name) is not None]
    has_checkpoint = any(name.endswith(".index") for name in names)
    return (
        any(map(main_file, [folder, *versions]))
        or has_checkpoint
        or (folder / "checkpoint").is_file()
    )


def folder_in(archive: Archive) -> Member:
    """Raises `DecodeError` unless the archive holds one model, and only sound members."""
    first, *others = [archive.top] if archive.is_folder else folders_in(archive)
    if archive.findings:
        raise DecodeError(archive.findings)
    if others:
        names = f"{excerpt(first.path)} and {excerpt(others[0].path)}"
        raise DecodeError([_wrong_format(f"the archive holds several models, such as {names}")])
    return first


def entered(path: PathLike | Location, limits: Limits = DEFAULT_LIMITS) -> Location:
    """The place of a path or a URL or, if that is an archive, of the folder in it.

    Raises:
        DecodeError: If the archive is bad. A finding about a member has its whole path as `file`.
    """
    place = locate(path)
    try:
        archive = archive_in(place, limits=limits)
        return folder_in(archive) if archive else place
    except DecodeError as error:
        named = [
            each.model_copy(update={"file": f"{place}/{each.file}"}) if each.file else each
            for each in error.findings
        ]
        raise DecodeError(named) from None


def file_in(place: Location) -> Location:
    """The place itself, or the saved model in that folder, or in an archive's latest version."""
    if not place.is_dir():
        return place
    if name := main_file(place):
        return place / name
    if place.is_packed:
        # No path leads into an archive, so the user could not name the version.
        if versions := versions_in(place):
            latest = versions[max(versions)]
            if name := main_file(latest):
                return latest / name
            problem = f"the latest version, {excerpt(latest.name)}, has no saved_model.pb in it"
            raise DecodeError([_wrong_format(problem)])
        # What an archive holds is content, and no fault of the storage.
        raise DecodeError([_wrong_format(_no_model(place))])
    raise place.error(errno.EISDIR, _no_model(place))


def _no_model(folder: Location) -> str:
    found = list(itertools.islice(_below(folder, 3), _MOST_SEARCHED))
    return f"a folder with no saved_model.pb in it{_hint(folder, found)}"


def _hint(folder: Location, found: list[Location]) -> str:
    models = [each.parent for each in found if each.name in MAIN_FORMATS]
    inside = [each for each in models if each.parent == folder]
    versions = {version_number(each.name): each for each in inside}
    if numbers := [number for number in versions if number is not None]:
        return f"; try {versions[max(numbers)]}"
    if inside:
        return (
            f"; {inside[0]} is a model, but no version that Serving would find here, since "
            "Serving takes only whole numbers as versions"
        )
    if models:
        return f"; a model lies further down, at {models[0]}"
    if any(each.name in MODEL_FILES for each in found):
        return ", though it has a model's variables"
    if any("tfevents" in each.name for each in found):
        return "; for its logs, use `inspect` or `convert --to rows`, or name an event file"
    if any(each.parent == folder and each.is_file() for each in found):
        # No shell expands a pattern in a URL.
        pattern = "" if is_url(str(folder)) else f", as with {folder / '*'}"
        return f"; to read its files, name them{pattern}"
    return ""


def _below(folder: Location, depth: int) -> Iterator[Location]:
    """What lies in a folder, down to `depth` levels. A part that cannot be listed is left out."""
    with contextlib.suppress(OSError):
        children = folder.children() if depth and folder.is_dir() else []
        yield from children
        for child in children:
            yield from _below(child, depth - 1)


def _wrong_format(problem: str) -> Finding:
    return Finding(severity="error", rule="wrong-format", path="", message=problem)
