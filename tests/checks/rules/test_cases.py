import re
from collections import defaultdict
from pathlib import Path

import pytest

from tests.checks.case import summary
from tests.checks.rules.cases import CASES
from tfmodels import dumps, loads, validate
from tfmodels.checks import check
from tfmodels.checks.rules.names import CHECKING_RULES, RULES
from tfmodels.diagnostics.paths import split_pointer
from tfmodels.diagnostics.rules import READING_RULES

FAULTY = [case for case in CASES if case.expected]
PAGE = Path(__file__).parents[3] / "docs" / "rules.md"
ROWS = re.findall(r"^\| `([a-z0-9-]+)` \| ([a-z, ]+) \|", PAGE.read_text(), re.MULTILINE)


def label(case):
    return f"{case.type.rpartition('.')[2]}: {case.name}"


def read(case):
    return loads(case.text, case.type, format="text")


@pytest.mark.parametrize("case", CASES, ids=label)
def test_findings_are_exactly_these(case):
    assert summary(check(read(case), **case.options)) == case.expected


@pytest.mark.parametrize("case", FAULTY, ids=label)
def test_paths_lead_to_a_place_in_the_json(case):
    message = read(case)
    for finding in check(message, **case.options):
        place = message.to_dict()
        for key in split_pointer(finding.path):
            place = place[int(key) if isinstance(place, list) else key]
        assert place is not None


@pytest.mark.parametrize(
    "case", [case for case in FAULTY if case.text and not case.options], ids=label
)
def test_every_format_gives_the_same_findings_and_text_gives_lines(case):
    for format in ("binary", "json", "text"):
        report = validate(dumps(read(case), format), case.type, format=format)
        assert sorted(summary(report.findings)) == sorted(case.expected)
    assert all(finding.line for finding in report.findings if finding.path)


@pytest.mark.parametrize("case", FAULTY, ids=label)
def test_each_rule_can_be_switched_off(case):
    rule = case.expected[0].split()[1]
    others = tuple(line for line in case.expected if line.split()[1] != rule)
    assert summary(check(read(case), disable=[rule], **case.options)) == others


def test_the_page_lists_every_rule_once():
    assert sorted(rule for rule, _ in ROWS) == sorted(RULES)


def test_every_rule_is_triggered_with_each_severity_that_the_page_gives():
    # No text in a catalog type can trigger this one; test_walk.py does.
    triggered = defaultdict(set, {"unchecked-type": {"warning"}})
    # This error needs a mounted folder; tests/validation/test_deployments.py has one.
    triggered["model-base-path"].add("error")
    for case in CASES:
        # Any error turns into a warning in a function that is never called.
        for line in case.expected if case.name != "never called" else ():
            severity, rule, *_ = line.split()
            triggered[rule].add(severity)
    documented = {rule: set(severities.split(", ")) for rule, severities in ROWS}
    assert triggered == {rule: documented[rule] for rule in CHECKING_RULES}


def test_the_rules_in_the_source_are_the_promised_ones():
    source = "".join(
        file.read_text() for file in PAGE.parents[1].glob("src/tfmodels/checks/**/*.py")
    )
    reported = set(re.findall(r'\b(?:error|warning|report)\(\s*"([a-z-]+)"', source))
    assert reported - READING_RULES.keys() == CHECKING_RULES
