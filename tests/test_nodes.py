"""`make_node` and `get_attr`. tests/with_tensorflow/test_nodes.py compares them with TensorFlow."""

import re

import numpy
import pytest

import tfmodels
from tests.oracle import google_class
from tfmodels import AttrValue, DataType, GraphDef, NodeDef, get_attr, make_node
from tfmodels.proto.org.nd4j.ir import DataType as Nd4jDataType
from tfmodels.proto.tensorflow import FunctionDef, OpDef, OpList

CONV = {"T": DataType.DT_FLOAT, "strides": [1, 1, 1, 1], "padding": "SAME"}


def test_nodes_make_a_sound_graph():
    weights = {"dtype": "float32", "value": numpy.ones((3, 3, 1, 8), "float32")}
    nodes = [
        make_node("Placeholder", name="x", attrs={"dtype": "float32", "shape": [None, 9, 9, 1]}),
        make_node("Const", name="w", attrs=weights),
        make_node("Conv2D", ["x", "w"], name="conv", attrs=CONV, device="/device:CPU:0"),
        make_node("Relu", "conv", attrs={"T": numpy.float32}),
    ]
    assert tfmodels.check(GraphDef(node=nodes, versions={"producer": 1882})) == []
    assert (nodes[3].name, nodes[3].input) == ("Relu", ["conv"])
    assert nodes[2].to_dict()["attr"] == {
        "T": {"type": "DT_FLOAT"},
        "strides": {"list": {"i": ["1"] * 4}},
        "padding": {"s": "U0FNRQ=="},
    }


@pytest.mark.parametrize(
    ("op", "attrs", "error", "words"),
    [
        ("Conv2d", {}, ValueError, "no op 'Conv2d'; did you mean 'Conv2D'?"),
        ("L2Normalize", {}, ValueError, "give a custom op's definition"),
        ("Conv2D", {"stride": [1]}, ValueError, "no attr 'stride'; did you mean 'strides'?"),
        ("Relu", {"alpha": 1}, ValueError, "Relu has no attr 'alpha'; it has T"),
        ("Conv2D", {"strides": 1}, TypeError, "attr 'strides' (list(int)): expected a list, not 1"),
        ("Conv2D", {"strides": "11"}, TypeError, "expected a list"),
        ("Conv2D", {"strides": {1, 2}}, TypeError, "expected a list, not set"),
        ("Conv2D", {"strides": [1.5]}, TypeError, "expected an integer, not 1.5"),
        ("Conv2D", {"strides": [True]}, TypeError, "expected an integer"),
        ("Conv2D", {"strides": [DataType.DT_FLOAT]}, TypeError, "expected an integer"),
        ("Conv2D", {"strides": [2**63]}, ValueError, "does not fit int64"),
        ("Conv2D", {"padding": "same"}, ValueError, "must be one of: 'SAME', 'VALID'"),
        ("Conv2D", {"padding": None}, TypeError, "expected str or bytes"),
        ("Conv2D", {"padding": AttrValue(i=1)}, ValueError, "must set s, but sets i"),
        ("Conv2D", {"use_cudnn_on_gpu": 1}, TypeError, "expected True or False, not 1"),
        ("Conv2D", {"T": "string"}, ValueError, "is DT_STRING, but must be one of"),
        ("Identity", {"T": "flaot32"}, ValueError, "did you mean 'float32'?"),
        ("Identity", {"T": float}, TypeError, "expected a DataType"),
        ("Identity", {"T": True}, TypeError, "expected a DataType"),
        ("Identity", {"T": Nd4jDataType.INT32}, ValueError, "of tensorflow.DataType"),
        ("Identity", {"T": DataType.DT_INVALID}, ValueError, "DT_INVALID"),
        ("LeakyRelu", {"alpha": "0.1"}, TypeError, "expected a number"),
        ("LeakyRelu", {"alpha": 1e39}, ValueError, "does not fit a float"),
        ("AddN", {"N": 0}, ValueError, "must be at least 1"),
        ("Placeholder", {"shape": [-2]}, ValueError, "-2 is not a size"),
        ("Placeholder", {"shape": 3}, TypeError, "expected a list"),
        ("Const", {"value": [1.0]}, TypeError, "a TensorProto or a NumPy array"),
        ("Const", {"dtype": "float32", "value": numpy.ones(1)}, ValueError, "is DT_DOUBLE"),
        ("If", {"then_branch": 1}, TypeError, "a function's name"),
        ("NoOp", {"_mixed": [1, "a"]}, TypeError, "give an AttrValue"),
        ("NoOp", {"_nested": [[1]]}, TypeError, "attr '_nested'"),
        ("NoOp", {1: 1}, TypeError, "the name of an attr"),
    ],
)
def test_a_wrong_name_or_value_is_refused(op, attrs, error, words):
    with pytest.raises(error, match=re.escape(words)):
        make_node(op, attrs=attrs)


