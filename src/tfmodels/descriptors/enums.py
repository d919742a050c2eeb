"""The description of an enum, which is a scalar type with names for its numbers."""

import functools
from typing import Any

from tfmodels.descriptors.scalars import VARINT, Integer, Scalar, Source
from tfmodels.diagnostics.faults import RuleError
from tfmodels.diagnostics.wording import did_you_mean, excerpt

NULL_VALUE = "google.protobuf.NullValue"


class EnumDescriptor(Integer):
    """Made from an enum class, which states `__proto_name__` and may state more attributes.

    `__proto_spellings__` has the .proto names of the members that Python names otherwise.
    `__proto_closed__` is true if a number without a name is no value of the enum, as in proto2.
    `__proto_descriptions__` says what values mean, by their .proto names. It may omit any.
    """

    def __init__(self, cls: Any) -> None:
        super().__init__(cls.__proto_name__, "i", VARINT)
        self.cls = cls
        self.definition = cls.__name__
        self.is_closed: bool = getattr(cls, "__proto_closed__", False)
        self.descriptions: dict[str, str] = getattr(cls, "__proto_descriptions__", {})
        spellings = getattr(cls, "__proto_spellings__", {})
        self.by_name = {spellings.get(key, key): member for key, member in cls.__members__.items()}
        self.by_number = {member.value: member for member in cls.__members__.values()}
        self.names = {member.value: key for key, member in reversed(self.by_name.items())}
        self.default = next(iter(self.by_name.values())) if self.is_closed else cls(0)

    def member(self, number: int) -> Any:
        known = self.by_number.get(number)
        return self.cls(number) if known is None else known

    @functools.cached_property
    def small_numbers(self) -> list[Any]:
        return [self.by_number.get(number) for number in range(128)]

    def read(self, value: Any, source: Source) -> Any:
        if isinstance(value, str):
            if value in self.by_name:
                return self.by_name[value]
            hint = did_you_mean(value, self.by_name)
            raise RuleError("unknown-enum", f"{excerpt(value)} is no value of {self.name}", hint)
        if value is None and self.name == NULL_VALUE:
            return self.default
        if hasattr(value, "__proto_name__") and type(value) is not self.cls:
            raise self._refuse(f"a value of {self.name}", value)
        number = super().read(value, source)
        if self.is_closed and number not in self.by_number:
            raise RuleError("unknown-enum", f"{number} is no value of the closed enum {self.name}")
        return self.member(number)

    def _refuse(self, expected: str, value: object) -> RuleError:
        return super()._refuse(f"a name or number of {self.name}", value)

    def to_json(self, value: int) -> Any:
        if value == 0 and self.name == NULL_VALUE:
            return None
        return self.names.get(value) or int(value)

    all_to_json = Scalar.all_to_json

    def schema(self, reading: bool) -> dict[str, Any]:
        names = list(self.by_name if reading else reversed(self.names.values()))
        options = [{"type": "string", "enum": names}]
        if not self.is_closed:
            options.append(super().schema(reading=False))
        elif reading:
            options.append({"type": "integer", "enum": sorted(self.by_number)})
        if self.name == NULL_VALUE:
            options.append({"type": "null"})
        import inspect

        # Python keeps a docstring's indentation only before 3.13.
        description = inspect.cleandoc(self.cls.__doc__ or "")
        return {"title": self.definition, "description": description, "anyOf": options}


def enum_descriptor(cls: Any) -> EnumDescriptor:
    """The descriptor of an enum class, which is made on first use."""
    if "__enum_descriptor__" not in vars(cls):
        cls.__enum_descriptor__ = EnumDescriptor(cls)
    descriptor: EnumDescriptor = cls.__enum_descriptor__
    return descriptor
