import math

import pytest

from tfmodels import from_row
from tfmodels.checks.checker import finding_of
from tfmodels.features.judging import example_faults
from tfmodels.features.spec import Domain, FeatureSpec
from tfmodels.proto.tensorflow import SequenceExample

FLOAT = FeatureSpec("float_list", (), True)
COLORS = Domain(strings=frozenset({b"red", b"blue"}))


def findings(example, specs, **options):
    return [finding_of(fault) for fault in example_faults(example, specs, **options)]


@pytest.mark.parametrize(
    ("value", "spec", "rule", "words"),
    [
        (41, FLOAT, "feature-kind", "has int64_list, but the model expects float_list"),
        ([1.0, 2.0], FLOAT, "feature-length", "has 2 values, but the model expects 1"),
        ([], FLOAT, "missing-feature", "has no kind"),
        ([1] * 5, FeatureSpec("int64_list", (2, 3)), "feature-length", "6, for the shape [2, 3]"),
        ([1] * 5, FeatureSpec("int64_list", multiple_of=2), "feature-length", "a multiple of 2"),
        ([1], FeatureSpec("int64_list", min_length=2), "feature-length", "at least 2"),
        ([1, 2], FeatureSpec("int64_list", max_length=1), "feature-length", "at most 1"),
        ("rad", FeatureSpec("bytes_list", domain=COLORS), "feature-value", "only 'blue', 'red'"),
        (0.1, FeatureSpec("float_list", domain=Domain(minimum=1)), "feature-value", "holds 0.1,"),
        (
            math.nan,
            FeatureSpec("float_list", domain=Domain(allows_nan=False)),
            "feature-value",
            "no NaN",
        ),
    ],
)
def test_a_wrong_feature_is_named(value, spec, rule, words):
    (finding,) = findings(from_row({"x": value}), {"x": spec})
    assert (finding.rule, finding.path) == (rule, "/features/feature/x")
    assert words in finding.message


def test_a_misspelt_feature_is_suggested():
    example = from_row({"weihgt": 1.0})
    (missing,) = findings(example, {"weight": FLOAT})
    assert missing.message.endswith("is it misspelt as 'weihgt'?")
    optional = {"weight": FeatureSpec("float_list")}
    assert not findings(example, optional)
    (unknown,) = findings(example, optional, unknown="warning")
    assert unknown.message.endswith("did you mean 'weight'?")


def test_a_feature_list_is_judged_step_by_step():
    example = from_row({"x": [[1.0], [1.0, 2.0]]}, SequenceExample)
    (finding,) = findings(example, {"x": FeatureSpec("float_list", (), has_steps=True)})
    assert finding.path == "/featureLists/featureList/x/feature/1"
