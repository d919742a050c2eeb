"""Scalars, packed runs and the order of map keys in the binary format."""

import struct
from collections.abc import Iterable
from typing import Any

from tfmodels.model.enums import EnumScalar
from tfmodels.model.scalars import BYTES, STRING, VARINT, Integer, Scalar
from tfmodels.model.varints import decode_long_run, decode_varint, encode_long_run, encode_varint
from tfmodels.model.wording import count

# From this length on, a packed run repays the call into Google's C code.
_LONG_RUN = 256


def encode_scalar(scalar: Scalar, value: Any) -> bytes:
    """One value, without its tag."""
    if scalar is STRING or scalar is BYTES:
        body: bytes = value.encode() if scalar is STRING else value
        return encode_varint(len(body)) + body
    if scalar.wire_type != VARINT:
        return struct.pack("<" + scalar.code, value)
    if type(scalar) is Integer and scalar.is_zigzag:
        value = value << 1 ^ value >> 63
    return encode_varint(value)


def encode_packed(scalar: Scalar, numbers: list[Any]) -> bytes:
    """A packed run, with its length in front."""
    if scalar.wire_type != VARINT:
        run = struct.pack(f"<{len(numbers)}{scalar.code}", *numbers)
    elif len(numbers) >= _LONG_RUN and not isinstance(scalar, EnumScalar):
        return encode_long_run(scalar.name, numbers)
    elif type(scalar) is Integer and scalar.is_zigzag:
        run = b"".join([encode_scalar(scalar, number) for number in numbers])
    else:
        run = b"".join(map(encode_varint, numbers))
    return encode_varint(len(run)) + run


def decode_packed(scalar: Scalar, run: bytes) -> Iterable[Any]:
    """Raises `ValueError`."""
    if scalar.wire_type != VARINT:
        width = struct.calcsize("<" + scalar.code)
        length, rest = divmod(len(run), width)
        if rest:
            raise ValueError(f"{count(len(run), 'byte')} cannot be a list of {width}-byte numbers")
        return struct.unpack(f"<{length}{scalar.code}", run)
    if run.isascii():
        return map(scalar.small_numbers.__getitem__, run)
    if len(run) >= _LONG_RUN and not isinstance(scalar, EnumScalar):
        return decode_long_run(scalar.name, run)
    numbers, position, end = [], 0, len(run)
    while position < end:
        number, position = decode_varint(run, position, end)
        numbers.append(number)
    return map(scalar.from_varint, numbers)


def in_wire_order(key_type: Scalar, entries: dict[Any, Any]) -> list[Any]:
    """The order of Google's Python library, in which TensorFlow saves models."""
    keys = list(entries)
    key_type.check_all(keys)
    if key_type is STRING:
        keys.sort(key="{}\U0010ffff".format)  # `Tidx` comes before `T`.
    else:
        keys.sort(reverse=True)
    return keys
