"""The features that a signature parses from its inputs, traced through the graph's functions."""

from __future__ import annotations

import dataclasses
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from tfmodels.checks.rules.dataflow import Block, Program, callees, data_inputs, output_of
from tfmodels.checks.values.tensors import sizes_of
from tfmodels.diagnostics.wording import excerpt
from tfmodels.features.spec import FeatureSpec
from tfmodels.features.values import BYTES_LIST, FLOAT_LIST, INT64_LIST
from tfmodels.proto.tensorflow import AttrValueListValue as AttrList
from tfmodels.proto.tensorflow import DataType, MetaGraphDef, NodeDef, SignatureDef, TensorProto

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
_IMAGE_DECODERS = frozenset({"DecodeImage", "DecodeJpeg", "DecodePng"})
_SOUGHT = _PARSERS | _OTHER_PARSERS | _IMAGE_DECODERS
# The ops that hand values on unchanged, each with the input that it takes them from. The lists
# and arrays are those of `map_fn`.
_HANDS_ON = {
    **dict.fromkeys(("Identity", "Snapshot", "StopGradient", "PlaceholderWithDefault"), 0),
    **dict.fromkeys(("Reshape", "Squeeze", "ExpandDims", "EnsureShape", "Enter"), 0),
    **dict.fromkeys(("TensorListFromTensor", "TensorListGetItem"), 0),
    **dict.fromkeys(("TensorArrayScatterV3", "TensorArrayReadV3"), 2),
}
_LOOPS = ("While", "StatelessWhile")
_KINDS = {
    DataType.DT_STRING: BYTES_LIST,
    DataType.DT_FLOAT: FLOAT_LIST,
    DataType.DT_INT64: INT64_LIST,
}
# For all signatures of a model. Functions that call each other twice can unfold without end.
_MOST_STEPS = 1_000_000


@dataclass(frozen=True)
class Parsing:
    """What a signature does with its strings.

    Attributes:
        inputs: The features of each input that holds serialized Examples.
        unchecked: A sentence for each place where it parses something that could not be traced.
        images: The inputs and the features that it decodes as images.
    """

    inputs: Mapping[str, Mapping[str, FeatureSpec]] = field(default_factory=dict)
    unchecked: tuple[str, ...] = ()
    images: frozenset[str] = frozenset()

    @property
    def features(self) -> dict[str, FeatureSpec]:
        """The features of all inputs."""
        return {name: spec for specs in self.inputs.values() for name, spec in specs.items()}


class _Frame(NamedTuple):
    """The graph, or one call of a function. Without a caller, its arguments cannot be followed."""

    block: Block
    caller: _Frame | None = None
    call: NodeDef | None = None


class _Untraceable(Exception):
    """The message says why, and follows the name of a node."""


class _OutOfSteps(Exception):
    pass


