"""`dumps`, `dump` and `write_records`."""

import os
from collections.abc import Iterable, Iterator
from typing import IO

from tfmodels.descriptors.registry import Registry
from tfmodels.diagnostics.errors import warn_of
from tfmodels.diagnostics.log import Log
from tfmodels.formats import RECORD_FORMATS, Format, require_format
from tfmodels.formats.compression import Compression
from tfmodels.formats.style import PLAIN, Style
from tfmodels.io.atomic import write_file
from tfmodels.model import Message
from tfmodels.model.lookup import as_model
from tfmodels.recognition.formats import format_for_name


def dumps(
    message: Message,
    format: str,
    *,
    indent: int | None = None,
    proto_names: bool = False,
    defaults: bool = False,
    show_unknown: bool = False,
    registry: Registry | None = None,
) -> bytes:
    """Write a message. The same message always gives the same bytes.

    Args:
        message: One of ours, or of Google's class for a type in the registry.
        format: A key of `FORMATS`. A format of records gives one record.
        indent: Lays JSON out, with this many spaces a level.
        proto_names: Whether JSON and YAML get the names of the .proto file, not camelCase ones.
        defaults: Whether JSON and YAML also get the zero and empty fields that have no presence.
        show_unknown: Whether text gets unknown fields by number. It then cannot be read back.
        registry: Where to find the type of each `Any`. By default, in the message's own.

    Returns:
        The bytes. What the format cannot hold issues a `DataLossWarning`.

    Raises:
        EncodeError: If the message has no form in this format.
    """
    style = PLAIN
    if indent is not None or proto_names or defaults or show_unknown or registry:
        style = Style(
            indent=indent,
            proto_names=proto_names,
            defaults=defaults,
            show_unknown=show_unknown,
            registry=registry,
        )
    return _encoded(message, require_format(format), style)


def dump(
    message: Message,
    path: str | os.PathLike[str] | IO[bytes],
    *,
    format: str | None = None,
    indent: int | None = None,
    proto_names: bool = False,
    defaults: bool = False,
    registry: Registry | None = None,
) -> None:
    """Write a message to a file, as `write_file` does. The other arguments are those of `dumps`.

    Args:
        path: The file, or an open binary stream. The name gives the format if that is left out,
            and for a file the compression.

    Raises:
        EncodeError: If the message has no form in the format.
        OSError: If the file cannot be written.
        ValueError: If neither `format` nor the name tells the format.
    """
    format = format or format_for_name(_name_of(path))
    if format is None:
        what = f"the name {name!r}" if (name := _name_of(path)) else "the stream"
        raise ValueError(f"{what} does not tell the format; give `format`")
    style = Style(indent=indent, proto_names=proto_names, defaults=defaults, registry=registry)
    write_file(path, [_encoded(message, require_format(format), style)])


def write_records(
    path: str | os.PathLike[str] | IO[bytes],
    messages: Iterable[Message],
    *,
    format: str | None = None,
    compression: Compression | None = None,
    proto_names: bool = False,
    defaults: bool = False,
    registry: Registry | None = None,
) -> int:
    """Stream messages to a file, as `write_file` does. The other arguments are those of `dumps`.

    Args:
        path: The file, or an open binary stream. The suffix `.jsonl` means JSON Lines. For a file,
            `.gz` means gzip, and `.zlib` or `.zz` zlib.
        messages: The messages.
        format: "tfrecord", which is the default, "jsonl" or "delimited".
        compression: "gzip" or "zlib", whatever the suffix.

    Returns:
        The number of records.

    Raises:
        EncodeError: If a message has no form in the format.
        OSError: If the file cannot be written.
    """
    if format is None:
        named = format_for_name(_name_of(path))
        format = named if named in RECORD_FORMATS else "tfrecord"
    chosen = require_format(format, RECORD_FORMATS)
    style = Style(proto_names=proto_names, defaults=defaults, registry=registry)
    written = 0

    def chunks() -> Iterator[bytes]:
        nonlocal written
        for message in messages:
            yield _encoded(message, chosen, style, written)
            written += 1

    write_file(path, chunks(), compression=compression)
    return written


def _name_of(path: str | os.PathLike[str] | IO[bytes]) -> str:
    """Empty for a stream that has none."""
    name = path if isinstance(path, str | os.PathLike) else getattr(path, "name", None)
    return os.fspath(name) if isinstance(name, str | os.PathLike) else ""


def _encoded(message: Message, format: Format, style: Style, record: int | None = None) -> bytes:
    log = Log()
    data = format.write(as_model(message, style.registry), log, style)
    if log.items:
        losses = [loss.model_copy(update={"record": record}) for loss in log.findings()]
        warn_of(losses, stacklevel=3)
    return data
