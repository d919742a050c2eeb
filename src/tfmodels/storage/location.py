"""What every kind of storage offers."""

import errno
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Literal, NamedTuple, Self


class Facts(NamedTuple):
    kind: Literal["file", "folder", "pipe or device"]
    size: int = 0


class Location(ABC):
    """The place of a file or a folder, like a read-only `Path`. `str` gives its name for people.

    Every method that looks at the storage raises `OSError` if it cannot.
    """

    # Whether it lies in an archive.
    is_packed = False

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def parent(self) -> Self:
        """The top is its own parent."""

    @abstractmethod
    def __truediv__(self, name: str) -> Self: ...

    @abstractmethod
    def facts(self) -> Facts | None:
        """None if nothing is there. Links are followed."""

    @abstractmethod
    def names(self) -> list[str]:
        """What a folder holds, sorted."""

    @abstractmethod
    def open(self) -> IO[bytes]:
        """A buffered stream. That of a file can seek."""

    def open_for_part(self, size: int) -> IO[bytes]:
        """As `open`, to read only so many bytes. A store then fetches little beyond them."""
        return self.open()

    def is_link(self) -> bool:
        return False

    def real(self) -> Self:
        """The place that links lead to."""
        return self

    def absolute(self) -> Self:
        return self

    def for_users(self) -> Path | str:
        """A `Path` on a disk, and else the URL."""
        return str(self)

    def exists(self) -> bool:
        return self.facts() is not None

    def is_file(self) -> bool:
        return (facts := self.facts()) is not None and facts.kind == "file"

    def is_dir(self) -> bool:
        return (facts := self.facts()) is not None and facts.kind == "folder"

    def size(self) -> int:
        """Raises `FileNotFoundError` if nothing is there."""
        if (facts := self.facts()) is None:
            raise self.error(errno.ENOENT)
        return facts.size

    def children(self) -> list[Self]:
        return [self / name for name in self.names()]

    def parents(self) -> Iterator[Self]:
        place = self
        while place.parent != place:
            place = place.parent
            yield place

    def is_within(self, folder: "Location") -> bool:
        return self == folder or folder in self.parents()

    def error(self, number: int, problem: str | None = None) -> OSError:
        """An error about this place, of the class that the `errno` number has."""
        return OSError(number, problem or os.strerror(number), str(self))
