"""Writing binary for messages that have no unknown fields and are of the generated classes."""

import functools
from collections.abc import Iterator

from tfmodels.model.fast.specialiser import Specialiser, indented
from tfmodels.model.layout import MAP, REPEATED, Field, Layout
from tfmodels.model.scalars import BYTES, STRING, VARINT
from tfmodels.model.varints import encode_varint
from tfmodels.model.wire_values import encode_packed, encode_scalar, in_wire_order


class _Tagged(dict[int, bytes]):
    """A tag and then a varint. Small ones are kept, since they are most of them."""

    def __init__(self, tag: bytes) -> None:
        self._tag = tag

    def __missing__(self, number: int) -> bytes:
        encoded = self._tag + encode_varint(number)
        if -1 <= number < 512:
            self[number] = encoded
        return encoded


_tagged = functools.cache(_Tagged)


def _body(layout: Layout) -> Iterator[str]:
    yield "parts = []"
    yield from WRITER.each_set_field(layout, _field)
    yield "return b''.join(parts)"


def _field(field: Field, variable: str) -> Iterator[str]:
    if field.shape == MAP:
        yield from _map(field, variable)
    elif field.shape == REPEATED:
        if field.scalar:
            yield f"{WRITER.constant(field.scalar.check_all)}({variable})"
        if field.packed:
            encode = WRITER.constant(functools.partial(encode_packed, field.scalar))
            yield f"parts += {field.tag!r}, {encode}({variable})"
        else:
            yield f"for item in {variable}:"
            yield f"    parts += {_pieces(field, 'item')}"
    else:
        yield f"parts += {_pieces(field, variable)}"


def _map(field: Field, variable: str) -> Iterator[str]:
    key, value = field.entry.fields
    if field.scalar:
        yield f"{WRITER.constant(field.scalar.check_all)}(list({variable}.values()))"
    yield f"for key in {WRITER.constant(functools.partial(in_wire_order, field.key))}({variable}):"
    entry = f"{_pieces(key, 'key')} {_pieces(value, f'{variable}[key]', levels=2)}"
    head = WRITER.constant(_tagged(field.tag))
    yield indented([f"entry = b''.join(({entry}))", f"parts += {head}[len(entry)], entry"])


def _pieces(field: Field, value: str, levels: int = 1) -> str:
    """The bytes of the tag and one value, each piece followed by a comma."""
    scalar, head = field.scalar, WRITER.constant(_tagged(field.tag))
    if field.layout:
        body = f"{WRITER.function(field.layout)}({value}, room - {levels})"
    elif scalar is STRING:
        body = f"{value}.encode()"
    elif scalar is BYTES:
        body = value
    elif scalar.wire_type == VARINT and not getattr(scalar, "is_zigzag", False):
        return f"{head}[{value}],"
    else:
        encode = WRITER.constant(functools.partial(encode_scalar, scalar))
        return f"{field.tag!r}, {encode}({value}),"
    return f"{head}[len(body := {body})], body,"


WRITER = Specialiser("message", _body)
