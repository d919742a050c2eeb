"""A TFX Schema as feature specs, read as tensorflow-data-validation reads it."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tfmodels.checks.faults import choices
from tfmodels.features.expectations import Expectation, Presence, Totals
from tfmodels.features.spec import Domain, FeatureSpec
from tfmodels.features.values import BYTES_LIST, FLOAT_LIST, INT64_LIST, LIST_PREFIX, catalog_type

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow.metadata.v0 import Feature, Schema

SCHEMA = "tensorflow.metadata.v0.Schema"
# TFX keeps the feature lists of SequenceExamples inside a struct of this name.
SEQUENCE_COLUMN = "##SEQUENCE##"
KIND_OF_TYPE = {"BYTES": BYTES_LIST, "INT": INT64_LIST, "FLOAT": FLOAT_LIST}

_RETIRED_STAGES = {"PLANNED", "ALPHA", "DEPRECATED", "DEBUG_ONLY", "DISABLED"}
# Fields that ask nothing of the records. Any other that is not read below is listed as unchecked.
_DESCRIPTIVE = {"name", "annotation", "deprecated", "lifecycle_stage", "sequence_metadata"}
_DESCRIPTIVE |= {"is_categorical", "is_embedding", "embedding_type", "default_environment"}
_DESCRIPTIVE |= {"tensor_representation_group", "represent_variable_length_as_ragged"}


def expectation_of(schema: Schema) -> Expectation:
    """Raises `TypeError` for another message."""
    if not hasattr(schema, "__descriptor__") or catalog_type(schema) != SCHEMA:
        raise TypeError(f"features must be a TFX Schema or its file, not {type(schema).__name__}")
    return _Translation(schema).expectation()


class _Fields:
    """The set fields of a message. Those that nobody takes are what was not checked."""

    def __init__(self, message: Any) -> None:
        self._left = {name: each for name, each in message or () if each not in (None, [], {})}

    def take(self, name: str, default: Any = None) -> Any:
        return self._left.pop(name, default)

    def left(self) -> list[str]:
        return [name for name in self._left if name not in _DESCRIPTIVE]


class _Translation:
    def __init__(self, schema: Schema) -> None:
        self._schema = _Fields(schema)
        self._named_domains = {
            (field, domain.name): domain
            for field in ("string_domain", "int_domain", "float_domain")
            for domain in self._schema.take(field, ())
        }
        self._presence: list[Presence] = []
        # The features that have each constraint which is not checked.
        self._unchecked: dict[str, list[str]] = defaultdict(list)

    def expectation(self) -> Expectation:
        specs: dict[str, FeatureSpec] = {}
        others = set()
        for feature, has_steps, is_retired in self._features():
            name = feature.name or ""
            if spec := None if is_retired else self._spec(feature, has_steps):
                specs[LIST_PREFIX + name if has_steps and name in specs else name] = spec
            else:
                others.add(name)
        limits = _Fields(self._schema.take("dataset_constraints"))
        totals = Totals(
            presence=tuple(self._presence),
            min_records=limits.take("min_examples_count", 0),
            max_records=limits.take("max_examples_count"),
        )
        unchecked = [f"The schema's {what} was not checked." for what in self._schema.left()]
        unchecked += [f"The schema's {what} was not checked." for what in limits.left()]
        unchecked += [
            f"The schema's {what} was not checked, for {choices(names)}."
            for what, names in self._unchecked.items()
        ]
        return Expectation(
            specs=specs,
            owner="the schema",
            other_names=frozenset(others),
            totals=totals,
            unchecked=tuple(unchecked),
        )

    def _features(self) -> Iterator[tuple[Feature, bool, bool]]:
        """Each feature, whether it is a feature list, and whether it is out of use."""
        features = self._schema.take("feature", ())
        yield from ((f, False, _is_retired(f)) for f in features if f.name != SEQUENCE_COLUMN)
        for holder in (feature for feature in features if feature.name == SEQUENCE_COLUMN):
            fields = _Fields(holder)
            fields.take("type")
            struct = _Fields(fields.take("struct_domain"))
            for feature in struct.take("feature", ()):
                yield feature, True, _is_retired(holder) or _is_retired(feature)
            self._leave(SEQUENCE_COLUMN, *fields.left(), *struct.left())

    def _spec(self, feature: Feature, has_steps: bool) -> FeatureSpec | None:
        name, fields = feature.name or "", _Fields(feature)
        type = fields.take("type")
        kind = None if type is None else KIND_OF_TYPE.get(type.name)
        if kind is None:
            self._leave(name, "demand on a feature whose type is not BYTES, INT or FLOAT")
            return None
        # Of a feature list, a shape or a single count speaks of all steps together.
        dims = None if has_steps else fields.take("shape")
        counts = None if has_steps else fields.take("value_count")
        if levels := fields.take("value_counts"):
            if len(levels.value_count) == 1 + has_steps:
                counts = levels.value_count[-1]
            if counts is None or (has_steps and _Fields(levels.value_count[0]).left()):
                self._leave(name, "first level of value_counts")
        presence = _Fields(fields.take("presence"))
        fraction, count = presence.take("min_fraction", 0.0), presence.take("min_count", 0)
        # A feature with a shape must be in all records, or in none.
        required = fraction >= 1 or bool(dims and (fraction > 0 or count > 0))
        if count > 0 or (not required and (fraction > 0 or dims)):
            self._presence.append(
                Presence(
                    name=name,
                    has_steps=has_steps,
                    min_fraction=0.0 if required else fraction,
                    min_count=count,
                    is_all_or_none=bool(dims) and not required,
                )
            )
        domain = self._domain(name, kind, fields)
        self._leave(name, *fields.left())
        return FeatureSpec(
            kind,
            tuple(dim.size or 0 for dim in dims.dim) if dims else None,
            required,
            min_length=(counts and counts.min) or 0,
            max_length=counts and counts.max,
            has_steps=has_steps,
            domain=domain,
        )

    def _domain(self, name: str, kind: str, fields: _Fields) -> Domain | None:
        field = {BYTES_LIST: "string_domain", INT64_LIST: "int_domain"}.get(kind, "float_domain")
        given = fields.take(field)
        if (reference := fields.take("domain")) is not None:
            given = self._named_domains.get((field, reference))
            if given is None:
                self._leave(name, f"domain, which names no {field},")
        if kind == BYTES_LIST:
            return self._strings(name, given, fields)
        if given is None:
            return None
        domain = _Fields(given)
        low, high = domain.take("min"), domain.take("max")
        allows_nan, allows_inf = not domain.take("disallow_nan"), not domain.take("disallow_inf")
        self._leave(name, *domain.left())
        return Domain(
            minimum=None if low is None or math.isnan(low) else low,
            maximum=None if high is None or math.isnan(high) else high,
            allows_nan=allows_nan,
            allows_infinity=allows_inf,
        )

    def _strings(self, name: str, given: Any, fields: _Fields) -> Domain | None:
        mass = _Fields(fields.take("distribution_constraints")).take("min_domain_mass", 1)
        if truth := fields.take("bool_domain"):
            values = [each for each in (truth.true_value, truth.false_value) if each is not None]
        elif given is None or mass <= 0 or _name_of(given.is_categorical) == "NO":
            return None
        elif mass < 1:
            self._leave(name, "string_domain with a min_domain_mass")
            return None
        else:
            values = given.value
        return Domain(strings=frozenset(each.encode(errors="surrogateescape") for each in values))

    def _leave(self, name: str, *constraints: str) -> None:
        for what in constraints:
            self._unchecked[what].append(name)


def _is_retired(feature: Feature) -> bool:
    return bool(feature.deprecated) or _name_of(feature.lifecycle_stage) in _RETIRED_STAGES


def _name_of(member: Any) -> str | None:
    return None if member is None else str(member.name)
