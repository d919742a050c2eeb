"""The entry points of the binary format."""

from typing import Any

from tfmodels._pause import pause, resume
from tfmodels.codec import primitives, tables
from tfmodels.codec.binary import reader
from tfmodels.codec.binary.reader import BinaryReader
from tfmodels.codec.binary.writer import BinaryWriter
from tfmodels.codec.garbage import LARGE_INPUT
from tfmodels.codec.traversal import Traversal
from tfmodels.codec.unwritable import WRITER_FAILURES, explained
from tfmodels.descriptors.messages import MessageDescriptor, Resolver
from tfmodels.diagnostics.errors import EncodeError
from tfmodels.diagnostics.limits import MAX_MESSAGE_BYTES, TOO_LARGE
from tfmodels.diagnostics.log import Log


def read_binary(
    data: bytes,
    descriptor: MessageDescriptor,
    log: Log,
    *,
    registry: Resolver | None = None,
    opens_any: bool = False,
    into: Any = None,
    partial: bool = False,
) -> Any:
    """The message.

    Args:
        opens_any: Whether to warn of each `Any` whose payload cannot be read.
        into: A message to merge the data into. After a `Stop` it holds what was read.
        partial: Whether required fields may be missing.
    """
    table = tables.table_of(descriptor)
    message = primitives.allocate(table.cls) if into is None else into
    binary = BinaryReader(data, log, registry or descriptor.registry, opens_any)
    binary.is_partial = partial
    is_paused = len(data) >= LARGE_INPUT and pause()
    try:
        binary.read(table, message, 0)
    finally:
        if is_paused:
            resume()
    return message


def write_binary(message: Any, partial: bool = False) -> bytes:
    """The message in binary. With `partial` it may lack required fields."""
    descriptor = message.__descriptor__
    writer = BinaryWriter(descriptor.registry, partial)
    try:
        data = writer.write(message, tables.table_of(descriptor))
    except WRITER_FAILURES as failure:
        raise explained(failure, message, Log(), is_partial=partial) from None
    if len(data) > MAX_MESSAGE_BYTES:
        log = Log()
        log.error("too-large", None, f"{TOO_LARGE}; this one has {len(data):,} bytes")
        raise EncodeError(log.findings())
    return data


def open_any(message: Any, log: Log, *, registry: Resolver | None = None, depth: int = 0) -> Any:
    """The message inside an `Any` that stands at `depth`, or else the reason as a str."""
    outer = Traversal(log, registry or message.__descriptor__.registry)
    try:
        return reader.open_any(outer, message.__dict__, depth, False)
    finally:
        outer.finish()
