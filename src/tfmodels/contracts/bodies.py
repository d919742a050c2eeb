"""Reading a REST request as Serving does, with the place and the cure of each fault.

An error is what Serving or the graph refuses, or a shape that the signature does not state. A
warning is what Serving silently ignores or changes.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from tfmodels.checks.faults import choices
from tfmodels.checks.hints import Hints
from tfmodels.contracts.features import ExampleJudge, Values, example_of, read_feature
from tfmodels.contracts.signatures import (
    DEFAULT_SIGNATURE,
    Method,
    Signature,
    TensorSpec,
    no_such_signature,
    shape_words,
)
from tfmodels.contracts.syntax import Repeats
from tfmodels.contracts.tensors import (
    STRING,
    Dense,
    Place,
    as_bytes,
    is_base64,
    plain,
    read_string,
    read_tensor,
    under,
)
from tfmodels.diagnostics.faults import RuleError
from tfmodels.diagnostics.log import Log
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import excerpt
from tfmodels.features.spec import FeatureSpec
from tfmodels.features.values import FLOAT_LIST, INT64_LIST
from tfmodels.proto.tensorflow.serving import (
    ClassificationRequest,
    ExampleList,
    ExampleListWithContext,
    Input,
    ModelSpec,
    PredictRequest,
    RegressionRequest,
)

AnyRequest: TypeAlias = PredictRequest | ClassificationRequest | RegressionRequest

_SERIALIZED = '; the model parses serialized Examples, each written {"b64": "..."}'


@dataclass
class Body:
    """What a body holds. After an error, tensors or features may be missing from it.

    Attributes:
        signature_name: As the body gives it, if it does.
        is_named: Whether the tensors stand under their keys. A single one need not.
    """

    signature: Signature
    method: Method
    signature_name: str | None
    layout: Literal["instances", "inputs", "examples"]
    is_named: bool = False
    tensors: dict[str, Dense] = field(default_factory=dict)
    examples: list[dict[str, Values]] = field(default_factory=list)
    context: dict[str, Values] | None = None

    def to_message(self) -> AnyRequest:
        name = self.signature_name
        spec = None if name is None else ModelSpec(signature_name=name)
        if self.method == "predict":
            inputs = {key: tensor.to_message() for key, tensor in self.tensors.items()}
            return PredictRequest(model_spec=spec, inputs=inputs)
        examples = list(map(example_of, self.examples))
        if self.context is None:
            given = Input(example_list=ExampleList(examples=examples))
        else:
            listed = ExampleListWithContext(examples=examples, context=example_of(self.context))
            given = Input(example_list_with_context=listed)
        kind = ClassificationRequest if self.method == "classify" else RegressionRequest
        return kind(model_spec=spec, input=given)


def read_body(
    document: Any,
    signatures: Mapping[str, Signature],
    log: Log,
    method: Method | None = None,
    known: Mapping[str, Dense] | None = None,
) -> Body:
    """Read a parsed body, and log its faults. Raises `Stop` where nothing more can be judged.

    Args:
        method: The route that the body is sent to. None tells it from the keys and the signature.
        known: The tensors of an earlier reading. Values that are unchanged are not tested again.
    """
    if not isinstance(document, dict):
        log.stop("invalid-value", None, f"a REST body is an object, not {excerpt(document)}")
    _log_repeats(document, None, log)
    name, place = document.get("signature_name", ""), (None, "signature_name")
    if not isinstance(name, str):
        log.stop("invalid-value", place, f"expected a signature's name, not {excerpt(name)}")
    signature = signatures.get(name or DEFAULT_SIGNATURE)
    if signature is None:
        problem = no_such_signature(name or DEFAULT_SIGNATURE, signatures)
        hint = "" if name else "; name one in 'signature_name'"
        log.stop("request-signature", place if name else None, problem + hint)
    method = method or _method_for(document, signature)
    keys = ("instances", "inputs") if method == "predict" else ("examples", "context")
    _log_ignored_keys(document, ("signature_name", *keys), log)
    if reason := signature.why_not_rest() if method == "predict" else signature.why_not(method):
        log.stop("request-signature", place if name else None, reason)

    if method != "predict":
        body = Body(signature, method, document.get("signature_name"), "examples")
        _read_examples(body, document, log)
        return body
    if "instances" in document and "inputs" in document:
        log.stop("oneof-conflict", (None, "inputs"), "give 'instances' or 'inputs', not both")
    if "instances" not in document and "inputs" not in document:
        log.stop("request-input", None, "the body needs 'instances' or 'inputs'")
    has_rows = "instances" in document
    body = Body(
        signature, method, document.get("signature_name"), "instances" if has_rows else "inputs"
    )
    if has_rows and (reason := signature.why_no_rows()):
        problem = f"{reason}, so Serving cannot answer 'instances' row by row; use 'inputs'"
        log.error("request-output", (None, "instances"), problem)
    reader = TensorReader(signature, "input", log, known)
    read = reader.rows if has_rows else reader.columns
    body.tensors, body.is_named = read(document[body.layout], (None, body.layout))
    return body


def _method_for(document: dict[str, Any], signature: Signature) -> Method:
    if "instances" in document or "inputs" in document:
        return "predict"
    if signature.method != "predict" or "examples" not in document:
        return signature.method
    # Serving does not hold a signature to the method that it was exported for.
    return "regress" if "outputs" in signature.outputs else "classify"


def _log_ignored_keys(document: dict[str, Any], known: Sequence[str], log: Log) -> None:
    hints, absent = Hints(), [key for key in known if key not in document]
    for key in document:
        if key not in known:
            hint = hints.did_you_mean(str(key), absent) or f"; it reads {choices(known)}"
            log.warning("unknown-field", (None, key), f"Serving ignores {excerpt(key)}{hint}")


def _log_repeats(members: dict[str, Any], path: Path, log: Log, kept: str = "first") -> None:
    for key in members.repeated if isinstance(members, Repeats) else ():
        problem = f"{excerpt(key)} is given twice, and Serving reads only the {kept}"
        log.warning("duplicate-field", (path, key), problem)


def _is_object(value: Any) -> bool:
    return isinstance(value, dict) and not is_base64(value)


def _filled_list(given: Any, path: Path, log: Log) -> list[Any]:
    items = plain(given)
    if not isinstance(items, list):
        hint = "; put it in a list" if isinstance(items, dict) else ""
        log.stop("invalid-value", path, f"expected a list, not {excerpt(items)}{hint}")
    if not items:
        log.stop("request-input", path, "the list is empty, and Serving needs at least one item")
    return items


class TensorReader:
    """Reads a signature's inputs or outputs. Each layout gives them, and whether they had keys."""

    def __init__(
        self,
        signature: Signature,
        role: Literal["input", "output"],
        log: Log,
        known: Mapping[str, Dense] | None = None,
    ) -> None:
        self._signature, self._role, self._log = signature, role, log
        self._specs = signature.inputs if role == "input" else signature.outputs
        self._parsed = signature.parsing.inputs if role == "input" else {}
        self._hints, self._known = Hints(), known or {}

    def rows(self, given: Any, path: Path) -> tuple[dict[str, Dense], bool]:
        log = self._log
        rows = [] if self._role == "output" and given == [] else _filled_list(given, path, log)
        is_named = _is_object(rows[0]) if rows else len(self._specs) > 1
        if not is_named:
            spec = self._only_spec(rows[0] if rows else None, (path, 0))
            return self._tensor(spec, rows, under(path), in_rows=True), False
        errors = log.errors
        for index, row in enumerate(rows):
            if not _is_object(row):
                problem = f"expected an object, as the first item is, not {excerpt(row)}"
                log.error("invalid-value", (path, index), problem)
            elif isinstance(row, Repeats):
                row.log_repeats(log, (path, index))
            elif row.keys() != self._specs.keys():
                self._log_keys(row, (path, index), ignores_others=False)
        tensors: dict[str, Dense] = {}
        for key, spec in self._specs.items() if log.errors == errors else ():

            def place(indices: Sequence[int], key: str = key) -> Path:
                return (path, indices[0] if indices else 0, key, *indices[1:])

            tensors |= self._tensor(spec, [row[key] for row in rows], place, in_rows=True)
        return tensors, True

    def columns(self, given: Any, path: Path) -> tuple[dict[str, Dense], bool]:
        if not _is_object(given):
            return self._tensor(self._only_spec(given, path), given, under(path)), False
        _log_repeats(given, path, self._log)
        self._log_keys(given, path, ignores_others=True)
        tensors: dict[str, Dense] = {}
        for key, spec in self._specs.items():
            if key in given:
                tensors |= self._tensor(spec, given[key], under((path, key)))
        return tensors, True

    def _only_spec(self, given: Any, path: Path) -> TensorSpec:
        if len(self._specs) > 1:
            problem = f"expected an object with {choices(self._specs)}, not {excerpt(given)}"
            self._log.stop(f"request-{self._role}", path, problem)
        return next(iter(self._specs.values()))

    def _log_keys(self, given: Collection[str], path: Path, *, ignores_others: bool) -> None:
        rule, log = f"request-{self._role}", self._log
        missing = [key for key in self._specs if key not in given]
        unexplained = dict.fromkeys(missing)
        for key in given:
            if key in self._specs:
                continue
            problem = f"{self._signature} has no {self._role} {excerpt(key)}"
            meant = self._hints.did_you_mean(str(key), missing)
            if any(key in features for features in self._parsed.values()):
                hint = _SERIALIZED
            else:
                hint = meant or f"; it has {choices(self._specs)}"
            # A slip in a key is one fault, not two.
            slips = [each for each in unexplained if meant and f" {excerpt(each)}?" in meant]
            if slips:
                del unexplained[slips[0]]
            if ignores_others and not slips:
                log.warning(rule, (path, key), f"{problem}, so Serving ignores it{hint}")
            else:
                log.error(rule, (path, key), problem + hint)
        for key in unexplained:
            problem = f"{self._role} {excerpt(key)} is missing"
            if key in self._signature.defaults:
                problem += "; only gRPC fills in its default"
            log.error(rule, (path, key), problem)

    def _tensor(
        self, spec: TensorSpec, given: Any, place: Place, *, in_rows: bool = False
    ) -> dict[str, Dense]:
        features = self._parsed.get(spec.key)
        hint = "" if features is None else _SERIALIZED
        tensor = read_tensor(given, spec.dtype, place, self._log, hint, self._known.get(spec.key))
        if tensor is None:
            return {}
        # An empty answer has no room to show its later dimensions.
        if tensor.values or self._role == "input":
            subject = f"{self._role} {excerpt(spec.key)}"
            log_misfit(subject, tensor, spec, place, self._log, in_rows=in_rows)
        if features is not None and spec.dtype == STRING:
            self._judge_serialized(tensor, features, place)
        return {spec.key: tensor}

    def _judge_serialized(
        self, tensor: Dense, features: Mapping[str, FeatureSpec], place: Place
    ) -> None:
        judge = _judge_for(self._signature, features)
        for position, value in enumerate(tensor.values):
            path = place(tensor.indices(position))
            for fault in judge.serialized_faults(as_bytes(value), path, self._log):
                is_text = isinstance(value, str) and fault.severity == "error"
                self._log.add(fault._replace(hint=_SERIALIZED) if is_text else fault)
            if self._log.is_out_of_messages:
                return


