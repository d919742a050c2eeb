"""The content of a record, as plain data."""

from tfmodels.summaries.parts import Part


class FieldPreview(Part):
    """A feature, or a field that holds scalars."""

    name: str
    """An Example's feature, or else a path such as summary.value[0].tag."""
    kind: str
    """The type of its values, such as bytes, float or int64."""
    count: int
    """How many values it has."""
    values: list[str]
    """The first 20, as text. Long strings and bytes are shortened."""
    pictures: list[str]
    """The PNG and JPEG values among those, as data URLs. A summary holds at most 8 MiB of them."""


class Preview(Part):
    """The content of one record."""

    record: int
    """Its number, from 0."""
    fields: list[FieldPreview]
    truncated: bool
    """Whether it has more than these 200 fields."""
