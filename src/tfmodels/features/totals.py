"""Judging a whole data set by what no single record can meet or fail."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from tfmodels.checks.checker import finding_of
from tfmodels.checks.faults import error, warning
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.wording import count, excerpt
from tfmodels.features.expectations import Presence, Totals
from tfmodels.features.names import MOST_NAMES
from tfmodels.features.values import EXAMPLE, SEQUENCE_EXAMPLE

# How many records have a feature, and the place of the first that lacks it.
Found: TypeAlias = tuple[int, dict[str, Any]]


def total_findings(
    totals: Totals, type: str | None, records: int, found: Callable[[Presence], Found | None]
) -> Iterator[Finding]:
    """`found` gives None for a feature that was past the limit on names."""
    if type not in (None, EXAMPLE, SEQUENCE_EXAMPLE):
        return
    is_few = records < totals.min_records
    if is_few or (totals.max_records is not None and records > totals.max_records):
        bound = f"at least {totals.min_records:,}" if is_few else f"at most {totals.max_records:,}"
        problem = f"there are {count(records, 'record')}, but the schema expects {bound}"
        yield finding_of(error("example-count", None, problem))
    holder = "context" if type == SEQUENCE_EXAMPLE else "features"
    for wanted in totals.presence:
        place = ("featureLists", "featureList") if wanted.has_steps else (holder, "feature")
        path, name = (None, *place, wanted.name), excerpt(wanted.name)
        if (result := found(wanted)) is None:
            problem = f"{name} was not counted, since the records have over {MOST_NAMES:,} names"
            yield finding_of(warning("missing-feature", path, problem))
        elif demand := _unmet(wanted, result[0], records):
            problem = f"{name} is in {result[0]:,} of {count(records, 'record')}, but {demand}"
            yield finding_of(error("missing-feature", path, problem)).model_copy(update=result[1])


def _unmet(wanted: Presence, present: int, records: int) -> str | None:
    if present < wanted.min_count:
        return f"the schema expects it in at least {wanted.min_count:,}"
    if records and present / records < wanted.min_fraction:
        return f"the schema expects it in at least {wanted.min_fraction * 100:.6g}%"
    if wanted.is_all_or_none and 0 < present < records:
        return "its shape in the schema needs it in all"
    return None
