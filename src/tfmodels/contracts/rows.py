"""The pydantic models of one row: a field for each input, output or feature, whatever its name."""

from __future__ import annotations

import keyword
import re
from collections.abc import Collection, Mapping
from functools import partial
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, create_model, model_validator

from tfmodels.checks.faults import choices
from tfmodels.checks.hints import Hints
from tfmodels.contracts.bodies import log_misfit
from tfmodels.contracts.features import Values, example_of, read_feature
from tfmodels.contracts.schemas import feature_schema, tensor_schema
from tfmodels.contracts.signatures import Signature, TensorSpec
from tfmodels.contracts.tensors import BOOL, INTEGERS, STRING, is_base64, read_tensor, under
from tfmodels.contracts.validators import Carried, as_json, strictly
from tfmodels.diagnostics.limits import DEFAULT_LIMITS, Limits
from tfmodels.diagnostics.log import Log
from tfmodels.diagnostics.wording import excerpt
from tfmodels.features.judging import values_problems
from tfmodels.features.spec import FeatureSpec
from tfmodels.features.values import BYTES_LIST, FLOAT_LIST
from tfmodels.model.pydantic_internals import set_content


class Row(BaseModel):
    """A key that Python or pydantic cannot have as a field's name is that field's alias."""

    model_config = ConfigDict(
        extra="forbid",
        validate_by_name=True,
        serialize_by_alias=True,
        protected_namespaces=(),
        ser_json_inf_nan="constants",
    )
    # The field of each key.
    _names: ClassVar[Mapping[str, str]] = {}
    _blank: ClassVar[Any]

    @model_validator(mode="before")
    @classmethod
    def _has_its_keys(cls, given: Any) -> Any:
        """pydantic's own errors for these would echo the whole row, and suggest nothing."""
        if not isinstance(given, cls):
            strictly(cls.__name__, DEFAULT_LIMITS, partial(cls._log_keys, given))
        return given

    @classmethod
    def _log_keys(cls, given: Any, log: Log) -> None:
        if not isinstance(given, Mapping):
            log.stop("model_type", None, f"expected an object, not {excerpt(given)}")
        fields = {
            name if info.alias is None else info.alias: (name, info)
            for name, info in cls.model_fields.items()
        }
        absent = [key for key, (name, _) in fields.items() if not {key, name} & given.keys()]
        for key in absent:
            if fields[key][1].is_required():
                log.error("missing", (None, key), f"{excerpt(key)} is missing")
        hints = Hints()
        for key in given if cls.model_config.get("extra") == "forbid" else ():
            if key not in fields and key not in cls.model_fields:
                hint = hints.did_you_mean(str(key), absent) or f"; it has {choices(fields)}"
                log.error("extra_forbidden", (None, key), f"the model has no {excerpt(key)}{hint}")

    @classmethod
    def _of(cls, values: Mapping[str, Any]) -> Self:
        """From values that have been read already, by their keys."""
        row: Self = cls._blank.__copy__()  # `model_construct` would take ten times as long.
        given = {cls._names[key]: value for key, value in values.items() if key in cls._names}
        set_content(row, dict.fromkeys(cls._names.values()) | given, set(given))
        if row.model_extra is not None:
            row.model_extra.update(
                {key: as_json(values[key]) for key in values if key not in cls._names}
            )
        return row

    def _by_key(self) -> dict[str, Any]:
        """The values that the model takes, without any field of a user's subclass."""
        values = {key: getattr(self, name, None) for key, name in self._names.items()}
        return {key: it for key, it in values.items() if it is not None} | (self.model_extra or {})


_RESERVED = frozenset({"Config", *dir(Row), *dir(type(Row))})


class _Slot(NamedTuple):
    annotation: Any
    carried: Carried
    is_required: bool


def _model(name: str, doc: str, slots: Mapping[str, _Slot], base: type[Row] = Row) -> type[Row]:
    names = _field_names(slots)
    fields: dict[str, Any] = {}
    for key, (annotation, carried, is_required) in slots.items():
        options: dict[str, Any] = {"title": key, "alias": None if names[key] == key else key}
        if not is_required:
            # With a factory, the schema states no default of null.
            options |= {"default_factory": lambda: None, "exclude_if": lambda it: it is None}
            annotation = annotation if annotation is Any else annotation | None
        fields[names[key]] = (Annotated[annotation, carried], Field(**options))
    model = create_model(name, __base__=base, __doc__=doc, __module__=__name__, **fields)
    model._names, model._blank = names, model.model_construct()
    return model


def _field_names(keys: Collection[str]) -> dict[str, str]:
    names, taken = {}, set(keys)
    for key in sorted(keys, key=len):
        name = re.sub(r"\W", "_", key).lstrip("_")
        name = name if name.isidentifier() else f"field_{re.sub(r'[^0-9A-Za-z]', '_', name)}"
        while _is_reserved(name) or (name != key and name in taken):
            name += "_"
        names[key] = name
        taken.add(name)
    return {key: names[key] for key in keys}


def _is_reserved(name: str) -> bool:
    return keyword.iskeyword(name) or name in _RESERVED


