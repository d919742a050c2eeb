"""A scalar's curve, in bounded memory."""

from dataclasses import dataclass, field
from typing import Self, TypeAlias

MOST_SPANS = 200

# A step and its value.
Point: TypeAlias = tuple[int, float]


@dataclass(slots=True)
class Curve:
    """The lowest and the highest point in each span of steps, so that no spike is lost.

    Spans are `2**shift` steps wide, and as narrow as their greatest number allows. So the same
    points give the same curve, however they were split. Points are added in the order of steps.
    """

    shift: int = 0
    spans: dict[int, tuple[Point, Point]] = field(default_factory=dict)
    ends: list[Point] = field(default_factory=list)

    def add(self, point: Point) -> None:
        first, last = self.ends or (point, point)
        self.ends = [min(first, point), max(last, point)]
        self._place(point)
        self._fit(MOST_SPANS)

    def cut(self, step: int) -> None:
        """Forget the points from this step on."""
        if not self.ends or self.ends[0][0] >= step:
            self.shift, self.spans, self.ends = 0, {}, []
        elif self.ends[1][0] >= step:
            kept: list[Point] = []
            while self.spans and not kept:
                kept = [point for point in self.spans.popitem()[1] if point[0] < step]
            self.ends[1] = max([self.ends[0], *kept])
            for point in kept:
                self._place(point)

    def points(self) -> list[Point]:
        return sorted({*self.ends, *(point for pair in self.spans.values() for point in pair)})

    def within(self, most_spans: int) -> Self:
        """A copy that has at most so many spans."""
        copy = type(self)(self.shift, dict(self.spans), list(self.ends))
        copy._fit(most_spans)
        return copy

    def extend(self, later: "Curve") -> None:
        while self.shift < later.shift:
            self._widen()
        for point in later.points():
            self.add(point)

    def _fit(self, most_spans: int) -> None:
        while len(self.spans) > most_spans:
            self._widen()

    def _widen(self) -> None:
        points, self.spans = self.points(), {}
        self.shift += 1
        for point in points:
            self._place(point)

    def _place(self, point: Point) -> None:
        span = point[0] >> self.shift
        low, high = self.spans.get(span, (point, point))
        self.spans[span] = min(low, point, key=_height), max(high, point, key=_height)


def _height(point: Point) -> tuple[float, int]:
    return point[1], point[0]
