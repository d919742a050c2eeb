"""TensorFlow's protobuf types as pydantic models, with JSON Schemas and checks.

The names in `__all__` and `tfmodels.proto` are the public interface; other modules are internal.

Attributes:
    CATALOG: The `Registry` of the types that ship with tfmodels, and the default of `registry=`.
    FORMATS: A read-only mapping from each format's name to its `Format`.
    RULES: The names of all rules, as a frozenset.
"""

from tfmodels._catalog import CatalogLoader
from tfmodels._lazy import exports_in_stub, lazy_exports
from tfmodels.descriptors.registry import CATALOG

CATALOG.loader = CatalogLoader()

_SOURCES = exports_in_stub(f"{__file__.rpartition('.')[0]}.pyi")
__all__ = sorted(_SOURCES)
__getattr__, __dir__ = lazy_exports(globals(), _SOURCES)
