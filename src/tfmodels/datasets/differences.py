"""The rules for a data set as a whole."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from tfmodels.checks.faults import listing
from tfmodels.diagnostics.faults import Severity
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.paths import Path, pointer
from tfmodels.diagnostics.wording import count, excerpt
from tfmodels.summaries.model import FeatureSummary, Oddity, Place

FEATURE_RULES = {
    "kind": "feature-kind-changes",
    "length": "feature-length-changes",
    "missing": "feature-presence-changes",
    "present": "feature-presence-changes",
}
_SHARD = re.compile(r"(.*-)([0-9]{1,9})(-of-([0-9]{1,9})(?![0-9])[^/]*)", re.DOTALL)


@dataclass(slots=True)
class FileFacts:
    """One file of a data set. `records` is None for a file of one message."""

    name: str
    type: str | None
    format: str | None
    compression: str | None
    size: int
    records: int | None


def usual(files: Sequence[FileFacts], trait: Callable[[FileFacts], str | None]) -> str | None:
    """What most files have, of those that have any. In a tie, what the first of them has."""
    counts = Counter(filter(None, map(trait, files)))
    return counts.most_common(1)[0][0] if counts else None


def file_findings(files: Sequence[FileFacts]) -> Iterator[Finding]:
    yield from type_findings(files)
    yield from _unusual(files, _encoding, "warning", "mixed-formats")
    yield from _missing_shards(files)


def type_findings(files: Sequence[FileFacts]) -> Iterator[Finding]:
    return _unusual(files, lambda file: file.type, "error", "mixed-types")


def feature_findings(features: Sequence[FeatureSummary], path: Path) -> Iterator[Finding]:
    """`path` leads to the map that holds the features."""
    for feature in features:
        for oddity in feature.odd:
            for place in oddity.places:
                yield Finding(
                    severity="warning",
                    rule=FEATURE_RULES[oddity.aspect],
                    path=pointer((path, feature.name)),
                    message=f"{excerpt(feature.name)} {oddity.text}{_extent(oddity, place)}",
                    file=place.file,
                    record=place.records[0],
                )


def _extent(oddity: Oddity, place: Place) -> str:
    """Where else the same holds. The last place also speaks for the files that have none."""
    parts = []
    if place.count > 1:
        listed = ", ".join(map(str, place.records)) + ", ..." * (place.count > len(place.records))
        parts.append(f"{count(place.count, 'record')} of this file ({listed})")
    unplaced = oddity.records - sum(each.count for each in oddity.places)
    if unplaced and place is oddity.places[-1]:
        parts.append(f"{count(unplaced, 'record')} of later files")
    return f"; this holds for {' and '.join(parts)}" if parts else ""


def _missing_shards(files: Sequence[FileFacts]) -> Iterator[Finding]:
    """One finding for each set of names like train-00001-of-00004, on the first that is absent."""
    sets: dict[tuple[str, str, int], list[str]] = defaultdict(list)
    for file in files:
        if match := _SHARD.fullmatch(file.name):
            start, number, end, total = match.groups()
            sets[start, end, int(total)].append(number)
    for (start, end, total), digits in sets.items():
        numbers, width = set(map(int, digits)), min(map(len, digits))
        # Some tools count from 1.
        expected = range(1, total + 1) if total in numbers and 0 not in numbers else range(total)
        if lacking := total - sum(number in expected for number in numbers):
            absent = (f"{number:0{width}}" for number in expected if number not in numbers)
            first = next(absent)
            problem = f"the data set lacks {lacking:,} of its {total:,} shards: "
            yield Finding(
                severity="warning",
                rule="missing-shard",
                path="",
                message=problem + listing(itertools.chain([first], absent), lacking),
                file=start + first + end,
            )


def _encoding(file: FileFacts) -> str:
    return f"{file.format} with {file.compression or 'no'} compression"


def _unusual(
    files: Sequence[FileFacts],
    trait: Callable[[FileFacts], str | None],
    severity: Severity,
    rule: str,
) -> Iterator[Finding]:
    # An empty or unreadable file has findings of its own, and is not compared.
    files = [file for file in files if file.type and file.records != 0]
    expected = usual(files, trait)
    others = count(sum(trait(file) == expected for file in files), "other file")
    for file in files:
        if trait(file) != expected:
            problem = f"this file holds {trait(file)}, but there is {expected} in {others}"
            yield Finding(severity=severity, rule=rule, path="", message=problem, file=file.name)
