"""Searching raw floats for NaN and infinity. exponents.pyx is the compiled twin."""

import functools
from importlib.util import find_spec

# Less data is searched sooner than NumPy is imported.
_LEAST_FOR_NUMPY = 1 << 20


def has_all_bits(data: bytes, width: int, mask: int) -> bool:
    """Whether some little-endian number of `width` bytes has every bit of `mask` set.

    The mask is one run of bits that ends just below the sign, as an exponent does.
    """
    if len(data) >= _LEAST_FOR_NUMPY and _has_numpy():
        import numpy

        return bool((numpy.frombuffer(data, f"<u{width}") & mask).max() == mask)
    low_mask, high_mask = (mask << 8).to_bytes(width + 1, "little")[-2:]
    highs = data[width - 1 :: width].translate(_marks(high_mask))
    if 1 not in highs or not low_mask:
        return 1 in highs
    lows = data[width - 2 :: width].translate(_marks(low_mask))
    return bool(int.from_bytes(highs) & int.from_bytes(lows))


@functools.cache
def _has_numpy() -> bool:
    return find_spec("numpy") is not None


@functools.cache
def _marks(mask: int) -> bytes:
    return bytes(byte & mask == mask for byte in range(256))
