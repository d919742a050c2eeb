"""A message's JSON Schema: what the reader accepts, or what the writer gives."""

import contextlib
import json
from typing import Any

from pydantic import GetJsonSchemaHandler
from pydantic.fields import FieldInfo

from tfmodels.codec import FORMS, well_known_schema
from tfmodels.descriptors.messages import SINGULAR, FieldDescriptor, MessageDescriptor
from tfmodels.model.json_schema_examples import examples_of
from tfmodels.model.json_schema_plain import Schema, generator_of, plain_mode, plain_well_known
from tfmodels.model.json_schema_values import field_schema


def rewrite_schema(schema: Schema, model: Any, handler: GetJsonSchemaHandler) -> None:
    """Turn pydantic's schema of the attributes into that of the JSON, keeping its references."""
    descriptor: MessageDescriptor = model.__descriptor__
    reading, plain = handler.mode == "validation", plain_mode(handler)
    if "description" in schema:
        # The fields carry their own descriptions.
        schema["description"] = schema["description"].partition("\n\nAttributes:")[0]
    if descriptor.name in FORMS:
        for keyword in ("type", "properties", "additionalProperties"):
            schema.pop(keyword, None)
        form = plain_well_known(descriptor) if plain else well_known_schema(descriptor, reading)
        schema.update(form)
        return
    if "properties" not in schema:
        return  # A subclass's `model_serializer` has a return type.

    others, required = schema["properties"], schema.pop("required", [])
    properties = schema["properties"] = {}
    dependent: dict[str, Schema] = {}
    spellings: dict[FieldDescriptor, list[str]] = {}
    for field in descriptor.fields:
        info = model.model_fields[field.name]
        keys = _keys(field, info, others, reading)
        if not keys:
            continue  # A subclass excludes it.
        value = field_schema(field, others.pop(keys[0]), handler)
        required = [key for key in required if key != keys[0]]
        if plain and plain.proto_names and keys == [field.json_name]:
            keys = [field.proto_name]
        first, *alternatives = spellings[field] = keys
        annotations = _annotations(field, model, value)
        if plain:
            _state_in_words(field, model, annotations)
            # json-schema-to-typescript copies a type whose `$ref` has keywords beside it. But
            # react-jsonschema-form sees no cycle through `allOf`, and would unfold it for ever.
            if "$ref" in value and not _leads_back(field, descriptor):
                value["allOf"] = [{"$ref": value.pop("$ref")}]
        properties[first] = annotations | value
        for key in alternatives:
            properties[key] = {"description": annotations["description"]} | value
            dependent[key] = {"properties": {first: False}}
        if field.declared.required or info.is_required():
            if alternatives:
                either = [{"properties": {key: True}, "required": [key]} for key in keys]
                schema.setdefault("allOf", []).append({"anyOf": either})
            else:
                required.append(first)
    properties.update(others)
    if required:
        schema["required"] = required

    # The examples may not suit a subclass, and do not have the names of `by_alias=False`.
    shows_examples = model is descriptor.cls and generator_of(handler).by_alias
    if shows_examples and (examples := examples_of(descriptor, bool(plain and plain.proto_names))):
        schema["examples"] = examples

    for name, oneof in descriptor.oneof_field_by_group.items():
        members = {field: spellings[field] for field in oneof if field in spellings}
        if len(members) < 2:
            continue
        if plain:
            listed = ", ".join(f"`{first}`" for first, *_ in members.values())
            rule = f"The oneof `{name}`: set at most one of {listed}."
            schema["description"] = f"{schema.get('description', '')}\n\n{rule}".lstrip()
        elif reading:
            schema.setdefault("allOf", []).append(_at_most_one(members))
        else:
            keys = [first for first, *_ in members.values()]
            for index, key in enumerate(keys[1:], 1):
                dependent[key] = {"properties": dict.fromkeys(keys[:index], False)}
    if dependent:
        schema["dependentSchemas"] = dependent


def _keys(field: FieldDescriptor, info: FieldInfo, properties: Schema, reading: bool) -> list[str]:
    """The key that pydantic gave the field, and then the other that the reader takes."""
    alias = info.validation_alias if reading else info.serialization_alias
    candidates = [*getattr(alias, "choices", [alias]), field.json_name, field.name]
    keys = [key for key in candidates if isinstance(key, str) and key in properties][:1]
    if reading and keys == [field.json_name] and field.proto_name != field.json_name:
        keys.append(field.proto_name)
    return keys


def _annotations(field: FieldDescriptor, model: Any, value: Schema) -> Schema:
    """Takes the description, title and default from `value`. pydantic's default is not JSON."""
    info = model.model_fields[field.name]
    generated = model.__descriptor__.cls.model_fields[field.name]
    annotations = {"description": value.pop("description", generated.description)}
    title = value.pop("title", None)
    if info.title:
        annotations["title"] = title
    if field.declared.deprecated:
        value["deprecated"] = True
    default = value.pop("default", None)
    if field.name in model.__written_at_zero__:
        if field.scalar and field.cardinality == SINGULAR and default is not None:
            with contextlib.suppress(TypeError, ValueError):  # pydantic validates no default.
                annotations["default"] = field.scalar.all_to_json([info.default])[0]
        elif default is not None:
            annotations["default"] = default
    elif field.declared.default is not None:
        annotations["default"] = field.scalar.to_json(field.default)
    return {keyword: each for keyword, each in annotations.items() if each is not None}


def _state_in_words(field: FieldDescriptor, model: Any, annotations: Schema) -> None:
    """Moves into the description what the plain mode has no keyword for."""
    if len(model.__descriptor__.oneof_field_by_group.get(field.oneof, ())) > 1:
        annotations["description"] += f" Set at most one member of the oneof `{field.oneof}`."
    # Forms and zod fill in a `default`, which would turn an unset field into a set one.
    if "default" in annotations and field.name not in model.__written_at_zero__:
        default = json.dumps(annotations.pop("default"))
        annotations["description"] += f" Unset, it reads as `{default}`."


def _leads_back(field: FieldDescriptor, owner: MessageDescriptor) -> bool:
    """Whether singular fields alone lead from this field to the type that has it."""
    seen, waiting = set(), [field]
    while waiting and owner not in seen:
        field = waiting.pop()
        if field.cardinality == SINGULAR and field.message_type and field.message_type not in seen:
            seen.add(field.message_type)
            waiting.extend(field.message_type.fields)
    return owner in seen


def _at_most_one(members: dict[FieldDescriptor, list[str]]) -> Schema:
    """Exactly one holds: some member has a value, or none has. Null is no value."""
    with_one, unset = [], {}
    for field, keys in members.items():
        for key in keys:
            has_value = field.accepts_null or {"not": {"type": "null"}}
            with_one.append({"properties": {key: has_value}, "required": [key]})
            unset[key] = False if field.accepts_null else {"type": "null"}
    return {"oneOf": [*with_one, {"properties": unset}]}
