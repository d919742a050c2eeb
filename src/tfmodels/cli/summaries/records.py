"""The tables of features, of the records that are odd, and of events."""

from collections.abc import Iterator
from typing import Any

from tfmodels import FeatureSummary, Summary
from tfmodels.cli.summaries.tables import Table

_MOST_GAPS = 3


def tables_of(summary: Summary) -> Iterator[Table]:
    remark = " (only the first 10,000 names)" if summary.more_names else ""
    title = "Context features" if summary.type == "tensorflow.SequenceExample" else "Features"
    yield _features(title + remark, "values in each", summary.features)
    yield _features("Feature lists" + remark, "steps in each", summary.feature_lists)
    yield Table("Odd ones out", ("feature", "difference", "where"), list(_oddities(summary)))
    yield Table("Events", ("kind", "records"), list(summary.events.items()))
    has_runs = any(tag.run != "." for tag in summary.tags)
    tags = [
        (
            tag.run if has_runs else "",
            tag.tag,
            tag.kind,
            tag.values,
            _span(tag.first_step, tag.last_step),
            _range([value for _, value in tag.points], tag.not_finite) + _gaps(tag),
        )
        for tag in summary.tags
    ]
    yield Table("Summaries" + remark, ("run", "tag", "kind", "values", "steps", "range"), tags)


def _features(title: str, lengths: str, features: list[FeatureSummary]) -> Table:
    rows = [
        (
            feature.name,
            _kinds(feature.kinds),
            feature.records,
            _span(feature.min_length, feature.max_length),
            _range(
                [n for n in (feature.minimum, feature.maximum) if n is not None], feature.not_finite
            ),
        )
        for feature in features
    ]
    return Table(title, ("name", "kind", "records", lengths, "range"), rows)


def _oddities(summary: Summary) -> Iterator[tuple[str, str, str]]:
    for feature in summary.features + summary.feature_lists:
        for oddity in feature.odd:
            for place in oddity.places:
                where = f"record{'s' * (place.count > 1)} {', '.join(map(str, place.records))}"
                if unlisted := place.count - len(place.records):
                    where += f" and {unlisted:,} more"
                yield feature.name, oddity.text, where + f" of {place.file}" * (summary.files > 1)
            if unplaced := oddity.records - sum(place.count for place in oddity.places):
                yield feature.name, oddity.text, f"{unplaced:,} more in later files"


def _gaps(tag: Any) -> str:
    """Where the values are not finite."""
    spans = [_span(*steps) for steps in tag.not_finite_steps]
    shown = ", ".join(spans[:_MOST_GAPS]) + ", ..." * (len(spans) > _MOST_GAPS)
    return f" (step{'s' * (tag.not_finite > 1)} {shown})" if spans else ""


def _kinds(kinds: dict[str, int]) -> str:
    if len(kinds) == 1:
        return next(iter(kinds))
    return ", ".join(f"{kind} ({records:,})" for kind, records in kinds.items())


def _range(numbers: list[float], not_finite: int) -> str:
    parts = [_span(min(numbers), max(numbers))] if numbers else []
    return ", ".join(parts + [f"{not_finite:,} not finite"] * bool(not_finite))


def _span(least: float, most: float) -> str:
    ends = (f"{end:,}" if isinstance(end, int) else f"{end:.6g}" for end in (least, most))
    return " to ".join(dict.fromkeys(ends))
