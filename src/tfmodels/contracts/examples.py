"""An example body for a signature: the right form, with values that few graphs refuse."""

import math
from collections.abc import Mapping
from itertools import accumulate
from operator import mul
from typing import Any

from tfmodels.checks.values.dtypes import DTYPES
from tfmodels.contracts.answers import laid_out
from tfmodels.contracts.bodies import AnyRequest, read_body
from tfmodels.contracts.features import Values, example_of
from tfmodels.contracts.samples import IMAGE_SIDE
from tfmodels.contracts.signatures import (
    DEFAULT_SIGNATURE,
    JSON_DTYPES,
    Signature,
    TensorSpec,
    shape_words,
)
from tfmodels.contracts.tensors import BOOL, FLOAT, INTEGERS, STRING, Dense, as_text
from tfmodels.diagnostics.log import Log
from tfmodels.diagnostics.wording import excerpt
from tfmodels.features.spec import FeatureSpec
from tfmodels.features.values import BYTES_LIST, FLOAT_LIST, INT64_LIST
from tfmodels.proto.tensorflow import DataType
from tfmodels.proto.tensorflow.serving import ModelSpec, PredictRequest

MOST_VALUES = 2**22
# The float keeps its point even in JavaScript, and the string suits an op that wants a number.
_FLOAT, _INTEGER, _STRING = 0.5, 1, "1"
_DTYPES = {BYTES_LIST: STRING, FLOAT_LIST: FLOAT, INT64_LIST: DataType.DT_INT64}


class _Maker:
    def __init__(self, signature: Signature) -> None:
        self._signature = signature
        self._values_left = MOST_VALUES

    def body(self) -> dict[str, Any]:
        signature = self._signature
        body = {} if signature.name == DEFAULT_SIGNATURE else {"signature_name": signature.name}
        if signature.method != "predict":
            features = self._features(signature.parsing.features)
            return {**body, "examples": [{key: it.as_given() for key, it in features.items()}]}
        tensors = self.tensors()
        if empty := [key for key, tensor in tensors.items() if 0 in tensor.shape[:-1]]:
            raise ValueError(f"JSON cannot show the shape of input {excerpt(empty[0])}; use gRPC")
        # Rows are the usual layout, but only `inputs` is answered whatever the outputs are.
        both = [*signature.inputs.values(), *signature.outputs.values()]
        in_rows = all(spec.shape and spec.shape[0] < 0 for spec in both)
        # Serving takes an object with the one key "b64" for bytes.
        content = laid_out(tensors, in_rows=in_rows, is_named=list(tensors) != ["b64"])
        return {**body, "instances" if in_rows else "inputs": content}

    def tensors(self) -> dict[str, Dense]:
        specs = self._signature.inputs
        batch = max((it.shape[0] for it in specs.values() if it.shape), default=-1)
        batch = batch if batch > 0 and self._signature.takes_rows else 1
        return {key: self._tensor(spec, batch) for key, spec in specs.items()}

    def _tensor(self, spec: TensorSpec, batch: int) -> Dense:
        stated = (-1,) if spec.shape is None else spec.shape
        side = IMAGE_SIDE if len(stated) == 4 and stated[-1] in (1, 3) else 1
        shape = tuple(
            size if size >= 0 else side if axis else batch for axis, size in enumerate(stated)
        )
        parsing = self._signature.parsing
        if spec.key in parsing.inputs and spec.dtype == STRING:
            value: Any = bytes(example_of(self._features(parsing.inputs[spec.key])))
        elif spec.dtype == STRING and parsing.unchecked:
            value = b""  # It is an Example too, should the input be one that is parsed.
        else:
            value = self._value(spec.key, spec.dtype)
        weight = 1 + len(value) // 4 if spec.dtype == STRING else 1
        values = math.prod(filter(None, shape)) * weight
        lists = sum(accumulate(shape[:-1], mul))
        self._spend(max(values, lists), f"input {excerpt(spec.key)}", shape)
        return Dense(spec.dtype, shape, [value] * math.prod(shape))

    def _features(self, specs: Mapping[str, FeatureSpec]) -> dict[str, Values]:
        return {name: self._feature(name, spec) for name, spec in specs.items() if spec.length != 0}

    def _feature(self, name: str, spec: FeatureSpec) -> Values:
        length = spec.length or spec.multiple_of
        value = self._value(name, _DTYPES[spec.kind])
        weight = 1 + len(value) // 4 if spec.kind == BYTES_LIST else 1
        self._spend(length * weight, f"feature {excerpt(name)}", spec.shape or (length,))
        return Values(spec.kind, [value] * length, is_list=spec.shape != ())

    def _value(self, name: str, dtype: int) -> Any:
        sample = self._signature.samples.get(name)
        if dtype == STRING:
            return as_text(sample) if isinstance(sample, bytes) else _STRING
        if dtype in INTEGERS:
            return sample if isinstance(sample, int) and sample in INTEGERS[dtype] else _INTEGER
        return True if dtype == BOOL else _FLOAT

    def _spend(self, values: int, subject: str, shape: tuple[int, ...]) -> None:
        self._values_left -= values
        if self._values_left < 0:
            raise ValueError(
                f"an example would be too large: with {subject}, of the shape "
                f"{shape_words(shape)}, it passes {MOST_VALUES:,} values"
            )


def example_body(signature: Signature) -> dict[str, Any]:
    """Raises `ValueError` if it would be too large."""
    return _Maker(signature).body()


def example_message(signature: Signature) -> AnyRequest:
    """The protobuf request, also for dtypes that JSON lacks. Raises `ValueError`."""
    if signature.method != "predict":
        return read_body(example_body(signature), {signature.name: signature}, Log()).to_message()
    if not signature.outputs:
        raise ValueError("it has no outputs")
    for spec in (*signature.inputs.values(), *signature.outputs.values()):
        if spec.tensor is None or spec.dtype not in DTYPES or not DTYPES[spec.dtype].array_type:
            raise ValueError(f"{excerpt(spec.key)} is no dense tensor of plain values")
    # A tensor with no values is all zeros.
    inputs = {
        key: (it if it.dtype in JSON_DTYPES else it._replace(values=[])).to_message()
        for key, it in _Maker(signature).tensors().items()
    }
    return PredictRequest(model_spec=ModelSpec(signature_name=signature.name), inputs=inputs)
