"""Examples in requests: read from Serving's JSON, and judged by what the signature parses."""

from __future__ import annotations

import contextlib
from array import array
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from tfmodels.checks.faults import Faults, error
from tfmodels.checks.hints import Hints
from tfmodels.codec import read_binary
from tfmodels.contracts.tensors import (
    FLOAT,
    INTEGERS,
    as_bytes,
    is_base64,
    plain,
    read_string,
    read_value,
    silent_change,
)
from tfmodels.diagnostics.faults import RuleError, Severity
from tfmodels.diagnostics.log import Log, Stop
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import excerpt
from tfmodels.features.judging import example_faults
from tfmodels.features.spec import FeatureSpec
from tfmodels.features.values import (
    BYTES_LIST,
    FLOAT_LIST,
    INT64_LIST,
    NO_KIND,
    contents,
    features_of,
)
from tfmodels.proto.tensorflow import (
    BytesList,
    DataType,
    Example,
    Feature,
    Features,
    FloatList,
    Int64List,
)

_WORDS = {BYTES_LIST: "a string", FLOAT_LIST: "a float", INT64_LIST: "an integer"}


class Values(NamedTuple):
    """One feature's values. In JSON, one value may stand without a list."""

    kind: str
    values: list[Any]
    is_list: bool = True

    def as_given(self) -> Any:
        return self.values if self.is_list else self.values[0]

    def to_message(self) -> Feature:
        if self.kind == BYTES_LIST:
            return Feature(bytes_list=BytesList(value=list(map(as_bytes, self.values))))
        if self.kind == FLOAT_LIST:
            return Feature(float_list=FloatList(value=array("f", self.values).tolist()))
        if self.kind == INT64_LIST:
            return Feature(int64_list=Int64List(value=self.values))
        return Feature()


def read_feature(given: Any, path: Path, log: Log, *, as_floats: bool = False) -> Values | None:
    """None after an error. The kind follows from the spelling: 41 is an integer, 41.0 a float.

    Args:
        as_floats: Whether to take integers for floats, which Serving does not.
    """
    given = plain(given)
    is_list = isinstance(given, list)
    kind, values = NO_KIND, []
    for index, item in enumerate(given if is_list else [given]):
        place = (path, index) if is_list else path
        try:
            own, value = _feature_value(plain(item), as_floats)
        except RuleError as refusal:
            log.error(refusal.rule, place, str(refusal))
            return None
        if kind not in (own, NO_KIND):
            problem = f"{excerpt(item)} is {_WORDS[own]}, but the first value is {_WORDS[kind]}"
            if BYTES_LIST not in (kind, own):
                problem += "; write every float with a point, as in 1.0"
            log.error("feature-kind", place, problem)
            return None
        if own == FLOAT_LIST and (change := silent_change(value, FLOAT)):
            log.warning("out-of-range", place, change)
        kind = own
        values.append(value)
    return Values(kind, values, is_list)


def _feature_value(item: Any, as_floats: bool) -> tuple[str, Any]:
    if isinstance(item, str | bytes) or is_base64(item):
        return BYTES_LIST, read_string(item)
    if isinstance(item, bool):
        return INT64_LIST, int(item)
    if not isinstance(item, int | float):
        hint = "; a feature's values are one flat list" if isinstance(item, list) else ""
        problem = f'expected a number, a string or {{"b64": "..."}}, not {excerpt(item)}'
        raise RuleError("invalid-value", problem, hint)
    # Serving's parser reads a whole number that needs over 64 bits as a float.
    if as_floats or isinstance(item, float) or not -(2**63) <= item < 2**64:
        return FLOAT_LIST, read_value(item, FLOAT)
    if int(item) not in INTEGERS[DataType.DT_INT64]:
        raise RuleError("out-of-range", f"{item} is too large for a feature, which holds int64")
    return INT64_LIST, int(item)


def example_of(features: Mapping[str, Values]) -> Example:
    made = {name: values.to_message() for name, values in features.items()}
    return Example(features=Features(feature=made)) if made else Example()


class ExampleJudge:
    """Judges the Examples of one request.

    Args:
        unknown: The severity of a feature that the model does not parse. None ignores it.
    """

    def __init__(self, specs: Mapping[str, FeatureSpec], unknown: Severity | None = None) -> None:
        self._specs, self._unknown, self._hints = specs, unknown, Hints()
        self._told_unknown: set[str] = set()

    def faults(
        self,
        examples: Iterable[Example],
        context: Example | None,
        place: Callable[[int | None, str], Path],
    ) -> Faults:
        """Serving gives each example the context's features, but for those that it has itself.

        Args:
            place: The path of a feature, in the example with an index or else in the context.
        """
        shared = features_of(context)[0] if context else {}
        judged: set[str] = set()
        for index, example in enumerate(examples):
            if index == 1:  # Any unknown features of the context have been reported by now.
                shared = {key: it for key, it in shared.items() if key in self._specs}
            own = features_of(example)[0]
            if shared:  # The parser passes over a feature that has no kind.
                own = {
                    key: it
                    for key, it in own.items()
                    if key not in shared or contents(it)[0] != NO_KIND
                }
            whole = Example(features=Features(feature={**shared, **own})) if shared else example
            for fault in example_faults(
                whole, self._specs, unknown=self._unknown, hints=self._hints
            ):
                name = fault.path[-1] if fault.path else ""
                if fault.rule == "unknown-feature":  # Such as a label, in every example.
                    if name in self._told_unknown:
                        continue
                    self._told_unknown.add(name)
                if name in own or name not in shared:
                    yield fault._replace(path=place(index, name))
                elif name not in judged:
                    judged.add(name)
                    yield fault._replace(path=place(None, name))

    def serialized_faults(self, data: bytes, path: Path, log: Log) -> Faults:
        """For one string of a tensor. What it holds counts against the limits of `log`."""
        inner, example = log.successor(), None
        with contextlib.suppress(Stop):
            example = read_binary(data, Example.__descriptor__, inner)
        log.messages_left = inner.messages_left
        if inner.is_over_a_limit:
            yield inner.items[-1]._replace(path=path, position=None)
        elif inner.failed or example is None:
            problem = f"the model parses this as a serialized Example, but {excerpt(data)} is none"
            yield error("invalid-value", path, problem)
        else:
            for fault in self.faults([example], None, lambda index, name: path):
                yield fault.about("in this serialized Example")
