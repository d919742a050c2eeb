"""What the templates are shown of each module, class and field."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from tfmodels.dynamic.definitions import (
    Definitions,
    EnumDefinition,
    FieldDefinition,
    MessageDefinition,
    TypeDefinition,
    used_first,
)
from tools.generator.compiler import compile_types
from tools.generator.descriptions import OF_THE_TYPE, load_descriptions

_BASES = {f"google.protobuf.{name}": f"{name}Base" for name in ("Any", "Duration", "Timestamp")}


@dataclass
class FieldView:
    name: str
    annotation: str
    arguments: list[str]
    description: str


@dataclass
class ClassView:
    full_name: str
    name: str
    description: str
    base: str = "Enum"
    is_described: bool = False
    is_closed: bool = False
    reserved: list[str] = field(default_factory=list)
    fields: list[FieldView] = field(default_factory=list)
    # An enum's entries as the compiler gives them, each with its description.
    entries: list[tuple[Any, str]] = field(default_factory=list)

    @property
    def spellings(self) -> dict[str, str]:
        """The proto names of the entries that the compiler renamed."""
        return {
            each.name: each.proto_name for each, _ in self.entries if each.name != each.proto_name
        }

    @property
    def descriptions(self) -> dict[str, str]:
        """What the described entries mean, by their proto names."""
        return {each.proto_name: text for each, text in self.entries if text}


@dataclass
class ModuleView:
    source: str
    package: str
    name: str
    imports: set[str] = field(default_factory=set)
    enums: list[ClassView] = field(default_factory=list)
    messages: list[ClassView] = field(default_factory=list)


class Catalog:
    """One module for each .proto file that defines something."""

    def __init__(self, files: list[FileDescriptorProto]) -> None:
        definitions = Definitions(files)
        self._types = definitions.types
        self._compiled = compile_types(files)
        self._descriptions = load_descriptions(definitions)
        self.modules: dict[str, ModuleView] = {}
        for enum in definitions.enums.values():
            self._module(enum).enums.append(self._enum(enum))
        for name in used_first(definitions.messages, definitions.messages):
            message = definitions.messages[name]
            self._module(message).messages.append(self._message(message))
        _require_distinct((module.package, module.name) for module in self.modules.values())
        _require_distinct((each.package, self._class_name(each)) for each in self._types.values())

    def _class_name(self, type: TypeDefinition) -> str:
        name: str = self._compiled[type.name].py_name
        return name

    def _module(self, type: TypeDefinition) -> ModuleView:
        # Private, and so never in the way of a subpackage.
        name = "_" + PurePosixPath(type.file).stem
        return self.modules.setdefault(type.file, ModuleView(type.file, type.package, name))

    def _enum(self, enum: EnumDefinition) -> ClassView:
        described = self._descriptions.get(enum.name, {})
        entries = self._compiled[enum.name].entries
        return ClassView(
            enum.name,
            self._class_name(enum),
            described.get(OF_THE_TYPE, f"`enum {enum.name}`"),
            is_closed=enum.is_closed,
            entries=[(entry, described.get(entry.proto_name, "")) for entry in entries],
        )

    def _message(self, message: MessageDefinition) -> ClassView:
        described = self._descriptions.get(message.name, {})
        return ClassView(
            message.name,
            self._class_name(message),
            described.get(OF_THE_TYPE, f"`message {message.name}`"),
            base=_BASES.get(message.name, "Message"),
            is_described=bool(described),
            reserved=message.reserved,
            fields=[
                self._field(message, each, described.get(each.proto_name, each.signature))
                for each in message.fields
            ],
        )

    def _field(self, owner: MessageDefinition, item: FieldDefinition, text: str) -> FieldView:
        annotation = item.annotation(
            lambda name: self._builtin(name, owner), lambda name: self._imported(name, owner)
        )
        arguments = [str(item.declared.number), repr(item.declared.type), repr(text)]
        arguments += [f"{option}={setting!r}" for option, setting in item.options.items()]
        return FieldView(item.attribute, annotation, arguments, text)

    def _imported(self, type_name: str, user: MessageDefinition) -> str:
        """The name of a type's class in the module of `user`, which imports it if need be."""
        target = self._types[type_name]
        module, home = self._module(user), self._module(target)
        local = name = self._class_name(target)
        if home is module:
            return name
        if home.package != module.package and any(
            other.package == module.package and self._class_name(other) == name
            for other in self._types.values()
        ):
            local = home.package.rpartition(".")[2].title() + name
        alias = "" if local == name else f" as {local}"
        module.imports.add(f"from tfmodels.proto.{home.package}.{home.name} import {name}{alias}")
        return local

    def _builtin(self, name: str, user: MessageDefinition) -> str:
        """A field of the same name would hide the built-in type."""
        if all(other.attribute != name for other in user.fields):
            return name
        self._module(user).imports.add("import builtins")
        return f"builtins.{name}"


def _require_distinct(names: Iterable[tuple[str, str]]) -> None:
    if clashes := [name for name, uses in Counter(names).items() if uses > 1]:
        raise SystemExit(f"two things would share a Python name: {clashes}")
