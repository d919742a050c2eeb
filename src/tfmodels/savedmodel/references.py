"""The names and numbers that a loader follows from a meta graph's saver, collections or objects."""

from collections.abc import Container, Iterator, Sequence

from tfmodels.checks.rules.dataflow import Program, node_name
from tfmodels.checks.rules.runs import init_collection
from tfmodels.checks.rules.sessions.loading import asset_tensors
from tfmodels.diagnostics.errors import DecodeError
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.paths import Path, pointer
from tfmodels.diagnostics.wording import count, excerpt
from tfmodels.proto.tensorflow import (
    CollectionDef,
    FunctionSpec,
    MetaGraphDef,
    SavedObject,
    SavedObjectGraph,
)
from tfmodels.savedmodel.folder import Findings, finding_in, first_error

_VARIABLE_COLLECTIONS = frozenset(
    {"global_step", "local_variables", "model_variables", "trainable_variables", "variables"}
)
# The loader takes each of these from a function's `fullargspec`.
_ARGUMENT_FIELDS = (
    "args",
    "varargs",
    "varkw",
    "defaults",
    "kwonlyargs",
    "kwonlydefaults",
    "annotations",
)


def loaded_objects(meta_graphs: Sequence[MetaGraphDef]) -> SavedObjectGraph | None:
    """Python's loader takes a model for one of version 2 only if it has one meta graph."""
    return meta_graphs[0].object_graph_def if len(meta_graphs) == 1 else None


def reference_findings(programs: Sequence[tuple[MetaGraphDef, Program]]) -> Findings:
    objects = loaded_objects([meta_graph for meta_graph, _ in programs])
    for index, (meta_graph, program) in enumerate(programs):
        path, nodes = (None, "metaGraphs", index), program.graph.by_name
        if saver := meta_graph.saver_def:
            yield from _node(saver.restore_op_name, nodes, (path, "saverDef", "restoreOpName"))
            place: Path = (path, "saverDef", "filenameTensorName")
            yield from _node(saver.filename_tensor_name, nodes, place)
        for name, place in asset_tensors(meta_graph, path):
            yield from _node(name, nodes, place)
        if objects:
            yield from _object_graph(objects, meta_graph, program, (path, "objectGraphDef"))
            keys = [key] if (key := init_collection(meta_graph)) else []
        else:
            keys = list(meta_graph.collection_def)
        for key in keys:
            place = (path, "collectionDef", key)
            yield from _collection(key, meta_graph.collection_def[key], nodes, place)


def _collection(key: str, collection: CollectionDef, nodes: Container[str], path: Path) -> Findings:
    if collection.node_list:
        for index, name in enumerate(collection.node_list.value):
            yield from _node(name, nodes, (path, "nodeList", "value", index))
    elif collection.bytes_list and key in _VARIABLE_COLLECTIONS:
        for index, packed in enumerate(collection.bytes_list.value):
            yield from _variable(packed, nodes, (path, "bytesList", "value", index))


def _variable(packed: bytes, nodes: Container[str], path: Path) -> Findings:
    from tfmodels.proto.tensorflow import VariableDef  # Only models of version 1 have these.

    try:
        variable = VariableDef.parse(packed)
    except DecodeError as error:
        problem = f"the VariableDef cannot be read: {first_error(error).message}"
        yield finding_in(None, "damaged", problem, path=pointer(path))
        return
    optional = filter(None, (variable.initial_value_name, variable.snapshot_name))
    for name in (variable.variable_name, variable.initializer_name, *optional):
        yield from _node(name, nodes, path)


def _object_graph(
    objects: SavedObjectGraph, meta_graph: MetaGraphDef, program: Program, path: Path
) -> Findings:
    numbers: list[tuple[int, Path]] = []
    for name, function in objects.concrete_functions.items():
        place: Path = (path, "concreteFunctions", name)
        yield from _function(name, program, place)
        numbers += [(number, (place, "boundInputs")) for number in function.bound_inputs]
    for index, saved in enumerate(objects.nodes):
        place = (path, "nodes", index)
        numbers += _object_numbers(saved, place)
        yield from _object(saved, meta_graph, program, place)
    for number, place in numbers:
        if not 0 <= number < len(objects.nodes):
            has = count(len(objects.nodes), "object")
            yield _dangling(f"there is no object {number}: the model has {has}", place)


def _object_numbers(saved: SavedObject, path: Path) -> Iterator[tuple[int, Path]]:
    for field, references in (("children", saved.children), ("dependencies", saved.dependencies)):
        for index, reference in enumerate(references):
            yield reference.node_id, (path, field, index, "nodeId")
    for index, slot in enumerate(saved.slot_variables):
        for number in (slot.original_variable_node_id, slot.slot_variable_node_id):
            yield number, (path, "slotVariables", index)
    for name, saveable in saved.saveable_objects.items():
        for number in (saveable.save_function, saveable.restore_function):
            yield number, (path, "saveableObjects", name)


def _object(saved: SavedObject, meta_graph: MetaGraphDef, program: Program, path: Path) -> Findings:
    if saved.function:
        yield from _arguments(saved.function.function_spec or FunctionSpec(), (path, "function"))
        for index, name in enumerate(saved.function.concrete_functions):
            yield from _function(name, program, (path, "function", "concreteFunctions", index))
    elif bare := saved.bare_concrete_function:
        if bare.function_spec:
            yield from _arguments(bare.function_spec, (path, "bareConcreteFunction"))
        yield from _function(bare.concrete_function_name, program, (path, "bareConcreteFunction"))
    elif saved.captured_tensor:
        yield from _function(saved.captured_tensor.concrete_function, program, path)
    elif saved.constant:
        yield from _node(saved.constant.operation, program.graph.by_name, (path, "constant"))
    elif saved.asset:
        number, assets = saved.asset.asset_file_def_index, len(meta_graph.asset_file_def)
        if not 0 <= number < assets:
            problem = f"there is no asset {number}: the model has {count(assets, 'asset')}"
            yield _dangling(problem, (path, "asset"))
    elif not saved.WhichOneof("kind") and not saved.registered_name:
        yield _dangling("the object is of no kind that TensorFlow knows", path)


def _arguments(spec: FunctionSpec, path: Path) -> Findings:
    described = spec.fullargspec and spec.fullargspec.named_tuple_value
    fields = {pair.key for pair in described.values} if described else set()
    if missing := [field for field in _ARGUMENT_FIELDS if field not in fields]:
        problem = f"the description of the function's arguments lacks {excerpt(missing[0])}"
        yield _dangling(problem, (path, "functionSpec"))


def _node(name: str, nodes: Container[str], path: Path) -> Findings:
    if node_name(name) not in nodes:
        yield _dangling(f"{excerpt(name)} is not in the graph", path)


def _function(name: str, program: Program, path: Path) -> Findings:
    if not program.function(name):
        yield _dangling(f"the library has no function {excerpt(name)}", path)


def _dangling(problem: str, path: Path) -> Finding:
    return finding_in(None, "dangling-reference", problem, path=pointer(path))
