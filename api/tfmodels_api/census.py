"""Telling that a body holds too many messages, without building them.

The readers count too, and exactly, but by the time they reach a limit of millions they have spent
ten seconds and a gigabyte. This count may fall short, and then leaves the verdict to them.
"""

import re

from tfmodels.model.layout import MAP, Layout
from tfmodels.model.varints import decode_varint
from tfmodels.recognition.formats import message_format, record_format

_QUOTED = rb""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|#[^\n]*+"""
# What may be a map entry is no message. A `<<END` block ends the count.
_ENTRY = rb"[{<](?:\s++|#[^\n]*+)*+(?:key|value)\b"
_UP_TO_A_MESSAGE = rb"""(?:[^{<"'#]++|%b|%b)*+(?:\{|<(?!<))""" % (_QUOTED, _ENTRY)
_WIDTH_BY_WIRE_TYPE = {1: 8, 5: 4}


def plainly_exceeds(limit: int, body: bytes, layout: Layout, format: str | None) -> bool:
    """JSON needs no census, as its parser counts first. Records are not kept, so cost no memory."""
    if len(body) < 2 * limit:
        return False
    match format or record_format(body, "") or message_format(body):
        case "text":
            return re.match(rb"(?:%b){%d}+" % (_UP_TO_A_MESSAGE, limit), body) is not None
        case "binary":
            try:
                return _binary_exceeds(limit, body, layout)
            except (IndexError, KeyError, ValueError):  # Damage, which the reader describes.
                return False
    return False


def _binary_exceeds(limit: int, data: bytes, layout: Layout) -> bool:
    """Looks inside long messages only, and at a bounded number of fields."""
    found, position, end = 1, 0, len(data)
    outer: list[tuple[Layout, int]] = []
    for _ in range(2 * limit):
        if position >= end:
            if position > end or not outer:
                return False
            layout, end = outer.pop()
            continue
        tag = data[position]
        position += 1
        if tag > 127:
            tag, position = decode_varint(data, position - 1, end)
        if tag & 7 not in (0, 2):
            position += _WIDTH_BY_WIRE_TYPE[tag & 7]
            continue
        number = data[position]
        position += 1
        if number > 127:
            number, position = decode_varint(data, position - 1, end)
        if tag & 7 == 0:
            continue
        field = layout.by_tag.get(tag)
        if field and field.layout:
            found += 1
            if found > limit:
                return True
            if number > 127 and field.shape != MAP and position + number <= end:
                outer.append((layout, end))
                layout, end = field.layout, position + number
                continue
        position += number
    return False
