"""From YAML text to dicts and lists, with the place of each member."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NoReturn

import yaml
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from tfmodels.diagnostics.faults import Fault, RuleError
from tfmodels.diagnostics.lines import decode_text
from tfmodels.diagnostics.log import Log
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import excerpt
from tfmodels.formats.yaml.scalars import CORE_TAGS, plain_value, tagged_value, unknown_tag

# What aliases may add to a document, whatever the limits. A long string counts as several values.
_MOST_REPEATED_VALUES, _CHARACTERS_PER_VALUE = 1_000_000, 64
# What YAML forbids, and the three that the parsers would take for line breaks as YAML 1.1 does.
_needs_escape = re.compile("[\0-\b\v\f\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]").search
# Pasted from a web page, it stands where YAML needs a space.
_false_space = re.compile(r"(?:^ *+-?|:)(\xa0)", re.MULTILINE).search
_comment_sign = re.compile(r"(?<!\S)#").search
_MERGE, _NO_KEY = object(), object()


@dataclass
class Document:
    """Positions count characters.

    Attributes:
        places: Where each member of a dict or list begins, by the container's id.
        repeats: The keys that stood twice.
    """

    root: Any = field(default_factory=dict)
    start: int = 0
    places: dict[int, Any] = field(default_factory=dict)
    repeats: list[Fault] = field(default_factory=list)

    def position(self, keys: Sequence[Any]) -> int:
        """Where the deepest part of a path that stands in the text begins."""
        position, value = self.start, self.root
        for key in map(str, keys):
            if isinstance(value, list) and key.isdecimal() and int(key) < len(value):
                position, value = self.places[id(value)][int(key)], value[int(key)]
            elif isinstance(value, dict) and key in value:
                position, value = self.places[id(value)][key], value[key]
            else:
                break
        return position


def parsed(data: bytes, log: Log) -> Document:
    """Raises `Stop`.

    PyYAML's compiled parser is ten times as fast as ruamel.yaml's, but lacks some syntax of YAML
    1.2. So ruamel.yaml has the last word on what PyYAML refuses.
    """
    text = decode_text(data, log)
    if found := _needs_escape(text):
        problem = f'write this character as an escape in double quotes: "\\u{ord(found[0]):04x}"'
        log.stop("syntax", None, problem, found.start())
    refusals = []
    for parse in (partial(yaml.parse, Loader=yaml.CBaseLoader), YAML(typ="safe", pure=True).parse):
        try:
            return _Builder(log).build(parse(text))
        except (yaml.YAMLError, YAMLError) as error:
            refusals.append(_explained(error, text))
        except (AssertionError, OverflowError, ValueError):
            # The second parser's way of refusing, with no place. The first one's place wins.
            refusals.append((0, "not valid YAML: a %YAML line or an escape is out of range"))
    position, problem = max(refusals, key=lambda refusal: refusal[0])
    return log.stop("syntax", None, problem, position)


def find_comment(data: bytes) -> int | None:
    """Where the first comment of sound YAML begins: at a `#` that stands in no scalar."""
    text = decode_text(data, Log()) + "\n"
    if not _comment_sign(text):
        return None
    position = 0
    for token in YAML(typ="safe", pure=True).scan(text):
        start = token.start_mark.index
        if getattr(token, "style", None) in ("|", ">"):
            start = text.index("\n", start)  # A block's first line may end in a comment.
        if found := _comment_sign(text, position, start):
            return found.start()
        position = max(position, token.end_mark.index)
    return None


def _explained(error: Any, text: str) -> tuple[int, str]:
    mark = getattr(error, "problem_mark", None)
    position = min(mark.index, len(text)) if mark else 0
    line_start = text.rfind("\n", 0, position) + 1
    # The parser notices it in that line or in the next.
    if found := _false_space(text, text.rfind("\n", 0, max(line_start - 1, 0)) + 1, position + 1):
        return found.start(1), "this is a no-break space (U+00A0); YAML needs a plain one here"
    indent = text[line_start : position + 1]
    if "\t" in indent and not indent.strip():
        return position, "YAML does not allow tabs for indentation; use spaces"
    words = filter(None, (getattr(error, "problem", None), getattr(error, "context", None)))
    return position, f"not valid YAML: {' '.join(words)[:200]}"


@dataclass(slots=True)
class _Open:
    """A dict or list that is being filled, and the builder's counts at its start."""

    members: Any
    places: Any
    path: Path
    position: int
    anchor: str | None
    values: int
    objects: int
    key: Any = _NO_KEY
    key_position: int = 0


