"""Writing the binary format: fields by number, map entries by key, unknown fields last."""

from typing import Any

from tfmodels.model.fast.specialiser import GAVE_UP
from tfmodels.model.fast.wire_writing import WRITER
from tfmodels.model.layout import MAP, REPEATED, UNKNOWN_FIELDS, Field, Layout
from tfmodels.model.limits import MAX_DEPTH
from tfmodels.model.varints import encode_varint
from tfmodels.model.wire_values import encode_packed, encode_scalar, in_wire_order


def write_wire(message: Any, layout: Layout) -> bytes:
    """Call through `writing.write`, which explains what goes wrong here."""
    data: bytes = WRITER.run(layout, message, MAX_DEPTH)
    return _message(message, layout, 0) if data is GAVE_UP else data


def _message(message: Any, layout: Layout, depth: int) -> bytes:
    if depth > MAX_DEPTH or not isinstance(message, layout.cls):
        raise TypeError
    values = message.__dict__
    parts: list[bytes] = []
    for field in layout.fields:
        value = values.get(field.name)
        if value is None or not field.is_set(value):
            continue
        if field.shape == MAP:
            parts += _entries(field, value, depth + 1)
            continue
        if field.shape == REPEATED and field.scalar:
            field.scalar.check_all(value)
        if field.packed:
            parts += field.tag, encode_packed(field.scalar, value)
        else:
            for item in value if field.shape == REPEATED else (value,):
                parts += _tagged(field, item, depth)
    parts.append(values.get(UNKNOWN_FIELDS, b""))
    return b"".join(parts)


def _entries(field: Field, entries: dict[Any, Any], depth: int) -> list[bytes]:
    if depth > MAX_DEPTH:
        raise TypeError
    if field.scalar:
        field.scalar.check_all(list(entries.values()))
    key_field, value_field = field.entry.fields
    parts: list[bytes] = []
    for key in in_wire_order(field.key, entries):
        entry = b"".join(_tagged(key_field, key, depth) + _tagged(value_field, entries[key], depth))
        parts += field.tag, encode_varint(len(entry)), entry
    return parts


def _tagged(field: Field, value: Any, depth: int) -> tuple[bytes, ...]:
    if field.scalar:
        return field.tag, encode_scalar(field.scalar, value)
    body = _message(value, field.layout, depth + 1)
    return field.tag, encode_varint(len(body)), body
