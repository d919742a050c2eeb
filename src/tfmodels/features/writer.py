"""Rows straight to the wire, with no messages in between."""

from collections.abc import Mapping
from typing import Any

from tfmodels.codec import opcodes, primitives
from tfmodels.codec.buffers import WireBuffer
from tfmodels.features import cells, reader
from tfmodels.features.cells import RowError
from tfmodels.features.spec import FeatureSpec
from tfmodels.features.values import KINDS, LIST_PREFIX

_FIRST_FIELD, _SECOND_FIELD = b"\x0a", b"\x12"
_TAG_OF_KIND = [b"", b"\x0a", b"\x12", b"\x1a"]
_STRING, _BYTES, _FLOAT, _INT64 = opcodes.STRING, opcodes.BYTES, opcodes.FLOAT, opcodes.INT64
_MOST_ORDERS = 256


class Column:
    """What is known of one key.

    Attributes:
        is_fixed: Whether a spec has set the kind.
        has_gaps: Whether it was written as an empty list before its kind was known.
        empty_kind: The kind of an empty array, which counts only until a value shows one.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.kind = self.empty_kind = reader.NO_KIND
        self.is_fixed = self.has_gaps = self.has_steps = False


class RowWriter:
    """Serializes rows. It gives each column one kind, as far as the rows so far tell.

    Args:
        is_sequence: Whether to write SequenceExamples. With None, a list of lists decides that.
        specs: The kinds that are known beforehand.

    Attributes:
        is_unsettled: Whether a row has shown that earlier ones must be written again.
    """

    def __init__(
        self, is_sequence: bool | None, specs: Mapping[str, FeatureSpec] | None = None
    ) -> None:
        self.is_sequence, self._allows_steps = bool(is_sequence), is_sequence is not False
        self.is_unsettled = False
        self._specs = specs
        self._columns: dict[Any, Column] = {}
        self._orders: dict[tuple[Any, ...], list[Column]] = {}

    def encode(self, row: dict[Any, Any]) -> bytes:
        """One of many rows, as `dumps` would write it. A missing value is left out."""
        names = tuple(row)
        order = self._orders.get(names)
        if order is None:
            if len(self._orders) == _MOST_ORDERS:
                self._orders.clear()
            order = self._orders[names] = sorted(map(self._column, names), key=_wire_order)
        self._lists: list[tuple[Column, list[list[Any]]]] = []
        out = WireBuffer()
        start = out.open(_FIRST_FIELD)
        for column in order:
            value = row[column.name]
            form = type(value)
            if form is float:
                is_missing = value != value
            else:
                is_plain = form is list or form is int or form is str or form is bytes
                is_missing = not is_plain and cells.is_missing(value)
            if not is_missing:
                self._put_cell(out, column, value)
        return self._finish(out, start, row)

    def _column(self, name: Any) -> Column:
        column = self._columns.get(name)
        if column is None:
            column = self._columns[name] = Column(checked_name(name))
            if self._specs and (spec := self._specs.get(name)):
                column.kind, column.is_fixed = KINDS.index(spec.kind), True
                column.has_steps = spec.has_steps
        return column

    def _put_cell(self, out: WireBuffer, column: Column, value: Any) -> None:
        primitives.tick()
        try:
            values = as_list(value)
            kind = plain_kind(values)
            if kind == reader.NO_KIND or column.has_steps:
                if self._allows_steps and (column.has_steps or cells.has_steps(value)):
                    self._keep_steps(column, value, values)
                    return
                name, values = cells.feature_of(value, _needs_integers(column))
                kind = KINDS.index(name)
            if kind != column.kind or not values:
                values = self._fitted(column, kind, values)
            entry = out.open(_FIRST_FIELD)
            out.put_field(_FIRST_FIELD, _STRING, column.name)
            _put_feature(out, _SECOND_FIELD, column.kind or column.empty_kind, values)
            out.close(entry)
        except OverflowError:
            raise _out_of_range(column.name, value) from None
        except ValueError as error:
            raise RowError(column.name, str(error)) from None

    def _fitted(self, column: Column, kind: int, values: list[Any]) -> list[Any]:
        """The values in their column's kind, which they may have just changed."""
        if not values:
            column.has_gaps |= column.kind == reader.NO_KIND
            if kind and not column.kind and not column.empty_kind:
                column.empty_kind, self.is_unsettled = kind, True
        elif column.kind == reader.NO_KIND:
            column.kind = kind
            self.is_unsettled |= column.has_gaps
        elif (kind == reader.BYTES) != (column.kind == reader.BYTES):
            held = "strings" if kind == reader.BYTES else "numbers"
            source = "its spec has" if column.is_fixed else "earlier rows have"
            raise ValueError(f"it holds {held}, but {source} {KINDS[column.kind]}")
        elif kind == reader.FLOATS and column.kind != kind and not column.is_fixed:
            column.kind, self.is_unsettled = kind, True
        elif kind != column.kind:
            return cells.as_kind(values, KINDS[column.kind])
        return values

    def _keep_steps(self, column: Column, value: Any, values: list[Any]) -> None:
        """Feature lists come after all features."""
        if not column.has_steps:
            if column.kind:
                raise ValueError("it is a list of lists, but its column holds flat ones")
            self.is_unsettled |= column.has_gaps or not self.is_sequence
            column.has_steps = self.is_sequence = True
        name, steps = cells.steps_of(
            value if cells.has_steps(value) else values, _needs_integers(column)
        )
        kind = KINDS.index(name)
        self._lists.append((column, [self._fitted(column, kind, step) for step in steps]))

    def _finish(self, out: WireBuffer, start: int, row: dict[Any, Any]) -> bytes:
        out.close(start)
        if self.is_sequence:
            start = out.open(_SECOND_FIELD)
            for column, steps in self._lists:
                entry = out.open(_FIRST_FIELD)
                out.put_field(_FIRST_FIELD, _STRING, list_name(column.name, row))
                body = out.open(_SECOND_FIELD)
                for step in steps:
                    _put_feature(out, _FIRST_FIELD, column.kind or column.empty_kind, step)
                out.close(body)
                out.close(entry)
            out.close(start)
        return out.data()


