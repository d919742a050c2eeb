"""The checks against real TensorFlow. `python -m tools.agreement` runs the same at full size."""

import sys
from collections import Counter

import pytest

tf = pytest.importorskip("tensorflow")

from tfmodels import GraphDef, check  # noqa: E402
from tools import extract_ops  # noqa: E402
from tools.agreement.cases import agreement  # noqa: E402
from tools.agreement.judge import Judge  # noqa: E402
from tools.agreement.mutants import compare  # noqa: E402


@pytest.fixture(scope="module")
def judge():
    with Judge() as running:
        yield running


def results(judge, family, mutants):
    counted = Counter(case.result for case in compare(judge, family, mutants, seed=0))
    assert counted.total() == mutants
    # Neither side may agree by always saying the same.
    assert min(counted["both accept"], counted["both refuse"]) > mutants / 5
    return counted


def test_tensors_get_tensorflows_verdict_and_values(judge):
    assert results(judge, "tensor", 1000).keys() == {"both accept", "both refuse"}


def test_graphs(judge):
    counted = results(judge, "graph", 1000)
    assert counted["false alarm"] <= 2
    assert counted["missed: other"] <= 10
    assert agreement(counted) >= 0.95


def test_signatures(judge):
    assert agreement(results(judge, "model", 40)) >= 0.9


def test_the_shipped_ops_are_those_of_this_tensorflow():
    name, extracted = extract_ops.extract(sys.executable)
    assert extracted == extract_ops.shipped()[name]


def gradients():
    x = tf.constant([[1.0, 2.0]])
    with tf.GradientTape() as tape:
        tape.watch(x)
        _, y = tf.while_loop(lambda i, _: i < 3, lambda i, y: (i + 1, tf.tanh(y)), [0, x])
        y = tf.switch_case(tf.constant(1), [lambda: y, lambda: tf.nn.softmax(y)])
        y = tf.cond(y[0, 0] > 0, lambda: tf.map_fn(tf.exp, y), lambda: y)
    return tape.gradient(y, x)


def dataset():
    data = tf.data.Dataset.range(9).map(lambda x: x + 1).filter(lambda x: x > 2).batch(2)
    return data.reduce(tf.constant(0, tf.int64), lambda total, x: total + tf.reduce_sum(x))


def ragged_and_sparse():
    words = tf.strings.split(["a b", "c"])
    features = {"k": tf.io.VarLenFeature(tf.int64), "r": tf.io.RaggedFeature(tf.float32)}
    return words.to_sparse(), tf.io.parse_example([b""], features)


@pytest.mark.parametrize("build", [gradients, dataset, ragged_and_sparse])
@pytest.mark.parametrize("add_shapes", [False, True])
def test_what_tensorflow_writes_is_clean(build, add_shapes):
    graph = tf.function(build, autograph=False).get_concrete_function().graph
    assert check(GraphDef.from_pb2(graph.as_graph_def(add_shapes=add_shapes))) == []


def test_a_dataflow_loop_with_its_gradient_and_partitions_is_clean():
    from tfmodels.proto.tensorflow import MetaGraphDef, RunMetadata

    v1 = tf.compat.v1
    v1.disable_control_flow_v2()
    try:
        with tf.Graph().as_default(), v1.Session() as session:
            x = v1.Variable([1.0, 2.0], use_resource=False)
            y = tf.scan(lambda a, row: tf.map_fn(tf.tanh, a * row), tf.stack([x, x]))
            step = v1.train.AdamOptimizer().minimize(tf.cond(y[0, 0] > 0, lambda: y, lambda: -y))
            session.run(v1.global_variables_initializer())
            metadata, options = v1.RunMetadata(), v1.RunOptions(output_partition_graphs=True)
            session.run(step, options=options, run_metadata=metadata)
            meta_graph = v1.train.Saver().export_meta_graph()
    finally:
        v1.enable_control_flow_v2()
    assert metadata.partition_graphs
    assert check(MetaGraphDef.from_pb2(meta_graph)) == []
    assert check(RunMetadata.from_pb2(metadata)) == []
