# cython: wraparound=False
"""Counting the features of one file, from messages or straight from the wire."""

import math
import struct
from collections.abc import Mapping, Sequence
from typing import Any

from tfmodels.codec import primitives
from tfmodels.features import reader
from tfmodels.features.names import FirstNames
from tfmodels.features.reader import Scanner
from tfmodels.features.spec import FeatureSpec
from tfmodels.features.values import FLOAT_LIST, INT64_LIST, KINDS, NO_KIND, contents

MOST_RECORDS = 5
# A feature with more lengths than this has no usual one.
MOST_LENGTHS = 64

_MOST_RECORDS, _MOST_LENGTHS = MOST_RECORDS, MOST_LENGTHS
_LARGEST = 2**63 - 1
_SMALLEST = -(2**63)
_MAGNITUDE, _INFINITY = 0x7FFFFFFF, 0x7F800000
_FLOAT32, _BITS = struct.Struct("<f"), struct.Struct("<I")


class Count:
    """How many records have some trait, and the numbers of the first few."""

    def __init__(self) -> None:
        self.count = 0
        self.records: list[int] = []

    def add(self, record: int) -> None:
        self.count += 1
        if self.count <= _MOST_RECORDS:
            self.records.append(record)


class FeatureTally:
    """One feature, while a file is read.

    Floats are kept as ranks: integers in the same order, which the wire's bits give at once.

    Attributes:
        missing: The first few records that lack it.
        lengths: It stops growing at one more than `MOST_LENGTHS`.
    """

    def __init__(self, name: str, missing: list[int], specs: Sequence[FeatureSpec]) -> None:
        self.name, self.missing = name, missing
        self.kinds: dict[str, Count] = {}
        self.lengths: dict[int, Count] = {}
        self.min_length, self.max_length, self.not_finite = _LARGEST, 0, 0
        self._least_integer = self._least_rank = _LARGEST
        self._greatest_integer = self._greatest_rank = _SMALLEST
        self._turn = self._last_length = -1
        self._with_last_length: Count | None = None
        self._demand(specs)

    def _demand(self, specs: Sequence[FeatureSpec]) -> None:
        """Bounds within which no spec has a fault. What lies outside is judged as a message."""
        self._is_required = any([spec.required for spec in specs])  # noqa: C419
        self._allowed_kinds = set(KINDS) - ({NO_KIND} if self._is_required else set())
        self._fewest, self._most, self._multiple_of = 0, _LARGEST, 1
        self._lowest, self._highest = _SMALLEST, _LARGEST
        self._strings: frozenset[bytes] | None = None
        self._must_be_finite = False
        for spec in specs:
            self._allowed_kinds &= {spec.kind, NO_KIND}
            fewest = spec.min_length if spec.length is None else spec.length
            most = spec.max_length if spec.length is None else spec.length
            self._fewest = max(self._fewest, _clamped(fewest))
            self._most = min(self._most, _LARGEST if most is None else _clamped(most))
            self._multiple_of = _clamped(math.lcm(self._multiple_of, spec.multiple_of)) or _LARGEST
            if domain := spec.domain:
                self._must_be_finite, self._strings = True, domain.strings
                rank: Any = _rank if spec.kind == FLOAT_LIST else _clamped
                if domain.minimum is not None:
                    self._lowest = max(self._lowest, rank(domain.minimum))
                if domain.maximum is not None:
                    self._highest = min(self._highest, rank(domain.maximum))
        # By the number of a kind: its count, once the checks have seen it and if it is allowed.
        self._usual = [self.kinds.get(k) if k in self._allowed_kinds else None for k in KINDS]

    def span(self) -> list[int | float]:
        """The least and the greatest finite number, if there is any."""
        numbers: list[int | float] = []
        if self._least_integer <= self._greatest_integer:
            numbers += [self._least_integer, self._greatest_integer]
        if self._least_rank <= self._greatest_rank:
            numbers += [_float_of(self._least_rank), _float_of(self._greatest_rank)]
        return [min(numbers), max(numbers)] if numbers else []

    def _add_kind(self, record: int, kind: str) -> None:
        if kind not in self.kinds:
            self.kinds[kind] = Count()
            if kind in self._allowed_kinds:
                self._usual[KINDS.index(kind)] = self.kinds[kind]
        count = self.kinds[kind]
        count.add(record)

    def _add_length(self, record: int, length: int) -> None:
        if length != self._last_length:
            self.min_length = min(self.min_length, length)
            self.max_length = max(self.max_length, length)
            count = self.lengths.get(length)
            if count is None and len(self.lengths) <= _MOST_LENGTHS:
                count = self.lengths[length] = Count()
            self._last_length, self._with_last_length = length, count
        if self._with_last_length is not None:
            self._with_last_length.add(record)

    def _add_values(self, kind: str, values: list[Any]) -> None:
        # Finite float32s cannot overflow a sum of doubles.
        if kind == FLOAT_LIST and not math.isfinite(sum(values)):
            finite = list(filter(math.isfinite, values))
            self.not_finite += len(values) - len(finite)
            values = finite
        if values and kind == FLOAT_LIST:
            self._widen(reader.FLOATS, _rank(min(values)), _rank(max(values)))
        elif values and kind == INT64_LIST:
            self._widen(reader.INTEGERS, min(values), max(values))

    def _widen(self, kind: int, low: int, high: int) -> None:
        if kind == reader.FLOATS:
            self._least_rank = min(self._least_rank, low)
            self._greatest_rank = max(self._greatest_rank, high)
        elif kind == reader.INTEGERS:
            self._least_integer = min(self._least_integer, low)
            self._greatest_integer = max(self._greatest_integer, high)

    def _measure(self, scanner: Scanner) -> bool:
        """Whether the scanner's feature is usual and within bounds. `_commit` then counts it."""
        self._kind, self._length, self._not_finite = scanner.kind, 0, 0
        self._low, self._high = _LARGEST, _SMALLEST
        if self._usual[scanner.kind] is None:
            return False
        if scanner.kind == reader.NO_KIND:
            return True
        if scanner.kind == reader.FLOATS:
            length = self._measure_floats(scanner.data, scanner.start, scanner.stop)
        elif scanner.kind == reader.INTEGERS:
            length = self._measure_integers(scanner.data, scanner.start, scanner.stop)
        elif self._strings is None:
            length = scanner.count_strings(None)
        else:
            strings: list[bytes] = []
            length = scanner.count_strings(strings)
            if not self._strings.issuperset(strings):
                return False
        self._length = length
        return (
            self._fewest <= length <= self._most
            and (self._multiple_of == 1 or length % self._multiple_of == 0)
            and self._lowest <= self._low
            and self._high <= self._highest
            and not (self._must_be_finite and self._not_finite)
        )

    def _measure_floats(self, data: bytes, start: int, stop: int) -> int:
        """The number of values, or -1 if they are damaged."""
        if (stop - start) & 3:
            return -1
        low, high = _LARGEST, _SMALLEST
        for at in range(start, stop, 4):
            top, rank = data[at + 3], data[at + 2]
            rank = (top & 127) << 8 | rank
            byte = data[at + 1]
            rank = rank << 8 | byte
            byte = data[at]
            rank = rank << 8 | byte
            if rank >= _INFINITY:
                self._not_finite += 1
            else:
                rank = -rank if top >= 128 else rank
                low, high = min(low, rank), max(high, rank)
        self._low, self._high = low, high
        return (stop - start) >> 2

    def _measure_integers(self, data: bytes, start: int, stop: int) -> int:
        """The number of values, or -1 if they are damaged."""
        low, high = _LARGEST, _SMALLEST
        length = number = shift = 0
        for at in range(start, stop):
            byte = data[at]
            if shift < 63:
                number |= (byte & 127) << shift
            elif byte > 1:
                return -1
            elif byte:  # The tenth byte holds the sign.
                number += _SMALLEST
            if byte < 128:
                low, high = min(low, number), max(high, number)
                length += 1
                number = shift = 0
            else:
                shift += 7
        self._low, self._high = low, high
        return -1 if shift else length

    def _commit(self, record: int) -> None:
        count: Any = self._usual[self._kind]
        count.add(record)
        self._add_length(record, self._length)
        self._widen(self._kind, self._low, self._high)
        self.not_finite += self._not_finite


