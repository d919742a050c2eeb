"""A graph's signatures, inputs, outputs, ops and constants."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING

from tfmodels.checks.values.device_names import pin_of
from tfmodels.checks.values.dtypes import DTYPES, without_ref
from tfmodels.summaries.fields import enum_name, shape_of
from tfmodels.summaries.graph_ends import ends_of
from tfmodels.summaries.parts import GraphSummary, ParsedFeature, SignatureSummary, TensorSummary

if TYPE_CHECKING:
    from tfmodels.features.spec import FeatureSpec
    from tfmodels.proto.tensorflow import GraphDef, MetaGraphDef, NodeDef, TensorInfo, TensorProto

_MOST_ELEMENTS = 1 << 63


def of_graph(graph: GraphDef) -> GraphSummary:
    summary = GraphSummary(kind="graph")
    _add_contents(summary, graph)
    _add_ends(summary, graph)
    return summary


def of_meta_graph(meta_graph: MetaGraphDef) -> GraphSummary:
    from tfmodels.contracts.served import signatures_of

    summary = GraphSummary(kind="meta graph")
    if info := meta_graph.meta_info_def:
        summary.tags = list(info.tags)
        summary.tensorflow_version = info.tensorflow_version or None
    summary.signatures = [
        SignatureSummary(
            name=name,
            method=signature.method_name,
            inputs=_tensors(meta_graph.signature_def[name].inputs),
            outputs=_tensors(meta_graph.signature_def[name].outputs),
            features=[_feature(*item) for item in sorted(signature.parsing.features.items())],
            unchecked=list(signature.unchecked),
        )
        for name, signature in signatures_of(meta_graph).items()
    ]
    if meta_graph.graph_def:
        _add_contents(summary, meta_graph.graph_def)
        # TensorFlow 2 keeps a model in functions, and only its saver in the graph.
        if not summary.signatures and not meta_graph.object_graph_def:
            _add_ends(summary, meta_graph.graph_def)
    return summary


def _add_ends(summary: GraphSummary, graph: GraphDef) -> None:
    inputs, outputs = ends_of(graph.node)
    # A traced function has a placeholder for each variable, after the true inputs.
    summary.inputs = sorted(map(_input, inputs), key=lambda tensor: tensor.dtype == "DT_RESOURCE")
    summary.outputs = [TensorSummary(name=node.name, source=node.op) for node in outputs]


def _add_contents(summary: GraphSummary, graph: GraphDef) -> None:
    functions = graph.library.function if graph.library else []
    nodes = [*graph.node, *(node for function in functions for node in function.node_def)]
    summary.nodes, summary.functions = len(graph.node), len(functions)
    summary.function_nodes = len(nodes) - len(graph.node)
    if graph.versions:
        summary.producer = graph.versions.producer or None
    summary.ops = dict(Counter(node.op for node in nodes).most_common())
    devices = Counter(node.device for node in nodes).most_common()
    summary.devices = {device: number for device, number in devices if pin_of(device)}
    summary.constants = [
        _constant(node.name, value.tensor)
        for node in nodes
        if node.op in ("Const", "HostConst") and (value := node.attr.get("value")) and value.tensor
    ]
    summary.constants.sort(key=lambda constant: -(constant.size or 0))


def _input(node: NodeDef) -> TensorSummary:
    dtype, shape = node.attr.get("dtype") or node.attr.get("T"), node.attr.get("shape")
    return TensorSummary(
        name=node.name,
        dtype=enum_name(dtype.type) if dtype and dtype.type is not None else None,
        shape=shape_of(shape.shape if shape else None),
    )


def _constant(name: str, tensor: TensorProto) -> TensorSummary:
    shape = shape_of(tensor.tensor_shape) if tensor.tensor_shape else []
    dtype = DTYPES.get(without_ref(tensor.dtype))
    if dtype and dtype.size:
        # From the shape, since one stored value can stand for billions.
        elements = 1
        for length in shape or ():
            elements = min(elements * max(length, 0), _MOST_ELEMENTS)
        size = elements * dtype.size
    else:
        size = len(tensor.tensor_content) + sum(map(len, tensor.string_val))
    return TensorSummary(name=name, dtype=enum_name(tensor.dtype), shape=shape, size=size)


def _tensors(infos: Mapping[str, TensorInfo]) -> list[TensorSummary]:
    return [
        TensorSummary(
            name=key,
            dtype=enum_name(info.dtype),
            shape=shape_of(info.tensor_shape),
            source=_source(info),
        )
        for key, info in sorted(infos.items())
    ]


def _feature(name: str, spec: FeatureSpec) -> ParsedFeature:
    shape = None if spec.shape is None else list(spec.shape)
    return ParsedFeature(
        name=name, kind=spec.kind, shape=shape, required=spec.required, has_steps=spec.has_steps
    )


def _source(info: TensorInfo) -> str:
    if info.coo_sparse:
        return f"sparse, values in {info.coo_sparse.values_tensor_name}"
    if info.composite_tensor:
        parts = ", ".join(part.name or "?" for part in info.composite_tensor.components)
        return f"composite of {parts}"
    return info.name or ""
