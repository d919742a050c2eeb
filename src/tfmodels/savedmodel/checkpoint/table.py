"""The sorted table that an index is stored as. It is LevelDB's format.

A footer points to a block that lists the other blocks. Each of those holds keys and values, where a
key gives only what it does not share with the key before it.
"""

from collections.abc import Iterator
from typing import IO, NamedTuple

from tfmodels.codec import WireError, read_varint
from tfmodels.diagnostics.wording import count
from tfmodels.formats.checksums import masked_checksum
from tfmodels.recognition.foreign import foreign_file
from tfmodels.savedmodel.folder import Unreadable, finding_in, size_of
from tfmodels.storage import Location

_MAGIC = bytes.fromhex("57fb808b247547db")
_FOOTER_SIZE = 48
# After each block: one byte for its compression, and a checksum of both.
_TRAILER_SIZE = 5
# A few bytes can repeat a long key, so the keys of a table could otherwise fill the memory.
_MOST_KEY_BYTES_PER_BYTE = 256
_SNAPPY = 1
# At best, three bytes of Snappy stand for 64.
_MOST_SNAPPY_GROWTH = 22
_MOST_UNPACKED_BYTES = 1 << 28


class Row(NamedTuple):
    """`offset` is that of the value or, if its block is compressed, of the block."""

    key: bytes
    value: bytes
    offset: int


def is_table(path: Location) -> bool:
    with path.open() as stream:
        return _footer(stream).endswith(_MAGIC)


def table_rows(stream: IO[bytes], file: str) -> Iterator[Row]:
    """The rows in the order of their keys. Raises `Unreadable`."""
    footer = _footer(stream)
    if len(footer) < _FOOTER_SIZE or not footer.endswith(_MAGIC):
        stream.seek(0)
        if what := foreign_file(stream.read(1024)):
            raise Unreadable(finding_in(file, "wrong-format", what))
        raise Unreadable.damaged(file, "the index is cut short, or is not a checkpoint's index")
    blocks = _Blocks(stream, file)
    try:
        # The footer's first handle is that of a block which TensorFlow never reads.
        *_, position = _handle(footer, 0)
        start, length, _ = _handle(footer, position)
        previous, end = None, 0
        for listed in blocks.rows(start, length):
            start, length, _ = _handle(listed.value, 0)
            if start < end:
                raise WireError("its blocks overlap")
            end = start + length
            for row in blocks.rows(start, length):
                if previous is not None and row.key <= previous:
                    raise WireError("its keys are out of order")
                previous = row.key
                yield row
    except WireError as error:
        raise Unreadable.damaged(file, f"the index is damaged: {error}") from None


def _footer(stream: IO[bytes]) -> bytes:
    stream.seek(max(0, size_of(stream) - _FOOTER_SIZE))
    return stream.read()


def _handle(data: bytes, position: int) -> tuple[int, int, int]:
    """A block's start and length, and the position after them."""
    start, position = read_varint(data, position, len(data))
    return start, *read_varint(data, position, len(data))


class _Blocks:
    def __init__(self, stream: IO[bytes], file: str) -> None:
        self._stream, self._file = stream, file
        self._unpacked_bytes = 0

    def rows(self, start: int, length: int) -> Iterator[Row]:
        block, compression = self._stored(start, length)
        if compression == _SNAPPY:
            block = self._unpacked(block, start)
        elif compression:
            raise WireError(f"a block has the unknown compression {compression}")
        # The block ends with a counted list of places where a search can begin.
        end = len(block) - 4 * (int.from_bytes(block[-4:], "little") + 1)
        if end < 0:
            raise WireError("a block is too short")
        key, position, room = b"", 0, length * _MOST_KEY_BYTES_PER_BYTE
        while position < end:
            shared, position = read_varint(block, position, end)
            unshared, position = read_varint(block, position, end)
            value_size, position = read_varint(block, position, end)
            value_start = position + unshared
            room -= shared
            if shared > len(key) or value_start + value_size > end or room < 0:
                raise WireError("a row does not fit its block")
            key = key[:shared] + block[position:value_start]
            position = value_start + value_size
            yield Row(key, block[value_start:position], start + (0 if compression else value_start))

    def _stored(self, start: int, length: int) -> tuple[bytes, int]:
        if start + length + _TRAILER_SIZE > size_of(self._stream):
            raise WireError("a block lies past the end of the file")
        self._stream.seek(start)
        checked = self._stream.read(length + 1)
        if masked_checksum(checked) != int.from_bytes(self._stream.read(4), "little"):
            problem = "a block of the index does not match its checksum"
            raise Unreadable(finding_in(self._file, "checksum-mismatch", problem, offset=start))
        return checked[:-1], checked[-1]

    def _unpacked(self, block: bytes, start: int) -> bytes:
        """A block starts with its unpacked size, which the library would allocate unseen."""
        import cramjam

        size, _ = read_varint(block, 0, len(block))
        if size > len(block) * _MOST_SNAPPY_GROWTH:
            raise WireError(f"a block of {count(len(block), 'byte')} cannot unpack to {size:,}")
        self._unpacked_bytes += size
        if self._unpacked_bytes > _MOST_UNPACKED_BYTES:
            problem = f"the index unpacks to more than {_MOST_UNPACKED_BYTES:,} bytes, the limit"
            raise Unreadable(finding_in(self._file, "too-large", problem, offset=start))
        try:
            return bytes(cramjam.snappy.decompress_raw(block))
        except cramjam.DecompressionError:
            raise WireError("a block is not the Snappy data that it claims to be") from None
