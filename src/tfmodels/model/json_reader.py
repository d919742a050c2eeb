"""From ProtoJSON documents, and from the arguments of a constructor, to messages."""

from collections.abc import Iterable, Mapping
from typing import Any

from tfmodels.model.fast.json_reading import READER
from tfmodels.model.fast.specialiser import GAVE_UP
from tfmodels.model.json_syntax import ObjectWithRepeats
from tfmodels.model.layout import REPEATED, SINGLE, Field, Layout
from tfmodels.model.log import Log, Refusal
from tfmodels.model.paths import Path
from tfmodels.model.scalars import Scalar, Source
from tfmodels.model.well_known_json import FORMS
from tfmodels.model.wording import did_you_mean, excerpt

# Stands for a value that was refused or ignored; the log has the reason.
SKIPPED: Any = object()


class JsonReader:
    """Logs every fault with the keys as they were typed, and goes on."""

    def __init__(self, log: Log, source: Source, *, ignore_unknown: bool = False) -> None:
        self.log = log
        self.source = source
        self.ignore_unknown = ignore_unknown
        self._is_json = source is Source.JSON

    def read(self, layout: Layout, document: Any, path: Path = None) -> Any:
        """The message for a whole document."""
        message = READER.read(layout, self.log, 0, document)
        return self.message(layout, document, path, 0) if message is GAVE_UP else message

    def message(self, layout: Layout, document: Any, path: Path, depth: int) -> Any:
        if type(document) is dict and not layout.is_well_known:
            return self.fields(layout, document, path, depth)
        if isinstance(document, layout.cls):
            return document
        form = FORMS.get(layout.name)
        try:
            if form and form.applies(document, self.source):
                return form.read(self, layout, document, path, depth)
            return self.fields(layout, self.members(document, path, layout.name), path, depth)
        except Refusal as refusal:
            return self._refused(refusal, path)

    def fields(self, layout: Layout, document: Mapping[Any, Any], path: Path, depth: int) -> Any:
        """A message from an object that holds its fields."""
        message = self.new(layout, path, depth)
        values = message.__dict__
        by_key = layout.by_json_key if self._is_json else layout.by_python_key
        members_set = 0
        for key, value in document.items():
            field = by_key.get(key)
            if field is None:
                self._unknown_field(layout, key, path)
                continue
            if key != field.json_name:
                self._check_spelled_once(field, key, document, path)
            if value is None and not self._null_is_a_value(field):
                continue
            if field.shape != SINGLE:
                value = self.container(field, value, (path, key), depth)
            else:
                value = self._item(field, value, (path, key), depth + 1)
            if field.oneof:
                members_set += 1
            if value is not SKIPPED:
                values[field.name] = value
        if members_set > 1:
            self._check_oneofs(by_key, document, path)
        return message

    def new(self, layout: Layout, path: Path, depth: int) -> Any:
        log = self.log
        log.messages_left -= 1
        if log.messages_left < 0 or depth > log.max_depth:
            log.stop_over_limit(path)
        return layout.new()

    def container(self, field: Field, value: Any, path: Path, depth: int) -> Any:
        """The list or dict for a field of a message at `depth`."""
        try:
            if field.shape == REPEATED:
                return self._list(field, value, path, depth + 1)
            return self._map(field, value, path, depth + 1)
        except Refusal as refusal:
            return self._refused(refusal, path)

    def members(self, value: Any, path: Path, of: str) -> Mapping[Any, Any]:
        """`value`, which has to be an object."""
        if not isinstance(value, Mapping):
            raise Refusal("invalid-value", f"expected an object for {of}, not {excerpt(value)}")
        if isinstance(value, ObjectWithRepeats):
            for key in value.repeated:
                self.log.error("duplicate-field", (path, key), f"{excerpt(key)} is given twice")
        return value

    def _list(self, field: Field, items: Any, path: Path, depth: int) -> list[Any]:
        if type(items) is not list:
            if isinstance(items, str | bytes | bytearray | Mapping | set | frozenset) or (
                not isinstance(items, Iterable) or hasattr(items, "__layout__")
            ):
                raise Refusal("invalid-value", f"expected a list, not {excerpt(items)}")
            items = list(items)
        if field.scalar:
            scalar: Scalar = field.scalar
            try:
                return scalar.read_all(items, self.source)
            except Refusal:
                pass  # Once more, to log each fault with its index.
        logged = len(self.log.faults)
        values = [self._item(field, item, (path, i), depth) for i, item in enumerate(items)]
        if len(self.log.faults) != logged or self.log.truncated:
            return [value for value in values if value is not SKIPPED]
        return values

    def _map(self, field: Field, entries: Any, path: Path, depth: int) -> dict[Any, Any]:
        if type(entries) is not dict:
            entries = self.members(entries, path, "a map")
        if entries and depth > self.log.max_depth:
            self.log.stop_over_limit(path)
        values = {}
        for typed, item in entries.items():
            try:
                key = field.key.read_key(typed, self.source)
                if key in values:
                    raise Refusal("duplicate-field", f"the key {excerpt(key)} is given twice")
            except Refusal as refusal:
                self._refused(refusal, (path, typed))
                continue
            value = self._item(field, item, (path, typed), depth + 1)
            if value is not SKIPPED:
                values[key] = value
        return values

    def _item(self, field: Field, value: Any, path: Path, depth: int) -> Any:
        if field.scalar is None:
            return self.message(field.layout, value, path, depth)
        try:
            return field.scalar.read(value, self.source)
        except Refusal as refusal:
            return self._refused(refusal, path)

    def _null_is_a_value(self, field: Field) -> bool:
        is_document = self.source is not Source.CONSTRUCTOR
        return field.accepts_null and field.shape == SINGLE and is_document

    def _refused(self, refusal: Refusal, path: Path) -> Any:
        log_refusal(self.log, refusal, path, None, self.ignore_unknown)
        return SKIPPED

    def _unknown_field(self, layout: Layout, key: Any, path: Path) -> None:
        if self.ignore_unknown and self.log.truncated:
            self.log.losses += 1
            return
        names = layout.by_name if self.source is Source.CONSTRUCTOR else layout.by_json_key
        self._refused(unknown_field(layout, str(key), names), (path, key))

    def _check_spelled_once(
        self, field: Field, key: str, document: Mapping[Any, Any], path: Path
    ) -> None:
        other = field.json_name if field.json_name in document else field.proto_name
        if other != key and other in document:
            problem = f"the field is given twice, as {other!r} and as {key!r}"
            self.log.error("duplicate-field", (path, key), problem)

    def _check_oneofs(
        self, by_key: dict[str, Field], document: Mapping[Any, Any], path: Path
    ) -> None:
        chosen: dict[str, str] = {}
        for key, value in document.items():
            field = by_key.get(key)
            if field and field.oneof and (value is not None or self._null_is_a_value(field)):
                first = chosen.setdefault(field.oneof, key)
                if by_key[first] is not field:
                    self._refused(oneof_conflict(field, first, key), (path, key))


def unknown_field(layout: Layout, name: str, known: Iterable[str]) -> Refusal:
    problem = f"{layout.name} has no field {excerpt(name)}"
    if name in layout.reserved:
        return Refusal("unknown-field", f"{problem} any more")
    return Refusal("unknown-field", problem + did_you_mean(name, known))


def oneof_conflict(field: Field, first: str, second: str) -> Refusal:
    problem = f"{first!r} and {second!r} are both set, but oneof {field.oneof!r} takes only one"
    return Refusal("oneof-conflict", problem)


def log_refusal(
    log: Log, refusal: Refusal, path: Path, position: int | None, ignore_unknown: bool
) -> None:
    if ignore_unknown and refusal.rule in ("unknown-field", "unknown-enum"):
        log.loss(refusal.rule, path, f"dropped: {refusal}", position)
    else:
        log.error(refusal.rule, path, str(refusal), position)
