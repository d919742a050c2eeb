"""The faults of one Example against feature specs, as TensorFlow's parsing ops judge it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tfmodels.checks.faults import Faults, choices, error
from tfmodels.checks.hints import Hints
from tfmodels.diagnostics.faults import Fault, Severity
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import count, excerpt
from tfmodels.features.spec import Domain, FeatureSpec
from tfmodels.features.values import EXAMPLE, FLOAT32, LIST_PREFIX, NO_KIND, contents, features_of


def example_faults(
    example: Any,
    specs: Mapping[str, FeatureSpec],
    path: Path = None,
    *,
    owner: str = "the model",
    unknown: Severity | None = None,
    hints: Hints | None = None,
) -> Faults:
    """What keeps an example from being parsed. Each path ends with the feature's name.

    Args:
        example: An `Example` or a `SequenceExample`.
        specs: By name. A feature list whose name the context has too is `feature_lists.NAME`.
        path: Where the example lies.
        owner: Who expects the features, for messages.
        unknown: The severity of a feature that has no spec. None ignores it, as TensorFlow does.
        hints: Share one between many examples, to bound the cost of suggestions.
    """
    features, lists = features_of(example)
    holder = "features" if example.__descriptor__.name == EXAMPLE else "context"
    plain = {name: spec for name, spec in specs.items() if not spec.has_steps}
    stepped = {_list_name(name, plain): spec for name, spec in specs.items() if spec.has_steps}
    hints = hints or Hints()
    for found, wanted, place, judge in (
        (features, plain, (path, holder, "feature"), _feature_faults),
        (lists, stepped, (path, "featureLists", "featureList"), _list_faults),
    ):
        others = [name for name in found if name not in wanted]
        for name, spec in wanted.items():
            feature: Any = found.get(name)
            if feature is not None and (spec.has_steps or contents(feature)[0] != NO_KIND):
                yield from judge(name, feature, spec, (place, name), owner)
            elif spec.required:
                state = "is missing" if feature is None else "has no kind, so it counts as missing"
                problem = f"{excerpt(name)} {state}, and {owner} requires it"
                if slip := hints.did_you_mean(name, others).removeprefix("; did you mean "):
                    problem += f"; is it misspelt as {slip}"
                yield error("missing-feature", (place, name), problem)._replace(cause=name)
        for name in others if unknown else ():
            absent = [each for each in wanted if each not in found]
            problem = f"{owner} has no feature {excerpt(name)}{hints.did_you_mean(name, absent)}"
            yield Fault(unknown or "error", "unknown-feature", (place, name), problem, cause=name)


def values_problems(
    kind: str, values: Sequence[Any], spec: FeatureSpec, owner: str
) -> Iterator[tuple[str, str]]:
    """The rule that one list of values breaks, and words to follow the feature's name."""
    if kind not in (spec.kind, NO_KIND):
        yield "feature-kind", f"has {kind}, but {owner} expects {spec.kind}"
        return
    if kind == NO_KIND and spec.shape is None:
        return
    if expected := _expected_length(len(values), spec):
        yield "feature-length", f"has {count(len(values), 'value')}, but {owner} expects {expected}"
    if spec.domain:
        for value in values:
            if allowed := _allowed_instead(value, spec.domain):
                yield "feature-value", f"holds {_shown(value)}, but {owner} allows {allowed}"
                break


def _list_name(key: str, plain: Mapping[str, FeatureSpec]) -> str:
    name = key.removeprefix(LIST_PREFIX)
    return name if name in plain else key


def _feature_faults(name: str, feature: Any, spec: FeatureSpec, path: Path, owner: str) -> Faults:
    for rule, problem in values_problems(*contents(feature), spec, owner):
        yield error(rule, path, f"{excerpt(name)} {problem}")._replace(cause=name)


def _list_faults(name: str, steps: Any, spec: FeatureSpec, path: Path, owner: str) -> Faults:
    """Only the first wrong step is named."""
    for index, step in enumerate(steps.feature):
        if faults := list(_feature_faults(name, step, spec, (path, "feature", index), owner)):
            yield from (fault.about(f"step {index:,}") for fault in faults)
            return


def _expected_length(length: int, spec: FeatureSpec) -> str | None:
    """None if the length is right."""
    if spec.shape is not None:
        of_shape = f", for the shape {list(spec.shape)}" if len(spec.shape) > 1 else ""
        return None if length == spec.length else f"{spec.length:,}{of_shape}"
    if length < spec.min_length:
        return f"at least {spec.min_length:,}"
    if spec.max_length is not None and length > spec.max_length:
        return f"at most {spec.max_length:,}"
    if length and (not spec.multiple_of or length % spec.multiple_of):
        return f"a multiple of {spec.multiple_of:,}"
    return None


def _allowed_instead(value: Any, domain: Domain) -> str | None:
    """None if the value is allowed."""
    if isinstance(value, bytes):
        if domain.strings is None or value in domain.strings:
            return None
        return f"only {choices([_text(each) for each in sorted(domain.strings)])}"
    if math.isnan(value):
        return None if domain.allows_nan else "no NaN"
    if math.isinf(value) and not domain.allows_infinity:
        return "no infinity"
    if domain.minimum is not None and value < domain.minimum:
        return f"nothing below {_shown(domain.minimum)}"
    if domain.maximum is not None and value > domain.maximum:
        return f"nothing above {_shown(domain.maximum)}"
    return None


def _shown(value: Any) -> str:
    if isinstance(value, bytes):
        return excerpt(_text(value))
    return excerpt(FLOAT32.shortest(value) if isinstance(value, float) else value)


def _text(value: bytes) -> str:
    return value.decode(errors="backslashreplace")
