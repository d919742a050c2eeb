"""Serving's requests, against the signatures of the model that is to answer them."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from tfmodels.checks.faults import Faults, choices, error
from tfmodels.checks.values.dtypes import dtype_name, without_ref
from tfmodels.checks.values.shapes import are_compatible, shape_text
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import did_you_mean, excerpt
from tfmodels.io.inputs import Input
from tfmodels.model import Message
from tfmodels.model.lookup import as_model
from tfmodels.proto.tensorflow import (
    DataType,
    MetaGraphDef,
    SavedModel,
    SignatureDef,
    TensorInfo,
    TensorProto,
)
from tfmodels.savedmodel.layout import served
from tfmodels.storage import PathLike

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow.serving import (
        ClassificationRequest,
        InferenceTask,
        MultiInferenceRequest,
        PredictRequest,
        RegressionRequest,
    )

    _OfMethod: TypeAlias = ClassificationRequest | RegressionRequest | InferenceTask
    _WithExamples: TypeAlias = ClassificationRequest | RegressionRequest | MultiInferenceRequest

Signatures: TypeAlias = Mapping[str, SignatureDef]

_DEFAULT_SIGNATURE = "serving_default"
_CLASSIFY, _REGRESS = "tensorflow/serving/classify", "tensorflow/serving/regress"
# The outputs that each method reads. A signature must have some of them, and no other.
_OUTPUTS = {_CLASSIFY: ("classes", "scores"), _REGRESS: ("outputs",)}


def served_graph(model: PathLike | SavedModel | MetaGraphDef) -> MetaGraphDef:
    """The signatures of the meta graph that Serving loads, and nothing else of it.

    Raises:
        DecodeError: If the path is not that of a SavedModel.
        OSError: If it cannot be read.
        TypeError: If it is a message of another type.
    """
    if isinstance(model, str | os.PathLike):
        with Input.open(served(model), SavedModel) as source:
            model = source.only_message()
    given = as_model(model)
    if not isinstance(given, SavedModel | MetaGraphDef):
        raise TypeError("model must be a path, a SavedModel or a MetaGraphDef")
    graphs = given.meta_graphs if isinstance(given, SavedModel) else [given]
    tagged = [
        each for each in graphs if each.meta_info_def and each.meta_info_def.tags == ["serve"]
    ]
    return MetaGraphDef(signature_def=(tagged or graphs or [MetaGraphDef()])[0].signature_def)


def is_request(type_name: str) -> bool:
    """Whether `request_faults` has anything to say about this type."""
    return type_name in _RULES


def request_faults(message: Message, signatures: Signatures, path: Path = None) -> Faults:
    if rules := _RULES.get(message.__descriptor__.name):
        yield from rules(message, signatures, path)


def _log_faults(log: Message, signatures: Signatures, path: Path) -> Faults:
    """A log holds its requests one or two levels down."""
    for field in log.__descriptor__.fields:
        value = field.value_in(log.__dict__)
        if isinstance(value, Message):
            yield from request_faults(value, signatures, (path, field.json_name))
        elif field.name == "request" and value:
            # A stream's later requests may leave out what its first one has said.
            yield from request_faults(value[0], signatures, (path, field.json_name, 0))


def _predict_faults(request: PredictRequest, signatures: Signatures, path: Path) -> Faults:
    name = _signature_name(request)
    if name not in signatures:
        yield from _unknown_signature(name, signatures, path)
        return
    signature, subject = signatures[name], f"signature {excerpt(name)}"
    missing = [key for key in signature.inputs if key not in request.inputs]
    for key, tensor in request.inputs.items():
        place: Path = (path, "inputs", key)
        if key in signature.inputs:
            yield from _tensor_faults(key, tensor, signature.inputs[key], place)
        else:
            hint = did_you_mean(key, missing) or f"; it has {choices(sorted(signature.inputs))}"
            yield error("request-input", place, f"{subject} has no input {excerpt(key)}{hint}")
    if required := sorted(set(missing) - signature.defaults.keys()):
        problem = f"the request lacks {choices(required)}, which {subject} needs"
        yield error("request-input", (path, "inputs"), problem)
    asked = set()
    for index, key in enumerate(request.output_filter):
        place = (path, "outputFilter", index)
        if key not in signature.outputs:
            known = choices(sorted(signature.outputs))
            problem = f"{subject} has no output {excerpt(key)}; it has {known}"
            yield error("request-output", place, problem)
        elif key in asked:
            yield error("request-output", place, f"{excerpt(key)} is asked for twice")
        asked.add(key)


def _tensor_faults(key: str, tensor: TensorProto, info: TensorInfo, path: Path) -> Faults:
    subject = f"input {excerpt(key)}"
    if info.name is None:
        problem = f"{subject} is sparse or ragged, which Predict cannot feed"
        yield error("request-input", path, problem)
        return
    if info.dtype and tensor.dtype != without_ref(info.dtype):
        dtypes = f"{dtype_name(tensor.dtype)}, but the signature takes {dtype_name(info.dtype)}"
        yield error("request-dtype", (path, "dtype"), f"{subject} is {dtypes}")
    # A signature that was built by hand often states no shape at all.
    if info.tensor_shape and not are_compatible(tensor.tensor_shape, info.tensor_shape):
        given, taken = shape_text(tensor.tensor_shape), shape_text(info.tensor_shape)
        problem = f"{subject} has the shape {given}, but the signature takes {taken}"
        yield error(
            "request-shape", (path, "tensorShape") if tensor.tensor_shape else path, problem
        )


def _classify_faults(request: ClassificationRequest, signatures: Signatures, path: Path) -> Faults:
    yield from _method_faults(request, _CLASSIFY, signatures, path)
    yield from _example_faults(request, path)


def _regress_faults(request: RegressionRequest, signatures: Signatures, path: Path) -> Faults:
    yield from _method_faults(request, _REGRESS, signatures, path)
    yield from _example_faults(request, path)


def _multi_inference_faults(
    request: MultiInferenceRequest, signatures: Signatures, path: Path
) -> Faults:
    for index, task in enumerate(request.tasks):
        place = (path, "tasks", index)
        if task.method_name in _OUTPUTS:
            yield from _method_faults(task, task.method_name, signatures, place)
        else:
            problem = f"the method is {excerpt(task.method_name)}, not one of {choices(_OUTPUTS)}"
            yield error("request-signature", (place, "methodName"), problem)
    yield from _example_faults(request, path)


def _method_faults(request: _OfMethod, method: str, signatures: Signatures, path: Path) -> Faults:
    name = _signature_name(request)
    if name not in signatures:
        yield from _unknown_signature(name, signatures, path)
        return
    signature, outputs = signatures[name], _OUTPUTS[method]
    inputs = {key: info.dtype for key, info in signature.inputs.items()}
    has_outputs = len(signature.outputs) <= len(outputs) and signature.outputs.keys() & outputs
    if inputs != {"inputs": DataType.DT_STRING} or not has_outputs:
        problem = (
            f"signature {excerpt(name)} does not suit {method}, which needs the one string input "
            f"'inputs', and {' or '.join(map(excerpt, outputs))} as outputs"
        )
        yield error("request-signature", (path, "modelSpec"), problem)


def _example_faults(request: _WithExamples, path: Path) -> Faults:
    given = request.input and (
        request.input.example_list or request.input.example_list_with_context
    )
    if not given or not given.examples:
        yield error("request-input", (path, "input"), "the request has no examples")


def _signature_name(request: PredictRequest | _OfMethod) -> str:
    return (request.model_spec and request.model_spec.signature_name) or _DEFAULT_SIGNATURE


def _unknown_signature(name: str, signatures: Signatures, path: Path) -> Faults:
    known = choices(sorted(key for key in signatures if not key.startswith("__saved_model_")))
    problem = f"the model has no signature {excerpt(name)}; it has {known}"
    yield error("request-signature", (path, "modelSpec", "signatureName"), problem)


_LOGS = ("Prediction", "Predict", "PredictStreamed", "Classify", "Regress", "MultiInference")
_RULES: dict[str, Callable[[Any, Signatures, Path], Faults]] = {
    "tensorflow.serving.PredictRequest": _predict_faults,
    "tensorflow.serving.ClassificationRequest": _classify_faults,
    "tensorflow.serving.RegressionRequest": _regress_faults,
    "tensorflow.serving.MultiInferenceRequest": _multi_inference_faults,
    **{f"tensorflow.serving.{kind}Log": _log_faults for kind in _LOGS},
}
