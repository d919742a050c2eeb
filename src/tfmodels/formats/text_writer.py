"""Writing the text format, laid out as Google's printer does."""

from typing import Any

from tfmodels.formats.text_literals import spell, spell_all, spell_bytes
from tfmodels.formats.text_reader import is_type_url
from tfmodels.model.layout import ANY, REPEATED, SINGLE, UNKNOWN_FIELDS, Field, Layout
from tfmodels.model.log import Log, Stop
from tfmodels.model.paths import Path
from tfmodels.model.scalars import FIXED32, FIXED64, START_GROUP, VARINT
from tfmodels.model.varints import decode_varint
from tfmodels.model.wire_reader import WireReader, log_dropped, open_any


class TextWriter:
    """Call through `writing.write`, which explains what goes wrong here."""

    def __init__(self, log: Log, show_unknown: bool) -> None:
        self._log = log
        self._show_unknown = show_unknown
        self._lines: list[str] = []

    def write(self, message: Any, layout: Layout) -> bytes:
        self._message(message, layout, None, 0)
        return "".join(self._lines).encode()

    def _message(self, message: Any, layout: Layout, path: Path, depth: int) -> None:
        if depth > self._log.max_depth or (
            type(message) is not layout.cls and not isinstance(message, layout.cls)
        ):
            raise TypeError
        values = message.__dict__
        if layout.name != ANY or not self._expanded_any(message, path, depth):
            for field in layout.fields:
                value = values.get(field.name)
                if value is None or (field.omits_falsy and not value):
                    continue
                if field.shape != SINGLE:
                    self._container(field, value, (path, field.json_name), depth)
                elif not field.has_signed_zero or field.is_set(value):
                    self._field(field, value, (path, field.json_name), depth)
        if UNKNOWN_FIELDS in values:
            if self._show_unknown:
                self._lines += _unknown_lines(values[UNKNOWN_FIELDS], depth)
            else:
                log_dropped(values[UNKNOWN_FIELDS], layout, self._log, path)

    def _field(self, field: Field, value: Any, path: Path, depth: int) -> None:
        indent = "  " * depth
        if field.scalar:
            self._lines.append(f"{indent}{field.proto_name}: {spell(field.scalar, value)}\n")
        else:
            self._lines.append(f"{indent}{field.proto_name} {{\n")
            self._message(value, field.layout, path, depth + 1)
            self._lines.append(f"{indent}}}\n")

    def _container(self, field: Field, items: Any, path: Path, depth: int) -> None:
        if field.scalar:
            field.scalar.check_all(items if field.shape == REPEATED else list(items.values()))
        indent = "  " * depth
        if field.shape == REPEATED and field.scalar:
            head = f"{indent}{field.proto_name}: "
            self._lines += head, f"\n{head}".join(spell_all(field.scalar, items)), "\n"
            return
        if field.shape == REPEATED:
            for index, item in enumerate(items):
                self._field(field, item, (path, index), depth)
            return
        if depth >= self._log.max_depth:
            raise TypeError
        keys = sorted(items)
        field.key.check_all(keys)
        for key in keys:
            self._lines.append(
                f"{indent}{field.proto_name} {{\n{indent}  key: {spell(field.key, key)}\n"
            )
            self._field(field.entry.fields[1], items[key], (path, key), depth + 1)
            self._lines.append(f"{indent}}}\n")

    def _expanded_any(self, message: Any, path: Path, depth: int) -> bool:
        """Spell the payload out if we can. Otherwise its bytes are written, and nothing is lost."""
        payload = open_any(message, self._log, path, depth)
        if isinstance(payload, str) or not is_type_url(message.type_url):
            return False
        inner = TextWriter(Log(self._log.limits), show_unknown=False)
        inner._log.messages_left = self._log.messages_left
        try:
            inner._message(payload, payload.__layout__, path, depth + 1)
        except Stop:
            self._log.messages_left = -1
            self._log.stop_over_limit(path)
        self._log.messages_left = inner._log.messages_left
        if inner._log.faults:
            return False
        indent = "  " * depth
        self._lines += f"{indent}[{message.type_url}] {{\n", *inner._lines, f"{indent}}}\n"
        return True


def _unknown_lines(data: bytes, depth: int) -> list[str]:
    """Fields by number, for people: no reader takes them back. Raises `Stop` if there are none."""
    reader = WireReader(data, Log())
    indent = "  " * depth
    lines = []
    start = 0
    while start < len(data):
        tag, end = reader.skip(start, len(data), None, depth)
        after_tag = decode_varint(data, start, end)[1]
        label = f"{indent}{tag >> 3}"
        if tag & 7 == VARINT:
            lines.append(f"{label}: {decode_varint(data, after_tag, end)[0]}\n")
        elif tag & 7 in (FIXED32, FIXED64):
            lines.append(f"{label}: 0x{data[after_tag:end][::-1].hex()}\n")
        else:
            if tag & 7 == START_GROUP:
                body = data[after_tag : end - (after_tag - start)]
            else:
                body = data[decode_varint(data, after_tag, end)[1] : end]
            try:
                if not body or depth >= reader.log.max_depth:
                    raise Stop
                lines += f"{label} {{\n", *_unknown_lines(body, depth + 1), f"{indent}}}\n"
            except Stop:
                lines.append(f"{label}: {spell_bytes(body)}\n")
        start = end
    return lines