def _tensor_slot(spec: TensorSpec, limits: Limits, *, is_output: bool = False) -> _Slot:
    annotation: Any = {STRING: str | bytes, BOOL: bool}.get(
        spec.dtype, int if spec.dtype in INTEGERS else float
    )
    for _ in spec.shape or ():
        annotation = list[annotation]

    def read(given: Any, log: Log) -> Any:
        if tensor := read_tensor(given, spec.dtype, under(None), log):
            log_misfit(excerpt(spec.key), tensor, spec, under(None), log, has_batch=False)
            return tensor.nested()
        return None

    carried = Carried(
        partial(tensor_schema, spec, is_output=is_output),
        lambda given: strictly("Instance", limits, partial(read, given)),
    )
    return _Slot(Any if spec.shape is None else annotation, carried, True)


def _feature_slot(key: str, spec: FeatureSpec) -> _Slot:
    annotation: Any = {BYTES_LIST: str | bytes, FLOAT_LIST: float}.get(spec.kind, int)

    def read(given: Any, log: Log) -> Any:
        if given is None and not spec.required:
            return None
        # Unlike Serving, we know the kind. A browser writes 41.0 as 41.
        values = read_feature(given, None, log, as_floats=spec.kind == FLOAT_LIST)
        if values is None:
            return None
        for rule, problem in values_problems(values.kind, values.values, spec, "the model"):
            log.stop(rule, None, f"{excerpt(key)} {problem}")
        return values.values[0] if spec.shape == () else values.values

    carried = Carried(
        partial(feature_schema, spec),
        lambda given: strictly("Instance", DEFAULT_LIMITS, partial(read, given)),
    )
    return _Slot(annotation if spec.shape == () else list[annotation], carried, spec.required)


class _OpenRow(Row):
    """It takes any other feature too."""

    model_config = ConfigDict(extra="allow")


class Rows:
    """The row models of one signature.

    Attributes:
        instance: What users fill in. Where a row is one serialized Example, it has its features.
        in_request: A row as a body holds it.
    """

    def __init__(self, signature: Signature, limits: Limits) -> None:
        self._signature, self._limits = signature, limits
        # The input that an instance's features are serialized into.
        self._serialized: str | None = None
        parsing, doc = signature.parsing, "One row of a request to the model."
        features = {key: _feature_slot(key, spec) for key, spec in parsing.features.items()}
        # Features that could not be traced must not be refused.
        base = _OpenRow if signature.unchecked else Row
        if signature.method != "predict":
            self.instance = _model("Instance", doc, features, base)
            loose = {key: it._replace(is_required=False) for key, it in features.items()}
            self.in_request = _model("Example", "The features of an Example.", loose, _OpenRow)
            return
        inputs = {key: _tensor_slot(it.row, limits) for key, it in signature.inputs.items()}
        others = {key: slot for key, slot in inputs.items() if key not in parsing.inputs}
        shapes = [signature.inputs[key].row.shape or () for key in parsing.inputs]
        is_one_example = len(shapes) == 1 and set(shapes[0]) <= {1, -1}
        if is_one_example and features and others.keys().isdisjoint(features):
            (self._serialized,) = parsing.inputs
            self.in_request = _model("Inputs", doc, inputs)
            self.instance = _model("Instance", doc, others | features, base)
        else:
            self.instance = self.in_request = _model("Instance", doc, inputs)

    def prediction(self) -> type[Row]:
        """A row of an answer that has several outputs."""
        specs = self._signature.outputs
        slots = {key: _tensor_slot(specs[key].row, self._limits, is_output=True) for key in specs}
        return _model("Prediction", "One row of the model's answer.", slots)

    def as_sent(self, row: Any) -> Any:
        """A row model as an item of `instances` or `examples`. Anything else stays as it is."""
        if not isinstance(row, Row):
            return row
        values = self._values(row)
        # Serving takes an object with the one key "b64" for bytes.
        return (
            values["b64"] if self._signature.method == "predict" and is_base64(values) else values
        )

    def as_batch(self, row: Row) -> dict[str, Any]:
        """A row model as `inputs`: a batch of one, in which a scalar stays a scalar."""
        scalars = {key for key, spec in self._signature.inputs.items() if spec.shape == ()}
        return {key: it if key in scalars else [it] for key, it in self._values(row).items()}

    def _values(self, row: Row) -> dict[str, Any]:
        values = row._by_key()
        if self._serialized is None or not isinstance(row, self.instance):
            return values
        plain = self._signature.inputs.keys() - {self._serialized}

        def features(log: Log) -> dict[str, Values]:
            given = {key: it for key, it in values.items() if key not in plain}
            found = {key: read_feature(it, (None, key), log) for key, it in given.items()}
            return {key: it for key, it in found.items() if it is not None}

        example = example_of(strictly("Instance", self._limits, features))
        sent = {key: it for key, it in values.items() if key in plain}
        serialized: Any = bytes(example)
        for _ in self._signature.inputs[self._serialized].row.shape or ():
            serialized = [serialized]  # Keras gives such an input the shape [-1, 1].
        return sent | {self._serialized: serialized}
