"""Which item of an old list is which item of the new one."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from tfmodels.proto.tensorflow import AttrValue, MetaGraphDef
from tfmodels.savedmodel.objects import object_paths


def _name(item: Any) -> str:
    return str(item.name)


def _tags(meta_graph: MetaGraphDef) -> str:
    return ",".join(sorted(meta_graph.meta_info_def.tags if meta_graph.meta_info_def else ()))


# The lists whose order means nothing, and the name of an item in each.
NAMED_LISTS: dict[str, Callable[[Any], str]] = {
    "tensorflow.FunctionDef.node_def": _name,
    "tensorflow.FunctionDefLibrary.function": lambda item: (
        item.signature.name if item.signature else ""
    ),
    "tensorflow.FunctionDefLibrary.gradient": lambda item: item.function_name,
    "tensorflow.GraphDef.node": _name,
    "tensorflow.KernelDef.constraint": _name,
    "tensorflow.KernelList.kernel": lambda item: f"{item.op}:{item.device_type}",
    "tensorflow.MetaGraphDef.asset_file_def": lambda item: item.filename,
    "tensorflow.OpDef.attr": _name,
    "tensorflow.OpList.op": _name,
    "tensorflow.SavedModel.meta_graphs": _tags,
    "tensorflow.SavedObject.children": lambda item: item.local_name,
    "tensorflow.SavedObject.dependencies": lambda item: item.local_name,
    "tensorflow.serving.ModelConfigList.config": _name,
}
OBJECTS = "tensorflow.SavedObjectGraph.nodes"
# The fields that hold positions in that list.
OBJECT_NUMBERS = frozenset(
    {
        "tensorflow.SaveableObject.restore_function",
        "tensorflow.SaveableObject.save_function",
        "tensorflow.SavedConcreteFunction.bound_inputs",
        "tensorflow.TrackableObjectGraph.TrackableObject.ObjectReference.node_id",
        "tensorflow.TrackableObjectGraph.TrackableObject.SlotVariableReference"
        ".original_variable_node_id",
        "tensorflow.TrackableObjectGraph.TrackableObject.SlotVariableReference"
        ".slot_variable_node_id",
    }
)
_NUMBERED = re.compile(r"(.*)_([0-9]{1,18})")


def by_name(names: Iterable[str], items: Iterable[Any]) -> dict[str, Any]:
    """The second item of one name is `name#2`."""
    named, seen = {}, Counter[str]()
    for name, item in zip(names, items, strict=True):
        seen[name] += 1
        while (key := name if seen[name] == 1 else f"{name}#{seen[name]}") in named:
            seen[name] += 1
        named[key] = item
    return named


def object_names(meta_graph: MetaGraphDef) -> list[str]:
    """The path by which the root leads to each object of a model, or else its position."""
    if not (objects := meta_graph.object_graph_def):
        return []
    paths = object_paths(objects)
    return [paths.get(number, str(number)) for number in range(len(objects.nodes))]


def renumbered_functions(old: MetaGraphDef, new: MetaGraphDef) -> dict[str, str]:
    """The old name of each new function that has only another number.

    TensorFlow 2 ends a function's name with a counter, which differs from one export to the next.
    """
    if not old.object_graph_def or not new.object_graph_def:
        return {}
    before, after = _function_names(old), _function_names(new)
    before_by_stem = _by_stem(before - after)
    renames: dict[str, str] = {}
    for stem, names in _by_stem(after - before).items():
        renames |= dict(zip(names, before_by_stem.get(stem, ()), strict=False))
    return renames


def are_counters(key: object, *values: object) -> bool:
    """Whether these attrs name a function's argument by the same counter."""
    return key == "_user_specified_name" and all(
        isinstance(value, AttrValue) and (value.s or b"").isdigit() for value in values
    )


def _function_names(meta_graph: MetaGraphDef) -> set[str]:
    library = meta_graph.graph_def.library if meta_graph.graph_def else None
    return {each.signature.name for each in (library.function if library else ()) if each.signature}


def _by_stem(names: Iterable[str]) -> dict[str, list[str]]:
    stems: dict[str, list[str]] = {}
    for found in sorted(filter(None, map(_NUMBERED.fullmatch, names)), key=lambda m: int(m[2])):
        stems.setdefault(found[1], []).append(found[0])
    return stems
