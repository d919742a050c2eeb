"""A tar or zip file as a tree of folders, which is read in place."""

import contextlib
import errno
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import PureWindowsPath
from typing import IO, Self

from tfmodels.diagnostics.errors import DecodeError
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.limits import Limits
from tfmodels.storage.archive_kinds import ArchiveKind
from tfmodels.storage.listings import Listed, TooManyHeaders, tar_members, zip_members
from tfmodels.storage.location import Facts, Location
from tfmodels.storage.streams import stored_stream

_DAMAGE = (
    EOFError,
    NotImplementedError,
    OverflowError,
    RecursionError,
    ValueError,
    struct.error,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)
_LONGEST_NAME, _MOST_LEVELS = 4096, 64


class Archive:
    """Lists the members at once. The stream must stay open while they are read.

    Attributes:
        is_folder: Whether its name ends in a slash. It then is a folder that was packed only to be
            sent, and no model is searched for below its top.
        files: The members that can be read, by their names without any "./".
        findings: An error for each member that was left out.

    Raises:
        DecodeError: If the archive is damaged or past a limit. Reading a member may raise it too.
    """

    def __init__(self, stream: IO[bytes], kind: ArchiveKind, name: str, limits: Limits) -> None:
        self.name, self.kind = name.removesuffix("/"), kind
        self.is_folder = name.endswith("/")
        self.files: dict[str, Listed] = {}
        self.folders: dict[str, set[str]] = {"": set()}
        self.findings: list[Finding] = []
        most_members = limits.archive_members
        most_bytes = min(limits.archive_bytes, limits.record_bytes)
        listed = (
            zip_members(stream, most_members)
            if kind == "zip"
            else tar_members(stream, most_members, is_packed=kind == "tar.gz")
        )
        size = 0
        try:
            with self.errors(None):
                for number, member in enumerate(listed, 1):
                    # One name can imply dozens of folders, and each takes memory.
                    if max(number, len(self.folders) - _MOST_LEVELS) > most_members:
                        raise TooManyHeaders
                    if (size := size + member.size) > most_bytes:
                        raise _past_limit(f"unpacks to more than {most_bytes:,} bytes")
                    if problem := self._add(member):
                        name = member.name[:_LONGEST_NAME]
                        self.findings.append(_error("archive-member", problem, name))
        except TooManyHeaders:
            problem = f"has more than {most_members:,} members, or headers that are too long"
            raise _past_limit(problem) from None

    @property
    def top(self) -> "Member":
        return Member(self, "")

    def verify(self) -> None:
        """Prove the checksums of a zip's members. gzip's was proved in listing; tar has none."""
        for name, member in self.files.items() if self.kind == "zip" else ():
            with self.errors(name), contextlib.closing(member.open()) as stream:
                if sum(map(len, iter(partial(stream.read, 1 << 20), b""))) != member.size:
                    raise EOFError("a member is shorter than its header says")

    @contextlib.contextmanager
    def errors(self, member: str | None) -> Iterator[None]:
        try:
            yield
        except DecodeError:
            raise
        except _DAMAGE as error:
            cause = str(error).rpartition(": ")[2].replace("unexpected end of data", "")
            problem = f"the archive cannot be unpacked: {cause or 'it is cut short'}"
            raise DecodeError([_error("damaged", problem, member)]) from None

    def _add(self, member: Listed) -> str | None:
        """Why the member is left out, if it is."""
        if PureWindowsPath(member.name).anchor:
            return "the member's name is absolute, so unpacking could write anywhere"
        if ".." in member.name.replace("\\", "/").split("/"):
            return "the member's name has '..', so unpacking could write outside the folder"
        parts = [part for part in member.name.split("/") if part not in ("", ".")]
        if "\0" in member.name or len(member.name) > _LONGEST_NAME or len(parts) > _MOST_LEVELS:
            return "the member's name has a NUL, or is too long for a disk"
        if member.kind == "a link":
            cure = "pack the file itself, as with tar -h --hard-dereference"
            return f"the member is a link, and is not followed; {cure}"
        if member.kind not in ("file", "folder"):
            return f"the member is {member.kind}, and is not read"
        is_file = member.kind == "file"
        # macOS packs extended attributes as "._" files and "__MACOSX", and unpacks neither.
        if parts and (parts[-1].startswith("._") if is_file else parts[0] == "__MACOSX"):
            return None
        names = ["/".join(parts[:length]) for length in range(len(parts) + 1)]
        if any(name in self.files for name in names) or (is_file and names[-1] in self.folders):
            return "the name occurs twice, and tools differ in which member they unpack"
        for folder, part in zip(names, parts, strict=False):
            self.folders.setdefault(folder, set()).add(part)
        if is_file:
            self.files[names[-1]] = member
        else:
            self.folders.setdefault(names[-1], set())
        return None


@dataclass(frozen=True)
class Member(Location):
    """A file or a folder in an archive. `path` is its name there, and empty for the top."""

    archive: Archive
    path: str
    is_packed = True

    def __str__(self) -> str:
        return "/".join(filter(None, (self.archive.name, self.path)))

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def parent(self) -> Self:
        return type(self)(self.archive, self.path.rpartition("/")[0])

    def __truediv__(self, name: str) -> Self:
        parts = f"{self.path}/{name}".split("/")
        return type(self)(self.archive, "/".join(part for part in parts if part not in ("", ".")))

    def facts(self) -> Facts | None:
        if member := self.archive.files.get(self.path):
            return Facts("file", member.size)
        return Facts("folder") if self.path in self.archive.folders else None

    def names(self) -> list[str]:
        if self.path not in self.archive.folders:
            raise self.error(errno.ENOTDIR if self.exists() else errno.ENOENT)
        return sorted(self.archive.folders[self.path])

    def open(self) -> IO[bytes]:
        if not (member := self.archive.files.get(self.path)):
            raise self.error(errno.EISDIR if self.exists() else errno.ENOENT)
        errors = partial(self.archive.errors, self.path)
        with errors():
            return stored_stream(member.open(), str(self), member.size, errors)


def _error(rule: str, problem: str, member: str | None) -> Finding:
    return Finding(severity="error", rule=rule, path="", message=problem, file=member)


def _past_limit(problem: str) -> DecodeError:
    return DecodeError([_error("too-large", f"the archive {problem}, which is the limit", None)])
