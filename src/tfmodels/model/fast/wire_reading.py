"""Reading binary that has no damage, no unknown field, no Any and nothing to merge."""

import functools
import struct
from collections.abc import Iterator

from tfmodels.model.fast.specialiser import (
    Specialiser,
    give_up_if,
    indented,
    no_members_yet,
    only_member,
)
from tfmodels.model.layout import ANY, MAP, REPEATED, Field, Layout
from tfmodels.model.scalars import BYTES, STRING, VARINT
from tfmodels.model.varints import decode_varint
from tfmodels.model.wire_values import decode_packed

_PAYLOAD = "data[position : (position := position + size)]"


def _body(layout: Layout) -> Iterator[str]:
    if layout.name == ANY:
        yield "raise ValueError"
    yield from READER.new_message(layout)
    yield from no_members_yet(layout)
    yield "while position < end:"
    yield indented(_any_field(layout))
    # A field that ran past the end is noticed only here.
    yield give_up_if("position != end")
    yield "return message"


def _any_field(layout: Layout) -> Iterator[str]:
    yield "tag = data[position]"
    for field in layout.fields:
        more = f" and data.startswith({field.tag!r}, position)" if len(field.tag) > 1 else ""
        yield f"if tag == {field.tag[0]}{more}:"
        yield indented([*_field(field), "continue"])
    yield "raise ValueError"


def _field(field: Field) -> Iterator[str]:
    target, is_held = f"values[{field.name!r}]", f"{field.name!r} in values"
    yield from only_member(field)
    if field.shape == MAP:
        key, value = field.entry.fields
        yield from _varint(field)
        yield "entry_end = position + size"
        yield give_up_if(f"data[position] != {key.tag[0]}")
        yield from _value(key, "key = {}")
        yield give_up_if(f"data[position] != {value.tag[0]}")
        yield f"if not {is_held}: {target} = {{}}"
        yield from _value(value, f"{target}[key] = {{}}", levels=2)
        yield give_up_if("position != entry_end")
    elif field.packed:
        yield from _varint(field)
        decode = READER.constant(functools.partial(decode_packed, field.scalar))
        yield give_up_if(is_held)
        yield f"{target} = [*{decode}({_PAYLOAD})]"
    elif field.shape == REPEATED:
        yield f"if not {is_held}: {target} = []"
        yield from _value(field, f"{target}.append({{}})")
    else:
        if field.layout and not field.oneof:
            yield give_up_if(is_held)
        yield from _value(field, f"{target} = {{}}")


def _value(field: Field, store: str, levels: int = 1) -> Iterator[str]:
    """Read the tag and one value, and put the value where `store` has its braces."""
    scalar = field.scalar
    if scalar and scalar.code and scalar.wire_type != VARINT:
        fixed = struct.Struct("<" + scalar.code)
        unpack = READER.constant(fixed.unpack_from)
        yield store.format(f"{unpack}(data, position + {len(field.tag)})[0]")
        yield f"position += {len(field.tag) + fixed.size}"
        return
    yield from _varint(field)
    if field.layout:
        read = READER.function(field.layout)
        yield store.format(
            f"{read}(data, position, (position := position + size), budget, room - {levels})"
        )
    elif scalar is STRING:
        yield store.format(f"{_PAYLOAD}.decode()")
    elif scalar is BYTES:
        yield store.format(_PAYLOAD)
    else:
        small, convert = READER.constant(scalar.small_numbers), READER.constant(scalar.from_varint)
        yield store.format(f"{small}[size] if size < 128 else {convert}(size)")


def _varint(field: Field) -> Iterator[str]:
    """Step over the tag, and read the number or length after it into `size`."""
    yield f"size = data[position + {len(field.tag)}]"
    yield f"position += {len(field.tag) + 1}"
    decode = READER.constant(decode_varint)
    yield f"if size > 127: size, position = {decode}(data, position - 1, end)"


READER = Specialiser("data, position, end, budget", _body)
