"""Turning the source for one type into a function, as `dataclasses` does."""

import itertools
import operator
import struct
import textwrap
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from tfmodels.model.layout import UNKNOWN_FIELDS, Field, Layout
from tfmodels.model.log import Log

GAVE_UP: Any = object()
_UNUSUAL = (TypeError, ValueError, LookupError, AttributeError, OverflowError, struct.error)


class Specialiser:
    """One job's functions. They share a namespace, in which they call one another by name.

    Each takes `room`, the levels left, last. No text from an input ever enters the source.
    """

    def __init__(self, parameters: str, body: Callable[[Layout], Iterable[str]]) -> None:
        self._parameters = parameters
        self._body = body
        self._namespace: dict[str, Any] = {"allocate": object.__new__}
        self._names: dict[Layout, str] = {}
        self._numbers = itertools.count()

    def constant(self, value: Any) -> str:
        """A name by which the source can use the value."""
        name = f"constant_{next(self._numbers)}"
        self._namespace[name] = value
        return name

    def function(self, layout: Layout) -> str:
        """The name of the type's function, which is compiled by its first call."""
        if layout not in self._names:
            name = f"function_{next(self._numbers)}"

            def compile_and_call(*arguments: Any) -> Any:
                source = f"def {name}({self._parameters}, room):\n{indented(self._body(layout))}"
                exec(compile(source, f"<tfmodels {layout.name}>", "exec"), self._namespace)
                return self._namespace[name](*arguments)

            self._namespace[name] = compile_and_call
            self._names[layout] = name
        return self._names[layout]

    def run(self, layout: Layout, *arguments: Any) -> Any:
        """The result, or `GAVE_UP`."""
        try:
            return self._namespace[self.function(layout)](*arguments)
        except _UNUSUAL:
            return GAVE_UP

    def read(self, layout: Layout, log: Log, depth: int, *arguments: Any) -> Any:
        """`run` for a reader, which takes one item of `budget` for each message."""
        budget = itertools.repeat(None, max(log.messages_left, 0))
        try:
            message = self.run(layout, *arguments, budget, log.max_depth - depth)
        except StopIteration:
            log.messages_left = -1
            log.stop_over_limit(None)
        if message is not GAVE_UP:
            log.messages_left = operator.length_hint(budget)
        return message

    def new_message(self, layout: Layout) -> Iterator[str]:
        """Source that makes `message` and its `values`, as `Layout.new` does."""
        yield from descend(layout)
        yield "next(budget)"
        yield f"message = allocate({self.constant(layout.cls)})"
        yield "values = message.__dict__"

    def each_set_field(
        self, layout: Layout, write: Callable[[Field, str], Iterable[str]]
    ) -> Iterator[str]:
        """Source that runs what `write` gives for a field and its variable, if the field is set."""
        yield from descend(layout)
        yield "values = message.__dict__"
        yield give_up_if(f"{UNKNOWN_FIELDS!r} in values")
        yield give_up_if(f"type(message) is not {self.constant(layout.cls)}")
        oneof = None
        for field in layout.fields:
            is_set = f"(value := values[{field.name!r}])"
            if field.has_signed_zero:
                is_set = f"{self.constant(field.is_set)}({is_set})"
            elif not field.omits_falsy:
                is_set += " is not None"
            keyword = "elif" if oneof and field.oneof == oneof else "if"
            yield f"{keyword} {field.name!r} in values and {is_set}:"
            yield indented(write(field, "value"))
            oneof = field.oneof


def descend(layout: Layout) -> Iterator[str]:
    """Near the depth limit, the general code counts exactly."""
    if any(field.layout or field.key for field in layout.fields):
        yield give_up_if("room < 2")


def give_up_if(condition: str) -> str:
    return f"if {condition}: raise ValueError"


def only_member(field: Field) -> Iterator[str]:
    """For a reader whose source starts with `no_members_yet`."""
    if field.oneof:
        yield give_up_if(f"has_{field.oneof}")
        yield f"has_{field.oneof} = True"


def no_members_yet(layout: Layout) -> Iterator[str]:
    return (f"has_{oneof} = False" for oneof in layout.oneof_field_by_group)


def indented(lines: Iterable[str]) -> str:
    return textwrap.indent("\n".join(lines), "    ")
