"""Small models, written by hand: signatures, and graphs that parse Examples."""

from tfmodels.proto.tensorflow import MetaGraphDef

KINDS = {"float": "DT_FLOAT", "int": "DT_INT64", "bytes": "DT_STRING"}


def shape(sizes):
    return {"unknown_rank": True} if sizes is None else {"dim": [{"size": it} for it in sizes]}


def info(sizes, dtype="DT_FLOAT", name="x:0"):
    return {"name": name, "dtype": dtype, "tensor_shape": shape(sizes)}


def model(inputs, outputs=None, name="serving_default"):
    """With one node, so that its graph is not missing."""
    signature = {"inputs": inputs, "outputs": outputs or {"y": info([-1])}}
    return MetaGraphDef(
        signature_def={name: signature}, graph_def={"node": [{"name": "x", "op": "Placeholder"}]}
    )


def constant(name, dtype, size, **values):
    tensor = {"dtype": dtype, "tensor_shape": shape([size]), **values}
    return {"name": name, "op": "Const", "attr": {"value": {"tensor": tensor}}}


def parser(method="classify", **features):
    """Each feature is its kind, its shape, and whether it is required."""
    keys = [name.encode() for name in features]
    types = [KINDS[kind] for kind, _, _ in features.values()]
    defaults = [
        constant(f"default_{name}", KINDS[kind], 0 if is_required else 1)
        for name, (kind, _, is_required) in features.items()
    ]
    parse = {
        "name": "parse",
        "op": "ParseExampleV2",
        "input": ["in", "none", "none", "keys", "none", *(each["name"] for each in defaults)],
        "attr": {
            "Tdense": {"list": {"type": types}},
            "dense_shapes": {"list": {"shape": [shape(it) for _, it, _ in features.values()]}},
        },
    }
    nodes = [
        {"name": "in", "op": "Placeholder"},
        constant("none", "DT_STRING", 0),
        constant("keys", "DT_STRING", len(keys), string_val=keys),
        *defaults,
        parse,
    ]
    key, sizes = ("outputs", [-1]) if method == "regress" else ("scores", [-1, 2])
    signature = {
        "inputs": {"inputs": info([-1], "DT_STRING", "in:0")},
        "outputs": {key: info(sizes, name="parse:0")},
        "method_name": f"tensorflow/serving/{method}",
    }
    return MetaGraphDef(graph_def={"node": nodes}, signature_def={"serving_default": signature})


DENSE = model({"features": info([-1, 4])})
MIXED = model(
    {
        "age": info([-1], "DT_UINT8"),
        "name": info([-1], "DT_STRING"),
        "ids": info([-1, -1], "DT_INT64"),
    },
    {"label": info([-1], "DT_STRING"), "raw_bytes": info([-1], "DT_STRING")},
)
FEATURES = {"age": ("float", [], True), "box": ("int", [2], True), "city": ("bytes", [], False)}
CLASSIFIER, REGRESSOR, PARSER = (
    parser(it, **FEATURES) for it in ("classify", "regress", "predict")
)
