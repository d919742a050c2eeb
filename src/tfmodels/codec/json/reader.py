"""From ProtoJSON documents, and from the arguments of a constructor, to messages."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic_core import SchemaValidator

from tfmodels.codec import primitives, scanning
from tfmodels.codec.binary.entry_points import read_binary
from tfmodels.codec.json.syntax import ObjectWithRepeats
from tfmodels.codec.json.well_known_reading import reading_for
from tfmodels.codec.opcodes import BOOL, BYTES, ENUM, FLOAT, MESSAGE, STRING
from tfmodels.codec.primitives import IS_COMPILED
from tfmodels.codec.refusals import oneof_conflict, unknown_field
from tfmodels.codec.tables import FieldTable, MessageTable
from tfmodels.codec.traversal import NO_POSITION, Traversal
from tfmodels.descriptors.messages import REPEATED, SINGULAR, Resolver
from tfmodels.descriptors.scalars import Source
from tfmodels.diagnostics.faults import RuleError
from tfmodels.diagnostics.log import Log, Stop
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import excerpt

_JSON, _CONSTRUCTOR = Source.JSON, Source.CONSTRUCTOR
_has_other_surrogates = re.compile(r"[\ud800-\udc7f\udd00-\udfff]").search
# Five times as fast as binascii on a large tensor.
_from_base64 = SchemaValidator({"type": "bytes"}, {"val_json_bytes": "base64"}).validate_python
_NO_LISTS = (str, bytes, bytearray, Mapping, set, frozenset)


class JsonReader(Traversal):
    """Logs every fault with the keys as they were typed, and goes on.

    A method gives None for a value that was refused or ignored; the log has the reason.

    Attributes:
        consumes: Whether to drop each object from its list once it is read, until the first fault.
            Its memory then serves the next message while it is still in the processor's cache.
    """

    def __init__(
        self, log: Log, registry: Resolver, source: Source, ignore_unknown: bool, root: Path
    ) -> None:
        self.start(log, registry, root)
        self.source = source
        self.ignore_unknown = ignore_unknown
        self.consumes = False

    def message(self, table: MessageTable, document: Any, depth: int) -> Any:
        if type(document) is dict and not table.is_well_known:
            return self.fields(table, document, depth)
        if isinstance(document, table.cls):
            return document
        try:
            if self.source is not _JSON and hasattr(document, "DESCRIPTOR"):
                return _from_google(table, document)
            read = reading_for(table.descriptor.name, document, self.source)
            if read is not None:
                return read(self, table, document, depth)
            members = self.members(document, self.path(depth), table.descriptor.name)
        except RuleError as error:
            self.refuse(error, self.path(depth), None)
            return None
        return self.fields(table, members, depth)

    def fields(self, table: MessageTable, document: dict[Any, Any], depth: int) -> Any:
        """A message from an object that holds its fields. The hot loop."""
        self.count_message(depth, NO_POSITION)
        message = primitives.allocate(table.cls)
        values = primitives.values_of(message)
        by_json_name = table.by_json_name
        oneof_members = 0
        emptied: tuple[str, ...] = ()
        for key, value in document.items():
            field = by_json_name.get(key)
            if field is None:
                field = self._field_by_other_name(table, key, document, depth)
                if field is None:
                    continue
            if value is None and not self._takes_null(field):
                emptied = (*emptied, field.name)
                continue
            if field.rivals is not None:
                oneof_members += 1
            if field.cardinality != SINGULAR:
                value = self.container(field, value, key, depth)
                if not value:
                    emptied = (*emptied, field.name)
            elif field.opcode == MESSAGE:
                try:
                    value = self.message(field.table, value, depth + 1)
                finally:
                    if self.deepest_path > depth:
                        self.name_child(depth, (key,))
            else:
                plain = self._plain_scalar(field, value)
                value = self._scalar(field, value, depth, (key,)) if plain is None else plain
            if value is not None:
                values[field.name] = value
        if IS_COMPILED:
            primitives.hide_from_collector(values)
        if emptied:
            message._note_given(emptied)  # The `__dict__` cannot tell that these were given.
        if oneof_members > 1:
            self._check_oneofs(table, document, depth)
        if table.required is not None and self.source is not _CONSTRUCTOR and not self.log.failed:
            self.check_required(table, values, depth, None)
        return message

    def container(self, field: FieldTable, value: Any, key: Any, depth: int) -> Any:
        """The list or dict for a field of the message at `depth`. `key` is None in a `Struct`."""
        try:
            if field.cardinality == REPEATED:
                items = value if type(value) is list else _as_list(value)
                return self._list(field, items, key, depth)
            if type(value) is not dict:
                value = self.members(value, (self.path(depth), *_step(key)), "a map")
        except RuleError as error:
            self.refuse(error, (self.path(depth), *_step(key)), None)
            return None
        return self._map(field.table, value, key, depth)

    def members(self, value: Any, path: Path, of: str) -> dict[Any, Any]:
        """A copy of `value`, which has to be an object."""
        if not isinstance(value, Mapping):
            raise RuleError("invalid-value", f"expected an object for {of}, not {excerpt(value)}")
        if isinstance(value, ObjectWithRepeats):
            value.log_repeats(self.log, path)
        return dict(value)

    def _list(self, field: FieldTable, items: list[Any], key: Any, depth: int) -> list[Any]:
        if field.opcode >= FLOAT:
            floats = primitives.rounded_floats(field.opcode, items)
            if floats is not None:
                return floats
        values = []
        index = 0
        for item in items:
            if IS_COMPILED:
                primitives.tick()
            if field.opcode == MESSAGE:
                try:
                    value = self.message(field.table, item, depth + 1)
                finally:
                    if self.deepest_path > depth:
                        self.name_child(depth, (*_step(key), index))
                if self.consumes and not self.has_paths():
                    items[index] = None
            else:
                value = self._plain_scalar(field, item)
                if value is None:
                    value = self._scalar(field, item, depth, (*_step(key), index))
            if value is not None:
                values.append(value)
            index += 1  # noqa: SIM113
        return values

    def _map(
        self, entry: MessageTable, entries: dict[Any, Any], key: Any, depth: int
    ) -> dict[Any, Any]:
        if entries and depth >= self.max_depth:
            self.log.stop_too_deep((self.path(depth), *_step(key)))
        field, has_string_keys = entry.value, entry.key.opcode == STRING
        values = {}
        for typed, item in entries.items():
            if IS_COMPILED:
                primitives.tick()
            held_key = typed
            if not (has_string_keys and type(typed) is str and typed.isascii()):
                try:
                    if not self._is_lax_string(entry.key, typed):
                        held_key = entry.key.scalar.read_key(typed, self.source)
                    if held_key in values:
                        problem = f"the key {excerpt(held_key)} is given twice"
                        raise RuleError("duplicate-field", problem)
                except RuleError as error:
                    self.refuse(error, (self.path(depth), *_step(key), typed), None)
                    continue
            if field.opcode == MESSAGE:
                try:
                    value = self.message(field.table, item, depth + 2)
                finally:
                    if self.deepest_path > depth:
                        self.name_child(depth, (*_step(key), typed))
            else:
                value = self._plain_scalar(field, item)
                if value is None:
                    value = self._scalar(field, item, depth, (*_step(key), typed))
            if value is not None:
                values[held_key] = value
        return values

    def _plain_scalar(self, field: FieldTable, value: Any) -> Any:
        """The value if it has its usual spelling. Otherwise None, and `_scalar` judges it."""
        opcode = field.opcode
        if type(value) is str:
            if opcode == STRING:
                return value if value.isascii() else None
            if opcode == ENUM:
                return field.by_value_name.get(value)
            if opcode == BYTES:
                return None if self.source is _CONSTRUCTOR else _padded_base64(value)
            value = scanning.plain_integer(value)
        if opcode >= FLOAT:
            floats = primitives.rounded_floats(opcode, [value])
            return None if floats is None else floats[0]
        if opcode > BOOL:
            return value if type(value) is int and field.lowest <= value <= field.highest else None
        if opcode == BOOL:
            return value if type(value) is bool else None
        return value if opcode == BYTES and type(value) is bytes else None

    def _scalar(self, field: FieldTable, value: Any, depth: int, keys: tuple[Any, ...]) -> Any:
        try:
            return (
                value
                if self._is_lax_string(field, value)
                else field.scalar.read(value, self.source)
            )
        except RuleError as error:
            self.refuse(error, (self.path(depth), *keys), None)
            return None

    def _is_lax_string(self, field: FieldTable, value: Any) -> bool:
        """Whether it is a string as the binary reader leaves one that need not be UTF-8."""
        if field.verifies_utf8 or field.opcode != STRING or self.source is _JSON:
            return False
        return type(value) is str and not _has_other_surrogates(value)

    def _takes_null(self, field: FieldTable) -> bool:
        is_document = self.source is not _CONSTRUCTOR
        return is_document and field.cardinality == SINGULAR and field.descriptor.accepts_null

    def _by_key(self, table: MessageTable) -> dict[str, FieldTable]:
        return table.by_json_key if self.source is _JSON else table.by_python_key

    def _field_by_other_name(
        self, table: MessageTable, key: Any, document: dict[Any, Any], depth: int
    ) -> FieldTable | None:
        field = self._by_key(table).get(key)
        if field is not None:
            other = field.keys[0] if field.keys[0] in document else field.keys[1]
            if other != key and other in document:
                problem = f"the field is given twice, as {other!r} and as {key!r}"
                self.log.error("duplicate-field", (self.path(depth), key), problem)
        elif not (self.ignore_unknown and self.only_counts_loss()):
            names = table.by_name if self.source is _CONSTRUCTOR else table.by_json_key
            error = unknown_field(table.descriptor, str(key), names)
            self.refuse(error, (self.path(depth), key), None)
        return field

    def _check_oneofs(self, table: MessageTable, document: dict[Any, Any], depth: int) -> None:
        by_key = self._by_key(table)
        chosen: dict[Any, str] = {}
        for key, value in document.items():
            field = by_key.get(key)
            if field is None or field.rivals is None:
                continue
            if value is not None or self._takes_null(field):
                first = chosen.setdefault(field.descriptor.oneof, key)
                if by_key[first] is not field:
                    conflict = oneof_conflict(field.descriptor, first, key)
                    self.refuse(conflict, (self.path(depth), key), None)


def _step(key: Any) -> tuple[Any, ...]:
    return () if key is None else (key,)


def _as_list(items: Any) -> list[Any]:
    is_list = isinstance(items, Iterable) and not isinstance(items, _NO_LISTS)
    if not is_list or hasattr(items, "__descriptor__"):
        raise RuleError("invalid-value", f"expected a list, not {excerpt(items)}")
    return list(items)


def _padded_base64(text: str) -> bytes | None:
    if len(text) % 4 or text.endswith("==="):
        return None
    try:
        return _from_base64(text)  # type: ignore[no-any-return]
    except ValueError:
        return None


def _from_google(table: MessageTable, message: Any) -> Any:
    """A copy of a message of Google's class, which has to be of the same type."""
    descriptor = table.descriptor
    name = getattr(message.DESCRIPTOR, "full_name", "")
    is_google = not hasattr(message, "__descriptor__") and not isinstance(message, type)
    if not is_google or descriptor.registry.find_message(name) is not descriptor:
        raise RuleError("invalid-value", f"expected a {descriptor.name}, not a {name}")
    log = Log()
    try:
        copy = read_binary(message.SerializePartialToString(), descriptor, log, partial=True)
    except Stop:
        copy = None
    if log.failed:
        raise RuleError(log.items[-1].rule, log.items[-1].message)
    return copy
