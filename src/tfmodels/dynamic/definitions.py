"""What a set of file descriptors defines, in the terms in which classes are declared.

The generator writes these definitions out as the catalog's source. `load_protos` makes classes
from them as the program runs.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from google.protobuf import text_encoding
from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
)

from tfmodels.descriptors.messages import Declaration
from tfmodels.descriptors.scalars import SCALARS, Double
from tfmodels.dynamic import features, names
from tfmodels.dynamic.features import Features

# The numbers of descriptor.proto's fields, by which a file's comments state their places.
_FILE_MESSAGES, _FILE_ENUMS, _FILE_EXTENSIONS = 4, 5, 7
_MEMBERS, _NESTED_MESSAGES, _NESTED_ENUMS, _NESTED_EXTENSIONS = 2, 3, 4, 6
_Place = tuple[int, ...]


@dataclass
class FieldDefinition:
    """A field or an extension. Two are equal if only their comments differ."""

    attribute: str
    proto_name: str
    declared: Declaration
    comment: str = field(compare=False)

    @property
    def signature(self) -> str:
        """The field as a .proto file declares it, which stands in for a missing description."""
        declared, type = self.declared, self.declared.type
        if declared.key:
            type = f"map<{declared.key}, {type}>"
        for label in ("repeated", "optional", "required"):
            if getattr(declared, label):
                type = f"{label} {type}"
        return f"`{type} {self.proto_name} = {declared.number}`"

    @property
    def options(self) -> dict[str, Any]:
        """The keywords of its call to `field`."""
        usual = Declaration._field_defaults
        stated = self.declared._asdict()
        return {name: stated[name] for name in usual if stated[name] is not usual[name]}

    def annotation(self, builtin: Callable[[str], str], named: Callable[[str], str]) -> str:
        """Its Python type, given how to spell a built-in type and a message or enum."""
        declared = self.declared

        def spell(name: str) -> str:
            return builtin(type(SCALARS[name].default).__name__) if name in SCALARS else named(name)

        value = spell(declared.type)
        if declared.key:
            return f"{builtin('dict')}[{spell(declared.key)}, {value}]"
        if declared.repeated:
            return f"{builtin('list')}[{value}]"
        is_message = declared.type not in SCALARS and not declared.enum
        has_presence = is_message or declared.oneof or declared.optional or declared.required
        return f"{value} | None" if has_presence else value


@dataclass
class TypeDefinition:
    """What messages and enums share. `name` is the full one."""

    name: str
    class_name: str
    file: str
    package: str
    comment: str


@dataclass
class MessageDefinition(TypeDefinition):
    """A message. A map's entry is none."""

    reserved: list[str]
    is_message_set: bool
    # In the order of their numbers, extensions among them.
    fields: list[FieldDefinition] = field(default_factory=list)


@dataclass
class EnumDefinition(TypeDefinition):
    """An enum. A closed one takes only the numbers that it names."""

    is_closed: bool
    # The number of each value, by its name in the .proto file.
    values: dict[str, int]
    # By the same names, for the values that have a comment.
    value_comments: dict[str, str]

    @property
    def members(self) -> dict[str, str]:
        """The name in the .proto file of each member, by its Python name."""
        spellings = list(self.values)
        python_names = names.member_names(self.name.rpartition(".")[2], spellings)
        return dict(zip(python_names, spellings, strict=True))


@dataclass
class _Field:
    """A field or an extension, with what surrounds it in its file."""

    proto: FieldDescriptorProto
    scope: str
    parent: DescriptorProto | None
    features: Features
    comment: str


