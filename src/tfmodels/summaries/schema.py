"""A TFX Schema that a summarized data set fits."""

from __future__ import annotations

from typing import Any

from tfmodels.diagnostics.wording import excerpt
from tfmodels.features.schema import KIND_OF_TYPE, SEQUENCE_COLUMN
from tfmodels.features.values import BYTES_LIST, EXAMPLE, NO_KIND, SEQUENCE_EXAMPLE
from tfmodels.proto.tensorflow.metadata.v0 import Schema

_TYPE_OF_KIND = {kind: type for type, kind in KIND_OF_TYPE.items()}


def schema_of(summary: Any) -> Schema:
    """Raises `ValueError` where there is none."""
    if summary.type not in (EXAMPLE, SEQUENCE_EXAMPLE):
        raise ValueError(f"a schema describes Examples, and this is {summary.type or 'none'}")
    if any(finding.severity == "error" for finding in summary.findings):
        raise ValueError("a schema needs all records, and some could not be read")
    if summary.more_names:
        raise ValueError("the records have too many names for a schema")
    records = 1 if summary.records is None else summary.records
    features = [_feature(each, records) for each in summary.features]
    if lists := [_feature_list(each, records) for each in summary.feature_lists]:
        struct = {"feature": lists}
        features.append({"name": SEQUENCE_COLUMN, "type": "STRUCT", "struct_domain": struct})
    return Schema.model_validate({"feature": features})


def _feature(feature: Any, records: int) -> dict[str, Any]:
    fields = _common(feature, feature.records - feature.kinds.get(NO_KIND, 0) == records)
    if feature.min_length and feature.min_length == feature.max_length:
        if "presence" in fields:
            return fields | {"shape": {"dim": [{"size": feature.max_length}]}}
        return fields | {"value_count": {"min": feature.min_length, "max": feature.max_length}}
    return fields | ({"value_count": {"min": 1}} if feature.min_length else {})


def _feature_list(feature: Any, records: int) -> dict[str, Any]:
    return _common(feature, feature.records == records)


def _common(feature: Any, is_in_all: bool) -> dict[str, Any]:
    # A feature that never has a kind fits any type.
    first, *others = [kind for kind in feature.kinds if kind != NO_KIND] or [BYTES_LIST]
    if others or first not in _TYPE_OF_KIND:
        places = [place for odd in feature.odd if odd.aspect == "kind" for place in odd.places]
        where = f"; see record {places[0].records[0]} of {places[0].file}" if places else ""
        kinds = " and ".join([first, *others])
        raise ValueError(f"no schema fits {excerpt(feature.name)}, which has {kinds}{where}")
    presence = {"presence": {"min_fraction": 1.0, "min_count": 1}} if is_in_all else {}
    return {"name": feature.name, "type": _TYPE_OF_KIND[first], **presence}