def log_misfit(
    subject: str,
    tensor: Dense,
    spec: TensorSpec,
    place: Place,
    log: Log,
    *,
    in_rows: bool = False,
    has_batch: bool = True,
) -> None:
    """Log that a tensor lacks the shape of its spec, if it does."""
    shape, wanted = tensor.shape, spec.shape
    if wanted is None or spec.fits(shape):
        return
    indices: list[int] = []
    problem = f"{subject} has the shape {shape_words(shape)}"
    problem += ", with the rows as its first dimension" if in_rows else ""
    problem += f", but {'the signature' if has_batch else 'one row'} has {shape_words(wanted)}"
    if in_rows and not wanted:
        problem += "; a scalar can only be sent in 'inputs'"
    elif has_batch and wanted and spec.row.fits(shape):
        problem += "; the batch dimension is missing, so put it in one more list"
    elif shape[:1] == (1,) and spec.fits(shape[1:]):
        problem += "; it is in one list too many"
    elif len(shape) == len(wanted):
        pairs = enumerate(zip(shape, wanted, strict=True))
        indices = [0] * next(axis for axis, (size, own) in pairs if own not in (size, -1))
    log.error("request-shape", place(indices), problem)


def _judge_for(signature: Signature, features: Mapping[str, FeatureSpec]) -> ExampleJudge:
    """A feature is known to be ignored only if all parsing was traced."""
    is_whole = signature.parsing.inputs and not signature.parsing.unchecked
    return ExampleJudge(features, "warning" if is_whole else None)


