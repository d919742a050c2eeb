"""`make_node` writes, and `get_attr` reads, what TensorFlow's own functions do."""

import pytest

tf = pytest.importorskip("tensorflow")

import numpy  # noqa: E402
from tensorflow.python.framework import op_def_library, op_def_registry  # noqa: E402

from tfmodels import DataType, NodeDef, get_attr, make_node  # noqa: E402
from tfmodels.checks.ops.releases import release_for  # noqa: E402
from tfmodels.checks.values.dtypes import DTYPES  # noqa: E402
from tfmodels.proto.tensorflow import OpDef  # noqa: E402

TF_DTYPES = [tf.as_dtype(number) for number in DTYPES]
NUMPY_DTYPES = [
    each.as_numpy_dtype for each in TF_DTYPES if each.is_numeric and not each.is_quantized
]
VALUES = {
    "string": ["", "SAME", "é", b"\xff"],
    "int": [0, -1, 2**63 - 1, numpy.int32(7)],
    "float": [0.0, 0.1, 3, -0.0, float("inf"), numpy.float32(1e-3)],
    "bool": [False, True],
    "type": [
        *TF_DTYPES,
        *(each.name for each in TF_DTYPES),
        *NUMPY_DTYPES,
        *map(numpy.dtype, NUMPY_DTYPES),
        *("float", "double", "half", 3, numpy.bool_),
    ],
    "shape": [None, [], (2, None), [0], numpy.array([4, 5]), tf.TensorShape([None, 3])],
    "tensor": [tf.make_tensor_proto([[1.5, 2]]), tf.make_tensor_proto("a")],
    "func": ["body", tf.compat.v1.NameAttrList(name="f", attr={"T": {"type": 1}})],
}


def comparable(value):
    """An attr's value, ours or TensorFlow's, with its kind."""
    if isinstance(value, list):
        return list(map(comparable, value))
    if isinstance(value, tf.DType | DataType):
        return "dtype", int(getattr(value, "as_datatype_enum", value))
    if hasattr(value, "SerializeToString"):
        return type(value).__name__, value.SerializeToString()
    return repr(value)


def operation(node):
    """The node as an operation of TensorFlow's. It must need no inputs."""
    with tf.Graph().as_default() as graph:
        return tf.Operation.from_node_def(tf.compat.v1.NodeDef.FromString(bytes(node)), graph)


@pytest.mark.parametrize("kind", VALUES)
def test_every_kind_of_attr_alone_and_in_a_list(kind):
    values, listed = VALUES[kind], f"list({kind})"
    for type, value in [*((kind, one) for one in values), (listed, values), (listed, [])]:
        op = OpDef(name="Mine", attr=[{"name": "a", "type": type}])
        node = make_node("Mine", attrs={"a": value}, ops=[op])
        theirs = op_def_library.value_to_attr_value(value, type, "a")
        assert bytes(node.attr["a"]) == theirs.SerializeToString(), value

        # Any op carries a private attr, so TensorFlow can read back every kind.
        carrier = make_node("NoOp", attrs={"_a": node.attr["a"]})
        assert comparable(get_attr(node, "a")) == comparable(operation(carrier).get_attr("_a"))


def test_the_defaults_of_every_op():
    compared = 0
    for name in release_for(None).encoded_ops:
        for attr in op_def_registry.get(name).attr:
            if attr.HasField("default_value"):
                carrier = operation(make_node("NoOp", attrs={"_a": attr.default_value}))
                ours = get_attr(NodeDef(op=name), attr.name)
                assert comparable(ours) == comparable(carrier.get_attr("_a")), (name, attr.name)
                compared += 1
    assert compared > 1000


def test_tensorflow_runs_our_nodes_and_reads_the_same_attrs():
    ones = numpy.ones((2, 2, 1, 1), "float32")
    conv = {"T": DataType.DT_FLOAT, "strides": [1, 1, 1, 1], "padding": "VALID"}
    nodes = [
        make_node("Placeholder", name="x", attrs={"dtype": "float32", "shape": [None, 2, 2, 1]}),
        make_node("Const", name="w", attrs={"dtype": "float32", "value": ones}),
        make_node("Conv2D", ["x", "w"], name="conv", attrs=conv),
    ]
    with tf.Graph().as_default() as graph, tf.compat.v1.Session() as session:
        theirs = [tf.compat.v1.NodeDef.FromString(bytes(node)) for node in nodes]
        tf.import_graph_def(tf.compat.v1.GraphDef(node=theirs), name="")
        assert session.run("conv:0", {"x:0": ones.reshape(1, 2, 2, 1)}).item() == 4
    for node, googles in zip(nodes, theirs, strict=True):
        imported = graph.get_operation_by_name(node.name)
        for attr in imported.op_def.attr:
            expected = comparable(imported.get_attr(attr.name))
            assert comparable(get_attr(node, attr.name)) == expected
            assert comparable(get_attr(googles, attr.name)) == expected


@pytest.mark.parametrize(
    "wrong",
    [
        {"padding": "same"},
        {"padding": 1},
        {"strides": 1},
        {"strides": ["1"] * 4},
        {"use_cudnn_on_gpu": 1},
        {"stride": [1]},
    ],
)
def test_both_refuse(wrong):
    attrs = {"strides": [1] * 4, "padding": "SAME"}
    with tf.Graph().as_default():
        x = tf.ones((1, 1, 1, 1))
        tf.raw_ops.Conv2D(input=x, filter=x, **attrs)
        with pytest.raises((TypeError, ValueError)):
            tf.raw_ops.Conv2D(input=x, filter=x, **attrs | wrong)
    with pytest.raises((TypeError, ValueError)):
        make_node("Conv2D", attrs=attrs | wrong)
