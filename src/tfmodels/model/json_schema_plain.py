"""The plain mode's forms: one for each value, in keywords that generators and forms understand."""

import copy
from typing import Any, TypeAlias

from pydantic import GetJsonSchemaHandler

from tfmodels.descriptors.enums import NULL_VALUE, EnumDescriptor
from tfmodels.descriptors.messages import ANY, MessageDescriptor
from tfmodels.descriptors.scalars import BYTES, Double, Integer, Scalar

Schema: TypeAlias = dict[str, Any]

_WELL_KNOWN: dict[str, Schema] = {
    ANY: {
        "type": "object",
        "properties": {
            "@type": {"type": "string", "description": "The type's URL, ending in its full name."}
        },
        "additionalProperties": True,
    },
    "google.protobuf.Duration": {"type": "string", "pattern": r"^-?[0-9]+(\.[0-9]{1,9})?s$"},
    "google.protobuf.FieldMask": {"type": "string"},
    "google.protobuf.ListValue": {"type": "array", "items": {}},
    "google.protobuf.Struct": {"type": "object", "additionalProperties": True},
    "google.protobuf.Timestamp": {"type": "string", "pattern": "^[0-9-]{10}T[0-9:.]+Z$"},
    "google.protobuf.Value": {},
}


class PlainMode:
    """A generator that inherits this makes the plain mode of pydantic's serialization mode."""

    proto_names = False


def generator_of(handler: Any) -> Any:
    """The `GenerateJsonSchema` at work. pydantic's public handler tells only its mode."""
    return handler.generate_json_schema


def plain_mode(handler: GetJsonSchemaHandler) -> PlainMode | None:
    """The options of the plain mode, or None in another."""
    generator = generator_of(handler)
    return generator if isinstance(generator, PlainMode) else None


def plain_scalar(scalar: Scalar) -> Schema:
    """For a scalar that is no enum."""
    if isinstance(scalar, Integer) and scalar.bits == 64:
        return plain_key(scalar)
    if isinstance(scalar, Double):
        return {"anyOf": [{"type": "number"}, {"type": "string", "pattern": "^(NaN|-?Infinity)$"}]}
    if scalar is BYTES:
        return {"type": "string", "contentEncoding": "base64"}
    return scalar.schema(reading=False)


def plain_key(scalar: Scalar) -> Schema:
    """For the keys of a map of integers or booleans, which JSON quotes."""
    if isinstance(scalar, Integer):
        return {"type": "string", "pattern": "^-?[0-9]+$" if scalar.lowest else "^[0-9]+$"}
    return {"type": "string", "pattern": "^(true|false)$"}


def plain_enum(enum: EnumDescriptor) -> Schema:
    """The names that we write. `NullValue` is written as null, for which this mode has no type."""
    if enum.name == NULL_VALUE:
        return {}
    names = [name for name, member in enum.by_name.items() if enum.names[member.value] == name]
    return {"type": "string", "enum": names}


def plain_well_known(descriptor: MessageDescriptor) -> Schema:
    """For a type whose JSON is not an object of its fields. A wrapper stands for its value."""
    if descriptor.name in _WELL_KNOWN:
        return copy.deepcopy(_WELL_KNOWN[descriptor.name])
    return plain_scalar(descriptor.fields[0].scalar)
