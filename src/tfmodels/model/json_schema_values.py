"""The JSON Schema of one field: ProtoJSON's forms, within the constraints that a subclass adds."""

import math
from collections.abc import Iterator

from pydantic import GetJsonSchemaHandler
from pydantic_core import core_schema

from tfmodels.descriptors.enums import EnumDescriptor
from tfmodels.descriptors.messages import MAP, REPEATED, SINGULAR, FieldDescriptor
from tfmodels.descriptors.number_patterns import string_schema
from tfmodels.descriptors.scalars import BYTES, Double, Integer, Scalar
from tfmodels.model.json_schema_plain import Schema, plain_enum, plain_key, plain_mode, plain_scalar

_NULL = {"type": "null"}
_PYDANTICS_TYPES = {
    bool: "boolean",
    bytes: "string",
    float: "number",
    int: "integer",
    str: "string",
}
_LOWER, _UPPER = ("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")
_CONSTRAINTS = frozenset({
    *_LOWER, *_UPPER, "multipleOf", "enum", "const", "minLength", "maxLength", "pattern",
    "minItems", "maxItems", "uniqueItems", "prefixItems", "minProperties", "maxProperties",
})  # fmt: skip
_SHAPE = _CONSTRAINTS | {
    "type", "format", "$ref", "anyOf", "items", "additionalProperties", "propertyNames"
}  # fmt: skip


def field_schema(field: FieldDescriptor, original: Schema, handler: GetJsonSchemaHandler) -> Schema:
    """The field's schema, given pydantic's schema of the attribute, whose annotations stay."""
    options = original.get("anyOf", [])
    is_nullable = _NULL in options
    if is_nullable:
        rest = [option for option in options if option != _NULL]
        outer = {keyword: each for keyword, each in original.items() if keyword != "anyOf"}
        original = (rest[0] if len(rest) == 1 else {"anyOf": rest}) | outer
    shape = {keyword: each for keyword, each in original.items() if keyword in _SHAPE}
    value = _shape(field, shape, handler)

    # Null reads as zero or empty, which a constraint may refuse.
    reads_as_zero = not field.has_presence and _CONSTRAINTS.isdisjoint(shape)
    takes_null = (is_nullable or reads_as_zero) and not field.declared.required
    if takes_null and handler.mode == "validation":
        if "type" in value and "enum" not in value and "const" not in value:
            kinds = value["type"]
            value = value | {"type": [*([kinds] if isinstance(kinds, str) else kinds), "null"]}
        else:
            value = {"anyOf": [value, dict(_NULL)]}
    return value | {keyword: each for keyword, each in original.items() if keyword not in _SHAPE}


def enum_schema(enum: EnumDescriptor, handler: GetJsonSchemaHandler) -> Schema:
    """An enum's entry under `$defs`.

    Editors know the keyword `enumDescriptions`, but strict Ajv refuses it. So a list in the
    description serves hovering, and a `const` for each value serves completion.
    """
    reading = handler.mode == "validation"
    schema = enum.schema(reading)
    if enum.descriptions:
        lines = [f"- `{name}`: {text}" for name, text in enum.descriptions.items()]
        summary = schema["description"].partition("\n\nAttributes:")[0]
        schema["description"] = "\n".join([summary, "", *lines])
    if plain_mode(handler):
        del schema["anyOf"]
        return schema | plain_enum(enum)
    if reading:
        for name, text in enum.descriptions.items():
            schema["anyOf"].append({"const": name, "description": text})
    return schema


def _shape(field: FieldDescriptor, shape: Schema, handler: GetJsonSchemaHandler) -> Schema:
    if field.cardinality == SINGULAR:
        return _value(field, shape, handler)
    if field.cardinality == REPEATED and "items" in shape:
        return {"type": "array", **shape, "items": _value(field, shape["items"], handler)}
    if field.cardinality == MAP and isinstance(shape.get("additionalProperties"), dict):
        values = _value(field, shape["additionalProperties"], handler)
        schema = {"type": "object", **shape, "additionalProperties": values}
        keys = field.key.key_schema()
        if keys and plain_mode(handler):
            keys = plain_key(field.key)
        return schema | {"propertyNames": keys} if keys else schema
    return shape


