"""Rows of what real TensorFlow writes, and what its parser makes of ours."""

import itertools
import math

import numpy as np
import pytest

from tests.samples import record_file
from tfmodels import (
    SequenceExample,
    contract_for,
    from_row,
    read_rows,
    summarize,
    validate_dataset,
    validate_file,
    write_records,
    write_rows,
)
from tfmodels.features.judging import example_faults
from tfmodels.features.spec import FeatureSpec

tf = pytest.importorskip("tensorflow")


def test_the_logs_of_both_versions_while_their_writers_are_open(tmp_path):
    second = tf.summary.create_file_writer(str(tmp_path / "second"))
    scalars = tf.compat.v1.SummaryMetadata(plugin_data={"plugin_name": "scalars"})
    with second.as_default():
        for step, loss in enumerate([0.1, math.inf]):
            tf.summary.write("loss", loss, step, scalars)
            tf.summary.write("note", "text", step)
            tf.summary.write("weights", [1.0, 2.0], step)
    second.flush()
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        first = tf.compat.v1.summary.FileWriter(str(tmp_path / "first"))
        tf.compat.v1.summary.scalar("loss", 0.3)
        tf.compat.v1.summary.tensor_summary("rate", np.float64(0.7), summary_metadata=scalars)
        for step in (5, 6):
            first.add_summary(session.run(tf.compat.v1.summary.merge_all()), step)
    first.flush()

    assert [(row["run"], row["tag"], row["step"], row["value"]) for row in read_rows(tmp_path)] == [
        ("first", "loss", 5, 0.3),
        ("first", "rate", 5, 0.7),
        ("first", "loss", 6, 0.3),
        ("first", "rate", 6, 0.7),
        ("second", "loss", 0, 0.1),
        ("second", "loss", 1, math.inf),
    ]
    curves = {(tag.run, tag.tag): tag.points for tag in summarize(tmp_path).tags}
    assert curves["first", "rate"] == [(5, 0.7), (6, 0.7)]
    first.close()
    second.close()


def test_its_parser_reads_what_from_row_makes():
    data = bytes(from_row({"n": [1, 2**63 - 1], "x": 0.5, "s": "é", "none": []}))
    dtypes = {"n": tf.int64, "x": tf.float32, "s": tf.string, "none": tf.float32}
    parsed = tf.io.parse_single_example(
        data, {k: tf.io.VarLenFeature(t) for k, t in dtypes.items()}
    )
    values = {name: sparse.values.numpy().tolist() for name, sparse in parsed.items()}
    assert values == {"n": [1, 2**63 - 1], "x": [0.5], "s": ["é".encode()], "none": []}


@pytest.mark.parametrize("last", [[1, 2], [], [1.0, 2.0], np.zeros(0), "a"], ids=repr)
def test_kinds_differ_where_its_parser_refuses_them(tmp_path, last):
    examples = [from_row({"x": values}) for values in ([1, 2], [3, 4], last)]
    (tmp_path / "data").write_bytes(record_file(examples))
    rules = [finding.rule for finding in validate_dataset(tmp_path / "data").findings]
    try:
        tf.io.parse_example(list(map(bytes, examples)), {"x": tf.io.VarLenFeature(tf.int64)})
    except tf.errors.InvalidArgumentError:
        assert rules == ["feature-kind-changes"]
    else:
        assert rules == []


def test_a_data_frame_with_missing_values_is_parsed(tmp_path):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(
        {"name": ["Ada", None], "age": pandas.array([None, 41], "Int64"), "x": [[1], [0.5, 2]]}
    )
    write_rows(tmp_path / "a.tfrecord.gz", frame)
    (batch,) = tf.data.TFRecordDataset(str(tmp_path / "a.tfrecord.gz"), "GZIP").batch(2)
    spec = {
        "name": tf.io.FixedLenFeature([], tf.string, "?"),
        "age": tf.io.FixedLenFeature([], tf.int64, -1),
        "x": tf.io.RaggedFeature(tf.float32),
    }
    parsed = tf.io.parse_example(batch, spec)
    assert parsed["name"].numpy().tolist() == [b"Ada", b"?"]
    assert (parsed["age"].numpy().tolist(), parsed["x"].to_list()) == ([-1, 41], [[1], [0.5, 2]])


def test_a_feature_spec_refuses_what_the_parsing_ops_refuse():
    fixed, sequence = tf.io.FixedLenFeature, tf.io.FixedLenSequenceFeature
    plain = [
        (fixed([], tf.int64), FeatureSpec("int64_list", (), True)),
        (fixed([2], tf.int64, [0, 0]), FeatureSpec("int64_list", (2,))),
        (tf.io.VarLenFeature(tf.int64), FeatureSpec("int64_list")),
        (tf.io.RaggedFeature(tf.int64), FeatureSpec("int64_list")),
        (sequence([2], tf.int64, True), FeatureSpec("int64_list", multiple_of=2)),
    ]
    stepped = [
        (sequence([], tf.int64), FeatureSpec("int64_list", (), True, has_steps=True)),
        (sequence([2], tf.int64, True), FeatureSpec("int64_list", (2,), has_steps=True)),
        (tf.io.VarLenFeature(tf.int64), FeatureSpec("int64_list", has_steps=True)),
    ]
    values = [[], np.array([], int), np.array([], float), [1], [1, 2], [1, 2, 3], [0.5], ["a", "b"]]
    examples = [from_row({}), *(from_row({"x": each}) for each in values)]
    sequences = [from_row({}, SequenceExample)]
    for steps in [[], *([each] for each in examples[1:]), examples[4:6], examples[1:5:3]]:
        lists = {"x": {"feature": [each.features.feature["x"] for each in steps]}}
        sequences.append(SequenceExample(feature_lists={"feature_list": lists}))
    for pairs, messages, parse in (
        (plain, examples, tf.io.parse_example),
        (stepped, sequences, lambda batch, spec: tf.io.parse_sequence_example(batch, None, spec)),
    ):
        for (theirs, ours), message in itertools.product(pairs, messages):
            try:
                parse([bytes(message)], {"x": theirs})
            except tf.errors.OpError:
                assert list(example_faults(message, {"x": ours})), (ours, message)
            else:
                assert not list(example_faults(message, {"x": ours})), (ours, message)


def test_shards_are_judged_by_the_features_that_a_model_parses(tmp_path):
    module = tf.Module()
    spec = {"age": tf.io.FixedLenFeature([], tf.float32), "tags": tf.io.VarLenFeature(tf.string)}
    module.serve = tf.function(
        lambda examples: {"age": tf.io.parse_example(examples, spec)["age"]},
        input_signature=[tf.TensorSpec([None], tf.string)],
    )
    tf.saved_model.save(module, str(tmp_path / "model"), module.serve)
    rows = [{"age": 41.0, "tags": ["a"], "label": 1} for _ in range(60)]
    rows[55]["age"] = 41
    write_records(tmp_path / "shard", map(from_row, rows))
    for call in (validate_dataset, validate_file):
        report = call(tmp_path / "shard", model=tmp_path / "model")
        errors = [(each.rule, each.record) for each in report.findings if each.severity == "error"]
        assert errors == [("feature-kind", 55)] and not report.unchecked
    write_rows(tmp_path / "shard", rows, contract_for(tmp_path / "model").features)
    assert not validate_dataset(tmp_path / "shard", model=tmp_path / "model").findings
