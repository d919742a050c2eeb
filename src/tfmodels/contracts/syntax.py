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

# With one spelling for all digits and for the exponent's letter, numbers are searched quickly.
_ONE_SPELLING = bytes.maketrans(b"123456789E", b"000000000e")
_LONG_EXPONENT = re.compile(rb"e\+?0{3,}+[\s,\]}]")
_MANY_DIGITS = b"0" * 200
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
    text = data.translate(_ONE_SPELLING)
    # On text that is mostly digits, `rfind` is three times as fast as `in`.
    return text.rfind(_MANY_DIGITS) >= 0 or _LONG_EXPONENT.search(text) is not None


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
