"""Reading the text format: every fault with its position, not just the first."""

import re
from typing import Any, NoReturn

from tfmodels.formats.text_literals import Overflow, read_quoted, read_word
from tfmodels.model.json_reader import SKIPPED, log_refusal, oneof_conflict, unknown_field
from tfmodels.model.layout import ANY, MAP, SINGLE, Field, Layout
from tfmodels.model.log import Log, Refusal
from tfmodels.model.lookup import layout_for_url
from tfmodels.model.paths import Path
from tfmodels.model.scalars import STRING
from tfmodels.model.wire_reader import inspect_any, name_entry
from tfmodels.model.wire_writer import write_wire
from tfmodels.model.wording import excerpt

_SPACE = r"[ \t\n\r\f\v]*+(?:#[^\n]*+[ \t\n\r\f\v]*+)*+"
_STRING = r""""(?:[^"\\\n]++|\\[^\n])*+"|'(?:[^'\\\n]++|\\[^\n])*+'"""
_NAME = r"[A-Za-z_][A-Za-z0-9_]*+|\[(?:[^\]#]++|#[^\n]*+)*+\]"
# A field's name and colon, or else whatever stands where the fields end.
_HEAD = rf"(?:({_NAME}){_SPACE}(:?+){_SPACE}|(.|\Z))"
_first_head = re.compile(_SPACE + _HEAD, re.DOTALL).match
_next_head = re.compile(rf"{_SPACE}(?:[,;]{_SPACE})?+{_HEAD}", re.DOTALL).match
_literal = re.compile(
    rf"""("[^"\\\n]*+")(?!{_SPACE}["'])"""
    rf"|(?:(-){_SPACE})?+([0-9A-Za-z_.]++(?:(?<=[eE])[+-][0-9A-Za-z_.]++)?+)"
).match
_next_string = re.compile(rf"{_SPACE}({_STRING})").match
_block_opening = re.compile(r"<<([A-Za-z_][A-Za-z0-9_]*)[ \t]*\r?\n").match
_space = re.compile(_SPACE).match
is_type_url = re.compile(
    r"(?:[A-Za-z0-9_.~!$&()*+,;=/-]|%[0-9A-Fa-f]{2})+/[A-Za-z_][A-Za-z0-9_.]*"
).fullmatch
_CLOSERS = {"{": "}", "<": ">"}
# Marks, among a message's starts, an Any that was spelled out.
_EXPANDED = "[]"


