"""`field`, with which generated classes declare their fields to pydantic and to us."""

import functools
from typing import Annotated, Any

import pydantic
from pydantic.fields import FieldInfo

from tfmodels.model.json_writer import scalars_to_json
from tfmodels.model.layout import Declaration, Field, Layout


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
        serialize = functools.partial(_serialize, shape)
        info.metadata.append(pydantic.PlainSerializer(serialize, return_type=Any))
    return info


def _serialize(field: Field, value: Any, info: pydantic.SerializationInfo) -> Any:
    if info.include is not None or info.exclude:
        filters: Any = {"include": info.include, "exclude": info.exclude}
        value = pydantic.TypeAdapter(Any).dump_python(value, **filters)
    return scalars_to_json(field, value) if info.mode_is_json() else value


def keep_json_form(subclass: type, layout: Layout) -> None:
    """A field that a user's subclass declares again is still written as ProtoJSON."""
    annotations = subclass.__annotations__
    for name in annotations.keys() & layout.by_name.keys():
        ours = layout.cls.model_fields[name]
        naming = pydantic.Field(alias=ours.alias, exclude_if=ours.exclude_if)
        annotations[name] = Annotated[annotations[name], naming, *ours.metadata]


def declared_fields(cls: type) -> list[Field]:
    """The fields in a class body, before pydantic takes them away."""
    return [
        Field(name, info.metadata[0])
        for name, info in vars(cls).items()
        if isinstance(info, FieldInfo)
    ]
