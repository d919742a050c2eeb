"""Counts in bounded memory. Each keeps what sorts first, so that merges agree in any order."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeVar

# Some files give each record names of its own.
MOST_NAMES = 10_000
MOST_RECORDS = 5
_MOST_FILES = 10

_Key = TypeVar("_Key", bound=Any)
_Value = TypeVar("_Value")


@dataclass(slots=True)
class InFile:
    """How many records of one file have some trait, and the numbers of the first few."""

    file: str
    count: int = 0
    records: list[int] = field(default_factory=list)

    def add(self, record: int) -> None:
        self.count += 1
        if self.count <= MOST_RECORDS:
            self.records.append(record)


@dataclass(slots=True)
class Occurrences:
    """How many records of a data set have some trait, and where they are in the first few files."""

    count: int = 0
    places: list[InFile] = field(default_factory=list)

    @classmethod
    def of(cls, place: InFile) -> Self:
        return cls(place.count, [place] if place.count else [])

    @classmethod
    def merged(cls, parts: "list[Occurrences]") -> Self:
        places = (place for part in parts for place in part.places)
        first = sorted(places, key=lambda place: (place.file, place.records))[:_MOST_FILES]
        return cls(sum(part.count for part in parts), first)


class FirstNames(Generic[_Key, _Value]):
    """Tallies by name, for the `MOST_NAMES` names that sort first. Those have missed nothing.

    Attributes:
        tallies: Look names up here, and call `start` for those that are absent.
        has_more: Whether any name was left out.
    """

    def __init__(self, new_tally: Callable[[_Key], _Value]) -> None:
        self.tallies: dict[_Key, _Value] = {}
        self.has_more = False
        self._new_tally = new_tally
        self._last: _Key | None = None

    def start(self, name: _Key) -> _Value | None:
        """The tally for a new name, or None if that name sorts too late."""
        if len(self.tallies) == 2 * MOST_NAMES:
            self._prune()
        if self._last is not None and name > self._last:
            return None
        tally = self.tallies[name] = self._new_tally(name)
        return tally

    def in_order(self) -> list[_Value]:
        self._prune()
        return list(self.tallies.values())

    def _prune(self) -> None:
        names = sorted(self.tallies)
        if len(names) > MOST_NAMES:
            del names[MOST_NAMES:]
            self.has_more, self._last = True, names[-1]
        self.tallies = {name: self.tallies[name] for name in names}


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
