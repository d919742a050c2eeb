"""Fuzz the shortcuts for Examples: `make fuzz FUZZ=fuzz_examples ARGS=-max_total_time=600`.

Each input is tried as a record after sound ones, as a file, and as a line of rows. The shortcuts
and the general reader must agree, and what is written must read back.
"""

import contextlib
import io
import sys
import tempfile
import warnings
from pathlib import Path

import atheris

import tfmodels
from tests.features.agreement import CHECKS, assert_both_ways_agree
from tfmodels.features.reader import RowReader
from tfmodels.features.tally import FeatureCounter
from tfmodels.formats import tfrecord
from tfmodels.formats.framing import BrokenInput

_ROW = {
    "a": [1, -1, 300],
    "ab": [0.5, -2.0],
    "é": ["x", ""],
    "": 7,
    "long": b"\xff" * 130,
    "no": [],
}
_EXAMPLE = tfmodels.from_row(_ROW)
_RECORD = bytes(_EXAMPLE)
_LINE = b'{"a":[1,-1],"ab":[null,1e999,2],"s":["x",{"base64":"/w=="}],"l":[[1],[]],"n":null}'


def try_input(data: bytes) -> None:
    counter = FeatureCounter()
    counter.add_features(0, _EXAMPLE.features.feature)  # type: ignore[union-attr]
    # The comparison is slow, and says nothing about a record that both shortcuts leave.
    if RowReader().take(data, 1) + counter.take(data, 1):
        assert_both_ways_agree([_RECORD, data], CHECKS[len(data) % len(CHECKS)])  # type: ignore[no-untyped-call]
    with contextlib.suppress(BrokenInput):
        for record, start in tfrecord.split(io.BufferedReader(io.BytesIO(data)), sys.maxsize):
            assert data[start - tfrecord.HEADER_SIZE :].startswith(tfrecord.frame(record))
    if data.startswith(b"{"):
        with contextlib.suppress(tfmodels.DecodeError):
            rows = _as_rows(data)
            assert _as_rows(rows) == rows


def _as_rows(data: bytes) -> bytes:
    return b"".join(tfmodels.Conversion(tfmodels.Input(data, format="rows"), "rows"))


def main() -> None:
    if tfmodels.engine() != "compiled":
        raise SystemExit("the engine is not compiled")
    warnings.simplefilter("ignore", tfmodels.DataLossWarning)
    with tempfile.TemporaryDirectory() as corpus:
        for index, sample in enumerate([_RECORD, tfrecord.frame(_RECORD) * 2, _LINE]):
            Path(corpus, str(index)).write_bytes(sample)
        atheris.Setup([sys.argv[0], corpus, *sys.argv[1:]], try_input)
        atheris.Fuzz()


main()
