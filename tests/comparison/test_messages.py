"""`diff` on messages."""

import math
import struct
import sys

import pytest

import tfmodels
from tests.reference_data import READABLE, corpus
from tfmodels import GraphDef, KernelDef, NodeDef, TensorProto
from tfmodels.proto.tensorflow import MetaGraphDef, SavedModel


def changes(old, new, **options):
    return [(each.kind, each.path) for each in tfmodels.diff(old, new, **options)]


def graph(*nodes):
    return GraphDef(node=[{"name": name, "op": op} for name, op in nodes])


def shape(*sizes):
    return {"dim": [{"size": size} for size in sizes]}


def test_nodes_are_matched_by_name():
    old = graph(("a", "NoOp"), ("b/c", "Neg"), ("d", "Abs"))
    assert changes(old, GraphDef(node=old.node[::-1])) == []
    assert changes(old, graph(("e", "Abs"), ("b/c", "Abs"), ("a", "NoOp"))) == [
        ("changed", "/node/b~1c/op"),
        ("removed", "/node/d"),
        ("added", "/node/e"),
    ]


def test_a_name_that_stands_twice_loses_nothing():
    old = graph(("a", "NoOp"), ("a#2", "Neg"))
    assert changes(old, graph(("a", "NoOp"), ("a#2", "Neg"), ("a", "Abs"))) == [
        ("added", "/node/a#3")
    ]


def test_functions_and_their_nodes_are_matched_by_name():
    def library(*functions):
        listed = [{"signature": {"name": name}, "node_def": body.node} for name, body in functions]
        return GraphDef(library={"function": listed})

    old = library(("f_1", graph(("a", "Neg"), ("b", "Abs"))), ("g_1", graph()))
    new = library(("g_2", graph()), ("f_1", graph(("b", "Abs"), ("a", "Abs"))))
    assert changes(old, new) == [
        ("changed", "/library/function/f_1/nodeDef/a/op"),
        ("removed", "/library/function/g_1"),
        ("added", "/library/function/g_2"),
    ]


def test_one_item_put_into_a_list_is_one_change():
    links = [{"device_id": number} for number in range(5)]
    old, new = (tfmodels.DeviceLocality(links={"link": each}) for each in (links[1:], links))
    assert changes(old, new) == [("added", "/links/link/0")]


@pytest.mark.parametrize(
    ("old", "new", "summary"),
    [
        ({"f": 0.1}, {"f": 0.2}, "0.1 -> 0.2"),
        ({"f": 0.0}, {"f": -0.0}, "0.0 -> -0.0"),
        ({"type": "DT_FLOAT"}, {"type": "DT_HALF"}, "DT_FLOAT -> DT_HALF"),
        ({"s": b"SAME"}, {"s": b"\xff" * 500}, "'SAME' -> 500 bytes"),
        ({"shape": shape(1)}, {"shape": {"unknown_rank": True}}, "[1] -> unknown rank"),
        ({"f": math.nan}, {"f": math.nan}, None),
    ],
)
def test_values_are_shown_in_short(old, new, summary):
    found = tfmodels.diff(tfmodels.AttrValue(**old), tfmodels.AttrValue(**new))
    assert [each.summary for each in found] == ([summary] if summary else [])


def test_unknown_fields_count():
    assert changes(KernelDef(), KernelDef.parse(b"\x78\x01")) == [("changed", "")]


def test_an_any_is_opened():
    def packed(op):
        payload = {"@type": "type.googleapis.com/tensorflow.NodeDef", "op": op}
        return MetaGraphDef.model_validate({"metaInfoDef": {"anyInfo": payload}})

    assert changes(packed("Neg"), packed("Abs")) == [("changed", "/metaInfoDef/anyInfo/value/op")]


def test_two_types_cannot_be_compared():
    with pytest.raises(ValueError, match="NodeDef"):
        tfmodels.diff(KernelDef(), NodeDef())


