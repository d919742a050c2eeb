"""Scalar values as the text format spells them, both ways."""

import codecs
import math
import re
from collections.abc import Iterable
from typing import Any

from tfmodels.model.enums import EnumScalar
from tfmodels.model.log import Refusal
from tfmodels.model.scalars import BYTES, STRING, Bool, Double, Integer, Scalar, Source
from tfmodels.model.wording import excerpt

_is_integer = re.compile(r"-?(?:(0[xX][0-9a-fA-F]+)|(0[0-7]*)|[1-9][0-9]*)").fullmatch
_is_float = re.compile(
    r"(-?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)[fF]?"
).fullmatch
_is_non_finite = re.compile(r"-?(?:inf|infinity|nan)", re.IGNORECASE).fullmatch
_BOOLS = {"true": True, "True": True, "t": True, "false": False, "False": False, "f": False}
_LONGEST_INTEGER = 400


class Overflow(Exception):
    """The number is too large for its type; the format makes it `infinity`."""

    def __init__(self, infinity: float) -> None:
        self.infinity = infinity


def read_word(scalar: Scalar, word: str) -> Any:
    """The value of an unquoted literal. Raises `Refusal` and `Overflow`."""
    if isinstance(scalar, Integer):
        if type(scalar) is EnumScalar and (word[0].isalpha() or word[0] == "_"):
            return scalar.read(word, Source.PYTHON)
        match = _is_integer(word)
        if not match:
            raise Refusal("invalid-value", f"expected an integer, not {excerpt(word)}")
        if len(word) > _LONGEST_INTEGER:
            raise scalar.out_of_range(word)
        return scalar.read(int(word, 16 if match[1] else 8 if match[2] else 10), Source.PYTHON)
    if isinstance(scalar, Double):
        return _read_float(scalar, word)
    if isinstance(scalar, Bool):
        if word in _BOOLS:
            return _BOOLS[word]
        if re.fullmatch("(0[xX])?0*[01]", word):
            return word[-1] == "1"
        raise Refusal("invalid-value", f"expected true or false, not {excerpt(word)}")
    raise Refusal("invalid-value", f"expected a string in quotes, not {excerpt(word)}")


def _read_float(scalar: Double, word: str) -> float:
    match = _is_float(word)
    if not match:
        if _is_non_finite(word):
            return float(word)
        raise Refusal("invalid-value", f"expected a decimal number, not {excerpt(word)}")
    number = float(match[1])
    try:
        if math.isfinite(number):
            return scalar.rounded(number)
    except OverflowError:
        pass
    raise Overflow(math.copysign(math.inf, number))


def read_quoted(scalar: Scalar, pieces: list[str]) -> str | bytes:
    """The value of adjacent string literals, given without their quotes. Raises `Refusal`."""
    if scalar is not STRING and scalar is not BYTES:
        problem = f"expected a value of {scalar.name} without quotes, not {excerpt(pieces[0])}"
        raise Refusal("invalid-value", problem)
    raw = b"".join(map(_unescape, pieces))
    try:
        return raw if scalar is BYTES else raw.decode()
    except UnicodeDecodeError:
        raise Refusal("invalid-utf8", "the escapes in the string are not valid UTF-8") from None


_has_only_common_escapes = re.compile(
    r"""(?:[^\\]++|\\(?:[0-3][0-7][0-7]|[abfnrtv\\'"]))*+"""
).fullmatch
_ESCAPE = re.compile(
    rb"\\(?:([0-7]{1,3})|[xX]([0-9a-fA-F]{1,2})|(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})|(.))", re.DOTALL
)
_SIMPLE_ESCAPES = dict(zip(b"abfnrtv\\'\"?", b"\a\b\f\n\r\t\v\\'\"?", strict=True))


def _unescape(body: str) -> bytes:
    if "\\" not in body:
        return body.encode()
    if _has_only_common_escapes(body):
        return body.encode().decode("unicode_escape").encode("latin-1")
    return _ESCAPE.sub(_one_escape, body.encode())


def _one_escape(match: re.Match[bytes]) -> bytes:
    octal, hexadecimal, code_point, letter = match.groups()
    try:
        if code_point:
            return chr(int(code_point[1:], 16)).encode()
        if letter:
            return bytes([_SIMPLE_ESCAPES[letter[0]]])
        return bytes([int(octal, 8) if octal else int(hexadecimal, 16)])
    except (KeyError, ValueError, OverflowError):
        escape = match[0].decode("ascii", "replace")
        shown = escape if escape.isprintable() else excerpt(escape)
        problem = f"{shown} is no valid escape; a backslash itself is written twice"
        raise Refusal("invalid-value", problem) from None


_NAMED = {ord(key): f"\\{name}" for key, name in zip("\n\r\t\"'\\", "nrt\"'\\", strict=True)}
_BYTE_ESCAPES: Any = [
    _NAMED.get(byte) or (chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}") for byte in range(256)
]
_needs_no_escape = re.compile(r"[ !#-&(-\[\]-~]*").fullmatch


def spell_bytes(value: bytes) -> str:
    return f'"{codecs.charmap_decode(value, "strict", _BYTE_ESCAPES)[0]}"'


def spell(scalar: Scalar, value: Any) -> str:
    if scalar is STRING:
        if _needs_no_escape(value):
            return f'"{value}"'
        # Letters of any script stay readable; what a terminal would act on does not.
        pieces = (
            char if char > "~" and char.isprintable() else spell_bytes(char.encode())[1:-1]
            for char in value
        )
        return spell_bytes(value.encode()) if value.isascii() else f'"{"".join(pieces)}"'
    if scalar is BYTES:
        return spell_bytes(value)
    if type(scalar) is EnumScalar:
        return scalar.names.get(value) or f"{value:d}"
    if isinstance(scalar, Double):
        return repr(scalar.shortest(scalar.rounded(float(value))))
    if isinstance(scalar, Bool):
        return "true" if value else "false"
    return f"{value:d}"


def spell_all(scalar: Scalar, values: list[Any]) -> Iterable[str]:
    """The same as `spell` for each, and faster for floats."""
    if isinstance(scalar, Double) and len(values) > 4 and math.isfinite(sum(values)):
        return map(repr, scalar.all_to_json(values))
    return (spell(scalar, value) for value in values)
