"""What a graph asks of the machine that runs it: devices, kernels and compiled modules.

The machine is not known, so the judge is the commonest one: a single process of the release's CPU
build. Few graphs ask for more. Only for those is it worked out which of their nodes can run.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from tfmodels.checks.faults import Faults, grouped, warning
from tfmodels.checks.ops.context import Context
from tfmodels.checks.ops.modules import CALL_MODULE, module_faults
from tfmodels.checks.rules.dataflow import Block, Program, called_func, callees
from tfmodels.checks.values.device_names import Pin, pin_of
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import excerpt

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import AttrValue, FunctionDef, GraphDef, NodeDef

# XLA compiles a node that has one of these attrs, and the functions that it names.
_CLUSTERS = ("_xla_compile_id", "_tpu_replicate", "_replication_info", "_xla_compile_device_type")
_MUST_COMPILE = "_XlaMustCompile"
# The optimizer may swap a function that has this attr for one that suits the device.
_INTERFACE = "api_implements"
# The bodies of these are copied into the graph before its nodes are placed.
_LOWERED = ("If", "StatelessIf", "While", "StatelessWhile", "Case", "StatelessCase")


class _Manner(NamedTuple):
    """How the nodes of a graph or function are run.

    Attributes:
        is_compiled: Whether they need no kernels and no devices of their own.
        is_soft: Whether a node moves to the CPU if its device is missing. The optimizer does that
            as it inlines a call, whatever the session allows.
    """

    is_compiled: bool = False
    is_soft: bool = False


class Placement:
    """The nodes of a graph and its library that a plain CPU server cannot run.

    Args:
        is_sound: Whether the graph loads. If not, its kernels and devices are not looked at.
        is_served: Whether it is a SavedModel's. Other graphs often lose their devices on import.
    """

    def __init__(
        self, graph: GraphDef, context: Context, *, is_sound: bool, is_served: bool
    ) -> None:
        self._graph = graph
        self._functions = graph.library.function if graph.library else []
        self._context = context
        self._checks_kernels = is_sound and context.kernels is None
        self._checks_devices = is_sound and is_served

    def faults(self, path: Path, exported: Iterable[str]) -> Faults:
        """The faults of the graph at `path`, whose `exported` functions are called from outside."""
        bodies = [self._graph.node, *(function.node_def for function in self._functions)]
        if not any(map(self._asks_for_more, bodies)):
            return
        program = Program(self._graph)
        functions = dict(zip(program.functions, self._functions, strict=True))
        manners = _manners(program, functions, exported)
        for index, block in enumerate((program.graph, *program.functions), -1):
            place = (
                (path, "library", "function", index, "nodeDef") if index >= 0 else (path, "node")
            )
            for number, node in enumerate(block.nodes):
                if ways := manners.get(id(node)):
                    for fault in self._node_faults(node, (place, number), ways):
                        fault = grouped(fault).about(f"node {excerpt(node.name)}")
                        subject = f"function {excerpt(block.function)}"
                        yield fault.about(subject) if block.function else fault

    def _asks_for_more(self, nodes: list[NodeDef]) -> bool:
        """This is all that most graphs cost."""
        if self._checks_devices and any(map(pin_of, {node.device for node in nodes})):
            return True
        lack = self._context.cpu.lack
        if self._checks_kernels and any(lack(node.op, node.attr) for node in nodes):
            return True
        calls = (node for node in nodes if node.op == CALL_MODULE)
        return any(any(module_faults(node.attr, None, self._context)) for node in calls)

    def _node_faults(self, node: NodeDef, path: Path, manners: set[_Manner]) -> Faults:
        if node.op == CALL_MODULE:
            yield from module_faults(node.attr, path, self._context)
        placed = [manner for manner in manners if not manner.is_compiled]
        if not placed or _is_clustered(node):
            return
        pin = pin_of(node.device) if self._checks_devices else None
        if pin is Pin.TASK or (pin and not all(manner.is_soft for manner in placed)):
            problem = f"it is pinned to {excerpt(node.device)}, so the model fails on a server "
            if pin is Pin.TASK:
                problem += "that is not part of that cluster"
            else:
                problem += "that lacks that device, unless it allows soft placement"
            problem += "; export the model without devices, as with clear_devices=True"
            yield warning("pinned-device", (path, "device"), problem)
        if self._checks_kernels and (fault := self._context.cpu.fault(node.op, node.attr, path)):
            yield fault


def _manners(
    program: Program, functions: dict[Block, FunctionDef], exported: Iterable[str]
) -> dict[int, set[_Manner]]:
    """How each node that can run is run, by its id. A session places even what it never runs."""
    manners: dict[int, set[_Manner]] = defaultdict(set)
    pending = [(name, _Manner(is_soft=True)) for name in exported]
    for node in program.graph.nodes:
        manners[id(node)].add(_Manner())
        pending += _calls(node, _Manner(is_soft=node.op not in _LOWERED))
    seen = set()
    for name, manner in pending:  # It grows as calls are found.
        block = program.function(name)
        if block is None or (block, manner) in seen:
            continue
        seen.add((block, manner))
        function = functions[block]
        if _INTERFACE in function.attr or _is_set(function.attr, _MUST_COMPILE):
            manner = manner._replace(is_compiled=True)
        nodes = list(_unpruned(block, function))
        # The optimizer does not inline a function that holds a loop of TensorFlow 1.
        if _is_set(function.attr, "_noinline") or any(node.op == "Exit" for node in nodes):
            manner = manner._replace(is_soft=False)
        for node in nodes:
            manners[id(node)].add(manner)
            pending += _calls(node, manner)
    return manners


def _calls(node: NodeDef, manner: _Manner) -> list[tuple[str, _Manner]]:
    """The functions that a node runs. An op such as a data set's places its own, as they are."""
    if (
        _is_set(node.attr, _MUST_COMPILE)
        or _is_clustered(node)
        or node.op.startswith(("Xla", "TPU"))
    ):
        manner = manner._replace(is_compiled=True)
    op, *named = callees(node)
    is_inlined = called_func(node) or op in _LOWERED
    theirs = manner if is_inlined else manner._replace(is_soft=False)
    return [(op, manner), *((name, theirs) for name in named)]


def _is_set(attrs: Mapping[str, AttrValue], name: str) -> bool:
    return name in attrs and bool(attrs[name].b)


def _is_clustered(node: NodeDef) -> bool:
    return any(name in node.attr for name in _CLUSTERS)


def _unpruned(block: Block, function: FunctionDef) -> Iterator[NodeDef]:
    """The nodes that a function's results need. TensorFlow drops the others unplaced."""
    pending, seen = [*function.ret.values(), *function.control_ret.values()], set()
    while pending:
        node = block.producer(pending.pop())
        if node and node.name not in seen:
            seen.add(node.name)
            pending += node.input
            yield node
