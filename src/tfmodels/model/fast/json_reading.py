"""Reading documents that have no fault, no null, no well-known type and only JSON names."""

from collections.abc import Iterator
from typing import Any

from tfmodels.model.fast.specialiser import (
    Specialiser,
    give_up_if,
    indented,
    no_members_yet,
    only_member,
)
from tfmodels.model.layout import MAP, REPEATED, Field, Layout
from tfmodels.model.scalars import STRING, Bool, Integer, Scalar, Source


class _Spellings(dict[Any, Any]):
    """Enum names and short quoted integers with their values. Others are read each time."""

    def __init__(self, scalar: Scalar) -> None:
        self._scalar = scalar

    def __missing__(self, spelling: Any) -> Any:
        if spelling is None:
            raise ValueError
        value = self._scalar.read(spelling, Source.JSON)
        # Only strings, since as keys 1, 1.0 and True are one.
        if type(spelling) is str and (len(spelling) < 4 or spelling[0].isalpha()):
            self[spelling] = value
        return value


def _body(layout: Layout) -> Iterator[str]:
    yield give_up_if("True" if layout.is_well_known else "type(document) is not dict")
    yield from READER.new_message(layout)
    yield from no_members_yet(layout)
    yield "for key in document:"
    yield indented(_any_field(layout))
    yield "return message"


def _any_field(layout: Layout) -> Iterator[str]:
    yield "value = document[key]"
    for field in layout.fields:
        yield f"if key == {field.json_name!r}:"
        yield indented([*only_member(field), *_field(field), "continue"])
    yield "raise ValueError"


def _field(field: Field) -> Iterator[str]:
    target = f"values[{field.name!r}]"
    if field.shape == MAP:
        yield give_up_if("type(value) is not dict")
        yield f"{target} = entries = {{}}"
        key = _scalar(STRING, "key")
        if field.key is not STRING:
            key = f"{READER.constant(field.key.read_key)}(key, {READER.constant(Source.JSON)})"
        yield "for key, item in value.items():"
        yield f"    entries[{key}] = {_value(field, 'item', levels=2)}"
        yield give_up_if("len(entries) != len(value)")
    elif field.shape == REPEATED:
        yield give_up_if("type(value) is not list")
        if field.scalar and field.scalar.code in ("f", "d"):
            read = READER.constant(field.scalar.read_all)
            yield f"{target} = {read}(value, {READER.constant(Source.JSON)})"
        else:
            yield f"{target} = items = []"
            yield f"for item in value: items.append({_value(field, 'item')})"
    else:
        yield f"{target} = {_value(field, 'value')}"


def _value(field: Field, value: str, levels: int = 1) -> str:
    if field.layout:
        return f"{READER.function(field.layout)}({value}, budget, room - {levels})"
    return _scalar(field.scalar, value)


def _scalar(scalar: Scalar, value: str) -> str:
    read = f"{READER.constant(scalar.read)}({value}, {READER.constant(Source.JSON)})"
    if scalar is STRING:
        return f"{value} if type({value}) is str and {value}.isascii() else {read}"
    if type(scalar) is Bool:
        return f"{value} if type({value}) is bool else {read}"
    if type(scalar) is Integer and scalar.bits == 32:
        is_plain = f"type({value}) is int and {scalar.lowest} <= {value} <= {scalar.highest}"
        return f"{value} if {is_plain} else {read}"
    if isinstance(scalar, Integer):
        return f"{READER.constant(_Spellings(scalar))}[{value}]"
    return read


READER = Specialiser("document, budget", _body)
