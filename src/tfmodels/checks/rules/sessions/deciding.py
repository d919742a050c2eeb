"""The nodes that decide a run's results. TensorFlow may skip any other, and its faults with it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from tfmodels.checks.rules.dataflow import (
    Block,
    Program,
    called_func,
    data_inputs,
    funcs_in,
    output_of,
)
from tfmodels.checks.rules.runs import Run
from tfmodels.checks.rules.sessions.served import Served

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import NodeDef

BRANCHING = ("If", "StatelessIf", "Case", "StatelessCase")
LOOPS = ("While", "StatelessWhile")


class _Call(NamedTuple):
    """`arguments` names, in the caller's block, the value behind each argument of the functions."""

    block: Block
    functions: list[Block]
    arguments: list[str]


def deciding(served: Served, run: Run, *, with_control_inputs: bool = False) -> Iterator[NodeDef]:
    """The nodes whose values can reach what a run fetches, but for calls, branches and loops.

    `with_control_inputs` also follows those of the graph, though not those inside a function.
    Raises `TooMuchWork`.
    """
    program, graph = served.program, served.program.graph
    pending = [(graph, output_of(name)) for name in run.fetches]
    seen = {*pending, *((graph, output_of(name)) for name in run.feeds)}
    calls: dict[int, _Call | None] = {}
    # For each function, the calls of it and the arguments of it that have been reached.
    callers: dict[Block, list[_Call]] = defaultdict(list)
    args: dict[Block, list[int]] = defaultdict(list)
    for block, (name, port) in pending:  # It grows as values are traced back.
        found: list[tuple[Block, str]] = []
        if name in block.args:
            args[block].append(at := block.args[name])
            served.spend(len(callers[block]))
            found += (
                (call.block, one) for call in callers[block] for one in call.arguments[at : at + 1]
            )
        elif node := block.by_name.get(name):
            if id(node) not in calls:
                served.spend(len(node.input))
                call = calls[id(node)] = _call(program, block, node)
                if with_control_inputs and block is graph:
                    found += ((block, one) for one in node.input if one.startswith("^"))
                if call is None:
                    yield node
                    found += ((block, one) for one in data_inputs(node))
                else:
                    for function in call.functions:
                        callers[function].append(call)
                        served.spend(1 + len(args[function]))
                        reached = (at for at in args[function] if at < len(call.arguments))
                        found += ((block, call.arguments[at]) for at in reached)
            if call := calls[id(node)]:
                found += _sources(call, node, port)
        served.spend(1 + len(found))
        new = dict.fromkeys((inner, output_of(one)) for inner, one in found)
        pending += [each for each in new if each not in seen]
        seen.update(new)


def runs_decided_by(served: Served, nodes: Iterable[NodeDef]) -> Iterator[tuple[Run, NodeDef]]:
    """Each of these nodes that decides a result, with the first run in which it does.

    Raises `TooMuchWork`.
    """
    unreported = set(map(id, nodes))
    for run in served.runs:
        for node in deciding(served, run) if unreported else ():
            if id(node) in unreported:
                unreported.remove(id(node))
                yield run, node


def _call(program: Program, block: Block, node: NodeDef) -> _Call | None:
    if callee := program.callee(node):
        return _Call(block, [callee], data_inputs(node))
    if node.op in BRANCHING:
        names, arguments = [func.name for func in funcs_in(node.attr)], data_inputs(node)[1:]
    elif node.op in LOOPS:
        funcs = (getattr(node.attr.get(key), "func", None) for key in ("cond", "body"))
        names = [func.name if func else "" for func in funcs]
        # An argument holds the loop's input or the last round's result, as the loop's output does.
        arguments = [f"{node.name}:{at}" for at in range(len(data_inputs(node)))]
    else:
        return None
    functions = list(filter(None, map(program.function, names)))
    return _Call(block, functions, arguments) if len(functions) == len(names) else None


def _sources(call: _Call, node: NodeDef, port: int) -> Iterator[tuple[Block, str]]:
    """The values that one output of a call, a branch or a loop is made from."""
    if node.op in LOOPS:
        condition, body = call.functions
        yield from ((call.block, one) for one in node.input[port : port + 1])
        yield from ((condition, result) for result in condition.results)
        yield from ((body, result) for result in body.results[port : port + 1])
        return
    if node.op in BRANCHING:
        yield from ((call.block, one) for one in node.input[:1])
    # A call by the function's own name tells its outputs apart by name, so all of them count.
    ports = slice(port, port + 1) if node.op in BRANCHING or called_func(node) else slice(None)
    for function in call.functions:
        yield from ((function, result) for result in function.results[ports])
