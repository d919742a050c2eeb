"""Rules for SavedModel, MetaGraphDef and the tensors that signatures name."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from tfmodels.checks.faults import (
    Fault,
    Faults,
    choices,
    depth_of,
    error,
    grouped,
    tolerated,
    warning,
)
from tfmodels.checks.ops.context import Context
from tfmodels.checks.ops.signatures import UNKNOWN
from tfmodels.checks.rules.dataflow import node_name
from tfmodels.checks.rules.graphs.bodies import port_number
from tfmodels.checks.rules.graphs.graph_defs import Graph
from tfmodels.checks.rules.op_defs import op_faults
from tfmodels.checks.rules.runs import OP_SIGNATURES
from tfmodels.checks.rules.sessions.answering import answering_faults, tags_of
from tfmodels.checks.rules.sessions.loading import loading_faults
from tfmodels.checks.values.dtypes import dtype_name, without_ref
from tfmodels.checks.values.shapes import are_compatible, shape_fault, shape_text
from tfmodels.diagnostics.errors import EncodeError
from tfmodels.diagnostics.limits import MAX_DEPTH
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import count, excerpt

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import (
        MetaGraphDef,
        NodeDef,
        OpList,
        SavedModel,
        SavedObjectGraph,
        SignatureDef,
        TensorInfo,
        TensorShapeProto,
        TypeSpecProto,
    )

_FIRST_WITH_KERAS_3 = (2, 16)


class _Tensor(NamedTuple):
    dtype: int
    shape: TensorShapeProto | None


def saved_model_faults(model: SavedModel, path: Path, context: Context) -> Faults:
    """Whether each meta graph can be picked by its tags, and whether the served one can answer."""
    if not model.meta_graphs:
        yield error("no-meta-graph", path, "the SavedModel has no meta graph, so nothing can load")
    seen = set()
    for index, meta_graph in enumerate(model.meta_graphs):
        tags = tags_of(meta_graph)
        if tags in seen:
            problem = f"an earlier meta graph has the same tags ({choices(sorted(tags))})"
            place = (path, "metaGraphs", index)
            yield warning("duplicate-tags", place, f"{problem}, so this one is never loaded")
        seen.add(tags)
    yield from answering_faults(model, path, context)


def meta_graph_faults(meta_graph: MetaGraphDef, path: Path, context: Context) -> Faults:
    """The faults of the graph, and of the signatures against it."""
    from tfmodels.proto.tensorflow import GraphDef

    graph = Graph(meta_graph.graph_def or GraphDef(), (path, "graphDef"), context)
    yield from graph.all_faults(meta_graph)
    for key, signature in meta_graph.signature_def.items():
        place = (path, "signatureDef", key)
        for fault in _signature_faults(signature, place, graph, key in OP_SIGNATURES):
            yield fault.about(f"signature {excerpt(key)}")
    # The meta graph of a checkpoint has neither tags nor objects.
    if tags_of(meta_graph) or meta_graph.object_graph_def:
        yield from loading_faults(meta_graph, path, lambda name: _why_not_fed(name, graph))
    if objects := meta_graph.object_graph_def:
        yield from _optimizer_faults(objects, (path, "objectGraphDef"), context)


def stripped_op_faults(ops: OpList, path: Path, context: Context) -> Faults:
    """For the writer's own definitions, from which a loader takes at most the defaults."""
    for index, op in enumerate(ops.op):
        # Most are the release's own, and in a small model they outnumber all else.
        with contextlib.suppress(EncodeError):
            if bytes(op) == context.release.encoded_ops.get(op.name):
                continue
        for fault in op_faults(op, (path, "op", index), context):
            yield tolerated(fault, "never registered")


def tensor_info_faults(info: TensorInfo, path: Path, context: Context) -> Faults:
    """For a signature's output, or a TensorInfo anywhere else."""
    return _info_faults(info, path, is_input=False)


def input_info_faults(info: TensorInfo, path: Path, context: Context) -> Faults:
    """For a signature's input."""
    return _info_faults(info, path, is_input=True)


def type_spec_faults(spec: TypeSpecProto, path: Path, context: Context) -> Faults:
    """Whether the target's Python loader knows this kind of composite tensor."""
    kind, release = spec.type_spec_class, context.release
    if context.is_targeted and kind not in release.type_specs:
        name = excerpt(spec.type_spec_class_name or int(kind))
        problem = f"{release} cannot load the type spec {name}"
        hint = release.hint(lambda other: kind in other.type_specs, "its kind")
        yield grouped(error("unknown-type-spec", (path, "typeSpecClass"), problem + hint))


def _info_faults(whole: TensorInfo, whole_path: Path, is_input: bool) -> Faults:
    for info, path in _with_components(whole, whole_path):
        if info.name is None and not info.coo_sparse and not info.composite_tensor:
            problem = "no tensor is named; set name, coo_sparse or composite_tensor"
            yield error("signature-tensor", path, problem)
        shape = info.tensor_shape
        if shape and (fault := shape_fault(shape, (path, "tensorShape"))):
            # The loader reads no input's shape, and no dims beside unknown_rank.
            yield fault._replace(severity="warning") if is_input or shape.unknown_rank else fault


