"""The summary that suits any type: the fields that are set."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Any

from tfmodels.checks.values.shapes import shape_text
from tfmodels.descriptors.messages import ANY, SINGULAR, FieldDescriptor
from tfmodels.diagnostics.wording import count, excerpt
from tfmodels.model import Enum, Message
from tfmodels.summaries.parts import FieldSummary, Shape

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import TensorShapeProto

_LEVELS_SHOWN = 2
_ITEMS_SHOWN = 5
_BYTES_SHOWN = 25
_TEXT_SHOWN = 80
# A field that holds at most so many values, at any depth, is shown whole.
_VALUES_SHOWN = 60


def fields_of(message: Message, but: Collection[str] = ()) -> list[FieldSummary]:
    return [
        FieldSummary(
            name=field.proto_name,
            text=_field_in_words(field, value, _VALUES_SHOWN, every_item=True)
            if _is_small(field, value)
            else _field_in_words(field, value, _LEVELS_SHOWN, every_item=False),
            value=_plain(field, value),
        )
        for field, value in set_fields(message)
        if field.name not in but
    ]


def set_fields(message: Message) -> Iterator[tuple[FieldDescriptor, Any]]:
    for field in message.__descriptor__.fields:
        if field.is_set(value := getattr(message, field.name)):
            yield field, value


def chosen_field(message: Message, oneof: str) -> str:
    """The name of the member of a oneof that is set, or "empty"."""
    names = (field.proto_name for field, _ in set_fields(message) if field.oneof == oneof)
    return next(names, "empty")


def enum_name(member: Enum) -> str:
    return str(member.name or member.value)


def shape_of(shape: TensorShapeProto | None) -> Shape:
    return None if shape is None or shape.unknown_rank else [dim.size for dim in shape.dim]


def in_words(value: Any, levels: int = _LEVELS_SHOWN, *, every_item: bool = False) -> str:
    """One value of a field, on one line. Without `every_item`, long lists are only counted."""
    if isinstance(value, Enum):
        return enum_name(value)
    if isinstance(value, bytes):
        return _bytes_in_words(value)
    if isinstance(value, float):
        return f"{value:.15g}" if abs(value) >= 1e7 else f"{value:.7g}"
    if not hasattr(value, "__descriptor__"):
        return excerpt(value)
    name: str = value.__descriptor__.name
    if name == "tensorflow.TensorShapeProto":
        return shape_text(value)
    if name == ANY:
        return f"Any of {value.type_url.rpartition('/')[2]}, {count(len(value.value), 'byte')}"
    if not levels:
        return "{...}"
    members = (
        f"{field.proto_name}: {_field_in_words(field, inner, levels - 1, every_item)}"
        for field, inner in set_fields(value)
    )
    return f"{{{', '.join(members)}}}"


def _field_in_words(field: FieldDescriptor, value: Any, levels: int, every_item: bool) -> str:
    if field.cardinality == SINGULAR:
        return in_words(value, levels, every_item=every_item)
    if not every_item and (len(value) > _ITEMS_SHOWN or (field.message_type and not field.key)):
        return count(len(value), "item")
    if field.key:
        levels = levels if every_item else 0
        entries = (
            f"{excerpt(key)}: {in_words(item, levels, every_item=every_item)}"
            for key, item in value.items()
        )
        return f"{{{', '.join(entries)}}}"
    return f"[{', '.join(in_words(item, levels, every_item=every_item) for item in value)}]"


def _bytes_in_words(value: bytes) -> str:
    if len(value) <= _TEXT_SHOWN:
        text = value.decode(errors="surrogateescape")
        if text.isprintable():
            return excerpt(text)
    return f"0x{value.hex()}" if len(value) <= _BYTES_SHOWN else count(len(value), "byte")


def _is_small(field: FieldDescriptor, value: Any) -> bool:
    pending, room = [(field, value)], _VALUES_SHOWN
    for field, value in pending:  # It grows by the fields of each message.
        items = [value] if field.cardinality == SINGULAR else value.values() if field.key else value
        room -= len(items)
        if room < 0:
            return False
        if field.message_type:
            pending += (inner for item in items for inner in set_fields(item))
    return True


def _plain(field: FieldDescriptor, value: object) -> bool | int | float | str | None:
    if isinstance(value, Enum):
        return enum_name(value)
    if isinstance(value, float):
        return field.scalar.shortest(value) if math.isfinite(value) else None
    if isinstance(value, str):
        # A proto2 string may hold bytes that are no UTF-8, and JSON cannot.
        return value.encode(errors="backslashreplace").decode()
    return value if isinstance(value, int) else None
