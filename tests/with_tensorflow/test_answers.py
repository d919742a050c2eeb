"""Exports against Serving's loader and a session. `python -m tools.agreement` runs more cases."""

import functools
import math
from collections import Counter
from importlib.util import find_spec

import pytest

pytest.importorskip("tensorflow")

import tensorflow
import tensorflow.compat.v1 as tf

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


def _built_with_table(folder, keys, values):
    """A builder never runs its main op, so it saves tables that cannot be filled."""
    with tf.Graph().as_default(), tf.Session() as session:
        pairs = [each() if callable(each) else tf.constant(each) for each in (keys, values)]
        initializer = tf.lookup.KeyValueTensorInitializer(*pairs)
        table = tf.lookup.StaticHashTable(initializer, tf.zeros([], pairs[1].dtype))
        x = tf.placeholder(pairs[0].dtype, [None])
        signature = tf.saved_model.predict_signature_def({"x": x}, {"y": table.lookup(x)})
        builder = tf.saved_model.Builder(str(folder))
        builder.add_meta_graph_and_variables(
            session, ["serve"], {"serving_default": signature}, main_op=tf.tables_initializer()
        )
        builder.save()
    return folder


def _positions():
    return tf.cast(tf.range(3), tf.int64)


@pytest.mark.parametrize(
    ("keys", "values", "result"),
    [
        (["a", "b", "c"], [1, 2, 3], "both accept"),
        (["a", "b", "a"], [1, 2, 1], "both accept"),
        (["a", "b", "a"], [1, 2, 3], "both refuse"),
        (["a", "b", "a"], ["x", "y", "z"], "both refuse"),
        (["a", "b", "a"], [0.0, 1.0, -0.0], "both accept"),
        (["a", "b", "a"], [math.nan, 1.0, math.nan], "both refuse"),
        (["a", "b", "c"], [math.nan, 1.0, math.nan], "both accept"),
        (["a", "b", "c"], _positions, "both accept"),
        (["a", "b", "a"], _positions, "both refuse"),
        (["a", "b", "a"], lambda: tf.range(3) * 2, "refused, and we warn"),
        ([7, 8, 7], [1, 2, 3], "both refuse"),
        ([7, 7, 7], [1, 1, 1], "both accept"),
        (lambda: tf.constant(0, shape=[3]), [1, 1, 2], "both refuse"),
        ([7, 8, 7], lambda: tf.constant(5, shape=[3]), "both accept"),
    ],
)
def test_a_table_with_a_key_twice(judge, tmp_path, keys, values, result):
    [case] = answers.compare(judge, {_built_with_table(tmp_path / "1", keys, values): "a table"})
    assert case.result == result, case


def _asserted(module, x):
    tf.debugging.assert_greater(x, -100.0, message="too low")
    return x


def _looked_up(module, x):
    return module.table.lookup(tf.cast(x, tf.int64))


@pytest.mark.parametrize(
    ("step", "result"),
    [
        (lambda module, x: x + 1, "both accept"),
        (_asserted, "both accept"),
        (lambda module, x: (tf.strings.as_string(x), x)[1], "both accept"),
        (lambda module, x: tf.strings.length(tf.strings.as_string(x)), "refused, and we warn"),
        (_looked_up, "refused, and we warn"),
    ],
)
@pytest.mark.parametrize("is_nested", [False, True])
def test_what_xla_must_compile(judge, tmp_path, step, is_nested, result):
    module, numbers = tf.Module(), tf.constant([1, 2], tf.int64)
    pairs = tf.lookup.KeyValueTensorInitializer(numbers, numbers)
    module.table = tensorflow.lookup.StaticHashTable(pairs, 0)
    inner = functools.partial(step, module)
    inner = tf.function(inner, autograph=False) if is_nested else inner
    specs = [tf.TensorSpec([None])]
    module.serve = tf.function(lambda x: inner(x), specs, autograph=False, jit_compile=True)
    tensorflow.saved_model.save(module, str(tmp_path), module.serve)
    [case] = answers.compare(judge, {tmp_path: "compiled"})
    assert case.result == result, case
