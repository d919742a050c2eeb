"""Files and folders behind an fsspec URL, such as those of an object store."""

import contextlib
import errno
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self

from tfmodels.storage.disk import OnDisk
from tfmodels.storage.location import Facts, Location
from tfmodels.storage.streams import stored_stream

# What one request fetches ahead. s3fs's own default is 50 MiB, for each file that is opened.
_BLOCK_SIZE = 1 << 22
_NUMBERS = {FileNotFoundError: errno.ENOENT, PermissionError: errno.EACCES}


def locate_url(url: str) -> Location:
    scheme, _, path = url.partition("://")
    place = Remote(f"{scheme}://", path.rstrip("/"))
    with place.errors():
        system, inner_path = place.resolved()
    # Only `OnDisk` sees links, which an untrusted model must not follow.
    return OnDisk(Path(inner_path)) if getattr(system, "local_file", False) else place


@dataclass(frozen=True)
class Remote(Location):
    """Holds only the URL, since a file system's connections do not survive a fork."""

    scheme: str
    path: str

    def __str__(self) -> str:
        return self.scheme + self.path

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def parent(self) -> Self:
        folder, slash, _ = self.path.rpartition("/")
        is_host = not slash and self.scheme != "memory://"
        return self if is_host else type(self)(self.scheme, folder)

    def __truediv__(self, name: str) -> Self:
        parts = [part for part in name.split("/") if part not in ("", ".")]
        return type(self)(self.scheme, "/".join([self.path, *parts]))

    def facts(self) -> Facts | None:
        try:
            with self.errors():
                system, path = self.resolved()
                found = system.info(path)
        except FileNotFoundError:
            return None
        if found["type"] == "directory":
            return Facts("folder")
        # A web server may not say how long a file is. It can then be read only once, in order.
        return Facts("pipe or device") if found["size"] is None else Facts("file", found["size"])

    def names(self) -> list[str]:
        with self.errors():
            system, path = self.resolved()
            listed = {each.strip("/") for each in system.ls(path, detail=False)}
        if listed == {path.strip("/")} and not self.is_dir():
            raise self.error(errno.ENOTDIR)
        # A store lists the marker of a folder as a file in that folder.
        return sorted(each.rpartition("/")[2] for each in listed - {path.strip("/")})

    def open(self) -> IO[bytes]:
        facts = self.facts()
        if facts is None or facts.kind == "folder":
            raise self.error(errno.EISDIR if facts else errno.ENOENT)
        with self.errors():
            system, path = self.resolved()
            stream: IO[bytes] = system.open(path, "rb", block_size=_BLOCK_SIZE)
        is_file = facts.kind == "file"
        return stored_stream(stream, str(self), facts.size, self.errors) if is_file else stream

    def resolved(self) -> tuple[Any, str]:
        """fsspec's file system, and the path in it."""
        try:
            from fsspec.core import url_to_fs
        except ImportError:
            problem = "a URL needs the extra `remote`: pip install 'tfmodels[remote]'"
            raise self.error(errno.EPROTONOSUPPORT, problem) from None
        # A remembered listing would hide what was uploaded since.
        system, path = url_to_fs(str(self), use_listings_cache=False)
        return system, path

    @contextlib.contextmanager
    def errors(self) -> Iterator[None]:
        """Each store's client has errors of its own. They all become `OSError`, with the URL."""
        try:
            yield
        except Exception as error:
            if isinstance(error, OSError) and error.errno and error.filename == str(self):
                raise
            cause = error
            # fsspec's HTTP client calls every failure "not found", and keeps the truth as a cause.
            if isinstance(error, FileNotFoundError) and self.scheme.startswith("http"):
                is_absent = getattr(error.__cause__ or error, "status", 404) == 404
                is_absent &= not isinstance(error.__cause__, OSError | TimeoutError)
                cause = error if is_absent else Exception(str(error.__cause__))
            number = _NUMBERS.get(type(cause), errno.EIO)
            problem = str(cause) or type(cause).__name__
            raise self.error(
                number, problem if number == errno.EIO else os.strerror(number)
            ) from error
