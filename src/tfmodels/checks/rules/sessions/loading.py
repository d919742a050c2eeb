"""What Serving's loader refuses in a meta graph, though the graph itself is sound."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, TypeAlias

from tfmodels.checks.faults import Faults, error
from tfmodels.checks.rules.dataflow import output_of
from tfmodels.checks.rules.runs import (
    ASSETS_COLLECTION,
    INIT_SIGNATURE,
    assets_of,
    init_collection,
)
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import count, excerpt

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import MetaGraphDef

# Why the tensor of this name cannot be fed a path, if it cannot.
WhyNotFed: TypeAlias = Callable[[str], str | None]

_ASSET_URL = "type.googleapis.com/tensorflow.AssetFileDef"


def loading_faults(meta_graph: MetaGraphDef, path: Path, why_not_fed: WhyNotFed) -> Faults:
    yield from _recursion_faults(meta_graph, path)
    yield from _init_faults(meta_graph, path)
    collection = meta_graph.collection_def.get(ASSETS_COLLECTION)
    if collection and collection.any_list and not meta_graph.asset_file_def:
        for index, packed in enumerate(collection.any_list.value):
            if packed.type_url != _ASSET_URL:
                problem = f"an asset must be an AssetFileDef, not {excerpt(packed.type_url)}"
                place = (path, "collectionDef", ASSETS_COLLECTION, "anyList", "value", index)
                yield error("loader-op", place, problem)
    tensors = list(asset_tensors(meta_graph, path))
    if saver := meta_graph.saver_def:
        tensors.insert(0, (saver.filename_tensor_name, (path, "saverDef", "filenameTensorName")))
    fed = set()
    for name, where in tensors:
        twice = f"{excerpt(name)} is fed another path too" if output_of(name) in fed else None
        if reason := why_not_fed(name) or twice:
            yield error("loader-op", where, f"the loader cannot feed a file's path here: {reason}")
        fed.add(output_of(name))


def asset_tensors(meta_graph: MetaGraphDef, path: Path) -> Iterator[tuple[str, Path]]:
    """The tensor that the loader feeds each asset's path to, and the place that names it."""
    for index, asset in enumerate(assets_of(meta_graph)):
        place: Path = (path, "assetFileDef", index, "tensorInfo")
        if not meta_graph.asset_file_def:
            place = (path, "collectionDef", ASSETS_COLLECTION)
        yield (asset.tensor_info.name if asset.tensor_info else None) or "", place


def _recursion_faults(meta_graph: MetaGraphDef, path: Path) -> Faults:
    library = meta_graph.graph_def and meta_graph.graph_def.library
    for number, function in enumerate(library.function if library else ()):
        name = function.signature.name if function.signature else None
        for index, node in enumerate(function.node_def):
            if node.op == name:
                place = (path, "graphDef", "library", "function", number, "nodeDef", index, "op")
                problem = f"function {excerpt(name)} calls itself, which the loader refuses"
                yield error("recursive-function", place, problem)
                break


def _init_faults(meta_graph: MetaGraphDef, path: Path) -> Faults:
    if key := init_collection(meta_graph):
        listed, place = meta_graph.collection_def[key].node_list, (path, "collectionDef", key)
        if (number := len(listed.value) if listed else 0) != 1:
            problem = f"the collection names {count(number, 'op')}, and the loader runs exactly one"
            yield error("loader-op", place, problem + "; join them with tf.group" * (number > 1))
    signature = meta_graph.signature_def.get(INIT_SIGNATURE)
    if signature and INIT_SIGNATURE not in signature.outputs:
        problem = f"the init signature needs an output named {INIT_SIGNATURE}"
        yield error("loader-op", (path, "signatureDef", INIT_SIGNATURE), problem)
