"""A message's repr: all of a small message, and an outline of a large one."""

import reprlib
from typing import Any

from tfmodels.descriptors.messages import UNKNOWN_FIELDS
from tfmodels.diagnostics.limits import MAX_DEPTH
from tfmodels.model.enums import Enum

# In characters.
_LONGEST_WHOLE, _LONGEST_FIELD_IN_OUTLINE = 5000, 400


class _TooLong(Exception):
    pass


class _Printer(reprlib.Repr):
    def repr1(self, value: Any, level: int) -> str:
        if isinstance(value, Enum):
            return type(value).__name__ + (f".{value.name}" if value.name else f"({value.value})")
        if not hasattr(value, "__descriptor__"):
            return super().repr1(value, level)
        if level <= 0:
            return f"{type(value).__name__}(...)"
        fields = [self.field(name, item, level - 1) for name, item in shown_fields(value)]
        return f"{type(value).__name__}({', '.join(fields)})"

    def field(self, name: str, value: Any, level: int) -> str:
        return f"{name}={self.repr1(value, level)}"


class _Whole(_Printer):
    """Raises `_TooLong` as soon as that is certain, so that a large message costs little."""

    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxdict = self.maxtuple = self.maxset = _LONGEST_WHOLE
        self.maxstring = self.maxother = self.maxlong = _LONGEST_WHOLE
        self.maxlevel = MAX_DEPTH
        self._length = 0

    def repr1(self, value: Any, level: int) -> str:
        if level <= 0 or (isinstance(value, bytes | dict) and len(value) > _LONGEST_WHOLE):
            raise _TooLong
        before = self._length
        text = super().repr1(value, level)
        self._length = before + len(text)
        if self._length >= _LONGEST_WHOLE:
            raise _TooLong
        return text


class _Outline(_Printer):
    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxdict = 5
        self.maxstring = self.maxother = 80

    def repr_bytes(self, value: bytes, level: int) -> str:
        return repr(value) if len(value) <= 32 else f"{value[:24]!r}... ({len(value):,} bytes)"

    def field(self, name: str, value: Any, level: int) -> str:
        text, longest = super().field(name, value, level), _LONGEST_FIELD_IN_OUTLINE
        return text if len(text) <= longest else text[:longest] + "..."


def message_repr(message: Any) -> str:
    try:
        return _Whole().repr(message)
    except _TooLong:
        return _Outline().repr(message)


def shown_fields(message: Any) -> list[tuple[str, Any]]:
    """The fields that are set, all that a subclass adds, and the unknown ones."""
    model, fields, values = type(message), message.__descriptor__.by_name, message.__dict__
    is_always_shown = message.__written_at_zero__.__contains__
    shown = [
        (name, values[name])
        for name, info in model.model_fields.items()
        if info.repr and name in values
        if name not in fields or fields[name].is_set(values[name]) or is_always_shown(name)
    ]
    shown += (message.model_extra or {}).items()
    computed = model.model_computed_fields
    shown += [(name, getattr(message, name)) for name in computed if computed[name].repr]
    return shown + [(name, values[name]) for name in [UNKNOWN_FIELDS] if name in values]
