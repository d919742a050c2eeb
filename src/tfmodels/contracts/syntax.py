"""From a REST body's text to plain values. Serving's JSON has a bare NaN, unlike ProtoJSON."""

import json
import math
import re
from typing import Any

import jiter

from tfmodels.codec.json.syntax import ObjectWithRepeats, explain
from tfmodels.diagnostics.limits import MAX_MESSAGE_BYTES, TOO_LARGE
from tfmodels.diagnostics.lines import decode_text
from tfmodels.diagnostics.log import Log
from tfmodels.diagnostics.wording import excerpt

_LONG_EXPONENTS = {e: re.compile(e + rb"\+?[0-9]{3,}+[\s,\]}]") for e in (b"e", b"E")}
# With a shorter exponent, a number needs over 200 digits to pass a double. So the text is cut into
# blocks: such a number fills the first 30 bytes of some block, and no ordinary number does.
_BLOCK, _START_OF_BLOCK = 150, 30
_IS_DIGIT = bytes(byte in b"0123456789" for byte in range(256))
_LONGEST_INTEGER = 300
_BLANKS = re.compile(r"[ \t\r\n]*")


class Repeats(ObjectWithRepeats):
    """It holds the first value of each key, and `last` the last."""

    last: dict[str, Any]


def parse_body(data: bytes, log: Log) -> Any:
    """jiter is fast. The standard parser takes over where jiter would refuse or lose something."""
    if len(data) > MAX_MESSAGE_BYTES:
        log.stop("too-large", None, TOO_LARGE)
    is_small = len(data) < log.messages_left or data.count(b"{") <= log.messages_left
    if is_small and not _may_pass_a_double(data):
        try:
            return jiter.from_json(data, catch_duplicate_keys=True)
        except ValueError:
            pass
    return _parse_exactly(decode_text(data, log), log)


def _may_pass_a_double(data: bytes) -> bool:
    """jiter would read such a number, like 1e400, as infinity. Serving refuses it."""
    if any(e in data and pattern.search(data) for e, pattern in _LONG_EXPONENTS.items()):
        return True
    # One bit for each block, which stays set while the block's bytes are digits.
    all_digits = -1
    for offset in range(_START_OF_BLOCK):
        all_digits &= int.from_bytes(data[offset::_BLOCK].translate(_IS_DIGIT), "little")
        if not all_digits:
            return False
    return True


def _parse_exactly(text: str, log: Log) -> Any:
    def to_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        log.messages_left -= 1
        if log.is_out_of_messages:
            log.stop_too_many(None)
        last = dict(pairs)
        if len(last) == len(pairs):
            return last
        members = Repeats()
        members.repeated, members.last = [], last
        for key, value in pairs:
            if key in members:
                members.repeated.append(key)
            members.setdefault(key, value)
        return members

    def to_float(digits: str) -> float:
        if math.isinf(number := float(digits)):
            problem = f"{excerpt(digits)} is too large for a double"
            log.stop("out-of-range", None, problem, text.find(digits))
        return number

    def to_integer(digits: str) -> int | float:
        return to_float(digits) if len(digits) > _LONGEST_INTEGER else int(digits)

    def after_blanks(position: int) -> int:
        return next(_BLANKS.finditer(text, position)).end()

    parser = json.JSONDecoder(
        object_pairs_hook=to_object, parse_float=to_float, parse_int=to_integer
    )
    try:
        document, end = parser.raw_decode(text, after_blanks(0))
    except json.JSONDecodeError as error:
        log.stop("syntax", None, explain(error), error.pos)
    except RecursionError:
        log.stop_too_deep(None)
    if (end := after_blanks(end)) < len(text):
        log.warning("syntax", None, "Serving ignores what follows the JSON document", end)
    return document
