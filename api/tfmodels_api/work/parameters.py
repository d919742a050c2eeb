"""The query parameters, as FastAPI's parameter models."""

import difflib
import functools
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, WithJsonSchema, field_validator

import tfmodels
from tfmodels import FORMATS, RULES, known_targets

# How alike a slip is to our name. `form` for `from` is one, and `tag` for `target` is not.
_SLIP = 0.75
ReadableFormat: Any = Literal[tuple(name for name in FORMATS if FORMATS[name].is_readable)]
WritableFormat: Any = Literal[tuple(FORMATS)]
# The library judges these values, and has better advice than a list of every name.
Rule = Annotated[str, WithJsonSchema({"type": "string", "enum": sorted(RULES)})]
Target = Annotated[str, WithJsonSchema({"type": "string", "enum": known_targets()})]


def _parameter(default: object, description: str, **constraints: Any) -> Any:
    """No type admits None: a query has no null, and FastAPI is slow to read a union."""
    return Field(default, description=description, **constraints)


class Parameters(BaseModel):
    # FastAPI before 0.123 hands a value over under its field's name, and not its alias.
    model_config = ConfigDict(populate_by_name=True, frozen=True)

    # Names that callers try, though they resemble none of ours, with what to do instead.
    advice: ClassVar[dict[str, str]] = {}

    @classmethod
    @functools.cache
    def names(cls) -> list[str]:
        return [info.alias or name for name, info in cls.model_fields.items()]

    @classmethod
    @functools.lru_cache(256)
    def advice_on(cls, name: str) -> str | None:
        """A misspelt `strict` must not pass. Other names may be meant for a proxy or a host app."""
        close = difflib.get_close_matches(name.lower()[:80], cls.names(), n=1, cutoff=_SLIP)
        return cls.advice.get(name.lower(), f"did you mean {close[0]!r}?" if close else None)


class ReadingParameters(Parameters):
    advice = {
        "type": "the type goes in the path",
        "format": "`from` gives the body's format",
        **dict.fromkeys(("target", "untrusted"), "only /v1/validate checks for it"),
    }

    from_: ReadableFormat = _parameter(
        None, "The body's format. Else `Content-Type` decides, else the content.", alias="from"
    )
    ignore_unknown: bool = _parameter(
        False, "Make an unknown field in JSON, YAML or text a warning."
    )
    filename: str = _parameter(
        None, "The file's name, as a hint for recognition. It is never opened."
    )


class CheckParameters(BaseModel):
    """`checks`, and then each option of `tfmodels.Checks` that needs no file."""

    checks: bool = _parameter(True, "Check the meaning too, or only read.")
    disable: tuple[Rule, ...] = _parameter((), "Rules to switch off, but for errors in reading.")
    target: Target = _parameter(None, "The TensorFlow release to judge by.")
    untrusted: bool = _parameter(False, "Refuse nodes that use files, the network or Python.")
    allow_ops: tuple[str, ...] = _parameter((), "Ops that `untrusted` lets pass.", alias="allow_op")

    def options(self) -> tfmodels.Checks | bool:
        given = {name: getattr(self, name) for name in self.model_fields_set & _OPTIONS}
        return self.checks and (not given or tfmodels.Checks(**given))

    @field_validator("*")
    @classmethod
    def _judged_by_the_library(cls, value: Any, info: ValidationInfo) -> Any:
        if info.field_name in _OPTIONS:
            tfmodels.Checks(**{info.field_name: value})
            # A list only makes exceptions, which do no harm where there are no checks.
            if value and not isinstance(value, tuple) and info.data.get("checks") is False:
                raise ValueError("it is a check, and `checks=false` switches those off")
        return value


_OPTIONS = CheckParameters.model_fields.keys() - {"checks"}


class ValidateParameters(CheckParameters, ReadingParameters):
    advice = ReadingParameters.advice | dict.fromkeys(
        ("ops", "kernels", "model", "features", "mount"), "it needs a file, so use the command"
    )


class ConvertParameters(ReadingParameters):
    advice = ReadingParameters.advice | dict.fromkeys(
        ("format", "output", "output_format"),
        "`to` gives the answer's format, and `from` the body's",
    )

    to: WritableFormat = _parameter(None, "The answer's format. Else `Accept` decides, else JSON.")
    strict: bool = _parameter(False, "Refuse if anything would be dropped.")
    indent: int = _parameter(None, "Lay JSON out.", ge=0, le=8)
    proto_names: bool = _parameter(False, "Write the names of the .proto file in JSON and YAML.")
    defaults: bool = _parameter(False, "Write zero and empty fields too, in JSON and YAML.")


class InspectParameters(ReadingParameters):
    count: int = _parameter(None, "Give only `previews` of this many records.", ge=1, le=100)
    start: int = _parameter(None, "The first of those records, from 0.", ge=0, lt=2**53)

    def records(self) -> range | None:
        start = self.start or 0
        is_paged = self.count is not None or self.start is not None
        return range(start, start + (self.count or 1)) if is_paged else None


class ContractParameters(Parameters):
    # A model's content always says how to read it.
    from_: ClassVar[None] = None
    filename: ClassVar[None] = None
    ignore_unknown: ClassVar[bool] = False

    to: Literal["schema", "openapi", "example"] = _parameter(
        "schema", "The request's JSON Schema, an OpenAPI document of all signatures, or a request."
    )
    signature: str = _parameter(None, "By default `serving_default`, or the only one.")


class SchemaParameters(Parameters):
    mode: Literal["validation", "serialization", "plain"] = _parameter(
        "validation", "What the reader accepts, exactly what we write, or one for generators."
    )
    proto_names: bool = _parameter(False, "In the plain mode, use the names of the .proto file.")
