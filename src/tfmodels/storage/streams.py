"""Streams of files that are not on a disk, and the size of any stream."""

import contextlib
import io
import os
import stat
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import IO, Any

_BUFFER = 1 << 16
# A reader steps back by less than this. In a compressed file, any step back would start anew.
_LOOK_BEHIND = 1 << 20


class _Stored(io.RawIOBase):
    """Knows its size, so seeking costs nothing until the next read."""

    def __init__(
        self,
        stream: IO[bytes],
        name: str,
        size: int,
        errors: Callable[[], AbstractContextManager[None]],
    ) -> None:
        self.name, self.size = name, size
        self._stream, self._errors = stream, errors
        self._position = 0
        self._recent, self._recent_end = bytearray(), 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self.size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        wanted = min(len(buffer), self.size - self._position, _LOOK_BEHIND)
        if wanted <= 0:
            return 0
        behind = self._recent_end - self._position
        if not 0 < behind <= len(self._recent):
            del self._recent[: None if behind else -_LOOK_BEHIND]
            with self._errors():
                self._stream.seek(self._position)
                piece = self._stream.read(wanted)
            self._recent += piece
            behind, self._recent_end = len(piece), self._position + len(piece)
        start, size = len(self._recent) - behind, min(wanted, behind)
        buffer[:size] = self._recent[start : start + size]
        self._position += size
        return size

    def close(self) -> None:
        super().close()
        self._stream.close()


def stored_stream(
    stream: IO[bytes], name: str, size: int, errors: Callable[[], AbstractContextManager[None]]
) -> IO[bytes]:
    """A library's stream, made to behave as a file on a disk does.

    Args:
        errors: Makes a context manager that turns the library's errors into ours.
    """
    return io.BufferedReader(_Stored(stream, name, size, errors), _BUFFER)


def size_of(stream: IO[bytes]) -> int:
    """The size of a file that a `Location` has opened."""
    raw = getattr(stream, "raw", None)
    return raw.size if isinstance(raw, _Stored) else os.fstat(stream.fileno()).st_size


def size_left(stream: IO[bytes]) -> int | None:
    """None for a pipe, and for a stream that is not simply a file, as `gzip.open` gives."""
    raw = stream.raw if isinstance(stream, io.BufferedReader | io.BufferedRandom) else stream
    if isinstance(raw, _Stored):
        return raw.size - stream.tell()
    if isinstance(raw, io.FileIO):
        with contextlib.suppress(OSError):
            status = os.fstat(raw.fileno())
            if stat.S_ISREG(status.st_mode):
                return status.st_size - stream.tell()
    return None
