"""Finding the unsafe nodes of a graph, a library or one use of an op."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from tfmodels.checks.faults import Faults, error, grouped, warning
from tfmodels.checks.ops.context import Context
from tfmodels.checks.rules.dataflow import Block, data_inputs, funcs_in
from tfmodels.checks.rules.unsafe.kinds import DOUBTFUL, effect_of
from tfmodels.checks.rules.unsafe.own_files import OwnFiles
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import excerpt

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import (
        AttrValue,
        FunctionDef,
        FunctionDefLibrary,
        GraphDef,
        MetaGraphDef,
        NodeDef,
    )

_CACHES = ("CacheDataset", "CacheDatasetV2")
_WARM_START = ", but only to initialize a variable, which no loader or signature does"


def unsafe_in_graph(
    graph: GraphDef, path: Path, context: Context, meta_graph: MetaGraphDef | None = None
) -> Faults:
    """The unsafe nodes of a graph and its library, apart from those for the model's own files."""
    from tfmodels.proto.tensorflow import MetaGraphDef

    if context.is_untrusted:
        own = OwnFiles(graph, meta_graph or MetaGraphDef())
        yield from _block_faults(own.program.graph, (path, "node"), context, own)
        for index, block in enumerate(own.program.functions):
            place = (path, "library", "function", index, "nodeDef")
            yield from _block_faults(block, place, context, own)


def unsafe_in_library(library: FunctionDefLibrary | None, path: Path, context: Context) -> Faults:
    """The unsafe nodes of a library whose graph is not at hand."""
    for index, function in enumerate(library.function if library else ()):
        yield from unsafe_in_function(function, (path, "function", index), context)


def unsafe_in_function(function: FunctionDef, path: Path, context: Context) -> Faults:
    """The unsafe nodes of a function whose callers are not at hand."""
    if context.is_untrusted:
        yield from _block_faults(Block(function.node_def, function), (path, "nodeDef"), context)


def unsafe_in_use(op: str, attrs: Mapping[str, AttrValue], path: Path, context: Context) -> Faults:
    """What is unsafe in a node or an operation. A func attr can name an op too."""
    if not context.is_untrusted:
        return
    for name, values in ((op, attrs), *((func.name, func.attr) for func in funcs_in(attrs))):
        if name in context.allowed_ops:
            continue
        if effect := effect_of(name, values):
            yield grouped(error("unsafe-op", path, f"{excerpt(name)} {effect}"))
        elif name in DOUBTFUL:
            yield grouped(warning("unsafe-op", path, f"{excerpt(name)} {DOUBTFUL[name]}"))
        elif name in context.ops.custom and name not in context.release.encoded_ops:
            problem = f"{excerpt(name)} is a custom op, so what it does is not known"
            yield grouped(warning("unsafe-op", path, problem))


def _block_faults(
    block: Block, path: Path, context: Context, own: OwnFiles | None = None
) -> Faults:
    for index, node in enumerate(block.nodes):
        if _caches_in_memory(node, block) or (own and own.is_used_by(node, block)):
            continue
        for fault in unsafe_in_use(node.op, node.attr, (path, index, "op"), context):
            if own and own.is_warm_start(node, block) and not any(funcs_in(node.attr)):
                fault = fault._replace(severity="warning", message=fault.message + _WARM_START)
            fault = fault.about(f"node {excerpt(node.name)}")
            yield fault.about(f"function {excerpt(block.function)}") if block.function else fault


def _caches_in_memory(node: NodeDef, block: Block) -> bool:
    filenames = data_inputs(node)[1:2] if node.op in _CACHES else []
    return any(block.strings(filename) == [b""] for filename in filenames)
