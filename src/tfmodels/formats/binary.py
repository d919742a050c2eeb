"""The binary format. Its engine is in `model`, since betterproto's methods need it too."""

from typing import Any

from tfmodels.formats.reading import Reading
from tfmodels.model.layout import Layout
from tfmodels.model.log import Log
from tfmodels.model.wire_reader import WireReader
from tfmodels.model.writing import to_wire


def read(reading: Reading, layout: Layout) -> None:
    reader = WireReader(reading.data, reading.log, opens_any=True)
    try:
        reading.message = reader.read(layout)
    finally:
        reading.unknown_bytes = reader.unknown_bytes


def write(message: Any, log: Log) -> bytes:
    return to_wire(message)
