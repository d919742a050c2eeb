"""Tensors compared by their values, bit for bit, however they are stored."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from tfmodels.checks.values.dtypes import DTYPES, Dtype
from tfmodels.checks.values.tensors import sizes_of, tensor_faults
from tfmodels.diagnostics.wording import count
from tfmodels.proto.tensorflow import TensorProto, TensorShapeProto, TensorShapeProtoDim
from tfmodels.tensors import array_type_of, to_numpy

if TYPE_CHECKING:
    from numpy.typing import NDArray

NEEDS_NUMPY = "stored differently; to compare the values, pip install 'tfmodels[numpy]'"
_ELEMENTS_AT_ONCE = 1 << 18


def fits_an_array(dtype: Dtype) -> bool:
    """Whether NumPy is installed, with a type for this dtype."""
    try:
        array_type_of(dtype)
    except (ImportError, TypeError):
        return False
    return True


class Tally:
    """How two tensors of one dtype and shape differ."""

    def __init__(self, elements: int) -> None:
        self._elements = elements
        self._differing = 0
        self._largest = 0.0

    def add(self, old: NDArray[Any], new: NDArray[Any], times: int = 1) -> None:
        """Take in the same run of elements from each, which stands for `times` such runs."""
        import numpy

        old, new = old.reshape(-1), new.reshape(-1)
        for start in range(0, len(old), _ELEMENTS_AT_ONCE):
            one, other = (each[start : start + _ELEMENTS_AT_ONCE] for each in (old, new))
            bits = object if old.dtype == object else f"V{old.itemsize}"
            differs = one.view(bits) != other.view(bits)
            self._differing += int(differs.sum()) * times
            if differs.any() and old.dtype.kind not in "Ob":
                wide = "c16" if old.dtype.kind == "c" else "f8"
                with numpy.errstate(all="ignore"):
                    gap = abs(one[differs].astype(wide) - other[differs].astype(wide)).max()
                self._largest = float(numpy.maximum(self._largest, gap))

    def summary(self) -> str | None:
        """None if they are equal."""
        if not self._differing:
            return None
        text = f"{self._differing:,} of {count(self._elements, 'value')} changed"
        if math.isnan(self._largest):
            return f"{text}, some to or from NaN"
        return f"{text}, by at most {self._largest:.3g}" if self._largest else text


def has_plain_values(tensor: TensorProto) -> bool:
    """Whether it is sound, and no resource or variant."""
    is_sound = all(fault.severity != "error" for fault in tensor_faults(tensor, None))
    return is_sound and DTYPES[tensor.dtype].array_type is not None


def value_difference(old: TensorProto, new: TensorProto) -> str | None:
    """For tensors of one dtype and shape that have plain values. None if they are equal."""
    if bytes(old) == bytes(new):
        return None
    if not fits_an_array(DTYPES[old.dtype]):
        return NEEDS_NUMPY
    # The last value repeats, and a few bytes can claim terabytes. So the repeats are only counted.
    elements = math.prod(sizes_of(old))
    given = (
        elements if each.tensor_content else len(getattr(each, DTYPES[each.dtype].field)) + 1
        for each in (old, new)
    )
    size = min(elements, max(given))
    flat = {"tensor_shape": TensorShapeProto(dim=[TensorShapeProtoDim(size=size)])}
    one, other = (to_numpy(each.model_copy(update=flat), max_bytes=None) for each in (old, new))
    tally = Tally(elements)
    tally.add(one, other)
    if size < elements:
        tally.add(one[-1:], other[-1:], elements - size)
    return tally.summary()
