"""Reading the text format: every fault with its position, not just the first."""

from typing import Any

from tfmodels.codec import primitives, scanning, tables
from tfmodels.codec.binary.reader import inspect_any
from tfmodels.codec.binary.writer import BinaryWriter
from tfmodels.codec.opcodes import BOOL, BYTES, ENUM, FLOAT, MESSAGE, STRING
from tfmodels.codec.primitives import IS_COMPILED
from tfmodels.codec.refusals import oneof_conflict, unknown_field
from tfmodels.codec.tables import FieldTable, MessageTable
from tfmodels.codec.text import syntax
from tfmodels.codec.text.literals import (
    Overflow,
    find_wide_octal,
    has_raw_bytes,
    read_quoted,
    read_word,
)
from tfmodels.codec.traversal import Traversal
from tfmodels.descriptors.messages import MAP, SINGULAR, Resolver
from tfmodels.diagnostics.faults import RuleError
from tfmodels.diagnostics.log import Log
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import excerpt

# Marks, among a message's starts, an Any that was spelled out.
_EXPANDED = "[]"


class TextReader(Traversal):
    """A field or table of None means that the text is only skipped.

    A method gives None for a value that was refused or ignored; the log has the reason. Each leaves
    `position` at the next token.

    Attributes:
        places: If a dict, it gets the positions of each container's members, by the container's id.
    """

    def __init__(
        self,
        text: str,
        log: Log,
        registry: Resolver,
        ignore_unknown: bool,
        places: dict[int, dict[Any, int]] | None,
    ) -> None:
        self.start(log, registry, None)
        # With one more character, looking at the next token needs no test for the end.
        self.text, self.end = text + "\n\0", len(text)
        self.position = 0
        self.ignore_unknown = ignore_unknown
        self.places = places
        # The name of the field that is being skipped, for the path of a syntax error.
        self.skipped: Any = None

    def read(self, table: MessageTable | None) -> Any:
        self._advance(0)
        try:
            return self._message(table, "\0", -1, 0)
        finally:
            self.finish()

    def _message(self, table: MessageTable | None, closer: str, opening: int, depth: int) -> Any:
        self.count_message(depth, opening)
        if table is None:
            self._fields(None, {}, closer, opening, depth)
            return None
        message = primitives.allocate(table.cls)
        values = primitives.values_of(message)
        starts = self._fields(table, values, closer, opening, depth)
        if IS_COMPILED:
            primitives.hide_from_collector(values)
        if table.is_any and _EXPANDED not in starts:
            inspect_any(self, values, depth, max(opening, 0))
        if table.required is not None:
            self.check_required(table, starts, depth, max(opening, 0))
        return message

    def _fields(
        self,
        table: MessageTable | None,
        values: dict[str, Any],
        closer: str,
        opening: int,
        depth: int,
    ) -> dict[str, int]:
        """The hot loop. Reads the fields and `closer`, and gives where each field starts."""
        text = self.text
        starts: dict[str, int] = {}
        if self.places is not None:
            self.places[id(values)] = starts
        while text[self.position] != closer:
            if IS_COMPILED:
                primitives.tick()
            start = self.position
            end = scanning.end_of_name(text, start)
            if end > start:
                name = text[start:end]
            else:
                bracketed: Any = syntax.bracketed_name(text, start)
                if bracketed is None:
                    self._unexpected(closer, opening, depth)
                end, name = bracketed.end(), syntax.without_space(bracketed[0])
            if text[end] != ":":
                end = scanning.end_of_space(text, end)
            has_colon = text[end] == ":"
            self.position = scanning.end_of_space(text, end + 1) if has_colon else end

            field = None if table is None else table.by_text_name.get(name)
            if field is None:
                self._other_name(table, name, has_colon, values, starts, start, depth)
            elif field.cardinality == SINGULAR:
                if starts and (field.name in starts or field.rivals is not None):
                    self._check_set_once(table, field, starts, start, depth)  # type: ignore[arg-type]
                starts[field.name] = start
                value = self._value(field, -1, has_colon, start, depth)
                if value is not None:
                    values[field.name] = value
            else:
                items = values.get(field.name)
                if items is None:
                    starts[field.name] = start
                    items = values[field.name] = {} if field.cardinality == MAP else []
                if text[self.position] == "[":
                    self._items(field, items, has_colon, depth)
                else:
                    self._item(field, items, has_colon, start, depth)
            if text[self.position] in ",;":
                self._advance(1)
        if opening >= 0:
            self._advance(1)
        elif self.position < self.end:
            self._unexpected(closer, opening, depth)
        return starts

    def _items(self, field: FieldTable | None, items: Any, has_colon: bool, depth: int) -> None:
        """Values in square brackets."""
        text = self.text
        self._advance(1)
        if text[self.position] != "]":
            while True:
                primitives.tick()
                self._item(field, items, has_colon, self.position, depth)
                if text[self.position] != ",":
                    break
                self._advance(1)
            if text[self.position] != "]":
                path = self.path(depth) if field is not None else self._path(None, -1, depth)
                self._syntax_error(path, "expected ',' or ']' in the list", self.position)
        self._advance(1)

    def _item(
        self, field: FieldTable | None, items: Any, has_colon: bool, start: int, depth: int
    ) -> None:
        if field is None:
            self._value(None, -1, has_colon, start, depth)
            return
        if field.cardinality == MAP:
            key = self._entry(field, items, has_colon, start, depth)
        else:
            key = len(items)
            value = self._value(field, key, has_colon, start, depth)
            if value is None and not self.log.failed:
                return  # An ignored enum name. After an error, None keeps later indexes right.
            items.append(value)
        if self.places is not None:
            if len(items) == 1:
                self.places[id(items)] = {}  # A discarded container may have had this id.
            self.places.setdefault(id(items), {})[key] = start

    def _entry(
        self, field: FieldTable, entries: dict[Any, Any], has_colon: bool, start: int, depth: int
    ) -> Any:
        """Read a map entry, and give its key. It is a level, but does not count as a message."""
        table, opening, closer = field.table, self.position, self._closer()
        if closer == "\0":
            self.skipped = field.keys[0]
            self._value(None, -1, has_colon, start, depth)
            problem = "expected an entry: { key: ... value: ... }"
            self.log.error("invalid-value", self.path_of(field, depth, -1), problem, start)
            return None
        entry = {"key": table.key.scalar.default}
        self._advance(1)
        try:
            if depth >= self.max_depth:
                self.stop_over_limit(depth + 1, opening)
            self._fields(table, entry, closer, opening, depth + 1)
            key, value = entry["key"], entry.get("value")
            if key in entries:
                problem = f"the key {excerpt(key)} is given again; its earlier value is dropped"
                self.log.loss("duplicate-key", self.path(depth + 1), problem, start)
            if value is None and table.value.opcode == MESSAGE:
                self.count_message(depth + 2, start)
                self.check_required(table.value.table, {}, depth + 1, start)
                value = primitives.allocate(table.value.table.cls)
        finally:
            if self.deepest_path > depth:
                self.name_child(depth, (*field.step, entry["key"]))
        entries[key] = table.value.scalar.default if value is None else value
        return key

    def _value(
        self, field: FieldTable | None, index: int, has_colon: bool, start: int, depth: int
    ) -> Any:
        """The value of a field, or its item unless `index` is negative."""
        text, position = self.text, self.position
        first = text[position]
        if first in "{<":
            closer = self._closer()
            if closer != "\0":
                return self._child(field, index, closer, start, depth)
        elif first == "[" and field is not None and field.cardinality == SINGULAR:
            self.skipped = field.keys[0]
            self._items(None, None, has_colon, depth)
            problem = "the field takes one value, not a list"
            self.log.error("invalid-value", self._path(field, index, depth), problem, start)
            return None
        if not has_colon:
            problem = "expected ':' or '{' after the field's name"
            self._syntax_error(self._path(field, index, depth), problem, position)
        opcode = MESSAGE if field is None else field.opcode

        if first == '"' and (opcode == STRING or opcode == BYTES):  # noqa: SIM109
            end = scanning.end_of_plain_string(text, position + 1)
            escaped = None
            if opcode == BYTES and text[end] == "\\":
                escaped = scanning.escaped_bytes(text, position + 1)
                if escaped is not None:
                    end = escaped[1]
            if text[end] == '"':
                after = scanning.end_of_space(text, end + 1)
                if text[after] not in "\"'":
                    self.position = after
                    if escaped is not None:
                        return escaped[0]
                    body = text[position + 1 : end]
                    return body if opcode == STRING else body.encode("utf-8")
        digits = scanning.end_of_space(text, position + 1) if first == "-" else position
        end = scanning.end_of_word(text, digits)
        if end == digits:
            return self._literal(field, index, self._strings(field, index, depth), start, depth)
        word = text[position:end] if digits <= position + 1 else "-" + text[digits:end]
        self.position = scanning.end_of_space(text, end)
        value: Any = None
        if field is None:
            return None
        if opcode >= FLOAT:
            value = scanning.plain_float(opcode, word)
        elif opcode > BOOL:
            value = scanning.plain_integer(word)
            if value is not None and not field.lowest <= value <= field.highest:
                value = None
        elif opcode == ENUM:
            value = field.by_value_name.get(word)
        elif opcode == BOOL and word in ("true", "false"):
            value = word == "true"
        return self._literal(field, index, word, start, depth) if value is None else value

    def _child(
        self, field: FieldTable | None, index: int, closer: str, start: int, depth: int
    ) -> Any:
        opening, skipped = self.position, self.skipped
        self._advance(1)
        try:
            table = None if field is None else field.table
            message = self._message(table, closer, opening, depth + 1)
        finally:
            self.skipped = skipped
            if self.deepest_path > depth:
                step = (skipped,) if field is None else field.step
                self.name_child(depth, step if index < 0 else (*step, index))
        if field is not None and field.opcode != MESSAGE:
            problem = f"expected a {field.scalar.name}, not a message"
            self.log.error("invalid-value", self._path(field, index, depth), problem, start)
        return message

    def _literal(
        self, field: FieldTable | None, index: int, literal: Any, start: int, depth: int
    ) -> Any:
        """The value of a word, or of a list of strings, that is not plain."""
        if field is None:
            return None
        try:
            if field.opcode == MESSAGE:
                problem = f"expected a {field.table.descriptor.name} in braces"
                raise RuleError("invalid-value", problem)
            if type(literal) is str:
                return read_word(field.scalar, literal)
            for piece in literal:
                wide = find_wide_octal(piece)
                if wide is not None:
                    problem = f"{wide[1]} is past \\377; as in TensorFlow, its low 8 bits are read"
                    self.log.loss("out-of-range", self._path(field, index, depth), problem, start)
            value = read_quoted(field.scalar, literal, field.verifies_utf8)
            if not field.verifies_utf8 and type(value) is str and has_raw_bytes(value):
                problem = "the string is not valid UTF-8; it is kept, but has no form in JSON"
                self.log.warning("invalid-utf8", self._path(field, index, depth), problem, start)
            return value
        except RuleError as error:
            self.refuse(error, self._path(field, index, depth), start)
            return None
        except Overflow as overflow:
            problem = f"the number is too large for its type and becomes {overflow.infinity}"
            self.log.loss("out-of-range", self._path(field, index, depth), problem, start)
            return overflow.infinity

    def _strings(self, field: FieldTable | None, index: int, depth: int) -> list[str]:
        """The bodies of adjacent string literals, or of one of TensorFlow's `<<END` blocks."""
        text, start = self.text, self.position
        pieces, problem = [], ""
        opening = syntax.block_opening(text, start) if text[start] == "<" else None
        if opening is None:
            while text[self.position] in "\"'":
                piece = syntax.next_string(text, self.position)
                if piece is None:
                    problem = "the string does not end on its line"
                    break
                pieces.append(piece[1][1:-1])
                self.position = scanning.end_of_space(text, piece.end())
        else:
            closing = syntax.block_end(text, opening)
            if closing is None:
                problem = f"no line ends the block {excerpt(opening[1])}"
            else:
                self.position = scanning.end_of_space(text, closing.end())
                block = text[opening.end() : closing.start() + 1].replace("\r\n", "\n")[:-1]
                pieces.append(block.replace("\\", "\\\\"))
        if problem or not pieces:
            problem = problem or f"expected a value, {self._what_stands()}"
            self._syntax_error(self._path(field, index, depth), problem, self.position)
        return pieces

    def _other_name(
        self,
        table: MessageTable | None,
        name: str,
        has_colon: bool,
        values: dict[str, Any],
        starts: dict[str, int],
        start: int,
        depth: int,
    ) -> None:
        if table is not None:
            descriptor = table.descriptor
            if table.is_any and name.startswith("["):
                self._expanded_any(name[1:-1], values, starts, start, depth)
                return
            path = self.path(depth) if table.key is not None else (self.path(depth), name)
            if name in descriptor.reserved:
                problem = f"{descriptor.name} no longer has the field {name!r}; it is dropped"
                self.log.loss("reserved-field", path, problem, start)
            elif not (self.ignore_unknown and self.only_counts_loss()):
                self.refuse(unknown_field(descriptor, name, table.by_text_name), path, start)
        self.skipped = name
        if self.text[self.position] == "[":
            self._items(None, None, has_colon, depth)
        else:
            self._value(None, -1, has_colon, start, depth)

    def _expanded_any(
        self, url: str, values: dict[str, Any], starts: dict[str, int], start: int, depth: int
    ) -> None:
        path, opening, closer = self.path(depth), self.position, self._closer()
        if starts:
            self.log.error("duplicate-field", path, "the Any already has a content", start)
        starts.update(dict.fromkeys(("type_url", "value", _EXPANDED), start))
        if closer == "\0" or not syntax.is_type_url(url):
            self._syntax_error(path, "expected [type.googleapis.com/full.Name] { ... }", start)
        descriptor = self.registry.find_by_url(url)
        if descriptor is None:
            problem = f"the type {excerpt(url)} is not in the catalog; give type_url and value"
            self.log.error("invalid-any", path, problem, start)
        table = None if descriptor is None else tables.table_of(descriptor)
        self._advance(1)
        payload = self._message(table, closer, opening, depth + 1)
        if table is not None and not self.log.failed:
            values["type_url"] = url
            values["value"] = BinaryWriter(self.registry).write(payload, table)

    def _check_set_once(
        self, table: MessageTable, field: FieldTable, starts: dict[str, int], start: int, depth: int
    ) -> None:
        if field.name in starts:
            line = self.log.place(starts[field.name])["line"]
            problem = f"{field.text_name!r} is given twice, first on line {line}"
            self.log.error("duplicate-field", self._path(field, -1, depth), problem, start)
            return
        for rival in field.rivals or ():
            if rival in starts:
                first = table.by_name[rival].text_name
                conflict = oneof_conflict(field.descriptor, first, field.text_name)
                self.refuse(conflict, self._path(field, -1, depth), start)
                return

    def _closer(self) -> str:
        """What ends the message that opens here, or NUL if none does."""
        first = self.text[self.position]
        if first == "{":
            return "}"
        return ">" if first == "<" and not syntax.block_opening(self.text, self.position) else "\0"

    def _advance(self, characters: int) -> None:
        """Go past these characters and the space after them."""
        self.position = scanning.end_of_space(self.text, self.position + characters)

    def _path(self, field: FieldTable | None, index: int, depth: int) -> Path:
        if field is None:
            return (self.path(depth), self.skipped)
        return self.path_of(field, depth, index)

    def _what_stands(self) -> str:
        return syntax.what_stands(self.text[self.position : min(self.position + 1, self.end)])

    def _unexpected(self, closer: str, opening: int, depth: int) -> None:
        if self.position >= self.end:
            line = self.log.place(opening)["line"]
            problem = f"the text ends before the {closer!r} for line {line}"
        elif self.text.startswith(("//", "/*"), self.position):
            problem = "comments in the text format start with '#'"
        else:
            expected = "a field's name" if opening < 0 else f"a field's name or {closer!r}"
            problem = f"expected {expected}, {self._what_stands()}"
        self._syntax_error(self.path(depth), problem, self.position)

    def _syntax_error(self, path: Path, problem: str, position: int) -> None:
        # With a brace missing, fields were read in the wrong message and their faults mean nothing.
        self.log.clear()
        self.log.stop("syntax", path, problem, min(position, self.end))
