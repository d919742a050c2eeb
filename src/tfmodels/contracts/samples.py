"""Values for an example that the graph will take: an image to decode, or a key of a table."""

from __future__ import annotations

import contextlib
import struct
import zlib
from functools import cache, cached_property

from tfmodels.checks.rules.dataflow import data_inputs, node_name
from tfmodels.checks.rules.runs import assets_of, runs_of
from tfmodels.contracts.flow import Flow, Frame, Origin, OutOfSteps
from tfmodels.contracts.tracing import feature_at
from tfmodels.proto.tensorflow import DataType, MetaGraphDef, NodeDef, SignatureDef
from tfmodels.savedmodel.folder import leaves_folder
from tfmodels.storage import Location

# An image of unknown size must outlast a network's strides and windows.
IMAGE_SIDE = 96

_DECODERS = ("DecodeImage", "DecodeJpeg", "DecodePng")
_LOOKUP, _FROM_FILE = "LookupTableFindV2", "InitializeTableFromTextFileV2"
_FROM_KEYS = ("LookupTableImportV2", "InitializeTableV2")
_WHOLE_LINE = -2
_LONGEST_KEY = 200


class Sampler:
    """It only improves on made-up values, so whatever it cannot follow or read is passed over.

    Args:
        folder: The model's, where its vocabulary files lie.
    """

    def __init__(self, meta_graph: MetaGraphDef, folder: Location | None) -> None:
        self._meta_graph, self._folder = meta_graph, folder
        self._flow = Flow(meta_graph.graph_def, {*_DECODERS, _LOOKUP})

    def samples(self, signature: SignatureDef) -> dict[str, bytes | int]:
        """By the name of an input or a feature."""
        flow, samples = self._flow, dict[str, bytes | int]()
        with contextlib.suppress(OutOfSteps):
            for frame, node in flow.nodes_run_by(signature):
                origin = flow.origin(frame, node, int(node.op == _LOOKUP))
                name = feature_at(flow, origin) if origin.input is None else origin.input
                if name is not None and node.op in _DECODERS:
                    samples[name] = _gray_png()
                elif name is not None and (table := _table(flow, frame, node)) in self._keys:
                    samples[name] = self._keys[table]
        return samples

    @cached_property
    def _keys(self) -> dict[str | None, bytes | int]:
        """One key of each table that the init op fills."""
        flow = Flow(self._meta_graph.graph_def, {*_FROM_KEYS, _FROM_FILE})
        keys: dict[str | None, bytes | int] = {}
        with contextlib.suppress(OutOfSteps):
            for run in (each for each in runs_of(self._meta_graph) if each.kind == "init"):
                for frame, node in flow.nodes_between(run.fetches, []):
                    table, key = _table(flow, frame, node), self._key(flow, frame, node)
                    if table is not None and key is not None:
                        keys[table] = key
        return keys

    def _key(self, flow: Flow, frame: Frame, node: NodeDef) -> bytes | int | None:
        origin = flow.origin(frame, node, 1)
        if node.op == _FROM_FILE:
            is_by_line = "key_index" in node.attr and node.attr["key_index"].i == _WHOLE_LINE
            return self._first_line(origin) if is_by_line else None
        if (tensor := origin.constant) is None:
            return None
        if tensor.string_val:
            return tensor.string_val[-1] if len(tensor.string_val[-1]) < _LONGEST_KEY else None
        if tensor.int64_val:
            return tensor.int64_val[-1]
        is_packed = tensor.dtype == DataType.DT_INT64 and len(tensor.tensor_content) >= 8
        return struct.unpack("<q", tensor.tensor_content[-8:])[0] if is_packed else None

    def _first_line(self, origin: Origin) -> bytes | None:
        name = self._assets.get(origin.node.name) if origin.node else None
        if self._folder is None or not name or leaves_folder(name):
            return None
        file = self._folder / "assets" / name
        with contextlib.suppress(OSError, ValueError):
            if file.is_file() and file.real().is_within(self._folder.real()):
                with file.open() as stream:
                    line = stream.readline(_LONGEST_KEY)
                return line.rstrip(b"\r\n") if len(line) < _LONGEST_KEY else None
        return None

    @cached_property
    def _assets(self) -> dict[str, str]:
        """The file of each node that a loader feeds with an asset's path."""
        files = {
            node_name(each.tensor_info.name or ""): each.filename
            for each in assets_of(self._meta_graph)
            if each.tensor_info
        }
        # TensorFlow 2 assigns the path to a variable, and reads that.
        nodes = self._meta_graph.graph_def.node if self._meta_graph.graph_def else []
        for op in ("AssignVariableOp", "ReadVariableOp"):
            for node in nodes:
                inputs = [node_name(name) for name in data_inputs(node)] if node.op == op else []
                if inputs and inputs[-1] in files:
                    files[inputs[0] if op == "AssignVariableOp" else node.name] = files[inputs[-1]]
        return files


def _table(flow: Flow, frame: Frame, user: NodeDef) -> str | None:
    """The name of the node that makes the table."""
    node = flow.origin(frame, user, 0).node
    return node.name if node else None


@cache
def _gray_png() -> bytes:
    """TensorFlow's JPEG decoder reads a PNG too."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        checksum = zlib.crc32(kind + data)
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", checksum)

    header = struct.pack(">2I5B", IMAGE_SIDE, IMAGE_SIDE, 8, 2, 0, 0, 0)
    pixels = zlib.compress((b"\0" + b"\x80" * 3 * IMAGE_SIDE) * IMAGE_SIDE)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks
