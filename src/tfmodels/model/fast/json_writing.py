"""Writing documents for messages that have no unknown fields and no well-known type."""

from collections.abc import Iterator

from tfmodels.model.enums import EnumScalar
from tfmodels.model.fast.specialiser import Specialiser
from tfmodels.model.layout import MAP, REPEATED, Field, Layout
from tfmodels.model.paths import key_text
from tfmodels.model.scalars import STRING, Bool, Integer, Scalar


def _body(layout: Layout) -> Iterator[str]:
    if layout.is_well_known:
        yield "raise ValueError"
    yield "document = {}"
    yield from WRITER.each_set_field(layout, _field)
    yield "return document"


def _field(field: Field, variable: str) -> Iterator[str]:
    target = f"document[{field.json_name!r}]"
    if field.shape == MAP:
        yield f"{target} = entries = {{}}"
        yield f"keys = sorted({variable})"
        yield f"{WRITER.constant(field.key.check_all)}(keys)"
        key = "key" if field.key is STRING else f"{WRITER.constant(key_text)}(key)"
        if field.layout:
            value = f"{WRITER.function(field.layout)}({variable}[key], room - 2)"
        else:
            value = f"{WRITER.constant(field.scalar.all_to_json)}([{variable}[key]])[0]"
        yield f"for key in keys: entries[{key}] = {value}"
    elif field.shape == REPEATED and field.layout:
        yield f"{target} = items = []"
        write = WRITER.function(field.layout)
        yield f"for item in {variable}: items.append({write}(item, room - 1))"
    elif field.shape == REPEATED:
        yield f"{target} = {WRITER.constant(field.scalar.all_to_json)}({variable})"
    elif field.layout:
        yield f"{target} = {WRITER.function(field.layout)}({variable}, room - 1)"
    else:
        yield f"{target} = {_scalar(field.scalar, variable)}"


def _scalar(scalar: Scalar, value: str) -> str:
    if type(scalar) is Integer:
        return value if scalar.bits == 32 else f"f'{{{value}}}'"
    if scalar is STRING or type(scalar) is Bool:
        return value
    written = f"{WRITER.constant(scalar.to_json)}({value})"
    if type(scalar) is EnumScalar and scalar.to_json(0) is not None:
        return f"{WRITER.constant(scalar.names)}.get({value}) or {written}"
    return written


WRITER = Specialiser("message", _body)
