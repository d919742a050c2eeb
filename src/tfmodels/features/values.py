"""The values in a `Feature`, and the features in an example."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from tfmodels.descriptors.registry import CATALOG
from tfmodels.descriptors.scalars import Float
from tfmodels.model import Message

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import Feature, FeatureList

EXAMPLE, SEQUENCE_EXAMPLE = "tensorflow.Example", "tensorflow.SequenceExample"
BYTES_LIST, FLOAT_LIST, INT64_LIST, NO_KIND = "bytes_list", "float_list", "int64_list", "empty"
# By the numbers of their fields in `Feature`.
KINDS = (NO_KIND, BYTES_LIST, FLOAT_LIST, INT64_LIST)
FLOAT32 = Float()
LIST_PREFIX = "feature_lists."


def catalog_type(message: Message) -> str | None:
    """The name of the message's type, unless that is a user's own, which may have other fields."""
    name = message.__descriptor__.name
    return name if isinstance(message, CATALOG.find_class(name) or ()) else None


def contents(feature: Feature) -> tuple[str, list[Any]]:
    """The feature's kind, and its own list of values."""
    if (integers := feature.int64_list) is not None:
        return INT64_LIST, integers.value
    if (floats := feature.float_list) is not None:
        return FLOAT_LIST, floats.value
    if (strings := feature.bytes_list) is not None:
        return BYTES_LIST, strings.value
    return NO_KIND, []


def features_of(example: Any) -> tuple[Mapping[str, Feature], Mapping[str, FeatureList]]:
    """The features and feature lists of an `Example` or a `SequenceExample`."""
    if example.__descriptor__.name == EXAMPLE:
        features, lists = example.features, None
    else:
        features, lists = example.context, example.feature_lists
    return features.feature if features else {}, lists.feature_list if lists else {}


def columns_of(example: Any) -> tuple[Mapping[str, Feature], Mapping[str, FeatureList]]:
    """As `features_of`, with each feature list renamed whose name the context has too."""
    features, lists = features_of(example)
    if not lists or features.keys().isdisjoint(lists):
        return features, lists
    renamed: dict[str, FeatureList] = {}
    for name, steps in lists.items():
        column = name
        while column in features or column in renamed or (column != name and column in lists):
            column = LIST_PREFIX + column
        renamed[column] = steps
    return features, renamed


def row_of(example: Any) -> dict[str, list[Any]]:
    """A new list of values for each feature, and a list of such lists for each feature list."""
    features, lists = columns_of(example)
    row = {name: list(contents(feature)[1]) for name, feature in features.items()}
    for name, steps in lists.items():
        row[name] = [list(contents(step)[1]) for step in steps.feature]
    return row
