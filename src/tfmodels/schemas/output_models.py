"""Plain pydantic models for an LLM to fill in, which turn into messages.

Structured output takes a small part of JSON Schema: every property required, no free keys, and with
some providers no recursion. A message's own schema, with two names for a field, is outside it.
"""

from collections.abc import Iterable
from typing import Any, ClassVar, Generic, Literal, TypeAlias, TypeVar, overload

import pydantic

from tfmodels.codec import FORMS
from tfmodels.descriptors.enums import EnumDescriptor
from tfmodels.descriptors.messages import MAP, REPEATED, FieldDescriptor, MessageDescriptor
from tfmodels.descriptors.registry import Registry
from tfmodels.descriptors.scalars import BYTES, Scalar
from tfmodels.diagnostics.wording import did_you_mean
from tfmodels.model import Message
from tfmodels.model.lookup import resolve

Model = TypeVar("Model", bound=Message)
# The paths of the chosen fields below one message. None chooses all.
_Chosen: TypeAlias = list[str] | None
# The well-known types that are strings in JSON, each with an example.
_STRINGS = {
    "google.protobuf.Duration": "1.5s",
    "google.protobuf.FieldMask": "name,gpuOptions.allowGrowth",
    "google.protobuf.Timestamp": "2024-01-31T12:00:00Z",
}


class _Closed(pydantic.BaseModel, extra="forbid", protected_namespaces=()):
    pass


class OutputModel(_Closed, Generic[Model]):
    """The base class of what `output_model` makes."""

    _model: ClassVar[Any]

    def to_message(self) -> Model:
        """The message that these values describe.

        Raises:
            ValidationError: For what the schema could not rule out: two members of a oneof, a
                number out of range, or what a subclass refuses.
            ValueError: If a map has one key twice.
        """
        message: Model = self._model.model_validate(_document(self, self._model.__descriptor__))
        return message


@overload
def output_model(
    type: type[Model], fields: Iterable[str] | None = ..., *, registry: Registry | None = ...
) -> type[OutputModel[Model]]: ...
@overload
def output_model(
    type: str, fields: Iterable[str] | None = ..., *, registry: Registry | None = ...
) -> type[OutputModel[Any]]: ...
def output_model(
    type: type[Message] | str,
    fields: Iterable[str] | None = None,
    *,
    registry: Registry | None = None,
) -> type[OutputModel[Any]]:
    """A plain pydantic model of a message, whose schema an LLM's structured output accepts.

    A map is a list of entries, and bytes are text. It lacks the fields that lead back to a type
    around them, the deprecated ones, and those of `Any`, `Struct`, `Value` and `ListValue`.

    Args:
        type: A class, or the name of a type.
        fields: The only fields to offer, as paths such as `gpu_options.allow_growth`.
        registry: Where a name is looked up. By default the catalog.

    Returns:
        A class whose instances have `to_message()`.

    Raises:
        ValueError: If a path names no field, or one that cannot be offered.
        UnknownTypeError: If no type has that name.
    """
    model = resolve(type, registry)
    descriptor = model.__descriptor__
    if descriptor.name in FORMS:
        raise ValueError(f"{descriptor.name} is no object in JSON; use a message that holds it")
    chosen = [fields] if isinstance(fields, str) else None if fields is None else list(fields)
    output: Any = _Builder().message(descriptor, chosen, OutputModel)
    output._model = model
    return output  # type: ignore[no-any-return]


class _Builder:
    def __init__(self) -> None:
        self._whole: dict[MessageDescriptor, Any] = {}
        self._around: list[MessageDescriptor] = []

    def message(self, descriptor: MessageDescriptor, chosen: _Chosen, base: Any = _Closed) -> Any:
        self._around.append(descriptor)
        definitions: dict[str, Any] = {}
        for field, below in _choose(descriptor, chosen).items():
            if annotation := self._field(field, below):
                description = descriptor.cls.model_fields[field.name].description
                if example := _STRINGS.get(field.declared.type):
                    description += f" Written like `{example}`."
                if field.oneof:
                    description += f" At most one member of the group `{field.oneof}` is not null."
                definitions[field.name] = (annotation, pydantic.Field(description=description))
            elif chosen is not None:
                problem = "has no fixed form, or leads back to a type around it"
                raise ValueError(f"{descriptor.name}.{field.proto_name} {problem}")
        self._around.pop()
        summary = (descriptor.cls.__doc__ or "").partition("\n\n")[0]
        return pydantic.create_model(
            descriptor.cls.__name__, __base__=base, __doc__=" ".join(summary.split()), **definitions
        )

    def _field(self, field: FieldDescriptor, chosen: _Chosen) -> Any:
        """The annotation, or None for a field that cannot be offered."""
        value = _scalar(field.scalar) if field.scalar else self._value(field.message_type, chosen)
        if value is None:
            return None
        if field.cardinality == MAP:
            name = field.name.title().replace("_", "") + "Entry"
            key = _scalar(field.key)
            value = pydantic.create_model(name, __base__=_Closed, key=key, value=value)
        if field.cardinality in (REPEATED, MAP):
            return list[value]  # type: ignore[valid-type]
        return value | None if field.has_presence and not field.declared.required else value

    def _value(self, descriptor: MessageDescriptor, chosen: _Chosen) -> Any:
        if descriptor.name in FORMS:
            if descriptor.by_name.keys() == {"value"}:
                return _scalar(descriptor.fields[0].scalar)  # A wrapper, such as `Int64Value`.
            return str if descriptor.name in _STRINGS else None
        if chosen is not None:
            return self.message(descriptor, chosen)
        if descriptor not in self._whole and descriptor not in self._around:
            self._whole[descriptor] = self.message(descriptor, None)
        return self._whole.get(descriptor)


def _choose(descriptor: MessageDescriptor, chosen: _Chosen) -> dict[FieldDescriptor, _Chosen]:
    if chosen is None:
        return {field: None for field in descriptor.fields if not field.declared.deprecated}
    paths: dict[FieldDescriptor, list[str]] = {}
    for path in chosen:
        name, _, rest = path.partition(".")
        field = descriptor.by_python_key.get(name)
        if field is None:
            hint = did_you_mean(name, descriptor.by_name)
            raise ValueError(f"{descriptor.name} has no field {name!r}{hint}")
        if rest and (field.scalar or field.message_type.name in FORMS):
            raise ValueError(f"{descriptor.name}.{field.proto_name} has no fields to choose from")
        paths.setdefault(field, []).append(rest)
    return {field: below if all(below) else None for field, below in paths.items()}


def _scalar(scalar: Scalar) -> Any:
    if isinstance(scalar, EnumDescriptor):
        return Literal[tuple(scalar.by_name)]
    return str if scalar is BYTES else type(scalar.default)


def _document(output: pydantic.BaseModel, descriptor: MessageDescriptor) -> dict[str, Any]:
    document: dict[str, Any] = {}
    for name, value in output:
        field = descriptor.by_name[name]
        if field.cardinality == MAP:
            document[name] = {entry.key: _plain(entry.value, field) for entry in value}
            if len(document[name]) < len(value):
                raise ValueError(f"{descriptor.name}.{field.proto_name} has one key twice")
        elif field.cardinality == REPEATED:
            document[name] = [_plain(item, field) for item in value]
        elif value is not None:
            document[name] = _plain(value, field)
    return document


def _plain(value: Any, field: FieldDescriptor) -> Any:
    if isinstance(value, pydantic.BaseModel):
        return _document(value, field.message_type)
    is_bytes = field.declared.type in ("bytes", "google.protobuf.BytesValue")
    return value.encode() if is_bytes else value
