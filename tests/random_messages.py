"""Random messages of any type, built with Google's classes from the descriptor alone."""

import math
import struct

from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message_factory import GetMessageClass

from tests.oracle import google_class

_BITS = {
    Field.CPPTYPE_INT32: (-(2**31), 2**31 - 1),
    Field.CPPTYPE_INT64: (-(2**63), 2**63 - 1),
    Field.CPPTYPE_UINT32: (0, 2**32 - 1),
    Field.CPPTYPE_UINT64: (0, 2**64 - 1),
}
_STRINGS = [
    "",
    "a",
    "ab",
    "T",
    "Tidx",
    "x/y:0",
    "~/",
    "é世😀",
    "\"'\\\n\t",
    "\0\x1b\x7f\x85",
    "# {",
]
_PAYLOADS = ["tensorflow.KernelDef", "google.protobuf.Duration", "google.protobuf.Any"]


def random_message(name, rng, depth=3):
    message = google_class(name)()
    _fill(message, rng, depth)
    return message


def is_map(field):
    return field.message_type is not None and field.message_type.GetOptions().map_entry


def is_repeated(field):
    holder = GetMessageClass(field.containing_type)()
    return hasattr(getattr(holder, field.name), "sort") and not is_map(field)


def _fill(message, rng, depth):
    name = message.DESCRIPTOR.full_name
    if name in _WELL_KNOWN:
        _WELL_KNOWN[name](message, rng, depth)
        return
    fields = message.DESCRIPTOR.fields
    for field in fields:
        if rng.random() > max(0.3, 3 / len(fields)) or (field.message_type and depth <= 0):
            continue
        holder = getattr(message, field.name)
        if is_map(field):
            key_field, value_field = field.message_type.fields
            for _ in range(rng.randint(1, 3)):
                key = _scalar(key_field, rng)
                if value_field.message_type:
                    _fill(holder[key], rng, depth - 1)
                else:
                    holder[key] = _scalar(value_field, rng)
        elif is_repeated(field):
            for _ in range(rng.randint(1, 3)):
                if field.message_type:
                    _fill(holder.add(), rng, depth - 1)
                else:
                    holder.append(_scalar(field, rng))
        elif field.message_type:
            holder.SetInParent()
            _fill(holder, rng, depth - 1)
        else:
            setattr(message, field.name, _scalar(field, rng))


def _scalar(field, rng):
    if field.cpp_type in _BITS:
        low, high = _BITS[field.cpp_type]
        return rng.choice([0, 1, 127, 128, low, high, max(low, -1), rng.randint(low, high)])
    if field.cpp_type in (Field.CPPTYPE_FLOAT, Field.CPPTYPE_DOUBLE):
        code = "f" if field.cpp_type == Field.CPPTYPE_FLOAT else "d"
        (any_bits,) = struct.unpack(code, rng.randbytes(struct.calcsize(code)))
        # Google's JSON parser refuses the largest float, and only binary keeps a NaN's payload.
        any_bits = 1.5 if math.isnan(any_bits) or 3.4e38 < abs(any_bits) < 3.5e38 else any_bits
        return rng.choice([0.0, -0.0, 0.1, 3.0, math.inf, -math.inf, math.nan, any_bits, any_bits])
    if field.enum_type:
        unnamed = [] if field.enum_type.is_closed else [9999, -7]
        return rng.choice([value.number for value in field.enum_type.values] + unnamed)
    if field.type == Field.TYPE_BOOL:
        return rng.random() < 0.5
    if field.type == Field.TYPE_BYTES:
        return rng.randbytes(rng.choice([0, 1, 2, 3, 7, 130]))
    return rng.choice(_STRINGS)


def _any(message, rng, depth):
    if depth > 0:
        message.Pack(random_message(rng.choice(_PAYLOADS), rng, depth - 1), deterministic=True)


def _duration(message, rng, depth):
    sign = rng.choice([1, -1])
    message.seconds = sign * rng.choice([0, 1, 315_576_000_000])
    message.nanos = sign * rng.choice([0, 45_408, 5_000, 7_000_000, 999_999_999])


def _timestamp(message, rng, depth):
    message.seconds = rng.choice([0, -1, 1_700_000_000, -62_135_596_800, 253_402_300_799])
    message.nanos = rng.choice([0, 1, 5_000, 999_999_999])


def _value(message, rng, depth):
    kind = rng.randrange(6 if depth > 0 else 4)
    if kind >= 4:
        inner = message.struct_value if kind == 4 else message.list_value
        inner.SetInParent()
        _fill(inner, rng, depth - 1)
    else:
        member = ("null_value", "number_value", "string_value", "bool_value")[kind]
        setattr(message, member, (0, 2.5, rng.choice(_STRINGS), False)[kind])


_WELL_KNOWN = {
    "google.protobuf.Any": _any,
    "google.protobuf.Duration": _duration,
    "google.protobuf.FieldMask": lambda mask, rng, _: mask.paths.extend(
        ["a.b_c", "d"][: rng.randrange(3)]
    ),
    "google.protobuf.Timestamp": _timestamp,
    "google.protobuf.Value": _value,
}
