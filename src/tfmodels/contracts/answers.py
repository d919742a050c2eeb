"""Serving's REST answers, to and from its protobuf responses."""

from __future__ import annotations

import math
from array import array
from collections.abc import Mapping
from typing import Any, TypeAlias

from tfmodels.checks.faults import choices
from tfmodels.checks.values.dtypes import dtype_name
from tfmodels.contracts.bodies import TensorReader
from tfmodels.contracts.signatures import Signature, TensorSpec
from tfmodels.contracts.syntax import Repeats
from tfmodels.contracts.tensors import (
    FLOAT,
    STRING,
    Dense,
    as_text,
    plain,
    read_tensor,
    under,
)
from tfmodels.diagnostics.log import Log, Stop
from tfmodels.diagnostics.wording import excerpt
from tfmodels.model.lookup import as_model
from tfmodels.proto.tensorflow import TensorProto
from tfmodels.proto.tensorflow.serving import (
    ClassificationResponse,
    PredictResponse,
    RegressionResponse,
)

AnyResponse: TypeAlias = PredictResponse | ClassificationResponse | RegressionResponse

_RESPONSES = {
    "predict": PredictResponse,
    "classify": ClassificationResponse,
    "regress": RegressionResponse,
}


def laid_out(tensors: Mapping[str, Dense], *, in_rows: bool, is_named: bool) -> Any:
    """Tensors as the value of `instances` or `predictions`, or else of `inputs` or `outputs`."""
    columns = {key: tensor.nested() for key, tensor in tensors.items()}
    if not is_named:
        return next(iter(columns.values()))
    if not in_rows:
        return columns
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def answer_of(response: Any, signature: Signature, *, in_rows: bool) -> dict[str, Any]:
    """The document that Serving writes. Raises `ValueError` where Serving writes an error."""
    message: Any = as_model(response)
    if not isinstance(message, kind := _RESPONSES[signature.method]):
        raise TypeError(f"expected a {kind.__name__}, not a {type(message).__name__}")
    if isinstance(message, RegressionResponse):
        regressions = message.result.regressions if message.result else []
        return {"results": [_printed(each.value) for each in regressions]}
    if isinstance(message, ClassificationResponse):
        rows = message.result.classifications if message.result else []
        return {"results": [[(it.label, _printed(it.score)) for it in row.classes] for row in rows]}
    if message.outputs.keys() != signature.outputs.keys():
        given, wanted = choices(sorted(message.outputs)), choices(signature.outputs)
        raise ValueError(f"the response has the outputs {given}, but {signature} has {wanted}")
    tensors = {key: _written(it, message.outputs[key]) for key, it in signature.outputs.items()}
    sizes = {tensor.shape[:1] for tensor in tensors.values()}
    if in_rows and (len(sizes) > 1 or () in sizes):
        raise ValueError("the outputs share no first dimension to make rows of; ask with 'inputs'")
    value = laid_out(tensors, in_rows=in_rows, is_named=len(tensors) > 1)
    return {"predictions" if in_rows else "outputs": value}


def _written(spec: TensorSpec, message: TensorProto) -> Dense:
    if message.dtype != spec.dtype:
        dtypes = f"{dtype_name(message.dtype)}, but the signature gives {dtype_name(spec.dtype)}"
        raise ValueError(f"output {excerpt(spec.key)} is {dtypes}")
    tensor = Dense.from_message(message)
    if tensor.dtype == FLOAT:
        return tensor._replace(values=list(map(_printed, tensor.values)))
    if tensor.dtype == STRING and not spec.key.endswith("_bytes"):
        # Serving writes bytes that are not UTF-8 raw, which is no JSON. Ours become base64.
        return tensor._replace(values=list(map(as_text, tensor.values)))
    return tensor


def _printed(value: float) -> float:
    """Serving writes a float32 with 6 digits if they tell it apart, and else with 9."""
    if not math.isfinite(value):
        return value
    short = float(f"{value:.6g}")
    return short if array("f", [short])[0] == value else float(f"{value:.9g}")


def read_answer(document: Any, signature: Signature, log: Log) -> tuple[dict[str, Any], Any]:
    """The answer with plain values, and the tensors or the results in it. Raises `Stop`."""
    keys = ("predictions", "outputs") if signature.method == "predict" else ("results",)
    if isinstance(document, dict) and isinstance(document.get("error"), str):
        log.stop("invalid-value", (None, "error"), f"Serving refused: {document['error'][:1000]!r}")
    if not isinstance(document, dict) or len(document) != 1 or document.keys().isdisjoint(keys):
        wanted = " or ".join(map(excerpt, keys))
        log.stop("invalid-value", None, f"expected an object with the one key {wanted}")
    if isinstance(document, Repeats):
        document.log_repeats(log, None)
    ((key, given),) = document.items()
    if signature.method == "predict":
        reader, in_rows = TensorReader(signature, "output", log), key == "predictions"
        tensors, is_named = (reader.rows if in_rows else reader.columns)(given, (None, key))
        if log.items:
            return {}, None
        return {key: laid_out(tensors, in_rows=in_rows, is_named=is_named)}, tensors
    results = _scores(given, log) if signature.method == "regress" else _classes(given, log)
    return {key: results}, results


def _scores(given: Any, log: Log) -> list[float]:
    tensor = read_tensor(given, FLOAT, under((None, "results")), log)
    if tensor and len(tensor.shape) != 1:
        log.error("invalid-value", (None, "results"), "expected a list of numbers")
    return tensor.values if tensor else []


def _classes(given: Any, log: Log) -> list[list[tuple[str, float]]]:
    def listed(value: Any, *indices: int) -> list[Any]:
        if not isinstance(items := plain(value), list):
            problem = f"expected a list, not {excerpt(items)}"
            log.stop("invalid-value", (None, "results", *indices), problem)
        return items

    def pair(value: Any, *indices: int) -> tuple[str, float]:
        items = [plain(item) for item in listed(value, *indices)]
        if list(map(type, items)) not in ([str, float], [str, int]):
            log.stop("invalid-value", (None, "results", *indices), "expected a label and a score")
        for at, dtype in enumerate((STRING, FLOAT)):
            read_tensor(items[at], dtype, under((None, "results", *indices, at)), log)
        if log.failed:
            raise Stop
        return items[0], float(items[1])

    return [
        [pair(each, row, at) for at, each in enumerate(listed(classes, row))]
        for row, classes in enumerate(listed(given))
    ]


def response_of(content: Any, signature: Signature) -> AnyResponse:
    """The protobuf response, from the tensors or the results that `read_answer` gives."""
    if signature.method == "predict":
        return PredictResponse(outputs={key: each.to_message() for key, each in content.items()})
    if signature.method == "regress":
        regressions = [{"value": value} for value in content]
        return RegressionResponse.model_validate({"result": {"regressions": regressions}})
    rows = [{"classes": [{"label": a, "score": b} for a, b in row]} for row in content]
    return ClassificationResponse.model_validate({"result": {"classifications": rows}})
