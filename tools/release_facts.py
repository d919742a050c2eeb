"""Print, as JSON, what the TensorFlow of this interpreter knows and tolerates.

`tools.extract_ops` runs this file with each release's own Python, which is 3.7 for the oldest.
It therefore imports nothing of this project.
"""

import base64
import contextlib
import json
import mmap
import re
from pathlib import Path
from typing import Any

import tensorflow as tf
from google.protobuf import text_format
from tensorflow.core.framework import op_def_pb2, types_pb2
from tensorflow.core.protobuf import struct_pb2
from tensorflow.python.framework import kernels

try:
    from tensorflow.python.client import pywrap_tf_session as c_api
except ImportError:  # Before 2.2.
    from tensorflow.python import pywrap_tensorflow as c_api

# For each tolerance, a graph that only a release with that tolerance imports.
TOLERANCES = {
    "ignores_unknown_attrs": 'node { name: "a" op: "NoOp" attr { key: "new" value { i: 1 } } }',
    "allows_namespaces": 'node { name: "a>b" op: "NoOp" }',
}
_OP_FACTS = ("name", "input_arg", "output_arg", "attr", "deprecation")
_CONSTANT_MODULE = b"""
func.func public @main() -> tensor<f32> {
  %0 = stablehlo.constant dense<1.0> : tensor<f32>
  return %0 : tensor<f32>
}
"""
_MOST_CALL_VERSIONS = 50


def registered_ops() -> bytes:
    """An OpList with only what decides whether a node loads, so without upstream's prose."""
    buffer = c_api.TF_GetAllOpList()
    ops = op_def_pb2.OpList.FromString(c_api.TF_GetBuffer(buffer))
    c_api.TF_DeleteBuffer(buffer)
    for op in ops.op:
        for field, _ in op.ListFields():
            if field.name not in _OP_FACTS:
                op.ClearField(field.name)
        for part in (*op.input_arg, *op.output_arg, *op.attr):
            for field, _ in part.ListFields():
                if field.name in ("description", "experimental_full_type"):
                    part.ClearField(field.name)
        if op.HasField("deprecation"):
            op.deprecation.ClearField("explanation")
    return bytes(ops.SerializeToString(deterministic=True))


def imports(text: str) -> bool:
    with tf.Graph().as_default():
        try:
            tf.import_graph_def(text_format.Parse(text, tf.compat.v1.GraphDef()), name="")
        except ValueError:
            return False
    return True


def registered_kernels() -> bytes:
    """A KernelList. XLA registers some of its kernels only when the first graph is run."""
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        session.run(tf.no_op())
    return bytes(kernels.get_all_registered_kernels().SerializeToString())


def module_facts() -> "dict[str, Any] | None":
    """What `XlaCallModule` reads. None if the op is absent or has no versions yet."""
    ops = op_def_pb2.OpList.FromString(registered_ops()).op
    attrs = {attr.name for op in ops if op.name == "XlaCallModule" for attr in op.attr}
    if "version" not in attrs:
        return None
    modules, newest, bytecode = [_CONSTANT_MODULE], None, None
    with contextlib.suppress(ImportError):  # Before 2.14, the wheel does not tell.
        from tensorflow.compiler.mlir.stablehlo import stablehlo

        write = getattr(stablehlo, "serialize_portable_artifact_str", None)
        write = write or stablehlo.serialize_portable_artifact
        newest = stablehlo.get_current_version()
        modules.append(write(_CONSTANT_MODULE, newest))
        bytecode = modules[-1][4] >> 1  # It follows the four bytes that mark MLIR.
    platforms = {"platforms": ["CPU"]} if "platforms" in attrs else {}
    versions = [
        version
        for version in range(_MOST_CALL_VERSIONS)
        if not any(is_refused(version=version, module=module, **platforms) for module in modules)
    ]
    return {
        "oldest": versions[0],
        "newest": versions[-1] if versions[-1] < _MOST_CALL_VERSIONS - 1 else None,
        "stablehlo": newest,
        "bytecode": bytecode,
        "ops": portable_ops(),
    }


def is_refused(**attrs: Any) -> bool:
    """Whether a call fails for its version. Some releases look at that only in a sound module."""
    from tensorflow.compiler.tf2xla.ops.gen_xla_ops import xla_call_module

    try:
        xla_call_module([], Sout=[[]], Tout=[tf.float32], dim_args_spec=[], **attrs)
    except tf.errors.OpError as error:
        return f"with version {attrs['version']} is not supported" in str(error)
    return False


def portable_ops() -> str:
    """The ops of portable StableHLO, such as `tanh_v2`. No API lists them; the code names them."""
    names = set()
    for library in Path(tf.__file__).parent.glob("libtensorflow_cc.so*"):
        with library.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as code:
            names.update(re.findall(rb"vhlo\.(\w+_v[0-9]+)\0", code))
    return b" ".join(sorted(names)).decode()


if __name__ == "__main__":
    facts = {
        "version": tf.version.VERSION,
        "graph_version": tf.version.GRAPH_DEF_VERSION,
        "dtypes": sorted(number for number in types_pb2.DataType.values() if 0 < number < 100),
        "type_specs": sorted(struct_pb2.TypeSpecProto.TypeSpecClass.values()),
        **{name: imports(text) for name, text in TOLERANCES.items()},
        "ops": base64.b64encode(registered_ops()).decode(),
        "kernels": base64.b64encode(registered_kernels()).decode(),
        "modules": module_facts(),
    }
    print(json.dumps(facts))
