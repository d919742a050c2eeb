"""What a server runs of a meta graph: the restore op, the init op, and then any signature."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from tfmodels.checks.rules.dataflow import Block, Program, callees
from tfmodels.codec import open_any
from tfmodels.diagnostics.log import Log
from tfmodels.diagnostics.wording import excerpt

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import AssetFileDef, MetaGraphDef, NodeDef, TensorInfo

INIT_SIGNATURE = "__saved_model_init_op"
# These name an op to run, not a tensor, and no client calls them.
OP_SIGNATURES = (INIT_SIGNATURE, "__saved_model_train_op")
RESTORE_OPS = ("Restore", "RestoreSlice", "RestoreV2", "DTensorRestoreV2")
ASSETS_COLLECTION = "saved_model_assets"
# Without an init signature, the first of these collections that exists names the init op.
_INIT_COLLECTIONS = ("saved_model_main_op", "legacy_init_op")


class Run(NamedTuple):
    """One call of a session.

    Attributes:
        name: The signature's key, or the name of the restore op or the init op.
    """

    kind: Literal["restore", "init", "signature"]
    name: str
    fetches: list[str]
    feeds: list[str]

    def __str__(self) -> str:
        if self.kind == "signature":
            return f"signature {excerpt(self.name)}"
        return f"the {self.kind} op"


def runs_of(meta_graph: MetaGraphDef) -> Iterator[Run]:
    """The loader's runs in their order, and then one for each signature that a client can call."""
    assets = tensor_names(one.tensor_info for one in assets_of(meta_graph) if one.tensor_info)
    if saver := meta_graph.saver_def:
        name = saver.restore_op_name
        yield Run("restore", name, [name], [saver.filename_tensor_name, *assets])
    if names := list(filter(None, _init_ops(meta_graph))):
        yield Run("init", names[0], names, assets)
    for key, signature in meta_graph.signature_def.items():
        if key not in OP_SIGNATURES:
            sides = (signature.outputs, signature.inputs)
            yield Run("signature", key, *(tensor_names(side.values()) for side in sides))


def reachable(program: Program, runs: Iterable[Run]) -> Iterator[tuple[Run, Block, NodeDef]]:
    """Each node that can run, once, with the first run that reaches it.

    That is the nodes of the graph between a run's feeds and its fetches, and all nodes of each
    function that those name, in any branch.
    """
    seen: set[str] = set()
    entered: set[Block] = set()
    for run, needed in newly_needed(program, runs):
        names = needed - seen
        seen |= names
        pending = [(program.graph, program.graph.by_name[name]) for name in sorted(names)]
        for block, node in pending:  # It grows as calls are found.
            yield run, block, node
            for callee in filter(None, map(program.function, callees(node))):
                if callee not in entered:
                    entered.add(callee)
                    pending += ((callee, inner) for inner in callee.nodes)


def newly_needed(program: Program, runs: Iterable[Run]) -> Iterator[tuple[Run, set[str]]]:
    """The graph's nodes that each run needs, and that no earlier run with the same feeds did.

    The signatures of a model with many heads share most of their nodes.
    """
    by_feeds: dict[frozenset[str], set[str]] = {}
    for run in runs:
        known = by_feeds.setdefault(frozenset(run.feeds), set())
        needed = program.needed_by(run.fetches, run.feeds, known)
        known |= needed
        yield run, needed


def init_collection(meta_graph: MetaGraphDef) -> str | None:
    """The key of the collection that names the init op, if the loader looks for it there."""
    if INIT_SIGNATURE in meta_graph.signature_def:
        return None
    return next((key for key in _INIT_COLLECTIONS if key in meta_graph.collection_def), None)


def assets_of(meta_graph: MetaGraphDef) -> Iterator[AssetFileDef]:
    """TensorFlow 1 kept them in a collection, which counts only if `asset_file_def` is empty."""
    from tfmodels.proto.tensorflow import AssetFileDef

    yield from meta_graph.asset_file_def
    collection = meta_graph.collection_def.get(ASSETS_COLLECTION)
    if collection and collection.any_list and not meta_graph.asset_file_def:
        payloads = (open_any(packed, Log()) for packed in collection.any_list.value)
        yield from (payload for payload in payloads if isinstance(payload, AssetFileDef))


def tensor_names(infos: Iterable[TensorInfo]) -> list[str]:
    """The tensors that these name, the parts of sparse and composite ones included."""
    names, pending = [], list(infos)
    for info in pending:  # It grows by the components of composite tensors.
        if info.name:
            names.append(info.name)
        elif sparse := info.coo_sparse:
            names += (getattr(sparse, field.name) for field in sparse.__descriptor__.fields)
        elif info.composite_tensor:
            pending += info.composite_tensor.components
    return names


def _init_ops(meta_graph: MetaGraphDef) -> list[str]:
    if key := init_collection(meta_graph):
        listed = meta_graph.collection_def[key].node_list
        return listed.value if listed else []
    signature = meta_graph.signature_def.get(INIT_SIGNATURE)
    output = signature.outputs.get(INIT_SIGNATURE) if signature else None
    return [output.name or ""] if output else []
