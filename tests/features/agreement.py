"""The shortcuts and the general reader, set side by side. The fuzzer uses this too."""

import io
import warnings
from unittest import mock

import tfmodels
from tfmodels.datasets.profiler import Profiler
from tfmodels.formats.tfrecord import frame
from tfmodels.io.records import RecordReader
from tfmodels.validation import examples

SCHEMA = """
feature { name: "a" type: INT presence { min_fraction: 1 } int_domain { min: -200 max: 70000 } }
feature { name: "ab" type: FLOAT value_count { min: 1 max: 3 }
          float_domain { min: -2.5 max: 2.5 disallow_nan: true } }
feature { name: "é" type: BYTES string_domain { value: "" value: "x" } }
feature { name: "" type: INT shape { dim { size: 1 } } }
"""
FEATURES = tfmodels.loads(SCHEMA, "v0.Schema")
CHECKS = [
    tfmodels.Checks(),
    tfmodels.Checks(features=FEATURES),
    tfmodels.Checks(features=FEATURES, disable=["missing-feature", "feature-length"]),
]


def outcome(data, checks, limits):
    """All that users can learn of a file, with floats as text so that NaN equals NaN."""
    profiler = Profiler(type="Example", format="tfrecord", options=checks, limits=limits)
    results = [
        profiler.of_data(data, "shard").model_dump_json(),
        tfmodels.validate(data, "Example", format="tfrecord", checks=checks, limits=limits),
    ]
    source = tfmodels.Input(data, "Example", format="tfrecord", limits=limits)
    rows = tfmodels.read_rows(io.BytesIO(data), "Example", format="tfrecord")
    for items in (rows, tfmodels.Conversion(source, "rows")):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                results.extend(map(repr, items))
            except tfmodels.DecodeError as error:
                results.append(error.findings)
        results += [str(warning.message) for warning in caught]
    return results


def assert_both_ways_agree(records, checks, limits=tfmodels.Limits()):  # noqa: B008
    data = b"".join(map(frame, records))
    with mock.patch.object(examples, "IS_COMPILED", True):
        quick = outcome(data, checks, limits)
    with mock.patch.object(RecordReader, "_shortcut", lambda self: None):
        assert quick == outcome(data, checks, limits)
