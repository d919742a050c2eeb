"""ProtoJSON. Its engine is in `model`, since pydantic's methods need it too."""

from typing import Any

import pydantic_core

from tfmodels.formats.reading import Reading
from tfmodels.model import writing
from tfmodels.model.collector import Pause
from tfmodels.model.findings import Finding
from tfmodels.model.json_reader import JsonReader
from tfmodels.model.json_syntax import parse_json
from tfmodels.model.json_writer import JsonWriter
from tfmodels.model.layout import SINGLE, Layout
from tfmodels.model.log import Log
from tfmodels.model.paths import Path, pointer, split_pointer
from tfmodels.model.scalars import Source
from tfmodels.model.wording import excerpt

TFJS_GRAPH = "modelTopology"


def read(reading: Reading, layout: Layout) -> None:
    log = reading.log
    document = parse_json(reading.data, log)
    refuse_keras(document, log)
    reader = JsonReader(log, Source.JSON, ignore_unknown=reading.ignore_unknown)
    root: Path = None
    if layout.name == "tensorflow.GraphDef" and is_tfjs_model(document):
        for key in reader.members(document, None, layout.name):
            if key != TFJS_GRAPH:
                problem = f"only the graph of a TF.js model is read; {excerpt(key)} is dropped"
                log.loss("dropped-field", (None, key), problem)
        document, root = document[TFJS_GRAPH], (None, TFJS_GRAPH)
    reading.message = reader.read(layout, document, root)
    if reading.with_places:
        reading.locate = lambda finding: _as_typed(finding, layout, document, root)


def write(message: Any, log: Log, indent: int | None = None) -> bytes:
    with Pause():
        data = pydantic_core.to_json(
            writing.write(JsonWriter(log).write, message, log), indent=indent
        )
    return data if indent is None else data + b"\n"


def is_tfjs_model(document: Any) -> bool:
    return isinstance(document, dict) and TFJS_GRAPH in document


def refuse_keras(document: Any, log: Log) -> None:
    inner = document[TFJS_GRAPH] if is_tfjs_model(document) else document
    if isinstance(inner, dict):
        inner = inner.get("model_config", inner)
    if isinstance(inner, dict) and {"class_name", "config"} <= inner.keys():
        problem = "this looks like a Keras configuration, which lists layers and is no protobuf"
        log.stop("wrong-format", None, f"{problem}; export the model as a SavedModel")


def _as_typed(finding: Finding, layout: Layout | None, document: Any, path: Path) -> Finding:
    """The finding with the keys of its path spelled as the document spells them."""
    is_item = False
    for key in split_pointer(finding.path):
        if not is_item and layout and (field := layout.by_json_key.get(key)):
            if isinstance(document, dict) and field.proto_name in document:
                key = field.proto_name
            layout, is_item = field.layout, field.shape != SINGLE
        else:
            is_item = False
        if isinstance(document, list) and key.isdecimal() and int(key) < len(document):
            document = document[int(key)]
        else:
            document = document.get(key) if isinstance(document, dict) else None
        path = (path, key)
    return finding.model_copy(update={"path": pointer(path)})
