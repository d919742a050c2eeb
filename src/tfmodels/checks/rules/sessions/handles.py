"""What a run does to each variable, table and iterator, by following its handle through calls.

An op that is not known here may fill what it is given, so that doubt never becomes an error.
"""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from tfmodels.checks.rules.dataflow import CALLS, Block, data_inputs, funcs_in
from tfmodels.checks.rules.sessions.deciding import BRANCHING, LOOPS
from tfmodels.checks.rules.sessions.served import Served, TooMuchWork

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import NodeDef

Kind: TypeAlias = Literal["variable", "reference", "table", "anonymous table", "iterator"]
Output: TypeAlias = tuple[str, int]

# Mutable tables are left out, since an empty one answers with its default.
KINDS: dict[str, Kind] = {
    "VarHandleOp": "variable",
    **dict.fromkeys(("Variable", "VariableV2"), "reference"),
    **dict.fromkeys(("HashTable", "HashTableV2"), "table"),
    "AnonymousHashTable": "anonymous table",
    **dict.fromkeys(("Iterator", "IteratorV2"), "iterator"),
}
# The starts of the names of ops that fail on an empty resource. Updates read the old value too.
_READERS = (
    *("ReadVariableOp", "_ReadVariablesOp", "VariableShape", "AssignAdd", "AssignSub"),
    *("ResourceGather", "ResourceScatter", "ResourceApply", "ResourceSparseApply"),
    *("ResourceStridedSliceAssign", "ResourceCountUpTo", "RngReadAndSkip", "RngSkip"),
    *("StatefulUniform", "StatefulStandardNormal", "StatefulTruncatedNormal"),
    *("LookupTableFind", "LookupTableExport", "IteratorGetNext"),
)
_TESTS = ("VarIsInitializedOp", "IsVariableInitialized")
_HARMLESS = ("LookupTableSize", "LookupTableSizeV2", "DisableCopyOnRead")
_PASSING = ("Identity", "RefIdentity", "Enter", "RefEnter")
_SWITCHES = ("Switch", "RefSwitch")
# Ops that pass inputs on to their functions, each with the number of last inputs that it keeps.
_CALLERS = {
    **dict.fromkeys((*CALLS, "BatchFunction"), 0),
    **dict.fromkeys((*BRANCHING, *LOOPS, "ReduceDataset", "ScanDataset"), 0),
    **dict.fromkeys(("MapDataset", "FlatMapDataset", "FilterDataset", "TakeWhileDataset"), 0),
    **dict.fromkeys(("ParallelMapDataset", "ParallelMapDatasetV2"), 1),
    "InterleaveDataset": 2,
    "ParallelInterleaveDatasetV4": 5,
}
_DEEPEST_CALL = 64


class Resource(NamedTuple):
    """Nodes that agree in these share one variable or table."""

    kind: Kind
    container: bytes
    name: bytes


@dataclass
class Uses:
    """What happens to one handle.

    Attributes:
        reads: Whether some node needs the value.
        always_reads: Whether that is so whichever branches are taken.
        tests: Whether a node asks if it is filled, and so may guard the reading.
        returned: The outputs of the function at hand that are this handle.
    """

    fills: bool = False
    reads: bool = False
    always_reads: bool = False
    tests: bool = False
    returned: set[int] = field(default_factory=set)

    def add(self, other: Uses, *, is_sure: bool = True) -> None:
        self.fills |= other.fills
        self.reads |= other.reads
        self.always_reads |= other.always_reads and is_sure
        self.tests |= other.tests


class _Call(NamedTuple):
    """`end` is the position after the last input that the functions get."""

    functions: list[Block]
    end: int


def resource_of(node: NodeDef) -> Resource:
    """For a node whose op is in `KINDS`."""
    container, name = (
        getattr(node.attr.get(key), "s", b"") for key in ("container", "shared_name")
    )
    return Resource(KINDS[node.op], container or b"localhost", name or node.name.encode())


