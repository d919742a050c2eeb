"""The bytes of an input: counted as they are read, and unpacked if they are compressed."""

import io
import os
from collections.abc import Iterator
from typing import IO, Any

from tfmodels.diagnostics.limits import MAX_MESSAGE_BYTES, TOO_LARGE
from tfmodels.formats.compression import Compression, Unpacking, compression_of
from tfmodels.formats.framing import BrokenInput
from tfmodels.storage import size_left

_CHUNK = 1 << 16
# At this length a line is measured in the file, before more of it is held.
_LONG_LINE = 1 << 24


class ByteSource:
    """Call `start`, look at `head`, and then take all bytes by `whole` or by `stream`.

    Attributes:
        head: The first unpacked bytes, or all of them.
        size: The packed size, or None for a pipe.
        bytes_read: How much of that has been read.
    """

    compression: Compression | None = None
    unpacking: Unpacking | None = None
    # What went wrong while looking ahead. It is raised when the reading gets there.
    _failure: BrokenInput | None = None

    def __init__(self, source: bytes | IO[bytes]) -> None:
        self._file: IO[bytes] | None = None
        self._rest: Iterator[bytes] = iter(())
        self.size: int | None
        if isinstance(source, bytes):
            self.head = source
            self.size = self.bytes_read = len(source)
        else:
            self.head, self.size, self.bytes_read = b"", size_left(source), 0
            self._file, self._rest = source, self._chunks_of(source)

    def start(self, named: Compression | None, most_bytes: int) -> None:
        """Read the head. `named` is the compression that the name suggests."""
        if self._file:
            self._look_ahead(_CHUNK)
        if compression := compression_of(self.head, named):
            self.compression = compression
            self.unpacking = Unpacking(_joined(self.head, self._rest), compression, most_bytes)
            self.head, self._rest = b"", iter(self.unpacking)
            self._look_ahead(_CHUNK)

    def look_past_first_line(self) -> None:
        ahead = io.BytesIO(self.head)
        ahead.seek(0, os.SEEK_END)
        try:
            for chunk in self._with_short_lines(self._rest):
                ahead.write(chunk)
                if b"\n" in chunk:
                    break
        except BrokenInput as failure:
            self._failure = failure
        self.head = ahead.getvalue()
        self._look_ahead(len(self.head) + _CHUNK)

    def whole(self) -> bytes:
        """The bytes of one message. Raises `BrokenInput`."""
        if self.unpacking is None:
            if self.size is not None and self.size > MAX_MESSAGE_BYTES:
                raise BrokenInput("too-large", f"{TOO_LARGE}; this file has {self.size:,} bytes")
            if self._file is None:
                return self.head
        self._look_ahead(MAX_MESSAGE_BYTES + 1)
        if self._failure:
            raise self._failure
        return self.head

    def stream(self, *, has_lines: bool) -> IO[bytes]:
        """The bytes of a file of records. Reading them may raise `BrokenInput`."""
        rest = self._with_short_lines(self._rest) if has_lines else self._rest
        return io.BufferedReader(_ChunkReader(_joined(self.head, rest, self._failure)), _CHUNK)

    def _chunks_of(self, file: IO[bytes]) -> Iterator[bytes]:
        # `read` would wait for a full chunk from a pipe, and could sit on a signal meanwhile.
        read = file.read1 if isinstance(file, io.BufferedReader) else file.read
        try:
            while chunk := read(_CHUNK):
                self.bytes_read += len(chunk)
                yield chunk
            if self.bytes_read < (self.size or 0):
                sizes = (
                    f"{self.size:,} bytes when it was opened, and ended after {self.bytes_read:,}"
                )
                raise BrokenInput("damaged", f"the file was cut while it was read: it had {sizes}")
        except OSError as error:
            # Without a name, the error could be taken for one of the output.
            error.filename = error.filename or getattr(file, "name", None)
            raise

    def _look_ahead(self, size: int) -> None:
        ahead = io.BytesIO(self.head)
        ahead.seek(0, os.SEEK_END)
        try:
            while not self._failure and ahead.tell() < size and (chunk := next(self._rest, b"")):
                ahead.write(chunk)
        except BrokenInput as failure:
            self._failure = failure
        self.head = ahead.getvalue()

    def _with_short_lines(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        length = 0
        for chunk in chunks:
            before, last_end = length, chunk.rfind(b"\n")
            length = length + len(chunk) if last_end < 0 else len(chunk) - last_end - 1
            room = MAX_MESSAGE_BYTES - length
            if room < 0 or (before < _LONG_LINE <= length and self._line_goes_past(room)):
                raise BrokenInput("too-large", f"{TOO_LARGE}; this line is longer")
            yield chunk

    def _line_goes_past(self, room: int) -> bool:
        """False if that cannot be told without holding the line."""
        file = self._file
        if file is None or self.unpacking or (self.size or 0) - self.bytes_read <= room:
            return False
        position = file.tell()
        while room >= 0 and (chunk := file.read(4 * _CHUNK)) and b"\n" not in chunk:
            room -= len(chunk)
        file.seek(position)
        return room < 0


class _ChunkReader(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._chunk = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self._chunk.readinto(buffer):
            return size
        self._chunk = io.BytesIO(next(self._chunks, b""))
        return self._chunk.readinto(buffer)


def _joined(
    head: bytes, rest: Iterator[bytes], failure: BrokenInput | None = None
) -> Iterator[bytes]:
    yield head
    if failure:
        raise failure
    yield from rest
