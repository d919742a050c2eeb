"""The profile of each tag in event files, with a bounded curve for each scalar."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self, TypeAlias

from tfmodels.datasets.tallies import MOST_NAMES, FirstNames, grouped, merged_counts
from tfmodels.rows.events import SCALARS_PLUGIN, plugin_of, scalar_of, tag_of
from tfmodels.summaries.fields import chosen_field
from tfmodels.summaries.model import TagSummary

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import Event

_MOST_SPANS = 200

# A step and its value.
_Point: TypeAlias = tuple[int, float]


@dataclass(slots=True)
class Curve:
    """The lowest and the highest point in each span of steps, so that no spike is lost.

    Spans are `2**shift` steps wide, and as narrow as their greatest number allows. So the same
    points give the same curve, however they were split and ordered.
    """

    shift: int = 0
    spans: dict[int, tuple[_Point, _Point]] = field(default_factory=dict)
    ends: list[_Point] = field(default_factory=list)

    def add(self, point: _Point) -> None:
        first, last = self.ends or (point, point)
        self.ends = [min(first, point), max(last, point)]
        self._place(point)
        while len(self.spans) > _MOST_SPANS:
            points, self.spans = self.points(), {}
            self.shift += 1
            for each in points:
                self._place(each)

    def points(self) -> list[_Point]:
        return sorted({*self.ends, *(point for pair in self.spans.values() for point in pair)})

    @classmethod
    def merged(cls, curves: list[Curve]) -> Self:
        whole = cls(max(curve.shift for curve in curves))
        for point in sorted(point for curve in curves for point in curve.points()):
            whole.add(point)
        return whole

    def _place(self, point: _Point) -> None:
        span = point[0] >> self.shift
        low, high = self.spans.get(span, (point, point))
        self.spans[span] = min(low, point, key=_height), max(high, point, key=_height)


def _height(point: _Point) -> tuple[float, int]:
    return point[1], point[0]


@dataclass(slots=True)
class TagProfile:
    """All that is kept of one tag of one run."""

    run: str
    tag: str
    kind: str
    values: int = 0
    first_step: int = 2**63
    last_step: int = -(2**63)
    curve: Curve = field(default_factory=Curve)
    not_finite: int = 0

    def add(self, step: int, scalar: float | None) -> None:
        self.values += 1
        self.first_step, self.last_step = min(self.first_step, step), max(self.last_step, step)
        if scalar is None:
            return
        if math.isfinite(scalar):
            self.curve.add((step, scalar + 0.0))  # The sum turns -0.0 into its equal, 0.0.
        else:
            self.not_finite += 1

    @classmethod
    def merged(cls, parts: list[TagProfile]) -> Self:
        return cls(
            run=parts[0].run,
            tag=parts[0].tag,
            kind=parts[0].kind,
            values=sum(part.values for part in parts),
            first_step=min(part.first_step for part in parts),
            last_step=max(part.last_step for part in parts),
            curve=Curve.merged([part.curve for part in parts]),
            not_finite=sum(part.not_finite for part in parts),
        )

    def summary(self) -> TagSummary:
        return TagSummary(
            run=self.run,
            tag=self.tag,
            kind=self.kind,
            values=self.values,
            first_step=self.first_step,
            last_step=self.last_step,
            points=self.curve.points(),
            not_finite=self.not_finite,
        )


@dataclass(slots=True)
class EventTable:
    """The events of each kind, and the profiles of all tags by run and name."""

    kinds: dict[str, int] = field(default_factory=dict)
    tags: list[TagProfile] = field(default_factory=list)
    has_more: bool = False

    @classmethod
    def merged(cls, tables: list[EventTable]) -> Self:
        groups = grouped(((t.run, t.tag, t.kind), t) for table in tables for t in table.tags)
        return cls(
            merged_counts(table.kinds for table in tables),
            [TagProfile.merged(parts) for _, parts in groups[:MOST_NAMES]],
            len(groups) > MOST_NAMES or any(table.has_more for table in tables),
        )


class EventCounter:
    """Makes the `EventTable` of one file."""

    def __init__(self, run: str) -> None:
        self._kinds: Counter[str] = Counter()
        self._tags = FirstNames[tuple[str, str], TagProfile](lambda key: TagProfile(run, *key))

    def add(self, event: Event) -> None:
        if event.summary is None:
            self._kinds[chosen_field(event, "what")] += 1
            return
        self._kinds["summary"] += 1
        for value in event.summary.value:
            scalar = scalar_of(value)
            # TensorFlow 1 names the plugin only in the first value of a tag.
            is_plain_scalar = scalar is not None and value.tensor is not None
            kind = plugin_of(value) or (
                SCALARS_PLUGIN if is_plain_scalar else chosen_field(value, "value")
            )
            key = tag_of(value), kind
            if tag := self._tags.tallies.get(key) or self._tags.start(key):
                tag.add(event.step, scalar)

    def table(self) -> EventTable:
        tags = self._tags.in_order()
        return EventTable(merged_counts([self._kinds]), tags, self._tags.has_more)
