"""Files and folders behind an fsspec URL, such as those of an object store."""

import contextlib
import errno
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any, Self

from tfmodels.storage.disk import OnDisk
from tfmodels.storage.location import Facts, Location
from tfmodels.storage.streams import stored_stream

# What one request fetches ahead. s3fs's own default is 50 MiB, for each file that is opened.
_BLOCK_SIZE = 1 << 22
_NUMBERS: dict[type, int] = {FileNotFoundError: errno.ENOENT, PermissionError: errno.EACCES}


def locate_url(url: str) -> Location:
    scheme, _, path = url.partition("://")
    outer = re.search(r"::[A-Za-z][\w+.-]+(://|::).*", path, re.DOTALL)
    container = outer[0] if outer else ""
    place = Remote(f"{scheme}://", path.removesuffix(container).rstrip("/"), container)
    with place.errors():
        system, inner_path = place.resolved()
    # Only `OnDisk` sees links, which an untrusted model must not follow.
    while hasattr(system, "target_protocol") and hasattr(system, "fs"):  # A cache wraps the store.
        system = system.fs
    return OnDisk(Path(inner_path)) if getattr(system, "local_file", False) else place


@dataclass(frozen=True)
class Remote(Location):
    """Holds no file system, since its connections do not survive a fork.

    Attributes:
        container: The rest of a chained URL, such as the "::s3://b/a.zip" after "zip://model".
        known: What the store has said of each path, since each question is a round trip. The
            places that come from one `locate` share it, so the next call asks anew.
    """

    scheme: str
    path: str
    container: str = ""
    known: dict[str, Facts | None] = field(default_factory=dict, compare=False, repr=False)

    def __str__(self) -> str:
        return self.scheme + self.path + self.container

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def parent(self) -> Self:
        folder, slash, _ = self.path.rpartition("/")
        is_host = not slash and not self.container and not self.scheme.endswith("memory://")
        return self if is_host else replace(self, path=folder)

    def __truediv__(self, name: str) -> Self:
        parts = [part for part in name.split("/") if part not in ("", ".")]
        return replace(self, path="/".join([self.path, *parts] if self.path else parts))

    def facts(self) -> Facts | None:
        if self.path not in self.known:
            self.known[self.path] = self._ask()
        return self.known[self.path]

    def _ask(self) -> Facts | None:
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
            entries = system.ls(path, detail=True)
        listed = {each["name"].strip("/") for each in entries}
        if listed == {path.strip("/")} and not self.is_dir():
            raise self.error(errno.ENOTDIR)
        for each in entries:
            folder, _, name = each["name"].lstrip("/").rpartition("/")
            if name and folder == path.strip("/") and each["type"] == "file" and each["size"]:
                self.known[(self / name).path] = Facts("file", each["size"])
        # A store lists the marker of a folder as a file in that folder.
        return sorted(each.rpartition("/")[2] for each in listed - {path.strip("/")})

    def open(self) -> IO[bytes]:
        return self.open_for_part(_BLOCK_SIZE)

    def open_for_part(self, size: int) -> IO[bytes]:
        # One more, since a block size of 0 gives an HTTP stream that cannot seek.
        ahead = min(size + 1, _BLOCK_SIZE)
        facts = self.facts()
        if facts is None or facts.kind == "folder":
            raise self.error(errno.EISDIR if facts else errno.ENOENT)
        with self.errors():
            system, path = self.resolved()
            stream: IO[bytes] = system.open(path, "rb", block_size=ahead)
        if facts.kind != "file":
            return stream
        # The file may have been replaced since the store was asked.
        whole = getattr(stream, "size", None)
        whole = whole if isinstance(whole, int) else facts.size
        opened = stored_stream(stream, str(self), whole, self.errors)
        vars(opened)["file_system"] = system  # That of zip:// closes its files when it is freed.
        return opened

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
