"""All that we use of pydantic beyond its public interface, each with its reason.

tests/model/test_pydantic_internals.py fails when pydantic changes one of these.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from pydantic import BaseModel

_FIELDS_SET = "__pydantic_fields_set__"

# The slots that pydantic fills in every instance. Our readers leave them empty, which saves a third
# of the memory, and `fill_slot` fills each on first use.
SLOTS = frozenset({_FIELDS_SET, "__pydantic_extra__", "__pydantic_private__"})


class Validated(NamedTuple):
    """What the validator of a model's fields returns, as a plain tuple, to that of the model.

    Our reader stands in for that validator, and the checks across fields follow it.
    """

    values: dict[str, Any]
    extra: dict[str, Any] | None
    fields_set: set[str]


def fill_slot(model: BaseModel, slot: str, fields_set: Callable[[Any], set[str]]) -> Any:
    """Give one of `SLOTS` its first value, and return that."""
    value = fields_set(model) if slot == _FIELDS_SET else None
    object.__setattr__(model, slot, value)
    return value


def fields_set_of(model: BaseModel) -> set[str]:
    """The set itself, to be changed: `model_fields_set` is promised only for reading."""
    return model.__pydantic_fields_set__


def set_content(model: BaseModel, values: dict[str, Any], fields_set: set[str]) -> None:
    """Replace all values at once. pydantic can only build a new instance from them."""
    object.__setattr__(model, "__dict__", values)
    object.__setattr__(model, _FIELDS_SET, fields_set)


def private_values(model: BaseModel) -> dict[str, Any] | None:
    """The private attributes, which count in `==`. pydantic gives them only one by one."""
    return model.__pydantic_private__


def validate_field(model: BaseModel, name: str, value: Any) -> None:
    """Validate and set one field. Assignment would not, under `frozen` or without validation."""
    model.__pydantic_validator__.validate_assignment(model, name, value)


def keep_from_documents(init: Any) -> Any:
    """Mark an `__init__` as pydantic's own, or pydantic would pass documents through it too."""
    init.__pydantic_base_init__ = True
    return init


def stop_deferring(cls: type[BaseModel]) -> None:
    """The class stays unbuilt, but adapters for it do not: FastAPI's warn if built late."""
    cls.model_config["defer_build"] = False


class UnbuiltWhileUnpickled:
    """An attribute for a class that cloudpickle may copy. Its name must sort before pydantic's.

    cloudpickle makes an empty class and then fills it. pydantic 2.12 would take the empty class's
    validator for the one being unpickled, and so silently drop the user's validators.
    """

    def __init__(self, cls: type[BaseModel]) -> None:
        self._cls = cls

    def __reduce__(self) -> tuple[Any, ...]:
        return _mark_unbuilt, (self._cls,)


def _mark_unbuilt(cls: type[BaseModel]) -> UnbuiltWhileUnpickled:
    cls.__pydantic_complete__ = False  # The copied attributes set it again.
    return UnbuiltWhileUnpickled(cls)
