"""Merges agree in any order and grouping, and with a plain count over all records."""

import math
import pickle
import random
from collections import Counter

import pytest

from tests.rows.samples import write_log, write_shards
from tfmodels import (
    Limits,
    Profile,
    merge_profiles,
    merge_reports,
    profile_files,
    summarize,
    validate,
)
from tfmodels.datasets import events, features
from tfmodels.features import names


@pytest.fixture
def few_names(monkeypatch):
    for module in (events, features, names):
        monkeypatch.setattr(module, "MOST_NAMES", 4)


def merged_at_random(parts, merge, rng):
    parts = list(parts)
    while len(parts) > 1:
        rng.shuffle(parts)
        size = rng.randrange(2, 5)
        parts[:size] = [merge(parts[:size])]
    return parts[0]


def random_row(rng):
    row = {"a": [rng.randrange(-99, 99) for _ in range(rng.randrange(100))]}
    if rng.random() < 0.97:
        row["b"] = rng.choices([[1], [1.0], [math.nan, -0.0], [0.0], "x"], [90, 1, 1, 1, 1])[0]
    return row | {f"c{rng.randrange(30):02}": 1}


@pytest.mark.parametrize("seed", range(3))
def test_profiles_of_examples(tmp_path, few_names, seed):
    rng = random.Random(seed)
    shards = [[random_row(rng) for _ in range(rng.randrange(25))] for _ in range(13)]
    paths = write_shards(tmp_path, shards)
    parts = [profile_files(path, "Example") for path in paths]
    stored = [part.model_dump_json() for part in parts]
    whole = profile_files(paths, "Example")
    for _ in range(3):
        merged = merged_at_random(parts, merge_profiles, rng)
        assert merged.model_dump_json() == whole.model_dump_json()
    assert merge_profiles(map(Profile.model_validate_json, stored)).summary() == whole.summary()
    assert pickle.loads(pickle.dumps(whole)).report() == whole.report()
    assert [part.model_dump_json() for part in parts] == stored

    rows = [row for shard in shards for row in shard]
    summary = whole.summary()
    counts = Counter(name for row in rows for name in row)
    assert [(each.name, each.records) for each in summary.features] == sorted(counts.items())[:4]
    assert summary.more_names and whole.report().unchecked
    first, numbers = summary.features[0], [number for row in rows for number in row["a"]]
    assert (first.minimum, first.maximum) == (min(numbers), max(numbers))
    lengths = [len(row["a"]) for row in rows]
    assert (first.min_length, first.max_length) == (min(lengths), max(lengths))
    missing = whole.features.profiles[1].missing
    assert [(place.file, record) for place in missing.places for record in place.records] == [
        (path, record)
        for path, shard in zip(paths, shards, strict=True)
        for record, row in enumerate(shard)
        if "b" not in row
    ]


def test_a_curve_is_bounded_and_keeps_its_spikes_however_it_is_split(tmp_path):
    rng = random.Random(0)
    points = [(step, rng.randrange(9)) for step in range(-5, 1500)]
    points[777], points[1001] = (772, 100), (996, -100)
    (whole,) = summarize(write_log(tmp_path / "all/events.out.tfevents.0", points)).tags
    assert 200 <= len(whole.points) <= 402
    assert {points[0], points[777], points[1001], points[-1]} <= set(whole.points) <= set(points)
    cuts = [0, 3, 150, 1100, len(points)]
    logs = [
        write_log(tmp_path / f"events.out.tfevents.{n}", points[cuts[n] : cuts[n + 1]])
        for n in range(4)
    ]
    parts = list(map(profile_files, logs))
    for _ in range(3):
        (tag,) = merged_at_random(parts, merge_profiles, rng).summary().tags
        assert (tag.points, tag.values) == (whole.points, len(points))


def test_reports():
    texts = ["node {", 'node { name: "a" op: "Nothing" }', "", 'node { op: "NoOp" } node {}'] * 2
    reports = [validate(text, "GraphDef", format="text") for text in texts]
    limits = Limits(findings=3)
    whole = merge_reports(reports, limits=limits)
    assert (whole.valid, whole.type, whole.truncated) == (False, "tensorflow.GraphDef", True)
    assert [finding.severity for finding in whole.findings] == ["error"] * 3
    rng = random.Random(0)
    for _ in range(10):
        assert merged_at_random(reports, lambda r: merge_reports(r, limits=limits), rng) == whole


def test_reports_by_name_and_of_other_types():
    reports = {"b": validate("{", "KernelDef"), "a": validate("{", "GraphDef")}
    merged = merge_reports(reports)
    assert (merged.type, [finding.file for finding in merged.findings]) == (None, ["a", "b"])


@pytest.mark.parametrize("merge", [merge_reports, merge_profiles])
def test_nothing_is_not_valid(merge):
    with pytest.raises(ValueError, match="to merge"):
        merge([])
