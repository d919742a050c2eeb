"""Writing the binary format: fields by number, map entries by key, unknown fields last."""

import struct
from typing import Any

from tfmodels.model.enums import EnumScalar
from tfmodels.model.layout import REPEATED, SINGLE, UNKNOWN_FIELDS, Field, Layout
from tfmodels.model.limits import MAX_DEPTH
from tfmodels.model.scalars import BYTES, STRING, VARINT, Integer, Scalar
from tfmodels.model.varints import LONG_RUN, ONE_BYTE, encode_long_run, encode_varint


def write_wire(message: Any, layout: Layout, depth: int = 0) -> bytes:
    """Call through `writing.write`, which explains what goes wrong here."""
    if depth > MAX_DEPTH or (
        type(message) is not layout.cls and not isinstance(message, layout.cls)
    ):
        raise TypeError
    values = message.__dict__
    parts: list[bytes] = []
    for field in layout.fields:
        value = values[field.name]
        if value is None or (field.omits_falsy and not value):
            continue
        if field.shape == SINGLE:
            if field.layout:
                body = write_wire(value, field.layout, depth + 1)
            elif field.scalar is STRING:
                body = value.encode()
            elif field.scalar is BYTES:
                body = value
            else:
                if not field.has_signed_zero or field.is_set(value):
                    parts += field.tag, _scalar(field.scalar, value)
                continue
            size = len(body)
            parts += field.tag, ONE_BYTE[size] if size < 128 else encode_varint(size), body
        elif field.shape != REPEATED:
            _write_map(field, value, parts, depth + 1)
        elif field.layout:
            for item in value:
                body = write_wire(item, field.layout, depth + 1)
                size = len(body)
                parts += field.tag, ONE_BYTE[size] if size < 128 else encode_varint(size), body
        else:
            field.scalar.check_all(value)
            if field.packed:
                parts += field.tag, _packed(field.scalar, value)
            else:
                for item in value:
                    parts += field.tag, _scalar(field.scalar, item)
    if UNKNOWN_FIELDS in values:
        parts.append(values[UNKNOWN_FIELDS])
    return b"".join(parts)


def _write_map(field: Field, entries: dict[Any, Any], parts: list[bytes], depth: int) -> None:
    if depth > MAX_DEPTH:
        raise TypeError
    key_field, value_field = field.entry.fields
    keys = sorted(entries, key=_longer_first) if field.key is STRING else sorted(entries, reverse=True)
    field.key.check_all(keys)
    if field.scalar:
        field.scalar.check_all(list(entries.values()))
    for key in keys:
        head = key_field.tag + _scalar(field.key, key) + value_field.tag
        if field.scalar:
            body = _scalar(field.scalar, entries[key])
        else:
            body = write_wire(entries[key], field.layout, depth + 1)
            head += encode_varint(len(body))
        parts += field.tag, encode_varint(len(head) + len(body)), head, body


def _scalar(scalar: Scalar, value: Any) -> bytes:
    """One value, without its tag."""
    if scalar is STRING or scalar is BYTES:
        body: bytes = value.encode() if scalar is STRING else value
        return encode_varint(len(body)) + body
    if scalar.wire_type != VARINT:
        return struct.pack("<" + scalar.code, value)
    if type(scalar) is Integer and scalar.is_zigzag:
        value = value << 1 ^ value >> 63
    return encode_varint(value)


def _packed(scalar: Scalar, numbers: list[Any]) -> bytes:
    if scalar.wire_type != VARINT:
        run = struct.pack(f"<{len(numbers)}{scalar.code}", *numbers)
    elif len(numbers) >= LONG_RUN and not isinstance(scalar, EnumScalar):
        return encode_long_run(scalar.name, numbers)
    else:
        run = b"".join([_scalar(scalar, number) for number in numbers])
    return encode_varint(len(run)) + run


def _longer_first(key: str) -> str:
    """Google's Python order, in which TensorFlow saves models: `Tidx` comes before `T`."""
    return key + "\U0010ffff"
