"""The description of a message type that every reader, writer and schema works from."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from tfmodels.model.enums import NULL_VALUE, enum_scalar, is_enum
from tfmodels.model.scalars import LENGTH_DELIMITED, SCALARS, Double, Scalar
from tfmodels.model.varints import encode_varint

# The key in a message's `__dict__`, present only if it has any. betterproto uses the same name.
UNKNOWN_FIELDS = "_unknown_fields"
ANY = "google.protobuf.Any"

SINGLE, REPEATED, MAP = range(3)


class Declaration(NamedTuple):
    """What a generated class says about one field."""

    number: int
    type: str
    proto_name: str | None = None
    json_name: str | None = None
    repeated: bool = False
    packed: bool = True
    key: str | None = None
    oneof: str | None = None
    optional: bool = False
    deprecated: bool = False


class Field:
    """One field. Its values are of `scalar` type or, where that is None, messages of `layout`."""

    def __init__(self, name: str, declared: Declaration) -> None:
        self.name = name
        self.declared = declared
        self.number = declared.number
        self.proto_name = declared.proto_name or name
        self.json_name = declared.json_name or self.proto_name
        self.oneof = declared.oneof
        self.shape = MAP if declared.key else REPEATED if declared.repeated else SINGLE
        self.key: Any = SCALARS[declared.key] if declared.key else None
        scalar: Any = scalar_named(declared.type)
        self.scalar = scalar
        self.layout: Any = None if self.scalar else layout_named(declared.type)
        self.accepts_null = declared.type in (NULL_VALUE, "google.protobuf.Value")

        has_presence = self.shape == SINGLE and (self.layout or self.oneof or declared.optional)
        self.default = self.scalar.default if self.shape == SINGLE and not has_presence else None
        # The value of an unset field, only to be looked at: a list or dict here is shared.
        self.unset: Any = {} if declared.key else [] if declared.repeated else self.default
        # -0.0 is falsy and yet not the default.
        self.has_signed_zero = self.default is not None and isinstance(self.scalar, Double)
        self.omits_falsy = not has_presence and not self.has_signed_zero

        self.wire_type = self.scalar.wire_type if self.scalar else LENGTH_DELIMITED
        self.packable = self.shape == REPEATED and self.wire_type != LENGTH_DELIMITED
        self.packed = self.packable and declared.packed
        outer_type = LENGTH_DELIMITED if self.packed or self.key else self.wire_type
        self.tag = encode_varint(self.number << 3 | outer_type)
        self.entry: Any = None
        if declared.key:
            self.entry = Layout(f"{self.proto_name} entry")
            members = [
                Field("key", Declaration(1, declared.key)),
                Field("value", Declaration(2, declared.type)),
            ]
            self.entry.define(_Entry, members)

    def is_set(self, value: Any) -> bool:
        if self.has_signed_zero:
            return bool(value) or math.copysign(1, value) < 0
        return bool(value) if self.omits_falsy else value is not None

    def value_in(self, values: dict[str, Any]) -> Any:
        """The field's value in a message's `__dict__`, only to be looked at."""
        return values.get(self.name, self.unset)

    def container_in(self, values: dict[str, Any]) -> Any:
        """The field's list or dict in a message's `__dict__`, to be filled."""
        held = values.get(self.name)
        return values.setdefault(self.name, self.unset.copy()) if held is None else held

    def new_entry(self) -> Any:
        entry = _Entry()
        entry.key, entry.value = self.key.default, self.entry.fields[1].default
        return entry


class _Entry:
    """Holds the key and value of a map entry while it is read."""

    key: Any
    value: Any


class Layout:
    """One message type. It exists from its first mention and is filled when its class is made."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.cls: Any = None

    def define(self, cls: type, fields: list[Field], reserved: Iterable[str] = ()) -> None:
        self.fields = sorted(fields, key=lambda field: field.number)
        self.reserved = frozenset(reserved)
        self.by_name = {field.name: field for field in fields}
        self.by_proto_name = {field.proto_name: field for field in fields}
        self.by_json_key = self.by_proto_name | {field.json_name: field for field in fields}
        self.by_python_key = self.by_name | self.by_json_key
        self.by_number = {field.number: field for field in fields}
        self.by_tag: dict[int, Field] = {}
        # Under this name `betterproto2.which_one_of` reads it too.
        self.oneof_field_by_group: dict[str, list[Field]] = {}
        for field in fields:
            if not field.key:
                self.by_tag[field.number << 3 | field.wire_type] = field
            if field.key or field.packable:
                self.by_tag[field.number << 3 | LENGTH_DELIMITED] = field
            if field.oneof:
                self.oneof_field_by_group.setdefault(field.oneof, []).append(field)
        self.is_well_known = self.name.startswith("google.protobuf.")
        self.cls = cls

    def new(self) -> Any:
        """An empty message, made without validation."""
        return object.__new__(self.cls)


_LAYOUTS: dict[str, Layout] = {}


def layout_named(name: str) -> Layout:
    return _LAYOUTS.setdefault(name, Layout(name))


def defined_layout(name: str) -> Layout | None:
    """The layout of a class that has been imported."""
    layout = _LAYOUTS.get(name)
    return layout if layout and layout.cls else None


def scalar_named(name: str) -> Scalar | None:
    return enum_scalar(name) if is_enum(name) else SCALARS.get(name)
