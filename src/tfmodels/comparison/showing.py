"""Values in a few words. No tensor or long list is spelled out."""

import enum
import math
from typing import Any

from tfmodels.checks.faults import listing
from tfmodels.checks.values.dtypes import dtype_name
from tfmodels.descriptors.messages import FieldDescriptor
from tfmodels.diagnostics.wording import count, excerpt
from tfmodels.model import Message
from tfmodels.proto.tensorflow import TensorShapeProto

_LONGEST_BYTES = 80


def shown(value: Any, field: FieldDescriptor | None = None) -> str:
    """A field's value, or one item of it."""
    if isinstance(value, list):
        return f"[{listing((shown(item, field) for item in value), len(value))}]"
    if isinstance(value, Message):
        return _message(value)
    if isinstance(value, bytes):
        text = value[:_LONGEST_BYTES].decode("ascii", "replace")
        is_text = len(value) <= _LONGEST_BYTES and text.isascii() and text.isprintable()
        return excerpt(text) if is_text else count(len(value), "byte")
    if isinstance(value, enum.Enum):
        return value.name or str(value.value)
    if isinstance(value, float) and field and math.isfinite(value):
        return str(field.scalar.shortest(value))
    return excerpt(value)


def shown_shape(shape: TensorShapeProto | None) -> str:
    """Every size is given, so that two shapes differ if their texts do."""
    if shape and shape.unknown_rank:
        return "unknown rank"
    return str([dim.size for dim in shape.dim] if shape else [])


def _message(message: Any) -> str:
    match message.__descriptor__.name:
        case "tensorflow.TensorProto" | "tensorflow.TensorInfo":
            return f"{dtype_name(message.dtype)} {shown_shape(message.tensor_shape)}"
        case "tensorflow.TensorShapeProto":
            return shown_shape(message)
        case "tensorflow.NodeDef":
            return f"op {excerpt(message.op)}"
        case "tensorflow.AttrValue":
            fields = (each for each in message.__descriptor__.fields if each.name != "list")
            values = ((getattr(message, field.name), field) for field in fields)
            return next((shown(*each) for each in values if each[0] is not None), "")
    return ""
