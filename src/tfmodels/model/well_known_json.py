"""The well-known types whose JSON is not an object of their fields: reading, writing, schema."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from tfmodels.model import times
from tfmodels.model.layout import ANY, Layout
from tfmodels.model.log import Refusal
from tfmodels.model.lookup import layout_for_url
from tfmodels.model.number_patterns import string_schema
from tfmodels.model.paths import Path
from tfmodels.model.scalars import BYTES, STRING, Source
from tfmodels.model.wire_reader import inspect_any, open_any
from tfmodels.model.wire_writer import write_wire
from tfmodels.model.wording import excerpt

if TYPE_CHECKING:
    from tfmodels.model.json_reader import JsonReader
    from tfmodels.model.json_writer import JsonWriter


class Form:
    def applies(self, value: Any, source: Source) -> bool:
        """In a constructor, a dict may also give the fields themselves."""
        return source is not Source.CONSTRUCTOR or not isinstance(value, Mapping)

    def read(self, reader: JsonReader, layout: Layout, value: Any, path: Path, depth: int) -> Any:
        """Raises `Refusal`."""
        raise NotImplementedError

    def write(
        self, writer: JsonWriter, layout: Layout, message: Any, path: Path, depth: int
    ) -> Any:
        raise NotImplementedError

    def schema(self, layout: Layout, reading: bool) -> dict[str, Any]:
        raise NotImplementedError


class _Spelled(Form):
    """A string that spells all the fields."""

    def __init__(
        self,
        parse: Callable[[Any], tuple[Any, ...]],
        spell: Callable[..., str],
        pattern: Callable[[bool], str],
    ) -> None:
        self._parse, self._spell, self._pattern = parse, spell, pattern

    def read(self, reader: JsonReader, layout: Layout, value: Any, path: Path, depth: int) -> Any:
        message = reader.new(layout, path, depth)
        message.__dict__.update(zip(layout.by_name, self._parse(value), strict=True))
        return message

    def write(
        self, writer: JsonWriter, layout: Layout, message: Any, path: Path, depth: int
    ) -> Any:
        try:
            return self._spell(*(getattr(message, name) for name in layout.by_name))
        except Refusal as refusal:
            if not writer.python:
                writer.log.error(refusal.rule, path, str(refusal))
            return message

    def schema(self, layout: Layout, reading: bool) -> dict[str, Any]:
        return string_schema(self._pattern(reading))


_MASK = "([A-Za-z0-9.]+(,[A-Za-z0-9.]+)*)?"


def _read_mask(value: Any) -> tuple[list[str]]:
    if not isinstance(value, str) or not re.fullmatch(_MASK, value):
        raise Refusal("invalid-value", f"expected camelCase paths and commas, not {excerpt(value)}")
    snake = re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), value)
    return (snake.split(",") if snake else [],)


def _write_mask(paths: list[str]) -> str:
    for path in paths:
        if not re.fullmatch("(?:[a-z0-9.]|_[a-z])+", path):
            raise Refusal("invalid-value", f"the path {excerpt(path)} has no camelCase form")
    return re.sub("_([a-z])", lambda letter: letter[1].upper(), ",".join(paths))


class _Wrapper(Form):
    def read(self, reader: JsonReader, layout: Layout, value: Any, path: Path, depth: int) -> Any:
        message = reader.new(layout, path, depth)
        message.__dict__["value"] = layout.fields[0].scalar.read(value, reader.source)
        return message

    def write(
        self, writer: JsonWriter, layout: Layout, message: Any, path: Path, depth: int
    ) -> Any:
        return message.value if writer.python else layout.fields[0].scalar.to_json(message.value)

    def schema(self, layout: Layout, reading: bool) -> dict[str, Any]:
        schema: dict[str, Any] = layout.fields[0].scalar.schema(reading)
        return schema


class _Container(Form):
    """Struct and ListValue, which stand for their only field."""

    def applies(self, value: Any, source: Source) -> bool:
        return True

    def read(self, reader: JsonReader, layout: Layout, value: Any, path: Path, depth: int) -> Any:
        message = reader.new(layout, path, depth)
        field = layout.fields[0]
        items = reader.container(field, value, path, depth)
        if isinstance(items, list | dict):
            message.__dict__[field.name] = items
        return message

    def write(
        self, writer: JsonWriter, layout: Layout, message: Any, path: Path, depth: int
    ) -> Any:
        field = layout.fields[0]
        return writer.container(field, field.value_in(message.__dict__), path, depth)

    def schema(self, layout: Layout, reading: bool) -> dict[str, Any]:
        return {"type": "object" if layout.fields[0].key else "array"}


class _Value(Form):
    _MEMBERS = (
        (type(None), "null_value"),
        (bool, "bool_value"),
        (str, "string_value"),
        (Mapping, "struct_value"),
        (list, "list_value"),
        (object, "number_value"),
    )

    def applies(self, value: Any, source: Source) -> bool:
        return True

    def read(self, reader: JsonReader, layout: Layout, value: Any, path: Path, depth: int) -> Any:
        message = reader.new(layout, path, depth)
        name = next(name for kind, name in self._MEMBERS if isinstance(value, kind))
        field = layout.by_name[name]
        if field.scalar:
            message.__dict__[name] = field.scalar.read(value, reader.source)
        else:
            message.__dict__[name] = reader.message(field.layout, value, path, depth + 1)
        return message

    def write(
        self, writer: JsonWriter, layout: Layout, message: Any, path: Path, depth: int
    ) -> Any:
        for field in layout.fields:
            value = message.__dict__.get(field.name)
            if value is None or field.accepts_null:
                continue
            if field.layout:
                return writer.message(value, field.layout, path, depth + 1)
            if isinstance(value, float) and not math.isfinite(value) and not writer.python:
                writer.log.error("out-of-range", path, f"a Value of {value} has no form in JSON")
            return value
        return None

    def schema(self, layout: Layout, reading: bool) -> dict[str, Any]:
        return {}


class _Any(Form):
    """The payload's JSON with `@type` added, or, where it has none, our `@bytes`."""

    def applies(self, value: Any, source: Source) -> bool:
        return super().applies(value, source) or "@type" in value

    def read(self, reader: JsonReader, layout: Layout, value: Any, path: Path, depth: int) -> Any:
        message = reader.new(layout, path, depth)
        members = dict(reader.members(value, path, ANY))
        if not members:
            return message
        if not isinstance(members.get("@type"), str):
            raise Refusal("invalid-any", 'an Any needs "@type", a string with the URL of its type')
        url = message.__dict__["type_url"] = STRING.read(members.pop("@type"), reader.source)
        if "@bytes" in members:
            if len(members) > 1:
                raise Refusal("invalid-any", 'nothing but "@type" may stand beside "@bytes"')
            message.__dict__["value"] = BYTES.read(members["@bytes"], reader.source)
            inspect_any(message, reader.log, path, depth, None)
            return message
        inner = layout_for_url(url)
        if inner is None:
            problem = f"the type {excerpt(url)} is not in the catalog"
            raise Refusal("invalid-any", f'{problem}; give its binary form in base64 as "@bytes"')
        if inner.name not in FORMS:
            payload = reader.fields(inner, members, path, depth + 1)
        elif members.keys() == {"value"}:
            payload = reader.message(inner, members["value"], (path, "value"), depth + 1)
        else:
            raise Refusal("invalid-any", f'an Any of {inner.name} holds just "@type" and "value"')
        if not reader.log.failed:
            message.__dict__["value"] = write_wire(payload, inner)
        return message

    def write(
        self, writer: JsonWriter, layout: Layout, message: Any, path: Path, depth: int
    ) -> Any:
        if not message.type_url and not message.value:
            return {}
        head = {"@type": message.type_url}
        if writer.python:
            return head | {"@bytes": message.value}
        payload = open_any(message, writer.log, path, depth)
        if isinstance(payload, str):
            return head | {"@bytes": BYTES.to_json(message.value)}
        inner = payload.__layout__
        if inner.name in FORMS:
            return head | {"value": writer.message(payload, inner, (path, "value"), depth + 1)}
        return {**head, **writer.message(payload, inner, path, depth + 1)}

    def schema(self, layout: Layout, reading: bool) -> dict[str, Any]:
        url = {"type": "string", "description": "The URL of the type, ending in its full name."}
        raw = {"description": "The binary form, for a type outside the catalog."}
        return {
            "type": "object",
            "properties": {"@type": url, "@bytes": raw | BYTES.schema(reading)},
            "if": {"minProperties": 1},
            "then": {"properties": {"@type": True}, "required": ["@type"]},
            "dependentSchemas": {"@bytes": {"maxProperties": 2}},
        }


_WRAPPED = ("Bool", "Bytes", "Double", "Float", "Int32", "Int64", "String", "UInt32", "UInt64")
FORMS: dict[str, Form] = {
    f"google.protobuf.{name}": form
    for name, form in {
        "Any": _Any(),
        "Duration": _Spelled(times.read_duration, times.write_duration, times.duration_pattern),
        "FieldMask": _Spelled(_read_mask, _write_mask, lambda reading: _MASK),
        "ListValue": _Container(),
        "Struct": _Container(),
        "Timestamp": _Spelled(times.read_timestamp, times.write_timestamp, times.timestamp_pattern),
        "Value": _Value(),
        **{f"{wrapped}Value": _Wrapper() for wrapped in _WRAPPED},
    }.items()
}