class Handles:
    """Follows the handles of one program. Each argument of a function is followed once."""

    def __init__(self, served: Served, known_ops: Container[str]) -> None:
        self._program, self._spend, self._known_ops = served.program, served.spend, known_ops
        self._calls: dict[int, _Call] = {}
        self._arguments: dict[tuple[Block, int], Uses] = {}
        self._made: dict[Block, dict[Resource, Uses]] = {}
        self._depth = 0

    def uses(self, needed: set[str], known: Container[Resource]) -> dict[Resource, Uses]:
        """What these nodes of the graph do to each resource that is not in `known`.

        Raises `TooMuchWork`.
        """
        graph = self._program.graph
        nodes = (graph.by_name[name] for name in sorted(needed))
        return self._of_nodes(graph, nodes, needed, known)

    def _of_nodes(
        self,
        block: Block,
        nodes: Iterable[NodeDef],
        needed: set[str] | None = None,
        known: Container[Resource] = (),
    ) -> dict[Resource, Uses]:
        found: dict[Resource, Uses] = defaultdict(Uses)
        starts: dict[Resource, list[Output]] = defaultdict(list)
        for node in nodes:
            if node.op in KINDS:
                starts[resource_of(node)].append((node.name, 0))
            elif call := self._call(node):
                for function in call.functions:
                    self._spend(len(made := self._made_in(function)))
                    for resource, inner in made.items():
                        found[resource].add(inner, is_sure=node.op not in BRANCHING)
                        starts[resource] += ((node.name, port) for port in inner.returned)
        for resource, outputs in starts.items():
            if resource not in known:
                self._follow(found[resource], block, outputs, needed, resource.kind == "reference")
        return {resource: uses for resource, uses in found.items() if resource not in known}

    def _made_in(self, function: Block) -> dict[Resource, Uses]:
        if function not in self._made:
            self._made[function] = {}  # This ends a cycle.
            with self._one_call_deeper():
                self._made[function] = self._of_nodes(function, function.nodes)
        return self._made[function]

    def _of_argument(self, function: Block, index: int) -> Uses:
        if function.has_lists or not 0 <= index < len(function.arg_names):
            return Uses(fills=True)
        if (function, index) not in self._arguments:
            uses = self._arguments[function, index] = Uses()
            with self._one_call_deeper():
                self._follow(uses, function, [(function.arg_names[index], 0)])
        return self._arguments[function, index]

    @contextlib.contextmanager
    def _one_call_deeper(self) -> Iterator[None]:
        if self._depth == _DEEPEST_CALL:
            raise TooMuchWork
        self._depth += 1
        yield
        self._depth -= 1

    def _follow(
        self,
        uses: Uses,
        block: Block,
        starts: list[Output],
        needed: set[str] | None = None,
        is_reference: bool = False,
    ) -> None:
        """Add to `uses` what the nodes of a block do with these outputs."""
        pending = [(output, True) for output in starts]
        seen = set(pending)
        for output, is_sure in pending:  # It grows as the handle is passed on.
            uses.returned.update(block.returned.get(output, ()))
            self._spend(len(readers := block.readers(output[0]).get(output[1], ())))
            for node, position in readers:
                if needed is None or node.name in needed:
                    use = self._use(node, position, is_reference)
                    uses.add(use, is_sure=is_sure)
                    is_still_sure = is_sure and node.op not in _SWITCHES
                    onward = {((node.name, port), is_still_sure) for port in use.returned} - seen
                    seen |= onward
                    pending += onward

    def _use(self, node: NodeDef, position: int, is_reference: bool) -> Uses:
        """What one node does with one input. `returned` has the node's own outputs."""
        op = node.op
        if op in _TESTS or op in _HARMLESS:
            return Uses(tests=op in _TESTS)
        # The output of a reference variable is its value to any op that takes no reference.
        if is_reference and not op.startswith("Ref"):
            is_custom = op not in self._known_ops and not self._program.function(op)
            fills = is_custom or (op == "Assign" and position == 0)
            return Uses(fills=fills, reads=not fills, always_reads=not fills)
        if op in _PASSING or op == "IdentityN":
            return Uses(returned={position})
        if op in _SWITCHES:
            return Uses(returned={0, 1})
        if op.startswith(_READERS):
            return Uses(reads=True, always_reads=True)
        if not (call := self._call(node)):
            return Uses(fills=True)
        use = Uses(returned={position} if op in LOOPS else set())
        inner = [
            self._of_argument(function, len(function.arg_names) - call.end + position)
            for function in call.functions
        ]
        is_sure = op not in BRANCHING or all(each.always_reads for each in inner)
        for each in inner:
            use.add(each, is_sure=is_sure)
            use.returned |= each.returned
        return use

    def _call(self, node: NodeDef) -> _Call | None:
        if node.op not in _CALLERS and not self._program.function(node.op):
            return None
        if id(node) not in self._calls:
            names = (
                [func.name for func in funcs_in(node.attr)] if node.op in _CALLERS else [node.op]
            )
            functions = list(filter(None, map(self._program.function, names)))
            end = len(data_inputs(node)) - _CALLERS.get(node.op, 0)
            self._calls[id(node)] = _Call(functions, end)
        call = self._calls[id(node)]
        return call if call.functions else None