class Tracer:
    """Traces the signatures of one meta graph, however broken it is."""

    def __init__(self, meta_graph: MetaGraphDef) -> None:
        self._graph = meta_graph.graph_def
        self._steps = _MOST_STEPS
        self._fed: dict[tuple[str, int], str] = {}

    def parsing(self, signature: SignatureDef) -> Parsing:
        if all(info.dtype != DataType.DT_STRING for info in signature.inputs.values()):
            return Parsing()
        if not (self._graph and self._graph.node):
            return Parsing(unchecked=("The graph is missing, so any features are not known.",))
        if not self._leading:
            return Parsing()
        self._fed = {output_of(it.name): key for key, it in signature.inputs.items() if it.name}
        try:
            return self._traced(signature)
        except _OutOfSteps:
            return Parsing(unchecked=("The graph has too many calls to trace any features.",))

    def _traced(self, signature: SignatureDef) -> Parsing:
        inputs: dict[str, dict[str, FeatureSpec]] = {}
        unchecked: dict[str, None] = {}
        images: set[str] = set()
        for frame, node in self._sought_nodes(signature):
            try:
                if node.op in _IMAGE_DECODERS:
                    images.update(self._decoded(frame, node))
                    continue
                if node.op in _OTHER_PARSERS:
                    raise _Untraceable(f"is a {node.op}, which is not traced")
                key = self._input_at(*self._origin(frame, _input(node, 0)))
                if key is None:
                    raise _Untraceable("does not always get an input as it was sent")
                found = list(self._specs(frame, node))
                specs = inputs.setdefault(key, {})
                if twice := [name for name, spec in found if not _merge(specs, name, spec)]:
                    raise _Untraceable(f"parses {excerpt(twice[0])} in a second way")
            except _Untraceable as reason:
                unchecked[f"Some features are not known: node {excerpt(node.name)} {reason}."] = (
                    None
                )
        ordered = {key: dict(sorted(specs.items())) for key, specs in sorted(inputs.items())}
        return Parsing(ordered, tuple(unchecked), frozenset(images))

    @cached_property
    def _program(self) -> Program:
        return Program(self._graph)

    @cached_property
    def _results(self) -> dict[str | None, dict[str, str]]:
        """For each function, its outputs in order, each with the tensor that it returns."""
        library = self._graph.library.function if self._graph and self._graph.library else []
        return {
            each.signature.name: {
                arg.name: each.ret.get(arg.name, "") for arg in each.signature.output_arg
            }
            for each in library
            if each.signature
        }

    @cached_property
    def _leading(self) -> set[str | None]:
        """The functions that lead to a node that is sought. None stands for the graph itself."""
        blocks = [self._program.graph, *self._program.functions]
        found = [it.function for it in blocks if any(node.op in _SOUGHT for node in it.nodes)]
        callers = defaultdict(set)
        for block in blocks if found else ():
            for node in block.nodes:
                for name in callees(node):
                    callers[name].add(block.function)
        for function in found:  # It grows as callers are found.
            found += callers.pop(function or "", ())
        return set(found)

    def _step(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise _OutOfSteps

    def _sought_nodes(self, signature: SignatureDef) -> Iterator[tuple[_Frame, NodeDef]]:
        """Of the graph, only the nodes that the outputs need. A function runs whole."""
        program = self._program
        fetches = [info.name for info in signature.outputs.values() if info.name]
        for info in signature.outputs.values():
            if sparse := info.coo_sparse:
                fetches += [sparse.values_tensor_name, sparse.indices_tensor_name]
            elif composite := info.composite_tensor:
                fetches += [part.name for part in composite.components if part.name]
        self._step(len(program.graph.nodes) // 10)
        needed = program.needed_by(
            fetches, [it.name for it in signature.inputs.values() if it.name]
        )
        pending = [(_Frame(program.graph), [it for it in program.graph.nodes if it.name in needed])]
        for frame, nodes in pending:
            for node in nodes:
                if node.op in _SOUGHT:
                    yield frame, node
                for name in callees(node):
                    if name in self._leading and (block := program.function(name)):
                        self._step(len(block.nodes) + 10)
                        is_followed = block is program.callee(node) or name == _body_of(node)
                        inner = _Frame(block, frame if is_followed else None, node)
                        pending.append((inner, block.nodes))

    def _origin(self, frame: _Frame, name: str) -> tuple[_Frame, str]:
        """The tensor that a value comes from, past all that only hands it on."""
        while self._input_at(frame, name) is None:
            self._step(10)
            source, port = output_of(name)
            node = frame.block.by_name.get(source)
            if node is None:
                position = frame.block.args.get(source)
                if position is None or not self._is_passed_in(frame, position):
                    break
                caller, call = frame.caller, frame.call
                assert caller and call
                frame, name = caller, _input(call, position)
            elif node.op in _HANDS_ON or node.op == "IdentityN":
                name = _input(node, _HANDS_ON.get(node.op, port))
            elif callee := self._program.callee(node):
                results = self._results.get(callee.function, {})
                if node.op == callee.function and name.count(":") == 2:
                    name = results.get(name.split(":")[1], "")
                else:
                    name = "".join(list(results.values())[port : port + 1])
                frame = _Frame(callee, frame, node)
            else:
                break
        return frame, name

    def _is_passed_in(self, frame: _Frame, position: int) -> bool:
        """Whether an argument is always the caller's input. A loop may change it on each turn."""
        if not (frame.caller and frame.call) or frame.block.has_lists:
            return False
        if frame.call.op not in _LOOPS:
            return True
        results = list(self._results.get(frame.block.function, {}).values())
        result = "".join(results[position : position + 1])
        while (node := frame.block.producer(result)) and node.op == "Identity":
            self._step(10)
            result = _input(node, 0)
        return result == frame.block.arg_names[position]

    def _input_at(self, frame: _Frame, name: str) -> str | None:
        return self._fed.get(output_of(name)) if frame.block is self._program.graph else None

    def _constant(self, frame: _Frame, name: str) -> TensorProto | None:
        frame, name = self._origin(frame, name)
        node = frame.block.producer(name)
        if node is None or node.op != "Const" or self._input_at(frame, name) is not None:
            return None
        return node.attr["value"].tensor if "value" in node.attr else None

    def _keys(self, frame: _Frame, names: Iterable[str]) -> list[bytes]:
        keys = []
        for name in names:
            tensor = self._constant(frame, name)
            if tensor is None or len(tensor.string_val) != math.prod(sizes_of(tensor)):
                raise _Untraceable("takes their names from a tensor that is no plain constant")
            keys += tensor.string_val
        return keys

    def _specs(self, frame: _Frame, node: NodeDef) -> Iterator[tuple[str, FeatureSpec]]:
        """The features of a parsing node, those of dense outputs first."""
        inputs = data_inputs(node)
        dense_types, shapes = _attr(node, "Tdense").type, _attr(node, "dense_shapes").shape
        other_types = [*_attr(node, "sparse_types").type, *_attr(node, "ragged_value_types").type]
        defaults = inputs[len(inputs) - len(dense_types) :]
        if node.op == "ParseSingleExample":
            dense, others = _attr(node, "dense_keys").s, _attr(node, "sparse_keys").s
        elif node.op == "ParseExampleV2":
            dense, others = self._keys(frame, inputs[3:4]), self._keys(frame, inputs[2:5:2])
        else:
            middle = 2 + len(other_types)
            dense = self._keys(frame, inputs[middle : middle + len(dense_types)])
            others = self._keys(frame, inputs[2:middle])
        self._step(len(dense) + len(others))
        try:
            for key, dtype, shape, default in zip(
                dense, dense_types, shapes, defaults, strict=True
            ):
                sizes = tuple(dim.size for dim in shape.dim)
                if shape.unknown_rank or min(sizes[1:], default=0) < 0:
                    raise ValueError
                if sizes and sizes[0] < 0:
                    yield key.decode(), FeatureSpec(_KINDS[dtype], multiple_of=math.prod(sizes[1:]))
                else:
                    # An empty default is how the op says that there is none.
                    tensor = self._constant(frame, default)
                    is_required = tensor is not None and 0 in sizes_of(tensor)
                    yield key.decode(), FeatureSpec(_KINDS[dtype], sizes, is_required)
            for key, dtype in zip(others, other_types, strict=True):
                yield key.decode(), FeatureSpec(_KINDS[dtype])
        except (ValueError, KeyError):
            raise _Untraceable("has names, dtypes or shapes that do not fit together") from None

    def _decoded(self, frame: _Frame, decoder: NodeDef) -> list[str]:
        """The input or the dense feature that an image decoder gets, if it is one."""
        frame, name = self._origin(frame, _input(decoder, 0))
        if (key := self._input_at(frame, name)) is not None:
            return [key]
        node = frame.block.producer(name)
        if node is None or node.op not in _PARSERS:
            return []
        port = output_of(name)[1]
        if ":dense_values:" not in name:
            port -= 3 * len(_attr(node, "sparse_types").type)
        return [key for at, (key, _) in enumerate(self._specs(frame, node)) if at == port]


def _merge(specs: dict[str, FeatureSpec], name: str, spec: FeatureSpec) -> bool:
    """Add a feature, which two nodes may parse. False if one spec cannot say what both want."""
    known = specs.setdefault(name, spec)
    if known.kind == spec.kind and FeatureSpec(spec.kind) in (known, spec):
        specs[name] = spec if known == FeatureSpec(spec.kind) else known
    elif dataclasses.replace(known, required=spec.required) == spec:
        specs[name] = spec if spec.required else known
    else:
        return False
    return True


def _input(node: NodeDef, position: int) -> str:
    """Empty, which names nothing, if the node has no such input."""
    return "".join(data_inputs(node)[position : position + 1])


def _attr(node: NodeDef, name: str) -> Any:
    return (node.attr[name].list if name in node.attr else None) or AttrList()


def _body_of(node: NodeDef) -> str | None:
    body = node.attr["body"].func if node.op in _LOOPS and "body" in node.attr else None
    return body.name if body else None
