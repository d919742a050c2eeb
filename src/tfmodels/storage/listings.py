"""The members of a tar or a zip file, as they are stored."""

import errno
import io
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any, NamedTuple, cast

from tfmodels.storage.gzip_file import SeekableGzip

# The libraries read headers whole, however long these claim to be. So they get an allowance.
_TAR_HEADER_BYTES, _ZIP_HEADER_BYTES, _SPARE_HEADER_BYTES = 2048, 512, 1 << 17
# What may follow a tar file's last member: zeros, up to the end of a tape's record.
_MOST_PADDING = 1 << 24


class Listed(NamedTuple):
    """`kind` is "file", "folder", or else words for what the member is."""

    name: str
    kind: str
    size: int
    open: Callable[[], Any]


class TooManyHeaders(Exception):
    """The list of members is longer than the most members could need."""


class _Allowance:
    def __init__(self, stream: IO[bytes], size: int) -> None:
        self._stream = stream
        self.left: float = size
        self.seek, self.tell, self.seekable = stream.seek, stream.tell, stream.seekable

    def read(self, size: int = -1) -> bytes:
        self.left -= max(size, 0)
        if self.left < 0:
            raise TooManyHeaders
        return self._stream.read(size)


def tar_members(stream: IO[bytes], most_members: int, *, is_packed: bool) -> Iterator[Listed]:
    """A packed file is read to its end, which proves gzip's checksum."""
    if is_packed:
        stream = io.BufferedReader(SeekableGzip(stream))
    allowance = _Allowance(stream, most_members * _TAR_HEADER_BYTES + _SPARE_HEADER_BYTES)
    archive = tarfile.TarFile(fileobj=cast(Any, allowance), encoding="utf-8", errors="replace")
    for each in archive:
        if each.size < 0:
            raise tarfile.ReadError("a member has a negative size")
        is_link = each.issym() or each.islnk()
        other = "a link" if is_link else "a pipe or a device"
        kind = "file" if each.isreg() else "folder" if each.isdir() else other
        yield Listed(each.name, kind, each.size, partial(archive.extractfile, each))
    allowance.left = float("inf")
    # tarfile takes a damaged or missing header for the end of the archive.
    stream.seek(archive.offset)
    rest = stream.read(_MOST_PADDING + 1)
    if len(rest) < tarfile.BLOCKSIZE:
        raise EOFError("it is cut short")
    if rest.strip(b"\0") or len(rest) > _MOST_PADDING:
        raise tarfile.ReadError(f"what follows byte {archive.offset:,} is no member")


def zip_members(stream: IO[bytes], most_members: int) -> Iterator[Listed]:
    allowance = _Allowance(stream, most_members * _ZIP_HEADER_BYTES + _SPARE_HEADER_BYTES)
    try:
        archive = zipfile.ZipFile(cast(Any, allowance))
    except zipfile.BadZipFile as error:
        # zipfile takes any error of the storage for a file that is no zip.
        if isinstance(cause := error.__context__, OSError) and cause.errno != errno.EINVAL:
            raise cause from None
        raise EOFError("its list of members is damaged, or it is cut short") from None
    allowance.left = float("inf")
    for each in archive.infolist():
        # Windows PowerShell writes backslashes, which unzip takes for slashes.
        name = each.orig_filename.replace("\\", "/")
        if each.header_offset < 0:
            raise zipfile.BadZipFile("a member lies before the start of the file")
        yield Listed(name, _zip_kind(each, name), each.file_size, partial(archive.open, each))


def _zip_kind(member: zipfile.ZipInfo, name: str) -> str:
    if stat.S_ISLNK(member.external_attr >> 16):
        return "a link"
    if name.endswith("/"):
        return "folder"
    if member.flag_bits & 1:
        return "encrypted"
    # zipfile puts no bound on what the other methods unpack at once.
    is_usual = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    return "file" if is_usual else "compressed with another method than deflate"
