"""The names of `features.values` that the profiler and the summaries import from here."""

from tfmodels.features.values import EXAMPLE, SEQUENCE_EXAMPLE, catalog_type, features_of

__all__ = ["EXAMPLE", "SEQUENCE_EXAMPLE", "catalog_type", "features_of"]