def _value(field: FieldDescriptor, original: Schema, handler: GetJsonSchemaHandler) -> Schema:
    """For one value. A reference, or a type that a subclass has changed, stays as it is."""
    scalar, reading = field.scalar, handler.mode == "validation"
    constraints = {keyword: each for keyword, each in original.items() if keyword in _CONSTRAINTS}
    if "const" in constraints:
        constraints["enum"] = [constraints.pop("const")]
    if isinstance(scalar, EnumDescriptor) and "enum" in constraints:
        numbers = constraints["enum"]
        return {"enum": list(dict.fromkeys([*map(scalar.to_json, numbers), *numbers * reading]))}
    if scalar is None or original.get("type", "") != _PYDANTICS_TYPES.get(type(scalar.default)):
        return original
    if not constraints:
        return _scalar(scalar, handler)
    if isinstance(scalar, Integer):
        if plain_mode(handler) and scalar.bits == 64 and "enum" not in constraints:
            return _scalar(scalar, handler)  # Bounds on a quoted number take a long pattern.
        return _narrowed_integer(scalar, constraints, reading)
    if isinstance(scalar, Double):
        return _narrowed_float(constraints)
    if scalar is BYTES:
        form = plain_scalar(scalar) if plain_mode(handler) else scalar.schema(reading)
        return form | _base64_lengths(constraints)
    return original


def _scalar(scalar: Scalar, handler: GetJsonSchemaHandler) -> Schema:
    """A long schema goes under `$defs`, where pydantic puts any schema that has a `ref`."""
    if plain_mode(handler):
        return plain_scalar(scalar)
    schema = scalar.schema(reading=handler.mode == "validation")
    if not scalar.definition:
        return schema
    shared = core_schema.any_schema(
        ref=f"tfmodels.{scalar.definition}",
        metadata={"pydantic_js_functions": [lambda *_: schema]},
    )
    return handler(core_schema.list_schema(shared))["items"]  # type: ignore[no-any-return]


def _narrowed_integer(scalar: Integer, constraints: Schema, reading: bool) -> Schema:
    if numbers := constraints.get("enum"):
        forms = [*numbers, *map(str, numbers)] if reading else map(scalar.to_json, numbers)
        return {"enum": list(forms)}
    above = math.floor(constraints.get("exclusiveMinimum", scalar.lowest - 1)) + 1
    below = math.ceil(constraints.get("exclusiveMaximum", scalar.highest + 1)) - 1
    lowest = max(scalar.lowest, above, math.ceil(constraints.get("minimum", above)))
    highest = min(scalar.highest, below, math.floor(constraints.get("maximum", below)))
    number = {"type": "integer", **constraints, "minimum": lowest, "maximum": highest}
    if scalar.bits == 32 and (not reading or "multipleOf" in constraints):
        return number
    negative = [f"-{each}" for each in _digits_between(max(-highest, 1), -lowest)]
    quoted = string_schema("|".join([*_digits_between(max(lowest, 0), highest), *negative]))
    if not reading:
        return quoted
    return (
        number
        | quoted
        | {"type": ["integer", "string"], "not": {"type": "string", **quoted["not"]}}
    )


def _digits_between(lowest: int, highest: int) -> Iterator[str]:
    """Patterns that together match the whole numbers from `lowest`, at least 0, to `highest`."""
    while lowest <= highest:
        free = 0
        while lowest and not lowest % 10 ** (free + 1) and 10 ** (free + 1) <= highest - lowest + 1:
            free += 1
        prefix, first = divmod(lowest // 10**free, 10)
        steps = min(10 - first, (highest - lowest + 1) // 10**free)
        yield f"{prefix or ''}[{first}-{first + steps - 1}]" + f"[0-9]{{{free}}}" * bool(free)
        lowest += steps * 10**free


def _narrowed_float(constraints: Schema) -> Schema:
    """A bound rules out NaN, and the infinity on its side."""
    sides = {"-Infinity": _LOWER, "Infinity": _UPPER}
    names = [name for name, keywords in sides.items() if constraints.keys().isdisjoint(keywords)]
    if len(names) != 1:
        return {"type": "number", **constraints}
    return {"type": ["number", "string"], **constraints, "pattern": f"^{names[0]}$"}


def _base64_lengths(constraints: Schema) -> Schema:
    lengths = {}
    if "minLength" in constraints:
        lengths["minLength"] = math.ceil(constraints["minLength"] * 4 / 3)
    if "maxLength" in constraints:
        lengths["maxLength"] = math.ceil(constraints["maxLength"] / 3) * 4
    return lengths
