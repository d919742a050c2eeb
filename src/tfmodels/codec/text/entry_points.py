"""The entry points of the text format."""

from typing import Any, TypeAlias

from tfmodels._pause import pause, resume
from tfmodels.codec.garbage import LARGE_INPUT
from tfmodels.codec.tables import table_of
from tfmodels.codec.text import syntax
from tfmodels.codec.text.reader import TextReader
from tfmodels.codec.text.writer import TextWriter
from tfmodels.codec.unwritable import WRITER_FAILURES, explained
from tfmodels.descriptors.messages import MessageDescriptor, Resolver
from tfmodels.descriptors.registry import CATALOG
from tfmodels.diagnostics.log import Log

# Where each member of a container begins in the text, by the container's id.
Places: TypeAlias = dict[int, dict[Any, int]]


def read_text(
    data: bytes,
    descriptor: MessageDescriptor | None,
    log: Log,
    *,
    registry: Resolver | None = None,
    ignore_unknown: bool = False,
    places: Places | None = None,
) -> Any:
    """The message. With no descriptor only the syntax is checked. `places` is filled if given."""
    registry = registry or (descriptor.registry if descriptor else CATALOG)
    reader = TextReader(syntax.decode(data, log), log, registry, ignore_unknown, places)
    is_paused = len(data) >= LARGE_INPUT and pause()
    try:
        return reader.read(table_of(descriptor) if descriptor else None)
    finally:
        if is_paused:
            resume()


def write_text(
    message: Any, log: Log, *, registry: Resolver | None = None, show_unknown: bool = False
) -> bytes:
    """The message as text. `show_unknown` prints unknown fields by number."""
    descriptor = message.__descriptor__
    writer = TextWriter(log, registry or descriptor.registry, show_unknown)
    try:
        writer.message(message, table_of(descriptor), 0)
        return writer.out.data()
    except WRITER_FAILURES as failure:
        raise explained(failure, message, log) from None
    finally:
        writer.finish()


def position_in_text(message: Any, keys: list[str], places: Places) -> int:
    """Where the deepest part of a path that stands in the text begins."""
    position, value = 0, message
    for key in keys:
        member: Any = key
        if hasattr(value, "__descriptor__"):
            field = value.__descriptor__.by_json_key.get(key)
            value, member = value.__dict__, field and field.name
        elif key.lstrip("-").isdecimal() and key not in places.get(id(value), ()):
            member = int(key)
        if member not in places.get(id(value), ()):
            break
        position = places[id(value)][member]
        # A field can stand in the text and be unset, as with an enum name that was ignored.
        value = value.get(member) if isinstance(value, dict) else value[member]
    return position
