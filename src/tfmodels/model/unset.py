"""What a field is while it is not in a message's `__dict__`.

Most fields of most messages are unset. Leaving them out saves two fifths of the memory.
So code that reads `__dict__` must allow for a field that is absent, or present at its default.
"""

from typing import Any

from tfmodels.model.layout import SINGLE, Field


class Unset:
    """A class attribute, which Python consults only when the instance has no value."""

    __slots__ = ("_container", "_default", "_name")

    def __init__(self, field: Field) -> None:
        self._name, self._default = field.name, field.default
        self._container = None if field.shape == SINGLE else type(field.unset)

    def __get__(self, message: Any, owner: Any = None) -> Any:
        if message is None:
            # Or pydantic would take this for a new default in every subclass.
            raise AttributeError(self._name)
        if self._container is None:
            return self._default
        return message.__dict__.setdefault(self._name, self._container())
