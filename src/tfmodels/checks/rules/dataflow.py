"""Following values and calls through a graph and its functions, however broken they are."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import AttrValue, FunctionDef, GraphDef, NameAttrList, NodeDef

CALLS = ("PartitionedCall", "StatefulPartitionedCall")


class Block:
    """The nodes of a graph or of one function.

    Attributes:
        function: The function's name; None for a graph.
        arg_names: The function's arguments, in order.
        args: The position of each of them.
        has_lists: Whether an argument is a list, so that positions differ from call to call.
        results: What the function returns, in order.
        fed: The nodes whose values a loader or a caller replaces.
    """

    def __init__(self, nodes: list[NodeDef], function: FunctionDef | None = None) -> None:
        signature = function.signature if function else None
        self.function = signature.name if signature else None
        args = signature.input_arg if signature else []
        self.arg_names = [arg.name for arg in args]
        self.args = {name: at for at, name in enumerate(self.arg_names)}
        self.has_lists = any(arg.number_attr or arg.type_list_attr for arg in args)
        self.fed: set[str] = set()
        self.nodes = nodes
        outputs = signature.output_arg if signature else []
        self.results = [function.ret.get(output.name, "") for output in outputs] if function else []

    @cached_property
    def by_name(self) -> dict[str, NodeDef]:
        return {node.name: node for node in self.nodes}

    @cached_property
    def returned(self) -> dict[tuple[str, int], list[int]]:
        """For each value that a function returns, as which of its outputs."""
        returned: dict[tuple[str, int], list[int]] = {}
        for port, result in enumerate(self.results):
            returned.setdefault(output_of(result), []).append(port)
        return returned

    def producer(self, name: str) -> NodeDef | None:
        """The node that an input reads."""
        return self.by_name.get(node_name(name))

    def readers(self, name: str) -> Mapping[int, list[tuple[NodeDef, int]]]:
        """For each output of a node, the nodes that read it, and as which of their inputs."""
        return self._readers.get(name, {})

    @cached_property
    def _readers(self) -> dict[str, dict[int, list[tuple[NodeDef, int]]]]:
        readers: dict[str, dict[int, list[tuple[NodeDef, int]]]] = {}
        for node in self.nodes:
            for position, input in enumerate(data_inputs(node)):
                name, port = output_of(input) if ":" in input else (input, 0)
                if name in readers:
                    readers[name].setdefault(port, []).append((node, position))
                else:
                    readers[name] = {port: [(node, position)]}
        return readers

    def strings(self, name: str) -> list[bytes] | None:
        """The values of an input, if it is a constant that spells its strings out."""
        node = self.producer(name)
        if node is None or node.op != "Const" or node.name in self.fed:
            return None
        tensor = getattr(node.attr.get("value"), "tensor", None)
        return None if tensor is None or tensor.tensor_content else list(tensor.string_val) or [b""]


class Program:
    """A graph with its library."""

    def __init__(self, graph: GraphDef | None) -> None:
        self.graph = Block(graph.node if graph else [])
        library = graph.library.function if graph and graph.library else []
        self.functions = [Block(function.node_def, function) for function in library]
        self._by_name: dict[str | None, list[Block]] = defaultdict(list)
        for block in self.functions:
            self._by_name[block.function].append(block)

    def function(self, name: str) -> Block | None:
        """The function of this name, or the last one if several have it."""
        return self._by_name[name][-1] if name in self._by_name else None

    def callee(self, node: NodeDef) -> Block | None:
        """The function whose arguments are the node's inputs, if the node is a plain call."""
        func = called_func(node)
        return self.function(func.name if func else node.op)

    def functions_run_by(self, names: Iterable[str]) -> list[Block]:
        """The functions of these names, and all that they call."""
        unseen = dict(self._by_name)
        blocks = [block for name in names for block in unseen.pop(name, ())]
        for block in blocks:  # It grows as calls are found.
            for node in block.nodes:
                blocks += (one for name in callees(node) for one in unseen.pop(name, ()))
        return blocks

    def needed_by(
        self, names: Iterable[str], feeds: Iterable[str] = (), known: Container[str] = ()
    ) -> set[str]:
        """The nodes of the graph that run when these are fetched and those tensors are fed.

        The search stops at the `known` nodes, and leaves them out.
        """
        fed, nodes = set(map(output_of, feeds)), self.graph.by_name
        needed: set[str] = set()
        pending = list(names)
        while pending:
            name, _ = output = output_of(pending.pop())
            if name in nodes and name not in needed and name not in known and output not in fed:
                needed.add(name)
                pending += nodes[name].input
        return needed

    def surely_run_for(self, name: str) -> Iterator[tuple[Block, NodeDef]]:
        """The nodes that a fetch needs, and those behind plain calls, but none in a branch."""
        pending = [(self.graph, node_name(name))]
        seen, entered = set(pending), set()
        for block, name in pending:
            if node := block.by_name.get(name):
                yield block, node
                found = [(block, node_name(input)) for input in node.input]
                if (callee := self.callee(node)) and callee not in entered:
                    entered.add(callee)
                    found += [(callee, inner) for inner in callee.by_name]
                pending += [each for each in dict.fromkeys(found) if each not in seen]
                seen.update(found)

    def users(self, block: Block, output: tuple[str, int]) -> Iterator[tuple[Block, NodeDef]]:
        """The nodes that use a value, past those that only hand it on."""
        pending = [(block, output)]
        seen = set(pending)
        for block, (name, port) in pending:
            for node, position in block.readers(name).get(port, ()):
                if node.op == "Identity":
                    onward = (block, (node.name, 0))
                elif (callee := self.callee(node)) and position < len(callee.arg_names):
                    onward = (callee, (callee.arg_names[position], 0))
                else:
                    yield block, node
                    continue
                if onward not in seen:
                    seen.add(onward)
                    pending.append(onward)


def called_func(node: NodeDef) -> NameAttrList | None:
    """The function that a `PartitionedCall` runs."""
    return node.attr["f"].func if node.op in CALLS and "f" in node.attr else None


def callees(node: NodeDef) -> list[str]:
    """The node's op, and then the functions that its attrs name."""
    return [node.op, *(func.name for func in funcs_in(node.attr))]


def output_of(name: str) -> tuple[str, int]:
    """The node or argument that an input names, and the number of its output."""
    node, _, rest = name.removeprefix("^").partition(":")
    if not rest or rest.endswith(":0"):
        return node, 0
    digits = rest.rpartition(":")[2]
    return node, int(digits) if digits.isdecimal() and len(digits) < 10 else 0


def node_name(name: str) -> str:
    """The node in an input or a tensor's name."""
    return name.removeprefix("^").partition(":")[0]


def data_inputs(node: NodeDef) -> list[str]:
    """A node's inputs without its control inputs."""
    return [name for name in node.input if name[:1] != "^"]


def funcs_in(attrs: Mapping[str, AttrValue]) -> Iterator[NameAttrList]:
    """The functions that attrs name, those in the attrs of a function included."""
    pending = list(attrs.values())
    while pending:
        value = pending.pop()
        for func in value.list.func if value.list else [value.func] if value.func else ():
            yield func
            pending += func.attr.values()
