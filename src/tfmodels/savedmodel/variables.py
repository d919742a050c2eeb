"""`read_variables` and `list_variables`."""

from __future__ import annotations

import errno
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, Field

from tfmodels.checks.values.dtypes import dtype_name
from tfmodels.diagnostics.wording import count
from tfmodels.savedmodel.checkpoint.index import Checkpoint, read_index
from tfmodels.savedmodel.checkpoint.table import is_table
from tfmodels.savedmodel.checkpoint.values import read_array
from tfmodels.savedmodel.folder import Folder
from tfmodels.savedmodel.layout import find_checkpoint, is_shard, served
from tfmodels.storage import Location, PathLike

if TYPE_CHECKING:
    from numpy.typing import NDArray


class VariableInfo(BaseModel):
    """One entry of a checkpoint. A partitioned variable is one entry."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    name: str = Field(description="The checkpoint key.")
    dtype: str = Field(description="The name of the dtype, such as DT_FLOAT.")
    shape: list[int]
    size: int = Field(description="The bytes that it takes in the shards.")


class _Variables(Mapping[str, "NDArray[Any]"]):
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint

    def __getitem__(self, name: str) -> NDArray[Any]:
        return read_array(self._checkpoint, name)

    def __contains__(self, name: object) -> bool:
        return name in self._checkpoint.variables

    def __iter__(self) -> Iterator[str]:
        return iter(self._checkpoint.variables)

    def __len__(self) -> int:
        return len(self._checkpoint.variables)

    def __repr__(self) -> str:
        return f"<{count(len(self), 'variable')} in {self._checkpoint.folder.path}>"


def read_variables(path: PathLike) -> Mapping[str, NDArray[Any]]:
    """A checkpoint's variables as arrays, each read anew whenever it is looked up.

    Args:
        path: The path or URL of a SavedModel's folder or archive, or of a checkpoint's prefix or
            .index file. A training folder or a folder of numbered versions stands for its latest.

    Returns:
        A mapping from checkpoint key to array, with dtypes as in `to_numpy`. A lookup raises
        `DecodeError` for a damaged or missing shard, and `TypeError` for a `DT_VARIANT` entry.

    Raises:
        DecodeError: If the index is damaged.
        OSError: If there is no checkpoint, or it cannot be read.
    """
    return _Variables(open_checkpoint(served(path)))


def list_variables(path: PathLike) -> list[VariableInfo]:
    """What a checkpoint holds, by its index alone. It needs no NumPy.

    Args:
        path: As for `read_variables`.

    Returns:
        The entries in the order of their names.

    Raises:
        DecodeError: If the index is damaged.
        OSError: If there is no checkpoint, or it cannot be read.
    """
    return variables_of(open_checkpoint(served(path)))


def variables_of(checkpoint: Checkpoint) -> list[VariableInfo]:
    return [
        VariableInfo(
            name=name, dtype=dtype_name(dtype), shape=shape, size=sum(part.size for part in parts)
        )
        for name, (dtype, shape, parts) in checkpoint.variables.items()
    ]


def open_checkpoint(path: Location) -> Checkpoint:
    found = find_checkpoint(path)
    if not found and (is_shard(path) or (path.is_file() and is_table(path))):
        found = path.parent, path.name, path.name  # `read_index` says what it is instead.
    if not found:
        problem = "no checkpoint is here; give a SavedModel's folder or a checkpoint's prefix"
        raise path.error(errno.ENOENT, problem)
    place, prefix, main_file = found
    folder = Folder(place.absolute(), main_file)
    with folder.decode_errors():
        return read_index(folder, prefix)
