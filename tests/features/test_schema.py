"""Judging by a TFX Schema. tools/tfdv_verdicts.py records the verdicts in tfdv.jsonl."""

import json
import random
from pathlib import Path

import pytest

from tests.cli.running import tfmodels as run
from tests.reference_data import SHARED, needs_shared
from tests.rows.samples import write_shards
from tests.samples import GRAPH, record_file
from tfmodels import (
    Example,
    SequenceExample,
    check,
    from_row,
    loads,
    read_rows,
    summarize,
    validate,
    validate_dataset,
    write_records,
)

CASES = list(map(json.loads, (Path(__file__).parent / "tfdv.jsonl").read_text().splitlines()))
KINDS = {int: "int64_list", float: "float_list", str: "bytes_list"}
RULE_OF_ANOMALY = {
    "UNEXPECTED_DATA_TYPE": {"feature-kind"},
    "INVALID_FEATURE_SHAPE": {"feature-length", "missing-feature"},
    "SCHEMA_NEW_COLUMN": {"unknown-feature"},
    "SCHEMA_MISSING_COLUMN": {"missing-feature"},
    "PRESENT": {"missing-feature"},
    "NUMBER_VALUES": {"feature-length"},
    "NUM_EXAMPLES": {"example-count"},
}


def schema(text):
    return loads(text, "tensorflow.metadata.v0.Schema", format="text")


def feature(values):
    if not isinstance(values, list):
        return {values: {}} if values else {}
    encoded = [each.encode() if isinstance(each, str) else each for each in values]
    return {KINDS[type(values[0])]: {"value": encoded}}


def message(row, is_sequence):
    flat = {name: feature(each) for name, each in row.items() if not isinstance(each, dict)}
    lists = {
        name: {"feature": list(map(feature, row[name]["steps"]))} for name in row.keys() - flat
    }
    if is_sequence:
        return SequenceExample(context={"feature": flat}, feature_lists={"feature_list": lists})
    return Example(features={"feature": flat})


def judged(case, path):
    is_sequence = "##SEQUENCE##" in case["schema"]
    write_records(path, [message(row, is_sequence) for row in case["rows"]])
    type, features = SequenceExample if is_sequence else Example, schema(case["schema"])
    alone, whole = (call(path, type, features=features) for call in (validate, validate_dataset))
    assert (alone.valid, alone.unchecked) == (whole.valid, whole.unchecked)
    return whole


def test_we_agree_with_tensorflow_data_validation(tmp_path):
    unchecked = 0
    for case in CASES:
        report, anomalies = judged(case, tmp_path / "data"), case["anomalies"]
        rules = {each.rule for each in report.findings if each.severity == "error"}
        if anomalies == ["DOMAIN_INVALID_FOR_TYPE"] and 'domain: "d"' in case["schema"]:
            # The Schema's definition has named domains of numbers, and that tool refuses them.
            assert report.valid == (case["rows"][0]["x"] == [2])
        elif anomalies and report.valid:
            assert report.unchecked, case
            unchecked += 1
        elif anomalies:
            named = [each for end, each in RULE_OF_ANOMALY.items() if anomalies[0].endswith(end)]
            assert rules <= (named[0] if named else {"feature-value"}), case
        else:
            assert report.valid, case
    assert (len(CASES), unchecked) == (155, 15)


def test_a_share_of_records_is_judged_over_all_shards(tmp_path):
    features = schema('feature { name: "x" type: INT presence { min_fraction: 0.6 } }')
    paths = write_shards(tmp_path, [[{"x": 1}] * 4, [{"x": 1}, {}, {}], [{}] * 3])
    assert validate_dataset(paths[:2], features=features).valid
    report = validate_dataset(paths, Example, features=features)
    (finding,) = [each for each in report.findings if each.severity == "error"]
    assert (finding.file, finding.record) == (paths[1], 1)
    assert "in 5 of 10 records, but the schema expects it in at least 60%" in finding.message
    assert validate_dataset(paths, Example, features=features, disable=["missing-feature"]).valid


def test_a_name_that_the_schema_lacks_is_said_once():
    features = schema('feature { name: "label" type: INT }')
    report = validate(record_file([from_row({"lable": 1})] * 9), features=features)
    assert [each.message for each in report.findings] == [
        "the schema has no feature 'lable'; did you mean 'label'?"
    ]
    assert [each.rule for each in check(from_row({"label": 0.5}), features=features)] == [
        "feature-kind"
    ]


def test_a_file_that_cannot_be_compared_fails_strict(tmp_path):
    (tmp_path / "graph.pbtxt").write_text(GRAPH)
    (tmp_path / "schema.pbtxt").write_text('feature { name: "x" type: INT }')
    write_records(tmp_path / "data", [from_row({"x": 1})])
    model = Path(__file__).parents[2] / "examples/export/1"
    for file, flag, value in (
        ("graph.pbtxt", "--features", tmp_path / "schema.pbtxt"),
        ("graph.pbtxt", "--model", model),
        ("data", "--model", model),
    ):
        result = run("validate", tmp_path / file, flag, value, "--strict")
        assert result.status == 1 and "[nothing-compared]" in result.err


@pytest.mark.parametrize("seed", range(8))
def test_a_data_set_fits_its_own_schema(tmp_path, seed):
    rng = random.Random(seed)
    type = rng.choice([Example, SequenceExample])
    values = {"a": 1, "b": 0.5, "c": "x", "d": [1, 2] if type is SequenceExample else 2}
    traits = {name: (rng.choice([1, 0.5]), rng.choice([[1], [2], [0, 1, 3]])) for name in values}
    rows = [
        {n: [values[n]] * rng.choice(ls) for n, (p, ls) in traits.items() if rng.random() < p}
        for _ in range(20)
    ]
    write_records(tmp_path / "data", [from_row(row, type) for row in rows])
    features = summarize(tmp_path / "data", type).to_schema()
    report = validate_dataset(tmp_path / "data", type, features=features)
    assert report.valid and not report.unchecked
    write_records(tmp_path / "other", [from_row(rows[0] | {"c": 1}, type)])
    assert not validate_dataset(tmp_path / "other", type, features=features).valid


def test_no_schema_is_printed_for_a_feature_of_two_kinds(tmp_path):
    paths = write_shards(tmp_path, [[{"x": 1}, {"x": 2}], [{"x": 1}, {"x": 0.5}]])
    result = run("inspect", *paths, "--to-schema")
    assert (result.status, result.out) == (1, "")
    assert f"int64_list and float_list; see record 1 of {paths[1]}" in result.err


@needs_shared
def test_penguins(tmp_path):
    data, features = (
        SHARED / "public/tfx" / n for n in ("penguins.tfrecord.gz", "penguin_schema.pbtxt")
    )
    assert run("validate", "--strict", data, "--features", features).status == 0
    assert loads(run("inspect", data, "--to-schema").out) == loads(features.read_bytes())
    rows = list(read_rows(data))
    rows[117]["species"] = [1.0]
    write_records(tmp_path / "wrong.tfrecord.gz", map(from_row, rows))
    result = run("validate", tmp_path / "wrong.tfrecord.gz", "--features", features)
    assert result.status == 1
    assert "but the schema expects int64_list (in record 117 at" in result.err
