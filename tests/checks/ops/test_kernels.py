"""`kernels`: whether a build can run each node."""

import pytest

from tests.checks.case import FLOAT, INT, node, summary
from tests.checks.rules.graph_cases import called, function
from tests.reference_data import SHARED, corpus, needs_shared
from tfmodels import check, load, loads


def kernel(op, device="CPU", more="", **constraints):
    listed = " ".join(
        f'constraint {{ name: "{name}" allowed_values {{ list {{ {values} }} }} }}'
        for name, values in constraints.items()
    )
    return f'kernel {{ op: "{op}" device_type: "{device}" {more} {listed} }}'


KERNELS = loads(
    kernel("Placeholder", "DEFAULT")
    + kernel("Neg", T=FLOAT)
    + kernel("Neg", T="type: DT_DOUBLE")
    + kernel("Neg", "GPU", T="type: DT_HALF")
    + kernel("Neg", more='label: "fast"', T=INT)
    + kernel("IdentityN", T="type: [DT_FLOAT, DT_INT32]")
    + kernel("Shape", out_type="type: DT_INT64")
    + kernel("BiasAdd", data_format='s: "NCHW"')
    + kernel("Abs", T=f"{FLOAT} f: 1")
    + kernel("Exp", U=FLOAT)
    + kernel("Mine", T=FLOAT),
    "KernelList",
    format="text",
)


def no_kernel(text, type="GraphDef"):
    found = check(loads(text, type, format="text"), kernels=KERNELS)
    return [finding for finding in found if finding.rule == "no-kernel"]


@pytest.mark.parametrize(
    ("op", "values", "fits"),
    [
        ("Neg", {"T": FLOAT}, True),
        ("Neg", {"T": INT}, False),
        ("Neg", {"T": INT, "_kernel": 's: "fast"'}, True),
        ("Neg", {"T": FLOAT, "_kernel": 's: "fast"'}, False),
        ("Neg", {"T": "type: DT_HALF"}, True),
        ("Neg", {"T": "type: DT_HALF", "device": "/cpu:0"}, False),
        ("Neg", {"T": FLOAT, "device": "/job:gpu/device:CPU:*"}, True),
        ("Neg", {"T": FLOAT, "device": "/job:w/task:1"}, True),
        ("Neg", {"T": FLOAT, "device": "/device:*:0"}, True),
        ("Neg", {"T": FLOAT, "device": "GPU:0"}, False),
        ("Neg", {}, True),
        ("Placeholder", {"dtype": FLOAT, "device": "/device:TPU:0"}, True),
        ("IdentityN", {"T": "list { type: [DT_INT32, DT_FLOAT] }"}, True),
        ("IdentityN", {"T": "list { type: [DT_INT32, DT_BOOL] }"}, False),
        ("Shape", {"T": FLOAT}, False),
        ("Shape", {"T": FLOAT, "out_type": "type: DT_INT64"}, True),
        ("BiasAdd", {"T": FLOAT}, False),
        ("BiasAdd", {"T": FLOAT, "data_format": 's: "NCHW"'}, True),
        ("Abs", {"T": FLOAT}, True),
        ("Exp", {"T": FLOAT}, False),
        ("Mine", {"T": FLOAT}, True),
        ("Mine", {"T": INT}, False),
        ("NoOp", {}, False),
    ],
)
def test_a_node_needs_a_kernel_that_fits(op, values, fits):
    assert summary(no_kernel(node("n", op, **values))) == (
        () if fits else ("error no-kernel /node/0",)
    )


def test_the_finding_lists_what_is_registered():
    (finding,) = no_kernel(node("n", "Neg", T=INT, device="/gpu:0"))
    assert finding.message == (
        "node 'n': no kernel of 'Neg' fits the device type 'GPU', T=DT_INT32; registered: "
        "'GPU' T=DT_HALF, 'CPU' T=[DT_FLOAT, DT_DOUBLE], 'CPU' label 'fast' T=DT_INT32"
    )


def test_a_call_needs_no_kernel_but_the_functions_nodes_do():
    assert no_kernel(called(function())) == []
    found = no_kernel(called(function()).replace("Neg", "Sin"))
    assert summary(found) == ("error no-kernel /library/function/0/nodeDef/0",)


def test_the_finding_names_a_constrained_attr_that_the_op_lacks():
    (finding,) = no_kernel(node("n", "Exp", T=FLOAT))
    assert "fits a node without the attr 'U'" in finding.message


@pytest.mark.parametrize(("exported", "severity"), [("f", "error"), ("other", "warning")])
def test_a_saved_function_needs_kernels_only_if_it_can_be_called(exported, severity):
    """Keras saves a GPU version of each LSTM, which nothing calls."""
    objects = f'object_graph_def {{ concrete_functions {{ key: "{exported}" value {{}} }} }}'
    text = f"graph_def {{ library {{ {function().replace('Neg', 'Sin')} }} }} {objects}"
    assert [one.severity for one in no_kernel(text, "MetaGraphDef")] == [severity]


def test_an_eager_operation_is_matched_by_its_inferred_attrs():
    text = 'name: "Neg" op_inputs { tensor { dtype: DT_%s } }'
    assert no_kernel(text % "FLOAT", "tensorflow.eager.Operation") == []
    assert len(no_kernel(text % "INT64", "tensorflow.eager.Operation")) == 1


def test_an_empty_list_fits_nothing_and_another_type_is_refused():
    graph = loads(node("n", "NoOp"), "GraphDef", format="text")
    assert summary(check(graph, kernels=[])) == ("error no-kernel /node/0",)
    with pytest.raises(TypeError, match="KernelList"):
        check(graph, kernels=graph)


@needs_shared
def test_tensorflows_own_kernels_run_the_models_that_it_wrote():
    kernels = load(corpus("registry/kernels_all.pb"), "KernelList")
    for folder in (SHARED / "loading" / "models").iterdir():
        found = check(load(folder, "SavedModel"), kernels=kernels, disable=["python-callback"])
        rules = [one.rule for one in found]
        # The list is that of a CPU build, and FFTND runs only on a GPU.
        assert rules == (["no-kernel"] if folder.name == "fftnd" else [])
