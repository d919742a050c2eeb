"""One input with both verdicts, and the counts of many."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from tfmodels import Finding
from tools.agreement.judge import Verdict

AGREED = ("both accept", "both refuse", "refused, and we warn", "accepted, and we warn")


class Case(NamedTuple):
    """`result` is one of `AGREED`, or words for the kind of disagreement."""

    name: str
    verdict: Verdict
    findings: list[Finding]
    result: str

    def __str__(self) -> str:
        ours = min(self.findings, key=lambda finding: finding.severity, default="")
        return f"{self.result} | {self.name} | {self.verdict.reason[:400]} | {ours}"


def has_error(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == "error" for finding in findings)


def agreement(results: Counter[str]) -> float:
    return sum(results[result] for result in AGREED) / results.total()


def print_results(title: str, cases: Iterable[Case], *, shows_all: bool) -> None:
    """Print each disagreement as it comes, and then the counts."""
    results: Counter[str] = Counter()
    for case in cases:
        results[case.result] += 1
        if shows_all or case.result not in AGREED:
            print(case, flush=True)
    print(f"{title}: {agreement(results):.1%} of {results.total():,} agree")
    for result, number in sorted(results.items()):
        print(f"  {number:6,}  {result}", flush=True)
