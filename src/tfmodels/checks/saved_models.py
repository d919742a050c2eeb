"""Rules for SavedModel, MetaGraphDef and the tensors that signatures name."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tfmodels.checks.bodies import port_number
from tfmodels.checks.dtypes import dtype_name, without_ref
from tfmodels.checks.faults import Faults, choices, depth_of, error, warning
from tfmodels.checks.graphs import Graph
from tfmodels.checks.shapes import are_compatible, shape_fault, shape_text
from tfmodels.checks.signatures import UNKNOWN
from tfmodels.model.limits import MAX_DEPTH
from tfmodels.model.paths import Path
from tfmodels.model.wording import count, excerpt

if TYPE_CHECKING:
    from tfmodels.checks.context import Context
    from tfmodels.proto.tensorflow import (
        MetaGraphDef,
        NodeDef,
        SavedModel,
        TensorInfo,
        TensorShapeProto,
    )

# These name an op to run, not a tensor.
_OP_SIGNATURES = ("__saved_model_init_op", "__saved_model_train_op")


def saved_model_faults(model: SavedModel, path: Path, context: Context) -> Faults:
    if not model.meta_graphs:
        yield error("no-meta-graph", path, "the SavedModel has no meta graph, so nothing can load")
    seen = set()
    for index, meta_graph in enumerate(model.meta_graphs):
        tags = frozenset(meta_graph.meta_info_def.tags if meta_graph.meta_info_def else ())
        if tags in seen:
            problem = f"an earlier meta graph has the same tags ({choices(sorted(tags))})"
            place = (path, "metaGraphs", index)
            yield warning("duplicate-tags", place, f"{problem}, so this one is never loaded")
        seen.add(tags)


def meta_graph_faults(meta_graph: MetaGraphDef, path: Path, context: Context) -> Faults:
    if meta_graph.graph_def is None:
        return
    graph = Graph(meta_graph.graph_def, (path, "graphDef"), context)
    # TensorFlow 2 loads a model that has objects by rebuilding all of its functions.
    yield from graph.all_faults(loads_every_function=meta_graph.object_graph_def is not None)
    for key, signature in meta_graph.signature_def.items():
        for side, infos in (("inputs", signature.inputs), ("outputs", signature.outputs)):
            for name, info in infos.items():
                place = (path, "signatureDef", key, side, name)
                for fault in _binding_faults(info, place, graph, key in _OP_SIGNATURES):
                    yield fault.about(f"signature {excerpt(key)}")


def tensor_info_faults(info: TensorInfo, path: Path, context: Context) -> Faults:
    if info.name is None and not info.coo_sparse and not info.composite_tensor:
        problem = "no tensor is named; set name, coo_sparse or composite_tensor"
        yield error("signature-tensor", path, problem)


def _binding_faults(info: TensorInfo, path: Path, graph: Graph, names_op: bool) -> Faults:
    for name, place in _tensor_names(info, path):
        node, colon, digits = name.partition(":")
        port = port_number(digits) if colon else 0
        if node not in graph.numbers or port is None:
            if graph.is_first_miss(node):
                hint = graph.scope.context.hints.did_you_mean(node, graph.numbers)
                yield error("signature-tensor", place, f"{excerpt(name)} is not in the graph{hint}")
            continue
        number = graph.numbers[node]
        outputs = graph.outputs_of(number)
        if names_op or number is None or outputs is None or outputs.count is None:
            continue
        if port >= outputs.count:
            if colon:
                problem = f"{excerpt(name)} does not exist: {excerpt(node)} has "
                yield error("signature-tensor", place, problem + count(outputs.count, "output"))
        elif info.name is not None:
            shape = _stated_shape(graph.nodes[number], port)
            yield from _declaration_faults(info, path, without_ref(outputs.dtype(port)), shape)


def _tensor_names(info: TensorInfo, path: Path) -> Iterator[tuple[str, Path]]:
    if info.name is not None:
        yield info.name, (path, "name")
    elif sparse := info.coo_sparse:
        for field in sparse.__layout__.fields:
            yield getattr(sparse, field.name), (path, "cooSparse", field.json_name)
    elif info.composite_tensor and depth_of(path) < MAX_DEPTH:
        for index, component in enumerate(info.composite_tensor.components):
            yield from _tensor_names(component, (path, "compositeTensor", "components", index))


def _declaration_faults(
    info: TensorInfo, path: Path, dtype: int, shape: TensorShapeProto | None
) -> Faults:
    name = excerpt(info.name)
    if info.dtype and dtype not in (UNKNOWN, without_ref(info.dtype)):
        problem = f"{name} is {dtype_name(dtype)}, but is declared as {dtype_name(info.dtype)}"
        yield warning("signature-dtype", (path, "dtype"), problem)
    declared = info.tensor_shape
    if shape and not are_compatible(declared, shape):
        if declared is None:
            problem = (
                f"{name} has the shape {shape_text(shape)}, but no tensor_shape means a scalar"
            )
            yield error("signature-shape", path, f"{problem}; give the shape, or unknown_rank")
        elif not shape_fault(declared, None):
            problem = f"{name} has the shape {shape_text(shape)}, but is declared as "
            yield error("signature-shape", (path, "tensorShape"), problem + shape_text(declared))


def _stated_shape(node: NodeDef, port: int) -> TensorShapeProto | None:
    """The shape of an output, where the node spells it out."""
    listed = node.attr["_output_shapes"].list if "_output_shapes" in node.attr else None
    if listed and port < len(listed.shape) and not listed.shape[port].unknown_rank:
        return listed.shape[port]
    if node.op == "Placeholder" and "shape" in node.attr:
        shape = node.attr["shape"].shape
        # Early writers meant an unknown shape by an empty one.
        return shape if shape and shape.dim else None
    return None
