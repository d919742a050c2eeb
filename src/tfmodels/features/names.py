"""A bound on how many names are counted."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

# Some files give each record names of its own.
MOST_NAMES = 10_000

_Key = TypeVar("_Key", bound=Any)
_Value = TypeVar("_Value")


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
        kept = {name: self.tallies[name] for name in names}
        self.tallies.clear()  # Others hold this very dict.
        self.tallies.update(kept)
