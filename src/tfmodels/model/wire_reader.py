"""Reading the binary format."""

import struct
from typing import Any, NoReturn

from tfmodels.model.fast.specialiser import GAVE_UP
from tfmodels.model.fast.wire_reading import READER
from tfmodels.model.layout import ANY, MAP, REPEATED, SINGLE, UNKNOWN_FIELDS, Field, Layout
from tfmodels.model.limits import MAX_MESSAGE_BYTES, Limits
from tfmodels.model.log import Log, Stop
from tfmodels.model.lookup import layout_for_url
from tfmodels.model.paths import Path
from tfmodels.model.scalars import (
    BYTES,
    END_GROUP,
    FIXED32,
    FIXED64,
    LENGTH_DELIMITED,
    START_GROUP,
    STRING,
    VARINT,
)
from tfmodels.model.varints import decode_varint
from tfmodels.model.wire_values import decode_packed
from tfmodels.model.wording import count, excerpt

_WIDTHS = {FIXED32: 4, FIXED64: 8}
_LARGEST_TAG = (1 << 32) - 1
TOO_LARGE = "a protobuf message cannot be larger than 2 GiB"


class WireReader:
    """Reads one input. Damage is logged with its offset and path, and raises `Stop`."""

    def __init__(self, data: bytes, log: Log, *, opens_any: bool = False) -> None:
        self.data = data
        self.log = log
        self.opens_any = opens_any
        self.unknown_bytes = 0
        # After a `Stop`: what had been read, by which a damaged file's type can still be told.
        self.partial: Any = None
        self._partial_path: Path = None
        self._unknown: dict[int, tuple[dict[str, Any], bytearray]] = {}

    def read(self, layout: Layout, depth: int = 0) -> Any:
        if len(self.data) > MAX_MESSAGE_BYTES:
            self.log.stop("too-large", None, TOO_LARGE)
        if not self.log.is_trial and depth <= self.log.max_depth:
            message = READER.read(layout, self.log, depth, self.data, 0, len(self.data))
            if message is not GAVE_UP:
                return message
        message = self._message(layout, 0, len(self.data), None, depth)
        for values, unknown in self._unknown.values():
            values[UNKNOWN_FIELDS] = bytes(unknown)
        return message

    def skip(self, start: int, end: int, path: Path, depth: int) -> tuple[int, int]:
        """The tag of the field at `start`, and the position after the field."""
        tag, position = self._tag(start, end, path)
        wire_type = tag & 7
        if wire_type == VARINT:
            return tag, self._varint(position, end, path, start)[1]
        if wire_type == START_GROUP:
            if depth >= self.log.max_depth:
                self.log.stop_over_limit(path, start)
            while True:
                inner, after = self._tag(position, end, path)
                if inner == tag + 1:
                    return tag, after
                position = self.skip(position, end, path, depth + 1)[1]
        if wire_type == LENGTH_DELIMITED:
            size, position = self._varint(position, end, path, start)
        elif wire_type in _WIDTHS:
            size = _WIDTHS[wire_type]
        elif wire_type == END_GROUP:
            self._damaged(path, "a group ends that never began", start)
        else:
            self._damaged(path, f"wire type {wire_type} does not exist", start)
        if position + size > end:
            self._cut_short(path, size, end - position, start)
        return tag, position + size

    def _message(
        self, layout: Layout, position: int, end: int, path: Path, depth: int, into: Any = None
    ) -> Any:
        """A second part of a message is merged `into` the first."""
        log = self.log
        log.messages_left -= 1
        if log.messages_left < 0 or depth > log.max_depth:
            log.stop_over_limit(path, position)
        message = layout.new() if into is None else into
        values = message.__dict__
        try:
            while position < end:
                position = self._field(layout, values, position, end, path, depth)
        except Stop:
            self._salvage(message, layout, path)
            raise
        if self.opens_any and layout.name == ANY:
            inspect_any(message, log, path, depth, None)
        return message

    def _field(
        self, layout: Layout, values: dict[str, Any], start: int, end: int, path: Path, depth: int
    ) -> int:
        """Read the field at `start`, and give the position after it."""
        data = self.data
        tag, position = data[start], start + 1
        if tag > 127:
            tag, position = self._tag(start, end, path)
        field = layout.by_tag.get(tag)
        if field is None:
            return self._unknown_field(layout, values, start, end, path, depth)
        scalar, wire_type = field.scalar, tag & 7
        held: Any = values.get(field.name) if field.shape == SINGLE else field.container_in(values)
        is_item = field.shape == REPEATED and not field.packable
        here = (path, field.json_name, len(held)) if is_item else (path, field.json_name)

        value: Any
        if wire_type in _WIDTHS:
            size = _WIDTHS[wire_type]
        else:
            size, position = self._varint(position, end, here, start)
        if wire_type == VARINT:
            value = scalar.from_varint(size)
        else:
            first, position = position, position + size
            if position > end:
                self._overrun(field, here, start, first, end, size, depth)
            if field.shape == MAP:
                self._entry(field, values, start, first, position, path, depth + 1)
                return position
            if scalar is None:
                into = None if is_item else held
                value = self._message(field.layout, first, position, here, depth + 1, into)
            elif scalar is STRING:
                value = self._string(first, position, here)
            elif scalar is BYTES:
                value = data[first:position]
            elif wire_type == LENGTH_DELIMITED:
                try:
                    held += decode_packed(scalar, data[first:position])
                except ValueError as error:
                    self._damaged(here, str(error), start)
                return position
            else:
                (value,) = struct.unpack_from("<" + scalar.code, data, first)

        if field.shape == REPEATED:
            held.append(value)
            return position
        if field.oneof:
            for member in layout.oneof_field_by_group[field.oneof]:
                values.pop(member.name, None)
        values[field.name] = value
        return position

    def _string(self, first: int, end: int, path: Path) -> str:
        try:
            return self.data[first:end].decode()
        except UnicodeDecodeError as error:
            self.log.error(
                "invalid-utf8", path, "the string is not valid UTF-8", first + error.start
            )
            return ""

    def _salvage(self, message: Any, layout: Layout, path: Path) -> None:
        """Make `partial` this message, with the part of its child that was read."""
        if self._partial_path:
            field = layout.by_json_key.get(self._partial_path[1])
            if field and field.shape == SINGLE:
                message.__dict__[field.name] = self.partial
            elif field and field.shape == REPEATED:
                field.container_in(message.__dict__).append(self.partial)
        self.partial, self._partial_path = message, path

    def _entry(
        self,
        field: Field,
        values: dict[str, Any],
        start: int,
        first: int,
        end: int,
        path: Path,
        depth: int,
    ) -> None:
        log = self.log
        logged = len(log.faults)
        here = [path, field.json_name]
        entry = field.new_entry()
        log.messages_left += 1  # An entry is a level, but does not count as a message.
        try:
            self._message(field.entry, first, end, here, depth, entry)
        finally:
            name_entry(log, logged, here, entry.key)
        if self._unknown.pop(id(entry.__dict__), None):
            # A dict has no place for them, so the whole entry is kept aside, as Google's does.
            self._keep(values, start, end)
        elif entry.value is None:
            values[field.name][entry.key] = self._message(field.layout, end, end, here, depth + 1)
        else:
            values[field.name][entry.key] = entry.value

    def _unknown_field(
        self, layout: Layout, values: dict[str, Any], start: int, end: int, path: Path, depth: int
    ) -> int:
        tag, position = self.skip(start, end, path, depth)
        known = layout.by_number.get(tag >> 3)
        self.unknown_bytes += position - start
        if known and self.log.is_trial:
            self._damaged(path, "a field is not encoded as its type requires", start)
        if self.log.truncated:
            pass  # Spare a flood of unknown fields the wording.
        elif known:
            problem = f"field {tag >> 3} is not encoded as {layout.name}.{known.proto_name} is"
            self.log.warning("unknown-field", path, f"{problem}; {_KEPT}", start)
        else:
            problem = f"{layout.name} has no field {tag >> 3}"
            self.log.warning("unknown-field", path, f"{problem}; {_KEPT}", start)
        self._keep(values, start, position)
        return position

    def _keep(self, values: dict[str, Any], start: int, end: int) -> None:
        kept = self._unknown.setdefault(id(values), (values, bytearray()))[1]
        kept += self.data[start:end]

    def _tag(self, start: int, end: int, path: Path) -> tuple[int, int]:
        tag, position = self._varint(start, end, path, start)
        if not 8 <= tag <= _LARGEST_TAG or position - start > 5:
            self._damaged(path, "the bytes here do not start a field", start)
        return tag, position

    def _varint(self, position: int, end: int, path: Path, start: int) -> tuple[int, int]:
        try:
            return decode_varint(self.data, position, end)
        except ValueError as error:
            self._damaged(path, str(error), start)

    def _overrun(
        self, field: Field, path: Path, start: int, first: int, end: int, size: int, depth: int
    ) -> NoReturn:
        """A field is longer than what is left. In a file cut short, name the innermost one."""
        is_plausible = end == len(self.data) and size <= MAX_MESSAGE_BYTES
        if is_plausible and field.layout and field.shape != MAP:
            self._message(field.layout, first, end, path, depth + 1)
        self._cut_short(path, size, end - first, start)

    def _cut_short(self, path: Path, size: int, left: int, start: int) -> NoReturn:
        problem = f"{count(size, 'byte')} declared, {left:,} left"
        cause = TOO_LARGE if size > MAX_MESSAGE_BYTES else "the data is cut short or damaged"
        self._damaged(path, f"{problem}; {cause}", start)

    def _damaged(self, path: Path, problem: str, position: int) -> NoReturn:
        self.log.stop("damaged", path, problem, position)


