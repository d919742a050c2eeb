"""Ways to change a tensor. Many leave it legal, which is how false alarms are found."""

from collections.abc import Callable
from random import Random
from typing import Any

from tfmodels.proto.tensorflow import DataType, TensorProto, TensorShapeProto, TensorShapeProtoDim

_TYPED_VALUES: dict[str, list[Any]] = {
    "float_val": [0.5, -0.0, float("inf")],
    "double_val": [0.1, -2.0],
    "int_val": [0, 1, -1, 7, 8, 300, -70000],
    "int64_val": [1, -(2**63)],
    "uint32_val": [1, 2**32 - 1],
    "uint64_val": [1, 2**64 - 1],
    "half_val": [15360, -1, 80896],
    "bool_val": [True, False],
    "string_val": [b"", b"\xff"],
    "scomplex_val": [1.0, -2.5],
    "dcomplex_val": [1.0, -2.5],
    "float8_val": [0, 60, 255],
}


def random_dtype(random: Random) -> DataType:
    common = [1, 1, 2, 3, 3, 7, 9, 10, 19]
    return DataType(random.choice([*common, random.randint(1, 33), 0, 101, 77]))


def change_shape(shape: TensorShapeProto, random: Random) -> None:
    match random.randrange(7):
        case 0:
            shape.unknown_rank = True
        case 1:
            shape.dim = shape.dim[1:]
        case 2:
            shape.dim += [TensorShapeProtoDim(size=1)] * random.choice([1, 1, 251, 252, 253, 260])
        case 3:
            sizes = random.choice([[2**62, 8], [0, 2**62, 8], [2**62, 8, 0], [-1, 2**62, 8]])
            shape.dim = [TensorShapeProtoDim(size=size) for size in sizes]
        case _ if shape.dim:
            random.choice(shape.dim).size = random.choice([-2, -1, 0, 1, 2, 3, 7])
        case _:
            shape.dim = [TensorShapeProtoDim(size=random.choice([-2, -1, 0, 1, 2]))]


def retype(tensor: TensorProto, random: Random) -> None:
    tensor.dtype = random.choice([random_dtype(random), DataType(random.randint(1, 33))])


def reshape(tensor: TensorProto, random: Random) -> None:
    tensor.tensor_shape = tensor.tensor_shape or TensorShapeProto()
    change_shape(tensor.tensor_shape, random)


def change_content(tensor: TensorProto, random: Random) -> None:
    content = tensor.tensor_content
    noise = random.randbytes(random.choice([1, 1, 2, 4, 6]))
    start = random.randrange(min(len(content), 8) or 1)
    overwritten = content[:start] + noise + content[start + len(noise) :]
    tensor.tensor_content = random.choice([content[:-1], content + noise, overwritten, b""])


def change_values(tensor: TensorProto, random: Random) -> None:
    used = [field for field in _TYPED_VALUES if getattr(tensor, field)]
    field = random.choice(used if used and random.random() < 0.8 else list(_TYPED_VALUES))
    values = random.choices(_TYPED_VALUES[field], k=random.choice([0, 1, 2, 3, 6, 7, 13]))
    setattr(tensor, field, bytes(values) if field == "float8_val" else values)


TENSOR_MUTATIONS: list[Callable[[TensorProto, Random], None]] = [
    retype,
    reshape,
    change_content,
    change_values,
]