@pytest.mark.parametrize(
    "value",
    [True, 3, 0.5, b"a", DataType.DT_INT8, [], [b"loc:@x"], [1, 0.5], [True], [DataType.DT_BOOL]],
)
def test_a_private_attr_is_typed_by_its_value(value):
    read = get_attr(make_node("NoOp", attrs={"_mine": value}), "_mine")
    assert (read, type(read)) == (value, type(value))


def test_output_shapes_are_shapes():
    node = make_node("NoOp", attrs={"_output_shapes": [[None], None]})
    shapes = [shape.to_dict() for shape in get_attr(node, "_output_shapes")]
    assert shapes == [{"dim": [{"size": "-1"}]}, {"unknownRank": True}]


def test_a_function_is_named_by_its_definition():
    node = make_node("PartitionedCall", attrs={"f": FunctionDef(signature=OpDef(name="body"))})
    assert get_attr(node, "f").name == "body"


def test_changing_a_default_changes_no_other_node():
    get_attr(NodeDef(op="Placeholder"), "shape").unknown_rank = False
    get_attr(NodeDef(op="Conv2D"), "dilations").clear()
    assert get_attr(NodeDef(op="Placeholder"), "shape").unknown_rank
    assert get_attr(NodeDef(op="Conv2D"), "dilations") == [1, 1, 1, 1]


def test_custom_ops_and_older_releases():
    op = OpDef(name="Mine", attr=[{"name": "k", "type": "int", "default_value": {"i": 7}}])
    for ops in (
        op,
        [op],
        OpList(op=[op]),
        OpList(op=[op]).to_pb2(google_class("tensorflow.OpList")),
    ):
        assert get_attr(make_node("Mine", ops=ops), "k", ops=ops) == 7
    assert get_attr(make_node("Mine", attrs={"k": 1}, ops=[op]), "k") == 1
    with pytest.raises(ValueError, match="MatMul has no attr 'grad_a'"):
        make_node("MatMul", attrs={"grad_a": True}, target="2.13")


@pytest.mark.parametrize(
    ("op", "name", "words"),
    [
        ("Conv2D", "strides", "Conv2D has no default for it"),
        ("Conv2D", "paddin", "did you mean 'padding'?"),
        ("Conv2D", "_class", "node 'n' has no attr '_class'"),
        ("Conv2D", "T", "stands for the attr 'U' of the function"),
        ("Mine", "k", "has no op 'Mine'"),
    ],
)
def test_get_attr_says_why_there_is_no_value(op, name, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        get_attr(NodeDef(name="n", op=op, attr={"T": AttrValue(placeholder="U")}), name)


def test_arguments_of_the_wrong_kind_are_refused():
    with pytest.raises(TypeError, match="expected a list, not set"):
        make_node("Sub", {"a", "b"})
    with pytest.raises(TypeError, match="a mapping of attrs"):
        make_node("Sub", attrs=[("T", "float32")])
    with pytest.raises(TypeError, match="an attr's name"):
        get_attr(make_node("Sub"), 0)
