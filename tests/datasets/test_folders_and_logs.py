"""Folders as data sets, missing shards, and logs that are not one straight run."""

import math
import os
import random
import sys

import pytest

from tests.cli.running import tfmodels
from tests.reference_data import SHARED, needs_shared
from tests.rows.samples import regular_shards, scalar_event, write_log, write_shards
from tfmodels import (
    Profile,
    merge_profiles,
    profile_files,
    read_rows,
    summarize,
    validate_dataset,
    validate_files,
    write_records,
    write_rows,
)
from tfmodels.datasets import profile


@pytest.mark.parametrize(
    ("name", "numbers", "missing"),
    [
        ("train-{:05}-of-00004", [0, 1, 3], [2]),
        ("train-{:05}-of-00004.gz", [0, 1, 2, 3], []),
        ("train-{:05}-of-00004.gz", [1, 2, 3, 4], []),
        ("a.tfrecord-{}-of-12", [*range(1, 11), 12], [11]),
        ("train-{:09}-of-999999999", [1], [0]),
    ],
)
def test_a_missing_shard_is_named(tmp_path, name, numbers, missing):
    for number in numbers:
        write_rows(tmp_path / name.format(number), [{"x": 1}])
    assert [(each.rule, each.file) for each in validate_dataset(tmp_path).findings] == [
        ("missing-shard", str(tmp_path / name.format(number))) for number in missing
    ]


def test_a_folder_stands_for_its_record_files(tmp_path):
    (tmp_path / "Split-train").mkdir()
    paths = write_shards(tmp_path / "Split-train", regular_shards(3))
    for name in ("dataset_info.json", "_SUCCESS", ".train-00.tfrecord.crc"):
        (tmp_path / name).write_text("{}")
    report = validate_dataset(tmp_path)
    assert report.valid and not report.findings and report.type == "tensorflow.Example"
    assert report.unchecked == [
        "Only the record files of a folder were read, and not 'dataset_info.json'."
    ]
    assert summarize(tmp_path) == summarize(paths)


def test_a_log_folder_is_a_data_set(tmp_path):
    write_log(tmp_path / "train/events.out.tfevents.1", [(0, 1.0)])
    damaged = write_log(tmp_path / "eval/events.out.tfevents.1", [(0, 1.0)])
    damaged.write_bytes(damaged.read_bytes().replace(b"loss", b"lose"))
    (finding,) = validate_dataset(tmp_path).findings
    assert (finding.file, finding.rule) == (str(damaged), "checksum-mismatch")


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("logs", ["logs", "logs/", "./logs"])
def test_a_log_folder_is_judged_among_other_paths(tmp_path, monkeypatch, logs, jobs):
    monkeypatch.chdir(tmp_path)
    sound = write_log(tmp_path / "logs/train/events.out.tfevents.1", [(0, 1.0)])
    damaged = write_log(tmp_path / "logs/eval/events.out.tfevents.1", [(0, 1.0)])
    damaged.write_bytes(damaged.read_bytes().replace(b"loss", b"lose"))
    first, second = validate_files([logs, sound], jobs=jobs)
    assert [each.file for each in first.findings] == ["eval/events.out.tfevents.1"]
    assert second.valid
    result = tfmodels("validate", logs, sound, "--jobs", jobs)
    assert result.status == 1 and "logs/eval/events.out.tfevents.1" in result.err
    assert "logs/logs" not in result.err


def test_mounts_are_not_passed_over_for_a_log_folder(tmp_path):
    write_log(tmp_path / "events.out.tfevents.1", [(0, 1.0)])
    assert tfmodels("validate", tmp_path, "--mount", f"/models={tmp_path}").status == 2


def test_convert_joins_shards(tmp_path):
    paths = write_shards(tmp_path, [[{"x": 1}], [{"x": 2}]])
    assert tfmodels("convert", *paths, "--to", "rows").out == '{"x":[1]}\n{"x":[2]}\n'
    assert tfmodels("convert", *paths).out.count("\n") == 2
    assert tfmodels("convert", *paths, "--to", "json").status == 2
    log = write_log(tmp_path / "events.out.tfevents.1", [(0, 1.0)])
    result = tfmodels("convert", *paths, log, "-o", tmp_path / "all.tfrecord")
    assert result.status == 1 and "[mixed-types]" in result.err
    assert not (tmp_path / "all.tfrecord").exists()


