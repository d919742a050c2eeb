"""What two folders hold beside their main files: variables and assets."""

import hashlib
import math
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from tfmodels.checks.values.dtypes import DTYPES, dtype_name
from tfmodels.comparison.changes import Changes, change, changed
from tfmodels.comparison.values import NEEDS_NUMPY, Tally, fits_an_array
from tfmodels.diagnostics.wording import count
from tfmodels.savedmodel.checkpoint.index import Checkpoint, Variable
from tfmodels.savedmodel.checkpoint.values import read_array, read_pieces
from tfmodels.savedmodel.folder import Folder, size_of
from tfmodels.storage import Location
from tfmodels.tensors import array_type_of

_ASSET_FOLDERS = ("assets", "assets.extra")


def variable_changes(old: Checkpoint | None, new: Checkpoint | None) -> Changes:
    """Raises `DecodeError`."""
    before, after = (each.variables if each else {} for each in (old, new))
    for name in sorted(before | after):
        path = (None, "variables", name)
        if not new or name not in after:
            yield change("removed", path, _shown(before[name]))
        elif not old or name not in before:
            yield change("added", path, _shown(after[name]))
        elif (before[name].dtype, before[name].shape) != (after[name].dtype, after[name].shape):
            yield changed(path, _shown(before[name]), _shown(after[name]))
        elif difference := _difference(old, new, name):
            yield change("changed", path, f"{_shown(before[name])}: {difference}")


def _shown(variable: Variable) -> str:
    return f"{dtype_name(variable.dtype)} {variable.shape}"


def _difference(old: Checkpoint, new: Checkpoint, name: str) -> str | None:
    """Numbers that are stored alike are streamed. The rest is read whole."""
    before, after = old.variables[name], new.variables[name]
    dtype, tally = DTYPES[before.dtype], Tally(math.prod(before.shape))
    is_alike = [part.region for part in before.parts] == [part.region for part in after.parts]
    pieces = zip_longest(read_pieces(old, name), read_pieces(new, name))
    if not fits_an_array(dtype):
        checksums = [[part.checksum for part in each.parts] for each in (before, after)]
        if not is_alike:
            return NEEDS_NUMPY
        # Reading a piece proves the checksum, which covers the lengths of strings too.
        is_equal = all(one == other for one, other in pieces) and checksums[0] == checksums[1]
        return None if is_equal else "the values changed"
    if is_alike and dtype.size and not (old.is_big_endian or new.is_big_endian):
        import numpy

        array_type = array_type_of(dtype)
        for one, other in pieces:
            if one != other:
                tally.add(numpy.frombuffer(one, array_type), numpy.frombuffer(other, array_type))
    else:
        tally.add(read_array(old, name), read_array(new, name))
    return tally.summary()


def asset_changes(old: Folder, new: Folder) -> Changes:
    """Raises `DecodeError`."""
    before, after = dict(_assets(old)), dict(_assets(new))
    for name in sorted(before | after):
        path = (None, *name.split("/"))
        if name not in after:
            yield change("removed", path, before[name].shown)
        elif name not in before:
            yield change("added", path, after[name].shown)
        elif before[name].shown != after[name].shown:
            yield changed(path, before[name].shown, after[name].shown)
        elif before[name] != after[name]:
            yield change("changed", path, f"{before[name].shown}, with other content")


class _Asset(NamedTuple):
    shown: str
    digest: bytes


def _assets(folder: Folder) -> Iterator[tuple[str, _Asset]]:
    with folder.decode_errors():
        for top in filter(folder.has, _ASSET_FOLDERS):
            for name in _files_below(folder, top, set()):
                with folder.open(name) as stream:
                    digest = hashlib.sha256()
                    while piece := stream.read(1 << 20):
                        digest.update(piece)
                    yield name, _Asset(count(size_of(stream), "byte"), digest.digest())


def _files_below(folder: Folder, name: str, seen: set[Location]) -> Iterator[str]:
    """Links can join folders in a circle, so each folder is listed once."""
    real = folder.locate(name)
    if not real.is_dir():
        yield name
    elif real not in seen:
        seen.add(real)
        for child in real.names():
            yield from _files_below(folder, f"{name}/{child}", seen)
