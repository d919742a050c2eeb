"""Who can call each function of a graph, and who can reach each variable."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from tfmodels.checks.rules.dataflow import Block, Program, called_func, callees, funcs_in
from tfmodels.checks.values.dtypes import RESOURCE

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import GraphDef, MetaGraphDef, NodeDef

# With these attrs of a function, the optimizer may run it, or the one named, in another's place.
_INTERFACE = "api_implements"
_PARTNERS = ("forward_function_name", "backward_function_name")
_CONSTANTS = ("Const", "HostConst")


class Caller(NamedTuple):
    """A node that names a function. Only a plain call hands its inputs on as the arguments."""

    block: Block
    node: NodeDef
    is_plain: bool


class CallGraph(Program):
    """A program that knows the callers of each function.

    Args:
        exported: The functions that can be called from outside the graph.

    Attributes:
        callers: For each function, the nodes that name it and that can run.
        indirect: The functions that TensorFlow may run though no node names them.
    """

    def __init__(self, graph: GraphDef, exported: Iterable[str]) -> None:
        super().__init__(graph)
        self.indirect = set(_indirect_functions(graph))
        self.callers: dict[str, list[Caller]] = defaultdict(list)
        roots = [*exported, *self.indirect, *(name for one in graph.node for name in callees(one))]
        for block in (self.graph, *self.functions_run_by(roots)):
            for node in block.nodes:
                self.callers[node.op].append(Caller(block, node, is_plain=True))
                called = called_func(node)
                for func in funcs_in(node.attr):
                    self.callers[func.name].append(Caller(block, node, func is called))

    def nodes_run_by(self, names: Iterable[str]) -> list[NodeDef]:
        """The nodes that run when these tensors or nodes are fetched, inside functions too."""
        nodes = [self.graph.by_name[name] for name in self.needed_by(names)]
        called = [*self.indirect, *(name for node in nodes for name in callees(node))]
        return nodes + [node for block in self.functions_run_by(called) for node in block.nodes]

    def is_sole_handle(self, name: str) -> bool:
        """Whether this node of the graph makes a variable that no other node makes too."""
        node = self.graph.by_name.get(name)
        if node is None or node.op != "VarHandleOp":
            return False
        return self._handles[_shared_name(node)] == 1 and not self._handles[None]

    @cached_property
    def _handles(self) -> Counter[bytes | None]:
        """How many nodes make a handle to each variable. None stands for any variable."""
        nodes = [node for block in (self.graph, *self.functions) for node in block.nodes]
        handles = Counter(_shared_name(node) for node in nodes if node.op == "VarHandleOp")
        handles[None] += sum(map(_makes_any_handle, nodes))
        return handles


def exported_functions(meta_graph: MetaGraphDef) -> dict[str, list[int]]:
    """The functions that Python's loader hands out, with the objects that it binds to each."""
    objects = meta_graph.object_graph_def
    if objects is None:
        return {}
    names = [
        name for one in objects.nodes if one.function for name in one.function.concrete_functions
    ]
    bare = filter(None, (one.bare_concrete_function for one in objects.nodes))
    names += (one.concrete_function_name for one in bare)
    bound = {name: one.bound_inputs for name, one in objects.concrete_functions.items()}
    return {name: [] for name in names} | bound


def _indirect_functions(graph: GraphDef) -> Iterator[str]:
    if library := graph.library:
        yield from (one.gradient_func for one in library.gradient)
        yield from (one.gradient_func for one in library.registered_gradients)
        for function in library.function:
            if function.signature and _INTERFACE in function.attr:
                yield function.signature.name
            for partner in filter(None, map(function.attr.get, _PARTNERS)):
                yield (partner.s or b"").decode(errors="replace")


def _shared_name(handle: NodeDef) -> bytes | None:
    """None if a function's caller chooses the name."""
    value = handle.attr.get("shared_name")
    if value and value.placeholder is not None:
        return None
    return (value.s if value else None) or handle.name.encode()


def _makes_any_handle(node: NodeDef) -> bool:
    """Whether a node makes a handle out of data, or calls an op that makes one."""
    if node.op in _CONSTANTS:
        tensor = getattr(node.attr.get("value"), "tensor", None)
        return tensor is None or tensor.dtype == RESOURCE
    if node.op == "ParseTensor":
        return getattr(node.attr.get("out_type"), "type", None) in (None, RESOURCE)
    return node.op == "_VarHandlesOp" or "VarHandleOp" in callees(node)[1:]
