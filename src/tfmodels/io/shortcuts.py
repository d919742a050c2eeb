"""Letting the usual records of a file pass by the general reader."""

from collections.abc import Iterator
from typing import Any, Protocol

from tfmodels.formats.framing import Record


class Shortcut(Protocol):
    """Deals with the usual records of a file of Examples, without making messages.

    Attributes:
        stride: After it has taken so many bytes, a reading without a message lets the caller act.
    """

    stride: int

    def take(self, data: bytes, record: int) -> int:
        """The number of messages in the record, or 0 to leave it to the general reader."""


class Sieve:
    """Offers each record to a shortcut. Iterating gives those that it leaves, and None at a stride.

    Attributes:
        index: The number of the latest record.
        messages_left: What remains of the limit on messages. The general reader counts it down too.
    """

    def __init__(self, records: Iterator[Record], shortcut: Any, messages_left: int) -> None:
        self._records, self.index, self.messages_left = records, -1, messages_left
        self._take = None if shortcut is None else shortcut.take
        self._stride = 0 if shortcut is None else shortcut.stride

    def __iter__(self) -> "Sieve":
        return self

    def __next__(self) -> Record | None:
        return self._next_left()

    def _next_left(self) -> Record | None:
        """This is a method of its own, since a .pxd file cannot type variables in `__next__`."""
        taken = 0
        for record in self._records:
            self.index += 1
            data = record[0]
            # Each message but the outermost takes up two bytes, so this cannot pass the limit.
            may_take = self._take is not None and len(data) < self.messages_left
            messages = self._take(data, self.index) if may_take else 0  # type: ignore[misc]
            if not messages:
                return record
            self.messages_left -= messages
            taken += len(data) + 1
            if taken > self._stride:
                return None
        raise StopIteration