class TextReader:
    """A field or layout of None means that the text is only skipped."""

    def __init__(self, text: str, log: Log, ignore_unknown: bool = False) -> None:
        self.text = text
        self.log = log
        self.ignore_unknown = ignore_unknown
        self.position = 0
        # If a dict: where each member of a container begins, by the container's id.
        self.places: dict[int, dict[Any, int]] | None = None

    def read(self, layout: Layout) -> Any:
        return self._message(layout, "", None, 0)

    def _message(
        self, layout: Layout | None, closer: str, path: Path, depth: int, into: Any = None
    ) -> Any:
        """The fields up to `closer`, which is empty at the top. The hot loop."""
        log, text = self.log, self.text
        opening = self.position - 1
        log.messages_left -= 1
        if log.messages_left < 0 or depth > log.max_depth:
            log.stop_over_limit(path, opening)
        message: Any = into or (layout and layout.new())
        values = message.__dict__ if layout else {}
        fields = layout.by_proto_name if layout else {}
        starts: dict[str, int] = {}
        if self.places is not None:
            self.places[id(values)] = starts

        head: Any = _first_head(text, self.position)
        while name := head[1]:
            start = head.start(1)
            self.position = head.end()
            field = fields.get(name)
            if field is None:
                self._other_name(layout, name, head, values, starts, path, depth)
            elif field.shape == SINGLE:
                if starts and (field.name in starts or field.oneof):
                    self._check_set_once(layout, field, starts, path, start)
                starts[field.name] = start
                value = self._value(field, head[2], (path, field.json_name), depth, start)
                if value is not SKIPPED:
                    values[field.name] = value
            else:
                starts.setdefault(field.name, start)
                self._items(field, field.container_in(values), head[2], path, depth, start)
            head = _next_head(text, self.position)

        if head[3] != closer:
            self._unexpected(head[3], closer, opening, path, head.start(3))
        self.position = head.end()
        if layout and layout.is_well_known and layout.name == ANY and _EXPANDED not in starts:
            inspect_any(message, log, path, depth, max(opening, 0))
        return message

    def _items(
        self, field: Field | None, into: Any, colon: str, path: Path, depth: int, start: int
    ) -> None:
        """One value of a repeated field, or several in square brackets."""
        text = self.text
        if text[self.position : self.position + 1] != "[":
            self._item(field, into, colon, path, depth, start)
            return
        self._advance(1)
        if not text.startswith("]", self.position):
            while True:
                self._item(field, into, colon, path, depth, self.position)
                self._advance(0)
                if not text.startswith(",", self.position):
                    break
                self._advance(1)
            if not text.startswith("]", self.position):
                self._syntax_error(path, "expected ',' or ']' in the list", self.position)
        self.position += 1

    def _item(
        self, field: Field | None, into: Any, colon: str, path: Path, depth: int, start: int
    ) -> None:
        if field is None:
            self._value(None, colon, path, depth, start)
            return
        if field.shape == MAP:
            key = self._entry(field, into, colon, path, depth, start)
        else:
            key = len(into)
            value = self._value(field, colon, (path, field.json_name, key), depth, start)
            if value is SKIPPED and not self.log.failed:
                return  # An ignored enum name. After an error, it keeps later indexes right.
            into.append(value)
        if self.places is not None:
            if len(into) == 1:
                self.places[id(into)] = {}  # A discarded container may have had this id.
            self.places.setdefault(id(into), {})[key] = start

    def _entry(
        self, field: Field, into: dict[Any, Any], colon: str, path: Path, depth: int, start: int
    ) -> Any:
        log = self.log
        here = [path, field.json_name]
        closer = _CLOSERS.get(self.text[self.position : self.position + 1])
        if closer is None:
            self._value(None, colon, here, depth, start)
            log.error("invalid-value", here, "expected an entry: { key: ... value: ... }", start)
            return None
        self.position += 1
        logged = len(log.faults)
        log.messages_left += 1  # An entry is a level, but does not count as a message.
        entry = field.new_entry()
        try:
            self._message(field.entry, closer, here, depth + 1, entry)
        finally:
            name_entry(log, logged, here, entry.key)
        if entry.key in into:
            problem = f"the key {excerpt(entry.key)} is given again; its earlier value is dropped"
            log.loss("duplicate-key", here, problem, start)
        if entry.value is None:
            log.messages_left -= 1
            if log.messages_left < 0 or depth + 2 > log.max_depth:
                log.stop_over_limit(here, start)
            entry.value = field.layout.new()
        into[entry.key] = entry.value
        return entry.key

    def _value(self, field: Field | None, colon: str, path: Path, depth: int, start: int) -> Any:
        """`SKIPPED` after a fault."""
        scalar = field.scalar if field else None
        first = self.text[self.position : self.position + 1]
        if first in _CLOSERS and not (first == "<" and _block_opening(self.text, self.position)):
            self.position += 1
            message = self._message(
                field.layout if field else None, _CLOSERS[first], path, depth + 1
            )
            if scalar is None:
                return message
            self.log.error("invalid-value", path, f"expected a {scalar.name}, not a message", start)
            return SKIPPED
        if first == "[" and field and field.shape == SINGLE:
            self._items(None, None, colon, path, depth, start)
            self.log.error("invalid-value", path, "the field takes one value, not a list", start)
            return SKIPPED
        if not colon:
            self._syntax_error(path, "expected ':' or '{' after the field's name", self.position)

        literal = _literal(self.text, self.position)
        try:
            if literal is None:
                pieces = self._strings(path)
                if scalar:
                    return read_quoted(scalar, pieces)
            else:
                self.position = literal.end()
                quoted, sign, word = literal.groups()
                if quoted and scalar is STRING:
                    return quoted[1:-1]
                if quoted and scalar:
                    return read_quoted(scalar, [quoted[1:-1]])
                if scalar:
                    return read_word(scalar, sign + word if sign else word)
            if field:
                raise Refusal("invalid-value", f"expected a {field.layout.name} in braces")
        except Refusal as refusal:
            log_refusal(self.log, refusal, path, start, self.ignore_unknown)
            return SKIPPED
        except Overflow as overflow:
            problem = f"the number is too large for its type and becomes {overflow.infinity}"
            self.log.loss("out-of-range", path, problem, start)
            return overflow.infinity
        return None

    def _strings(self, path: Path) -> list[str]:
        """The bodies of adjacent string literals, or of one of TensorFlow's `<<END` blocks."""
        text, start = self.text, self.position
        if opening := _block_opening(text, start):
            closing = re.compile(rf"\n{opening[1]}\b").search(text, opening.end() - 1)
            if closing is None:
                self._syntax_error(path, f"no line ends the block {excerpt(opening[1])}", start)
            self.position = closing.end()
            block = text[opening.end() : closing.start() + 1].replace("\r\n", "\n")[:-1]
            return [block.replace("\\", "\\\\")]
        pieces = []
        while piece := _next_string(text, self.position):
            pieces.append(piece[1][1:-1])
            self.position = piece.end()
        self._advance(0)
        if text.startswith(('"', "'"), self.position):
            self._syntax_error(path, "the string does not end on its line", self.position)
        if not pieces:
            self._syntax_error(path, f"expected a value, {self._found(start)}", start)
        return pieces

    def _other_name(
        self,
        layout: Layout | None,
        name: str,
        head: re.Match[str],
        values: dict[str, Any],
        starts: dict[str, int],
        path: Path,
        depth: int,
    ) -> None:
        start, colon = head.start(1), head[2]
        if layout and layout.name == ANY and name.startswith("["):
            if starts:
                self.log.error("duplicate-field", path, "the Any already has a content", start)
            starts.update(dict.fromkeys(("type_url", "value", _EXPANDED), start))
            self._expanded_any(re.sub(r"#[^\n]*|\s", "", name[1:-1]), values, path, depth, start)
            return
        here = (path, name)
        if layout and name in layout.reserved:
            problem = f"{layout.name} no longer has the field {name!r}; it is dropped"
            self.log.loss("reserved-field", here, problem, start)
        elif layout and self.ignore_unknown and self.log.truncated:
            self.log.losses += 1
        elif layout:
            refusal = unknown_field(layout, name, layout.by_proto_name)
            log_refusal(self.log, refusal, here, start, self.ignore_unknown)
        self._items(None, None, colon, here, depth, start)

    def _expanded_any(
        self, url: str, values: dict[str, Any], path: Path, depth: int, start: int
    ) -> None:
        closer = _CLOSERS.get(self.text[self.position : self.position + 1])
        if closer is None or not is_type_url(url):
            self._syntax_error(path, "expected [type.googleapis.com/full.Name] { ... }", start)
        layout = layout_for_url(url)
        if layout is None:
            problem = f"the type {excerpt(url)} is not in the catalog; give type_url and value"
            self.log.error("invalid-any", path, problem, start)
        self.position += 1
        payload = self._message(layout, closer, path, depth + 1)
        if layout and not self.log.failed:
            values.update(type_url=url, value=write_wire(payload, layout))

    def _check_set_once(
        self, layout: Any, field: Field, starts: dict[str, int], path: Path, start: int
    ) -> None:
        here = (path, field.json_name)
        if field.name in starts:
            line = self.log.place(starts[field.name])["line"]
            problem = f"{field.proto_name!r} is given twice, first on line {line}"
            self.log.error("duplicate-field", here, problem, start)
            return
        for other in layout.oneof_field_by_group[field.oneof]:
            if other.name in starts:
                conflict = oneof_conflict(field, other.proto_name, field.proto_name)
                log_refusal(self.log, conflict, here, start, ignore_unknown=False)
                return

    def _advance(self, characters: int) -> None:
        """Past these characters and the space after them."""
        space: Any = _space(self.text, self.position + characters)
        self.position = space.end()

    def _unexpected(self, found: str, closer: str, opening: int, path: Path, at: int) -> NoReturn:
        if not found:
            line = self.log.place(opening)["line"]
            self._syntax_error(path, f"the text ends before the {closer!r} for line {line}", at)
        if self.text.startswith(("//", "/*"), at):
            self._syntax_error(path, "comments in the text format start with '#'", at)
        expected = f"a field's name or {closer!r}" if closer else "a field's name"
        self._syntax_error(path, f"expected {expected}, {self._found(at)}", at)

    def _found(self, position: int) -> str:
        character = self.text[position : position + 1]
        if character and character in "\u201c\u201d\u2018\u2019":
            return "not a curly quote; strings need straight quotes"
        return f"not {character!r}" if character else "but the text ends"

    def _syntax_error(self, path: Path, problem: str, position: int) -> NoReturn:
        # With a brace missing, fields were read in the wrong message and their faults mean nothing.
        self.log.faults.clear()
        self.log.truncated = False
        self.log.stop("syntax", path, problem, position)
