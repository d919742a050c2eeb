"""The profile of each tag in event files. Where steps go back, the later values hold."""

from __future__ import annotations

import dataclasses
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from tfmodels.datasets.curves import MOST_SPANS, Curve
from tfmodels.datasets.tallies import grouped, merged_counts
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.wording import excerpt
from tfmodels.features.names import MOST_NAMES, FirstNames
from tfmodels.rows.events import SCALARS_PLUGIN, Scalars, scalar_of, tag_of
from tfmodels.summaries.fields import chosen_field
from tfmodels.summaries.model import TagSummary

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import Event

_MOST_RESTARTS = _MOST_GAPS = 20
# The files of one tag share these spans, though each keeps a few.
_SPANS_OF_ALL_FILES, _FEWEST_SPANS = 16 * MOST_SPANS, 25


@dataclass(slots=True)
class TagProfile:
    """All that is kept of one tag in one file.

    Attributes:
        gaps: The first and last step of the first few stretches of values that are not finite.
        restarts: The first few steps from which it went back, each with the step it went to.
    """

    run: str
    tag: str
    kind: str
    values: int = 0
    first_step: int = 2**63
    last_step: int = -(2**63)
    curve: Curve = field(default_factory=Curve)
    not_finite: int = 0
    file: str = ""
    gaps: list[tuple[int, int]] = field(default_factory=list)
    restarts: list[tuple[int, int]] = field(default_factory=list)

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        """A pickle from an earlier release lacks the last fields."""
        TagProfile.__init__(self, **state[1])

    def add(self, step: int, scalar: float | None) -> None:
        if step < self.last_step:
            self._go_back(step)
        self.values += 1
        self.first_step, self.last_step = min(self.first_step, step), step
        if scalar is None:
            return
        if math.isfinite(scalar):
            self.curve.add((step, scalar + 0.0))  # The sum turns -0.0 into its equal, 0.0.
        else:
            self.not_finite += 1
            self._add_gap(step, step, self.curve.ends[-1:])

    def extend(self, later: TagProfile) -> None:
        """Go on with the same tag in a later file."""
        if later.first_step <= self.last_step:
            self._go_back(later.first_step)
        self.values += later.values
        self.not_finite += later.not_finite
        self.first_step, self.last_step = min(self.first_step, later.first_step), later.last_step
        for first, last in later.gaps:
            points = self.curve.ends + later.curve.points()
            self._add_gap(first, last, [point for point in points if point[0] <= first][-1:])
        self.curve.extend(later.curve)
        self.restarts = (self.restarts + later.restarts)[:_MOST_RESTARTS]

    def _go_back(self, step: int) -> None:
        if step < self.last_step and len(self.restarts) < _MOST_RESTARTS:
            self.restarts.append((self.last_step, step))
        self.curve.cut(step)
        self.gaps = [(first, min(last, step - 1)) for first, last in self.gaps if first < step]

    def _add_gap(self, first: int, last: int, before: list[tuple[int, float]]) -> None:
        """`before` holds the last finite point. The last gap takes in all that find no room."""
        is_new = not self.gaps or any(step > self.gaps[-1][1] for step, _ in before)
        if is_new and len(self.gaps) < _MOST_GAPS:
            self.gaps.append((first, last))
        else:
            self.gaps[-1] = self.gaps[-1][0], last


@dataclass(slots=True)
class EventTable:
    """The events of each kind, and the profiles of all tags by run, name and file.

    A tag's files stay apart, since one that is merged later may have to cut another short.
    """

    kinds: dict[str, int] = field(default_factory=dict)
    tags: list[TagProfile] = field(default_factory=list)
    has_more: bool = False

    @classmethod
    def merged(cls, tables: list[EventTable]) -> Self:
        groups = _by_tag([part for table in tables for part in table.tags])
        tags = []
        for parts in groups[:MOST_NAMES]:
            most = max(_FEWEST_SPANS, _SPANS_OF_ALL_FILES // len(parts))
            tags += [part if len(part.curve.spans) <= most else _copy(part, most) for part in parts]
        has_more = len(groups) > MOST_NAMES or any(table.has_more for table in tables)
        return cls(merged_counts(table.kinds for table in tables), tags, has_more)

    def summaries(self) -> list[TagSummary]:
        return list(map(_summary_of, _by_tag(self.tags)))

    def findings(self) -> Iterator[Finding]:
        """A warning for each run whose steps go back, about the first tag that shows it."""
        runs, earlier = set(), None
        for part in self.tags:
            restarts = part.restarts
            if earlier and _key(earlier) == _key(part) and part.first_step < earlier.last_step:
                restarts = [(earlier.last_step, part.first_step)]
            earlier = part
            if restarts and part.run not in runs:
                runs.add(part.run)
                problem = (
                    f"the steps of {excerpt(part.tag)} go back from {restarts[0][0]:,} to "
                    f"{restarts[0][1]:,}, as after a restart; curves follow the later values"
                )
                yield Finding(
                    severity="warning",
                    rule="steps-go-back",
                    path="",
                    message=problem,
                    file=part.file,
                )


def _key(part: TagProfile) -> tuple[str, str, str]:
    return part.run, part.tag, part.kind


def _by_tag(parts: list[TagProfile]) -> list[list[TagProfile]]:
    """The name of an event file starts with the time of its creation."""
    groups = grouped((_key(part), part) for part in parts)
    return [sorted(group, key=lambda part: part.file) for _, group in groups]


def _copy(part: TagProfile, most_spans: int) -> TagProfile:
    curve = part.curve.within(most_spans)
    return dataclasses.replace(part, curve=curve, gaps=[*part.gaps], restarts=[*part.restarts])


def _summary_of(parts: list[TagProfile]) -> TagSummary:
    whole = _copy(parts[0], MOST_SPANS) if parts[1:] else parts[0]
    for later in parts[1:]:
        whole.extend(later)
    return TagSummary(
        run=whole.run,
        tag=whole.tag,
        kind=whole.kind,
        values=whole.values,
        first_step=whole.first_step,
        last_step=whole.last_step,
        points=whole.curve.points(),
        not_finite=whole.not_finite,
        not_finite_steps=whole.gaps,
        restarts=whole.restarts,
    )


class EventCounter:
    """Makes the `EventTable` of one file."""

    def __init__(self, run: str, file: str) -> None:
        self._kinds: Counter[str] = Counter()
        self._scalars = Scalars()
        self._tags: FirstNames[tuple[str, str], TagProfile] = FirstNames(
            lambda key: TagProfile(run, *key, file=file)
        )

    def add(self, event: Event) -> None:
        if event.summary is None:
            self._kinds[chosen_field(event, "what")] += 1
            return
        self._kinds["summary"] += 1
        for value in event.summary.value:
            plugin = self._scalars.plugin_of(value)
            scalar = scalar_of(value, plugin)
            is_plain_scalar = scalar is not None and value.tensor is not None
            kind = plugin or (SCALARS_PLUGIN if is_plain_scalar else chosen_field(value, "value"))
            key = tag_of(value), kind
            if tag := self._tags.tallies.get(key) or self._tags.start(key):
                tag.add(event.step, scalar)

    def table(self) -> EventTable:
        tags = self._tags.in_order()
        return EventTable(merged_counts([self._kinds]), tags, self._tags.has_more)
