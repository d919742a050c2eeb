"""From JSON text to plain Python values, with nothing lost on the way."""

import json
import re
from typing import Any, NoReturn

from tfmodels.codec.scanning import plain_json
from tfmodels.diagnostics.lines import decode_text
from tfmodels.diagnostics.log import Log
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import excerpt

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_LONGEST_INTEGER = 400


class ObjectWithRepeats(dict[str, Any]):
    """An object in which `repeated` keys stood more than once."""

    repeated: list[str]

    def log_repeats(self, log: Log, path: Path) -> None:
        for key in self.repeated:
            log.error("duplicate-field", (path, key), f"{excerpt(key)} is given twice")


def parse_json(data: bytes, log: Log) -> Any:
    """jiter is fast. The standard parser takes over where jiter would refuse or lose something."""
    if len(data) < log.messages_left or data.count(b"{") <= log.messages_left:
        try:
            return plain_json(data)
        except ValueError:
            pass
    return _parse_exactly(decode_text(data, log), log)


def _parse_exactly(text: str, log: Log) -> Any:
    # A map is an object too, but no message; the reader then counts exactly.
    objects_left = 2 * log.messages_left

    def to_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        nonlocal objects_left
        objects_left -= 1
        if objects_left < 0:
            log.stop_too_many(None)
        members = dict(pairs)
        if len(members) == len(pairs):
            return members
        members = ObjectWithRepeats()
        members.repeated = []
        for key, value in pairs:
            if key in members:
                members.repeated.append(key)
            members[key] = value
        return members

    def to_integer(digits: str) -> int | float:
        return float(digits) if digits == "-0" or len(digits) > _LONGEST_INTEGER else int(digits)

    def refuse_constant(word: str) -> NoReturn:
        found = (m for m in re.finditer(f"{_STRING}|({word})", text) if m.group(1))
        log.stop("syntax", None, f'JSON has no bare {word}; write "{word}"', next(found).start())

    try:
        return json.loads(
            text, object_pairs_hook=to_object, parse_int=to_integer, parse_constant=refuse_constant
        )
    except json.JSONDecodeError as error:
        log.stop("syntax", None, explain(error), error.pos)
    except RecursionError:
        log.stop_too_deep(None)


def explain(error: json.JSONDecodeError) -> str:
    text, position = error.doc, error.pos
    ahead = text[position : position + 5]
    if not text[position:].strip():
        return "the JSON ends too early; is it cut short?" if text.strip() else "the input is empty"
    if ahead.startswith(("//", "/*", "#")):
        return "JSON does not allow comments; remove this one"
    if "trailing comma" in error.msg or (
        ahead[0] in "]}" and text[:position].rstrip().endswith(",")
    ):
        return "JSON does not allow a comma before a closing bracket"
    if ahead[0] in "'\u201c\u201d\u2018\u2019":
        return 'JSON strings need straight double quotes (")'
    if ahead.startswith(("True", "False", "None")):
        return "this is Python's spelling; JSON has true, false and null"
    if error.msg == "Extra data":
        return "more follows the end of the JSON document"
    return f"not valid JSON: {error.msg.removesuffix(' at').lower()}, at {ahead[0]!r}"
