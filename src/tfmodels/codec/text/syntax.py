"""The rarer tokens of the text format, and what to say where a token is wrong."""

import re

from tfmodels.diagnostics.lines import Lines, decode_text
from tfmodels.diagnostics.log import Log

_SPACE = r"[ \t\n\r\f\v]*+(?:#[^\n]*+[ \t\n\r\f\v]*+)*+"
_STRING = r""""(?:[^"\\\n]++|\\[^\n])*+"|'(?:[^'\\\n]++|\\[^\n])*+'"""
# A string, a block of lines, or as the second group a comment.
_STRING_OR_COMMENT = rf"{_STRING}|<<(\w+)(?s:.*?)\n\1|(#[^\n]*+)"
next_string = re.compile(rf"{_SPACE}({_STRING})").match
bracketed_name = re.compile(r"\[(?:[^\]#]++|#[^\n]*+)*+\]").match
# TensorFlow's own form for a string of many lines.
block_opening = re.compile(r"<<([A-Za-z_][A-Za-z0-9_]*)[ \t]*\r?\n").match
is_type_url = re.compile(
    r"(?:[A-Za-z0-9_.~!$&()*+,;=/-]|%[0-9A-Fa-f]{2})+/[A-Za-z_][A-Za-z0-9_.]*"
).fullmatch


def decode(data: bytes, log: Log) -> str:
    """As in Google's C++ reader, a comment may hold any bytes."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        tokens = _STRING_OR_COMMENT.encode()
        return decode_text(re.sub(tokens, lambda token: b"#" if token[2] else token[0], data), log)
    log.place = Lines(text).place
    return text


def find_comment(data: bytes) -> int | None:
    """Where the first comment of sound text begins, in characters."""
    tokens = re.finditer(_STRING_OR_COMMENT, decode(data, Log()))
    return next((token.start() for token in tokens if token[2]), None)


def without_space(name: str) -> str:
    """A name in square brackets may have space and comments anywhere."""
    return re.sub(r"#[^\n]*|\s", "", name)


def block_end(text: str, opening: re.Match[str]) -> re.Match[str] | None:
    return re.compile(rf"\n{opening[1]}\b").search(text, opening.end() - 1)


def what_stands(character: str) -> str:
    """The end of a sentence that says what was expected. The end of the text is empty."""
    if character and character in "\u201c\u201d\u2018\u2019":
        return "not a curly quote; strings need straight quotes"
    return f"not {character!r}" if character else "but the text ends"
