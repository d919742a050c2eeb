"""Telling a model's own saver, restorer and asset initializers from other uses of files.

A name proves nothing, so the path is traced back. It must come from a tensor that the loader feeds
with the place of the checkpoint or of an asset, and that nothing needs at another time.
An asset's path may be kept in a variable, from which a signature reads it.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Container, Iterator
from enum import Enum
from functools import cached_property
from itertools import accumulate, chain
from typing import TYPE_CHECKING

from tfmodels.checks.rules.dataflow import Block, data_inputs, node_name
from tfmodels.checks.rules.runs import INIT_SIGNATURE, RESTORE_OPS, assets_of, tensor_names
from tfmodels.checks.rules.unsafe.call_graph import CallGraph, exported_functions
from tfmodels.diagnostics.errors import DecodeError

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import AssetFileDef, GraphDef, MetaGraphDef, NodeDef, VariableDef

Origin = Enum("Origin", ["CHECKPOINT", "ASSET"])

_SAVES = ("Save", "SaveSlices", "SaveV2")
# The ops that may use a model's own files, each with the positions of its paths.
_PATHS: dict[str, tuple[Origin, tuple[int, ...]]] = {
    **dict.fromkeys((*_SAVES, *RESTORE_OPS), (Origin.CHECKPOINT, (0,))),
    "MergeV2Checkpoints": (Origin.CHECKPOINT, (0, 1)),
    "InitializeTableFromTextFile": (Origin.ASSET, (1,)),
    "InitializeTableFromTextFileV2": (Origin.ASSET, (1,)),
    **dict.fromkeys(("ReadFile", "TextLineDataset", "TFRecordDataset"), (Origin.ASSET, (0,))),
}
_WRITERS = (*_SAVES, "MergeV2Checkpoints")
# A feed replaces one output, so a node with several could hand on a path of its own.
_FEEDABLE = ("Const", "Placeholder", "PlaceholderV2", "PlaceholderWithDefault")
_DEFAULT_FILENAME = [b"model"]
_VARIABLE_READERS = ("ReadVariableOp", "VarIsInitializedOp")
# What savers append to the checkpoint's path for their temporary shards.
_SUFFIX = re.compile(rb"[._]\w+(?:/part)?")
# What `init_from_checkpoint` and `warm_start` put into a variable's initializer.
_WARM_STARTS = ("RestoreV2", "LoadAndRemapMatrix", "GenerateVocabRemapping")
_LONGEST_TRACE = 50
_DEEPEST_SAVER = 32


class OwnFiles:
    """Knows which nodes of a model touch only the model's own files."""

    def __init__(self, graph: GraphDef, meta_graph: MetaGraphDef) -> None:
        self._meta_graph = meta_graph
        self._exported = exported_functions(meta_graph)
        self.program = CallGraph(graph, self._exported)
        top = self.program.graph
        top.fed.update(map(node_name, _fed_tensors(meta_graph)))
        self._scopes = {
            name.removesuffix("restore_all")
            for name in top.by_name
            if name.endswith("/restore_all")
        }
        restorers = [f"{scope}restore_all" for scope in self._scopes]
        restorers += [meta_graph.saver_def.restore_op_name] if meta_graph.saver_def else []
        self._restoring = set(map(id, self.program.nodes_run_by(restorers)))
        self._origins: dict[tuple[Block, str], Origin | None] = {}
        self._served = self.program.needed_by(_signature_tensors(meta_graph, of_init=False))
        fed = {Origin.ASSET: self._asset_nodes(), Origin.CHECKPOINT: self._filename_nodes()}
        for origin, names in fed.items():
            for name in names & top.by_name.keys():
                if top.by_name[name].op in _FEEDABLE:
                    self._origins[top, name] = origin

    def is_used_by(self, node: NodeDef, block: Block) -> bool:
        """Whether every path that this node gets is that of the model's checkpoint or an asset."""
        if node.op not in _PATHS or (node.op in _WRITERS and id(node) in self._restoring):
            return False
        origin, positions = _PATHS[node.op]
        inputs = data_inputs(node)
        return all(
            at < len(inputs) and self._origin(block, inputs[at], 0) is origin for at in positions
        )

    def is_warm_start(self, node: NodeDef, block: Block) -> bool:
        """Whether a node only gave a variable its first value, before the model was saved."""
        is_candidate = node.op in _WARM_STARTS and block is self.program.graph
        return is_candidate and node.name in self._initializing

    @cached_property
    def _initializing(self) -> set[str]:
        """The nodes that only initializers need. A SavedModel's loaders restore instead."""
        meta_graph, info = self._meta_graph, self._meta_graph.meta_info_def
        if not (info and info.tags and meta_graph.saver_def):
            return set()
        restored = {one.initializer_name for one in _variables(meta_graph, "variables")}
        # Without an init op, Python's loader runs the initializers of the local variables.
        restored -= {one.initializer_name for one in _variables(meta_graph, "local_variables")}
        roots = [*_signature_tensors(meta_graph, of_init=True), *self._saver_ops()]
        roots += _collected_nodes(meta_graph, but_initializers=restored)
        return self.program.needed_by(restored) - self._served - self.program.needed_by(roots)

    def _saver_ops(self) -> list[str]:
        saver = self._meta_graph.saver_def
        return [saver.save_tensor_name, saver.restore_op_name] if saver else []

    def _asset_nodes(self) -> set[str]:
        """The loader feeds these only while it runs the init op."""
        inside: set[str] = set()
        outside: set[str] = set()
        for asset in assets_of(self._meta_graph):
            if asset.tensor_info and asset.tensor_info.name:
                (inside if _stays_inside(asset) else outside).add(_fed_node(asset.tensor_info.name))
        return inside - outside - self._served - self.program.needed_by(self._saver_ops())

    def _filename_nodes(self) -> set[str]:
        """The filename of `saver_def`, and of each other `Saver` that nothing else depends on."""
        program, meta_graph, scopes = self.program, self._meta_graph, self._scopes
        roots = [*_signature_tensors(meta_graph, of_init=True), *_collected_nodes(meta_graph)]
        run = self._served | program.needed_by(roots)
        names = program.graph.by_name
        outside = [name for name in names if scopes.isdisjoint(_scopes_of(name))] if scopes else []
        filenames = {
            f"{scope}Const" for scope in scopes if _is_default(f"{scope}Const", program.graph)
        }
        filenames -= program.needed_by([*outside, *self._saver_ops()])
        if meta_graph.saver_def:
            filenames.add(_fed_node(meta_graph.saver_def.filename_tensor_name))
        return filenames - run

    def _origin(self, block: Block, name: str, depth: int) -> Origin | None:
        key = (block, node_name(name))
        if key not in self._origins and depth < _LONGEST_TRACE:
            self._origins[key] = None  # This ends a cycle.
            origins = {
                self._origin(*source, depth + 1) if isinstance(source, tuple) else source
                for source in self._sources(*key)
            }
            self._origins[key] = origins.pop() if len(origins) == 1 else None
        return self._origins.get(key)

    def _sources(self, block: Block, name: str) -> Iterator[tuple[Block, str] | Origin | None]:
        """Each input that a path may come from. None stands for one that cannot be traced."""
        if name in block.fed:
            yield None
        elif name in block.args:
            yield from self._arguments(block, block.args[name])
        elif (node := block.by_name.get(name)) and (inputs := data_inputs(node)):
            if node.op in ("Identity", "Pack"):
                yield from ((block, one) for one in inputs)
            elif node.op == "ShardedFilename" or _appends_suffix(node, block):
                yield block, inputs[0]
            elif node.op == "ReadVariableOp" and block is self.program.graph:
                yield from self._assignments(node_name(inputs[0]))

    def _arguments(
        self, block: Block, position: int
    ) -> Iterator[tuple[Block, str] | Origin | None]:
        name = block.function or ""
        if block.has_lists or name in self.program.indirect:
            yield None
        for caller, node, is_plain in self.program.callers[name]:
            inputs = data_inputs(node)
            yield (
                (caller, inputs[position]) if is_plain and len(inputs) == len(block.args) else None
            )
        if name in self._exported:
            # Python's loader binds saved objects to the last arguments.
            bound = self._exported[name]
            index = position - len(block.args) + len(bound)
            yield Origin.ASSET if index >= 0 and self._is_asset(bound[index]) else None

    def _is_asset(self, number: int) -> bool:
        objects, assets = self._meta_graph.object_graph_def, self._meta_graph.asset_file_def
        saved = (
            objects.nodes[number].asset if objects and 0 <= number < len(objects.nodes) else None
        )
        index = saved.asset_file_def_index if saved else -1
        return 0 <= index < len(assets) and _stays_inside(assets[index])

    def _assignments(self, variable: str) -> Iterator[tuple[Block, str] | None]:
        """TensorFlow 2 keeps an asset's path in a variable, which the init op assigns."""
        graph = self.program.graph
        if variable in graph.fed or not self.program.is_sole_handle(variable):
            yield None
            return
        for node, _ in chain.from_iterable(graph.readers(variable).values()):
            if node.op == "AssignVariableOp" and len(inputs := data_inputs(node)) == 2:
                yield graph, inputs[1]
            elif node.op not in _VARIABLE_READERS:
                yield None


