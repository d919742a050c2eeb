"""`to_row` and `from_row`."""

from collections.abc import Mapping
from typing import Any, TypeAlias, overload

from tfmodels.diagnostics.wording import excerpt
from tfmodels.features.building import example_of
from tfmodels.features.cells import RowError as RowError
from tfmodels.features.cells import is_missing
from tfmodels.features.values import row_of
from tfmodels.proto.tensorflow import Example, SequenceExample

Row: TypeAlias = dict[str, list[Any]]


def to_row(example: Example | SequenceExample) -> Row:
    """The values of each feature, by its name.

    Args:
        example: An `Example` or a `SequenceExample`, as a model or of Google's class.

    Returns:
        A new list of `int`, `float` or `bytes` for each feature, and a list of such lists for each
        feature list. A feature list whose name the context has too is named `feature_lists.NAME`.

    Raises:
        TypeError: If it is no example.
    """
    if not isinstance(example, Example | SequenceExample):
        example = _from_google(example)
    return row_of(example)


@overload
def from_row(row: Mapping[str, object], type: type[Example] = ...) -> Example: ...
@overload
def from_row(row: Mapping[str, object], type: type[SequenceExample]) -> SequenceExample: ...
def from_row(
    row: Mapping[str, object], type: type[Example | SequenceExample] = Example
) -> Example | SequenceExample:
    """An example with a feature for each key.

    Integers and booleans make an `int64_list`, and floats a `float_list`, rounded to float32.
    `bytes`, `str` (as UTF-8) and `{"base64": ...}` make a `bytes_list`. An empty list makes a
    feature with no kind, and an empty array one of the array's kind.

    Args:
        row: For each name a value, or a list, tuple or one-dimensional array of values. Of a
            pandas Series, the missing values are left out.
        type: `Example`, or `SequenceExample`, where each list of lists makes a feature list.

    Returns:
        A message of that type.

    Raises:
        RowError: If a value cannot be a feature. It is both a `TypeError` and a `ValueError`.
        TypeError: If `row` is no mapping, or `type` is another one.
    """
    cells = row if row.__class__ is dict else as_dict(row)
    return example_of(cells, is_sequence(type))  # type: ignore[no-any-return]


def as_dict(row: Any) -> dict[Any, Any]:
    """Raises `TypeError`. A pandas Series has NaN for what is missing, whatever the column."""
    if not hasattr(row, "items"):
        raise TypeError(f"a row is a mapping of names to values, not {excerpt(row)}")
    is_series = hasattr(row, "iloc")
    return {name: value for name, value in row.items() if not (is_series and is_missing(value))}


def is_sequence(type: object) -> bool:
    """Raises `TypeError` for a type that no row makes."""
    if type is not Example and type is not SequenceExample:
        raise TypeError(f"a row makes an Example or a SequenceExample, not {type!r}")
    return type is SequenceExample


def _from_google(message: object) -> Example | SequenceExample:
    name = getattr(getattr(message, "DESCRIPTOR", None), "full_name", None)
    if name == "tensorflow.Example":
        return Example.model_validate(message)
    if name == "tensorflow.SequenceExample":
        return SequenceExample.model_validate(message)
    raise TypeError(f"expected an Example or a SequenceExample, not {type(message).__name__}")
