import gzip
from pathlib import Path

import pytest

from tests.rows.samples import regular_shards, write_log, write_shards
from tests.samples import record_file
from tfmodels import Limits, SequenceExample, from_row, validate_dataset


def places(report):
    return [(each.rule, Path(each.file).name[6:8], each.record) for each in report.findings]


def test_lengths_that_vary_and_sparse_features_are_not_odd(tmp_path):
    shards = regular_shards()
    for rows in shards:
        rows[3]["rare"] = 1
        for row in rows[::2]:
            row["optional"] = 1
    report = validate_dataset(write_shards(tmp_path, shards))
    assert (report.valid, report.type, report.findings) == (True, "tensorflow.Example", [])


@pytest.mark.parametrize(("shard", "record"), [(0, 0), (2, 17), (3, 24)])
@pytest.mark.parametrize(
    ("change", "rule", "words"),
    [
        ({"box": [1] * 4}, "feature-kind-changes", "has int64_list, but float_list in 99 other"),
        ({"box": [0.5] * 3}, "feature-length-changes", "has 3 values, but 4 in 99 other"),
        ({}, "feature-presence-changes", "is missing, but present in 99 other"),
    ],
)
def test_one_odd_record_is_named(tmp_path, shard, record, change, rule, words):
    shards = regular_shards()
    del shards[shard][record]["box"]
    shards[shard][record] |= change
    paths = write_shards(tmp_path, shards)
    (finding,) = validate_dataset(paths).findings
    assert (finding.rule, finding.file, finding.record) == (rule, paths[shard], record)
    assert finding.path == "/features/feature/box"
    assert finding.message == f"'box' {words} records"
    assert validate_dataset(paths, disable=rule).findings == []
    assert validate_dataset(paths, checks=False).findings == []


def test_shards_that_are_sound_alone_and_differ_from_the_rest(tmp_path):
    shards = regular_shards()
    for row in shards[1]:
        row["box"] = [0.5] * 5
    for row in shards[2]:
        row["lable"] = row.pop("label")
    shards[3][6]["box"] = [0.5]
    report = validate_dataset(write_shards(tmp_path, shards))
    assert places(report) == [
        ("feature-length-changes", "01", 0),
        ("feature-presence-changes", "02", 0),
        ("feature-presence-changes", "02", 0),
        ("feature-length-changes", "03", 6),
    ]
    assert report.findings[0].message.endswith("25 records of this file (0, 1, 2, 3, 4, ...)")
    assert report.findings[2].message.startswith("'lable' is present, but missing in 75")


def test_in_a_tie_the_first_shard_is_the_usual_one(tmp_path):
    paths = write_shards(tmp_path, [[{"x": 1}] * 2, [{"x": 1.0}] * 2])
    assert places(validate_dataset(paths[::-1])) == [("feature-kind-changes", "01", 0)]


def test_files_of_one_record_may_differ_in_length(tmp_path):
    paths = write_shards(tmp_path, [[{"x": [1] * length}] for length in (1, 2, 3)])
    assert validate_dataset(paths).findings == []


def test_odd_records_past_the_listed_files_are_counted(tmp_path):
    paths = write_shards(tmp_path, [[{"x": 1}, {"x": 1}, {"x": "a"}]] * 12)
    *_, last = findings = validate_dataset(paths).findings
    assert len(findings) == 10
    assert last.message.endswith("this holds for 2 records of later files")


def test_feature_lists(tmp_path):
    for name, steps in (("a", [[1], [2]]), ("b", [[1], []]), ("c", [[1.0], [2.0]])):
        example = from_row({"id": 1, "frames": steps}, SequenceExample)
        (tmp_path / name).write_bytes(record_file([example] * 2))
    (finding,) = validate_dataset(tmp_path.iterdir()).findings
    assert (finding.file, finding.path) == (str(tmp_path / "c"), "/featureLists/featureList/frames")


def test_files_that_do_not_belong(tmp_path):
    paths = write_shards(tmp_path, regular_shards(6))
    write_log(Path(paths[0]), [(1, 1)])
    Path(paths[1]).write_bytes(gzip.compress(Path(paths[1]).read_bytes()))
    Path(paths[2]).write_bytes(Path(paths[2]).read_bytes()[:-9])
    Path(paths[3]).write_bytes(b"")
    report = validate_dataset(paths)
    assert (report.valid, report.type, report.format) == (False, "tensorflow.Example", "tfrecord")
    assert places(report) == [
        ("mixed-types", "00", None),
        ("mixed-formats", "01", None),
        ("damaged", "02", 24),
        ("empty-input", "03", None),
    ]


def test_an_error_is_kept_when_the_report_is_full(tmp_path):
    paths = write_shards(tmp_path, [[{"x": 1}, {"x": 1}, {"x": "a"}]] * 3)
    Path(paths[2]).write_bytes(Path(paths[2]).read_bytes()[:-1])
    report = validate_dataset(paths, limits=Limits(findings=2))
    assert report.truncated
    assert [finding.rule for finding in report.findings] == ["feature-kind-changes", "damaged"]


def test_bad_arguments_are_refused_before_any_work(tmp_path):
    paths = write_shards(tmp_path, regular_shards(1))
    with pytest.raises(FileNotFoundError):
        validate_dataset([*paths, tmp_path / "absent"], progress=pytest.fail)
    (tmp_path / "empty").mkdir()
    with pytest.raises(FileNotFoundError, match="no file in it"):
        validate_dataset(tmp_path / "empty")
    for options in ({"jobs": 0}, {"disable": ["nothing"]}, {"type": "Nothing"}):
        with pytest.raises(ValueError, match=r"jobs|othing"):
            validate_dataset(paths, **options)
    with pytest.raises(ValueError, match="at least one file"):
        validate_dataset([])
