"""What the writers share.

A writer trusts what was validated. A list or dict can still be changed in place, and models can be
nested without end, so a writer raises at such a value, and `unwritable` then finds the place.
"""

from typing import Any

from tfmodels.codec import primitives, wire
from tfmodels.codec.tables import FieldTable, MessageTable
from tfmodels.codec.traversal import Traversal
from tfmodels.descriptors.messages import UNKNOWN_FIELDS


class Writer(Traversal):
    def fields_to_write(
        self, message: Any, values: dict[str, Any], table: MessageTable, depth: int
    ) -> list[FieldTable]:
        """The fields that are worth looking for in the message. Most messages hold just one."""
        if depth > self.max_depth or (
            type(message) is not table.cls and not isinstance(message, table.cls)
        ):
            raise TypeError
        if table.has_constraints:
            self._check_constraints(table, values)
        if len(values) == 1:
            for name in values:
                return table.alone.get(name) or table.fields
        return table.fields

    def _check_constraints(self, table: MessageTable, values: dict[str, Any]) -> None:
        for field in () if self.is_partial else table.required or ():
            if values.get(field.name) is None:
                raise TypeError
        for field in table.of_closed_enums:
            held = values.get(field.name) or ()
            enum: Any = field.descriptor.scalar
            if not enum.by_number.keys() >= set(held.values() if isinstance(held, dict) else held):
                raise TypeError

    def drop_unknown(self, table: MessageTable, values: dict[str, Any], depth: int) -> None:
        """For the formats that have no place for unknown fields."""
        for number in wire.field_numbers(values.get(UNKNOWN_FIELDS, b"")):
            if not self.only_counts_loss():
                problem = f"unknown field {number} of {table.descriptor.name} is dropped"
                self.log.loss(
                    "dropped-field", self.path(depth), f"{problem}; only binary can hold it"
                )

    def in_order(self, entries: Any, depth: int, is_wire: bool) -> dict[Any, Any]:
        """A map of the message at `depth`, with its keys ascending.

        Binary has the order of Google's Python library, in which TensorFlow saves models: numbers
        descend, and a string comes after those that start with it.
        """
        if not isinstance(entries, dict) or (depth >= self.max_depth and entries):
            raise TypeError
        if type(entries) is dict and primitives.is_in_order(entries, is_wire):
            return entries
        keys = list(entries)
        has_strings = bool(keys) and isinstance(keys[0], str)
        keys.sort(reverse=is_wire and not has_strings)
        ordered = {key: entries[key] for key in keys}
        # A plain sort is faster, and is wrong only where one key starts with another.
        if is_wire and has_strings and not primitives.is_in_order(ordered, True):
            keys.sort(key=_after_longer_strings)
            return {key: entries[key] for key in keys}
        return ordered

    def as_list(self, items: Any) -> list[Any]:
        if type(items) is list:
            return items
        if not isinstance(items, (list, tuple)):
            raise TypeError
        return list(items)


def _after_longer_strings(key: Any) -> Any:
    return key + "\U0010ffff"