class _Builder:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._document = Document()
        self._open: list[_Open] = []
        # Each anchor's value, and how many values and objects it holds.
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._values = self._objects = self._repeated_values = 0
        self._has_started = False

    def build(self, stream: Iterable[Any]) -> Document:
        # By name, since each of the two parsers has classes of its own.
        steps = {
            "ScalarEvent": self._scalar,
            "MappingStartEvent": self._start,
            "SequenceStartEvent": self._start,
            "MappingEndEvent": self._end,
            "SequenceEndEvent": self._end,
            "AliasEvent": self._alias,
            "DocumentStartEvent": self._start_document,
        }
        for event in stream:
            if step := steps.get(type(event).__name__):
                try:
                    step(event)
                except RuleError as error:
                    self._stop(error.rule, str(error), event)
        return self._document

    def _start_document(self, event: Any) -> None:
        if self._has_started:
            self._stop("syntax", "a second YAML document starts here; a file holds one", event)
        if event.version and tuple(event.version) != (1, 2):
            self._stop("syntax", "only YAML 1.2 is read; remove the %YAML line", event)
        self._has_started = True

    def _scalar(self, event: Any) -> None:
        text, is_plain = event.value, not event.style and not event.tag
        if event.tag:
            value = tagged_value(text, event.tag)
        else:
            value = plain_value(text) if is_plain else text
        weight = 1 + len(text) // _CHARACTERS_PER_VALUE
        self._values += weight
        if event.anchor:
            self._anchors[event.anchor] = (value, weight, 0)
        if self._awaits_key():
            # JSON's keys are all strings, so 1 and true are taken as they were typed.
            self._set_key(_MERGE if is_plain and text == "<<" else text, event.start_mark.index)
        elif self._open or text or not is_plain:
            self._add(value, event.start_mark.index)

    def _start(self, event: Any) -> None:
        log, position = self._log, event.start_mark.index
        is_dict = type(event).__name__ == "MappingStartEvent"
        if event.tag not in (None, "!", CORE_TAGS + ("map" if is_dict else "seq")):
            raise unknown_tag(event.tag)
        if self._awaits_key():
            self._stop("syntax", "a key must be a string or a number", event)
        # A level of messages takes at most two of these.
        if len(self._open) > 2 * log.limits.depth + 2:
            log.stop_too_deep(None, position)
        container: type[Any] = dict if is_dict else list
        members, places = container(), container()
        self._document.places[id(members)] = places
        self._anchors.pop(event.anchor, None)
        counts = (self._values, self._objects)
        self._open.append(_Open(members, places, self._path(), position, event.anchor, *counts))
        self._count(1, is_dict, position)

    def _end(self, event: Any) -> None:
        done = self._open.pop()
        if done.anchor:
            counts = (self._values - done.values, self._objects - done.objects)
            self._anchors[done.anchor] = (done.members, *counts)
        if isinstance(done.members, dict) and _MERGE in done.members:
            self._merge(done)
        self._add(done.members, done.position)

    def _alias(self, event: Any) -> None:
        if event.anchor not in self._anchors:
            problem = f"no finished anchor is named {excerpt(event.anchor)}"
            self._stop("syntax", f"{problem}; a string that starts with * needs quotes", event)
        value, values, objects = self._anchors[event.anchor]
        self._count(values, objects, event.start_mark.index)
        self._repeated_values += values
        if self._repeated_values > _MOST_REPEATED_VALUES:
            problem = f"the aliases repeat more than the limit of {_MOST_REPEATED_VALUES:,} values"
            self._stop("too-large", problem, event)
        if not self._awaits_key():
            self._add(value, event.start_mark.index)
        elif type(value) in (str, int):
            self._set_key(str(value), event.start_mark.index)
        else:
            self._stop("syntax", "a key must be a string or a number", event)

    def _merge(self, done: _Open) -> None:
        """`<<: *base` is no longer in the standard, but most YAML tools keep it."""
        bases, position = done.members.pop(_MERGE), done.places[_MERGE]
        for base in bases if isinstance(bases, list) else [bases]:
            if not isinstance(base, dict):
                self._log.stop("syntax", done.path, "<< merges only mappings", position)
            for key, value in base.items():
                done.members.setdefault(key, value)
                done.places.setdefault(key, self._document.places[id(base)][key])

    def _count(self, values: int, objects: int, position: int) -> None:
        self._values += values
        self._objects += objects
        # A map is an object too, but no message; the reader then counts exactly.
        if self._objects > 2 * self._log.messages_left:
            self._log.stop_too_many(None, position)

    def _awaits_key(self) -> bool:
        top = self._open[-1] if self._open else None
        return top is not None and top.key is _NO_KEY and type(top.members) is dict

    def _set_key(self, key: Any, position: int) -> None:
        top, repeats = self._open[-1], self._document.repeats
        top.key, top.key_position = key, position
        if key in top.members and len(repeats) <= self._log.limits.findings:
            problem = f"{excerpt('<<' if key is _MERGE else key)} is given twice"
            repeats.append(Fault("error", "duplicate-field", self._path(), problem, position))

    def _add(self, value: Any, position: int) -> None:
        if not self._open:
            self._document.root, self._document.start = value, position
        elif (top := self._open[-1]).key is _NO_KEY:
            top.members.append(value)
            top.places.append(position)
        else:
            top.members[top.key], top.places[top.key] = value, top.key_position
            top.key = _NO_KEY

    def _path(self) -> Path:
        """Of the value that comes next."""
        if not self._open:
            return None
        top = self._open[-1]
        if type(top.members) is list:
            return (top.path, len(top.members))
        return top.path if top.key in (_NO_KEY, _MERGE) else (top.path, top.key)

    def _stop(self, rule: str, problem: str, event: Any) -> NoReturn:
        self._log.stop(rule, self._path(), problem, event.start_mark.index)
