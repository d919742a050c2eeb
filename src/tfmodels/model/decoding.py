"""Reading bytes and streams, for the methods of `Message`."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import betterproto2

from tfmodels.codec import ObjectWithRepeats, paused_for, read_binary
from tfmodels.diagnostics.errors import DecodeError, warn_of
from tfmodels.diagnostics.limits import MAX_MESSAGE_BYTES, TOO_LARGE
from tfmodels.diagnostics.log import Log, Stop
from tfmodels.diagnostics.paths import Path

if TYPE_CHECKING:
    from _typeshed import SupportsRead

_CHUNK = 1 << 24


class EndOfStream(DecodeError, EOFError):
    """A stream of size-delimited messages has ended cleanly. Users catch it as `EOFError`."""


@contextlib.contextmanager
def decoding(size: int = 0) -> Iterator[Log]:
    """A log for one read. Errors in it raise `DecodeError`, and losses warn."""
    log = Log()
    with contextlib.suppress(Stop), paused_for(size):
        yield log
    if log.failed:
        raise DecodeError(log.findings())
    if log.items:
        warn_of(log.findings(only_losses=True), stacklevel=4)


def as_bytes(data: Any) -> bytes:
    """A lone surrogate is let through, for the reader to refuse with its place."""
    if isinstance(data, str):
        return data.encode(errors="surrogatepass")
    try:
        return data if type(data) is bytes else bytes(memoryview(data))
    except TypeError:
        hint = "; give its JSON text" if isinstance(data, dict | list) else ""
        raise TypeError(f"expected bytes or text, not {type(data).__name__}{hint}") from None


def parse_partial(model: Any, data: bytes, into: Any = None) -> Any:
    """A message of the generated class, which may lack required fields. Raises `DecodeError`."""
    with decoding() as log:
        return read_binary(data, model.__descriptor__, log, into=into, partial=True)


def read_from(stream: "SupportsRead[bytes]", size: int | None) -> bytes:
    """The rest of the stream, or `size` bytes, or as many as the stream declares.

    Raises:
        EndOfStream: If a size is to be read, and the stream has ended.
        DecodeError: If it is cut short.
    """
    if size is None:
        return stream.read()
    with decoding() as log:
        if size == betterproto2.SIZE_DELIMITED:
            size = _declared_size(stream, log)
        if size > MAX_MESSAGE_BYTES:
            log.stop("too-large", None, TOO_LARGE)
        # In chunks: a pipe gives less than it is asked for, and a false size must cost no memory.
        data = bytearray()
        while len(data) < size and (chunk := stream.read(min(size - len(data), _CHUNK))):
            data += chunk
        if len(data) < size:
            log.stop("damaged", None, f"{size:,} bytes declared, {len(data):,} left", 0)
    return bytes(data)


def _declared_size(stream: "SupportsRead[bytes]", log: Log) -> int:
    first = stream.read(1)
    if not first:
        log.error("empty-input", None, "the stream has no more messages")
        raise EndOfStream(log.findings())
    try:
        higher = betterproto2.load_varint(stream)[0] if first[0] & 0x80 else 0
    except (EOFError, ValueError):
        log.stop("damaged", None, "the size before the message is cut short or damaged", 0)
    return higher << 7 | first[0] & 0x7F


def log_repeated_keys(document: Any, log: Log) -> None:
    """Log the keys that stood twice in parsed JSON, for when our reader does not go through it."""
    pending: list[tuple[Any, Path, int]] = [(document, None, 0)]
    for value, path, depth in pending:
        if depth > 2 * log.limits.depth:
            log.stop_too_deep(path)
        if isinstance(value, ObjectWithRepeats):
            value.log_repeats(log, path)
        if isinstance(value, dict | list):
            items = value.items() if isinstance(value, dict) else enumerate(value)
            pending += [
                (item, (path, key), depth + 1)
                for key, item in items
                if isinstance(item, dict | list)
            ]
