"""Rules for GraphDef, and for a NodeDef that stands alone."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from tfmodels.checks.faults import Faults, error, warning
from tfmodels.checks.ops.context import Context, Scope
from tfmodels.checks.ops.releases import Release
from tfmodels.checks.ops.table import OpTable
from tfmodels.checks.rules.graphs.bodies import Body, Source, port_number
from tfmodels.checks.rules.graphs.frames import frame_faults
from tfmodels.checks.rules.graphs.functions import Library
from tfmodels.checks.rules.graphs.nodes import INTERNAL_NAME
from tfmodels.checks.rules.graphs.placement import Placement
from tfmodels.checks.rules.unsafe.call_graph import exported_functions
from tfmodels.checks.rules.unsafe.nodes import unsafe_in_graph, unsafe_in_use
from tfmodels.checks.values.attrs import kinds_in
from tfmodels.checks.values.shapes import shape_fault
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import count, excerpt

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import GraphDef, MetaGraphDef, NodeDef, VersionDef

_ANY_INPUT = re.compile(rf"{INTERNAL_NAME.pattern}(?::[0-9]++|(:\w++)(:[0-9]++)?)?", re.ASCII)
_COLOCATION = b"loc:@"


class Graph(Body):
    """A graph as a user hands it to TensorFlow."""

    def __init__(self, graph: GraphDef, path: Path, context: Context) -> None:
        scope = Scope(context, is_complete=True, is_imported=True, placeholders=())
        scope.version = graph.versions.producer if graph.versions else 0
        super().__init__(graph.node, (path, "node"), scope)
        self._graph = graph
        self._root = path

    def all_faults(self, meta_graph: MetaGraphDef | None = None) -> Faults:
        """The faults of the versions, the nodes and the library, given the graph's owner if any."""
        context = self.scope.context
        info = meta_graph.meta_info_def if meta_graph else None
        if info and info.stripped_op_list:
            self.scope.writer_ops = OpTable(info.stripped_op_list.op)
        if self._graph.versions:
            yield from _version_faults(self._graph.versions, (self._root, "versions"), context)
        library = Library(self._graph.library, (self._root, "library"), self.scope)
        is_sound = True
        for fault in self.faults():
            is_sound = is_sound and fault.severity != "error"
            yield fault
        if self.scope.is_imported:
            if is_sound:
                yield from frame_faults(self.nodes, self.producers, self.path)
            for number, node in enumerate(self.nodes):
                if "_class" in node.attr:
                    yield from self._colocation_faults(node, number)
                if "_output_shapes" in node.attr:
                    yield from self._output_shape_faults(node, number)
        # `tf.saved_model.load` imports every function, as a graph of the loader's own version.
        # The meta graph of a checkpoint has neither tags nor objects.
        is_saved_model = bool((info and info.tags) or (meta_graph and meta_graph.object_graph_def))
        self.scope.version = context.release.graph_version if is_saved_model else None
        exported = exported_functions(meta_graph) if meta_graph else ()
        for fault in library.faults(exported, all_are_imported=is_saved_model):
            is_sound = is_sound and fault.severity != "error"
            yield fault
        if self.scope.is_imported:
            placement = Placement(self._graph, context, is_sound=is_sound, is_served=is_saved_model)
            yield from placement.faults(self._root, exported)
        yield from unsafe_in_graph(self._graph, self._root, context, meta_graph)

    def source(self, name: str, path: Path) -> Source:
        node, port = name, 0
        if ":" in name or not name:
            node, _, digits = name.rpartition(":")
            number = port_number(digits)
            if number is None or not node or ":" in node:
                problem = f"{excerpt(name)} must be 'node', 'node:0' or '^node'"
                return Source(fault=error("invalid-input", path, problem))
            port = number
        if node not in self.numbers:
            return Source(fault=self.missing(node, path, self.numbers))
        producer = self.numbers[node]
        outputs = self.outputs_of(producer)
        if outputs is None or outputs.count is None:
            return Source(producer)
        if port >= outputs.count:
            problem = f"{excerpt(name)} does not exist: {excerpt(node)} has "
            problem += f"{count(outputs.count, 'output')}, counted from 0"
            if not outputs.count:
                problem += "; put '^' in front for a control input"
            fault = self.missing_output(node, path, problem)
            return Source(producer, 1 if outputs.count else None, fault=fault)
        return Source(producer, 1, outputs.dtype(port))

    def _colocation_faults(self, node: NodeDef, number: int) -> Faults:
        groups = node.attr["_class"].list
        for index, group in enumerate(groups.s if groups else ()):
            name = group.removeprefix(_COLOCATION).decode(errors="replace")
            is_dangling = group.startswith(_COLOCATION) and name not in self.numbers
            if not is_dangling or not self.is_first_miss(name):
                continue
            hint = self.scope.context.hints.did_you_mean(name, self.numbers)
            problem = (
                f"node {excerpt(node.name)} is to be placed with {excerpt(name)}, "
                f"which is not in the graph{hint}"
            )
            place = (self.path_of(number), "attr", "_class", "list", "s", index)
            yield error("unknown-colocation", place, problem)

    def _output_shape_faults(self, node: NodeDef, number: int) -> Faults:
        value, outputs = node.attr["_output_shapes"], self.outputs_of(number)
        shapes = value.list.shape if value.list else []
        if outputs is None or outputs.count is None:
            return
        if not shapes and kinds_in(value) not in ([], ["list"]):
            return  # TensorFlow passes over a value of another kind.
        path = (self.path_of(number), "attr", "_output_shapes")
        if len(shapes) != outputs.count:
            problem = (
                f"node {excerpt(node.name)} has {count(outputs.count, 'output')}, but "
                f"_output_shapes lists {len(shapes):,}; correct it or remove it"
            )
            report = error if len(shapes) < outputs.count else warning
            yield report("output-shapes", path, problem)
        for index, shape in enumerate(shapes[: outputs.count]):
            if fault := shape_fault(shape, (path, "list", "shape", index)):
                yield fault.about(f"node {excerpt(node.name)}")