def _with_components(info: TensorInfo, path: Path) -> Iterator[tuple[TensorInfo, Path]]:
    yield info, path
    if info.composite_tensor and depth_of(path) < MAX_DEPTH:
        for index, component in enumerate(info.composite_tensor.components):
            yield from _with_components(component, (path, "compositeTensor", "components", index))


def _signature_faults(signature: SignatureDef, path: Path, graph: Graph, names_ops: bool) -> Faults:
    for side, infos in (("inputs", signature.inputs), ("outputs", signature.outputs)):
        for key, whole in infos.items():
            for info, place in _with_components(whole, (path, side, key)):
                for name, name_place in _tensor_names(info, place):
                    found = _find(name, name_place, graph, names_ops)
                    if isinstance(found, Fault):
                        yield found
                    elif found and info is whole and info.name:
                        yield from _declaration_faults(info, place, found, side == "inputs")


def _find(name: str, path: Path, graph: Graph, is_op: bool) -> _Tensor | Fault | None:
    """The tensor of this name, why there is none, or None if nothing can be said."""
    if is_op and not name:
        return None  # The loader then runs no op.
    node, colon, digits = (name.removeprefix("^") if is_op else name).partition(":")
    port = port_number(digits) if colon else 0
    if port is None:
        return error("signature-tensor", path, f"{excerpt(name)} must be of the form 'node:0'")
    if node not in graph.numbers:
        if not graph.is_first_miss(node):
            return None
        hint = graph.scope.context.hints.did_you_mean(node, graph.numbers)
        return error("signature-tensor", path, f"{excerpt(node)} is not in the graph{hint}")
    number = graph.numbers[node]
    outputs = graph.outputs_of(number)
    if is_op or number is None or outputs is None or outputs.count is None:
        return None
    if port < outputs.count:
        return _Tensor(without_ref(outputs.dtype(port)), _stated_shape(graph.nodes[number], port))
    problem = (
        f"{excerpt(name)} does not exist: {excerpt(node)} has {count(outputs.count, 'output')}"
    )
    return error("signature-tensor", path, problem) if colon else None


def _optimizer_faults(objects: SavedObjectGraph, path: Path, context: Context) -> Faults:
    """Python's loader makes an optimizer's slots by a method that only Keras 2 has."""
    if tuple(map(int, context.release.name.split("."))) < _FIRST_WITH_KERAS_3:
        return
    for index, saved in enumerate(objects.nodes):
        if (
            saved.slot_variables
            and saved.user_object
            and saved.user_object.identifier == "optimizer"
        ):
            problem = (
                "the model holds an optimizer of Keras 2: Serving loads it, but from TensorFlow "
                "2.16 on tf.saved_model.load needs tf_keras; or save with include_optimizer=False"
            )
            yield warning("needs-tf-keras", (path, "nodes", index), problem)
            return


def _why_not_fed(name: str, graph: Graph) -> str | None:
    """Why a tensor cannot take a path. A node that is not there is the folder's finding."""
    if node_name(name) not in graph.numbers:
        return None
    if name.startswith("^"):
        return f"{excerpt(name)} is a control input, not a tensor"
    found = _find(name if ":" in name else f"{name}:0", None, graph, is_op=False)
    if isinstance(found, Fault):
        return found.message
    if found and dtype_name(found.dtype) != "DT_STRING" and found.dtype != UNKNOWN:
        return f"{excerpt(name)} is {dtype_name(found.dtype)}, not DT_STRING"
    return None


def _tensor_names(info: TensorInfo, path: Path) -> Iterator[tuple[str, Path]]:
    if info.name is not None:
        yield info.name, (path, "name")
    elif sparse := info.coo_sparse:
        for field in sparse.__descriptor__.fields:
            yield getattr(sparse, field.name), (path, "cooSparse", field.json_name)


def _declaration_faults(info: TensorInfo, path: Path, tensor: _Tensor, is_input: bool) -> Faults:
    name = excerpt(info.name)
    if is_input and ":" not in str(info.name):
        problem = f"{name} is a node, which Python cannot feed; add ':0'"
        yield warning("signature-tensor", (path, "name"), problem)
    if info.dtype and tensor.dtype not in (UNKNOWN, without_ref(info.dtype)):
        problem = f"{name} is {dtype_name(tensor.dtype)}, but is declared {dtype_name(info.dtype)}"
        yield warning("signature-dtype", (path, "dtype"), problem)
    declared = info.tensor_shape
    if tensor.shape is None or are_compatible(declared, tensor.shape):
        return
    report = warning if is_input else error
    problem = f"{name} has the shape {shape_text(tensor.shape)}, but "
    if declared is None:
        problem += "an absent tensor_shape means a scalar; give the shape, or unknown_rank"
        yield report("signature-shape", path, problem)
    elif not shape_fault(declared, None):
        problem += f"is declared {shape_text(declared)}"
        yield report("signature-shape", (path, "tensorShape"), problem)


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