class Definitions:
    """The messages and enums of some files, by full name.

    Args:
        files: With all that they import. Their type names must be full ones, as protoc writes.
    """

    def __init__(self, files: Iterable[FileDescriptorProto]) -> None:
        self.messages: dict[str, MessageDefinition] = {}
        self.enums: dict[str, EnumDefinition] = {}
        self._map_entries: dict[str, DescriptorProto] = {}
        self._fields: dict[str, list[_Field]] = {}
        self._class_names: dict[str, set[str]] = {}
        for file in files:
            self._add_file(file)
        # Only now, since a field may use a type that comes later, and extend one that came before.
        for name, message in self.messages.items():
            message.fields = list(self._define_fields(self._fields.get(name, [])))

    @property
    def types(self) -> dict[str, MessageDefinition | EnumDefinition]:
        """The enums and the messages together."""
        return {**self.enums, **self.messages}

    def _add_file(self, file: FileDescriptorProto) -> None:
        comments = {tuple(each.path): _comment(each) for each in file.source_code_info.location}

        def heading(name: str, place: _Place) -> tuple[str, str, str, str, str]:
            taken = self._class_names.setdefault(file.package, set())
            local = name[len(file.package) :].lstrip(".")
            taken.add(class_name := names.unused(names.class_name(local), taken))
            return name, class_name, file.name, file.package, comments.get(place, "")

        def add_enum(enum: EnumDescriptorProto, scope: str, outer: Features, at: _Place) -> None:
            name = _qualified(scope, enum.name)
            is_closed = outer.within(enum).enum_type == features.CLOSED
            values = {value.name: value.number for value in enum.value}
            value_comments = {
                value.name: comment
                for index, value in enumerate(enum.value)
                if (comment := comments.get((*at, _MEMBERS, index)))
            }
            self.enums[name] = EnumDefinition(*heading(name, at), is_closed, values, value_comments)

        def add_field(proto: Any, scope: str, parent: Any, outer: Features, at: _Place) -> None:
            owner = proto.extendee.removeprefix(".") or scope
            found = _Field(proto, scope, parent, outer.within(proto), comments.get(at, ""))
            self._fields.setdefault(owner, []).append(found)

        def add_message(message: DescriptorProto, scope: str, outer: Features, at: _Place) -> None:
            name, inner = _qualified(scope, message.name), outer.within(message)
            if message.options.map_entry:
                self._map_entries[name] = message
                return
            self.messages[name] = MessageDefinition(
                *heading(name, at),
                list(message.reserved_name),
                message.options.message_set_wire_format,
            )
            for index, enum in enumerate(message.enum_type):
                add_enum(enum, name, inner, (*at, _NESTED_ENUMS, index))
            for index, nested in enumerate(message.nested_type):
                add_message(nested, name, inner, (*at, _NESTED_MESSAGES, index))
            for index, proto in enumerate(message.field):
                add_field(proto, name, message, inner, (*at, _MEMBERS, index))
            for index, proto in enumerate(message.extension):
                add_field(proto, name, None, inner, (*at, _NESTED_EXTENSIONS, index))

        top = features.features_of(file)
        for index, enum in enumerate(file.enum_type):
            add_enum(enum, file.package, top, (_FILE_ENUMS, index))
        for index, message in enumerate(file.message_type):
            add_message(message, file.package, top, (_FILE_MESSAGES, index))
        for index, proto in enumerate(file.extension):
            add_field(proto, file.package, None, top, (_FILE_EXTENSIONS, index))

    def _define_fields(self, fields: list[_Field]) -> Iterator[FieldDefinition]:
        fields = sorted(fields, key=lambda each: each.proto.number)
        # A document's keys may be attributes, so no attribute may be another field's key.
        keys = {
            key: each
            for each in fields
            if each.parent
            for key in (_json_name(each.proto), each.proto.name)
        }
        taken = set(keys)
        for each in fields:
            attribute = names.attribute_name(each.proto.name)
            if keys.get(attribute) is each:
                del keys[attribute]
            else:
                taken.add(attribute := names.unused(attribute, taken))
            proto_name, json_name = each.proto.name, _json_name(each.proto)
            if not each.parent:
                proto_name = json_name = f"[{_qualified(each.scope, proto_name)}]"
            declared = self._declare(each)._replace(
                proto_name=None if proto_name == attribute else proto_name,
                json_name=None if json_name == proto_name else json_name,
            )
            yield FieldDefinition(attribute, proto_name, declared, each.comment)

    def _declare(self, found: _Field) -> Declaration:
        proto, rules = found.proto, found.features
        type, key = _type_name(proto), None
        if entry := self._map_entries.get(type):
            key, type = map(_type_name, entry.field)
        is_message = type not in SCALARS and type not in self.enums
        is_single = proto.label != proto.LABEL_REPEATED
        repeated = not is_single and not key

        oneof = None
        if found.parent and proto.HasField("oneof_index") and not proto.proto3_optional:
            oneof = found.parent.oneof_decl[proto.oneof_index].name
        required = proto.label == proto.LABEL_REQUIRED or (
            is_single and rules.field_presence == features.LEGACY_REQUIRED
        )
        is_explicit = (
            proto.proto3_optional or not found.parent or rules.field_presence == features.EXPLICIT
        )
        packed = rules.repeated_field_encoding == features.PACKED
        if proto.options.HasField("packed"):
            packed = proto.options.packed
        can_pack = repeated and not is_message and type not in ("string", "bytes")
        delimited = proto.type == proto.TYPE_GROUP or (
            is_message and not key and rules.message_encoding == features.DELIMITED
        )
        return Declaration(
            proto.number,
            type,
            text_name=self._text_name(found, type, delimited),
            repeated=repeated,
            packed=packed or not can_pack,
            key=key,
            oneof=oneof,
            optional=is_single and is_explicit and not (is_message or oneof or required),
            required=required,
            # An unset member of a oneof reads as None, which is how callers tell the members apart.
            default=None if oneof else self._default(proto, type),
            enum=type in self.enums,
            delimited=delimited,
            verifies_utf8=rules.utf8_validation == features.VERIFY or "string" not in (key, type),
            deprecated=proto.options.deprecated,
        )

    def _text_name(self, found: _Field, type: str, delimited: bool) -> str | None:
        """Text names two kinds of field by their type: a group, and the item of a message set."""
        if not found.parent:
            extended = self.messages[found.proto.extendee.removeprefix(".")]
            return f"[{type}]" if extended.is_message_set and type == found.scope else None
        scope, _, name = type.rpartition(".")
        is_like_group = delimited and scope == found.scope and name.lower() == found.proto.name
        return name if is_like_group else None

    def _default(self, proto: FieldDescriptorProto, type: str) -> Any:
        if not proto.HasField("default_value"):
            return None
        text = proto.default_value
        if type in self.enums:
            return self.enums[type].values[text]
        if isinstance(scalar := SCALARS[type], Double):
            return scalar.rounded(float(text))
        readers: dict[str, Callable[[str], Any]] = {
            "string": _text,
            "bytes": text_encoding.CUnescape,
            "bool": "true".__eq__,
        }
        return readers.get(type, int)(text)


