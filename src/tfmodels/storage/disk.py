"""Files and folders on a disk."""

import errno
import os
import stat
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self

from tfmodels.storage.location import Facts, Location

# These say that no file can have the name. Any other error says nothing about the file.
_ABSENT = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.ENAMETOOLONG)
_LONGEST_PATH = 1 << 15


@dataclass(frozen=True)
class OnDisk(Location):
    path: Path

    def __str__(self) -> str:
        return str(self.path)

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def parent(self) -> Self:
        return type(self)(self.path.parent)

    def __truediv__(self, name: str) -> Self:
        return type(self)(self.path / name)

    def facts(self) -> Facts | None:
        if (status := self._status(follows_links=True)) is None:
            return None
        if stat.S_ISREG(status.st_mode):
            return Facts("file", status.st_size)
        return Facts("folder" if stat.S_ISDIR(status.st_mode) else "pipe or device")

    def names(self) -> list[str]:
        return sorted(os.listdir(self.path))

    def open(self) -> IO[bytes]:
        return open(str(self.path), "rb")

    def is_link(self) -> bool:
        status = self._status(follows_links=False)
        return status is not None and stat.S_ISLNK(status.st_mode)

    def real(self) -> Self:
        name = str(self.path)
        # No file has such a name, and `realpath` would raise or crawl.
        is_impossible = "\0" in name or len(name) > _LONGEST_PATH
        return self.absolute() if is_impossible else type(self)(Path(os.path.realpath(name)))

    def absolute(self) -> Self:
        return type(self)(self.path.absolute())

    def for_users(self) -> Path:
        return self.path

    def _status(self, *, follows_links: bool) -> os.stat_result | None:
        try:
            return os.stat(str(self.path), follow_symlinks=follows_links)
        except ValueError:  # A model may name a file with a NUL in its name.
            return None
        except OSError as error:
            if error.errno in _ABSENT:
                return None
            raise
