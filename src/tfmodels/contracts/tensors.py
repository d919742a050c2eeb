"""Tensors as Serving's JSON has them: nested lists of numbers, bools and strings. No NumPy."""

from __future__ import annotations

import base64
import math
import string
import struct
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import accumulate, pairwise
from operator import countOf, iadd
from typing import Any, NamedTuple, TypeAlias

from tfmodels.checks.checker import finding_of
from tfmodels.checks.values.dtypes import DTYPES, dtype_name
from tfmodels.checks.values.tensors import sizes_of, string_lengths, tensor_faults
from tfmodels.contracts.signatures import Shape, shape_words
from tfmodels.contracts.syntax import Repeats
from tfmodels.descriptors.scalars import SCALARS, Source
from tfmodels.diagnostics.errors import DecodeError
from tfmodels.diagnostics.faults import RuleError
from tfmodels.diagnostics.log import Log
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import count, excerpt
from tfmodels.proto.tensorflow import DataType, TensorProto, TensorShapeProto, TensorShapeProtoDim

# The path of the item with these indices, outermost first.
Place: TypeAlias = Callable[[Sequence[int]], Path]

FLOAT: int = DataType.DT_FLOAT
DOUBLE: int = DataType.DT_DOUBLE
BOOL: int = DataType.DT_BOOL
STRING: int = DataType.DT_STRING
# From here on, a float32 rounds to infinity.
FLOAT_OVERFLOW = float(2**128 - 2**103)
INTEGERS: dict[int, range] = {
    DataType.DT_INT8: range(-(2**7), 2**7),
    DataType.DT_INT16: range(-(2**15), 2**15),
    DataType.DT_INT32: range(-(2**31), 2**31),
    DataType.DT_INT64: range(-(2**63), 2**63),
    DataType.DT_UINT8: range(2**8),
    DataType.DT_UINT32: range(2**32),
    DataType.DT_UINT64: range(2**64),
}
_STRUCT_CODES = dict(zip([*INTEGERS, FLOAT, DOUBLE, BOOL], "bhiqBIQfd?", strict=True))
# A few bytes can state any shape, whose missing values then repeat the last one.
_MOST_FILLED = 2**24
_WITHOUT_BLANKS = str.maketrans("", "", string.whitespace)


class Dense(NamedTuple):
    """A tensor's values, in order. A string is `str`, or `bytes` if it was bytes or base64."""

    dtype: int
    shape: Shape
    values: list[Any]

    def nested(self) -> Any:
        level = self.values
        for axis in reversed(range(len(self.shape))):
            size, lists = self.shape[axis], math.prod(self.shape[:axis])
            level = [level[at * size : (at + 1) * size] for at in range(lists)]
        return level[0]

    def indices(self, position: int) -> list[int]:
        return _indices(position, self.shape)

    def to_message(self) -> TensorProto:
        """With typed values, as Serving's parser makes it."""
        shape = TensorShapeProto(dim=[TensorShapeProtoDim(size=size) for size in self.shape])
        tensor = TensorProto(dtype=DataType(self.dtype), tensor_shape=shape)
        if self.values and self.dtype in (FLOAT, DOUBLE):
            setattr(tensor, DTYPES[self.dtype].field, self.values)  # Assignment rounds them.
        elif self.values:
            values = map(as_bytes, self.values) if self.dtype == STRING else self.values
            getattr(tensor, DTYPES[self.dtype].field).extend(values)
        return tensor

    @classmethod
    def from_message(cls, tensor: TensorProto) -> Dense:
        """For a dtype that JSON has. Raises `DecodeError` if TensorFlow would refuse the tensor."""
        if errors := [it for it in tensor_faults(tensor, None) if it.severity == "error"]:
            raise DecodeError(map(finding_of, errors))
        shape, content = tuple(sizes_of(tensor)), tensor.tensor_content
        size, listed = math.prod(shape), getattr(tensor, DTYPES[tensor.dtype].field)
        if math.prod(filter(None, shape)) > max(_MOST_FILLED, len(content), len(listed)):
            raise ValueError(f"a tensor of the shape {shape_words(shape)} is too large for JSON")
        values: list[Any]
        if content and size and tensor.dtype == STRING:
            lengths, start = string_lengths(content, size) or ([], 0)
            values = [content[a:b] for a, b in pairwise(accumulate(lengths, initial=start))]
        elif content and size:
            values = list(struct.unpack(f"<{size}{_STRUCT_CODES[tensor.dtype]}", content))
        else:
            values = listed[:size]
            zero = {STRING: b"", BOOL: False, FLOAT: 0.0, DOUBLE: 0.0}.get(tensor.dtype, 0)
            values += (values[-1:] or [zero]) * (size - len(values))
        return cls(tensor.dtype, shape, values)


