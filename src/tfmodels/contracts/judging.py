"""REST bodies in `validate`: telling one from ProtoJSON, and judging it by a model."""

from __future__ import annotations

import contextlib
import re
from typing import Any, NamedTuple

from tfmodels._pause import Pause
from tfmodels.contracts.bodies import Body, read_body
from tfmodels.contracts.served import ServedModel
from tfmodels.contracts.syntax import parse_body
from tfmodels.diagnostics.log import Log, Stop
from tfmodels.formats.reading import Reading
from tfmodels.io.inputs import Input
from tfmodels.proto.tensorflow import TensorInfo, TensorProto

_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?\s*[\[{]")
_REST_KEY = re.compile(rb"""["']?(?:instances|inputs|examples)["']?\s*:""")
_PROTO_KEY = re.compile(
    rb'"(?:modelSpec|model_spec|dtype|tensorShape|tensor_shape|features?)"\s*:\s*[{"]'
)
_TENSOR_KEYS = {*TensorProto.__descriptor__.by_json_key, *TensorInfo.__descriptor__.by_json_key}
_OWN_KEYS = {"signature_name", "signatureName", "instances", "inputs", "examples", "context"}
_OWN_START = re.compile(rb'\s*\{\s*(?:\}|"signature_name")')
_REQUEST_KEYS = {"modelSpec", "model_spec", "outputFilter", "output_filter", "tasks"}
_TYPES = {"predict": "Predict", "classify": "Classification", "regress": "Regression"}
_NO_MODEL = (
    "this is a body for Serving's REST API, which only its model gives a meaning; "
    "name the model with --model"
)


class Verdict(NamedTuple):
    """What was found in a REST body.

    Attributes:
        log: Its faults.
        body: Its content, if it could be read to the end.
    """

    log: Log
    body: Body | None = None

    @property
    def type_name(self) -> str | None:
        """The request that Serving makes of it."""
        return f"tensorflow.serving.{_TYPES[self.body.method]}Request" if self.body else None

    @property
    def unchecked(self) -> tuple[str, ...]:
        return self.body.signature.unchecked if self.body else ()


def rest_verdict(source: Input, reading: Reading, model: ServedModel | None) -> Verdict | None:
    """For the reading of a source whose type was not given. None if it is no REST body."""
    data, log = reading.data, Log(source.limits)
    if source.format != "json" or not _OPENING.match(data):
        return None
    if not _REST_KEY.search(data) and (model is None or not _may_be_body(reading)):
        return None
    with Pause():
        try:
            document = parse_body(data, log)
        except Stop:
            return Verdict(log) if model and not _PROTO_KEY.search(data) else None
        if not _is_rest(document, reading, has_model=model is not None):
            return None
        if model is None:
            log.clear()
            log.error("unknown-type", None, _NO_MODEL)
            return Verdict(log)
        with contextlib.suppress(Stop):
            return Verdict(log, read_body(document, model.signatures, log))
    return Verdict(log)


def _may_be_body(reading: Reading) -> bool:
    """For JSON that has none of a body's main keys, but comes with a model."""
    rules = {fault.rule for fault in reading.log.items}
    is_unrecognised = reading.descriptor is None and "ambiguous-type" not in rules
    return is_unrecognised or _OWN_START.match(reading.data) is not None


def _is_rest(document: Any, reading: Reading, *, has_model: bool) -> bool:
    """`inputs` and `examples` are fields of protobuf types too, whose values look different."""
    keys = document.keys() if isinstance(document, dict) else set()
    if keys.isdisjoint(("instances", "inputs", "examples")):
        return has_model and keys.isdisjoint(_REQUEST_KEYS) and _may_be_body(reading)
    if "instances" not in keys:
        inputs, examples = document.get("inputs"), document.get("examples")
        tensors = inputs.values() if isinstance(inputs, dict) else ()
        rows = [it for it in examples if isinstance(it, dict)] if isinstance(examples, list) else ()
        if (
            not keys.isdisjoint(_REQUEST_KEYS)
            or any(isinstance(it, dict) and not _TENSOR_KEYS.isdisjoint(it) for it in tensors)
            or any(
                isinstance(it.get("features"), dict) and "b64" not in it["features"] for it in rows
            )
        ):
            return False
    return has_model or keys <= _OWN_KEYS or reading.descriptor is None