@needs_shared
def test_only_the_first_value_names_its_plugin():
    folder = SHARED / "cases/metadata_on_first_value"
    tags = sorted(row["tag"] for row in read_rows(folder))
    assert tags == ["loss/scalar_summary"] * 3 + ["one"] * 3
    assert tfmodels("convert", folder, "--to", "rows").out.count("\n") == 6
    assert [tag.values for tag in summarize(folder).tags] == [3] * 5


@pytest.mark.parametrize("files", [1, 2])
def test_the_curve_follows_the_later_run(tmp_path, files):
    runs = [[(step, 9.0) for step in range(0, 150, 10)], [(100, 2.0), (110, 1.0)]]
    runs[0][12] = (120, math.nan)
    for number, points in enumerate(runs if files == 2 else [runs[0] + runs[1]]):
        write_log(tmp_path / f"events.out.tfevents.{number}", points)
    summary = summarize(tmp_path)
    ((tag,), (note,)) = summary.tags, summary.findings
    assert tag.points == runs[0][:10] + runs[1]
    assert (tag.last_step, tag.restarts, tag.not_finite_steps) == (110, [(140, 100)], [])
    assert note.rule == "steps-go-back" and "from 140 to 100" in note.message


@pytest.mark.parametrize("seed", range(3))
def test_restarts_merge_in_any_order(tmp_path, seed):
    rng, kept, logs, step = random.Random(seed), {}, [], 0
    for number in range(6):
        step -= rng.randrange(30)
        points = [(step + n, rng.choice([1.0, 2.0, math.nan])) for n in range(rng.randrange(1, 25))]
        kept = {old: value for old, value in kept.items() if old < step} | dict(points)
        logs.append(write_log(tmp_path / f"events.out.tfevents.{number}", points))
        step = points[-1][0] + 15
    parts = rng.sample(list(map(profile_files, logs)), len(logs))
    (tag,) = merge_profiles([merge_profiles(parts[:3]), *parts[3:]]).summary().tags
    assert tag.points == [(step, value) for step, value in kept.items() if value == value]
    for step, value in kept.items():
        assert any(a <= step <= b for a, b in tag.not_finite_steps) == math.isnan(value)


def test_the_summary_says_where_a_loss_is_not_finite(tmp_path):
    events = [
        scalar_event(step, math.nan if step in (7, *range(30, 50)) else 1) for step in range(50)
    ]
    write_records(tmp_path / "events.out.tfevents.1", events)
    assert summarize(tmp_path).tags[0].not_finite_steps == [(7, 7), (30, 49)]
    assert "21 not finite (steps 7, 30 to 49)" in tfmodels("inspect", tmp_path).out


def test_each_file_takes_part_in_few_merges(tmp_path, monkeypatch):
    merged, merge = [], profile._merged
    one = profile_files(write_shards(tmp_path, [[{"x": 1}]]))
    monkeypatch.setattr(
        profile, "_merged", lambda parts: merged.extend(len(p.files) for p in parts) or merge(parts)
    )
    assert len(merge_profiles([one] * 1500).files) == 1500
    assert sum(merged) <= 3 * 1500


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_no_utf8_goes_into_json(tmp_path):
    folder = tmp_path / os.fsdecode(b"r\xfcn")
    write_log(folder / "events.out.tfevents.1", [(1, 1.0), (0, 1.0)])
    (folder / "link").symlink_to("nowhere")
    (folder / os.fsdecode(b"\xff.txt")).touch()
    whole = profile_files(tmp_path)
    assert Profile.model_validate_json(whole.model_dump_json()) == whole
    assert "r\\\\xfcn" in whole.report().model_dump_json()
    assert "skipped-file" in summarize(tmp_path).model_dump_json()
