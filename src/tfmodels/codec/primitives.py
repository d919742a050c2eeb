"""Objects and machine numbers, which Python and C cannot handle alike.

This module, `buffers` and `scanning` each have a .pyx twin, which takes its place in the compiled
engine. The twins are the only code with pointers, and check each index that input decides.
A function that gives None leaves the value to the general code in `descriptors.scalars`.
"""

import math
import struct
from array import array
from collections.abc import Callable
from typing import Any

from tfmodels.codec.opcodes import BOOL, FIXED32, SCALAR_OF, SINT32, SINT64

IS_COMPILED = False

_FIXED = {op: struct.Struct("<" + each.code) for op, each in SCALAR_OF.items() if op >= FIXED32}
_UINT64 = (1 << 64) - 1

allocate: Callable[[Any], Any] = object.__new__
values_of: Callable[[Any], dict[str, Any]] = vars


def tick() -> None:
    """Compiled loops call this, so that signals are handled and other threads get a turn."""


def hide_from_collector(values: dict[str, Any]) -> None:
    """Compiled readers call this for a filled `__dict__`. `garbage.py` has the reason."""


def stop_hiding() -> bool:
    """Make `hide_from_collector` do nothing from now on. True if this leaves something to show."""
    return False


def show_to_collector(holders: list[Any]) -> None:
    """Undo `hide_from_collector` for all that these objects refer to."""


def from_varint(opcode: int, number: int) -> Any:
    return SCALAR_OF[opcode].from_varint(number)


def bytes_at(data: bytes, start: int, end: int) -> bytes:
    """A slice. Cython's own would make three Python objects for the bounds, and the twin none."""
    return data[start:end]


def from_fixed(opcode: int, data: bytes, position: int) -> Any:
    return _FIXED[opcode].unpack_from(data, position)[0]


def from_packed(opcode: int, data: bytes, start: int, end: int) -> list[Any] | None:
    """The numbers of a packed run, or None if it is damaged."""
    scalar = SCALAR_OF[opcode]
    if opcode >= FIXED32:
        length, rest = divmod(end - start, _FIXED[opcode].size)
        return None if rest else list(struct.unpack_from(f"<{length}{scalar.code}", data, start))
    run = data[start:end]
    if run.isascii():
        return list(map(scalar.small_numbers.__getitem__, run))
    numbers = []
    number = shift = 0
    for byte in run:
        if byte < 128:
            numbers.append(number | byte << shift)
            number = shift = 0
        elif shift == 63:
            return None
        else:
            number |= (byte & 127) << shift
            shift += 7
    if shift:
        return None
    if opcode in (BOOL, SINT32, SINT64) or max(numbers) > scalar.highest:
        return [scalar.from_varint(number & _UINT64) for number in numbers]
    return numbers


def rounded_floats(opcode: int, values: list[Any]) -> list[float] | None:
    """The nearest values of the type, if all are floats and stay finite."""
    if set(map(type, values)) == {float}:
        rounded: list[float] = array(SCALAR_OF[opcode].code, values).tolist()
        if math.isfinite(sum(rounded)):
            return rounded
    return None


def is_in_order(entries: dict[Any, Any], is_wire: bool) -> bool:
    """Whether a glance shows that a map's keys are as `Writer.in_order` wants them."""
    last = ""
    for key in entries:
        if type(key) is not str or key < last or (is_wire and last and key.startswith(last)):
            return len(entries) < 2
        last = key
    return not is_wire or "" not in entries


def key_at(data: bytes, start: int, end: int) -> str:
    """A map's key. The same keys come again and again, so the twin shares their strings."""
    return data[start:end].decode()
