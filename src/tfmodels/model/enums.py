"""The base class of every enum."""

from typing import Any

import betterproto2
from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import CoreSchema, core_schema

from tfmodels.descriptors.enums import EnumDescriptor, enum_descriptor
from tfmodels.descriptors.scalars import Source


class Enum(betterproto2.Enum):
    """A protobuf enum. Unless it is closed, as in proto2, a number that has no name is kept."""

    @classmethod
    def betterproto_renamed_proto_names_to_value(cls) -> dict[str, int]:
        """For betterproto: the number of each value whose Python name is not the .proto file's."""
        renamed: dict[str, str] = cls.__dict__.get("__proto_spellings__", {})
        return {spelling: cls[name].value for name, spelling in renamed.items()}

    @classmethod
    def betterproto_value_to_renamed_proto_names(cls) -> dict[int, str]:
        """For betterproto: the same by number, with the first of several names."""
        renamed = cls.betterproto_renamed_proto_names_to_value()
        return {value: spelling for spelling, value in reversed(renamed.items())}

    @property
    def proto_name(self) -> str | None:
        """The name in the .proto file, where the Python name differs."""
        return self.__dict__.get("_proto_name")

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return type(self), (int(self),)  # By number, since an unknown member has no name.

    @classmethod
    def __get_pydantic_core_schema__(cls, _: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return _core_schema(enum_descriptor(cls))


def _core_schema(enum: EnumDescriptor) -> CoreSchema:
    return core_schema.no_info_plain_validator_function(
        lambda value: enum.read(value, Source.PYTHON),
        ref=f"{enum.cls.__module__}.{enum.definition}",
        serialization=core_schema.plain_serializer_function_ser_schema(
            enum.to_json, when_used="json"
        ),
        metadata={"pydantic_js_functions": [lambda _, handler: _json_schema(enum, handler)]},
    )


def _json_schema(enum: EnumDescriptor, handler: GetJsonSchemaHandler) -> dict[str, Any]:
    from tfmodels.model.json_schema_values import enum_schema

    return enum_schema(enum, handler)
