"""A stored variable as strings or as an array."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any

from tfmodels.checks.values.dtypes import DTYPES
from tfmodels.diagnostics.wording import excerpt
from tfmodels.proto.tensorflow import DataType
from tfmodels.savedmodel.checkpoint.index import Checkpoint, Part
from tfmodels.savedmodel.checkpoint.shards import PartReader, require_bytes
from tfmodels.savedmodel.checkpoint.slices import covers, whole
from tfmodels.savedmodel.folder import Unreadable, finding_in
from tfmodels.tensors import array_type_of

if TYPE_CHECKING:
    from numpy.typing import NDArray


def read_strings(checkpoint: Checkpoint, part: Part) -> list[bytes]:
    """Raises `Unreadable`."""
    with checkpoint.folder.open(part.shard, part.size) as stream:
        reader = PartReader(stream, part, checkpoint.is_big_endian, keeps_lengths=True)
        joined = b"".join(reader.pieces())
    return [joined[start:end] for start, end in pairwise(accumulate(reader.lengths, initial=0))]


def read_pieces(checkpoint: Checkpoint, name: str) -> Iterator[bytes]:
    """The bytes of a variable's values, part after part. Raises `DecodeError`."""
    with checkpoint.folder.decode_errors():
        for part in checkpoint.variables[name].parts:
            with checkpoint.folder.open(part.shard, part.size) as stream:
                yield from PartReader(stream, part, checkpoint.is_big_endian).pieces()


def read_array(checkpoint: Checkpoint, name: str) -> NDArray[Any]:
    """The variable, with its parts joined. Raises `DecodeError`, and `TypeError` for a variant."""
    with checkpoint.folder.decode_errors():
        return _joined(checkpoint, name)


def _joined(checkpoint: Checkpoint, name: str) -> NDArray[Any]:
    variable = checkpoint.variables[name]
    array_type = array_type_of(DTYPES[variable.dtype])
    import numpy  # `array_type_of` has said how to install it.

    if not covers((part.region for part in variable.parts), whole(variable.shape)):
        problem = f"the checkpoint has only some parts of {excerpt(name)}"
        raise Unreadable(finding_in(checkpoint.file, "missing-variable", problem))
    for part in variable.parts:
        # Before anything is allocated, since an index can claim any size.
        with checkpoint.folder.open(part.shard, part.size) as stream:
            require_bytes(stream, part)
    array = numpy.zeros(variable.shape, array_type)
    if len(variable.parts) == 1:
        _fill(array, checkpoint, variable.parts[0])
        return array
    for part in variable.parts:
        values = numpy.zeros(part.shape, array_type)
        _fill(values, checkpoint, part)
        array[tuple(slice(dim.start, dim.stop) for dim in part.region)] = values
    return array


def _fill(array: NDArray[Any], checkpoint: Checkpoint, part: Part) -> None:
    flat = array.reshape(-1)
    if part.dtype == DataType.DT_STRING:
        flat[:] = read_strings(checkpoint, part)
        return
    raw, position = memoryview(flat.view("u1").data), 0
    with checkpoint.folder.open(part.shard, part.size) as stream:
        for piece in PartReader(stream, part, checkpoint.is_big_endian).pieces():
            raw[position : position + len(piece)] = piece
            position += len(piece)
    if checkpoint.is_big_endian != (sys.byteorder == "big"):
        dtype = DTYPES[part.dtype]
        flat.view(f"u{dtype.size // dtype.numbers_per_element}").byteswap(inplace=True)
