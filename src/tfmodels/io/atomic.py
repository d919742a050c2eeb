"""Replacing a file all at once, or not at all."""

import contextlib
import errno
import io
import os
import re
import shutil
import stat
from collections.abc import Iterable
from typing import IO

from tfmodels.formats.compression import Compression, packed
from tfmodels.recognition.formats import compression_of_name
from tfmodels.storage import is_url

_OWN_DESCRIPTORS = r"/dev/fd|/proc/{pid}(/task/[0-9]+)?/fd"
_MOST_LINKS = 40


def write_file(
    path: str | os.PathLike[str] | IO[bytes],
    chunks: Iterable[bytes],
    *,
    compression: Compression | None = None,
) -> None:
    """Write a file all at once or not at all: if `chunks` raises, an existing file is untouched.

    A replaced file keeps its mode and owner, and a symbolic link its target. A pipe, a device or
    an open descriptor such as /dev/stderr cannot be replaced, and is written as the chunks come.

    Args:
        path: The file. The suffix `.gz` means gzip, and `.zlib` or `.zz` zlib. Or an open binary
            stream, which is written as the chunks come and left open. Its name is not looked at,
            since it may be compressing already.
        chunks: The content, such as a `Conversion`.
        compression: "gzip" or "zlib", whatever the suffix.

    Raises:
        OSError: If the path is a folder, a read-only file or a URL, or cannot be written.
        TypeError: If the stream is one of text.
    """
    if compression not in (None, "gzip", "zlib"):
        raise ValueError("compression is 'gzip' or 'zlib'")
    if not isinstance(path, str | bytes | os.PathLike):
        _write_stream(path, packed(chunks, compression) if compression else chunks)
        return
    name = os.fspath(path)
    if is_url(name):
        problem = "a URL can only be read; write to a file, or to a stream from fsspec.open"
        raise OSError(errno.EROFS, problem, name)
    if compression := compression or compression_of_name(name):
        chunks = packed(chunks, compression)
    if _is_replaced(name):
        _replace(name, chunks)
        return
    # Opening a descriptor by its name would start the file behind it anew.
    descriptor = _own_descriptor(name)
    with open(name if descriptor is None else os.dup(descriptor), "wb") as stream:
        stream.writelines(chunks)


def _write_stream(stream: IO[bytes], chunks: Iterable[bytes]) -> None:
    if isinstance(stream, io.TextIOBase) or not hasattr(stream, "write"):
        raise TypeError(
            f"expected a path or a stream opened with 'wb', not {type(stream).__name__}"
        )
    for chunk in chunks:
        written = stream.write(chunk)
        while isinstance(stream, io.RawIOBase) and written < len(chunk):  # It may take only a part.
            written += stream.write(chunk[written:])


def _is_replaced(name: str) -> bool:
    """Whether the name is that of a plain file. Raises `OSError` for the name of a folder."""
    if os.path.basename(name) in ("", os.curdir, os.pardir) or os.path.isdir(name):
        problem = "this is the name of a folder; give that of a file"
        raise IsADirectoryError(errno.EISDIR, problem, name)
    return _own_descriptor(name) is None and (os.path.isfile(name) or not os.path.exists(name))


def _own_descriptor(name: str) -> int | None:
    """The open descriptor of this process that the name leads to, if any."""
    for _ in range(_MOST_LINKS):
        folder, base = os.path.split(name)
        pattern = _OWN_DESCRIPTORS.format(pid=os.getpid())
        if base.isdecimal() and re.fullmatch(pattern, os.path.realpath(folder)):
            return int(base)
        if not os.path.islink(name):
            return None
        name = os.path.join(folder, os.readlink(name))
    raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), name)


def _replace(name: str, chunks: Iterable[bytes]) -> None:
    old = _facts_of_writable(name)
    target = os.path.realpath(name)
    scratch = os.path.join(os.path.dirname(target), f".tfmodels-{os.urandom(8).hex()}.tmp")
    try:
        with open(scratch, "xb") as stream:
            if old:
                _keep_owner(stream.fileno(), old)
                shutil.copystat(target, scratch)
            stream.writelines(chunks)
            stream.flush()
            os.fsync(stream.fileno())
        os.utime(scratch)
        os.replace(scratch, target)
    except OSError as error:
        if error.filename == scratch:
            error.filename, error.filename2 = name, None
        raise
    finally:
        with contextlib.suppress(OSError):
            os.unlink(scratch)


def _facts_of_writable(name: str) -> os.stat_result | None:
    """None if there is no file yet. Renaming onto a file would not ask for its permission."""
    try:
        facts = os.stat(name)
    except FileNotFoundError:
        # `realpath` would turn missing/../keep into keep.
        if os.path.isdir(os.path.dirname(name) or os.curdir):
            return None
        raise
    is_marked_writable = facts.st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH)
    if not is_marked_writable or not os.access(name, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only", name)
    return facts


def _keep_owner(descriptor: int, old: os.stat_result) -> None:
    """Only root may give a file away; others may still keep its group."""
    if hasattr(os, "fchown"):
        for owner in ((-1, old.st_gid), (old.st_uid, -1)):
            with contextlib.suppress(OSError):
                os.fchown(descriptor, *owner)
