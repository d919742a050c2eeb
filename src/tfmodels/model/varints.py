"""Base-128 varints, one at a time and in packed runs."""

import functools
from collections.abc import Sequence
from typing import Any

_UINT64 = (1 << 64) - 1
_ONE_BYTE = [bytes((number,)) for number in range(128)]


def encode_varint(number: int) -> bytes:
    if 0 <= number < 128:
        return _ONE_BYTE[number]
    if 0 < number < 1 << 14:
        return bytes((number & 127 | 128, number >> 7))
    number &= _UINT64
    groups = bytearray()
    while number > 127:
        groups.append(number & 127 | 128)
        number >>= 7
    groups.append(number)
    return bytes(groups)


def decode_varint(data: bytes, position: int, end: int) -> tuple[int, int]:
    """The number and the position after it. Raises `ValueError`."""
    number = shift = 0
    while position < end:
        byte = data[position]
        position += 1
        number |= (byte & 127) << shift
        if byte < 128:
            return number & _UINT64, position
        shift += 7
        if shift == 70:
            raise ValueError("a varint is longer than 10 bytes")
    raise ValueError("the data ends in the middle of a field")


def decode_long_run(type_name: str, run: bytes) -> list[Any]:
    """The numbers of a packed run. Raises `ValueError`."""
    from google.protobuf.message import DecodeError

    try:
        holder = _run_holder(type_name).FromString(b"\n" + encode_varint(len(run)) + run)
    except DecodeError:
        raise ValueError("the list of numbers is damaged") from None
    return list(holder.values)


def encode_long_run(type_name: str, numbers: Sequence[int]) -> bytes:
    """A packed run, with its length in front."""
    tagged: bytes = _run_holder(type_name)(values=numbers).SerializeToString()
    return tagged[1:]


@functools.cache
def _run_holder(type_name: str) -> Any:
    """A Google message class whose field 1 is a packed list of this type."""
    from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

    file = descriptor_pb2.FileDescriptorProto(name="run.proto", syntax="proto3")
    field = file.message_type.add(name="Run").field.add(name="values", number=1)
    field.label = field.LABEL_REPEATED
    field.type = field.Type.Value(f"TYPE_{type_name.upper()}")
    pool = descriptor_pool.DescriptorPool()  # Private, so that TensorFlow's is left alone.
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Run"))
