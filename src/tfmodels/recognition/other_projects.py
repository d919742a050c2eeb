"""Text files of projects whose types are not in the catalog, but which many people edit."""

from collections.abc import Callable
from typing import NamedTuple

from tfmodels.descriptors.registry import Registry
from tfmodels.recognition.kinds import Kind, folded
from tfmodels.recognition.outline import Outline
from tfmodels.recognition.verdict import Verdict

_DETECTION_ADVICE = (
    "give the folder object_detection/protos, or a descriptor set of it, with --proto"
)


def _names(outline: Outline, under: str | None = None) -> set[str]:
    return folded((outline if under is None else outline.names.get(under, Outline())).names)


def _is_pipeline(outline: Outline) -> bool:
    has_reader = _names(outline) & {"traininputreader", "evalinputreader"}
    return bool(has_reader or _names(outline, "model") & {"ssd", "fasterrcnn", "centernet"})


def _is_label_map(outline: Outline) -> bool:
    item = _names(outline, "item")
    return _names(outline) == {"item"} and "id" in item and bool(item & {"name", "displayname"})


def _is_triton_config(outline: Outline) -> bool:
    tops = _names(outline)
    own = {"instancegroup", "dynamicbatching", "sequencebatching", "ensemblescheduling"}
    has_runtime = bool(tops & {"platform", "backend"} and tops & {"name", "maxbatchsize"})
    return has_runtime or bool(tops & own) or {"datatype", "dims"} <= _names(outline, "input")


class _Project(NamedTuple):
    what: str
    type: str
    advice: str
    is_it: Callable[[Outline], bool]


_PROJECTS = (
    _Project(
        "an Object Detection pipeline",
        "object_detection.protos.TrainEvalPipelineConfig",
        _DETECTION_ADVICE,
        _is_pipeline,
    ),
    _Project(
        "an Object Detection label map",
        "object_detection.protos.StringIntLabelMap",
        _DETECTION_ADVICE,
        _is_label_map,
    ),
    _Project(
        "a Triton config",
        "inference.ModelConfig",
        "give its types with --proto-module tritonclient.grpc.model_config_pb2, or with --proto",
        _is_triton_config,
    ),
    _Project(
        "a MediaPipe graph",
        "mediapipe.CalculatorGraphConfig",
        "give MediaPipe's .proto files with --proto",
        lambda outline: "calculator" in _names(outline, "node"),
    ),
    _Project(
        "an ONNX model",
        "onnx.ModelProto",
        "give its types with --proto-module onnx.onnx_ml_pb2, or with --proto",
        lambda outline: {"irversion", "graph"} <= _names(outline),
    ),
)


def project_verdict(outline: Outline, registry: Registry) -> Verdict | None:
    """For such a file: its type if the registry has it, or else how to get that."""
    if not (project := next((each for each in _PROJECTS if each.is_it(outline)), None)):
        return None
    if project.type in registry:
        return Verdict([Kind(project.type)], is_sure=True)
    reason = f"this is {project.what}, whose type {project.type} is not in the catalog"
    return Verdict([], is_sure=False, reason=f"{reason}; {project.advice}")