class _Extension(Graph):
    """Nodes to be added to a graph that we do not see."""

    def missing(self, name: str, path: Path, known: object) -> None:
        return None


class _LoneNode(Body):
    """A node of an unseen graph or function, so either spelling of an input will do."""

    def path_of(self, number: int) -> Path:
        return self.path

    def missing(self, name: str, path: Path, known: object) -> None:
        return None

    def source(self, name: str, path: Path) -> Source:
        if match := _ANY_INPUT.fullmatch(name):
            is_whole_list = match[1] and not match[2]
            return Source(length=None if is_whole_list else 1)
        problem = f"{excerpt(name)} must be 'node', 'node:0', '^node' or 'node:output:0'"
        return Source(fault=error("invalid-input", path, problem))


def graph_faults(graph: GraphDef, path: Path, context: Context) -> Faults:
    """For a graph that a user imports."""
    return Graph(graph, path, context).all_faults()


def runtime_graph_faults(graph: GraphDef, path: Path, context: Context) -> Faults:
    """For a graph that the runtime has rewritten or split, and may keep the library of."""
    checked = Graph(graph, path, context)
    checked.scope.is_internal = True
    checked.scope.is_complete = checked.scope.is_imported = False
    checked.scope.version = None
    return checked.all_faults()


def extension_faults(graph: GraphDef, path: Path, context: Context) -> Faults:
    """For nodes that are added to a session's graph, and may read nodes sent earlier."""
    checked = _Extension(graph, path, context)
    checked.scope.is_complete = checked.scope.is_imported = False
    checked.scope.version = None
    return checked.all_faults()


def lone_node_faults(node: NodeDef, path: Path, context: Context) -> Faults:
    """For a node whose graph or function is not at hand."""
    faults = list(_LoneNode([node], path, Scope(context)).faults())
    yield from faults
    # Its function may be one that XLA compiles, so only a named target makes this worth a warning.
    if context.is_targeted and not context.kernels and not faults:
        yield from filter(None, [context.cpu.fault(node.op, node.attr, path)])
    yield from unsafe_in_use(node.op, node.attr, (path, "op"), context)


def _version_faults(versions: VersionDef, path: Path, context: Context) -> Faults:
    def reads(release: Release) -> bool:
        version = release.graph_version
        return version >= versions.min_consumer and version not in versions.bad_consumers

    release = context.release
    if not reads(release):
        reader = f"{release}, which is version {release.graph_version}"
        if versions.min_consumer > release.graph_version:
            place: Path = (path, "minConsumer")
            problem = f"the graph needs a reader of version {versions.min_consumer}"
            problem += f", newer than {reader}"
        else:
            place = (path, "badConsumers", versions.bad_consumers.index(release.graph_version))
            problem = f"the graph bars {reader}"
        report = error if context.is_targeted else warning
        yield report("graph-version", place, problem + release.hint(reads, "this version"))
    if versions.producer < 0:
        problem = f"the producer version is {versions.producer}; versions count from 0"
        yield error("graph-version", (path, "producer"), problem)
