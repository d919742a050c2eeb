"""`field`, with which generated classes declare their fields to pydantic and to us."""

from typing import Any, Literal, get_origin

import pydantic
from pydantic.fields import FieldInfo

from tfmodels.descriptors.messages import Declaration, FieldDescriptor, MessageDescriptor
from tfmodels.descriptors.scalars import SCALARS


class _EnumDefault:
    """A default factory. The enum is looked up late, since it may be declared after its use."""

    field: FieldDescriptor

    def __call__(self) -> Any:
        return self.field.unset


def field(number: int, type: str, description: str, **options: Any) -> Any:
    """Declare a field of a message class.

    Args:
        number: The field's number.
        type: A scalar type, or the full name of an enum or a message.
        description: What schemas say of it.
        options: The other attributes of `Declaration`.

    Returns:
        pydantic's `FieldInfo`, with the `Declaration` as its metadata.
    """
    declared = Declaration(number, type, **options)
    has_presence = declared.oneof or declared.optional or declared.required
    default: dict[str, Any] = {"default": None}
    if declared.key or declared.repeated:
        default = {"default_factory": dict if declared.key else list}
    elif type in SCALARS and not has_presence:
        default = {"default": SCALARS[type].default}
    elif declared.enum and not has_presence:
        default = {"default_factory": _EnumDefault()}
    info = pydantic.Field(
        **default,
        alias=declared.json_name or declared.proto_name,
        alias_priority=1,  # A subclass's `alias_generator` may replace it.
        description=description,
    )
    info.metadata.append(declared)
    return info


def describe(cls: type, name: str, **options: Any) -> MessageDescriptor:
    """The descriptor for the fields in a class body, before pydantic takes them away."""
    infos = {key: info for key, info in vars(cls).items() if isinstance(info, FieldInfo)}
    declarations = {key: info.metadata[0] for key, info in infos.items()}
    descriptor = MessageDescriptor(name, cls, declarations, **options)
    for key, info in infos.items():
        if isinstance(info.default_factory, _EnumDefault):
            info.default_factory.field = descriptor.by_name[key]
    return descriptor


def is_inherited(info: FieldInfo) -> bool:
    """Whether the field is as `field` made it, and no subclass has declared it again."""
    return any(isinstance(item, Declaration) for item in info.metadata)


def fields_with_another_default(cls: Any) -> frozenset[str]:
    """The fields for which a subclass has a default other than protobuf's, or none at all.

    Writers must not leave these out at zero, or reading would not give the zero back.
    """
    return frozenset(
        each.name
        for each in cls.__descriptor__.fields
        if not is_inherited(info := cls.model_fields[each.name])
        and info.default_factory not in (list, dict)
        and info.default != each.unset
    )


def tag_fields(cls: Any) -> set[str]:
    """The fields that a subclass declares as a `Literal`. A union needs them even at zero."""
    return {
        name
        for name in cls.__descriptor__.by_name
        if get_origin(cls.model_fields[name].annotation) is Literal
    }
