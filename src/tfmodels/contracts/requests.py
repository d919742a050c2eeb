"""Serving's protobuf requests, against the signatures of the model that is to answer them."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from tfmodels.checks.faults import Faults, choices, error, listing, warning
from tfmodels.checks.values.dtypes import dtype_name
from tfmodels.checks.values.shapes import shape_text
from tfmodels.checks.values.tensors import sizes_of
from tfmodels.contracts.features import ExampleJudge
from tfmodels.contracts.served import ServedModel
from tfmodels.contracts.signatures import (
    DEFAULT_SIGNATURE,
    METHOD_NAMES,
    Method,
    Signature,
    TensorSpec,
    no_such_signature,
    shape_words,
)
from tfmodels.contracts.tensors import STRING, Dense
from tfmodels.diagnostics.errors import DecodeError
from tfmodels.diagnostics.limits import DEFAULT_LIMITS, Limits
from tfmodels.diagnostics.log import Log
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import did_you_mean, excerpt
from tfmodels.features.spec import FeatureSpec
from tfmodels.model import Message

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import TensorProto
    from tfmodels.proto.tensorflow.serving import (
        Input,
        ModelSpec,
        MultiInferenceRequest,
        PredictRequest,
    )

    _Found: TypeAlias = list[Signature]

_PACKAGE = "tensorflow.serving."
_LOGS = ("Prediction", "Predict", "PredictStreamed", "Classify", "Regress", "MultiInference")
_REQUESTS = ("Predict", "Classification", "Regression", "MultiInference")
_TYPES = frozenset(
    {*(f"{_PACKAGE}{it}Log" for it in _LOGS), *(f"{_PACKAGE}{it}Request" for it in _REQUESTS)}
)


def is_request(type_name: str) -> bool:
    """Whether a `RequestJudge` has anything to say about this type."""
    return type_name in _TYPES


class RequestJudge:
    """Judges the requests of one input.

    Attributes:
        unchecked: Its keys say what the faults so far do not cover.
    """

    def __init__(self, model: ServedModel, limits: Limits = DEFAULT_LIMITS) -> None:
        self._model = model
        self._log = Log(limits)
        self.unchecked: dict[str, None] = {}

    def faults(self, message: Any, path: Path = None, *, in_log: bool = False) -> Faults:
        name = message.__descriptor__.name
        if not is_request(name):
            return
        found: _Found = []
        match name.removeprefix(_PACKAGE):
            case "PredictRequest":
                yield from self._find(message.model_spec, path, found)
                for signature in found:
                    yield from self._predict_faults(message, signature, path, in_log)
                return
            case "ClassificationRequest":
                yield from self._find(message.model_spec, path, found, "classify")
            case "RegressionRequest":
                yield from self._find(message.model_spec, path, found, "regress")
            case "MultiInferenceRequest":
                yield from self._task_faults(message, path, found)
            case _:
                yield from self._log_faults(message, path)
                return
        yield from _input_faults(message.input, found, (path, "input"))

    def _log_faults(self, log: Message, path: Path) -> Faults:
        """A log holds its requests one or two levels down."""
        for field in log.__descriptor__.fields:
            value = field.value_in(log.__dict__)
            if isinstance(value, Message):
                yield from self.faults(value, (path, field.json_name), in_log=True)
            elif field.name == "request" and value:
                # A stream's later requests may leave out what its first one has said.
                yield from self.faults(value[0], (path, field.json_name, 0), in_log=True)

    def _find(
        self, spec: ModelSpec | None, path: Path, found: _Found, method: Method | None = None
    ) -> Faults:
        """Add to `found` the signature that a request names, or yield why there is none."""
        model, place = self._model, (path, "modelSpec")
        if spec and spec.version and model.versions:
            if (number := spec.version.value) not in model.versions:
                known = listing(map(str, model.versions), len(model.versions))
                problem = f"the model has no version {number}; it has {known}"
                yield error("request-signature", (place, "version"), problem)
                return
            try:
                model = model.version(number)
            except (DecodeError, OSError) as failure:
                problem = f"version {number} of the model cannot be read: {failure}"
                yield error("request-signature", (place, "version"), problem)
                return
        elif spec and spec.version_label and len(model.versions) > 1:
            note = "Only the server knows a version label, so the latest version was used."
            self.unchecked[note] = None
        name = (spec and spec.signature_name) or DEFAULT_SIGNATURE
        if (signature := model.signatures.get(name)) is None:
            problem = no_such_signature(name, model.signatures)
            yield error("request-signature", (place, "signatureName"), problem)
        elif method and (reason := signature.why_not(method)):
            yield error("request-signature", place, reason)
        else:
            found.append(signature)
            self.unchecked |= dict.fromkeys(signature.unchecked)

    def _task_faults(self, request: MultiInferenceRequest, path: Path, found: _Found) -> Faults:
        if not request.tasks:
            yield error("request-signature", (path, "tasks"), "the request has no tasks")
        first_model, signatures = "", set()
        for index, task in enumerate(request.tasks):
            place, spec = (path, "tasks", index), task.model_spec
            first_model = first_model or (spec.name if spec else "")
            if not (spec and spec.name):
                problem = "each task needs the model's name, even in a warm-up file"
                yield error("request-signature", (place, "modelSpec", "name"), problem)
            elif spec.name != first_model:
                problem = f"all tasks must name one model, and the first has {excerpt(first_model)}"
                yield error("request-signature", (place, "modelSpec", "name"), problem)
            if (name := (spec and spec.signature_name) or DEFAULT_SIGNATURE) in signatures:
                problem = f"an earlier task runs signature {excerpt(name)} already"
                yield error("request-signature", (place, "modelSpec"), problem)
            elif method := METHOD_NAMES.get(task.method_name):
                yield from self._find(spec, place, found, method)
            else:
                known = choices(METHOD_NAMES)
                problem = f"the method is {excerpt(task.method_name)}, not one of {known}"
                yield error("request-signature", (place, "methodName"), problem)
            signatures.add(name)

    def _predict_faults(
        self, request: PredictRequest, signature: Signature, path: Path, in_log: bool
    ) -> Faults:
        missing = [key for key in signature.inputs if key not in request.inputs]
        for key, tensor in request.inputs.items():
            place: Path = (path, "inputs", key)
            if key in signature.inputs:
                yield from _tensor_faults(tensor, signature.inputs[key], place, in_log)
            else:
                hint = did_you_mean(key, missing) or f"; it has {choices(signature.inputs)}"
                problem = f"{signature} has no input {excerpt(key)}{hint}"
                yield error("request-input", place, problem)
            if key in signature.parsing.inputs and tensor.dtype == STRING:
                yield from self._serialized_faults(tensor, signature.parsing.inputs[key], place)
        if required := [key for key in missing if key not in signature.defaults]:
            problem = f"the request lacks {choices(required)}, which {signature} needs"
            yield error("request-input", (path, "inputs"), problem)
        yield from _output_faults(request, signature, path)

    def _serialized_faults(
        self, tensor: TensorProto, features: Mapping[str, FeatureSpec], path: Path
    ) -> Faults:
        strings = tensor.string_val or ([] if 0 in sizes_of(tensor) else [b""])
        if tensor.tensor_content:
            strings = []
            with contextlib.suppress(ValueError):  # The tensor's own rules report that.
                strings = Dense.from_message(tensor).values
        judge = ExampleJudge(features)
        for index, data in enumerate(strings):
            is_listed = tensor.string_val and not tensor.tensor_content
            place = (path, "stringVal", index) if is_listed else path
            if not self._log.is_out_of_messages:
                yield from judge.serialized_faults(data, place, self._log)


def _tensor_faults(tensor: TensorProto, spec: TensorSpec, path: Path, in_log: bool) -> Faults:
    subject = f"input {excerpt(spec.key)}"
    if spec.tensor is None:
        problem = f"{subject} is sparse or ragged, which Predict cannot feed"
        yield error("request-input", path, problem)
        return
    if spec.dtype and tensor.dtype != spec.dtype:
        dtypes = f"{dtype_name(tensor.dtype)}, but the signature takes {dtype_name(spec.dtype)}"
        yield error("request-dtype", (path, "dtype"), f"{subject} is {dtypes}")
    if not spec.fits(sizes_of(tensor)):
        given, taken = shape_text(tensor.tensor_shape), shape_words(spec.shape or ())
        problem = f"{subject} has the shape {given}, but the signature takes {taken}"
        place = (path, "tensorShape") if tensor.tensor_shape else path
        if in_log:
            # A warm-up request stops the load only if the graph itself fails on it.
            problem += "; Serving compares no shapes, so the graph may still answer"
        yield (warning if in_log else error)("request-shape", place, problem)


def _output_faults(request: PredictRequest, signature: Signature, path: Path) -> Faults:
    asked = set()
    for index, key in enumerate(request.output_filter or signature.outputs):
        place = (path, "outputFilter", index) if request.output_filter else path
        if key not in signature.outputs:
            known = choices(signature.outputs)
            problem = f"{signature} has no output {excerpt(key)}; it has {known}"
            yield error("request-output", place, problem)
        elif key in asked:
            yield error("request-output", place, f"{excerpt(key)} is asked for twice")
        elif signature.outputs[key].tensor is None:
            problem = f"output {excerpt(key)} is sparse or ragged, which Predict cannot fetch"
            yield error("request-output", place, problem)
        asked.add(key)


def _input_faults(given: Input | None, signatures: _Found, path: Path) -> Faults:
    with_context = given and given.example_list_with_context
    listed = with_context or (given and given.example_list)
    if not listed or not listed.examples:
        yield error("request-input", path, "the request has no examples")
        return
    path = (path, "exampleListWithContext" if with_context else "exampleList")

    def place(index: int | None, name: str) -> Path:
        holder = (path, "context") if index is None else (path, "examples", index)
        return (holder, "features", "feature", name)

    context = with_context.context if with_context else None
    # The tasks of one request usually share their parsing, whose faults are told once.
    for features in dict.fromkeys(tuple(it.parsing.features.items()) for it in signatures):
        yield from ExampleJudge(dict(features)).faults(listed.examples, context, place)
