"""tfmodels and TensorFlow in one process."""

import subprocess
import sys

import pytest

import tfmodels

tf = pytest.importorskip("tensorflow")

OURS = "import tfmodels; [tfmodels.model_for(name) for name in tfmodels.type_names()]"
THEIRS = "import tensorflow as tf"
CROSSING = """
config = tfmodels.ConfigProto(allow_soft_placement=True).to_pb2(tf.compat.v1.ConfigProto)
print(tfmodels.ConfigProto.from_pb2(config).model_dump_json())
"""


@pytest.mark.parametrize("imports", [(OURS, THEIRS), (THEIRS, OURS)], ids=["ours", "theirs"])
def test_either_may_be_imported_first(imports):
    output = subprocess.check_output([sys.executable, "-c", "\n".join([*imports, CROSSING])])
    assert output == b'{"allowSoftPlacement":true}\n'


def test_a_graph_crosses_is_changed_and_runs():
    with tf.Graph().as_default() as traced:
        tf.add(tf.constant(6.0), tf.constant(7.0), name="result")
    graph = tfmodels.GraphDef.from_pb2(traced.as_graph_def())
    assert graph.to_pb2(tf.compat.v1.GraphDef) == traced.as_graph_def()

    graph.node[-1].op = "Mul"
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        tf.import_graph_def(graph.to_pb2(tf.compat.v1.GraphDef), name="")
        assert session.run("result:0") == 42


def test_another_type_does_not_cross():
    with pytest.raises(TypeError, match=r"not tensorflow\.Example"):
        tfmodels.GraphDef.from_pb2(tf.train.Example())