class TestTensors:
    @pytest.fixture(autouse=True)
    def numpy(self):
        pytest.importorskip("numpy")

    def tensor(self, size=3, **fields):
        return TensorProto(**{"dtype": "DT_FLOAT", "tensor_shape": shape(size), **fields})

    def summaries(self, old, new):
        return [each.summary for each in tfmodels.diff(old, new)]

    def test_the_encoding_does_not_count(self):
        raw = self.tensor(tensor_content=struct.pack("<3f", 1, math.nan, math.nan))
        assert self.summaries(raw, self.tensor(float_val=[1, math.nan])) == []
        assert self.summaries(self.tensor(), self.tensor(float_val=[0, 0, 0])) == []

    def test_values_are_summarised(self):
        old, new = self.tensor(float_val=[1, 2, 3]), self.tensor(float_val=[1, 2.5, 1])
        assert self.summaries(old, new) == ["DT_FLOAT [3]: 2 of 3 values changed, by at most 2"]
        assert self.summaries(old, self.tensor(4)) == ["DT_FLOAT [3] -> DT_FLOAT [4]"]

    @pytest.mark.parametrize(
        ("dtype", "field", "old", "new"),
        [
            ("DT_STRING", "string_val", [b"a", b"b"], [b"a", b"c", b"b"]),
            ("DT_BOOL", "bool_val", [True], [False, True]),
            ("DT_BFLOAT16", "half_val", [16256], [0, 16256]),
            ("DT_INT4", "int_val", [1], [-1, 1]),
            ("DT_COMPLEX64", "scomplex_val", [1, 1], [1, 2, 1, 1]),
            ("DT_INT64", "int64_val", [2**62], [2**62 + 1, 2**62]),
        ],
    )
    def test_every_kind_of_dtype(self, dtype, field, old, new):
        pair = (self.tensor(dtype=dtype, **{field: each}) for each in (old, new))
        (summary,) = self.summaries(*pair)
        assert "1 of 3 values changed" in summary

    def test_a_repeated_value_is_not_expanded(self):
        old, new = (self.tensor(10**15, float_val=each) for each in ([1, 2], [1, 3]))
        assert "999,999,999,999,999 of" in self.summaries(old, new)[0]

    def test_a_bad_tensor_is_compared_by_its_fields(self):
        assert changes(self.tensor(tensor_content=b"a"), self.tensor(tensor_content=b"b")) == [
            ("changed", "/tensorContent")
        ]

    def test_without_numpy_no_change_is_lost(self, monkeypatch):
        monkeypatch.setitem(sys.modules, "numpy", None)
        assert self.summaries(self.tensor(), self.tensor()) == []
        assert "numpy" in self.summaries(self.tensor(), self.tensor(float_val=[1]))[0]


def info(*sizes, **fields):
    return {"name": "t:0", "dtype": "DT_FLOAT", "tensor_shape": shape(*sizes), **fields}


def model(key="serving_default", tags=("serve",), **fields):
    signature = {"inputs": {"x": info(-1, 4)}, "outputs": {"y": info(-1, 2)}, **fields}
    graph = {"meta_info_def": {"tags": list(tags)}, "signature_def": {key: signature}}
    return SavedModel(meta_graphs=[graph])


@pytest.mark.parametrize(
    ("new", "is_breaking"),
    [
        (model(key="other"), True),
        (model(tags=["train"]), True),
        (model(method_name="tensorflow/serving/regress"), True),
        (model(inputs={}), True),
        (model(inputs={"x": info(-1, 5)}), True),
        (model(inputs={"x": info(-1, 4, dtype="DT_HALF")}), True),
        (model(inputs={"x": info(-1, 4, name="other:0")}), False),
        (model(inputs={"x": info(-1, 4, name=None, coo_sparse={})}), True),
        (model(inputs={"x": info(-1, 4), "k": info()}), True),
        (model(inputs={"x": info(-1, 4), "k": info()}, defaults={"k": {"dtype": 1}}), False),
        (model(outputs={}), True),
        (model(outputs={"y": info(-1, 2), "z": info()}), False),
        (model(outputs={"y": info(-1, 2, name="t:1")}), False),
        (model(outputs={"y": info(-1, 2, dtype="DT_HALF")}), True),
        (model(outputs={"y": info(-1, -1)}), True),
        (model(outputs={"y": info(1, 2)}), False),
    ],
)
def test_what_breaks_a_caller(new, is_breaking):
    assert tfmodels.diff(model(), new)[0].breaking == is_breaking


def test_the_init_op_has_no_callers():
    old = model(key="__saved_model_init_op")
    for new in (model(), model(key="__saved_model_init_op", outputs={})):
        assert {each.breaking for each in tfmodels.diff(old, new)} == {False}


def test_a_size_far_down_a_shape_breaks_too():
    old, new = (model(inputs={"x": info(*[1] * 9, size)}) for size in (2, 3))
    assert [each.breaking for each in tfmodels.diff(old, new)] == [True]


SMALL_TEXTS = [
    row
    for row in READABLE
    if row["format"] == "text" and corpus(row["path"]).stat().st_size < 100_000
]


@pytest.mark.parametrize("row", SMALL_TEXTS, ids=lambda row: row["path"])
def test_a_message_equals_its_binary_form(row, tmp_path):
    path = corpus(row["path"])
    tfmodels.dump(tfmodels.load(path, row["type"]), tmp_path / "copy.pb")
    assert changes(path, tmp_path / "copy.pb", type=row["type"]) == []


def test_tensors_that_differ_only_in_their_version_number():
    old, new = (
        tfmodels.TensorProto(dtype="DT_INT32", int_val=[1], version_number=n) for n in (0, 1)
    )
    assert [each.path for each in tfmodels.diff(old, new)] == ["/versionNumber"]
