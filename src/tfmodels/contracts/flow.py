"""Where the inputs of a node come from, through calls and loops, however broken the graph is."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from tfmodels.checks.rules.dataflow import Block, Program, callees, output_of
from tfmodels.checks.rules.runs import tensor_names
from tfmodels.proto.tensorflow import GraphDef, NodeDef, SignatureDef, TensorProto

# The ops that hand values on unchanged, each with the input that it takes them from. The lists
# and arrays are those of `map_fn`.
_HANDS_ON = {
    **dict.fromkeys(("Identity", "Snapshot", "StopGradient", "PlaceholderWithDefault"), 0),
    **dict.fromkeys(("Reshape", "Squeeze", "ExpandDims", "EnsureShape", "Enter"), 0),
    **dict.fromkeys(("TensorListFromTensor", "TensorListGetItem"), 0),
    **dict.fromkeys(("TensorArrayScatterV3", "TensorArrayReadV3"), 2),
}
_LOOPS = ("While", "StatelessWhile")
# For all signatures of a model. Functions that call each other twice can unfold without end.
_MOST_STEPS = 1_000_000
# What following one input costs, where looking at one node costs 1.
_STEPS_OF_INPUT = 10


class OutOfSteps(Exception):
    """The graph is too tangled to go on."""


class Frame(NamedTuple):
    """The graph, or one call of a function. Without a caller, its arguments cannot be followed."""

    block: Block
    caller: Frame | None = None
    call: NodeDef | None = None


class Origin(NamedTuple):
    """The tensor that a value comes from.

    Attributes:
        input: The signature's input that feeds it, if one does.
        node: The node that makes it, unless it is fed or is an argument.
    """

    frame: Frame
    name: str
    input: str | None = None
    node: NodeDef | None = None

    @property
    def constant(self) -> TensorProto | None:
        node = self.node
        is_constant = node is not None and node.op == "Const" and "value" in node.attr
        return node.attr["value"].tensor if node and is_constant else None


class Flow:
    """Finds the nodes of some ops, and follows their inputs. Both may raise `OutOfSteps`."""

    def __init__(self, graph: GraphDef | None, ops: Collection[str]) -> None:
        self._graph, self._ops = graph, ops
        self._program = Program(graph)
        self._steps = _MOST_STEPS
        self._fed: dict[tuple[str, int], str] = {}

    def nodes_run_by(self, signature: SignatureDef) -> Iterator[tuple[Frame, NodeDef]]:
        """Until the next call, `origin` stops at this signature's inputs."""
        self._fed = {output_of(it.name): key for key, it in signature.inputs.items() if it.name}
        sides = (signature.outputs.values(), signature.inputs.values())
        return self.nodes_between(*map(tensor_names, sides))

    def nodes_between(
        self, fetches: list[str], feeds: list[str]
    ) -> Iterator[tuple[Frame, NodeDef]]:
        """Of the graph, only those that the fetches need. A function runs whole."""
        if not self._leading:
            return
        program = self._program
        self.spend(len(program.graph.nodes) // 4)
        needed = program.needed_by(fetches, feeds)
        pending = [(Frame(program.graph), [it for it in program.graph.nodes if it.name in needed])]
        for frame, nodes in pending:  # It grows as calls are found.
            for node in nodes:
                if node.op in self._ops:
                    yield frame, node
                for name in callees(node):
                    if name in self._leading and (block := program.function(name)):
                        self.spend(len(block.nodes) + _STEPS_OF_INPUT)
                        is_followed = block is program.callee(node) or name == _body_of(node)
                        inner = Frame(block, frame if is_followed else None, node)
                        pending.append((inner, block.nodes))

    def origin(self, frame: Frame, node: NodeDef, position: int) -> Origin:
        """That of one of a node's inputs, past all that only hands it on."""
        name = self._input(node, position)
        while True:
            source, port = output_of(name)
            if frame.block is self._program.graph and (source, port) in self._fed:
                return Origin(frame, name, input=self._fed[source, port])
            maker = frame.block.by_name.get(source)
            if maker is None:
                caller, call, at = frame.caller, frame.call, frame.block.args.get(source)
                if not (caller and call) or at is None or not self._is_passed_in(frame, call, at):
                    return Origin(frame, name)
                frame, name = caller, self._input(call, at)
            elif maker.op in _HANDS_ON or maker.op == "IdentityN":
                name = self._input(maker, _HANDS_ON.get(maker.op, port))
            elif callee := self._program.callee(maker):
                results = self._results.get(callee.function, {})
                self.spend(len(results) // 100 + _STEPS_OF_INPUT)
                if maker.op == callee.function and name.count(":") == 2:
                    name = results.get(name.split(":")[1], "")
                else:
                    name = "".join(list(results.values())[port : port + 1])
                frame = Frame(callee, frame, maker)
            else:
                return Origin(frame, name, node=maker)

    def _is_passed_in(self, frame: Frame, call: NodeDef, position: int) -> bool:
        """Whether an argument is always the caller's input. A loop may change it on each turn."""
        if frame.block.has_lists or call.op not in _LOOPS:
            return not frame.block.has_lists
        results = list(self._results.get(frame.block.function, {}).values())
        result = "".join(results[position : position + 1])
        while (node := frame.block.producer(result)) and node.op == "Identity":
            result = self._input(node, 0)
        return result == frame.block.arg_names[position]

    def _input(self, node: NodeDef, position: int) -> str:
        """Empty, which names nothing, if the node has no such input. Control inputs come last."""
        self.spend(_STEPS_OF_INPUT)
        name = node.input[position] if 0 <= position < len(node.input) else ""
        return "" if name.startswith("^") else name

    def spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise OutOfSteps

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
        """The functions that lead to one of the ops. None stands for the graph itself."""
        blocks = [self._program.graph, *self._program.functions]
        found = [it.function for it in blocks if any(node.op in self._ops for node in it.nodes)]
        callers = defaultdict(set)
        for block in blocks if found else ():
            for node in block.nodes:
                for name in callees(node):
                    callers[name].add(block.function)
        for function in found:  # It grows as callers are found.
            found += callers.pop(function or "", ())
        return set(found)


def _body_of(node: NodeDef) -> str | None:
    body = node.attr["body"].func if node.op in _LOOPS and "body" in node.attr else None
    return body.name if body else None
