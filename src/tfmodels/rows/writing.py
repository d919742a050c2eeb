"""`write_rows`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, TYPE_CHECKING, Any, cast

from tfmodels.diagnostics.wording import excerpt
from tfmodels.features.cells import RowError
from tfmodels.features.expectations import Expectation
from tfmodels.features.judging import example_faults
from tfmodels.features.spec import FeatureSpec
from tfmodels.features.spooling import Spool
from tfmodels.features.tally import FeatureCounter
from tfmodels.features.values import features_of
from tfmodels.features.writer import RowWriter
from tfmodels.formats import FORMATS
from tfmodels.formats.compression import Compression
from tfmodels.formats.tfrecord import frame
from tfmodels.io.atomic import write_file
from tfmodels.model.lookup import as_model
from tfmodels.proto.tensorflow import Example, SequenceExample
from tfmodels.recognition.formats import format_for_name
from tfmodels.rows.examples import as_dict, is_sequence
from tfmodels.rows.frames import is_frame, rows_of_frame
from tfmodels.storage import PathLike

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow.metadata.v0 import Schema


def write_rows(
    path: PathLike | IO[bytes],
    rows: Iterable[Mapping[str, object]] | Any,
    features: PathLike | Schema | Mapping[str, FeatureSpec] | None = None,
    *,
    type: type[Example | SequenceExample] = Example,
    compression: Compression | None = None,
) -> int:
    """Write a TFRecord file with an Example for each row, all at once or not at all.

    Values are taken as by `from_row`. A column has one kind in all records, so its integers become
    floats if any row has a float. None, a lone NaN and pandas' NA leave the feature out.

    Args:
        path: The file, or a binary stream. `.gz` means gzip, and `.zlib` or `.zz` zlib.
        rows: Mappings from names to values, or a pandas DataFrame, whose index is not written.
        features: A TFX Schema, its file, or a contract's `features`. It sets the kinds, and each
            row must fit it.
        type: `Example`, or `SequenceExample`, where each list of lists makes a feature list.
        compression: "gzip" or "zlib", whatever the suffix.

    Returns:
        The number of records.

    Raises:
        RowError: If a value fits no kind, or not its column or its spec. It has `row` and `key`.
        TypeError: If a row is no mapping.
        ValueError: If the file's name is that of another format.
        DecodeError: If `features` is the path of another kind of file.
        OSError: If a file cannot be read or written.
    """
    folder = _folder_for(path)
    expected = None if features is None else _expectation(features)
    specs = expected.specs if expected else {}
    has_steps = is_sequence(type) or any(spec.has_steps for spec in specs.values())
    written = 0

    # Inside `write_file`, so that a wrong path raises before any row is asked for.
    def chunks() -> Iterator[bytes]:
        nonlocal written
        with Spool(RowWriter(has_steps, specs), folder) as spool:
            add = spool.add
            for row in rows_of_frame(rows, specs) if is_frame(rows) else rows:
                add(row if row.__class__ is dict else as_dict(row), written)
                written += 1
            spool.settle()
            if expected:
                _require_fit(spool, expected)
            for records, _ in spool.batches():
                yield b"".join(map(frame, records))

    write_file(path, chunks(), compression=compression)
    return written


def _folder_for(path: PathLike | IO[bytes]) -> str | None:
    """The records wait beside their file, since the temporary folder may be small."""
    if not isinstance(path, str | os.PathLike):
        return None
    name = os.fspath(path)
    if (named := format_for_name(name)) and FORMATS[named].is_text:
        raise ValueError(f"write_rows writes TFRecord, but {excerpt(name)} is a name for {named}")
    folder = os.path.dirname(name) or os.curdir
    is_special = os.path.exists(name) and not os.path.isfile(name)
    return folder if os.access(folder, os.W_OK) and not is_special else None


def _expectation(features: Any) -> Expectation:
    from tfmodels.features.schema import SCHEMA, expectation_of

    if isinstance(features, Mapping):
        if not all(isinstance(spec, FeatureSpec) for spec in features.values()):
            raise TypeError("a mapping for features must be the `features` of a contract")
        return Expectation(specs=features, owner="the model")
    if isinstance(features, str | os.PathLike):
        from tfmodels.io.loading import load

        return expectation_of(load(features, SCHEMA))
    return expectation_of(cast("Schema", as_model(features)))


def _require_fit(spool: Spool, expected: Expectation) -> None:
    """What a schema asks of a whole data set is left out, since this may be one shard."""
    counter = FeatureCounter([expected.specs])
    others = expected.other_names
    for records, numbers in spool.batches():
        for data, number in zip(records, numbers, strict=True):
            if counter.take(data, number):
                continue
            example = spool.message(data)
            unknown: Any = None if others is None else "error"
            for fault in example_faults(
                example, expected.specs, owner=expected.owner, unknown=unknown
            ):
                if fault.cause not in (others or ()):
                    raise RowError(fault.cause, fault.message, number, is_whole=True)
            counter.add_features(number, features_of(example)[0])
