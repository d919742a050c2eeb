"""NaN and infinity among the weights, judged by NumPy and ml_dtypes."""

import math
import runpy
import struct
from pathlib import Path
from random import Random

import pytest

from tests.savedmodel.building import found, write_checkpoint
from tfmodels.checks.values.dtypes import DTYPES
from tfmodels.codec import exponents
from tfmodels.savedmodel.checkpoint import finite

FLOATS = {
    dtype.array_type: number
    for number, dtype in DTYPES.items()
    if "float" in str(dtype.array_type) or "complex" in str(dtype.array_type)
}


@pytest.mark.parametrize("engine", ["installed", "interpreted", "NumPy"])
@pytest.mark.parametrize("name", FLOATS)
def test_the_bits_say_what_numpy_says(name, engine, monkeypatch):
    numpy, ml_dtypes = pytest.importorskip("numpy"), pytest.importorskip("ml_dtypes")
    if not (kind := getattr(ml_dtypes, name, None) or getattr(numpy, name, None)):
        pytest.skip("this ml_dtypes lacks the dtype")
    if engine != "installed":
        source = runpy.run_path(str(Path(exponents.__file__).with_name("exponents.py")))
        if engine == "NumPy":
            source["has_all_bits"].__globals__["_LEAST_FOR_NUMPY"] = 1
        monkeypatch.setattr(finite, "has_all_bits", source["has_all_bits"])
    random, size, verdicts = Random(name), DTYPES[FLOATS[name]].size, set()
    for _ in range(500):
        value = bytes(random.choices(b"\0\x70\x7b\x7c\x7e\x7f\x7f\x80\xe0\xf0\xff\xff", k=size))
        data = bytes(size * random.randrange(1100)) + value + bytes(size * random.randrange(1100))
        with numpy.errstate(invalid="ignore"):
            expected = not numpy.isfinite(numpy.frombuffer(value, kind))[0]
        assert finite.has_non_finite(data, FLOATS[name], False) == expected, value
        verdicts.add(expected)
    assert len(verdicts) == (1 if name == "float4_e2m1fn" else 2)


@pytest.mark.parametrize(("order", "endianness"), [("<", "LITTLE"), (">", "BIG")])
@pytest.mark.parametrize("value", [math.nan, -math.inf, 3.4e38])
def test_the_last_value_of_a_second_piece(tmp_path, order, endianness, value):
    data = bytes(1 << 20) + struct.pack(f"{order}f", value)
    prefix = write_checkpoint(tmp_path / "c", data, "DT_FLOAT", [len(data) // 4], endianness)
    expected = [] if math.isfinite(value) else [("warning", "non-finite-weights")]
    assert [each[:2] for each in found(prefix)] == expected


def test_integers_have_no_nan(tmp_path):
    assert found(write_checkpoint(tmp_path / "c", b"\xff" * 4, "DT_INT32", [1])) == []
