"""What a file holds, as plain data. Every float in it is finite, so its JSON is exact."""

from typing import TYPE_CHECKING, Literal

from tfmodels.diagnostics.findings import Finding
from tfmodels.summaries.parts import FieldSummary, GraphSummary, Part, Ranking, TensorSummary
from tfmodels.summaries.preview_parts import Preview

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow.metadata.v0 import Schema


class Place(Part):
    """Some records of one file."""

    file: str
    count: int
    records: list[int]
    """The numbers of the first few, from 0."""


class Oddity(Part):
    """Records in which a feature differs from what is usual for it."""

    aspect: Literal["kind", "length", "missing", "present"]
    text: str
    """The difference, in words."""
    records: int
    places: list[Place]
    """In the first few files."""


class FeatureSummary(Part):
    """A feature or a feature list, over all records."""

    name: str
    kinds: dict[str, int]
    """The records of each kind, such as int64_list. The most frequent kind comes first."""
    records: int
    """How many records have it."""
    min_length: int
    """In values or, for a feature list, in steps."""
    max_length: int
    minimum: int | float | None = None
    """Of its finite numbers."""
    maximum: int | float | None = None
    not_finite: int = 0
    """How many values are NaN or infinite."""
    odd: list[Oddity] = []


class TagSummary(Part):
    """The values that a run has logged under one tag."""

    run: str
    tag: str
    kind: str
    """The plugin, such as scalars, or else the field, such as simple_value."""
    values: int
    first_step: int
    last_step: int
    points: list[tuple[int, float]] = []
    """A scalar's curve as steps and values: at most 402, with both ends and the extremes."""
    not_finite: int = 0
    """How many scalars are NaN or infinite, and so no part of the curve."""
    not_finite_steps: list[tuple[int, int]] = []
    """The first and last step of each stretch of those. The twentieth takes in all later ones."""
    restarts: list[tuple[int, int]] = []
    """Where the steps go back, from and to, up to 20 times. The curve has the later values."""


class Summary(Part):
    """What a file, a folder or a data set holds. The parts that do not apply are empty."""

    type: str | None
    """The full name of the type, if one was given or found."""
    format: str | None
    compression: str | None = None
    files: int = 1
    size: int | None = None
    """The bytes of those files, if known."""
    records: int | None = None
    """The records that could be read. Null for a file of one message."""
    fields: list[FieldSummary] = []
    graphs: list[GraphSummary] = []
    variables: list[TensorSummary] = []
    """Those of a SavedModel folder or a checkpoint. The largest comes first."""
    rankings: list[Ranking] = []
    features: list[FeatureSummary] = []
    """Those of Examples, or the context of SequenceExamples."""
    feature_lists: list[FeatureSummary] = []
    events: dict[str, int] = {}
    """The events of each kind."""
    tags: list[TagSummary] = []
    more_names: bool = False
    """Whether there were over 10,000 features or tags. The first by name are kept."""
    previews: list[Preview] = []
    """The content of the records that `summarize` was asked for, with `records=`."""
    findings: list[Finding] = []
    """What went wrong in reading. After an error, the summary covers what could be read."""
    truncated: bool = False
    """Whether there were more findings than a summary holds."""

    def to_schema(self) -> "Schema":
        """A TFX Schema that these Examples fit: each feature's type, presence and length.

        Raises:
            ValueError: If they are no Examples, some are damaged, or a feature has two kinds.
        """
        from tfmodels.summaries.schema import schema_of

        return schema_of(self)