def under(path: Path) -> Place:
    return lambda indices: (path, *indices)


def read_tensor(
    given: Any, dtype: int, place: Place, log: Log, hint: str = "", known: Dense | None = None
) -> Dense | None:
    """The tensor that nested lists hold, or None after an error.

    For speed, each level is tested as a whole. Items are read one by one only if that test fails.

    Args:
        hint: Ends the message about a value of the wrong type.
        known: An earlier reading. If the values are still the same, they are not tested again.
    """
    level: list[Any] = [given]
    shape: list[int] = []
    while True:
        if known and known.shape == tuple(shape) and _are_same(level, known.values):
            return known
        types = _types_in(level)
        if not types <= {list, int, float, bool, str, bytes, dict}:
            level = list(map(plain, level))
            types = _types_in(level)
        if list not in types:
            break
        if len(types) > 1 or countOf(map(len, level), len(level[0])) < len(level):
            _log_ragged(level, shape, place, log)
            return None
        shape.append(len(level[0]))
        if len(shape) > log.limits.depth:
            problem = f"lists are nested deeper than the limit of {log.limits.depth} levels"
            log.stop("too-deep", place([]), problem)
        level = reduce(iadd, level, [])
    if _are_plainly_sound(level, types, dtype):
        return Dense(dtype, tuple(shape), level)
    # One slip is usually made in every value, so only the first error and warning are logged.
    values, has_warned = [], False
    for position, item in enumerate(level):
        try:
            value = read_value(item, dtype)
        except RuleError as refusal:
            ending = hint if refusal.rule == "request-dtype" and hint else refusal.hint
            log.error(refusal.rule, place(_indices(position, shape)), refusal.message + ending)
            return None
        if change := silent_change(item, dtype):
            if not has_warned:
                log.warning("out-of-range", place(_indices(position, shape)), change)
            value, has_warned = value * math.inf if dtype == FLOAT else value, True
        values.append(value)
    return Dense(dtype, tuple(shape), values)


def plain(value: Any) -> Any:
    """NumPy's arrays and scalars, tuples and subclasses, as the types that JSON is read into."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, list | tuple):
        return list(value)
    return bytes(value) if isinstance(value, bytearray) else value


def _are_same(items: list[Any], others: list[Any]) -> bool:
    """`==` is quick for identical objects. It raises if the caller has put in a NumPy array."""
    try:
        return items == others
    except ValueError:
        return False


def _types_in(items: list[Any]) -> set[type]:
    """Counting is quicker than a set, and the items usually have one type."""
    if items and countOf(map(type, items), type(items[0])) == len(items):
        return {type(items[0])}
    return set(map(type, items))


def _are_plainly_sound(values: list[Any], types: set[type], dtype: int) -> bool:
    if not values:
        return True
    if dtype in INTEGERS:
        try:
            return types == {int} and bool(
                struct.pack(f"<{len(values)}{_STRUCT_CODES[dtype]}", *values)
            )
        except struct.error:  # A value is out of range.
            return False
    if dtype in (FLOAT, DOUBLE):
        return types <= {int, float} and not _may_overflow(values)
    return types == {bool if dtype == BOOL else bytes}


def _may_overflow(numbers: list[Any]) -> bool:
    """No number is larger than the norm of all, which takes one quick call. NaN counts too."""
    try:
        return not math.hypot(*numbers) < FLOAT_OVERFLOW / 2
    except OverflowError:
        return True


def read_value(item: Any, dtype: int) -> Any:
    """One value, as Serving's parser takes it. Raises `RuleError`."""
    if dtype == STRING:
        return read_string(item)
    if dtype == BOOL:
        if isinstance(item, bool):
            return item
        raise _wrong_type("true or false", item)
    is_number = isinstance(item, int | float) and not isinstance(item, bool)
    hint = ""
    if isinstance(item, str) and item.lstrip("-").replace(".", "", 1).isdecimal():
        hint = "; write it without quotes"
    if dtype in INTEGERS:
        if isinstance(item, float) and item.is_integer() and abs(item) < 2**53:
            hint = f"; write {int(item)}"
        if not is_number or isinstance(item, float):
            raise _wrong_type(f"an integer for {dtype_name(dtype)}", item, hint)
        # The parser reads the small types as int32.
        if int(item) not in INTEGERS[DataType.DT_INT32 if DTYPES[dtype].span else dtype]:
            raise RuleError("out-of-range", _outside(item, dtype))
        return int(item)
    if not is_number:
        if item in ("NaN", "Infinity", "-Infinity"):
            hint = "; Serving takes it only without quotes"
        raise _wrong_type(f"a number for {dtype_name(dtype)}", item, hint)
    try:
        return float(item)
    except OverflowError:
        raise RuleError("out-of-range", f"{excerpt(item)} is too large for a double") from None


