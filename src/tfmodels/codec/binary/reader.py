"""Reading the binary format."""

from typing import Any

from tfmodels.codec import buffers, primitives, tables, wire
from tfmodels.codec.opcodes import BYTES, ENUM, MESSAGE, STRING
from tfmodels.codec.primitives import IS_COMPILED
from tfmodels.codec.tables import FieldTable, MessageTable
from tfmodels.codec.traversal import NO_POSITION, Traversal
from tfmodels.codec.wire import GroupsTooDeep, WireError
from tfmodels.descriptors.messages import MAP, REPEATED, SINGULAR, UNKNOWN_FIELDS, Resolver
from tfmodels.descriptors.scalars import FIXED32, LENGTH_DELIMITED, START_GROUP, VARINT
from tfmodels.diagnostics.limits import MAX_MESSAGE_BYTES, TOO_LARGE, Limits
from tfmodels.diagnostics.log import Log, Stop
from tfmodels.diagnostics.wording import count, excerpt

_KEPT = "it is kept in binary and has no form in JSON or text"
_MESSAGE_SET_ITEM = 1 << 3 | START_GROUP
# Recognition tries dozens of types, so each must give up on a flood of unknown fields.
_MOST_UNKNOWN_IN_TRIAL = 10_000


class BinaryReader(Traversal):
    """Reads one input. Damage is logged with its offset and path, and raises `Stop`.

    A message joins its parent before it is filled, so after a `Stop` the outermost one holds all
    that was read.
    """

    def __init__(self, data: bytes, log: Log, registry: Resolver, opens_any: bool) -> None:
        self.start(log, registry, None)
        self.data = data
        self.opens_any = opens_any
        self.unknown_bytes = self.unknown_fields = 0
        # The `__dict__`s whose unknown fields are still a growing bytearray.
        self.with_unknown: Any = None

    def read(self, table: MessageTable, message: Any, depth: int) -> None:
        """Merge the data into `message`."""
        if len(self.data) > MAX_MESSAGE_BYTES:
            self.log.stop("too-large", None, TOO_LARGE)
        try:
            self.count_message(depth, 0)
            self._fields(table, primitives.values_of(message), 0, len(self.data), depth, 0)
            if table.reaches_required and not self.is_partial:
                self._check_all_required(table, message, depth)
        finally:
            self.finish()
            if self.with_unknown is not None:
                self.log.unknown_bytes += self.unknown_bytes
                for values in self.with_unknown:
                    values[UNKNOWN_FIELDS] = bytes(values[UNKNOWN_FIELDS])

    def _fields(
        self,
        table: MessageTable,
        values: dict[str, Any],
        position: int,
        end: int,
        depth: int,
        end_tag: int,
    ) -> int:
        """The hot loop. Reads up to `end` or, in a group, `end_tag`, and gives the position."""
        data = self.data
        by_short_tag = table.by_short_tag
        value: Any
        field: Any
        try:
            while position < end:
                if IS_COMPILED:
                    primitives.tick()
                start = position
                tag = data[position]
                if tag < 128:
                    field = by_short_tag[tag]
                    position += 1
                else:
                    field = None
                    tag, position = wire.read_tag(data, start, end)
                    field = table.by_tag.get(tag)
                if field is None:
                    if tag == end_tag and tag:
                        return position
                    position = self._unknown_field(table, values, start, end, depth)
                    continue

                wire_type = tag & 7
                opcode = field.opcode
                if wire_type == LENGTH_DELIMITED or wire_type == VARINT:  # noqa: SIM109
                    number = data[position] if position < end else 128
                    if number < 128:
                        position += 1
                    else:
                        number, position = wire.read_varint(data, position, end)
                elif wire_type == START_GROUP:
                    position = self._child(field, values, position, end, depth, tag + 1)
                    continue
                else:
                    number = 4 if wire_type == FIXED32 else 8

                if wire_type == VARINT:
                    value = field.small_numbers[number] if number < 128 else None
                    if value is None:
                        value = primitives.from_varint(opcode, number)
                        if opcode == ENUM:
                            value = self._enum_member(field, value, values, start, depth)
                            if value is None:
                                continue
                else:
                    left = end - position
                    if number > left:
                        self._overrun(field, values, position, end, number, depth)
                    first = position
                    position += number
                    if opcode == MESSAGE:
                        if field.cardinality == MAP:
                            self._entry(field, values, start, first, position, depth)
                        else:
                            self._child(field, values, first, position, depth, 0)
                        continue
                    if opcode == STRING:
                        try:
                            if field.is_key:
                                value = primitives.key_at(data, first, position)
                            else:
                                value = data[first:position].decode("utf-8")
                        except UnicodeDecodeError as error:
                            value = self._bad_string(field, values, error, first, depth)
                    elif opcode == BYTES:
                        value = primitives.bytes_at(data, first, position)
                    elif wire_type == LENGTH_DELIMITED:
                        self._packed(field, values, start, first, position, depth)
                        continue
                    else:
                        value = primitives.from_fixed(opcode, data, first)

                if field.cardinality == SINGULAR:
                    if values and field.rivals is not None:
                        _clear_rivals(field, values)
                    values[field.name] = value
                else:
                    items = values.get(field.name)
                    if items is None:
                        values[field.name] = [value]
                    else:
                        items.append(value)
            if end_tag:
                field, start = None, position
                raise WireError("the data ends in the middle of a group")
        except WireError as error:
            self._damaged(error, field, values, start, depth)
        if IS_COMPILED:
            primitives.hide_from_collector(values)
        if self.opens_any and table.is_any:
            inspect_any(self, values, depth, None)
        return position

    def _child(
        self,
        field: FieldTable,
        values: dict[str, Any],
        first: int,
        end: int,
        depth: int,
        end_tag: int,
    ) -> int:
        """A message inside the one at `depth`. A second part of one is merged into the first."""
        table = field.table
        held = values.get(field.name)
        if field.cardinality == REPEATED:
            message = primitives.allocate(table.cls)
            if held is None:
                held = values[field.name] = [message]
            else:
                held.append(message)
        elif held is None:
            if values and field.rivals is not None:
                _clear_rivals(field, values)
            message = values[field.name] = primitives.allocate(table.cls)
        else:
            message = held
        try:
            self.count_message(depth + 1, first)
            inner = primitives.values_of(message)
            return self._fields(table, inner, first, end, depth + 1, end_tag)
        finally:
            if self.deepest_path > depth:
                index = (len(held) - 1,) if field.cardinality == REPEATED else ()  # type: ignore[arg-type]
                self.name_child(depth, field.step + index)

    def _entry(
        self,
        field: FieldTable,
        values: dict[str, Any],
        start: int,
        first: int,
        end: int,
        depth: int,
    ) -> None:
        """An entry is a level, but does not count as a message."""
        table = field.table
        entry: dict[str, Any] = {}
        try:
            if depth >= self.max_depth:
                self.stop_over_limit(depth + 1, first)
            self._fields(table, entry, first, end, depth + 1, 0)
            if "value" not in entry and table.value.opcode == MESSAGE:
                self._child(table.value, entry, end, end, depth + 1, 0)
        finally:
            if self.deepest_path > depth:
                self.name_child(depth, (*field.step, entry.get("key", table.key.scalar.default)))
        if UNKNOWN_FIELDS in entry:
            # A dict has no place for them, so the whole entry is kept aside, as Google's does.
            self._keep(values, self.data[start:end])
            return
        entries = values.get(field.name)
        if entries is None:
            entries = values[field.name] = {}
        key, value = entry.get("key"), entry.get("value")
        if key is None:
            key = table.key.scalar.default
        entries[key] = table.value.scalar.default if value is None else value

    def _packed(
        self,
        field: FieldTable,
        values: dict[str, Any],
        start: int,
        first: int,
        end: int,
        depth: int,
    ) -> None:
        numbers = primitives.from_packed(field.opcode, self.data, first, end)
        if numbers is None:
            if field.wire_type == VARINT:
                raise WireError("the list of numbers is damaged")
            width = 4 if field.wire_type == FIXED32 else 8
            raise WireError(
                f"{count(end - first, 'byte')} cannot be a list of {width}-byte numbers"
            )
        if field.opcode == ENUM:
            members = [self._enum_member(field, each, values, start, depth) for each in numbers]
            numbers = [member for member in members if member is not None]
        items = values.get(field.name)
        if items is None:
            values[field.name] = numbers
        else:
            items.extend(numbers)

    def _enum_member(
        self, field: FieldTable, number: Any, values: dict[str, Any], start: int, depth: int
    ) -> Any:
        """None for a number that a closed enum lacks, which becomes an unknown field."""
        enum = field.scalar
        member = enum.by_number.get(number)
        if member is not None or not enum.is_closed:
            return enum.cls(number) if member is None else member
        if not self.log.truncated:
            problem = f"{number} is no value of the closed enum {enum.name}; {_KEPT}"
            self.log.warning("unknown-enum", self.path_of(field, depth, -1), problem, start)
        tag = buffers.encode_varint(field.descriptor.number << 3)
        self._keep(values, tag + buffers.encode_varint(number))
        return None

    def _bad_string(
        self, field: FieldTable, values: dict[str, Any], error: Any, first: int, depth: int
    ) -> Any:
        path, position = self._next_value_path(field, values, depth), first + error.start
        if field.verifies_utf8:
            self.log.error("invalid-utf8", path, "the string is not valid UTF-8", position)
            return ""
        problem = "the string is not valid UTF-8; it is kept, but has no form in JSON"
        self.log.warning("invalid-utf8", path, problem, position)
        return error.object.decode(errors="surrogateescape")

    def _unknown_field(
        self, table: MessageTable, values: dict[str, Any], start: int, end: int, depth: int
    ) -> int:
        tag, position = wire.read_tag(self.data, start, end)
        first, last, position = wire.find_body(
            self.data, tag, position, end, self.max_depth - depth
        )
        descriptor = table.descriptor
        is_item = tag == _MESSAGE_SET_ITEM and descriptor.is_message_set
        if is_item and self._message_set_item(table, values, first, last, depth):
            return position
        self.unknown_bytes += position - start
        self._keep(values, self.data[start:position])
        known = descriptor.by_number.get(tag >> 3)
        if self.log.is_trial:
            self.unknown_fields += 1
            if self.unknown_fields > _MOST_UNKNOWN_IN_TRIAL:
                self.unknown_bytes += len(self.data) - position
                raise WireError("hardly a field fits the type")
            if known is not None or self.log.must_fit:
                raise WireError("a field does not fit the type")
        if self.log.truncated:
            return position  # Spare a flood of unknown fields the wording.
        if known is None:
            problem = f"{descriptor.name} has no field {tag >> 3}"
        else:
            problem = f"field {tag >> 3} is not encoded as {descriptor.name}.{known.proto_name} is"
        self.log.warning("unknown-field", self.path(depth), f"{problem}; {_KEPT}", start)
        return position

    def _message_set_item(
        self, table: MessageTable, values: dict[str, Any], first: int, end: int, depth: int
    ) -> bool:
        """Read the item if its extension is known. It has the number as 2, the message as 3."""
        field = payload = None
        for part in wire.wire_fields(self.data, first, end):
            if (part.number, part.wire_type) == (2, VARINT) and field is None:
                number = wire.read_varint(self.data, part.body_start, part.body_end)[0]
                field = table.by_tag.get(number << 3 | LENGTH_DELIMITED)
            elif (part.number, part.wire_type) == (3, LENGTH_DELIMITED):
                payload = payload or part
        if field is None or payload is None:
            return False
        self._child(field, values, payload.body_start, payload.body_end, depth, 0)
        return True

    def _keep(self, values: dict[str, Any], unknown: bytes) -> None:
        kept: Any = values.get(UNKNOWN_FIELDS, b"")
        if type(kept) is bytes:
            kept = values[UNKNOWN_FIELDS] = bytearray(kept)
            if self.with_unknown is None:
                self.with_unknown = []
            self.with_unknown.append(values)
        kept += unknown

    def _overrun(
        self, field: FieldTable, values: dict[str, Any], first: int, end: int, size: Any, depth: int
    ) -> None:
        """A field is longer than what is left. In a file cut short, name the innermost one."""
        is_plausible = end == len(self.data) and size <= MAX_MESSAGE_BYTES
        if is_plausible and field.opcode == MESSAGE and field.cardinality != MAP:
            self._child(field, values, first, end, depth, 0)
            if field.cardinality == REPEATED:
                values[field.name].pop()  # So that the finding names this item, not the next.
        raise wire.cut_short(size, end - first)

    def _damaged(
        self, error: Any, field: FieldTable | None, values: dict[str, Any], start: int, depth: int
    ) -> None:
        position = start if error.position is None else error.position
        if isinstance(error, GroupsTooDeep):
            self.stop_over_limit(depth, position)
        path = self.path(depth) if field is None else self._next_value_path(field, values, depth)
        self.log.stop("damaged", path, str(error), position)

    def _next_value_path(self, field: FieldTable, values: dict[str, Any], depth: int) -> Any:
        is_item = field.cardinality == REPEATED and not field.descriptor.is_packable
        return self.path_of(field, depth, len(values.get(field.name, ())) if is_item else -1)

    def _check_all_required(self, table: MessageTable, message: Any, depth: int) -> None:
        """Only at the end, since a later part of a message may bring what the first lacks."""
        values = primitives.values_of(message)
        self.check_required(table, values, depth, None)
        for field in table.fields:
            value = values.get(field.name)
            if value is None or field.table is None or not field.table.reaches_required:
                continue
            inner = field.table.value.table if field.cardinality == MAP else field.table
            if field.cardinality == SINGULAR:
                children = [((), value)]
            else:
                pairs = value.items() if field.cardinality == MAP else enumerate(value)
                children = [((key,), child) for key, child in pairs]  # type: ignore[misc]
            for keys, child in children:
                try:
                    self._check_all_required(inner, child, depth + 1)
                finally:
                    self.name_child(depth, field.step + keys)


