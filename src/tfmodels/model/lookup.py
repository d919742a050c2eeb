"""Finding a type by name. The generated index says which module to load, so none is imported."""

import functools
import importlib
from typing import TYPE_CHECKING, Any

from tfmodels.model.errors import UnknownTypeError
from tfmodels.model.layout import Layout, defined_layout
from tfmodels.model.wording import excerpt, near_misses

if TYPE_CHECKING:
    from tfmodels.model.message import Message

# These moved to the package xla, with their nested types.
_FORMERLY_IN_TENSORFLOW = {"AutotuneResult", "AutotuningLog", "ComputeCapability", "CudnnVersion"}
_PREFERRED_PACKAGES = ("tensorflow", "xla")


@functools.cache
def _index() -> dict[str, tuple[str, str, str]]:
    """Each message's package, module and class."""
    index: dict[str, Any] = importlib.import_module("tfmodels.proto._index").MESSAGES
    return index


def type_names() -> list[str]:
    """The full names of all messages in the catalog, sorted."""
    return sorted(_index())


def in_catalog(name: str) -> bool:
    return name in _index()


def find_layout(name: str) -> Layout | None:
    """The type with this full name, present or former."""
    package, _, local = name.partition(".")
    if package == "tensorflow" and local.partition(".")[0] in _FORMERLY_IN_TENSORFLOW:
        name = f"xla.{local}"
    if name in _index():
        package, module, _ = _index()[name]
        importlib.import_module(f"tfmodels.proto.{package}.{module}")
    return defined_layout(name)


def layout_for_url(type_url: str) -> Layout | None:
    """The type that an `Any` names. The URL is never fetched."""
    _, slash, name = type_url.rpartition("/")
    return find_layout(name) if slash else None


def model_for(name: str) -> type["Message"]:
    """The class for a full name, a former one or a short one. Raises `UnknownTypeError`."""
    layout = find_layout(name) or find_layout(_expand(name))
    assert layout is not None
    model: type[Message] = layout.cls
    return model


@functools.cache
def _expand(short: str) -> str:
    index = _index()
    matches = [
        name
        for name, (package, _, class_name) in index.items()
        if short == class_name or name == f"{package}.{short}"
    ] or [name for name in index if name.endswith(f".{short}")]
    for preferred in _PREFERRED_PACKAGES:
        if in_package := [name for name in matches if index[name][0] == preferred]:
            matches = in_package
            break
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise UnknownTypeError(f"{excerpt(short)} may mean {' or '.join(matches)}", matches)
    close = near_misses(short.rpartition(".")[2], (name.rpartition(".")[2] for name in index), 3)
    matches = [name for last in close for name in index if name.endswith(f".{last}")][:5]
    hint = f"; did you mean {' or '.join(matches)}?" if matches else ""
    raise UnknownTypeError(f"no type is named {excerpt(short)}{hint}", matches)


def resolve(type: "type[Message] | str") -> "type[Message]":
    """The class for the `type` argument of the public functions."""
    if isinstance(type, str):
        return model_for(type)
    if not hasattr(type, "__layout__"):
        raise TypeError(f"expected a tfmodels class or the name of one, not {type!r}")
    return type
