"""Tracing in broken graphs, and what `diff` makes of features. Real exports need TensorFlow."""

import pytest

import tfmodels
from tests.contracts.building import CLASSIFIER, FEATURES, info, model, parser
from tfmodels.proto.tensorflow import FunctionDef, FunctionDefLibrary, NodeDef


def node(graph, name):
    return next(each for each in graph.graph_def.node if each.name == name)


def call(name, function):
    return NodeDef(name=name, op="PartitionedCall", attr={"f": {"func": {"name": function}}})


def loop_of_identities(graph):
    graph.graph_def.node.append(NodeDef(name="loop", op="Identity", input=["loop"]))
    node(graph, "parse").input[0] = "loop"


def recursion(graph):
    body = [call("a", "f"), call("b", "f"), NodeDef(name="parse", op="ParseExampleV2")]
    function = FunctionDef(signature={"name": "f"}, node_def=body)
    graph.graph_def.library = FunctionDefLibrary(function=[function])
    graph.graph_def.node.append(call("call", "f"))
    node(graph, "parse").input.append("^call")


@pytest.mark.parametrize(
    "damage",
    [
        loop_of_identities,
        recursion,
        lambda graph: node(graph, "parse").input.clear(),
        lambda graph: node(graph, "parse").attr.pop("dense_shapes"),
        lambda graph: setattr(node(graph, "parse"), "op", "CustomParser"),
        lambda graph: setattr(node(graph, "keys"), "op", "Placeholder"),
        lambda graph: node(graph, "keys").attr["value"].tensor.string_val.insert(0, b"\xff"),
        lambda graph: setattr(graph, "graph_def", None),
    ],
)
def test_what_cannot_be_traced_is_unchecked_and_refuses_nothing(damage, monkeypatch):
    monkeypatch.setattr("tfmodels.contracts.flow._MOST_STEPS", 5000)
    graph = CLASSIFIER.model_copy(deep=True)
    damage(graph)
    contract = tfmodels.contract_for(graph)
    report = tfmodels.validate('{"examples": [{"any": 1}]}', model=graph)
    assert (contract.features, report.findings) == ({}, [])
    assert report.unchecked == contract.unchecked != []
    row = contract.Instance(any=b"\xff")
    assert contract.Request(examples=[row]).model_dump() == {"examples": [{"any": {"b64": "/w=="}}]}


@pytest.mark.parametrize(
    ("changes", "is_breaking"),
    [
        ({"age": ("int", [], True)}, True),
        ({"box": ("int", [3], True)}, True),
        ({"city": ("bytes", [], True)}, True),
        ({"new": ("int", [], True)}, True),
        ({"box": ("int", [-1, 4], False)}, True),
        ({"new": ("int", [], False)}, False),
        ({"age": ("float", [1], False)}, False),
        ({"box": ("int", [-1], False)}, False),
    ],
)
def test_diff_knows_which_features_break_callers(changes, is_breaking):
    found = tfmodels.diff(CLASSIFIER, parser(**FEATURES | changes))
    assert [(it.path, it.breaking) for it in found if "signatureDef" in it.path] == [
        (f"/signatureDef/serving_default/features/{name}", is_breaking) for name in changes
    ]


def test_an_input_that_is_no_longer_parsed_breaks_callers():
    old = parser("predict", **FEATURES)
    node(new := old.model_copy(deep=True), "parse").op = "StringToNumber"
    (breaking,) = [it for it in tfmodels.diff(old, new) if it.breaking]
    assert "no longer parsed" in breaking.summary


@pytest.mark.parametrize(
    ("old", "new", "is_breaking"),
    [
        ([-1, 128], [-1, -1], False),
        ([1, 128], None, False),
        ([-1, -1], [-1, 128], True),
        (None, [-1], True),
        ([-1], [-1, -1], True),
    ],
)
def test_an_input_may_widen(old, new, is_breaking):
    (found,) = tfmodels.diff(model({"x": info(old)}), model({"x": info(new)}))
    assert found.breaking == is_breaking


def two_parsers(first, second):
    """The inputs `inputs` and `other`, each parsed with features of its own."""
    graph, other = parser("predict", **first), parser("predict", **second)
    for each in other.graph_def.node:
        each.name, each.input = f"other_{each.name}", [f"other_{name}" for name in each.input]
    graph.graph_def.node.extend(other.graph_def.node)
    signature = graph.signature_def["serving_default"]
    signature.inputs = {**signature.inputs, "other": info([-1], "DT_STRING", "other_in:0")}
    signature.outputs = {**signature.outputs, "more": info([-1], name="other_parse:0")}
    return graph


def test_each_input_has_features_of_its_own():
    floats, integers = {"x": ("float", [], True)}, {"x": ("int", [], True)}
    old, new = two_parsers(floats, floats), two_parsers(integers, floats)
    assert [it.path for it in tfmodels.diff(old, new) if it.breaking] == [
        "/signatureDef/serving_default/features/inputs/x"
    ]
    assert tfmodels.contract_for(old).unchecked == []
    assert "'x' in different ways" in tfmodels.contract_for(new).unchecked[0]