def _appends_suffix(node: NodeDef, block: Block) -> bool:
    inputs = data_inputs(node)
    separator = node.attr.get("separator")
    if node.op != "StringJoin" or len(inputs) != 2 or (separator and separator.s != b""):
        return False
    choice = block.producer(inputs[1])
    is_choice = choice is not None and choice.op in ("Select", "SelectV2")
    for name in data_inputs(choice)[1:] if choice and is_choice else inputs[1:]:
        strings = block.strings(name)
        if strings is None or not all(map(_SUFFIX.fullmatch, strings)):
            return False
    return True


def _fed_node(name: str) -> str:
    """The node whose first output is fed. `^node` and `node:1` stay as they are, and match none."""
    return re.sub(r":0+\Z", "", name)


def _is_default(name: str, block: Block) -> bool:
    """Whether a filename that nobody feeds is still the one that a `Saver` starts with."""
    for _ in range(2):
        node = block.producer(name)
        if node and node.op == "PlaceholderWithDefault" and node.input:
            name = node.input[0]
    return block.strings(name) == _DEFAULT_FILENAME


def _fed_tensors(meta_graph: MetaGraphDef) -> Iterator[str]:
    infos = [asset.tensor_info for asset in assets_of(meta_graph) if asset.tensor_info]
    infos += (info for one in meta_graph.signature_def.values() for info in one.inputs.values())
    yield from tensor_names(infos)
    if meta_graph.saver_def:
        yield meta_graph.saver_def.filename_tensor_name


