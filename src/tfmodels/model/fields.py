"""`field`, with which generated classes declare their fields to pydantic and to us."""

from typing import Any

import pydantic
from pydantic.fields import FieldInfo

from tfmodels.model.json_writer import scalars_to_json
from tfmodels.model.layout import Declaration, Field


def field(number: int, type: str, description: str, **options: Any) -> Any:
    """Declare a field by its number and proto type. `Declaration` lists the options."""
    declared = Declaration(number, type, **options)
    shape = Field("", declared)
    default: dict[str, Any] = {"default": shape.default}
    if declared.key or declared.repeated:
        default = {"default_factory": dict if declared.key else list}
    info = pydantic.Field(
        **default,
        alias=declared.json_name or declared.proto_name,
        description=description,
        exclude_if=lambda value: not shape.is_set(value),
    )
    info.metadata.append(declared)
    if shape.scalar:
        serializer = pydantic.PlainSerializer(
            lambda value: scalars_to_json(shape, value), return_type=Any, when_used="json"
        )
        info.metadata.append(serializer)
    return info


def declared_fields(cls: type) -> list[Field]:
    """The fields in a class body, before pydantic takes them away."""
    return [
        Field(name, info.metadata[0])
        for name, info in vars(cls).items()
        if isinstance(info, FieldInfo)
    ]
