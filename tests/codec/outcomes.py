"""What the engine makes of seeded inputs, sound and damaged.

Run as a program, it ignores the compiled modules and pickles the interpreted engine's outcomes.
"""

import functools
import pickle
import random
import struct
import sys
import warnings
from importlib.machinery import FileFinder, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path

FORMATS = ("binary", "json", "text")
_TYPES = (
    "tensorflow.GraphDef", "tensorflow.TensorProto", "tensorflow.Example", "tensorflow.ConfigProto",
    "tensorflow.eager.QueueItem", "xla.AutotuningLog", "org.nd4j.ir.ArgDescriptor",
    "google.protobuf.Struct",
)  # fmt: skip
_PIECES = [bytes([byte]) for byte in b"\0\xff\x80-0e.\"'\\{]# "]
_STRAYS = (None, True, -1, 2**31, 2**64, 1.0, 1e39, "1", "\ud800", b"1", bytearray(b"1"), [], {})


def damaged(data, rng):
    at = rng.randrange(len(data) + 1)
    piece = rng.choice([b"", rng.choice(_PIECES), rng.randbytes(1), data[at // 2 : at]])
    return data[:at] + piece + data[at + rng.choice([0, 1, 1, 3, len(data)]) :]


def written(message):
    import tfmodels

    outputs = []
    for format in FORMATS:
        try:
            outputs.append(tfmodels.dumps(message, format))
        except tfmodels.EncodeError as error:
            outputs.append(error.findings)
    return outputs


def read(data, model, format):
    import tfmodels

    report = tfmodels.validate(data, model, format=format, checks=False)
    return report.findings, report.valid and written(tfmodels.loads(data, model, format=format))


def floats(rng):
    """Random bit patterns, everyday values, and the neighbours of each power of two and of ten."""
    edges = [2.0**n for n in range(-149, 128)] + [10.0**n for n in range(-45, 39)]
    bits = [struct.unpack("<i", struct.pack("<f", edge))[0] for edge in edges]
    bits = [each + step for each in bits for step in (-1, 0, 1)]
    values = struct.unpack(
        f"<{len(bits) + 5000}f", struct.pack(f"<{len(bits)}i", *bits) + rng.randbytes(20_000)
    )
    return [*values, *(rng.gauss() * 10.0 ** rng.randrange(-5, 17) for _ in range(20_000))]


def outcomes(seed):
    import tfmodels
    from tests.codec.legacy import ORDER, order_type
    from tests.random_messages import random_message

    rng = random.Random(seed)
    samples = [tfmodels.loads(ORDER, order_type())] * 8 + [
        tfmodels.model_for(name).parse(
            random_message(name, rng).SerializeToString(deterministic=True)
        )
        for name in _TYPES * 3
    ]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", tfmodels.DataLossWarning)
        for message in samples:
            for format, data in zip(FORMATS, written(message), strict=True):
                for each in [data, *(damaged(data, rng) for _ in range(20))]:
                    yield (format, each), read(each, type(message), format)
        numbers = floats(rng)
        for field in ("float_val", "double_val"):
            for format, data in zip(
                FORMATS, written(tfmodels.TensorProto(**{field: numbers})), strict=True
            ):
                yield (format, field), read(data, tfmodels.TensorProto, format)
        for name in ("history", "parts", *"abcdefghijklm", "spares", "n"):
            for stray in _STRAYS:
                order = order_type()()
                held = getattr(order, name)
                held.append(stray) if isinstance(held, list) else held.update({"k": stray})
                yield (name, repr(stray)), written(order)


def _source_only(package, path):
    if not Path(path).is_relative_to(package):
        raise ImportError
    return FileFinder(path, (SourceFileLoader, [".py"]))


if __name__ == "__main__":
    package = Path(find_spec("tfmodels").origin).parent
    sys.path_hooks.insert(0, functools.partial(_source_only, package))
    import tfmodels

    pickle.dump((tfmodels.engine(), list(outcomes(sys.argv[1]))), sys.stdout.buffer)
