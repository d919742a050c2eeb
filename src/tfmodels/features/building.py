"""The message of one row. Its values are checked here, so the models need not validate them."""

from typing import Any

from tfmodels.codec import opcodes, primitives
from tfmodels.features import cells, reader, writer
from tfmodels.features.cells import RowError
from tfmodels.features.values import KINDS
from tfmodels.proto.tensorflow import (
    BytesList,
    Example,
    Feature,
    FeatureList,
    FeatureLists,
    Features,
    FloatList,
    Int64List,
    SequenceExample,
)

_LIST_OF_KIND = (None, BytesList, FloatList, Int64List)
_FLOAT = opcodes.FLOAT
_SMALLEST, _LARGEST = -(2**63), 2**63 - 1


def example_of(row: dict[Any, Any], is_sequence: bool) -> Any:
    """Raises `RowError`."""
    features, lists = {}, {}
    for key, value in row.items():
        name = writer.checked_name(key)
        try:
            if is_sequence and cells.has_steps(value):
                lists[writer.list_name(name, row)] = _feature_list(value)
            else:
                features[name] = _feature_of(value)
        except ValueError as error:
            raise RowError(key, str(error)) from None
    holder = _message(Features, "feature", features or None)
    if is_sequence:
        return SequenceExample(context=holder, feature_lists=FeatureLists(feature_list=lists))
    return _message(Example, "features", holder)


def _feature_of(value: Any) -> Any:
    primitives.tick()
    given = writer.as_list(value)
    kind = writer.plain_kind(given)
    values: list[Any] | None = None
    if kind == reader.FLOATS:
        values = primitives.rounded_floats(_FLOAT, given)
    elif kind == reader.BYTES:
        values = given[:] if type(given[0]) is bytes else [text.encode() for text in given]
    elif kind == reader.INTEGERS and type(given[0]) is int:
        values = given[:]
        for number in given:
            if not _SMALLEST <= number <= _LARGEST:
                values = None
    if values is None:
        name, values = cells.feature_of(value)
        kind = KINDS.index(name)
    return _feature(kind, values)


def _feature_list(value: Any) -> Any:
    name, steps = cells.steps_of(value)
    features = [_feature(KINDS.index(name), step) for step in steps]
    return _message(FeatureList, "feature", features or None)


def _feature(kind: int, values: list[Any]) -> Any:
    held = _message(_LIST_OF_KIND[kind], "value", values or None) if kind else None
    return _message(Feature, KINDS[kind], held)


def _message(cls: Any, field: str, value: Any) -> Any:
    """A message's `__dict__` leaves an unset field out."""
    message = primitives.allocate(cls)
    if value is not None:
        primitives.values_of(message)[field] = value
    return message
