"""The query parameters, as FastAPI's parameter models."""

import difflib
import functools
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, WithJsonSchema, field_validator
from pydantic.json_schema import SkipJsonSchema

import tfmodels
from tfmodels import FORMATS, RULES, known_targets

# How alike a slip is to our name. `form` for `from` is one, and `tag` for `target` is not.
_SLIP = 0.75
# A query has no null: the parameter is left out.
Absent = SkipJsonSchema[None]
ReadableFormat: Any = Literal[tuple(name for name in FORMATS if FORMATS[name].is_readable)]
WritableFormat: Any = Literal[tuple(FORMATS)]
# The library judges these values, and has better advice than a list of every name.
Rule = Annotated[str, WithJsonSchema({"type": "string", "enum": sorted(RULES)})]
Target = Annotated[str, WithJsonSchema({"type": "string", "enum": known_targets()})]


def _parameter(default: object, description: str, **constraints: Any) -> Any:
    return Field(default, description=description, **constraints)


class Parameters(BaseModel):
    # FastAPI before 0.123 hands a value over under its field's name, and not its alias.
    model_config = ConfigDict(populate_by_name=True)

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

    from_: ReadableFormat | Absent = _parameter(
        None, "The body's format. Else `Content-Type` decides, else the content.", alias="from"
    )
    ignore_unknown: bool = _parameter(
        False, "Make an unknown field in JSON, YAML or text a warning."
    )
    filename: str | Absent = _parameter(
        None, "The file's name, as a hint for recognition. It is never opened."
    )


class CheckParameters(BaseModel):
    """`checks`, and then each option of `tfmodels.Checks` that needs no file."""

    checks: bool = _parameter(True, "Check the meaning too, or only read.")
    disable: tuple[Rule, ...] = _parameter((), "Rules to switch off, but for errors in reading.")
    target: Target | Absent = _parameter(None, "The TensorFlow release to judge by.")
    untrusted: bool = _parameter(False, "Refuse nodes that use files, the network or Python.")

    def options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _OPTIONS}

    @field_validator("*")
    @classmethod
    def _judged_by_the_library(cls, value: Any, info: ValidationInfo) -> Any:
        if info.field_name in _OPTIONS and value not in (None, False, ()):
            tfmodels.check(tfmodels.GraphDef(), **{info.field_name: value})
            if info.data.get("checks") is False and info.field_name != "disable":
                raise ValueError("it is a check, and `checks=false` switches those off")
        return value


_OPTIONS = CheckParameters.model_fields.keys() - {"checks"}


class ValidateParameters(CheckParameters, ReadingParameters):
    advice = ReadingParameters.advice | dict.fromkeys(
        ("ops", "kernels", "model"), "it needs a file, so use the command"
    )


class ConvertParameters(ReadingParameters):
    advice = ReadingParameters.advice | dict.fromkeys(
        ("format", "output", "output_format"),
        "`to` gives the answer's format, and `from` the body's",
    )

    to: WritableFormat | Absent = _parameter(
        None, "The answer's format. Else `Accept` decides, else JSON."
    )
    strict: bool = _parameter(False, "Refuse if anything would be dropped.")
    indent: Annotated[int, Field(ge=0, le=8)] | Absent = _parameter(None, "Lay JSON out.")
    proto_names: bool = _parameter(False, "Write the names of the .proto file in JSON and YAML.")


class InspectParameters(ReadingParameters):
    pass


class SchemaParameters(Parameters):
    mode: Literal["validation", "serialization"] = _parameter(
        "validation", "What the reader accepts, or exactly what we write."
    )
