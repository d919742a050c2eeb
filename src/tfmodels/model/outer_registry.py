"""The registry of the user's message that pydantic is going through, field by field.

An `Any` is a class of the catalog, but inside a user's message it may hold the user's types. Our
own readers and writers pass the registry down. pydantic cannot, so it is kept here meanwhile.
"""

import functools
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from tfmodels.descriptors.messages import MessageDescriptor
from tfmodels.descriptors.registry import CATALOG

_outer: ContextVar[Any] = ContextVar("outer_registry", default=None)


def outer_registry(descriptor: MessageDescriptor) -> Any:
    """The registry for the `Any`s in a message of this type, or None for the type's own."""
    return _outer.get() if descriptor.registry is CATALOG else None


def passing_registry(descriptor: MessageDescriptor, function: Callable[..., Any]) -> Any:
    """The validator or serializer of a type, made to tell its registry to those of its fields."""
    if descriptor.registry is CATALOG:
        return function
    # No closure: cloudpickle would copy it with a subclass, and cannot copy a `ContextVar`.
    return functools.partial(_within, descriptor.registry, function)


def _within(registry: Any, function: Callable[..., Any], *arguments: Any) -> Any:
    token = _outer.set(registry)
    try:
        return function(*arguments)
    finally:
        _outer.reset(token)