def _read_examples(body: Body, document: dict[str, Any], log: Log) -> None:
    errors = log.errors
    if "context" in document:
        body.context = _read_example(document["context"], (None, "context"), log)
    if "examples" not in document:
        log.stop("request-input", None, f"the body needs 'examples', to be sent to {body.method}")
    for index, given in enumerate(_filled_list(document["examples"], (None, "examples"), log)):
        body.examples.append(_read_example(given, (None, "examples", index), log))
    if log.errors > errors:
        return

    def place(index: int | None, name: str) -> Path:
        return (None, "context", name) if index is None else (None, "examples", index, name)

    specs = body.signature.parsing.features
    context = None if body.context is None else example_of(body.context)
    judge = _judge_for(body.signature, specs)
    for fault in judge.faults(map(example_of, body.examples), context, place):
        hint = ""
        if fault.rule == "feature-kind" and fault.path:
            *_, holder, name = fault.path
            found = (body.context or {}) if holder == "context" else body.examples[holder]
            hint = _respelling(found[name], specs[name])
        log.add(fault._replace(hint=hint))


def _read_example(given: Any, path: Path, log: Log) -> dict[str, Values]:
    if not isinstance(given, dict):
        log.error("invalid-value", path, f"expected an object of features, not {excerpt(given)}")
        return {}
    _log_repeats(given, path, log, kept="last")
    features = {}
    for name, value in (given.last if isinstance(given, Repeats) else given).items():
        try:
            read_string(name)
        except RuleError as refusal:
            log.error(refusal.rule, (path, name), f"as a feature's name, {refusal.message}")
        if values := read_feature(value, (path, name), log):
            features[name] = values
    return features


def _respelling(found: Values, spec: FeatureSpec) -> str:
    first = found.values[0]
    if (found.kind, spec.kind) == (INT64_LIST, FLOAT_LIST):
        return f"; Serving reads {first} as an integer, so write {first}.0"
    if (found.kind, spec.kind) == (FLOAT_LIST, INT64_LIST) and first.is_integer():
        return f"; Serving reads {first} as a float, so write an integer"
    return ""
