"""Teaching pydantic's schema of one field to read and write ProtoJSON.

Our scalar goes innermost, so a user's validators and constraints stand around it as they would
around pydantic's own type.
"""

import copy
import functools
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from pydantic import ConfigDict, ValidationInfo
from pydantic_core import (
    PydanticCustomError,
    PydanticKnownError,
    PydanticOmit,
    PydanticUseDefault,
    core_schema,
)

from tfmodels.descriptors.enums import EnumDescriptor
from tfmodels.descriptors.messages import MAP, SINGULAR, FieldDescriptor
from tfmodels.descriptors.scalars import STRING, Bool, Double, Integer, Scalar, Source
from tfmodels.diagnostics.errors import warn_of
from tfmodels.diagnostics.faults import RuleError
from tfmodels.diagnostics.log import Log
from tfmodels.model.validation import BOOL_WORDS, Leniency, source_of, validate_document

Schema: TypeAlias = Any

_WRAPPERS = ("default", "nullable", "function-before", "function-after", "function-wrap")
_TYPE_ERRORS: dict[type, Any] = {
    bool: "bool_type",
    bytes: "bytes_type",
    float: "float_type",
    int: "int_type",
    str: "string_type",
}


class ProtoField:
    """Rewrites the schema of one field of one class, and holds the functions that it calls."""

    def __init__(self, field: FieldDescriptor, config: ConfigDict, is_inherited: bool) -> None:
        self._field = field
        self._ignores_unknown = config.get("extra") == "ignore"
        self._is_inherited = is_inherited
        self._takes_numbers_as_str = config.get("coerce_numbers_to_str", False)

    def rewrite(self, model_field: Schema) -> None:
        """Change pydantic's `model-field` schema in place."""
        field = self._field
        if model_field.get("validation_alias", field.json_name) == field.json_name:
            has_third_name = field.proto_name not in (field.name, field.json_name)
            both = [[field.json_name], [field.proto_name]]
            model_field["validation_alias"] = both if has_third_name else field.json_name
        model_field.setdefault("serialization_alias", field.json_name)
        # `model_copy` validates a frozen field too. `__setattr__` still refuses it.
        model_field.pop("frozen", None)
        model_field["schema"] = _innermost(model_field["schema"], self._whole, ("nullable",))

    def _whole(self, schema: Schema) -> Schema:
        field = self._field
        if schema["type"] == "literal":
            # It may be a union's discriminator, before which no validator may run.
            if field.scalar is STRING:
                return schema
            if isinstance(field.scalar, EnumDescriptor):
                return self._enum_literal(schema)
        if self._is_inherited and field.has_presence and schema["type"] != "nullable":
            schema = core_schema.nullable_schema(schema)
        read_null = functools.partial(self._read_null, schema["type"] == "nullable")
        inner = _innermost(
            schema, self._value if field.cardinality == SINGULAR else self._container
        )
        return core_schema.with_info_before_validator_function(read_null, inner)

    def _enum_literal(self, schema: Schema) -> Schema:
        """Takes the names of the expected members too, since those are what JSON holds."""
        enum, members = self._field.scalar, schema["expected"]
        names = [name for name, member in enum.by_name.items() if member in members]
        write = core_schema.plain_serializer_function_ser_schema(self._write, when_used="json")
        either = schema | {"expected": [*members, *names]}
        return core_schema.with_info_after_validator_function(
            self._read,
            either,
            serialization=schema.get("serialization", write),
            metadata={"pydantic_js_functions": [lambda _, handler: handler(schema)]},
        )

    def _container(self, schema: Schema) -> Schema:
        if self._field.cardinality == MAP and "values_schema" in schema:
            return schema | {
                "keys_schema": _innermost(schema["keys_schema"], self._key),
                "values_schema": _innermost(schema["values_schema"], self._value),
            }
        items = schema.get("items_schema")
        if isinstance(items, list):
            return schema | {"items_schema": [_innermost(each, self._value) for each in items]}
        if items:
            return schema | {"items_schema": _innermost(items, self._value)}
        name = self._field.name
        raise TypeError(f"declare {name} as a list, tuple, set or dict, with the type of its items")

    def _key(self, schema: Schema) -> Schema:
        def read_key(key: Any, info: ValidationInfo) -> Any:
            return self._read_as(self._field.key, self._field.key.read_key, key, info)

        return core_schema.with_info_before_validator_function(read_key, schema)

    def _value(self, schema: Schema) -> Schema:
        before = core_schema.with_info_before_validator_function
        if self._field.message_type:
            ignores = self._is_inherited and self._ignores_unknown
            return before(self._read_ignoring_unknown, schema) if ignores else schema
        if schema["type"] == "function-plain" and "ref" not in schema:
            return schema  # A `PlainValidator` stands in for all other validation.
        self._takes_numbers_as_str = schema.get("coerce_numbers_to_str", self._takes_numbers_as_str)
        write = core_schema.plain_serializer_function_ser_schema(self._write, when_used="json")
        serialization = schema.get("serialization", write)
        if serialization["type"] == "function-wrap":
            serialization = {"schema": core_schema.any_schema(serialization=write), **serialization}
        return core_schema.lax_or_strict_schema(
            before(self._read, schema),
            before(self._read_strictly, dict(schema)),
            strict=schema.get("strict"),
            serialization=serialization,
        )

    def _read_null(self, is_nullable: bool, value: Any, info: ValidationInfo) -> Any:
        """Null unsets a field, but for the types that have it as a value."""
        field, source = self._field, source_of(info)
        if value is not None:
            return value
        if field.accepts_null and field.cardinality == SINGULAR and source != Source.CONSTRUCTOR:
            if field.scalar:
                return field.scalar.default
            return validate_document(field.message_type, None, source, Leniency())
        return None if is_nullable else copy.copy(field.unset)

    def _read_ignoring_unknown(self, value: Any, info: ValidationInfo) -> Any:
        """`extra="ignore"` on a subclass reaches the generated messages inside it."""
        if not isinstance(value, Mapping):
            return value
        leniency = Leniency(ignore_unknown=True)
        return (
            validate_document(self._field.message_type, value, source_of(info), leniency) or value
        )

    def _read(self, value: Any, info: ValidationInfo) -> Any:
        scalar = self._field.scalar
        if isinstance(scalar, Bool) and isinstance(value, str):
            if source_of(info) is Source.PYTHON:
                value = BOOL_WORDS.get(value.lower(), value)
        elif scalar is STRING and type(value) in (int, float):
            value = str(value) if self._takes_numbers_as_str else value
        return self._read_as(scalar, scalar.read, value, info)

    def _read_strictly(self, value: Any, info: ValidationInfo) -> Any:
        """In Python the field's own type. In JSON a number is quoted only where we quote it."""
        scalar = self._field.scalar
        kind = type(scalar.default)
        if info.mode == "json":
            is_number = isinstance(scalar, Double) or (kind is int and scalar.bits == 32)
            is_quoted = isinstance(value, str) and value not in ("NaN", "Infinity", "-Infinity")
            is_refused = is_quoted if is_number else False
            is_refused |= isinstance(scalar, Integer) and isinstance(value, float)
        else:
            is_own = isinstance(value, (float, int) if kind is float else kind)
            is_refused = info.mode == "python" and not is_own
        if not is_refused:
            return self._read(value, info)
        if isinstance(scalar, EnumDescriptor):
            raise PydanticKnownError("is_instance_of", {"class": kind.__name__})
        raise PydanticKnownError(_TYPE_ERRORS[kind])

    def _read_as(
        self, scalar: Scalar, read: Callable[[Any, Source], Any], value: Any, info: ValidationInfo
    ) -> Any:
        source = source_of(info)
        is_raw = scalar is STRING and not self._field.declared.verifies_utf8
        try:
            if is_raw and source is not Source.JSON and isinstance(value, str):
                value.encode(errors="surrogateescape")
                return value
            return read(value, source)
        except RuleError as error:
            if error.rule != "unknown-enum" or not self._ignores_unknown:
                raise PydanticCustomError(error.rule, str(error)) from None
            log = Log()
            log.loss(error.rule, (None, self._field.json_name), f"dropped: {error}")
            warn_of(log.findings())
            is_item = self._field.cardinality != SINGULAR
            raise (PydanticOmit if is_item else PydanticUseDefault) from None

    def _write(self, value: Any) -> Any:
        return self._field.scalar.all_to_json([value])[0]


def _innermost(
    schema: Schema, change: Callable[[Schema], Schema], stop_at: tuple[str, ...] = ()
) -> Schema:
    """A copy of the schema, with `change` made under its default and its validators."""
    kind = schema["type"]
    if kind in _WRAPPERS and kind not in stop_at:
        return schema | {"schema": _innermost(schema["schema"], change, stop_at)}
    if kind == "chain":
        first, *rest = schema["steps"]
        return schema | {"steps": [_innermost(first, change, stop_at), *rest]}
    return change(schema)
