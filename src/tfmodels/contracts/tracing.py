"""The features that a signature parses from its inputs, read from the graph's parsing nodes."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from tfmodels.checks.rules.dataflow import output_of
from tfmodels.checks.values.tensors import sizes_of
from tfmodels.contracts.flow import Flow, Frame, Origin, OutOfSteps
from tfmodels.diagnostics.wording import excerpt
from tfmodels.features.spec import FeatureSpec
from tfmodels.features.values import BYTES_LIST, FLOAT_LIST, INT64_LIST
from tfmodels.proto.tensorflow import (
    AttrValueListValue,
    DataType,
    MetaGraphDef,
    NodeDef,
    SignatureDef,
)

_PARSERS = frozenset({"ParseExample", "ParseExampleV2", "ParseSingleExample"})
_OTHER_PARSERS = frozenset(
    {
        "ParseSequenceExample",
        "ParseSequenceExampleV2",
        "ParseSingleSequenceExample",
        "ParseExampleDataset",
        "ParseExampleDatasetV2",
        "ExperimentalParseExampleDataset",
    }
)
_KINDS = {
    DataType.DT_STRING: BYTES_LIST,
    DataType.DT_FLOAT: FLOAT_LIST,
    DataType.DT_INT64: INT64_LIST,
}


@dataclass(frozen=True)
class Parsing:
    """The Examples that a signature parses.

    Attributes:
        inputs: The features of each input that holds serialized Examples.
        unchecked: A sentence for each place where it parses something that could not be traced.
    """

    inputs: Mapping[str, Mapping[str, FeatureSpec]] = field(default_factory=dict)
    unchecked: tuple[str, ...] = ()

    @property
    def features(self) -> dict[str, FeatureSpec]:
        """The features of all inputs."""
        return {name: spec for specs in self.inputs.values() for name, spec in specs.items()}


class _Untraceable(Exception):
    """The message says why, and follows the name of a node."""


class Tracer:
    """Traces the signatures of one meta graph."""

    def __init__(self, meta_graph: MetaGraphDef) -> None:
        self._has_graph = bool(meta_graph.graph_def and meta_graph.graph_def.node)
        self._flow = Flow(meta_graph.graph_def, _PARSERS | _OTHER_PARSERS)

    def parsing(self, signature: SignatureDef) -> Parsing:
        if all(info.dtype != DataType.DT_STRING for info in signature.inputs.values()):
            return Parsing()
        if not self._has_graph:
            return Parsing(unchecked=("The graph is missing, so any features are not known.",))
        inputs: dict[str, dict[str, FeatureSpec]] = {}
        unchecked = []
        try:
            for frame, node in self._flow.nodes_run_by(signature):
                try:
                    self._add_features(frame, node, inputs)
                except _Untraceable as why:
                    unchecked.append(
                        f"Some features are not known: node {excerpt(node.name)} {why}."
                    )
        except OutOfSteps:
            return Parsing(unchecked=("The graph has too many calls to trace any features.",))
        ordered = {key: dict(sorted(specs.items())) for key, specs in sorted(inputs.items())}
        merged: dict[str, FeatureSpec] = {}
        for name, spec in (item for specs in ordered.values() for item in specs.items()):
            if merged.setdefault(name, spec) != spec:
                unchecked.append(
                    f"The inputs parse {excerpt(name)} in different ways, and only one is listed."
                )
        return Parsing(ordered, tuple(dict.fromkeys(unchecked)))

    def _add_features(
        self, frame: Frame, node: NodeDef, inputs: dict[str, dict[str, FeatureSpec]]
    ) -> None:
        if node.op in _OTHER_PARSERS:
            raise _Untraceable(f"is a {node.op}, which is not traced")
        key = self._flow.origin(frame, node, 0).input
        if key is None:
            raise _Untraceable("does not always get an input as it was sent")
        found = _specs(self._flow, frame, node)
        specs = inputs.setdefault(key, {})
        if twice := [name for name, spec in found if not _merge(specs, name, spec)]:
            raise _Untraceable(f"parses {excerpt(twice[0])} in a second way")


def feature_at(flow: Flow, origin: Origin) -> str | None:
    """The feature whose values a tensor holds, if it is such an output of a parsing node."""
    node = origin.node
    if node is None or node.op not in _PARSERS:
        return None
    try:
        dense, others = _keys(flow, origin.frame, node)
    except _Untraceable:
        return None
    count = len(_attr(node, "sparse_types").type)
    sparse, ragged = others[:count], others[count:]
    # In a function, an input names the list of outputs. In the graph, the lists are joined.
    lists = {"sparse_values": sparse, "dense_values": dense, "ragged_values": ragged}
    joined = [*[None] * count, *sparse, *[None] * count, *dense, *ragged]
    parts = origin.name.split(":")
    keys = lists.get(parts[1], []) if len(parts) == 3 else joined
    port = output_of(origin.name)[1]
    return keys[port] if port < len(keys) else None


def _keys(flow: Flow, frame: Frame, node: NodeDef) -> tuple[list[str], list[str]]:
    """The names of the dense features, and those of the sparse and then the ragged ones."""

    def constants(positions: Iterable[int]) -> list[bytes]:
        keys = []
        for position in positions:
            tensor = flow.origin(frame, node, position).constant
            if tensor is None or len(tensor.string_val) != math.prod(sizes_of(tensor)):
                raise _Untraceable("takes their names from a tensor that is no plain constant")
            keys += tensor.string_val
        return keys

    if node.op == "ParseSingleExample":
        dense, others = _attr(node, "dense_keys").s, _attr(node, "sparse_keys").s
    elif node.op == "ParseExampleV2":
        dense, others = constants([3]), constants([2, 4])
    else:
        middle = 2 + len(_attr(node, "sparse_types").type)
        dense = constants(range(middle, middle + len(_attr(node, "Tdense").type)))
        others = constants(range(2, middle))
    flow.spend((len(dense) + len(others)) // 4)
    try:
        return [key.decode() for key in dense], [key.decode() for key in others]
    except UnicodeDecodeError:
        raise _Untraceable("has a name that is not UTF-8") from None


def _specs(flow: Flow, frame: Frame, node: NodeDef) -> list[tuple[str, FeatureSpec]]:
    dense, others = _keys(flow, frame, node)
    types, shapes = _attr(node, "Tdense").type, _attr(node, "dense_shapes").shape
    other_types = [*_attr(node, "sparse_types").type, *_attr(node, "ragged_value_types").type]
    if (
        not len(dense) == len(types) == len(shapes)
        or len(others) != len(other_types)
        or not _KINDS.keys() >= {*types, *other_types}
        or any(it.unknown_rank or any(dim.size < 0 for dim in it.dim[1:]) for it in shapes)
    ):
        raise _Untraceable("has names, dtypes or shapes that do not fit together")
    specs = [(key, FeatureSpec(_KINDS[it])) for key, it in zip(others, other_types, strict=True)]
    # The defaults are the last inputs. An empty one is how the op says that there is none.
    first = sum(not name.startswith("^") for name in node.input) - len(dense)
    for at, (key, dtype, shape) in enumerate(zip(dense, types, shapes, strict=True), first):
        sizes = tuple(dim.size for dim in shape.dim)
        if sizes and sizes[0] < 0:
            specs.append((key, FeatureSpec(_KINDS[dtype], multiple_of=math.prod(sizes[1:]))))
        else:
            default = flow.origin(frame, node, at).constant
            is_required = default is not None and 0 in sizes_of(default)
            specs.append((key, FeatureSpec(_KINDS[dtype], sizes, is_required)))
    return specs


def _merge(specs: dict[str, FeatureSpec], name: str, spec: FeatureSpec) -> bool:
    """Add a feature, which two nodes may parse. False if one spec cannot say what both want."""
    known, loosest = specs.setdefault(name, spec), FeatureSpec(spec.kind)
    if known.kind == spec.kind and loosest in (known, spec):
        specs[name] = spec if known == loosest else known
    elif dataclasses.replace(known, required=spec.required) == spec:
        specs[name] = spec if spec.required else known
    else:
        return False
    return True


def _attr(node: NodeDef, name: str) -> AttrValueListValue:
    return (node.attr[name].list if name in node.attr else None) or AttrValueListValue()
