"""Where bytes lie: on a disk, behind an fsspec URL or in an archive.

This is the only layer that lists and opens what a user names. It answers "not there" only when
that is so, and raises `OSError` when it cannot tell.
"""

import errno
import os
import re
from pathlib import Path
from typing import TypeAlias

from tfmodels.storage.disk import OnDisk
from tfmodels.storage.location import Location
from tfmodels.storage.streams import size_left, size_of

__all__ = ["Location", "PathLike", "is_url", "locate", "size_left", "size_of"]

PathLike: TypeAlias = str | os.PathLike[str]


def is_url(path: object) -> bool:
    return isinstance(path, str) and re.match(r"(?:\w+::)*[A-Za-z][\w+.-]+://", path) is not None


def locate(path: PathLike | Location) -> Location:
    """The place that a path or a URL names. Nothing is read yet.

    Raises:
        OSError: If the name is empty, or is a URL that no installed file system takes.
    """
    if isinstance(path, Location):
        return path
    name = os.fspath(path)
    if not name:  # `Path` would take it for the working folder.
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name)
    if is_url(name):
        from tfmodels.storage.remote import locate_url

        return locate_url(name)
    return OnDisk(Path(os.fsdecode(name)))
