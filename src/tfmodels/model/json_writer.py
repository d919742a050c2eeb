"""From messages to ProtoJSON documents."""

from typing import Any, Literal

from tfmodels.model.fast.json_writing import WRITER
from tfmodels.model.fast.specialiser import GAVE_UP
from tfmodels.model.layout import REPEATED, SINGLE, UNKNOWN_FIELDS, Field, Layout
from tfmodels.model.log import Log
from tfmodels.model.paths import Path, key_text
from tfmodels.model.scalars import STRING
from tfmodels.model.well_known_json import FORMS
from tfmodels.model.wire_reader import log_dropped


class JsonWriter:
    """Call through `writing.write`, which explains what goes wrong here.

    With `python`, values and map keys stay as the model holds them.
    """

    def __init__(
        self,
        log: Log,
        *,
        python: bool = False,
        keys: Literal["json_name", "proto_name", "name"] = "json_name",
        with_defaults: bool = False,
    ) -> None:
        self.log = log
        self.python = python
        self._keys = keys
        self._with_defaults = with_defaults
        self._is_canonical = keys == "json_name" and not with_defaults

    def write(self, message: Any, layout: Layout) -> Any:
        """The document for a whole message."""
        if self._is_canonical and not self.python:
            document = WRITER.run(layout, message, self.log.max_depth)
            if document is not GAVE_UP:
                return document
        return self.message(message, layout, None, 0)

    def message(self, message: Any, layout: Layout, path: Path, depth: int) -> Any:
        if depth > self.log.max_depth or not isinstance(message, layout.cls):
            raise TypeError
        values = message.__dict__
        if UNKNOWN_FIELDS in values:
            log_dropped(values[UNKNOWN_FIELDS], layout, self.log, path)
        if layout.is_well_known and layout.name in FORMS:
            return FORMS[layout.name].write(self, layout, message, path, depth)
        document = {}
        for field in layout.fields:
            value = values.get(field.name)
            if value is None or not field.is_set(value):
                continue
            if field.shape != SINGLE:
                value = self.container(field, value, (path, field.json_name), depth)
            elif field.layout:
                value = self.message(value, field.layout, (path, field.json_name), depth + 1)
            elif not self.python:
                value = field.scalar.to_json(value)
            document[field.json_name] = value
        return document if self._is_canonical else self._restyled(document, layout)

    def container(self, field: Field, value: Any, path: Path, depth: int) -> Any:
        """The list or object for a field of a message at `depth`."""
        layout = field.layout
        if field.shape == REPEATED:
            if layout:
                depth += 1
                return [self.message(v, layout, (path, i), depth) for i, v in enumerate(value)]
            return list(value) if self.python else field.scalar.all_to_json(value)
        if value and depth >= self.log.max_depth:
            raise TypeError
        if not layout:
            return dict(value) if self.python else scalars_to_json(field, value)
        keys = sorted(value)
        field.key.check_all(keys)
        entries = {key: self.message(value[key], layout, (path, key), depth + 2) for key in keys}
        if self.python or field.key is STRING:
            return entries
        return {key_text(key): entry for key, entry in entries.items()}

    def _restyled(self, document: dict[str, Any], layout: Layout) -> dict[str, Any]:
        styled = {}
        for field in layout.fields:
            key = getattr(field, self._keys)
            if field.json_name in document:
                styled[key] = document[field.json_name]
            elif not self._with_defaults or (field.accepts_null and field.shape == SINGLE):
                continue
            elif field.shape != SINGLE:
                styled[key] = [] if field.shape == REPEATED else {}
            elif self.python or field.default is None:
                styled[key] = field.default
            else:
                styled[key] = field.scalar.to_json(field.default)
        return styled


def scalars_to_json(field: Field, value: Any) -> Any:
    """The JSON value of a field that holds no messages."""
    if field.shape == SINGLE:
        return None if value is None else field.scalar.to_json(value)
    if field.shape == REPEATED:
        return field.scalar.all_to_json(value)
    keys = sorted(value)
    field.key.check_all(keys)
    items = field.scalar.all_to_json([value[key] for key in keys])
    return dict(zip(map(key_text, keys), items, strict=True))
