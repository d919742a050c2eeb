"""The profile of each feature: counted over one file, and merged over many."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from tfmodels.datasets.tallies import (
    MOST_NAMES,
    MOST_RECORDS,
    FirstNames,
    InFile,
    Occurrences,
    grouped,
)
from tfmodels.features.values import FLOAT_LIST, INT64_LIST, NO_KIND, contents

# A feature with more lengths than this has no usual one.
_MOST_LENGTHS = 64
_ODD_SHARE = 0.05
_FEWEST_USUAL = 4

_Trait = TypeVar("_Trait", str, int)


def is_usual(count: int, total: int) -> bool:
    """Whether so many records share a trait that the others stand out."""
    others = total - count
    return others <= total * _ODD_SHARE or (others == 1 and count >= _FEWEST_USUAL)


@dataclass(slots=True)
class FeatureProfile:
    """All that is kept of one feature or feature list.

    Attributes:
        lengths: Empty if there are too many.
        span: The least and the greatest finite number, if there is any.
        has_length_in_each_file: Whether each file has a usual length, though not the same one.
        is_decided_in_each_file: Whether in each file it is usually present or usually missing.
        fills_a_file: Whether it is usually present in some file.
    """

    name: str
    present: Occurrences
    missing: Occurrences
    kinds: dict[str, Occurrences]
    lengths: dict[int, Occurrences]
    min_length: int
    max_length: int
    span: list[int | float]
    not_finite: int
    has_length_in_each_file: bool
    is_decided_in_each_file: bool
    fills_a_file: bool

    @classmethod
    def merged(cls, parts: "list[FeatureProfile]", elsewhere: list[Occurrences]) -> Self:
        """`elsewhere` holds the records of the files in which the feature never occurs."""
        lengths = _merged_traits(part.lengths for part in parts)
        has_lengths = len(lengths) <= _MOST_LENGTHS and all(part.lengths for part in parts)
        numbers = [number for part in parts for number in part.span]
        # Of 1 and 1.0, the same one must win in any order.
        numbers.sort(key=lambda number: (number, repr(number)))
        return cls(
            name=parts[0].name,
            present=Occurrences.merged([part.present for part in parts]),
            missing=Occurrences.merged([part.missing for part in parts] + elsewhere),
            kinds=_merged_traits(part.kinds for part in parts),
            lengths=lengths if has_lengths else {},
            min_length=min(part.min_length for part in parts),
            max_length=max(part.max_length for part in parts),
            span=numbers[:1] + numbers[-1:],
            not_finite=sum(part.not_finite for part in parts),
            has_length_in_each_file=all(part.has_length_in_each_file for part in parts),
            is_decided_in_each_file=all(part.is_decided_in_each_file for part in parts),
            fills_a_file=any(part.fills_a_file for part in parts),
        )


@dataclass(slots=True)
class FeatureTable:
    """The profiles of all features, or of all feature lists, in the order of their names."""

    records: Occurrences = field(default_factory=Occurrences)
    profiles: list[FeatureProfile] = field(default_factory=list)
    has_more: bool = False

    @classmethod
    def merged(cls, tables: "list[FeatureTable]") -> Self:
        groups = grouped(
            (profile.name, (index, profile))
            for index, table in enumerate(tables)
            for profile in table.profiles
        )
        profiles = []
        for _, group in groups[:MOST_NAMES]:
            found = dict(group)
            elsewhere = [table.records for index, table in enumerate(tables) if index not in found]
            profiles.append(FeatureProfile.merged(list(found.values()), elsewhere))
        has_more = len(groups) > MOST_NAMES or any(table.has_more for table in tables)
        return cls(Occurrences.merged([table.records for table in tables]), profiles, has_more)


def _merged_traits(parts: Iterable[dict[_Trait, Occurrences]]) -> dict[_Trait, Occurrences]:
    groups = grouped(pair for part in parts for pair in part.items())
    return {trait: Occurrences.merged(group) for trait, group in groups}


class _Tally:
    """One feature, while a file is read."""

    def __init__(self, name: str, earlier: InFile) -> None:
        self.name = name
        self.missing = list(earlier.records)
        self._file = earlier.file
        self._kinds: dict[str, InFile] = {}
        self._lengths: dict[int, InFile] = {}
        self._min_length, self._max_length = math.inf, 0
        self._minimum, self._maximum = math.inf, -math.inf
        self._not_finite = 0

    def add(self, record: int, kind: str, length: int) -> None:
        if kind not in self._kinds:
            self._kinds[kind] = InFile(self._file)
        self._kinds[kind].add(record)
        if length not in self._lengths:
            self._min_length = min(self._min_length, length)
            self._max_length = max(self._max_length, length)
            if len(self._lengths) > _MOST_LENGTHS:
                return
            self._lengths[length] = InFile(self._file)
        self._lengths[length].add(record)

    def add_values(self, kind: str, values: Sequence[Any]) -> None:
        # Finite float32s cannot overflow a sum of doubles.
        if kind == FLOAT_LIST and not math.isfinite(sum(values)):
            finite = list(filter(math.isfinite, values))
            self._not_finite += len(values) - len(finite)
            values = finite
        if values and kind in (FLOAT_LIST, INT64_LIST):
            if (least := min(values)) < self._minimum:
                self._minimum = least
            if (greatest := max(values)) > self._maximum:
                self._maximum = greatest

    def profile(self, total: int) -> FeatureProfile:
        count = sum(place.count for place in self._kinds.values())
        first = sorted(record for place in self._kinds.values() for record in place.records)
        lengths = self._lengths if len(self._lengths) <= _MOST_LENGTHS else {}
        return FeatureProfile(
            name=self.name,
            present=Occurrences.of(InFile(self._file, count, first[:MOST_RECORDS])),
            missing=Occurrences.of(InFile(self._file, total - count, self.missing)),
            kinds={kind: Occurrences.of(self._kinds[kind]) for kind in sorted(self._kinds)},
            lengths={length: Occurrences.of(lengths[length]) for length in sorted(lengths)},
            min_length=int(self._min_length),
            max_length=self._max_length,
            span=[self._minimum, self._maximum] if self._minimum <= self._maximum else [],
            not_finite=self._not_finite,
            has_length_in_each_file=any(is_usual(each.count, count) for each in lengths.values()),
            is_decided_in_each_file=is_usual(max(count, total - count), total),
            fills_a_file=is_usual(count, total),
        )


class FeatureCounter:
    """Makes the `FeatureTable` of one file, from the features or feature lists of each record."""

    def __init__(self, file: str) -> None:
        self._records = InFile(file)
        self._names: FirstNames[str, _Tally] = FirstNames(self._new_tally)
        # The features that have been missing so seldom that the next such record is still noted.
        self._watched: dict[str, _Tally] = {}

    def add_features(self, record: int, features: Mapping[str, Any]) -> None:
        names = self._names
        for name, feature in features.items():
            if tally := names.tallies.get(name) or names.start(name):
                kind, values = contents(feature)
                tally.add(record, kind, len(values))
                tally.add_values(kind, values)
        self._end_record(record, features)

    def add_feature_lists(self, record: int, lists: Mapping[str, Any]) -> None:
        names = self._names
        for name, feature_list in lists.items():
            if tally := names.tallies.get(name) or names.start(name):
                steps = list(map(contents, feature_list.feature))
                kinds = sorted({kind for kind, _ in steps} - {NO_KIND})
                tally.add(record, ", ".join(kinds) or NO_KIND, len(steps))
                for step in steps:
                    tally.add_values(*step)
        self._end_record(record, lists)

    def table(self) -> FeatureTable:
        profiles = [tally.profile(self._records.count) for tally in self._names.in_order()]
        return FeatureTable(Occurrences.of(self._records), profiles, self._names.has_more)

    def _new_tally(self, name: str) -> _Tally:
        tally = _Tally(name, self._records)
        if len(tally.missing) < MOST_RECORDS:
            self._watched[name] = tally
        return tally

    def _end_record(self, record: int, present: Mapping[str, object]) -> None:
        self._records.add(record)
        for name in self._watched.keys() - present.keys():
            missing = self._watched[name].missing
            missing.append(record)
            if len(missing) == MOST_RECORDS:
                del self._watched[name]