def _collected_nodes(
    meta_graph: MetaGraphDef, but_initializers: Container[str] = ()
) -> Iterator[str]:
    """The nodes that collections name. A loader may run any, such as a variable's initializer."""
    for key, collection in meta_graph.collection_def.items():
        if collection.node_list:
            yield from collection.node_list.value
        elif key.endswith(("variables", "global_step")):
            for one in _variables(meta_graph, key):
                yield from (one.variable_name, one.snapshot_name)
                if one.initializer_name not in but_initializers:
                    yield one.initializer_name


def _variables(meta_graph: MetaGraphDef, key: str) -> Iterator[VariableDef]:
    from tfmodels.proto.tensorflow import VariableDef

    listed = getattr(meta_graph.collection_def.get(key), "bytes_list", None)
    for encoded in listed.value if listed else ():
        with contextlib.suppress(DecodeError):  # Then no loader reads it either.
            yield VariableDef.parse(encoded)


def _scopes_of(name: str) -> Iterator[str]:
    """`a/` and `a/b/` for `a/b/c`."""
    return accumulate(f"{part}/" for part in name.split("/", _DEEPEST_SAVER)[:-1])


def _signature_tensors(meta_graph: MetaGraphDef, *, of_init: bool) -> list[str]:
    return tensor_names(
        info
        for key, signature in meta_graph.signature_def.items()
        if (key == INIT_SIGNATURE) == of_init
        for info in (*signature.inputs.values(), *signature.outputs.values())
    )


def _stays_inside(asset: AssetFileDef) -> bool:
    parts = re.split(r"[/\\]", asset.filename)
    return bool(parts[0]) and ".." not in parts and ":" not in asset.filename
