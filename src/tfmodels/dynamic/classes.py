"""Making the classes of definitions, as the generator's modules would."""

import builtins
import copy
import copyreg
import sys
import types
from typing import Any

from tfmodels.descriptors.messages import FieldDescriptor
from tfmodels.descriptors.registry import CATALOG, Registry
from tfmodels.dynamic.definitions import EnumDefinition, MessageDefinition, TypeDefinition
from tfmodels.model import Enum, Message, field


class _MessageType(type(Message)):  # type: ignore[misc]
    """A metaclass of their own lets these classes pickle with their registry."""


class _EnumType(type(Enum)):  # type: ignore[misc]
    """The same for enums."""


def _reduce_class(cls: Any) -> Any:
    if "__defined_in__" not in vars(cls):
        return cls.__qualname__  # A user's subclass, which pickles by name as usual.
    registry, name = cls.__defined_in__
    return registry.find_class, (name,)


copyreg.pickle(_MessageType, _reduce_class)
copyreg.pickle(_EnumType, _reduce_class)


def _stand_in_for_catalog_fields(cls: Any) -> None:
    """In an older version of a catalog type, the later fields read as unset, as rules expect."""

    def always_unset(field: FieldDescriptor) -> property:
        return property(lambda _: copy.copy(field.unset))

    ours, theirs = CATALOG.find_message(cls.__descriptor__.name), cls.__descriptor__
    for each in ours.fields if ours else ():
        if each.name not in theirs.by_name:
            setattr(cls, each.name, always_unset(each))


def _docstring(message: MessageDefinition) -> str:
    """Laid out as the catalog's, so that `help` shows the fields' comments."""
    summary = message.comment or f"`message {message.name}`"
    lines = [f"    {each.attribute}: {each.comment}" for each in message.fields if each.comment]
    return "\n".join([summary, "", "Attributes:", *lines]) if lines else summary


class ClassMaker:
    """Makes the classes of one registry.

    Each proto package gets a module below `root_module`, since that is where pydantic evaluates
    annotations, and where cloudpickle looks before it tries to copy a class.
    """

    def __init__(self, registry: Registry, root_module: str) -> None:
        self.made: dict[str, type] = {}
        # Messages that are about to be made. Annotations that name them are evaluated later.
        self.awaited: set[str] = set()
        self._registry = registry
        self._root_module = root_module

    def make_enum(self, enum: EnumDefinition) -> None:
        """Add the enum's class to `made`."""
        members = enum.members
        body = {
            "__doc__": enum.comment or f"`enum {enum.name}`",
            "__proto_name__": enum.name,
            "__proto_closed__": enum.is_closed,
            "__proto_spellings__": {name: each for name, each in members.items() if name != each},
            "__proto_descriptions__": enum.value_comments,
            **{name: enum.values[spelling] for name, spelling in members.items()},
        }
        self._make(enum, Enum, body, metaclass=_EnumType)

    def make_message(self, message: MessageDefinition) -> None:
        """Add the message's class to `made`."""
        annotations = {}
        body = {"__doc__": _docstring(message)}
        for each in message.fields:
            number, type = each.declared.number, each.declared.type
            body[each.attribute] = field(
                number, type, each.comment or each.signature, **each.options
            )
            annotations[each.attribute] = each.annotation(
                "_builtins.{}".format, "_class_named({!r})".format
            )
        self._make(
            message,
            Message,
            {**body, "__annotations__": annotations},
            metaclass=_MessageType,
            proto_name=message.name,
            registry=self._registry,
            reserved=message.reserved,
            message_set=message.is_message_set,
        )
        self.awaited.discard(message.name)
        _stand_in_for_catalog_fields(self.made[message.name])

    def _make(self, type: TypeDefinition, base: Any, body: dict[str, Any], **options: Any) -> None:
        module = self._module(type.package)

        def fill(namespace: dict[str, Any]) -> None:
            namespace["__module__"] = module.__name__
            namespace["__qualname__"] = type.class_name
            for name, value in body.items():  # An enum's namespace has to see each assignment.
                namespace[name] = value

        cls: Any = types.new_class(type.class_name, (base,), options, fill)
        cls.__defined_in__ = (self._registry, type.name)
        setattr(module, type.class_name, cls)
        self.made[type.name] = cls

    def _module(self, package: str) -> types.ModuleType:
        name = f"{self._root_module}.{package}".rstrip(".")
        if name not in sys.modules:
            module = sys.modules[name] = types.ModuleType(name)
            vars(module).update(_builtins=builtins, _class_named=self._class_named)
        return sys.modules[name]

    def _class_named(self, name: str) -> Any:
        if name in self.awaited:
            raise NameError(f"name {name!r} is not defined", name=name)
        return self._registry.find_class(name)
