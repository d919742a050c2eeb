"""Counts in bounded memory. Each keeps what sorts first, so that merges agree in any order."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

_MOST_FILES = 10

_Key = TypeVar("_Key", bound=Any)
_Value = TypeVar("_Value")


@dataclass(slots=True)
class InFile:
    """How many records of one file have some trait, and the numbers of the first few."""

    file: str
    count: int = 0
    records: list[int] = field(default_factory=list)


@dataclass(slots=True)
class Occurrences:
    """How many records of a data set have some trait, and where they are in the first few files."""

    count: int = 0
    places: list[InFile] = field(default_factory=list)

    @classmethod
    def of(cls, place: InFile) -> Self:
        return cls(place.count, [place] if place.count else [])

    @classmethod
    def merged(cls, parts: "list[Occurrences]") -> "Occurrences":
        if len(found := [part for part in parts if part.count]) == 1:
            return found[0]
        places = (place for part in found for place in part.places)
        first = sorted(places, key=lambda place: (place.file, place.records))[:_MOST_FILES]
        return cls(sum(part.count for part in parts), first)


def grouped(pairs: Iterable[tuple[_Key, _Value]]) -> list[tuple[_Key, list[_Value]]]:
    """The values of each key, in the order of the keys."""
    groups: dict[_Key, list[_Value]] = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return [(key, groups[key]) for key in sorted(groups)]


def merged_counts(parts: Iterable[dict[str, int]]) -> dict[str, int]:
    """The sums, with the largest first."""
    sums = [(name, sum(counts)) for name, counts in grouped(p for d in parts for p in d.items())]
    return dict(sorted(sums, key=lambda pair: -pair[1]))
