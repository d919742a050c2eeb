"""Open enums, and the scalar type that each one stands for."""

import functools
import inspect
from typing import Any

import betterproto2
from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

from tfmodels.model.log import Refusal
from tfmodels.model.scalars import VARINT, Integer, Scalar, Source
from tfmodels.model.wording import did_you_mean, excerpt

NULL_VALUE = "google.protobuf.NullValue"
_CLASSES: dict[str, type["Enum"]] = {}


class Enum(betterproto2.Enum):
    """A protobuf enum. It is open: a number that has no name is kept."""

    def __init_subclass__(cls) -> None:
        _CLASSES[cls.__dict__["__proto_name__"]] = cls

    @classmethod
    def betterproto_renamed_proto_names_to_value(cls) -> dict[str, int]:
        renamed: dict[str, str] = cls.__dict__.get("__proto_spellings__", {})
        return {spelling: cls[name].value for name, spelling in renamed.items()}

    @classmethod
    def betterproto_value_to_renamed_proto_names(cls) -> dict[int, str]:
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
        return enum_scalar(cls.__dict__["__proto_name__"]).core_schema()


class EnumScalar(Integer):
    def __init__(self, name: str, cls: type[Enum]) -> None:
        super().__init__(name, "i", VARINT)
        self.cls = cls
        self.definition = cls.__name__
        spellings = cls.__dict__.get("__proto_spellings__", {})
        self.by_name = {spellings.get(key, key): member for key, member in cls.__members__.items()}
        self.by_number = {member.value: member for member in cls}
        self.names = {member.value: key for key, member in reversed(self.by_name.items())}
        self.default = cls(0)

    def member(self, number: int) -> Enum:
        known = self.by_number.get(number)
        return self.cls(number) if known is None else known

    def from_varint(self, number: int) -> Enum:
        return self.member(super().from_varint(number))

    def read(self, value: Any, source: Source) -> Enum:
        if isinstance(value, str):
            if value in self.by_name:
                return self.by_name[value]
            hint = did_you_mean(value, self.by_name)
            raise Refusal("unknown-enum", f"{excerpt(value)} is no value of {self.name}{hint}")
        if value is None and self.name == NULL_VALUE:
            return self.cls(0)
        if isinstance(value, Enum) and type(value) is not self.cls:
            raise self._refuse(f"a value of {self.name}", value)
        return self.member(super().read(value, source))

    def _refuse(self, expected: str, value: object) -> Refusal:
        return super()._refuse(f"a name or number of {self.name}", value)

    def to_json(self, value: int) -> Any:
        if value == 0 and self.name == NULL_VALUE:
            return None
        return self.names.get(value) or int(value)

    all_to_json = Scalar.all_to_json

    def schema(self, reading: bool) -> dict[str, Any]:
        names = list(self.by_name if reading else reversed(self.names.values()))
        options = [{"type": "string", "enum": names}, super().schema(reading=False)]
        if self.name == NULL_VALUE:
            options.append({"type": "null"})
        # Python keeps a docstring's indentation only before 3.13.
        description = inspect.cleandoc(self.cls.__doc__ or "")
        return {"title": self.definition, "description": description, "anyOf": options}

    def core_schema(self) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(
            lambda value: self.read(value, Source.PYTHON),
            ref=f"{self.cls.__module__}.{self.definition}",
            serialization=core_schema.plain_serializer_function_ser_schema(
                self.to_json, when_used="json"
            ),
            metadata={
                "pydantic_js_functions": [
                    lambda _, handler: self.schema(reading=handler.mode == "validation")
                ]
            },
        )


def is_enum(name: str) -> bool:
    return name in _CLASSES


@functools.cache
def enum_scalar(name: str) -> EnumScalar:
    return EnumScalar(name, _CLASSES[name])
