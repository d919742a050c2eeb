"""Whether stored floats hold NaN or infinity, told from their bits, so that it needs no NumPy."""

from tfmodels.checks.values.dtypes import DTYPES
from tfmodels.codec import has_all_bits

# The bits that NaN and infinity both have set. The other small floats have a NaN of one pattern.
_EXPONENTS = {
    "DT_HALF": 0x7C00,
    "DT_BFLOAT16": 0x7F80,
    "DT_FLOAT8_E5M2": 0x7C,
    "DT_FLOAT8_E4M3FN": 0x7F,
    **dict.fromkeys(("DT_FLOAT", "DT_COMPLEX64"), 0xFF << 23),
    **dict.fromkeys(("DT_DOUBLE", "DT_COMPLEX128"), 0x7FF << 52),
}
_NAN_FOR_NEGATIVE_ZERO = 0x80


def has_non_finite(values: bytes, number: int, is_big_endian: bool) -> bool:
    """`number` is that of the values' dtype, which need not be one of floats."""
    dtype = DTYPES[number]
    if mask := _EXPONENTS.get(dtype.name):
        width = dtype.size // dtype.numbers_per_element
        return has_all_bits(values[::-1] if is_big_endian else values, width, mask)
    return dtype.name.endswith("FNUZ") and _NAN_FOR_NEGATIVE_ZERO in values