def _needs_integers(column: Column) -> bool:
    return column.is_fixed and column.kind == reader.INTEGERS


def as_list(value: Any) -> list[Any]:
    """`cells.listed`, at no cost for the built-in types. A list is not copied."""
    form = type(value)
    if form is int or form is float or form is str or form is bytes:
        return [value]
    return value if form is list else cells.listed(value)


def plain_kind(values: list[Any]) -> int:
    """The kind of a list whose values all have the same built-in type, or else no kind."""
    if not values:
        return reader.NO_KIND
    form = type(values[0])
    for value in values:
        if type(value) is not form:
            return reader.NO_KIND
    if form is float:
        return reader.FLOATS
    if form is int or form is bool:
        return reader.INTEGERS
    return reader.BYTES if form is str or form is bytes else reader.NO_KIND


def _put_feature(out: WireBuffer, tag: bytes, kind: int, values: list[Any]) -> None:
    feature = out.open(tag)
    if kind != reader.NO_KIND:
        start = out.open(_TAG_OF_KIND[kind])
        if kind == reader.BYTES:
            for value in values:
                primitives.tick()
                out.put_field(_FIRST_FIELD, _STRING if type(value) is str else _BYTES, value)
        elif values:
            out.put_packed(_FIRST_FIELD, _FLOAT if kind == reader.FLOATS else _INT64, values)
        out.close(start)
    out.close(feature)


def checked_name(name: Any) -> str:
    if not isinstance(name, str):
        raise RowError(name, "its name must be a string")
    text = name if type(name) is str else str.__str__(name)
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise RowError(name, str(error)) from None
    return text


def _out_of_range(name: str, value: Any) -> RowError:
    """The buffer only refuses. `cells` names the number."""
    try:
        cells.feature_of(value)
    except ValueError as error:
        return RowError(name, str(error))
    return RowError(name, "a number is out of range")


def _wire_order(column: Column) -> str:
    """As Google's Python library has it: a name comes after those that start with it."""
    return column.name + "\U0010ffff"


def list_name(key: str, row: dict[Any, Any]) -> str:
    """Undoes the renaming of a feature list whose name the context has too."""
    name = key.removeprefix(LIST_PREFIX)
    return name if name in row and not cells.has_steps(row[name]) else key
