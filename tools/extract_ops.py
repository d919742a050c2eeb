"""Write the signatures of the installed TensorFlow's ops into the package.

Run by hand for an upgrade, with TensorFlow installed: `python -m tools.extract_ops`.
"""

from pathlib import Path
from typing import Any

REGISTRY = Path(__file__).parent.parent / "src" / "tfmodels" / "checks" / "ops.binpb"


def extract() -> bytes:
    """An OpList in binary form, sorted by name and without prose."""
    from tensorflow.core.framework.op_def_pb2 import OpList
    from tensorflow.python.client import pywrap_tf_session as c_api

    buffer = c_api.TF_GetAllOpList()
    try:
        registered = OpList.FromString(c_api.TF_GetBuffer(buffer))
    finally:
        c_api.TF_DeleteBuffer(buffer)
    ops = OpList(op=map(_signature, sorted(registered.op, key=lambda op: op.name)))
    data: bytes = ops.SerializeToString(deterministic=True)
    return data


def _signature(op: Any) -> Any:
    op.ClearField("summary")
    for part in (op, *op.input_arg, *op.output_arg, *op.attr):
        part.ClearField("description")
    for arg in (*op.input_arg, *op.output_arg):
        arg.ClearField("experimental_full_type")
    if op.HasField("deprecation"):
        op.deprecation.ClearField("explanation")
    return op


if __name__ == "__main__":
    REGISTRY.write_bytes(extract())
