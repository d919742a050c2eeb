"""The members of a tar or a zip file, as they are stored."""

import contextlib
import errno
import io
import stat
import struct
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import IO, Any, NamedTuple, cast

from tfmodels.storage.gzip_file import SeekableGzip

# The libraries read headers whole, however long these claim to be. So they get an allowance.
_TAR_HEADER_BYTES, _ZIP_HEADER_BYTES, _SPARE_HEADER_BYTES = 2048, 512, 1 << 17
# Limits on one member's headers, and on the global ones, which tarfile copies into each member.
_MOST_OWN_HEADER_BYTES, _MOST_GLOBAL_HEADER_BYTES = 1 << 20, 1 << 10
# The holes of sparse files take no room in an archive, but reading them takes time and memory.
_MOST_HOLE_BYTES = 1 << 26
_UTF8_FLAG, _ZIP_SIZES_OFFSET = 1 << 11, 26
# How many members of a zip keep their bookmarks. Those of one member may take 40 MB.
_MOST_BOOKMARKED = 3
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
        self.last_read = b""
        self.seek, self.tell, self.seekable = stream.seek, stream.tell, stream.seekable

    def read(self, size: int = -1) -> bytes:
        self.left -= max(size, 0)
        if self.left < 0:
            raise TooManyHeaders
        self.last_read = self._stream.read(size)
        return self.last_read


def tar_members(stream: IO[bytes], most_members: int, *, is_packed: bool) -> Iterator[Listed]:
    """A packed file is read to its end, which proves gzip's checksum."""
    if is_packed:
        stream = io.BufferedReader(SeekableGzip(stream))
    header_bytes_left = most_members * _TAR_HEADER_BYTES + _SPARE_HEADER_BYTES
    granted, holes = min(header_bytes_left, _MOST_OWN_HEADER_BYTES), 0
    allowance = _Allowance(stream, granted)
    archive = tarfile.TarFile(fileobj=cast(Any, allowance), encoding="utf-8", errors="replace")
    for each in archive:
        if each.size < 0:
            raise tarfile.ReadError("a member has a negative size")
        if len(str(archive.pax_headers)) > _MOST_GLOBAL_HEADER_BYTES:
            raise TooManyHeaders
        header_bytes_left -= granted - int(allowance.left)
        allowance.left = granted = min(header_bytes_left, _MOST_OWN_HEADER_BYTES)
        is_ambiguous = each.isreg() and _is_ambiguous(each, allowance.last_read)
        each.pax_headers = {}
        is_link = each.issym() or each.islnk()
        other = "a link" if is_link else "neither a file nor a folder"
        kind = "file" if each.isreg() else "folder" if each.isdir() else other
        if each.sparse is not None:
            holes += _hole_bytes(each, archive.offset - each.offset_data)
            kind = "a sparse file with large holes" if holes > _MOST_HOLE_BYTES else kind
        if is_ambiguous:
            kind = "named so that tools unpack it differently"
        yield Listed(each.name, kind, each.size, partial(archive.extractfile, each))
    allowance.left = float("inf")
    # tarfile takes a damaged or missing header for the end of the archive.
    stream.seek(archive.offset)
    rest = stream.read(_MOST_PADDING + 1)
    if len(rest) < tarfile.BLOCKSIZE:
        raise EOFError("it is cut short")
    if rest.strip(b"\0") or len(rest) > _MOST_PADDING:
        raise tarfile.ReadError(f"what follows byte {archive.offset:,} is no member")


def _is_ambiguous(file: tarfile.TarInfo, header: bytes) -> bool:
    """Whether GNU tar and tarfile would unpack different files."""
    # GNU tar takes such a file for a folder, and its content for more members.
    has_slash = file.pax_headers.get("path", file.name).endswith("/")
    # tarfile reads the name's prefix even where an older format keeps something else.
    has_false_prefix = header[257:263] != b"ustar\0" and any(header[345:346])
    return has_slash or (has_false_prefix and file.sparse is None)


def _hole_bytes(member: tarfile.TarInfo, stored_size: int) -> int:
    """tarfile trusts a sparse file's map, which could have it read other members' bytes."""
    end = filled = 0
    is_sound = True
    for start, size in cast(list[tuple[int, int]], member.sparse):
        if size:
            is_sound &= end <= start and size > 0
            end, filled = start + size, filled + size
    if not (is_sound and end <= member.size and 0 <= stored_size - filled < tarfile.BLOCKSIZE):
        raise tarfile.ReadError("the map of a sparse file is damaged")
    return member.size - filled


class _Deflated:
    """A zip's member. For a step back, and for each new stream, zipfile unpacks it from its start.

    So zipfile serves only a reader that starts at the top and goes forward, and proves the checksum
    for it. Other readers share one stream with bookmarks.
    """

    def __init__(self, stream: IO[bytes], bookmarked: Callable[[], SeekableGzip]) -> None:
        self._stream, self._bookmarked, self._position = stream, bookmarked, 0
        self.close = stream.close

    def seek(self, position: int) -> None:
        self._position = position

    def read(self, size: int) -> bytes:
        reached = self._stream.tell()
        is_onward = self._position == reached or 0 < reached < self._position
        stream = self._stream if is_onward else self._bookmarked()
        stream.seek(self._position)
        piece = stream.read(size)
        self._position += len(piece)
        return piece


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

    @lru_cache(_MOST_BOOKMARKED)
    def bookmarked(member: zipfile.ZipInfo) -> SeekableGzip:
        # A member's own header ends with the sizes of its name and its extras, which follow it.
        stream.seek(member.header_offset + _ZIP_SIZES_OFFSET)
        stream.seek(sum(struct.unpack("<HH", stream.read(4))), io.SEEK_CUR)
        return SeekableGzip(stream, is_bare=True)

    def opened(member: zipfile.ZipInfo) -> IO[bytes] | _Deflated:
        if member.compress_type == zipfile.ZIP_STORED:
            return archive.open(member)
        return _Deflated(archive.open(member), partial(bookmarked, member))

    for each in archive.infolist():
        # Windows PowerShell writes backslashes, which unzip takes for slashes.
        name = each.orig_filename.replace("\\", "/")
        if not each.flag_bits & _UTF8_FLAG:  # macOS and `zip` may write UTF-8 without saying so.
            with contextlib.suppress(UnicodeError):
                name = name.encode("cp437").decode()
        if each.header_offset < 0:
            raise zipfile.BadZipFile("a member lies before the start of the file")
        yield Listed(name, _zip_kind(each, name), each.file_size, partial(opened, each))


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