class FeatureCounter:
    """Counts the features, or else the feature lists, of each record of one file.

    It is also a `Shortcut`. That takes only records about which the checks have nothing to say:
    each feature has a kind that they have seen under its name, and fits the specs.

    Args:
        demands: The specs, by name, of each model or schema that the records must fit.
    """

    stride = 1 << 16

    def __init__(self, demands: Sequence[Mapping[str, FeatureSpec]] = ()) -> None:
        self.records = Count()
        self.names: FirstNames[str, FeatureTally] = FirstNames(self._new_tally)
        self._tallies = self.names.tallies
        self._specs: dict[str, list[FeatureSpec]] = {}
        required = set()
        for specs in demands:
            for name, spec in specs.items():
                if not spec.has_steps:
                    self._specs.setdefault(name, []).append(spec)
                if spec.required:
                    required.add(None if spec.has_steps else name)  # No Example has steps.
        self._required = len(required)
        # The features that have been missing so seldom that the next such record is still noted.
        self._watched: list[FeatureTally] = []
        self._measured: list[FeatureTally] = []
        self._scanner = Scanner()
        self._turn = 0

    def add_features(self, record: int, features: Mapping[str, Any]) -> None:
        self._turn += 1
        for name, feature in features.items():
            tally = self._present(name)
            if tally is not None:
                kind, values = contents(feature)
                tally._add_kind(record, kind)
                tally._add_length(record, len(values))
                tally._add_values(kind, values)
        self._end_record(record)

    def add_feature_lists(self, record: int, lists: Mapping[str, Any]) -> None:
        self._turn += 1
        for name, feature_list in lists.items():
            tally = self._present(name)
            if tally is not None:
                kinds = set()
                for kind, values in map(contents, feature_list.feature):
                    kinds.add(kind)
                    tally._add_values(kind, values)
                tally._add_kind(record, ", ".join(sorted(kinds - {NO_KIND})) or NO_KIND)
                tally._add_length(record, len(feature_list.feature))
        self._end_record(record)

    def take(self, data: bytes, record: int) -> int:
        scanner, measured = self._scanner, self._measured
        self._turn += 1
        present = required = 0
        scanner.begin(data)
        while scanner.advance():
            tally = self._tallies.get(scanner.name)
            # A name that comes twice replaces its first value.
            if tally is None or tally._turn == self._turn or not tally._measure(scanner):
                return 0
            tally._turn = self._turn
            required += tally._is_required
            if present < len(measured):
                measured[present] = tally
            else:
                measured.append(tally)
            present += 1
        if not scanner.has_ended or required < self._required:
            return 0
        for index in range(present):
            tally = measured[index]
            tally._commit(record)
        self._end_record(record)
        primitives.tick()
        return scanner.messages

    def forget_specs(self) -> None:
        """For when no further fault is wanted."""
        if self._specs or self._required:
            self._specs, self._required = {}, 0
            for tally in self._tallies.values():
                tally._demand(())

    def _present(self, name: str) -> FeatureTally | None:
        primitives.tick()
        tally = self._tallies.get(name) or self.names.start(name)
        if tally is not None:
            tally._turn = self._turn
        return tally

    def _new_tally(self, name: str) -> FeatureTally:
        tally = FeatureTally(name, list(self.records.records), self._specs.get(name, ()))
        if len(tally.missing) < _MOST_RECORDS:
            self._watched.append(tally)
        return tally

    def _end_record(self, record: int) -> None:
        self.records.add(record)
        has_full = False
        for tally in self._watched:
            if tally._turn != self._turn:
                tally.missing.append(record)
                has_full |= len(tally.missing) == _MOST_RECORDS
        if has_full:
            self._watched = [tally for tally in self._watched if len(tally.missing) < _MOST_RECORDS]


def _clamped(number: Any) -> int:
    return int(max(_SMALLEST, min(number, _LARGEST)))


def _rank(number: float) -> int:
    bits: int = _BITS.unpack(_FLOAT32.pack(number))[0]
    return -(bits & _MAGNITUDE) if bits > _MAGNITUDE else bits


def _float_of(rank: int) -> float:
    return math.copysign(_FLOAT32.unpack(_BITS.pack(abs(rank)))[0], rank)
