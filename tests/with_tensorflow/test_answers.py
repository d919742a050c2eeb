"""Exports against Serving's loader and a session. `python -m tools.agreement` runs more cases."""

from collections import Counter
from importlib.util import find_spec

import pytest

pytest.importorskip("tensorflow")

from tests.reference_data import SHARED, needs_shared, table
from tools.agreement import answers
from tools.agreement.cases import AGREED
from tools.agreement.judge import Judge

NEEDS = {"tf_keras": "tf_keras", "jax2tf": "jax"}
KINDS = [kind for kind in answers.KINDS if find_spec(NEEDS.get(kind, "tensorflow"))]


@pytest.fixture(scope="module")
def judge():
    with Judge() as running:
        yield running


@needs_shared
def test_the_judge_gives_the_recorded_verdicts(judge):
    for row in table("serving/folders.tsv"):
        verdict = answers.answer(judge, SHARED / "serving/folders" / row["folder"])
        answers_there = row["cpp_loads"] == row["session_answers"] == "yes"
        if answers_there and verdict.outcome != "accepted":
            # These models fail on a word outside their vocabulary, as the example's may be.
            assert row["folder"] in ("v1_part", "v1_warm")
            assert "-1 is not in [0, 3)" in verdict.reason
        else:
            assert (verdict.outcome == "accepted") == answers_there, row["folder"]


def test_exports_and_their_edits(judge, tmp_path):
    models = answers.export(judge, tmp_path, 2 * len(KINDS), seed=0, kinds=KINDS)
    models |= answers.edited(judge, models, tmp_path, 80, seed=0)
    cases = list(answers.compare(judge, models))
    assert [str(case) for case in cases if case.result not in AGREED] == []
    # Neither side may agree by always saying the same.
    results = Counter(case.result for case in cases)
    assert min(results["both accept"], results["both refuse"]) >= 20
