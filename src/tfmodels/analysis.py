"""Stored pickles name modules of this former package, so its name has to stay."""

import importlib
import sys
import types

# Each former module, with the modules that now hold its classes.
_MOVED = {
    "comparison": [],
    "comparison.changes": ["comparison.changes"],
    "datasets": [],
    "datasets.differences": ["datasets.differences"],
    "datasets.events": ["datasets.events"],
    "datasets.features": ["datasets.features"],
    "datasets.profile": ["datasets.profile"],
    "datasets.tallies": ["datasets.tallies"],
    "summaries": [],
    "summaries.model": ["summaries.model", "summaries.parts"],
}

for _former, _homes in _MOVED.items():
    _module = sys.modules[f"{__name__}.{_former}"] = types.ModuleType(f"{__name__}.{_former}")
    for _home in _homes:
        _names = vars(importlib.import_module(f"tfmodels.{_home}")).items()
        vars(_module).update((name, each) for name, each in _names if isinstance(each, type))
