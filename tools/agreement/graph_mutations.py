"""Ways to change a graph or a model's signatures: drop, rename, retype, rewire.

A mutation that finds nothing to change raises `IndexError`, from `choice`.
"""

from collections.abc import Callable, Iterator
from random import Random

from tfmodels.proto.tensorflow import (
    AttrValue,
    AttrValueListValue,
    GraphDef,
    NodeDef,
    SavedModel,
    TensorShapeProto,
    VersionDef,
)
from tools.agreement.tensor_mutations import TENSOR_MUTATIONS, change_shape, random_dtype

_NAMES = ["", "_x", "x y", "x:0", "^x", "a>B", "a>", "a>_b", ".1", "a//b/", "-a", "é", "fresh"]
_OPS = [
    "",
    "Identity",
    "AddV2",
    "Mul",
    "Neg",
    "NoOp",
    "Merge",
    "Inv",
    "BatchFFT",
    "Missing",
    "relu",
]
_DEVICES = [
    *("/cpu:0", "CPU:0", "cpu", "/device:CPU:*", "/device:GPU:1", "/", "//cpu:0", "/job:a-b"),
    *("/task:0/job:localhost", "/cpu:x", "/banana", "/job", "/device:CPU:0:0", "/replica:x"),
]
_SUFFIXES = ["", ":0", ":1", ":2", ":00", ":9", ":-1", ":x", ":", ":output", ":output:0", ":z:0"]


def _body(graph: GraphDef, random: Random) -> list[NodeDef]:
    """The nodes of the graph or of a function. Each node is as likely to be among them."""
    functions = graph.library.function if graph.library else []
    bodies = [graph.node, *(function.node_def for function in functions)]
    return random.choices(bodies, [len(body) for body in bodies])[0]


def _values(graph: GraphDef, random: Random) -> Iterator[AttrValue]:
    return (value for node in _body(graph, random) for value in node.attr.values())


def _reference(body: list[NodeDef], random: Random) -> str:
    """An input of some node, or a spelling that may or may not suit the body."""
    inputs = [name for node in body for name in node.input]
    name = random.choice(body).name
    spelled = [name + random.choice(_SUFFIXES), f"^{name}", name[:-1]]
    return random.choice(inputs if random.random() < 0.5 else spelled)


def drop_node(graph: GraphDef, random: Random) -> None:
    body = _body(graph, random)
    del body[random.randrange(len(body))]


def shuffle_nodes(graph: GraphDef, random: Random) -> None:
    random.shuffle(_body(graph, random))


def rename_node(graph: GraphDef, random: Random) -> None:
    body = _body(graph, random)
    random.choice(body).name = random.choice([random.choice(body).name, random.choice(_NAMES)])


def add_node(graph: GraphDef, random: Random) -> None:
    body = _body(graph, random)
    body.append(NodeDef(name=random.choice([random.choice(body).name, *_NAMES]), op="NoOp"))


def change_op(graph: GraphDef, random: Random) -> None:
    body = _body(graph, random)
    random.choice(body).op = random.choice([random.choice(body).op, random.choice(_OPS)])


def change_device(graph: GraphDef, random: Random) -> None:
    random.choice(_body(graph, random)).device = random.choice(_DEVICES)


def drop_input(graph: GraphDef, random: Random) -> None:
    inputs = random.choice([node.input for node in _body(graph, random) if node.input])
    del inputs[random.randrange(len(inputs))]


def add_input(graph: GraphDef, random: Random) -> None:
    body = _body(graph, random)
    inputs = random.choice(body).input
    name = random.choice([_reference(body, random), f"^{random.choice(body).name}"])
    inputs.insert(random.choice([0, len(inputs), len(inputs)]), name)


def rewire(graph: GraphDef, random: Random) -> None:
    body = _body(graph, random)
    inputs = random.choice([node.input for node in body if node.input])
    inputs[random.randrange(len(inputs))] = _reference(body, random)


def respell_input(graph: GraphDef, random: Random) -> None:
    inputs = random.choice([node.input for node in _body(graph, random) if node.input])
    slot = random.randrange(len(inputs))
    inputs[slot] = inputs[slot].rsplit(":", random.randint(1, 2))[0] + random.choice(_SUFFIXES)


def drop_attr(graph: GraphDef, random: Random) -> None:
    attrs = random.choice([node.attr for node in _body(graph, random) if node.attr])
    value = attrs.pop(random.choice(sorted(attrs)))
    if random.random() < 0.3:
        attrs[random.choice(["other", "_other"])] = value


