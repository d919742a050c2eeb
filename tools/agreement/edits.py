"""What tools and people do to an export's saver, init op and collections.

Each edit raises `LookupError` or `AttributeError` if the model has nothing that it applies to.
"""

from collections.abc import Callable
from random import Random
from typing import Any

from tfmodels.checks.rules.dataflow import node_name
from tfmodels.checks.rules.runs import ASSETS_COLLECTION, INIT_SIGNATURE

_MAIN_OP = "saved_model_main_op"


def _some_name(graph: Any, random: Random, *ops: str) -> str:
    return str(random.choice([node.name for node in graph.graph_def.node if node.op in ops]))


def _respelled(name: str, random: Random) -> str:
    node = node_name(name)
    return random.choice([node, f"{node}:0", f"{node}:1", f"^{node}", "gone:0", ""])


def _some_signature(graph: Any, random: Random) -> Any:
    return graph.signature_def[random.choice(sorted(graph.signature_def.keys() - {INIT_SIGNATURE}))]


def drop_saver(graph: Any, random: Random) -> None:
    graph.saver_def = None


def respell_filename(graph: Any, random: Random) -> None:
    saver = graph.saver_def
    saver.filename_tensor_name = _respelled(saver.filename_tensor_name, random)


def respell_restore_op(graph: Any, random: Random) -> None:
    graph.saver_def.restore_op_name = _respelled(graph.saver_def.restore_op_name, random)


def other_filename(graph: Any, random: Random) -> None:
    name = _some_name(graph, random, "Const", "Placeholder", "PlaceholderWithDefault")
    graph.saver_def.filename_tensor_name = f"{name}:0"


def other_restore_op(graph: Any, random: Random) -> None:
    graph.saver_def.restore_op_name = _some_name(graph, random, "NoOp", "StatefulPartitionedCall")


def drop_control_input(graph: Any, random: Random) -> None:
    """Restore ops and init ops are groups of control inputs."""
    node = random.choice([one for one in graph.graph_def.node if one.op == "NoOp" and one.input])
    node.input.remove(random.choice(node.input))


def drop_init_op(graph: Any, random: Random) -> None:
    graph.signature_def.pop(INIT_SIGNATURE, None)
    graph.collection_def.pop(_MAIN_OP, None)


def drop_init_signature(graph: Any, random: Random) -> None:
    del graph.signature_def[INIT_SIGNATURE]


def change_init_signature(graph: Any, random: Random) -> None:
    outputs = graph.signature_def[INIT_SIGNATURE].outputs
    info = outputs[INIT_SIGNATURE]
    match random.randrange(3):
        case 0:
            outputs["init"] = outputs.pop(INIT_SIGNATURE)
        case 1:
            info.name = _respelled(info.name, random)
        case _:
            info.name = _some_name(graph, random, "NoOp", "StatefulPartitionedCall")


def change_main_op(graph: Any, random: Random) -> None:
    names = graph.collection_def[_MAIN_OP].node_list.value
    other = _some_name(graph, random, "NoOp", "Placeholder", "StatefulPartitionedCall")
    names[:] = random.choice([[], [*names, other], [other], [_respelled(names[0], random)]])


def rename_main_op(graph: Any, random: Random) -> None:
    key = random.choice(["legacy_init_op", "main_op"])
    graph.collection_def[key] = graph.collection_def.pop(_MAIN_OP)


def drop_collection(graph: Any, random: Random) -> None:
    del graph.collection_def[random.choice(sorted(graph.collection_def))]


def drop_assets(graph: Any, random: Random) -> None:
    graph.asset_file_def = []
    del graph.collection_def[ASSETS_COLLECTION]


def change_asset(graph: Any, random: Random) -> None:
    if graph.asset_file_def:
        info = random.choice(graph.asset_file_def).tensor_info
        info.name = _respelled(info.name, random)
    else:
        packed = random.choice(graph.collection_def[ASSETS_COLLECTION].any_list.value)
        packed.type_url = random.choice(["type.googleapis.com/tensorflow.TensorInfo", "other"])


def rename_resource(graph: Any, random: Random) -> None:
    node = random.choice([one for one in graph.graph_def.node if "shared_name" in one.attr])
    node.attr[random.choice(["shared_name", "container"])].s = b"other"


def drop_input(graph: Any, random: Random) -> None:
    inputs = _some_signature(graph, random).inputs
    del inputs[random.choice(sorted(inputs))]


def change_tags(graph: Any, random: Random) -> None:
    graph.meta_info_def.tags = random.choice([[], ["train"], ["serve", "gpu"], ["serve", "serve"]])


EDITS: list[Callable[[Any, Random], None]] = [
    *(drop_saver, respell_filename, respell_restore_op, other_filename, other_restore_op),
    *(drop_control_input, drop_init_op, drop_init_signature, change_init_signature),
    *(change_main_op, rename_main_op, drop_collection, drop_assets, change_asset),
    *(rename_resource, drop_input, change_tags),
]
