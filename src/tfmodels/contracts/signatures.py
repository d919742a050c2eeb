"""A signature as plain data, and which of Serving's methods can run it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self, TypeAlias

from tfmodels.checks.faults import choices, listing
from tfmodels.checks.values.dtypes import dtype_name, without_ref
from tfmodels.contracts.tracing import Parsing
from tfmodels.diagnostics.wording import did_you_mean, excerpt
from tfmodels.proto.tensorflow import DataType, SignatureDef, TensorInfo

Method: TypeAlias = Literal["predict", "classify", "regress"]
Shape: TypeAlias = tuple[int, ...]

DEFAULT_SIGNATURE = "serving_default"
METHOD_NAMES: dict[str, Method] = {
    "tensorflow/serving/classify": "classify",
    "tensorflow/serving/regress": "regress",
}
# The dtypes that Serving's JSON has.
_JSON_NAMES = "FLOAT DOUBLE INT8 INT16 INT32 INT64 UINT8 UINT32 UINT64 BOOL STRING"
JSON_DTYPES = frozenset(DataType[f"DT_{name}"] for name in _JSON_NAMES.split())
# The outputs that each method reads, with their dtypes.
_OUTPUTS = {
    "classify": {"classes": DataType.DT_STRING, "scores": DataType.DT_FLOAT},
    "regress": {"outputs": DataType.DT_FLOAT},
}
_HIGHEST_RANK = 32


class TensorSpec(NamedTuple):
    """An input or an output.

    Attributes:
        shape: With -1 for an unknown size. None if the rank is unknown.
        tensor: Its name in the graph. None if it is sparse or ragged.
    """

    key: str
    dtype: int
    shape: Shape | None
    tensor: str | None

    @classmethod
    def of(cls, key: str, info: TensorInfo) -> Self:
        # A signature that was built by hand often states no shape at all.
        stated = info.tensor_shape and not info.tensor_shape.unknown_rank
        dims = info.tensor_shape.dim if info.tensor_shape else []
        shape = tuple(max(dim.size, -1) for dim in dims) if stated else None
        return cls(key, without_ref(info.dtype), shape, info.name)

    @property
    def row(self) -> Self:
        """Without the first dimension. A scalar has none, and stays as it is."""
        return self._replace(shape=self.shape and self.shape[1:])

    def fits(self, shape: Sequence[int]) -> bool:
        return self.shape is None or (
            len(shape) == len(self.shape)
            and all(size == own or min(size, own) < 0 for size, own in zip(shape, self.shape))  # noqa: B905
        )


@dataclass(frozen=True)
class Signature:
    """What a caller needs to know of a signature. It holds nothing of the graph.

    Attributes:
        samples: For some inputs and features, a value that the graph is known to take.
    """

    name: str
    inputs: Mapping[str, TensorSpec]
    outputs: Mapping[str, TensorSpec]
    defaults: frozenset[str]
    method_name: str
    parsing: Parsing
    samples: Mapping[str, bytes | int] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, signature: SignatureDef, parsing: Parsing) -> Self:
        inputs, outputs = (
            {key: TensorSpec.of(key, infos[key]) for key in sorted(infos)}
            for infos in (signature.inputs, signature.outputs)
        )
        defaults = frozenset(signature.defaults)
        return cls(name, inputs, outputs, defaults, signature.method_name, parsing)

    def __str__(self) -> str:
        return f"signature {excerpt(self.name)}"

    @property
    def method(self) -> Method:
        """The method that it was exported for. Predict can run any signature."""
        method = METHOD_NAMES.get(self.method_name)
        return method if method and not self.why_not(method) else "predict"

    @property
    def unchecked(self) -> tuple[str, ...]:
        """What is not known of the Examples that it takes."""
        if self.method != "predict" and not (self.parsing.inputs or self.parsing.unchecked):
            return ("The features are not known: no op of TensorFlow's own parses the Examples.",)
        return self.parsing.unchecked

    def why_not(self, method: Method) -> str | None:
        """What keeps classify or regress from running it."""
        wanted, unfit = _OUTPUTS[method], f"{self} does not suit {method}"
        read = [spec for key, spec in self.outputs.items() if key in wanted]
        dtypes = {key: spec.dtype for key, spec in self.inputs.items()}
        if dtypes != {"inputs": DataType.DT_STRING} or not read or len(self.outputs) > len(wanted):
            outputs = " or ".join(map(excerpt, wanted))
            return f"{unfit}, which needs the one string input 'inputs', and {outputs} as outputs"
        for spec in read:
            subject = f"{unfit}: its output {excerpt(spec.key)}"
            if spec.tensor is None:
                return f"{subject} is sparse or ragged"
            if spec.dtype and spec.dtype != wanted[spec.key]:
                return f"{subject} is {dtype_name(spec.dtype)}, not {dtype_name(wanted[spec.key])}"
            shapes = [(-1, -1)] if method == "classify" else [(-1,), (-1, 1)]
            if not any(map(spec.fits, shapes)):
                needed = " or ".join(map(shape_words, shapes))
                return f"{subject} has the shape {shape_words(spec.shape or ())}, not {needed}"
        return None

    def why_not_rest(self) -> str | None:
        """What keeps REST's predict from serving it."""
        unfit = f"REST cannot serve {self}"
        for role, specs in (("input", self.inputs), ("output", self.outputs)):
            if not specs:
                return f"{unfit}, which has no {role}; call it over gRPC"
            for spec in specs.values():
                subject = f"{unfit}: its {role} {excerpt(spec.key)}"
                if spec.tensor is None:
                    return (
                        f"{subject} is sparse or ragged, which gRPC's Predict cannot carry "
                        "either; export its parts as dense tensors"
                    )
                if spec.dtype not in JSON_DTYPES:
                    dtype = dtype_name(spec.dtype)
                    return f"{subject} is {dtype}, which Serving's JSON lacks; call it over gRPC"
                if len(spec.shape or ()) > _HIGHEST_RANK:
                    return f"{subject} has over {_HIGHEST_RANK} dimensions; call it over gRPC"
        return None

    def why_no_contract(self) -> str | None:
        """What keeps REST from serving it by its own method."""
        return self.why_not_rest() if self.method == "predict" else None

    def why_no_rows(self) -> str | None:
        """What keeps Serving from answering `instances`, which needs one batch size."""
        sizes = {spec.shape[0] for spec in self.outputs.values() if spec.shape} - {-1}
        for spec in self.outputs.values():
            if spec.shape == ():
                return f"output {excerpt(spec.key)} is a scalar"
        return "the outputs differ in their first dimension" if len(sizes) > 1 else None

    @property
    def takes_rows(self) -> bool:
        """Whether a body with `instances` can fit it."""
        sizes = {spec.shape and spec.shape[0] for spec in self.inputs.values()} - {-1, None}
        return len(sizes) < 2 and not sizes & {(), 0} and not self.why_no_rows()


def no_such_signature(name: str, signatures: Mapping[str, Signature]) -> str:
    hint = did_you_mean(name, signatures) or f"; it has {choices(signatures)}"
    return f"the model has no signature {excerpt(name)}{hint}"


def shape_words(shape: Sequence[int]) -> str:
    """The first few sizes, such as `[-1, 3]`."""
    return f"[{listing(map(str, shape), len(shape))}]"
