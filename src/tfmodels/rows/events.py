"""The scalars in an event, as TensorFlow 1 and 2 write them. NumPy is not needed."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tfmodels.checks.values.dtypes import DTYPES
from tfmodels.checks.values.tensors import sizes_of
from tfmodels.diagnostics.log import Log
from tfmodels.diagnostics.wording import excerpt
from tfmodels.features.values import FLOAT32

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import Event, SummaryValue, TensorProto

EVENT = "tensorflow.Event"
SCALARS_PLUGIN = "scalars"
_MOST_TAGS = 100_000

# A bfloat16 is the upper half of a float32.
_STRUCT_CODES = {"bool": "B", "bfloat16": "f", "float16": "e", "float32": "f", "float64": "d"}
_STRUCT_CODES |= {"int8": "b", "int16": "h", "int32": "i", "int64": "q"}
_STRUCT_CODES |= {"uint8": "B", "uint16": "H", "uint32": "I", "uint64": "Q"}


class Scalars:
    """Finds the scalars of one file. TensorFlow 1 names a tag's plugin only in its first value."""

    def __init__(self) -> None:
        self._plugins: dict[str, str] = {}

    def rows(self, event: Event, run: str, log: Log) -> Iterator[dict[str, str | float]]:
        """A row for each scalar. One that claims to be a scalar and is none is logged as a loss."""
        for index, value in enumerate(event.summary.value if event.summary else ()):
            tag, plugin = tag_of(value), self.plugin_of(value)
            if (scalar := scalar_of(value, plugin)) is not None:
                step, time = event.step, event.wall_time
                yield {"run": run, "tag": tag, "step": step, "wall_time": time, "value": scalar}
            elif plugin == SCALARS_PLUGIN:
                problem = "gives no row: it is marked as a scalar, but is not one number"
                path = (None, "summary", "value", index)
                log.loss("dropped-field", path, f"{excerpt(tag)} {problem}")

    def plugin_of(self, value: SummaryValue) -> str:
        """The name of the TensorBoard plugin that the value is for, or nothing."""
        data, tag = value.metadata.plugin_data if value.metadata else None, tag_of(value)
        if not (data and data.plugin_name):
            return self._plugins.get(tag, "")
        if len(self._plugins) < _MOST_TAGS:
            self._plugins[tag] = data.plugin_name
        return data.plugin_name


def tag_of(value: SummaryValue) -> str:
    return value.tag or value.node_name


def scalar_of(value: SummaryValue, plugin: str) -> float | None:
    """The number, or None for any other summary. A float32 gets the fewest digits that name it."""
    if value.simple_value is not None:
        return FLOAT32.shortest(value.simple_value)
    if value.tensor is None:
        return None
    sizes = sizes_of(value.tensor)
    # Other plugins write scalar tensors that mean nothing, such as the hparams plugin's zero.
    if (plugin == SCALARS_PLUGIN and set(sizes) <= {1}) or not (plugin or sizes):
        return _only_element(value.tensor)
    return None


def _only_element(tensor: TensorProto) -> float | None:
    dtype = DTYPES.get(tensor.dtype)
    code = _STRUCT_CODES.get(dtype.array_type or "") if dtype else None
    if dtype is None or code is None:
        return None
    content = tensor.tensor_content
    if not content:
        number = next(iter(getattr(tensor, dtype.field)), 0)
        if dtype.field in ("half_val", "int_val"):
            # The low bytes of the int32 are the element's bits.
            content = struct.pack("<i", number)[: dtype.size]
        else:
            content = struct.pack(f"<{code}", number)
    if len(content) != dtype.size:
        return None
    element: float = struct.unpack(f"<{code}", content.rjust(struct.calcsize(code), b"\0"))[0]
    return FLOAT32.shortest(element) if dtype.array_type == "float32" else element
