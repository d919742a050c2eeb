"""Our readers as pydantic's validators, so that the models and the findings cannot disagree."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import BaseModel, GetJsonSchemaHandler
from pydantic_core import InitErrorDetails, PydanticCustomError, ValidationError, core_schema

from tfmodels._pause import Pause
from tfmodels.contracts.schemas import Schema
from tfmodels.contracts.tensors import as_base64
from tfmodels.diagnostics.limits import Limits
from tfmodels.diagnostics.log import Log, Stop
from tfmodels.diagnostics.paths import keys_of

_Result = TypeVar("_Result")


def strictly(title: str, limits: Limits, read: Callable[[Log], _Result]) -> _Result:
    """The result of a reading. What Serving would ignore or change is refused too.

    Only a feature that the model does not parse passes: Examples are meant to hold more.

    Raises:
        ValidationError: It echoes no input, which may be huge or have no JSON form.
    """
    log = Log(limits)
    with contextlib.suppress(Stop), Pause():
        result = read(log)
    errors: list[InitErrorDetails] = []
    for fault in log.items:
        message = fault.message + fault.hint
        if fault.position is not None:
            message += " (line {line}, column {column})".format(**log.place(fault.position))
        if fault.rule != "unknown-feature":
            error = PydanticCustomError(fault.rule, message)
            errors.append({"type": error, "loc": tuple(keys_of(fault.path)), "input": None})
    if errors:
        raise ValidationError.from_exception_data(title, errors, hide_input=True)
    return result


@dataclass(frozen=True, eq=False)
class Carried:
    """Marks a field whose value Serving's JSON carries.

    Attributes:
        read: Its validator. None if the whole model has been read already.
    """

    schema: Callable[[], Schema] = field(default=dict, repr=False)
    read: Callable[[Any], Any] | None = field(default=None, repr=False)

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> core_schema.CoreSchema:
        writer = core_schema.plain_serializer_function_ser_schema(as_json)
        if self.read is None:
            return core_schema.any_schema(serialization=writer)
        return core_schema.no_info_plain_validator_function(self.read, serialization=writer)

    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> Schema:
        return self.schema()


def as_json(value: Any) -> Any:
    """With bytes as `{"b64": ...}`. A tensor of numbers is passed as it is."""
    if isinstance(value, bytes):
        return as_base64(value)
    if isinstance(value, BaseModel):
        return value.model_dump()
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    first = value
    while isinstance(first, list) and first:
        first = first[0]
    if isinstance(value, list | tuple) and not isinstance(first, int | float):
        return list(map(as_json, value))
    return value
