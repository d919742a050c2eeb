"""The base class of every model: the three sets of methods, and what Python asks of any value."""

import math
from collections.abc import Iterator
from typing import Any

from tfmodels.descriptors.messages import UNKNOWN_FIELDS
from tfmodels.descriptors.registry import CATALOG, Registry
from tfmodels.descriptors.scalars import Double
from tfmodels.model.betterproto_methods import BetterprotoMethods
from tfmodels.model.decoding import parse_partial
from tfmodels.model.display import message_repr, shown_fields
from tfmodels.model.google_methods import GoogleMethods
from tfmodels.model.pydantic_internals import private_values
from tfmodels.model.serialization import HAS_EXTRA


class Message(GoogleMethods, BetterprotoMethods):  # type: ignore[misc]
    """A protobuf message: a pydantic model and a betterproto message, with Google's methods."""

    def __eq__(self, other: object) -> bool:
        """Equal content, unknown fields included. As in betterproto, NaN equals NaN."""
        if type(other) is not type(self):
            return NotImplemented
        mine, theirs = self.__dict__, other.__dict__
        for name in mine.keys() | theirs.keys():
            field = self.__descriptor__.by_name.get(name)
            if not field and name != UNKNOWN_FIELDS and name not in type(self).model_fields:
                continue  # Such as a subclass's `cached_property`.
            unset = field and field.unset
            value, counterpart = mine.get(name, unset), theirs.get(name, unset)
            if value != counterpart:
                is_float = field and isinstance(field.scalar, Double)
                if not is_float or _without_nan(value) != _without_nan(counterpart):
                    return False
        if _is_all_protobuf(self) and HAS_EXTRA not in theirs:
            return True
        has_same_extra = (self.model_extra or {}) == (other.model_extra or {})
        return has_same_extra and private_values(self) == private_values(other)

    def __bool__(self) -> bool:
        """Always true, so that `if item.member:` asks whether it is set, empty or not."""
        return True

    def __repr__(self) -> str:
        return message_repr(self)

    __str__ = __repr__

    def __repr_args__(self) -> Iterator[tuple[str, Any]]:
        return iter(shown_fields(self))

    def __reduce__(self) -> tuple[Any, ...]:
        """By type name and binary form, so that a pickle opens in every later release."""
        name, registry = self.__descriptor__.name, self.__descriptor__.registry
        if not _is_all_protobuf(self) or registry.find_class(name) is not type(self):
            return object.__new__, (type(self),), self.__getstate__()
        data = self.SerializePartialToString()
        return _unpickle, (name, data) if registry is CATALOG else (name, data, registry)


def _unpickle(type_name: str, data: bytes, registry: Registry = CATALOG) -> Message:
    """Stored pickles name this function: it must stay here, under this name."""
    message: Message = parse_partial(registry.model_for(type_name), data)
    return message


def _is_all_protobuf(message: Message) -> bool:
    return type(message) is message.__descriptor__.cls and HAS_EXTRA not in message.__dict__


def _without_nan(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_without_nan, value))
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    return "NaN" if isinstance(value, float) and math.isnan(value) else value


def unknown_fields(message: Message) -> bytes:
    """The fields of a message that its type does not know.

    Args:
        message: Only its own count, not those of the messages inside it.

    Returns:
        Their binary form, which is empty if there are none.

    Raises:
        TypeError: If it is no model. Google's classes keep theirs elsewhere.
    """
    if not isinstance(message, Message):
        raise TypeError(f"expected a tfmodels message, not {type(message)!r}")
    unknown: bytes = message.__dict__.get(UNKNOWN_FIELDS, b"")
    return unknown
