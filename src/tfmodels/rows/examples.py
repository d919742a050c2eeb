"""`to_row` and `from_row`."""

import base64
import numbers
from collections.abc import Mapping
from typing import Any, TypeAlias, overload

from tfmodels.diagnostics.wording import excerpt
from tfmodels.features.values import FLOAT32, columns_of, contents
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

Row: TypeAlias = dict[str, list[Any]]

_INT64 = range(-(2**63), 2**63)


class RowError(TypeError, ValueError):
    """A value cannot be a feature. `key` is its name in the row."""

    def __init__(self, key: object, problem: str) -> None:
        super().__init__(key, problem)
        self.key = key

    def __str__(self) -> str:
        return f"{excerpt(self.key)} cannot be a feature: {self.args[1]}"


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
    features, lists = columns_of(example)
    row = {name: list(contents(feature)[1]) for name, feature in features.items()}
    for name, steps in lists.items():
        row[name] = [list(contents(step)[1]) for step in steps.feature]
    return row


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
        row: For each name a value, or a list, tuple or one-dimensional array of values.
        type: `Example`, or `SequenceExample`, where each list of lists makes a feature list.

    Returns:
        A message of that type.

    Raises:
        RowError: If a value cannot be a feature. It is both a `TypeError` and a `ValueError`.
        TypeError: If `row` is no mapping, or `type` is another one.
    """
    if not hasattr(row, "items"):
        raise TypeError(f"a row is a mapping of names to values, not {excerpt(row)}")
    if type not in (Example, SequenceExample):
        raise TypeError(f"a row makes an Example or a SequenceExample, not {type!r}")
    features, lists = {}, {}
    for name, value in row.items():
        try:
            if not isinstance(name, str):
                raise ValueError("its name must be a string")
            name.encode()  # Refuses a lone surrogate.
            if type is SequenceExample and _has_steps(value):
                lists[name] = _feature_list(value)
            else:
                features[name] = _feature(value)
        except ValueError as error:
            raise RowError(name, str(error)) from None
    if type is Example:
        return Example(features=Features(feature=features))
    return SequenceExample(
        context=Features(feature=features), feature_lists=FeatureLists(feature_list=lists)
    )


def _from_google(message: object) -> Example | SequenceExample:
    name = getattr(getattr(message, "DESCRIPTOR", None), "full_name", None)
    if name == "tensorflow.Example":
        return Example.model_validate(message)
    if name == "tensorflow.SequenceExample":
        return SequenceExample.model_validate(message)
    raise TypeError(f"expected an Example or a SequenceExample, not {type(message).__name__}")


def _is_list(value: object) -> bool:
    is_array = getattr(value, "ndim", 0) > 0 and not isinstance(value, memoryview)
    return is_array or isinstance(value, list | tuple | range)


def _has_steps(value: Any) -> bool:
    if _array_kind(value) not in ("", "O"):
        return bool(value.ndim > 1)
    return _is_list(value) and any(map(_is_list, value))


def _feature_list(steps: Any) -> FeatureList:
    if not all(map(_is_list, steps)) or any(map(_has_steps, steps)):
        raise ValueError("a feature list is a list of flat lists")
    values = list(map(_values, steps))
    # All steps share one kind, as parsers demand.
    kinds = {
        kind for step, given in zip(values, steps, strict=True) for kind in _kinds(step, given)
    }
    return FeatureList(feature=[_of_kind(step, kinds) for step in values])


def _feature(value: object) -> Feature:
    if _has_steps(value):
        raise ValueError("it has several dimensions; flatten it, or make a SequenceExample")
    values = _values(value)
    return _of_kind(values, _kinds(values, value))


def _values(given: Any) -> list[Any]:
    # NumPy would turn a time into a count of some unit that the feature cannot name.
    if _array_kind(given) in ("m", "M"):
        raise ValueError("a time has no kind of feature; make it a number or a string")
    if hasattr(given, "tolist") and not isinstance(given, memoryview):
        given = given.tolist()
    return list(given) if isinstance(given, list | tuple | range) else [given]


def _array_kind(given: object) -> str:
    return getattr(getattr(given, "dtype", None), "kind", "")


def _kinds(values: list[Any], given: object) -> set[type]:
    if not values:
        kinds = {"b": int, "i": int, "u": int, "f": float, "S": bytes, "U": bytes, "T": bytes}
        return {kinds[kind]} if (kind := _array_kind(given)) in kinds else set()
    return set(map(_kind, {type(value): value for value in values}.values()))


def _kind(value: object) -> type:
    if isinstance(value, bytes | bytearray | memoryview | str | Mapping):
        return bytes
    array_kind = _array_kind(value)
    if array_kind == "b" or (isinstance(value, numbers.Integral) and array_kind != "m"):
        return int
    if isinstance(value, float) or array_kind == "f":
        return float
    raise ValueError(f"{'None' if value is None else excerpt(value)} is no number, string or bytes")


def _of_kind(values: list[Any], kinds: set[type]) -> Feature:
    if bytes in kinds:
        if len(kinds) > 1:
            raise ValueError("it mixes strings and numbers")
        return Feature(bytes_list=BytesList(value=list(map(_as_bytes, values))))
    if float in kinds:
        return Feature(float_list=FloatList(value=list(map(_as_float32, values))))
    if int in kinds:
        integers = list(map(int, values))
        for extreme in (min(integers, default=0), max(integers, default=0)):
            if extreme not in _INT64:
                raise ValueError(f"{excerpt(extreme)} does not fit int64")
        return Feature(int64_list=Int64List(value=integers))
    return Feature()


def _as_float32(value: float) -> float:
    try:
        rounded = FLOAT32.rounded(float(value))
    except OverflowError:
        raise ValueError(f"{excerpt(value)} does not fit float32") from None
    if isinstance(value, numbers.Integral) and rounded != int(value):
        raise ValueError(f"{int(value)} stands among floats, and float32 would change it")
    return rounded


def _as_bytes(value: Any) -> bytes:
    if not isinstance(value, Mapping):
        return value.encode() if isinstance(value, str) else bytes(value)
    if value.keys() != {"base64"} or not isinstance(value["base64"], str):
        raise ValueError('the only mapping that is a value is {"base64": TEXT}')
    return base64.b64decode(value["base64"], validate=True)
