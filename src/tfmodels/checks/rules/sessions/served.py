"""A meta graph as the rules of this package see it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from tfmodels.checks.rules.dataflow import Block, Program
from tfmodels.checks.rules.runs import Run, newly_needed, runs_of
from tfmodels.diagnostics.paths import Path

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import MetaGraphDef, NodeDef

# Each signature may need the whole graph, so a small file could ask for work without end.
# The meta graphs of a model share these steps, and each gets more for its size.
_MOST_STEPS = 2_000_000
_STEPS_PER_NODE = 8


class TooMuchWork(Exception):
    """The runs cannot all be followed."""


class Served:
    """A meta graph with its program, and the places of its nodes."""

    def __init__(self, meta_graph: MetaGraphDef, path: Path, meta_graphs: int) -> None:
        self.meta_graph, self.path = meta_graph, path
        self.program = Program(meta_graph.graph_def)
        self.runs = list(runs_of(meta_graph))
        self._by_op: dict[str, list[NodeDef]] = defaultdict(list)
        for block in (self.program.graph, *self.program.functions):
            for node in block.nodes:
                self._by_op[node.op].append(node)
        size = sum(map(len, self._by_op.values()))
        self._steps_left = _MOST_STEPS // meta_graphs + _STEPS_PER_NODE * size

    @cached_property
    def newly_needed(self) -> list[tuple[Run, set[str]]]:
        """Raises `TooMuchWork`."""
        return [(run, self._counted(names)) for run, names in newly_needed(self.program, self.runs)]

    def needed_by(self, run: Run) -> set[str]:
        """Raises `TooMuchWork`."""
        return self._counted(self.program.needed_by(run.fetches, run.feeds))

    def spend(self, steps: int) -> None:
        """Raises `TooMuchWork`."""
        self._steps_left -= steps
        if self._steps_left < 0:
            raise TooMuchWork

    def _counted(self, names: set[str]) -> set[str]:
        self.spend(len(names) + sum(len(self.program.graph.by_name[name].input) for name in names))
        return names

    def nodes_with(self, ops: Iterable[str]) -> list[NodeDef]:
        """The nodes of the graph and of all functions that have one of these ops."""
        return [node for op in ops for node in self._by_op.get(op, ())]

    def path_of(self, node: NodeDef) -> Path:
        return self._paths[id(node)]

    @cached_property
    def _paths(self) -> dict[int, Path]:
        graph: Path = (self.path, "graphDef")
        lists: list[tuple[Block, Path]] = [(self.program.graph, (graph, "node"))]
        for number, function in enumerate(self.program.functions):
            lists.append((function, (graph, "library", "function", number, "nodeDef")))
        return {
            id(node): (place, index)
            for block, place in lists
            for index, node in enumerate(block.nodes)
        }
