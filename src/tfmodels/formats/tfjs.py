"""The JSON of TensorFlow.js, which wraps a graph, and that of Keras, which holds none."""

from collections.abc import Iterator
from typing import Any

from tfmodels.codec import ObjectWithRepeats
from tfmodels.descriptors.messages import MessageDescriptor
from tfmodels.diagnostics.faults import Fault
from tfmodels.diagnostics.log import Log
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import excerpt

TFJS_GRAPH = "modelTopology"


def is_tfjs_model(document: Any) -> bool:
    return isinstance(document, dict) and TFJS_GRAPH in document


def unwrapped(document: Any, descriptor: MessageDescriptor, log: Log) -> tuple[Any, Path]:
    """The ProtoJSON in a document, and where it stands. Raises `Stop` for Keras."""
    # A user's own type may well have the fields that mark Keras.
    if "class_name" not in descriptor.by_json_key:
        refuse_keras(document, log)
    if not (is_tfjs_model(document) and descriptor.name == "tensorflow.GraphDef"):
        return document, None
    if isinstance(document, ObjectWithRepeats):
        document.log_repeats(log, None)
    for key in document:
        if key != TFJS_GRAPH:
            problem = f"only the graph of a TF.js model is read; {excerpt(key)} is dropped"
            log.add(
                Fault(
                    "warning",
                    "dropped-field",
                    (None, key),
                    problem,
                    is_loss=True,
                    cause="tfjs-wrapper",
                )
            )
    _join_byte_lists(document[TFJS_GRAPH])
    return document[TFJS_GRAPH], (None, TFJS_GRAPH)


def refuse_keras(document: Any, log: Log) -> None:
    inner = document[TFJS_GRAPH] if is_tfjs_model(document) else document
    if isinstance(inner, dict):
        inner = inner.get("model_config", inner)
    if isinstance(inner, dict) and "class_name" in inner and "config" in inner:
        problem = "this looks like a Keras configuration, which lists layers and is no protobuf"
        log.stop("wrong-format", None, f"{problem}; export the model as a SavedModel")


def _join_byte_lists(graph: Any) -> None:
    """TF.js may spell bytes as a list of their values, where ProtoJSON has base64."""
    for key, holder in _objects(graph):
        several = "s" if key == "list" else "stringVal"
        for name in holder.keys() & {"s", "stringVal", "tensorContent"}:
            value = holder[name]
            is_list = name == several and isinstance(value, list)
            holder[name] = list(map(_as_bytes, value)) if is_list else _as_bytes(value)


def _as_bytes(value: Any) -> Any:
    if isinstance(value, list) and all(type(item) is int and 0 <= item < 256 for item in value):
        return bytes(value)
    return value


def _objects(document: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object at any depth, with the key that it stands under."""
    waiting = [("", document)]
    while waiting:
        key, value = waiting.pop()
        if isinstance(value, dict):
            yield key, value
            waiting += value.items()
        elif isinstance(value, list):
            waiting += ((key, item) for item in value)