_KEPT = "it is kept in binary and has no form in JSON or text"


def name_entry(log: Log, logged: int, entry_path: list[Any], key: object) -> None:
    """Put a map entry's key, which may come last, into the paths of the faults inside it."""
    entry_path.append(key)
    # A log that has dropped faults has also moved the others.
    for fault in (
        log.faults[-1:] if logged >= len(log.faults) and log.failed else log.faults[logged:]
    ):
        steps = []
        path = fault.path
        while path is not None and path is not entry_path:
            steps.append(path)
            path = path[0]
        if path is entry_path and steps:
            # The step below the entry is its `key` or `value`, which JSON does not have.
            for step in reversed(steps[:-1]):
                path = (path, *step[1:])
            fault.path = path


def open_any(message: Any, log: Log, path: Path, depth: int, *, deep: bool = False) -> Any:
    """The message inside an `Any`, or else the reason why it stays closed, as a str."""
    layout = layout_for_url(message.type_url)
    if layout is None:
        return f"the type {excerpt(message.type_url)} is not in the catalog"
    inner = Log(Limits(depth=log.max_depth, findings=1))
    inner.messages_left = log.messages_left
    try:
        payload = WireReader(message.value, inner, opens_any=deep).read(layout, depth + 1)
    except Stop:
        payload = None
    log.messages_left = inner.messages_left
    if log.messages_left < 0:
        log.stop_over_limit(path)
    if inner.failed:
        return f"the bytes are not a {layout.name} ({inner.faults[-1].message})"
    return payload


def inspect_any(message: Any, log: Log, path: Path, depth: int, position: int | None) -> None:
    """Warn of an `Any` that we can only carry as bytes."""
    if message.type_url or message.value:
        payload = open_any(message, log, path, depth, deep=True)
        if isinstance(payload, str):
            log.warning("opaque-any", path, f"{payload}; the Any is kept whole, unread", position)


def unknown_numbers(unknown: bytes) -> list[int]:
    """The numbers of a message's unknown fields, each once."""
    reader = WireReader(unknown, Log())
    numbers: dict[int, None] = {}
    position = 0
    while position < len(unknown):
        tag, position = reader.skip(position, len(unknown), None, 0)
        numbers[tag >> 3] = None
    return list(numbers)


def log_dropped(unknown: bytes, layout: Layout, log: Log, path: Path) -> None:
    """For the writers of formats that have no place for unknown fields."""
    if log.truncated:
        log.losses += len(unknown_numbers(unknown))
    else:
        for number in unknown_numbers(unknown):
            problem = f"unknown field {number} of {layout.name} is dropped; only binary can hold it"
            log.loss("dropped-field", path, problem)
