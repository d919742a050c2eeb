"""What a path is: a SavedModel, numbered versions of one, or checkpoints."""

from __future__ import annotations

import errno
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from tfmodels.io.inputs import Input
from tfmodels.io.places import MAIN_FORMATS as MAIN_FORMATS
from tfmodels.io.places import entered
from tfmodels.io.places import main_file as main_file
from tfmodels.io.places import version_number as version_number
from tfmodels.savedmodel.checkpoint.index import INDEX_SUFFIX, PART_OF_CHECKPOINT
from tfmodels.savedmodel.checkpoint.table import is_table
from tfmodels.savedmodel.folder import leaves_folder
from tfmodels.storage import Location, PathLike, is_url, locate

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import CheckpointState

VARIABLES = "variables/variables"
KERAS_METADATA = "keras_metadata.pb"
FINGERPRINT = "fingerprint.pb"
_SUBFOLDERS = ("assets", "assets.extra", "debug", "variables")
_PARTS = frozenset({*MAIN_FORMATS, KERAS_METADATA, FINGERPRINT, *_SUBFOLDERS})
# Names the latest checkpoint in a training folder.
STATE_FILE = "checkpoint"
FILE_AS_VERSION = "Serving takes this file for a version, by its name, and cannot load it"


def versions(folder: Location) -> list[Location]:
    """What Serving takes for versions, oldest first, if any is a model. It goes by names alone."""
    if not folder.is_dir() or main_file(folder):
        return []
    numbers = ((version_number(name), name) for name in folder.names())
    numbered = [folder / name for _, name in sorted(one for one in numbers if one[0] is not None)]
    return numbered if any(path.is_dir() and main_file(path) for path in numbered) else []


def served(path: PathLike | Location) -> Location:
    """The place of a path, a URL or an archive's model. Of numbered versions, the highest."""
    place = entered(path)
    if not (numbered := versions(place)):
        return place
    if numbered[-1].is_file():
        raise numbered[-1].error(errno.ENOTDIR, FILE_AS_VERSION)
    return numbered[-1]


def latest_version(path: PathLike) -> Path | str:
    """The version that Serving would load from a folder of numbered versions.

    Args:
        path: Any path or URL.

    Returns:
        The entry with the highest number, or the path itself if it holds no such versions. As in
        Serving, a plain file counts, and a number past 64 bits does not. It is a `Path`, or a
        `str` for a URL.

    Raises:
        OSError: If the path is empty, or the folder cannot be listed.
    """
    place = locate(path)
    return (versions(place) or [place])[-1].for_users()


def enclosing_model(path: PathLike) -> Path | str | None:
    """The SavedModel that a file is a part of.

    Args:
        path: Any file, such as `export/1/variables/variables.index`.

    Returns:
        The model's folder, or None if TensorFlow keeps no file of a model in that place.
    """
    part = locate(path)
    for folder in part.parents():
        if part.name in _PARTS and main_file(folder):
            return folder.for_users()
        part = folder
    return None


def prefixes_in(folder: Location) -> list[str]:
    """The checkpoints in a folder."""
    names = folder.names()
    return [name.removesuffix(INDEX_SUFFIX) for name in names if name.endswith(INDEX_SUFFIX)]


def bare_prefix(path: Location) -> Location | None:
    """The prefix, if the path is that of one checkpoint or of its index."""
    if not path.exists():
        return path if (path.parent / (path.name + INDEX_SUFFIX)).exists() else None
    stem = path.name.removesuffix(INDEX_SUFFIX)
    if stem in ("", path.name) or not path.is_file():
        return None
    # A damaged index is known by its shards.
    is_index = is_table(path) or any(n.startswith(f"{stem}.data-") for n in path.parent.names())
    return path.parent / stem if is_index else None


def is_shard(path: Location) -> bool:
    found = PART_OF_CHECKPOINT.fullmatch(path.name)
    return bool(found and found["shard"]) and path.is_file()


def named_prefix(state: CheckpointState) -> str:
    """The latest checkpoint. TensorFlow 1 wrote absolute paths, of which only the name is used."""
    name = state.model_checkpoint_path
    return PureWindowsPath(name).name if leaves_folder(name) or is_url(name) else name


def find_checkpoint(path: Location) -> tuple[Location, str, str] | None:
    """The folder, the prefix in it, and the folder's main file.

    Raises:
        DecodeError: If a folder's `checkpoint` file cannot be read.
    """
    if prefix := bare_prefix(path):
        return prefix.parent, prefix.name, prefix.name + INDEX_SUFFIX
    if not path.is_dir():
        return None
    if main := main_file(path):
        return (path, VARIABLES, main) if (path / (VARIABLES + INDEX_SUFFIX)).exists() else None
    if (path / STATE_FILE).is_file():
        from tfmodels.proto.tensorflow import CheckpointState

        with Input.open(path / STATE_FILE, CheckpointState) as state:
            return path, named_prefix(state.only_message()), STATE_FILE
    prefixes = prefixes_in(path)
    return (path, prefixes[0], prefixes[0] + INDEX_SUFFIX) if len(prefixes) == 1 else None
