"""The profile of each feature: that of one file, and merged over many."""

import dataclasses
import functools
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self, TypeVar

from tfmodels.datasets.tallies import InFile, Occurrences, grouped
from tfmodels.features.names import MOST_NAMES
from tfmodels.features.tally import MOST_LENGTHS, MOST_RECORDS, Count, FeatureCounter, FeatureTally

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
    def merged(cls, parts: "list[FeatureProfile]", elsewhere: Occurrences) -> "FeatureProfile":
        """`elsewhere` holds the records of the files in which the feature never occurs."""
        missing = Occurrences.merged([*(part.missing for part in parts), elsewhere])
        if len(parts) == 1:
            return dataclasses.replace(parts[0], missing=missing)
        lengths = _merged_traits(part.lengths for part in parts)
        has_lengths = len(lengths) <= MOST_LENGTHS and all(part.lengths for part in parts)
        numbers = [number for part in parts for number in part.span]
        # Of 1 and 1.0, the same one must win in any order.
        numbers.sort(key=lambda number: (number, repr(number)))
        return cls(
            name=parts[0].name,
            present=Occurrences.merged([part.present for part in parts]),
            missing=missing,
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

        # Many names occur in the same tables.
        @functools.cache
        def outside(found: frozenset[int]) -> Occurrences:
            others = [table.records for index, table in enumerate(tables) if index not in found]
            return Occurrences.merged(others)

        profiles = []
        for _, group in groups[:MOST_NAMES]:
            found = dict(group)
            profiles.append(FeatureProfile.merged(list(found.values()), outside(frozenset(found))))
        has_more = len(groups) > MOST_NAMES or any(table.has_more for table in tables)
        return cls(Occurrences.merged([table.records for table in tables]), profiles, has_more)


def _merged_traits(parts: Iterable[dict[_Trait, Occurrences]]) -> dict[_Trait, Occurrences]:
    groups = grouped(pair for part in parts for pair in part.items())
    return {trait: Occurrences.merged(group) for trait, group in groups}


def table_of(counter: FeatureCounter, file: str) -> FeatureTable:
    total = counter.records.count
    profiles = [_profile_of(tally, file, total) for tally in counter.names.in_order()]
    return FeatureTable(_in_file(counter.records, file), profiles, counter.names.has_more)


def _profile_of(tally: FeatureTally, file: str, total: int) -> FeatureProfile:
    count = sum(each.count for each in tally.kinds.values())
    first = sorted(record for each in tally.kinds.values() for record in each.records)
    lengths = tally.lengths if len(tally.lengths) <= MOST_LENGTHS else {}
    return FeatureProfile(
        name=tally.name,
        present=Occurrences.of(InFile(file, count, first[:MOST_RECORDS])),
        missing=Occurrences.of(InFile(file, total - count, tally.missing)),
        kinds={kind: _in_file(tally.kinds[kind], file) for kind in sorted(tally.kinds)},
        lengths={length: _in_file(lengths[length], file) for length in sorted(lengths)},
        min_length=tally.min_length,
        max_length=tally.max_length,
        span=tally.span(),
        not_finite=tally.not_finite,
        has_length_in_each_file=any(is_usual(each.count, count) for each in lengths.values()),
        is_decided_in_each_file=is_usual(max(count, total - count), total),
        fills_a_file=is_usual(count, total),
    )


def _in_file(count: Count, file: str) -> Occurrences:
    return Occurrences.of(InFile(file, count.count, count.records))
