"""`merge_reports`."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from tfmodels.diagnostics.collector import Collector
from tfmodels.diagnostics.findings import Finding, Report
from tfmodels.diagnostics.limits import DEFAULT_LIMITS, Limits

_Value = TypeVar("_Value")


def merge_reports(
    reports: Iterable[Report] | Mapping[str, Report], *, limits: Limits = DEFAULT_LIMITS
) -> Report:
    """One report for many inputs. The result is the same in any order and any grouping.

    It compares nothing between the inputs: `merge_profiles` does that.

    Args:
        reports: The reports or, to give each finding its `file`, a mapping from names to them.
        limits: `findings` bounds the result. Errors are kept before warnings.

    Returns:
        A report that is valid if all are. Its findings are sorted by file and place. It has a
        `type` and a `format` only where all reports agree.

    Raises:
        ValueError: If there is no report.
    """
    if isinstance(reports, Mapping):
        reports = (in_file(name, report) for name, report in reports.items())
    parts = list(reports)
    if not parts:
        raise ValueError("there is no report to merge")
    kept: Collector[Finding] = Collector(limits.findings)
    for finding in sorted((finding for part in parts for finding in part.findings), key=_place):
        kept.add(finding)
    return Report(
        valid=all(part.valid for part in parts),
        type=shared(part.type for part in parts),
        format=shared(part.format for part in parts),
        truncated=kept.truncated or any(part.truncated for part in parts),
        findings=kept.items,
        unchecked=sorted({what for part in parts for what in part.unchecked}),
        candidates=sorted({name for part in parts for name in part.candidates}),
    )


def in_file(name: str, report: Report) -> Report:
    """The report, with the input's name in each finding."""
    findings = [
        finding.model_copy(update={"file": f"{name}/{finding.file}" if finding.file else name})
        for finding in report.findings
    ]
    return report.model_copy(update={"findings": findings})


def shared(values: Iterable[_Value]) -> _Value | None:
    """The value that all have, if there is one."""
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None


def _place(finding: Finding) -> tuple[object, ...]:
    """No two distinct findings tie."""
    numbers = (finding.record, finding.line, finding.column, finding.offset)
    return (
        finding.file or "",
        [-1 if number is None else number for number in numbers],
        finding.path,
        finding.rule,
        finding.message,
        finding.severity,
        finding.cause or "",
    )
