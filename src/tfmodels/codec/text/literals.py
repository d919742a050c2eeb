"""Scalar values as the text format spells them, both ways."""

import codecs
import math
import re
from typing import Any

from tfmodels.codec.buffers import Spell, SpellAll
from tfmodels.codec.opcodes import BY_TYPE_NAME
from tfmodels.codec.scanning import escaped_bytes
from tfmodels.codec.spelling import spell_bool, spell_integer, spell_integers
from tfmodels.descriptors.enums import EnumDescriptor
from tfmodels.descriptors.scalars import (
    BYTES,
    SCALARS,
    STRING,
    Bool,
    Double,
    Integer,
    Scalar,
    Source,
)
from tfmodels.diagnostics.faults import RuleError
from tfmodels.diagnostics.wording import excerpt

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
    """The value of an unquoted literal. Raises `RuleError` and `Overflow`."""
    if isinstance(scalar, Integer):
        if type(scalar) is EnumDescriptor and (word[0].isalpha() or word[0] == "_"):
            return scalar.read(word, Source.PYTHON)
        match = _is_integer(word)
        if not match:
            raise RuleError("invalid-value", f"expected an integer, not {excerpt(word)}")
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
        raise RuleError("invalid-value", f"expected true or false, not {excerpt(word)}")
    raise RuleError("invalid-value", f"expected a string in quotes, not {excerpt(word)}")


def _read_float(scalar: Double, word: str) -> float:
    match = _is_float(word)
    if not match:
        if _is_non_finite(word):
            return float(word)
        raise RuleError("invalid-value", f"expected a decimal number, not {excerpt(word)}")
    number = float(match[1])
    try:
        if math.isfinite(number):
            return scalar.rounded(number)
    except OverflowError:
        pass
    raise Overflow(math.copysign(math.inf, number))


def read_quoted(scalar: Scalar, pieces: list[str], verifies_utf8: bool) -> str | bytes:
    """The value of adjacent string literals, given without their quotes. Raises `RuleError`."""
    if scalar is not STRING and scalar is not BYTES:
        problem = f"expected a value of {scalar.name} without quotes, not {excerpt(pieces[0])}"
        raise RuleError("invalid-value", problem)
    raw = _unescape(pieces[0]) if len(pieces) == 1 else b"".join(map(_unescape, pieces))
    if scalar is BYTES:
        return raw
    try:
        return raw.decode(errors="strict" if verifies_utf8 else "surrogateescape")
    except UnicodeDecodeError:
        raise RuleError("invalid-utf8", "the escapes in the string are not valid UTF-8") from None


# `surrogateescape` keeps each byte that is not UTF-8 as one of these.
has_raw_bytes = re.compile(r"[\udc80-\udcff]").search
# Gives the first octal escape past 255, of which Google's C++ reader keeps the low 8 bits.
# Without `|(?!)`, Python 3.11.2 loses its place when a possessive group's last try fails.
find_wide_octal = re.compile(
    r"(?:[^\\]++|\\(?![4-7][0-7]{2}).|(?!))*+(\\[0-7]{3})", re.DOTALL
).match
_ESCAPE = re.compile(
    rb"\\(?:([0-7]{1,3})|[xX]([0-9a-fA-F]{1,2})|(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})|(.))", re.DOTALL
)
_SIMPLE_ESCAPES = dict(zip(b"abfnrtv\\'\"?", b"\a\b\f\n\r\t\v\\'\"?", strict=True))


def _unescape(body: str) -> bytes:
    if "\\" not in body:
        return body.encode()
    # Between single quotes a string may hold a bare double one, at which this would end early.
    usual = escaped_bytes(f'{body}"', 0)
    if usual is not None and usual[1] == len(body):
        return usual[0]
    return _ESCAPE.sub(_one_escape, body.encode())


def _one_escape(match: re.Match[bytes]) -> bytes:
    octal, hexadecimal, code_point, letter = match.groups()
    if octal or hexadecimal:
        return bytes([int(octal, 8) & 255 if octal else int(hexadecimal, 16)])
    if letter and letter[0] in _SIMPLE_ESCAPES:
        return bytes([_SIMPLE_ESCAPES[letter[0]]])
    escape = match[0].decode("ascii", "replace")
    if letter:
        shown = escape if escape.isprintable() else excerpt(escape)
        problem = f"{shown} is no valid escape; a backslash itself is written twice"
    elif 0xD800 <= (number := int(code_point[1:], 16)) <= 0xDFFF:
        problem = f"{escape} is half of a surrogate pair, which the text format forbids"
        problem += "; write the character itself, or \\U and its 8 hex digits"
    elif number > 0x10FFFF:
        problem = f"{escape} is past the last character of Unicode"
    else:
        return chr(number).encode()
    raise RuleError("invalid-value", problem)


_NAMED = {ord(key): f"\\{name}" for key, name in zip("\n\r\t\"'\\", "nrt\"'\\", strict=True)}
_BYTE_ESCAPES: Any = [
    _NAMED.get(byte) or (chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}") for byte in range(256)
]
_needs_no_escape = re.compile(r"[ !#-&(-\[\]-~]*").fullmatch


def spell_bytes(value: bytes) -> str:
    if not isinstance(value, bytes):
        raise TypeError
    return f'"{codecs.charmap_decode(value, "strict", _BYTE_ESCAPES)[0]}"'


def _spell_string(value: str) -> str:
    if _needs_no_escape(value):
        return '"' + value + '"'  # An f-string would give the name of a `(str, Enum)` member.
    if value.isascii():
        return spell_bytes(value.encode())
    # Letters of any script stay readable; what a terminal would act on does not.
    pieces = (
        char if char > "~" and char.isprintable() else spell_bytes(char.encode())[1:-1]
        for char in value
    )
    return f'"{"".join(pieces)}"'


def spell_lax_string(value: str) -> str:
    """For a field that may hold other bytes than UTF-8."""
    try:
        return _spell_string(value)
    except UnicodeEncodeError:
        return spell_bytes(value.encode(errors="surrogateescape"))


def _spellings(scalar: Scalar) -> tuple[Spell, SpellAll | None]:
    if isinstance(scalar, Double):

        def spell_floats(values: list[Any], separator: str) -> str:
            # What JSON gives as a string, such as "-Infinity", `float` reads.
            return separator.join(map(repr, map(float, scalar.all_to_json(values))))

        return lambda value: spell_floats([value], ""), spell_floats
    if isinstance(scalar, Integer):
        return spell_integer(scalar), spell_integers(scalar)
    if isinstance(scalar, Bool):
        return spell_bool, None
    return (_spell_string, None) if scalar is STRING else (spell_bytes, None)


# By opcode: how to spell one value, and how a list of numbers.
SPELLINGS = {opcode: _spellings(SCALARS[name]) for name, opcode in BY_TYPE_NAME.items()}