def used_first(
    messages: Mapping[str, MessageDefinition], roots: Iterable[str], done: Iterable[str] = ()
) -> list[str]:
    """The roots and the messages that they reach, each after those it holds where cycles allow."""
    seen = set(done)
    ordered = []
    stack: list[tuple[str | None, Iterator[str]]] = [(None, iter(roots))]
    while stack:
        name = next((each for each in stack[-1][1] if each in messages and each not in seen), None)
        if name:
            seen.add(name)
            stack.append((name, (each.declared.type for each in messages[name].fields)))
        elif finished := stack.pop()[0]:
            ordered.append(finished)
    return ordered


def _comment(place: Any) -> str:
    return " ".join(_text(place.leading_comments or place.trailing_comments, "replace").split())


def _text(value: str | bytes, errors: str = "surrogateescape") -> str:
    """Google's protobuf gives bytes for a proto2 string that is not UTF-8."""
    return value if isinstance(value, str) else value.decode(errors=errors)


def _qualified(scope: str, name: str) -> str:
    return f"{scope}.{name}" if scope else name


def _type_name(proto: FieldDescriptorProto) -> str:
    scalar = FieldDescriptorProto.Type.Name(proto.type).removeprefix("TYPE_").lower()
    return proto.type_name.removeprefix(".") or scalar


def _json_name(proto: FieldDescriptorProto) -> str:
    return proto.json_name or names.default_json_name(proto.name)
