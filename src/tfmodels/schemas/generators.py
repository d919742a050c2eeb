"""Running pydantic's generator of JSON Schemas without recursion, however deep the types nest."""

import re
from collections import Counter
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonRef, JsonSchemaMode
from pydantic_core import CoreSchema, core_schema

from tfmodels.descriptors.enums import EnumDescriptor
from tfmodels.descriptors.messages import MAP, REPEATED, FieldDescriptor, MessageDescriptor
from tfmodels.model import Message
from tfmodels.model.json_schema_plain import PlainMode, Schema

_CORE_TYPES = {bool: "bool", bytes: "bytes", float: "float", int: "int", str: "str"}


def exact_schema(model: type[Message], mode: JsonSchemaMode) -> Schema:
    """The same as `model.model_json_schema(mode=mode)`."""
    return _generate(_Generator(), model, mode)


def plain_schema(model: type[Message], proto_names: bool) -> Schema:
    """The schema of the plain mode."""
    generator = _PlainGenerator()
    generator.proto_names = proto_names
    schema = _generate(generator, model, "serialization")
    if reference := schema.get("$ref"):
        # pydantic moves a recursive type under `$defs`. Code generators look for it at the top.
        for each in _references(schema):
            each["$ref"] = "#" if each["$ref"] == reference else each["$ref"]
        del schema["$ref"]
        schema |= schema["$defs"].pop(reference.rpartition("/")[2])
    definitions = schema.pop("$defs", None)
    return schema | {"$defs": definitions} if definitions else schema


def _generate(generator: GenerateJsonSchema, model: type[Message], mode: JsonSchemaMode) -> Schema:
    if model is model.__descriptor__.cls:
        return generator.generate(_flat_core_schema(model.__descriptor__), mode)
    if isinstance(generator, PlainMode):
        return generator.generate(TypeAdapter(model).core_schema, mode)
    return model.model_json_schema(mode=mode)  # A subclass may override it.


class _Generator(GenerateJsonSchema):
    def get_json_ref_counts(self, json_schema: Schema) -> dict[JsonRef, int]:
        """pydantic's own method follows each reference by recursion."""
        references = _references([json_schema, self.definitions])
        return Counter(each["$ref"] for each in references)


class _PlainGenerator(_Generator, PlainMode):
    def normalize_name(self, name: str) -> str:
        """Where two types share a name, qualify it by the proto package and not by our module."""
        return super().normalize_name(
            re.sub(r"^tfmodels\.(proto|dynamic\.\w+)\.|\b_\w+\.", "", name)
        )


def _references(value: Any) -> list[Schema]:
    """The objects that have a `$ref`."""
    found, waiting = [], [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            if isinstance(value.get("$ref"), str):
                found.append(value)
            waiting.extend(value.values())
        elif isinstance(value, list):
            waiting.extend(value)
    return found


def _flat_core_schema(root: MessageDescriptor) -> CoreSchema:
    """What a JSON Schema needs of a generated class's core schema, with the types side by side.

    pydantic nests them, and spends about 50 of Python's 1,000 frames on each level.
    """
    reached, definitions = [root], []
    seen = {root}
    for descriptor in reached:
        fields = {}
        for field in descriptor.fields:
            fields[field.name] = _core_field(field)
            if field.message_type and field.message_type not in seen:
                seen.add(field.message_type)
                reached.append(field.message_type)
        definition = core_schema.model_schema(
            descriptor.cls,
            core_schema.model_fields_schema(fields),
            ref=_core_reference(descriptor),
            metadata={"pydantic_js_functions": [descriptor.cls.__get_pydantic_json_schema__]},
        )
        definitions.append(definition)
    top = core_schema.definition_reference_schema(_core_reference(root))
    return core_schema.definitions_schema(top, list(definitions))


def _core_reference(descriptor: MessageDescriptor) -> str:
    cls = descriptor.cls
    return f"{cls.__module__}.{cls.__qualname__}:{id(cls)}"


def _core_field(field: FieldDescriptor) -> core_schema.ModelField:
    value: Any
    if field.message_type:
        value = core_schema.definition_reference_schema(_core_reference(field.message_type))
    elif isinstance(field.scalar, EnumDescriptor):
        value = field.scalar.cls.__get_pydantic_core_schema__(None, None)
    else:
        value = {"type": _CORE_TYPES[type(field.scalar.default)]}
    if field.cardinality == MAP:
        value = core_schema.dict_schema(values_schema=value)
    elif field.cardinality == REPEATED:
        value = core_schema.list_schema(value)
    elif field.has_presence:
        value = core_schema.nullable_schema(value)
    return core_schema.model_field(
        core_schema.with_default_schema(value),
        validation_alias=field.json_name,
        serialization_alias=field.json_name,
    )
