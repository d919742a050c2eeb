"""Packages whose names are imported on first use."""

import importlib
from collections.abc import Callable, Mapping
from typing import Any

from tfmodels._pause import Pause


def lazy_exports(
    namespace: dict[str, Any], sources: Mapping[str, str]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A module's `__getattr__` and `__dir__`, which import each name when it is first used."""
    package = namespace["__name__"]

    def load(name: str) -> Any:
        if name not in sources:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        with Pause():  # The collector's scans of new classes would be a sixth of the import.
            namespace[name] = getattr(importlib.import_module(sources[name], package), name)
        return namespace[name]

    return load, lambda: sorted({*namespace, *sources})


def exports_in_stub(path: str) -> dict[str, str]:
    """The module of each name, from a stub's lines `from MODULE import NAME as NAME`."""
    with open(path, encoding="utf-8") as stub:
        imports = [line.split() for line in stub if line.startswith("from ")]
    return {name: module for _, module, _, name, _, _ in imports}
