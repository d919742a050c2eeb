"""Runs of characters in text and JSON. `primitives` explains the .pyx twin."""

import re
from collections.abc import Callable
from typing import Any

import jiter

from tfmodels.codec.opcodes import SCALAR_OF

_has_negative_zero = re.compile(rb"-0(?![0-9.eE\"])").search
_is_plain_integer = re.compile(r"0|-?[1-9][0-9]{0,17}").fullmatch
_is_plain_float = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]*)?(?:e[+-]?[0-9]+)?").fullmatch


def plain_integer(word: str) -> int | None:
    """The value of up to 18 decimal digits."""
    return int(word) if _is_plain_integer(word) else None


def plain_float(opcode: int, word: str) -> float | None:
    """The value of a decimal number that is far from overflow."""
    if _is_plain_float(word) and abs(number := float(word)) < 1e38:
        rounded: float = SCALAR_OF[opcode].rounded(number)
        return rounded
    return None


def _end_of(pattern: str) -> Callable[[str, int], int]:
    match: Any = re.compile(pattern).match
    return lambda text, position: match(text, position).end()


# Each gives the position after the run, perhaps an empty one, that starts at a position.
end_of_space = _end_of(r"[ \t\n\r\f\v]*+(?:#[^\n]*+[ \t\n\r\f\v]*+)*+")
end_of_name = _end_of(r"(?:[A-Za-z_][A-Za-z0-9_]*+)?")
end_of_word = _end_of(r"(?:[0-9A-Za-z_.]++(?:(?<=[eE])[+-][0-9A-Za-z_.]++)?)?")
end_of_plain_string = _end_of(r'[^"\\\n]*+')


_escaped = re.compile(r'''((?:[^"\\\n]++|\\(?:[0-3][0-7][0-7]|[nrt\\'"]))*+)"''').match


def escaped_bytes(text: str, start: int) -> tuple[bytes, int] | None:
    """A string in ASCII with the escapes that writers use: its bytes, and where its `"` stands."""
    found = _escaped(text, start)
    if found is None or not found[1].isascii():
        return None
    return found[1].encode().decode("unicode_escape").encode("latin-1"), found.end(1)


def plain_json(data: bytes) -> Any:
    """The document. Raises ValueError if it is not sound, repeats a key, or may hold a bare -0."""
    if _has_negative_zero(data):
        raise ValueError
    return jiter.from_json(data, allow_inf_nan=False, cache_mode="keys", catch_duplicate_keys=True)