def _clear_rivals(field: FieldTable, values: dict[str, Any]) -> None:
    for name in field.rivals or ():
        values.pop(name, None)


def open_any(outer: Traversal, values: dict[str, Any], depth: int, is_deep: bool) -> Any:
    """The message inside an `Any`, given its `__dict__`, or else the reason as a str."""
    type_url = values.get("type_url", "")
    descriptor = outer.registry.find_by_url(type_url)
    if descriptor is None:
        return f"the type {excerpt(type_url)} is not in the catalog"
    log = Log(Limits(depth=outer.max_depth, findings=1))
    log.messages_left = outer.messages_left
    payload = descriptor.new()
    try:
        reader = BinaryReader(values.get("value", b""), log, outer.registry, is_deep)
        reader.read(tables.table_of(descriptor), payload, depth + 1)
    except Stop:
        pass
    outer.messages_left = log.messages_left
    if log.is_out_of_messages:
        outer.stop_over_limit(depth, NO_POSITION)
    if log.failed:
        return f"the bytes are not a {descriptor.name} ({log.items[-1].message})"
    return payload


def inspect_any(outer: Traversal, values: dict[str, Any], depth: int, position: int | None) -> None:
    """Warn of an `Any` that can only be carried as bytes."""
    if values.get("type_url") or values.get("value"):
        payload = open_any(outer, values, depth, True)
        if isinstance(payload, str):
            problem = f"{payload}; the Any is kept whole, unread"
            outer.log.warning("opaque-any", outer.path(depth), problem, position)
