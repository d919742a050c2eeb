"""The rows of a pandas DataFrame. pandas itself is never imported."""

from collections.abc import Collection, Iterator
from typing import Any

from tfmodels.diagnostics.errors import warn_of
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.paths import pointer
from tfmodels.diagnostics.wording import excerpt
from tfmodels.features.cells import RowError

_VALUES_AT_ONCE = 1 << 16
# float32 holds every integer up to this one.
_LARGEST_EXACT = 2**24


def is_frame(rows: object) -> bool:
    return hasattr(rows, "iloc") and hasattr(rows, "columns")


def rows_of_frame(frame: Any, specified: Collection[str]) -> Iterator[dict[Any, Any]]:
    """`specified` names the columns whose kind does not depend on their dtype."""
    names = list(frame.columns)
    for name in frame.columns[frame.columns.duplicated()]:
        raise RowError(name, "two columns have this name")
    losses = [_loss(name) for name in names if name not in specified and _were_ids(frame[name])]
    warn_of(losses, stacklevel=3)
    step = max(1000, _VALUES_AT_ONCE // max(1, len(names)))
    for start in range(0, len(frame), step):
        part = frame.iloc[start : start + step]
        columns = [column.tolist() for _, column in part.items()]
        for values in zip(*columns, strict=True) if names else [()] * len(part):
            yield dict(zip(names, values, strict=False))


def _were_ids(column: Any) -> bool:
    """pandas makes floats of integers where one is missing, and float32 changes large ones."""
    if column.dtype != "float64" or not column.hasnans:
        return False
    numbers = column.dropna()
    return bool(numbers.abs().max() > _LARGEST_EXACT and (numbers % 1 == 0).all())


def _loss(name: object) -> Finding:
    problem = (
        f"{excerpt(name)} holds large whole numbers as floats, which float32 rounds; "
        "to keep them, give the column the dtype Int64"
    )
    return Finding(
        severity="warning", rule="out-of-range", path=pointer((None, name)), message=problem
    )
