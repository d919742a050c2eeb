"""Judging Examples by `features` and by `model`, and counting them while they are read."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tfmodels.checks.faults import Faults, choices
from tfmodels.checks.hints import Hints
from tfmodels.codec.primitives import IS_COMPILED
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.wording import excerpt
from tfmodels.features.expectations import Expectation, Presence, Totals
from tfmodels.features.judging import example_faults
from tfmodels.features.names import MOST_NAMES
from tfmodels.features.tally import FeatureCounter
from tfmodels.features.totals import Found, total_findings
from tfmodels.features.values import EXAMPLE, NO_KIND, SEQUENCE_EXAMPLE, catalog_type, features_of

if TYPE_CHECKING:
    from tfmodels.checks.options import CheckKeywords
    from tfmodels.formats.reading import Reading
    from tfmodels.io.inputs import Input
    from tfmodels.model import Message

EXAMPLE_TYPES = (EXAMPLE, SEQUENCE_EXAMPLE)
_DEFAULT_SIGNATURE = "serving_default"
# What a spec no longer demands when a rule is off. Else each such record would be read slowly.
_WITHOUT: dict[str, list[tuple[str, Any]]] = {
    "missing-feature": [("required", False)],
    "feature-value": [("domain", None)],
    "feature-length": [
        ("shape", None),
        ("min_length", 0),
        ("max_length", None),
        ("multiple_of", 1),
    ],
}


def expectations_in(options: CheckKeywords) -> list[Expectation]:
    """That of the schema, and then those of the model."""
    schema: Any = options.get("features")
    model = options.get("model")
    expectations = [] if model is None else _of_model(model)
    if schema is not None:
        from tfmodels.features.schema import expectation_of

        expectations.insert(0, expectation_of(schema))
    return expectations


def uncompared(options: CheckKeywords, type: str | None) -> Iterator[str]:
    """Each of `features` and `model` that says nothing about an input of this type, and why."""
    model: Any = options.get("model")
    if type not in (None, *EXAMPLE_TYPES) and options.get("features") is not None:
        yield "the schema: this is no Example"
    if type is not None and model is not None:
        from tfmodels.contracts.requests import is_request

        if type not in EXAMPLE_TYPES and not is_request(type):
            yield "the model: this is no Serving request and no Example"
        elif type in EXAMPLE_TYPES and not any(each.specs for each in _of_model(model)):
            yield "the model: no signature could be traced to the parsing of Examples"


class ExampleChecker:
    """Judges the examples of one input."""

    def __init__(self, options: CheckKeywords) -> None:
        self.expectations = expectations_in(options)
        self._hints = Hints()
        self._unknown_names: set[str | None] = set()

    def faults(self, message: Message) -> Faults:
        """Nothing for another type. A name that the schema lacks is said once."""
        for each in self.expectations if catalog_type(message) in EXAMPLE_TYPES else ():
            unknown: Any = None if each.other_names is None else "error"
            for fault in example_faults(
                message, each.specs, owner=each.owner, unknown=unknown, hints=self._hints
            ):
                if fault.rule == "unknown-feature":
                    is_allowed = fault.cause in (each.other_names or ())
                    if is_allowed or fault.cause in self._unknown_names:
                        continue
                    if len(self._unknown_names) < MOST_NAMES:
                        self._unknown_names.add(fault.cause)
                yield fault


def _of_model(model: Any) -> list[Expectation]:
    """That of the default signature or, if that parses no Examples, of each one that does."""
    parsed = model.parsed_features()
    traced = sorted(name for name, (specs, _) in parsed.items() if specs)
    chosen = [_DEFAULT_SIGNATURE] if _DEFAULT_SIGNATURE in traced else traced or sorted(parsed)
    distinct: list[str] = []
    for name in chosen:
        if all(parsed[name] != parsed[earlier] for earlier in distinct):
            distinct.append(name)
    others = [name for name in parsed if all(parsed[name] != parsed[each] for each in distinct)]
    skipped = [f"Other signatures parse other features, and were not checked: {choices(others)}."]
    return [
        Expectation(
            specs=parsed[name][0],
            owner=f"the signature {excerpt(name)}" if distinct[1:] else "the model",
            unchecked=(*parsed[name][1], *(skipped if others else ())),
        )
        for name in distinct
    ]


class ExampleCounts:
    """Counts the examples of one input. Sound ones then pass without becoming messages."""

    def __init__(self, source: Input, options: CheckKeywords) -> None:
        self._source = source
        self._expectations = expectations_in(options)
        self.totals = self._expectations[0].totals if self._expectations else Totals()
        off = {key: to for rule in options.get("disable", ()) for key, to in _WITHOUT.get(rule, ())}
        self.features = FeatureCounter(
            [
                {name: dataclasses.replace(spec, **off) for name, spec in each.specs.items()}
                if off
                else each.specs
                for each in self._expectations
            ]
        )
        self.lists = FeatureCounter()
        # Interpreted, its loops over bytes are slower than the general reader.
        if IS_COMPILED:
            source.shortcut = self.features

    def add(self, reading: Reading) -> None:
        type = None if reading.message is None else catalog_type(reading.message)
        if type in EXAMPLE_TYPES:
            features, lists = features_of(reading.message)
            self.features.add_features(self._source.record or 0, features)
            if type == SEQUENCE_EXAMPLE:
                self.lists.add_feature_lists(self._source.record or 0, lists)

    @property
    def unchecked(self) -> list[str]:
        expectations = self._expectations if self._source.type_name in EXAMPLE_TYPES else ()
        return [sentence for each in expectations for sentence in each.unchecked]

    def findings(self) -> Iterator[Finding]:
        """What is wrong with the input as a whole data set."""

        def found(wanted: Presence) -> Found | None:
            names = (self.lists if wanted.has_steps else self.features).names
            if (tally := names.tallies.get(wanted.name)) is None:
                return None if names.has_more else (0, {})
            kinds = [
                n.count for kind, n in tally.kinds.items() if wanted.has_steps or kind != NO_KIND
            ]
            return sum(kinds), {"record": next(iter(tally.missing), None)}

        records = self.features.records.count
        return total_findings(self.totals, self._source.type_name, records, found)
