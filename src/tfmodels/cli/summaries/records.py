"""The features of examples and the tags of events, gathered in one pass in bounded memory."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from tfmodels.cli.summaries.fields import set_fields
from tfmodels.cli.summaries.tables import Table

# Some files give each record names of its own.
_MOST_NAMES = 10_000
_LIST_KINDS = ("bytes_list", "float_list", "int64_list")


@dataclass(slots=True)
class _Range:
    least: int
    most: int
    seen: int = 0

    def __str__(self) -> str:
        return f"{self.least:,}" + (f" to {self.most:,}" if self.most > self.least else "")


class _Ranges:
    """For each name and kind: how often it was seen, and the range of a number."""

    def __init__(self) -> None:
        self._ranges: dict[tuple[str, str], _Range] = {}
        self._is_partial = False

    def add(self, name: str, kind: str, number: int) -> None:
        known = self._ranges.get((name, kind))
        if known is None:
            if len(self._ranges) == _MOST_NAMES:
                self._is_partial = True
                return
            known = self._ranges[name, kind] = _Range(number, number)
        known.seen += 1
        known.least, known.most = min(known.least, number), max(known.most, number)

    def table(self, title: str, *columns: str) -> Table:
        rows = [(*key, each.seen, str(each)) for key, each in sorted(self._ranges.items())]
        remark = f" (only the first {_MOST_NAMES:,} names)" if self._is_partial else ""
        return Table(title + remark, columns, rows)


def of_examples(examples: Iterable[Any]) -> Iterator[Table]:
    features = _Ranges()
    for example in examples:
        _add_features(features, example.features)
    yield features.table("Features", "name", "kind", "records", "values in each")


def of_sequence_examples(sequences: Iterable[Any]) -> Iterator[Table]:
    context, lists = _Ranges(), _Ranges()
    for sequence in sequences:
        _add_features(context, sequence.context)
        named = sequence.feature_lists.feature_list if sequence.feature_lists else {}
        for name, steps in named.items():
            kinds = sorted({_contents(step)[0] for step in steps.feature})
            lists.add(name, ", ".join(kinds) or "empty", len(steps.feature))
    yield context.table("Context features", "name", "kind", "records", "values in each")
    yield lists.table("Feature lists", "name", "kind", "records", "steps in each")


def of_events(events: Iterable[Any]) -> Iterator[Table]:
    kinds: Counter[str] = Counter()
    tags = _Ranges()
    for event in events:
        kinds[_member(event, "what")] += 1
        for value in event.summary.value if event.summary else ():
            plugin = value.metadata and value.metadata.plugin_data
            kind = plugin.plugin_name if plugin else _member(value, "value")
            tags.add(value.tag or value.node_name, kind, event.step)
    yield Table("Events", ("kind", "records"), kinds.most_common())
    yield tags.table("Summaries", "tag", "kind", "values", "steps")


def _add_features(ranges: _Ranges, features: Any) -> None:
    for name, feature in features.feature.items() if features else ():
        ranges.add(name, *_contents(feature))


def _contents(feature: Any) -> tuple[str, int]:
    for kind in _LIST_KINDS:
        if (values := getattr(feature, kind)) is not None:
            return kind, len(values.value)
    return "empty", 0


def _member(message: Any, oneof: str) -> str:
    names = (field.proto_name for field, _ in set_fields(message) if field.oneof == oneof)
    return next(names, "empty")