def replace_attr(graph: GraphDef, random: Random) -> None:
    attrs = random.choice([node.attr for node in _body(graph, random) if node.attr])
    attrs[random.choice(sorted(attrs))] = random.choice(
        [
            AttrValue(),
            AttrValue(i=1),
            AttrValue(s=b"SAME"),
            AttrValue(b=True),
            AttrValue(placeholder="T"),
            AttrValue(list=AttrValueListValue()),
            AttrValue(list=AttrValueListValue(i=[1], s=[b"x"])),
        ]
    )


def retype_attr(graph: GraphDef, random: Random) -> None:
    values = _values(graph, random)
    value = random.choice([one for one in values if one.type or (one.list and one.list.type)])
    if value.list:
        kept = value.list.type[: random.choice([-1, len(value.list.type)])]
        value.list.type = [*kept, random_dtype(random)][: random.choice([-1, len(kept) + 1])]
    else:
        value.type = random_dtype(random)


def change_scalar_attr(graph: GraphDef, random: Random) -> None:
    value = random.choice([one for one in _values(graph, random) if one.s or one.i is not None])
    if value.s:
        value.s = random.choice([b"", b"VALID", b"same", b"NHWC"])
    else:
        value.i = random.choice([-1, 0, 1, 2, 3, 4])


def change_shape_attr(graph: GraphDef, random: Random) -> None:
    values = list(_values(graph, random))
    value = random.choice([one for one in values if one.shape or (one.list and one.list.shape)])
    if value.shape:
        change_shape(value.shape, random)
    elif value.list and random.random() < 0.6:
        change_shape(random.choice(value.list.shape), random)
    elif value.list:
        value.list.shape = random.choice([value.list.shape[1:], value.list.shape * 2])


def change_constant(graph: GraphDef, random: Random) -> None:
    tensor = random.choice([value.tensor for value in _values(graph, random) if value.tensor])
    random.choice(TENSOR_MUTATIONS)(tensor, random)


def colocate(graph: GraphDef, random: Random) -> None:
    body = _body(graph, random)
    group = random.choice([f"loc:@{random.choice(body).name}", "loc:@gone", "gone"])
    random.choice(body).attr["_class"] = AttrValue(list=AttrValueListValue(s=[group.encode()]))


def change_versions(graph: GraphDef, random: Random) -> None:
    graph.versions = graph.versions or VersionDef()
    field = random.choice(["producer", "min_consumer"])
    setattr(graph.versions, field, random.choice([-1, 0, 30, 2474, 2475, 9999]))


def change_library(graph: GraphDef, random: Random) -> None:
    functions = graph.library.function if graph.library else []
    function = random.choice(functions)
    match random.randrange(4):
        case 0:
            functions.remove(function)
        case 1 if function.signature:
            function.signature.name = random.choice(["other", "Sqrt", ""])
        case 2:
            functions.append(function)
        case _:
            functions.append(twin := function.parse(bytes(function)))
            twin.node_def = random.choice([twin.node_def[::-1], twin.node_def[1:]])


def change_function(graph: GraphDef, random: Random) -> None:
    function = random.choice(graph.library.function if graph.library else [])
    assert function.signature
    args = random.choice([function.signature.input_arg, function.signature.output_arg])
    match random.randrange(7):
        case 0:
            args.remove(random.choice(args))
        case 1:
            random.choice(args).type = random_dtype(random)
        case 2:
            random.choice(args).name = random.choice([random.choice(args).name, "other"])
        case 3:
            del function.ret[random.choice(sorted(function.ret))]
        case 4:
            function.control_ret["other"] = random.choice(
                ["gone", random.choice(function.node_def).name]
            )
        case _:
            key = random.choice([*sorted(function.ret), "other"])
            function.ret[key] = _reference(function.node_def, random)


def change_signature(model: SavedModel, random: Random) -> None:
    (signature,) = model.meta_graphs[0].signature_def.values()
    infos = random.choice([signature.inputs, signature.outputs])
    info = infos[random.choice(sorted(infos))]
    match random.randrange(6):
        case 0:
            info.name = random.choice([None, "", "gone:0"])
        case 1:
            info.name = (info.name or "").partition(":")[0] + random.choice(_SUFFIXES)
        case 2:
            info.dtype = random_dtype(random)
        case 3:
            info.tensor_shape = random.choice([None, TensorShapeProto(unknown_rank=True)])
        case _ if info.tensor_shape:
            change_shape(info.tensor_shape, random)


GRAPH_MUTATIONS: list[Callable[[GraphDef, Random], None]] = [
    *(drop_node, shuffle_nodes, rename_node, add_node, change_op, change_device),
    *(drop_input, add_input, rewire, respell_input),
    *(drop_attr, replace_attr, retype_attr, change_scalar_attr, change_shape_attr),
    *(change_constant, colocate, change_versions, change_library, change_function),
]
MODEL_MUTATIONS: list[Callable[[SavedModel, Random], None]] = [change_signature]
