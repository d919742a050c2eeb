"""The sound messages that mutants are made from, written by TensorFlow in the judge's process."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy
import tensorflow as tf

v1 = tf.compat.v1


def graphs() -> list[bytes]:
    """Graphs that run without being fed."""
    builders = (_network, _lists, _variables, _dataflow_loop, _functions, _control_functions)
    return [_graph(build) for build in builders]


def tensors() -> list[bytes]:
    """Every dtype that has an array type, with typed values and with raw content."""
    from tensorflow.core.framework.types_pb2 import DataType

    found = []
    for number in DataType.values():
        if 0 < number < 100 and number not in (tf.resource, tf.variant):
            dtype = tf.as_dtype(number)
            values: Any = numpy.array([[0, 1, 1], [1, 0, 1]]).astype(dtype.as_numpy_dtype)
            if dtype == tf.string:
                values = numpy.array([[b"", b"a", b"\xff\0"], [b"bc", b"d" * 200, b"e"]], object)
                found.append(tf.io.serialize_tensor(values).numpy())
            found.append(tf.make_tensor_proto(values).SerializeToString())
            found.append(tf.make_tensor_proto(values[1, 2:], dtype, [2, 3]).SerializeToString())
    return found


def saved_models() -> list[bytes]:
    """A model in the style of TensorFlow 1, whose signatures name tensors of its graph."""
    with tf.Graph().as_default(), v1.Session() as session, tempfile.TemporaryDirectory() as folder:
        x = v1.placeholder(tf.float32, [None, 3], "x")
        scale = v1.placeholder(tf.float32, [], "scale")
        y = tf.multiply(x, scale, "y")
        outputs = {"y": y, "best": tf.math.top_k(y, name="best").indices}
        signature = v1.saved_model.predict_signature_def({"x": x, "scale": scale}, outputs)
        builder = v1.saved_model.Builder(f"{folder}/model")
        builder.add_meta_graph_and_variables(session, ["serve"], {"serving_default": signature})
        builder.save()
        return [Path(folder, "model", "saved_model.pb").read_bytes()]


def _graph(build: Callable[[], object]) -> bytes:
    with tf.Graph().as_default() as graph:
        build()
    data: bytes = graph.as_graph_def(add_shapes=build is _network).SerializeToString()
    return data


def _ones(*shape: int) -> Any:
    return tf.constant(numpy.arange(numpy.prod(shape), dtype="f4").reshape(shape))


def _network() -> None:
    image = v1.placeholder_with_default(_ones(1, 6, 6, 2), [None, 6, 6, 2], "image")
    features = tf.nn.bias_add(tf.nn.conv2d(image, _ones(3, 3, 2, 4), 1, "SAME"), _ones(4))
    features = tf.nn.max_pool2d(tf.nn.relu(features), 2, 2, "VALID")
    logits = tf.reshape(features, [-1, 36]) @ _ones(36, 3)
    tf.argmax(tf.nn.softmax(logits), 1)


def _lists() -> None:
    parts = tf.split(_ones(6, 2), 3)
    with tf.device("/cpu:0"):
        total = tf.add_n(parts)
    joined = tf.concat([total, *tf.unstack(tf.stack(parts))], 0)
    _, _, text = tf.identity_n([joined, tf.cast(joined, tf.int32), tf.constant(["a", "b"])])
    with tf.control_dependencies([total]):
        tf.unique(tf.strings.length(tf.strings.join([text, text])))


def _variables() -> None:
    reference = tf.raw_ops.VariableV2(shape=[2], dtype=tf.float32)
    assigned = v1.assign_add(v1.assign(reference, _ones(2)), _ones(2))
    handle = tf.raw_ops.VarHandleOp(dtype=tf.float32, shape=[2], shared_name="v")
    with v1.colocate_with(handle):
        write = tf.raw_ops.AssignVariableOp(resource=handle, value=assigned * 2)
    with tf.control_dependencies([write]):
        tf.raw_ops.ReadVariableOp(resource=handle, dtype=tf.float32)


def _dataflow_loop() -> None:
    v1.disable_control_flow_v2()
    try:
        _, total = tf.while_loop(lambda i, _: i < 3, lambda i, x: (i + 1, x * 2), [0, _ones(2)])
        tf.cond(total[1] > 1, lambda: total + 1, lambda: total - 1)
    finally:
        v1.enable_control_flow_v2()


def _functions() -> None:
    inner = tf.function(lambda x, n: (tf.add_n(tf.split(x, 2)) * 2, n + 1))

    def outer(x: Any) -> Any:
        values, n = inner(tf.concat([x, x], 0), tf.constant(1))
        return tf.math.top_k(values).values + tf.cast(n, tf.float32)

    tf.function(outer, autograph=False)(_ones(4))


def _control_functions() -> None:
    def run(x: Any) -> Any:
        i, x = tf.while_loop(lambda i, _: i < 3, lambda i, x: (i + 1, x * 2), [0, x])
        # Both branches are taken, since TensorFlow may not look at one that is not.
        branches = (lambda: x + 1, lambda: -x)
        return tf.cond(i > 1, *branches) + tf.cond(i < 1, *branches)

    tf.function(run, autograph=False)(_ones(2))
