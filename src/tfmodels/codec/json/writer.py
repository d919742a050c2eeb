"""From messages to ProtoJSON text."""

from binascii import b2a_base64
from typing import Any

from tfmodels.codec import primitives
from tfmodels.codec.buffers import TextBuffer
from tfmodels.codec.json.forms import FORMS
from tfmodels.codec.json.literals import SPELLINGS
from tfmodels.codec.json.well_known_writing import write_well_known
from tfmodels.codec.opcodes import BOOL, BYTES, ENUM, INT32, MESSAGE, STRING
from tfmodels.codec.primitives import IS_COMPILED
from tfmodels.codec.tables import FieldTable, MessageTable
from tfmodels.codec.writer_base import Writer
from tfmodels.descriptors.messages import REPEATED, SINGULAR, UNKNOWN_FIELDS, Resolver
from tfmodels.diagnostics.log import Log

_SPELL: list[Any] = [SPELLINGS.get(opcode, (None,))[0] for opcode in range(max(SPELLINGS) + 1)]


class JsonWriter(Writer):
    """Writes one message into `out`, with no space or line break.

    Attributes:
        naming: Which of a field's names is its key, as a `Naming`.
        with_defaults: Whether the zero and empty fields that have no presence are written too.
        with_nulls: Whether, beside those, unset fields that have presence are written as null.
    """

    def __init__(
        self, log: Log, registry: Resolver, naming: int, with_defaults: bool, with_nulls: bool
    ) -> None:
        self.start(log, registry, None)
        self.out = TextBuffer()
        self.naming = naming
        self.with_defaults = with_defaults
        self.with_nulls = with_nulls

    def put(self, text: str) -> None:
        self.out.put(text)

    def message(self, message: Any, table: MessageTable, depth: int, separator: str | None) -> None:
        """The hot loop. A `separator` means that the object is open, and has members before."""
        if IS_COMPILED:
            primitives.tick()
        values = primitives.values_of(message)
        fields = self.fields_to_write(message, values, table, depth)
        if fields is table.fields and UNKNOWN_FIELDS in values:
            self.drop_unknown(table, values, depth)
        if table.is_well_known and table.descriptor.name in FORMS:
            write_well_known(self, table, message, depth)
            return
        if self.with_defaults:
            fields = table.fields
            values = {each.name: values.get(each.name) for each in fields}
        out = self.out
        seen = 0
        for field in fields:
            value = values.get(field.name)
            if self.with_defaults:
                value = field.descriptor.unset if value is None else value
                is_written = self._is_written_with_defaults(field, value)
            elif value is None:
                continue
            else:
                is_written = not (field.is_implicit and not value and field.omits(value, message))
            if is_written:
                out.put("{" if separator is None else separator)
                out.put(field.json_keys[self.naming])
                separator = ","
                if value is None:
                    out.put("null")
                elif field.cardinality == REPEATED and type(value) is list:
                    self._list(field, value, field.step, depth)
                elif field.cardinality != SINGULAR:
                    self.container(field, value, field.step, depth)
                elif field.opcode != MESSAGE:
                    self.value(field, value, depth)
                else:
                    try:
                        self.message(value, field.table, depth + 1, None)
                    finally:
                        if self.deepest_path > depth:
                            self.name_child(depth, field.step)
            seen += 1
            if seen == len(values):
                break
        out.put("{}" if separator is None else "}")

    def _is_written_with_defaults(self, field: FieldTable, value: Any) -> bool:
        if value is None:
            return self.with_nulls and not field.descriptor.accepts_null
        # Google's library writes no extension that is an empty list.
        return self.with_nulls or not (field.descriptor.is_extension and value == [])

    def value(self, field: FieldTable, value: Any, depth: int) -> None:
        """One value of a field of the message at `depth`."""
        if IS_COMPILED:
            primitives.tick()
        out, opcode = self.out, field.opcode
        if opcode == MESSAGE:
            self.message(value, field.table, depth + 1, None)
        elif opcode == ENUM:
            name = field.names.get(value) if isinstance(value, int) else None
            if name is None:
                out.put_value(INT32, value, _SPELL[INT32])
            elif name == "NULL_VALUE" and field.descriptor.accepts_null:
                out.put("null")
            else:
                out.put('"')
                out.put(name)
                out.put('"')
        elif opcode == BYTES:
            if not isinstance(value, bytes):
                raise TypeError
            out.put('"')
            out.put_ascii(b2a_base64(value, newline=False))
            out.put('"')
        elif field.is_quoted:
            out.put('"')
            out.put_value(opcode, value, _SPELL[opcode])
            out.put('"')
        else:
            out.put_value(opcode, value, _SPELL[opcode])

    def container(self, field: FieldTable, value: Any, step: tuple[Any, ...], depth: int) -> None:
        """The list or map of the message at `depth`. `step` is what it adds to a path."""
        if field.cardinality == REPEATED:
            self._list(field, self.as_list(value), step, depth)
        else:
            self._map(field.table, value, step, depth)

    def _list(self, field: FieldTable, items: list[Any], step: tuple[Any, ...], depth: int) -> None:
        out = self.out
        if not items:
            out.put("[]")
        elif field.opcode > BOOL:
            spell_all: Any = SPELLINGS[field.opcode][1]
            out.put('["' if field.is_quoted else "[")
            out.put_numbers(field.opcode, items, '","' if field.is_quoted else ",", spell_all)
            out.put('"]' if field.is_quoted else "]")
        else:
            index = 0
            try:
                for item in items:
                    out.put("," if index else "[")
                    if field.opcode == MESSAGE:
                        self.message(item, field.table, depth + 1, None)
                    else:
                        self.value(field, item, depth)
                    if self.deepest_path > depth:
                        self.name_child(depth, (*step, index))
                    index += 1
            finally:
                if self.deepest_path > depth:
                    self.name_child(depth, (*step, index))
            out.put("]")

    def _map(self, entry: MessageTable, entries: Any, step: tuple[Any, ...], depth: int) -> None:
        out, opcode = self.out, entry.key.opcode
        is_first = True
        for key, value in self.in_order(entries, depth, False).items():
            out.put("{" if is_first else ",")
            is_first = False
            if opcode == STRING:
                out.put_value(STRING, key, _SPELL[STRING])
                out.put(":")
            else:
                out.put('"')
                out.put_value(opcode, key, _SPELL[opcode])
                out.put('":')
            try:
                if entry.value.opcode == MESSAGE:
                    self.message(value, entry.value.table, depth + 2, None)
                else:
                    self.value(entry.value, value, depth + 1)
            finally:
                if self.deepest_path > depth:
                    self.name_child(depth, (*step, key))
        out.put("{}" if is_first else "}")
