"""What a graph asks of its server. tests/with_tensorflow/test_placement.py runs such models."""

from tests.checks.case import FLOAT, attrs, cases, node
from tests.checks.rules.graph_cases import FLOATS, A, neg
from tests.checks.rules.saved_model_cases import SERVE, signature

BYTES = "type: DT_INT8"
ROUND = node("b", "Placeholder", dtype=BYTES) + node("r", "Round", "b", T=BYTES)
FIRST = "/metaGraphs/0/graphDef"
INSIDE = "/library/function/0/nodeDef/0"


def bucketize(source="a", field="node"):
    return node("n", "BoostedTreesBucketize", source, source, field=field, num_features="i: 1")


def calling(body, result="x", more="", **call):
    """A graph that calls a function, whose result needs the node `n` if `result` names it."""
    sides = 'input_arg { name: "x" type: DT_FLOAT } output_arg { name: "y" type: DT_FLOAT }'
    function = f'signature {{ name: "f" {sides} }} {body} ret {{ key: "y" value: "{result}" }}'
    f = 'func { name: "f" }'
    caller = node("c", "PartitionedCall", "a", Tin=FLOATS, Tout=FLOATS, f=f, **call)
    return f"{A} {caller} library {{ function {{ {function} {more} }} }}"


def module(version=9, platform="CPU", content="", **more):
    lists = dict.fromkeys(("Tin", "Tout", "Sout"), "list {}")
    given = {"version": f"i: {version}", "module": f's: "{content}"'}
    platforms = f'list {{ s: "{platform}" }}'
    return node("m", "XlaCallModule", **lists, **given, platforms=platforms, **more)


def stablehlo(version, op):
    return rf"ML\357R\rStableHLO_v{version}\000vhlo\000{op}\000"


def served(graph):
    called = signature("s", "a:0", feed="a:0")
    return f"meta_graphs {{ {SERVE} graph_def {{ {graph} }} {called} }}"


def pinned_inside(device, more=""):
    return served(calling(neg("n", "x", field="node_def", device=device), "n:y:0", more))


BODY = bucketize("x", "node_def")
NEEDED = 'control_ret { key: "n" value: "n" }'
PLACEMENT_CASES = cases(
    "tensorflow.GraphDef",
    {
        "op with no CPU kernel": [A + bucketize(), "warning no-kernel /node/1"],
        "dtype with no CPU kernel": [ROUND, "warning no-kernel /node/1"],
        "layout with no CPU kernel": [
            A + node("d", "DepthToSpace", "a", T=FLOAT, block_size="i: 2", data_format='s: "NCHW"'),
            "warning no-kernel /node/1",
        ],
        "op that is rewritten": [
            A + node("s", "AccumulateNV2", "a", N="i: 1", T=FLOAT, shape="shape {}")
        ],
        "no kernel in a function": [calling(BODY, more=NEEDED), f"warning no-kernel {INSIDE}"],
        "no kernel for a node that is pruned": [calling(BODY)],
        "no kernel in a compiled call": [calling(BODY, more=NEEDED, _XlaMustCompile="b: true")],
        "no kernel in a compiled function": [
            calling(BODY, more=NEEDED + attrs(_XlaMustCompile="b: true"))
        ],
        "a pin outside a SavedModel": [A + neg("n", "a", device="/gpu:0")],
        "module for a GPU": [
            module(platform="CUDA"),
            "warning module-platform /node/0/attr/platforms",
        ],
        "module that does not ask": [
            module(platform="CUDA", disabled_checks='list { s: "platform" }')
        ],
        "newer StableHLO with known ops": [module(content=stablehlo("9.0.0", "add_v1"))],
        "newer StableHLO with a new op": [
            module(content=stablehlo("9.0.0", "add_v9")),
            "warning module-version /node/0/attr/module",
        ],
        "module of the future": [module(99), "warning module-version /node/0/attr/version"],
    },
)
PLACEMENT_CASES += cases(
    "tensorflow.GraphDef",
    {
        "module that the target reads": [module(content=stablehlo("0.9.0", "tanh_v1"))],
        "newer call": [module(10), "error module-version /node/0/attr/version"],
        "older call": [module(3), "error module-version /node/0/attr/version"],
        "newer op": [
            module(content=stablehlo("1.15.0", "tanh_v2")),
            "error module-version /node/0/attr/module",
        ],
        "newer StableHLO with old ops": [
            module(content=stablehlo("1.15.0", "add_v1")),
            "warning module-version /node/0/attr/module",
        ],
    },
    target="2.17",
)
PLACEMENT_CASES += cases(
    "tensorflow.GraphDef", {"kernel of an old release": [A + bucketize()]}, target="2.4"
)
PLACEMENT_CASES += cases(
    "tensorflow.NodeDef",
    {"no kernel in the target": [bucketize()[6:-2], "warning no-kernel"]},
    target="2.22",
)
ROUNDING = f'name: "Round" op_inputs {{ tensor {{ dtype: DT_INT8 }} }} {attrs("attrs", T=BYTES)}'
PLACEMENT_CASES += cases(
    "tensorflow.eager.Operation",
    {
        "no CPU kernel": [ROUNDING, "warning no-kernel"],
        "meant for a GPU": [f'{ROUNDING} device: "/device:GPU:0"'],
    },
)
PLACEMENT_CASES += cases(
    "tensorflow.SavedModel",
    {
        **{
            f"pinned to {device}": [served(A + neg("n", "a", device=device))]
            for device in ("/cpu:0", "/device:CPU:*", "/job:localhost/replica:0/task:0")
        },
        **{
            f"pinned to {device}": [
                served(A + neg("n", "a", device=device)),
                f"warning pinned-device {FIRST}/node/1/device",
            ]
            for device in ("/gpu:0", "/device:CPU:1", "/job:ps/device:CPU:0", "/task:1")
        },
        "a function's wish for a GPU": [pinned_inside("/gpu:0")],
        "a GPU in a function that is not inlined": [
            pinned_inside("/gpu:0", attrs(_noinline="b: true")),
            f"warning pinned-device {FIRST}{INSIDE}/device",
        ],
        "a function's task": [
            pinned_inside("/job:worker"),
            f"warning pinned-device {FIRST}{INSIDE}/device",
        ],
    },
)
