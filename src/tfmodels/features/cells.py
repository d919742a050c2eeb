"""What a value of a row stands for. The writer handles plain lists itself, and the rest here."""

import base64
import numbers
from collections.abc import Mapping
from typing import Any

from tfmodels.diagnostics.wording import excerpt
from tfmodels.features.values import BYTES_LIST, FLOAT32, FLOAT_LIST, INT64_LIST, NO_KIND

_INT64 = range(-(2**63), 2**63)
_KIND_OF_ARRAY = {"f": FLOAT_LIST} | dict.fromkeys("biu", INT64_LIST)
_KIND_OF_ARRAY |= dict.fromkeys("SUT", BYTES_LIST)


class RowError(TypeError, ValueError):
    """A value cannot be a feature.

    Attributes:
        key: Its name in the row.
        row: The number of its row, from 0, if it is one of many.
    """

    def __init__(
        self, key: object, problem: str, row: int | None = None, *, is_whole: bool = False
    ) -> None:
        """`is_whole` says that the problem names the key itself."""
        super().__init__(key, problem)
        self.key, self.row, self._is_whole = key, row, is_whole

    def __str__(self) -> str:
        place = "" if self.row is None else f"row {self.row}: "
        subject = "" if self._is_whole else f"{excerpt(self.key)} cannot be a feature: "
        return f"{place}{subject}{self.args[1]}"


def is_missing(value: Any) -> bool:
    """Whether it is None, a lone NaN, or pandas' NA or NaT."""
    if isinstance(value, float) or (_array_kind(value) == "f" and not value.ndim):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def has_steps(value: Any) -> bool:
    """Whether it is a list of lists."""
    if _array_kind(value) not in ("", "O"):
        return bool(value.ndim > 1)
    return _is_list(value) and any(map(_is_list, value))


def listed(given: Any) -> list[Any]:
    """One value, or those of any sequence or array, as a list."""
    # NumPy would turn a time into a count of some unit that the feature cannot name.
    if _array_kind(given) in ("m", "M"):
        raise ValueError("a time has no kind of feature; make it a number or a string")
    if hasattr(given, "tolist") and not isinstance(given, memoryview):
        given = given.tolist()
    return list(given) if isinstance(given, list | tuple | range) else [given]


def feature_of(given: object, needs_integers: bool = False) -> tuple[str, list[Any]]:
    """The kind, and the values as that kind has them. Raises `ValueError`."""
    if has_steps(given):
        raise ValueError("it has several dimensions; flatten it, or make a SequenceExample")
    values = listed(given)
    kind = _common_kind(_kinds(values, given), needs_integers)
    return kind, as_kind(values, kind)


def steps_of(given: Any, needs_integers: bool = False) -> tuple[str, list[list[Any]]]:
    """As `feature_of`, for a list of lists. All steps share one kind, as parsers demand."""
    if not all(map(_is_list, given)) or any(map(has_steps, given)):
        raise ValueError("a feature list is a list of flat lists")
    steps = list(map(listed, given))
    kind = _common_kind(set().union(*map(_kinds, steps, given)), needs_integers)
    return kind, [as_kind(step, kind) for step in steps]


def as_kind(values: list[Any], kind: str) -> list[Any]:
    """Strings as bytes, or numbers as floats or integers. Raises `ValueError`."""
    if kind == INT64_LIST:
        return list(map(_as_int64, values))
    return list(map(_as_bytes if kind == BYTES_LIST else _as_float32, values))


def _is_list(value: object) -> bool:
    is_array = getattr(value, "ndim", 0) > 0 and not isinstance(value, memoryview)
    return is_array or isinstance(value, list | tuple | range)


def _array_kind(given: object) -> str:
    return getattr(getattr(given, "dtype", None), "kind", "")


def _kinds(values: list[Any], given: object) -> set[str]:
    if not values:
        return {_KIND_OF_ARRAY.get(_array_kind(given), NO_KIND)} - {NO_KIND}
    return set(map(_kind, {type(value): value for value in values}.values()))


def _kind(value: object) -> str:
    if isinstance(value, bytes | bytearray | memoryview | str | Mapping):
        return BYTES_LIST
    array_kind = _array_kind(value)
    if array_kind == "b" or (isinstance(value, numbers.Integral) and array_kind != "m"):
        return INT64_LIST
    if isinstance(value, float) or array_kind == "f":
        return FLOAT_LIST
    raise ValueError(f"{'None' if value is None else excerpt(value)} is no number, string or bytes")


def _common_kind(kinds: set[str], needs_integers: bool) -> str:
    if BYTES_LIST in kinds and len(kinds) > 1:
        raise ValueError("it mixes strings and numbers")
    if FLOAT_LIST in kinds:
        return INT64_LIST if needs_integers else FLOAT_LIST
    return next(iter(kinds), NO_KIND)


def _as_int64(value: Any) -> int:
    if (isinstance(value, float) or _array_kind(value) == "f") and not float(value).is_integer():
        raise ValueError(f"{float(value)} is no whole number, and its spec has int64_list")
    if (number := int(value)) not in _INT64:
        raise ValueError(f"{excerpt(number)} does not fit int64")
    return number


def _as_float32(value: float) -> float:
    try:
        rounded = FLOAT32.rounded(float(value))
    except OverflowError:
        raise ValueError(f"{excerpt(value)} does not fit float32") from None
    if (
        not isinstance(value, float)
        and isinstance(value, numbers.Integral)
        and rounded != int(value)
    ):
        raise ValueError(f"{int(value)} stands among floats, and float32 would change it")
    return rounded


def _as_bytes(value: Any) -> bytes:
    if not isinstance(value, Mapping):
        return value.encode() if isinstance(value, str) else bytes(value)
    if value.keys() != {"base64"} or not isinstance(value["base64"], str):
        raise ValueError('the only mapping that is a value is {"base64": TEXT}')
    return base64.b64decode(value["base64"], validate=True)