def read_string(item: Any) -> str | bytes:
    """Text, bytes, or `{"b64": ...}` as bytes. Raises `RuleError`."""
    if isinstance(item, bytes):
        return item
    if is_base64(item):
        try:
            # Serving skips ASCII's blanks, and takes only the standard alphabet.
            digits = item["b64"].translate(_WITHOUT_BLANKS)
            if "-" not in digits and "_" not in digits:
                return bytes(SCALARS["bytes"].read(digits, Source.JSON))
            hint = "; Serving takes + and /, not the URL-safe - and _"
        except ValueError:
            hint = "; leave out the start, up to the comma" if digits.startswith("data:") else ""
        raise RuleError("invalid-value", f"{excerpt(item['b64'])} is not base64", hint)
    if not isinstance(item, str):
        hint = '; bytes are written {"b64": "..."}' if isinstance(item, dict) else ""
        raise _wrong_type("a string", item, hint)
    try:
        item.encode()
    except UnicodeEncodeError:
        raise RuleError("invalid-utf8", "the string holds half of a surrogate pair") from None
    return item


def is_base64(item: Any) -> bool:
    """Serving needs an object with just one member, so the key must not be repeated."""
    has_one_member = isinstance(item, dict) and len(item) == 1 and not isinstance(item, Repeats)
    return has_one_member and isinstance(item.get("b64"), str)


def as_bytes(value: str | bytes) -> bytes:
    return value.encode() if isinstance(value, str) else value


def as_text(data: bytes) -> str | bytes:
    """Text, if the bytes are UTF-8."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data


def as_base64(data: bytes) -> dict[str, str]:
    return {"b64": base64.b64encode(data).decode()}


def silent_change(number: Any, dtype: int) -> str | None:
    """What Serving makes of a number that it takes, but that the dtype cannot hold."""
    if dtype == FLOAT and FLOAT_OVERFLOW <= abs(number) < math.inf:
        return f"{excerpt(number)} is too large for DT_FLOAT, and Serving makes it infinite"
    if (span := DTYPES[dtype].span) and int(number) not in span:
        wrapped = span[(number - span.start) % len(span)]
        return f"{_outside(number, dtype)}, and Serving wraps it round to {wrapped}"
    return None


def _outside(number: int, dtype: int) -> str:
    span = INTEGERS[dtype]
    return f"{excerpt(number)} is outside {dtype_name(dtype)}'s range of {span[0]} to {span[-1]}"


def _wrong_type(wanted: str, item: Any, hint: str = "") -> RuleError:
    return RuleError("request-dtype", f"expected {wanted}, not {excerpt(item)}", hint)


def _log_ragged(level: list[Any], shape: list[int], place: Place, log: Log) -> None:
    def form(item: Any) -> str:
        return f"a list of {count(len(item), 'item')}" if type(item) is list else "a single value"

    first = form(level[0])
    position = next(at for at, item in enumerate(level) if form(item) != first)
    problem = (
        f"this is {form(level[position])}, but the first at its level is {first}; "
        "a tensor's lists all have one length"
    )
    log.error("invalid-value", place(_indices(position, shape)), problem)


def _indices(position: int, shape: Sequence[int]) -> list[int]:
    indices = []
    for size in reversed(shape):
        position, index = divmod(position, size)
        indices.append(index)
    return indices[::-1]
