# cython: wraparound=False
"""Examples straight from the wire, without messages.

Only the encoding that protobuf's writers produce is known here. Any other record, damaged or merely
unusual, is left to the general reader, which alone makes findings.
"""

from typing import Any

from tfmodels.codec import opcodes, primitives

# A kind is the number of its field in `Feature`.
NO_KIND, BYTES, FLOATS, INTEGERS = range(4)
_FIRST_FIELD, _SECOND_FIELD = 0x0A, 0x12
_FLOAT, _INT64 = opcodes.FLOAT, opcodes.INT64


class Scanner:
    """Steps through the features of one serialized Example.

    Attributes:
        name: That of the current feature, and so is `kind`.
        start: Where its values start, and `stop` where they end. Numbers are one packed run.
        messages: How many messages the general reader would have made so far.
        has_ended: Whether the whole record was usual. It is known once `advance` says no.
    """

    def begin(self, data: bytes) -> None:
        self.data, self.has_ended = data, False
        self._size = len(data)
        self._next = self._filling(_FIRST_FIELD, 0, self._size) if self._size else 0
        self.messages = 2 if self._size else 1

    def advance(self) -> bool:
        """Go to the next feature, if there is one and it is usual."""
        if self._next < 0 or self._next == self._size:
            self.has_ended = self._next == self._size
            return False
        entry = self._body(_FIRST_FIELD, self._next, self._size)
        end = self._body_end
        key = self._body(_FIRST_FIELD, entry, end)
        key_end = self._body_end
        start = self._filling(_SECOND_FIELD, key_end, end) if key >= 0 else -1
        if start < 0:
            return False
        self.kind = NO_KIND
        if start < end:
            self.kind = self.data[start] >> 3
            start = self._filling(self.kind << 3 | 2, start, end)
            if start < 0 or not BYTES <= self.kind <= INTEGERS:
                return False
            if start < end and self.kind != BYTES:
                start = self._filling(_FIRST_FIELD, start, end)
                if start < 0:
                    return False
        try:
            self.name = primitives.key_at(self.data, key, key_end)
        except UnicodeDecodeError:
            return False
        self.start, self.stop, self._next = start, end, end
        self.messages += 2 if self.kind else 1
        return True

    def count_strings(self, into: list[bytes] | None) -> int:
        """The number of values of a `bytes_list`, or -1 if it is unusual."""
        position, count = self.start, 0
        while position < self.stop:
            first = self._body(_FIRST_FIELD, position, self.stop)
            if first < 0:
                return -1
            position = self._body_end
            if into is not None:
                primitives.tick()
                into.append(primitives.bytes_at(self.data, first, position))
            count += 1
        return count

    def values(self) -> list[Any] | None:
        """Those of the current feature, or None if they are unusual."""
        if self.kind == FLOATS or self.kind == INTEGERS:
            opcode = _FLOAT if self.kind == FLOATS else _INT64
            return primitives.from_packed(opcode, self.data, self.start, self.stop)
        strings: list[bytes] = []
        return strings if self.count_strings(strings) >= 0 else None

    def _body(self, tag: int, position: int, end: int) -> int:
        """Where the body of a field with this tag starts, or -1. Sets `_body_end`."""
        if position < 0 or position + 1 >= end or self.data[position] != tag:
            return -1
        size = self.data[position + 1]
        if size >= 128:
            return self._long_body(position, end)
        self._body_end = position + 2 + size
        return position + 2 if self._body_end <= end else -1

    def _long_body(self, position: int, end: int) -> int:
        data = self.data
        size = shift = 0
        while True:
            position += 1
            # A length of over four bytes, which is 256 MiB, is unusual.
            if position >= end or shift > 21:
                return -1
            byte = data[position]
            size |= (byte & 127) << shift
            if byte < 128:
                break
            shift += 7
        self._body_end = position + 1 + size
        return position + 1 if self._body_end <= end else -1

    def _filling(self, tag: int, position: int, end: int) -> int:
        """As `_body`, for a field that must reach to `end`."""
        start = self._body(tag, position, end)
        return start if start >= 0 and self._body_end == end else -1


class RowReader:
    """A `Shortcut` that makes rows. Ask for those `taken` before each reading."""

    def __init__(self, may_wait: bool = False) -> None:
        """`may_wait` is for a pipe, where no row must be held back for the next one."""
        self._rows: list[dict[str, Any]] = []
        # Only a few rows at a time, so that Python's free lists serve them.
        self.stride = 0 if may_wait else 1 << 11
        self._scanner = Scanner()

    def taken(self) -> list[dict[str, Any]]:
        rows, self._rows = self._rows, []
        return rows

    def take(self, data: bytes, record: int) -> int:
        scanner = self._scanner
        row = {}
        scanner.begin(data)
        while scanner.advance():
            primitives.tick()
            values = scanner.values()
            if values is None:
                return 0
            row[scanner.name] = values
        if not scanner.has_ended:
            return 0
        self._rows.append(row)
        return scanner.messages
