"""From dicts and lists to YAML text, which tools for YAML 1.1 read the same way."""

import re
from collections.abc import Iterator
from typing import Any

import yaml
from yaml import events

# What no version of YAML takes for anything but a string. The emitter may still add quotes.
_may_be_plain = re.compile(
    r"(?!(?i:y|n|yes|no|on|off|true|false|null)\Z)[A-Za-z_/^][ -~]*+"
).fullmatch


def emitted(document: Any) -> bytes:
    text: str = yaml.emit(
        _stream(document), Dumper=yaml.CDumper, width=2**31 - 1, allow_unicode=True
    )
    return text.encode()


def _stream(document: Any) -> Iterator[Any]:
    yield events.StreamStartEvent()
    # The marker tells YAML from the text format, where no file name does.
    yield events.DocumentStartEvent(explicit=True)
    waiting = [document]
    while waiting:
        value = waiting.pop()
        if isinstance(value, str):
            style = None if _may_be_plain(value) else '"'
            yield events.ScalarEvent(None, None, (True, True), value, style=style)
        elif isinstance(value, dict):
            yield events.MappingStartEvent(None, None, True, flow_style=False)
            waiting.append(events.MappingEndEvent())
            for key, member in reversed(value.items()):
                waiting += (member, key)
        elif isinstance(value, list):
            yield events.SequenceStartEvent(None, None, True, flow_style=False)
            waiting.append(events.SequenceEndEvent())
            waiting += reversed(value)
        elif isinstance(value, events.Event):
            yield value
        else:
            yield events.ScalarEvent(None, None, (True, True), _spelled(value))
    yield events.DocumentEndEvent(explicit=False)
    yield events.StreamEndEvent()


def _spelled(value: float | None) -> str:
    text = "null" if value is None else repr(value).lower()
    # YAML 1.1 takes 1e-07 for a string.
    return text.replace("e", ".0e") if isinstance(value, float) and "." not in text else text
