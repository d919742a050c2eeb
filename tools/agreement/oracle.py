"""What TensorFlow makes of an input. This runs in the judge's process; a refusal raises."""

import contextlib
import io
import math
import tempfile
from pathlib import Path
from random import Random
from typing import Any

import tensorflow as tf
from tensorflow.core.framework import tensor_pb2
from tensorflow.core.protobuf import config_pb2

from tools.agreement import seeds
from tools.agreement.c_api import Call, Session
from tools.agreement.exports import kinds, layouts

v1 = tf.compat.v1
_MOST_ELEMENTS_COMPARED = 10_000
_MOST_DIMS_COMPARED = 32
_TIMEOUT_MS = 2000


def seeds_of(family: str) -> list[bytes]:
    return {"graph": seeds.graphs, "tensor": seeds.tensors, "model": seeds.saved_models}[family]()


def graph(data: bytes) -> None:
    """Import the graph, build every kernel and, unless it has to be fed, run every node."""
    definition = v1.GraphDef.FromString(data)
    with tf.Graph().as_default() as imported:
        tf.import_graph_def(definition, name="")
    if not definition.node:
        return
    # The optimizer would remove or repair the very nodes that were damaged.
    config = v1.ConfigProto(allow_soft_placement=True, operation_timeout_in_ms=_TIMEOUT_MS)
    config.graph_options.optimizer_options.opt_level = v1.OptimizerOptions.L0
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    with v1.Session(graph=imported, config=config) as session:
        options = config_pb2.CallableOptions(target=[node.name for node in definition.node])
        run = session._make_callable_from_options(options)
        if all(node.op != "Placeholder" for node in definition.node):
            run()
        del run


def tensor(data: bytes) -> bytes | list[bytes] | None:
    """The values, if they are few enough to compare."""
    proto = tensor_pb2.TensorProto.FromString(data)
    try:
        dtype = tf.as_dtype(proto.dtype).base_dtype
    except TypeError:
        dtype = tf.float32
    parsed = tf.io.parse_tensor(data, dtype)
    sizes = [dim.size or 1 for dim in proto.tensor_shape.dim]
    is_large = math.prod(sizes) > _MOST_ELEMENTS_COMPARED or len(sizes) > _MOST_DIMS_COMPARED
    if is_large or dtype in (tf.resource, tf.variant):
        return None
    values: Any = tf.reshape(parsed, [-1]).numpy() if dtype == tf.string else parsed.numpy()
    return values.tolist() if dtype == tf.string else bytes(values.tobytes())


def model(data: bytes) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "saved_model.pb").write_bytes(data)
        load(Path(folder))


def load(folder: Path) -> None:
    """Python's loader."""
    tf.saved_model.load(str(folder))


def serve(folder: Path, calls: list[Call]) -> None:
    """Serving's loader, and then each call of its session."""
    with Session(folder) as session:
        for call in calls:
            session.run(call)


def export(kind: str, folder: Path, seed: str) -> str:
    """Write a random model of one of `kinds`, and say what it holds."""
    with layouts.in_scratch_folder(), contextlib.redirect_stdout(io.StringIO()):
        words: str = getattr(kinds, kind)(folder, Random(seed))
    return words


def export_layouts(root: Path) -> list[Path]:
    return layouts.export_all(root)
