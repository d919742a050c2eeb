"""The descriptions of a message type and its fields.

A field names its type, and asks the registry for it on first use. So types may be declared in any
order, and may refer to each other.
"""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from tfmodels.descriptors.enums import NULL_VALUE, enum_descriptor
from tfmodels.descriptors.scalars import LENGTH_DELIMITED, SCALARS, START_GROUP, Double
from tfmodels.diagnostics.errors import UnknownTypeError

# The key in a message's `__dict__`, present only if it has any. betterproto uses the same name.
UNKNOWN_FIELDS = "_unknown_fields"
ANY = "google.protobuf.Any"

SINGULAR, REPEATED, MAP = range(3)


class Resolver(Protocol):
    """What descriptors and codecs need of a `Registry`."""

    def find_class(self, name: str) -> Any: ...
    def find_message(self, name: str) -> "MessageDescriptor | None": ...
    def find_by_url(self, type_url: str) -> "MessageDescriptor | None": ...


class Declaration(NamedTuple):
    """What a class says about one field.

    Attributes:
        type: A scalar type, or the full name of an enum or a message. A map gives its values'.
        proto_name: Where it is not the attribute's. An extension's is `[its.full.name]`.
        text_name: Where it is not `proto_name`: text names a group by its type.
        key: The type of a map's keys.
        optional: Whether a scalar has explicit presence, and so is written even if it is zero.
        default: What an optional scalar reads as while it is unset. An enum's is given by number.
        enum: Whether `type` is an enum, for code that runs before the type can be looked up.
        delimited: Whether a message is encoded as a group.
        verifies_utf8: False for strings, and a map's keys, that binary may fill with any bytes.
    """

    number: int
    type: str
    proto_name: str | None = None
    json_name: str | None = None
    text_name: str | None = None
    repeated: bool = False
    packed: bool = True
    key: str | None = None
    oneof: str | None = None
    optional: bool = False
    required: bool = False
    default: Any = None
    enum: bool = False
    delimited: bool = False
    verifies_utf8: bool = True
    deprecated: bool = False


class FieldDescriptor:
    """One field. Its values have the type `scalar` or, where that is None, `message_type`."""

    def __init__(self, name: str, declared: Declaration, owner: "MessageDescriptor") -> None:
        self.name = name
        self.declared = declared
        self.owner = owner
        self.registry = owner.registry
        self.number = declared.number
        self.proto_name = declared.proto_name or name
        self.json_name = declared.json_name or self.proto_name
        self.text_name = declared.text_name or self.proto_name
        self.oneof = declared.oneof
        self.cardinality = MAP if declared.key else REPEATED if declared.repeated else SINGULAR
        self.key: Any = SCALARS[declared.key] if declared.key else None
        self.is_extension = self.proto_name.startswith("[")
        self.accepts_null = declared.type in (NULL_VALUE, "google.protobuf.Value")

    @cached_property
    def scalar(self) -> Any:
        """A `Scalar`, which may be an `EnumDescriptor`, or None."""
        if self.declared.type in SCALARS:
            return SCALARS[self.declared.type]
        return None if self.message_type else enum_descriptor(self._class)

    @cached_property
    def message_type(self) -> Any:
        """A `MessageDescriptor`, or None."""
        is_scalar = self.declared.type in SCALARS
        return None if is_scalar else getattr(self._class, "__descriptor__", None)

    @property
    def _class(self) -> Any:
        if (cls := self.registry.find_class(self.declared.type)) is None:
            problem = f"{self.declared.type}, the type of {self.proto_name}, is not in the registry"
            raise UnknownTypeError(problem)
        return cls

    @cached_property
    def has_presence(self) -> bool:
        """Whether a value that is zero or empty differs from none."""
        declared = self.declared
        is_explicit = declared.oneof or declared.optional or declared.required
        return self.cardinality == SINGULAR and bool(is_explicit or self.message_type)

    @cached_property
    def default(self) -> Any:
        """What a singular field reads as while it is unset."""
        if self.declared.default is not None:
            default = self.declared.default
            return default if self.declared.type in SCALARS else self.scalar.member(default)
        return (
            self.scalar.default if self.cardinality == SINGULAR and not self.has_presence else None
        )

    @cached_property
    def unset(self) -> Any:
        """The value that stands for unset in a `__dict__`. Do not change it: it is shared."""
        if self.cardinality == SINGULAR:
            return None if self.has_presence else self.default
        return {} if self.key else []

    @cached_property
    def wire_type(self) -> int:
        """That of one value, outside a packed run."""
        if self.scalar:
            return int(self.scalar.wire_type)
        return START_GROUP if self.declared.delimited else LENGTH_DELIMITED

    @cached_property
    def is_packable(self) -> bool:
        return self.cardinality == REPEATED and bool(self.scalar and self.scalar.code)

    @cached_property
    def entry(self) -> "MessageDescriptor":
        """The type of a map's entries."""
        declared = self.declared
        assert declared.key
        members = {
            "key": Declaration(1, declared.key, verifies_utf8=declared.verifies_utf8),
            "value": Declaration(2, declared.type, verifies_utf8=declared.verifies_utf8),
        }
        return MessageDescriptor(f"{self.proto_name} entry", _MapEntry, members, self.registry)

    def __reduce__(self) -> tuple[Any, ...]:
        return _field_of, (self.owner, self.name)

    def is_set(self, value: Any) -> bool:
        """Whether this value, as held in a message's `__dict__`, would be written."""
        if self.has_presence or value is None:
            return value is not None
        if self.cardinality == SINGULAR and isinstance(self.scalar, Double):
            return bool(value) or math.copysign(1, value) < 0  # -0.0 is not the default.
        return bool(value)

    def value_in(self, values: dict[str, Any]) -> Any:
        """The field's value in a message's `__dict__`, for reading only."""
        return values.get(self.name, self.unset)

    def container_in(self, values: dict[str, Any]) -> Any:
        """The field's list or dict in a message's `__dict__`, which is added if it is absent."""
        held = values.get(self.name)
        return values.setdefault(self.name, self.unset.copy()) if held is None else held


def _field_of(owner: "MessageDescriptor", name: str) -> FieldDescriptor:
    return owner.by_name[name]


class _MapEntry:
    """Holds the key and value of a map entry while it is read."""


class MessageDescriptor:
    """One message type.

    Attributes:
        registry: Where the types of its fields, and of `Any`s inside it, are looked up.
        reserved: The names of fields that the type no longer has.
        is_message_set: Whether its extensions have the old `message_set_wire_format`.
        table: The codecs' form of this descriptor, which they make on first use.
    """

    def __init__(
        self,
        name: str,
        cls: Any,
        declarations: dict[str, Declaration],
        registry: Resolver,
        reserved: Iterable[str] = (),
        is_message_set: bool = False,
    ) -> None:
        self.name, self.cls, self.registry = name, cls, registry
        self.reserved = frozenset(reserved)
        self.is_message_set = is_message_set
        self.is_well_known = name.startswith("google.protobuf.")
        self.table: Any = None
        fields = [FieldDescriptor(key, each, self) for key, each in declarations.items()]
        self.fields = sorted(fields, key=lambda field: field.number)
        self.by_name = {field.name: field for field in fields}
        self.by_proto_name = {field.proto_name: field for field in fields}
        self.by_json_key = self.by_proto_name | {field.json_name: field for field in fields}
        self.by_python_key = self.by_name | self.by_json_key
        self.by_number = {field.number: field for field in fields}
        # `betterproto2.which_one_of` reads this attribute too, by this name.
        self.oneof_field_by_group: dict[str, list[FieldDescriptor]] = {}
        for field in fields:
            if field.oneof:
                self.oneof_field_by_group.setdefault(field.oneof, []).append(field)

    def __reduce__(self) -> tuple[Any, ...]:
        """By reference, for when cloudpickle copies a user's subclass with its validators."""
        return getattr, (self.cls, "__descriptor__")

    def new(self) -> Any:
        """An empty message, made without validation."""
        return object.__new__(self.cls)
