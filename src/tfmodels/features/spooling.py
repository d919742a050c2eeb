"""Rows as records in which each column has one kind.

A late row can change a column's kind, so the records wait in a temporary file until all are known.
"""

import io
import struct
import tempfile
from collections.abc import Iterator
from typing import IO, Any, Self

from tfmodels.codec import read_binary
from tfmodels.descriptors.registry import CATALOG
from tfmodels.diagnostics.limits import MAX_MESSAGE_BYTES, TOO_LARGE
from tfmodels.diagnostics.log import Log
from tfmodels.features.cells import RowError
from tfmodels.features.reader import RowReader
from tfmodels.features.values import EXAMPLE, SEQUENCE_EXAMPLE, row_of
from tfmodels.features.writer import RowWriter

_HELD_IN_MEMORY = 1 << 23
_BATCH_BYTES = 1 << 16
_COUNT = struct.Struct("<Q")


class Spool:
    """Takes rows, and then gives their records. Close it, as with `with`.

    Args:
        folder: Where the records wait, if they are many. By default, the system's place for that.
    """

    def __init__(self, writer: RowWriter, folder: str | None = None) -> None:
        self._writer, self._folder = writer, folder
        self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    @property
    def type_name(self) -> str:
        return SEQUENCE_EXAMPLE if self._writer.is_sequence else EXAMPLE

    def add(self, row: dict[Any, Any], number: int) -> None:
        """Raises `RowError`, with `number` as its row."""
        try:
            data = self._writer.encode(row)
        except RowError as error:
            error.row = number
            raise
        self._records.append(data)
        self._numbers.append(number)
        self._held += len(data)
        if self._held > _BATCH_BYTES:
            if len(data) > MAX_MESSAGE_BYTES:
                raise RowError(next(iter(row)), f"its row is too large: {TOO_LARGE}", number)
            self._flush()

    def settle(self) -> None:
        """Call this after the last row. Raises `RowError` for a row that no longer fits."""
        self._flush()
        if self._writer.is_unsettled:
            with self._file as earlier:
                self._start()
                for records, numbers in _batches(earlier):
                    for data, number in zip(records, numbers, strict=True):
                        self.add(self._row(data), number)
            self._flush()

    def batches(self) -> Iterator[tuple[list[bytes], tuple[int, ...]]]:
        """The records, a few at a time, with the numbers of their rows."""
        return _batches(self._file)

    def message(self, data: bytes) -> Any:
        return read_binary(data, CATALOG.find_class(self.type_name).__descriptor__, Log())

    def _row(self, data: bytes) -> dict[str, Any]:
        reader = RowReader()
        return reader.taken()[0] if reader.take(data, 0) else row_of(self.message(data))

    def _start(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_HELD_IN_MEMORY, dir=self._folder)  # noqa: SIM115
        self._records: list[bytes] = []
        self._numbers: list[int] = []
        self._held = 0

    def _flush(self) -> None:
        """A batch is its count, the numbers and sizes of its records, and the records."""
        count = len(self._records)
        head = struct.pack(f"<{1 + 2 * count}Q", count, *self._numbers, *map(len, self._records))
        self._file.write(b"".join([head, *self._records]))
        self._records, self._numbers, self._held = [], [], 0


def _batches(file: IO[bytes]) -> Iterator[tuple[list[bytes], tuple[int, ...]]]:
    file.seek(0)
    while head := file.read(_COUNT.size):
        (count,) = _COUNT.unpack(head)
        numbers = struct.unpack(f"<{2 * count}Q", file.read(2 * count * _COUNT.size))
        sizes = numbers[count:]
        yield list(map(io.BytesIO(file.read(sum(sizes))).read, sizes)), numbers[:count]
