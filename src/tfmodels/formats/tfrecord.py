# cython: wraparound=False
"""TFRecord: each record is its size, that size's checksum, its data and the data's checksum."""

import struct
from collections.abc import Iterator
from io import BufferedReader

from google_crc32c import value as crc32c

from tfmodels.codec import primitives
from tfmodels.formats import checksums
from tfmodels.formats.framing import LARGEST_READ, BrokenInput, Record, cut_short, read_large

_HEADER, _SIZE = struct.Struct("<QI"), struct.Struct("<Q")
_pack_checksum = struct.Struct("<I").pack
HEADER_SIZE = _HEADER_SIZE = _HEADER.size
_FOOTER_SIZE = 4
_MASK_DELTA, _LOW_WORD = checksums.MASK_DELTA, 0xFFFFFFFF
_recent_headers = [b""] * 1024


def checksum(data: bytes) -> bytes:
    return _pack_checksum(_checksum(data))


def starts_with_record(head: bytes) -> bool:
    """One of the first record's checksums holds, even if the other is damaged."""
    if len(head) < HEADER_SIZE:
        return False
    if head[8:HEADER_SIZE] == checksum(head[:8]):
        return True
    end = HEADER_SIZE + _HEADER.unpack_from(head)[0]
    return end < len(head) and head[end : end + _FOOTER_SIZE] == checksum(head[HEADER_SIZE:end])


def split(stream: BufferedReader, most_bytes: int) -> Iterator[Record]:
    read = stream.read
    start = 0
    try:
        while held := stream.peek():
            records, used = _sound_records(held, min(len(held), most_bytes - start), start)
            yield from records
            start += len(read(used))
            # The next record is damaged, or reaches past what the stream holds.
            if not (header := read(HEADER_SIZE)):
                return
            size = _declared_size(header)
            end = start + HEADER_SIZE + size + _FOOTER_SIZE
            is_small = size <= LARGEST_READ and end <= most_bytes
            data = read(size) if is_small else read_large(stream, size, end, most_bytes)
            footer = read(_FOOTER_SIZE)
            if footer != checksum(data):
                if missing := size + _FOOTER_SIZE - len(data) - len(footer):
                    raise cut_short(missing)
                problem = "the record's content does not match its checksum"
                raise BrokenInput("checksum-mismatch", problem)
            yield data, start + HEADER_SIZE
            start = end
    except BrokenInput as broken:
        broken.start = start
        raise


def frame(data: bytes) -> bytes:
    return b"".join((_header(len(data)), data, checksum(data)))


def _sound_records(held: bytes, end: int, start: int) -> tuple[list[Record], int]:
    """The whole and sound records at the head of `held[:end]`, and the bytes that they fill."""
    records = []
    at = 0
    while at + _HEADER_SIZE <= end and not _word(held, at + 4):
        first = at + _HEADER_SIZE
        size = _word(held, at)
        if not 0 <= size <= end - first - _FOOTER_SIZE:
            break
        stop = first + size
        data = primitives.bytes_at(held, first, stop)
        if _word(_header(size), 8) != _word(held, at + 8) or _checksum(data) != _word(held, stop):
            break
        records.append((data, start + first))
        at = stop + _FOOTER_SIZE
    return records, at


def _header(size: int) -> bytes:
    """Most records share their size with a recent one, which spares a checksum."""
    header = _recent_headers[size & 1023]
    if not header or _word(header, 0) != size:
        packed = _SIZE.pack(size)
        header = _recent_headers[size & 1023] = packed + checksum(packed)
    return header


def _checksum(data: bytes) -> int:
    """`checksums.masked_checksum`, in machine numbers."""
    crc: int = crc32c(data)
    return ((crc >> 15 | crc << 17) + _MASK_DELTA) & _LOW_WORD


def _word(data: bytes, at: int) -> int:
    number = 0
    for index in range(4):
        byte = data[at + index]
        number |= byte << 8 * index
    return number


def _declared_size(header: bytes) -> int:
    if len(header) < HEADER_SIZE:
        raise BrokenInput("damaged", "the file ends inside a record's header", is_cut=True)
    if header[8:] != checksum(header[:8]):
        raise BrokenInput("checksum-mismatch", "the record's length does not match its checksum")
    return int.from_bytes(header[:8], "little")
