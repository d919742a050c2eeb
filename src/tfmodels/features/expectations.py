"""What a model or a schema expects of a data set."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tfmodels.features.spec import FeatureSpec


@dataclass(frozen=True, kw_only=True)
class Presence:
    """In how many records of a whole data set a feature must be."""

    name: str
    has_steps: bool = False
    min_fraction: float = 0.0
    min_count: int = 0
    is_all_or_none: bool = False


@dataclass(frozen=True, kw_only=True)
class Totals:
    """The demands that no single record can meet or fail."""

    presence: tuple[Presence, ...] = ()
    min_records: int = 0
    max_records: int | None = None


@dataclass(frozen=True, kw_only=True)
class Expectation:
    """The specs of one model's signature, or of one schema.

    Attributes:
        owner: What messages call it.
        other_names: The features that may occur beside those of `specs`. None allows any.
        unchecked: Sentences on what it asks and we do not check.
    """

    specs: Mapping[str, FeatureSpec]
    owner: str
    other_names: frozenset[str] | None = None
    totals: Totals = field(default_factory=Totals)
    unchecked: tuple[str, ...] = ()
