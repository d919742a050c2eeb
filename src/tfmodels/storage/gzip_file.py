"""Reading at any place in a gzip file, without unpacking it from its start each time."""

import bisect
import io
import os
import zlib
from typing import IO, Any, NamedTuple

_GZIP = 16 + zlib.MAX_WBITS
_PACKED_PIECE, _PIECE = 1 << 14, 1 << 20
# An archive that unpacks to less than this is unpacked only once.
_KEPT_START = 1 << 24
# A bookmark holds zlib's window of 32 KiB, and up to a packed piece.
_MOST_BOOKMARKS = 512


class _Bookmark(NamedTuple):
    offset: int
    packed_offset: int
    inflater: Any


class SeekableGzip(io.RawIOBase):
    """Remembers zlib's state here and there, and goes on from the nearest such bookmark.

    With `is_bare`, the stream is deflate with no gzip frame, as that of a zip's member is.

    Reading raises `zlib.error` for damage, and `EOFError` if the file is cut short.
    """

    def __init__(self, packed: IO[bytes], *, is_bare: bool = False) -> None:
        self._packed, self._position, self._is_bare = packed, 0, is_bare
        self._start = bytearray()
        inflater = zlib.decompressobj(-zlib.MAX_WBITS if is_bare else _GZIP)
        self._bookmarks = [_Bookmark(0, packed.tell(), inflater)]
        self._spacing = _PIECE
        self._go_to(self._bookmarks[0])

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        position = self._position
        if position < len(self._start):
            found = bytes(self._start[position : position + len(buffer)])
        else:
            index = bisect.bisect(self._bookmarks, position, key=lambda mark: mark.offset) - 1
            if position < self._end - len(self._piece) or self._bookmarks[index].offset > self._end:
                self._go_to(self._bookmarks[index])
            while self._end <= position:
                if not self._unpack_piece():
                    return 0
            skipped = position - (self._end - len(self._piece))
            found = self._piece[skipped : skipped + len(buffer)]
        buffer[: len(found)] = found
        self._position += len(found)
        return len(found)

    def _go_to(self, mark: _Bookmark) -> None:
        self._end, self._packed_offset, self._piece = mark.offset, mark.packed_offset, b""
        self._inflater = mark.inflater.copy()

    def _unpack_piece(self) -> bool:
        """False at the end of the file."""
        self._packed.seek(self._packed_offset)
        packed = self._packed.read(_PACKED_PIECE)
        if self._inflater.eof:  # Files joined by `cat`, or padded with zeros for a tape.
            if self._is_bare or not packed.strip(b"\0"):
                return False
            if not packed.startswith(b"\x1f"):
                raise zlib.error("other bytes follow its end")
            self._inflater = zlib.decompressobj(_GZIP)
        inflater = self._inflater
        self._piece = inflater.decompress(packed, _PIECE)
        if not packed and not self._piece and not inflater.eof:
            raise EOFError("it is cut short")
        unread = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
        self._packed_offset += len(packed) - len(unread)
        if self._end == len(self._start) < _KEPT_START:
            self._start += self._piece
        self._end += len(self._piece)
        if self._end >= self._bookmarks[-1].offset + self._spacing:
            self._bookmarks.append(_Bookmark(self._end, self._packed_offset, inflater.copy()))
            if len(self._bookmarks) > _MOST_BOOKMARKS:
                self._bookmarks, self._spacing = self._bookmarks[::2], self._spacing * 2
        return True
