"""Telling an archive by its first bytes. This is asked of every file, so it imports little."""

import contextlib
import zlib
from typing import Literal, TypeAlias

ArchiveKind: TypeAlias = Literal["tar", "tar.gz", "zip"]

HEAD_SIZE = 4096
_BLOCK = 512


def archive_kind(head: bytes) -> ArchiveKind | None:
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06\0\0")):
        return "zip"
    if head.startswith(b"\x1f\x8b\x08"):
        with contextlib.suppress(zlib.error):
            inflater = zlib.decompressobj(16 + zlib.MAX_WBITS)
            return "tar.gz" if _is_tar(inflater.decompress(head[:HEAD_SIZE], _BLOCK)) else None
    return "tar" if _is_tar(head) else None


def _is_tar(head: bytes) -> bool:
    if head[257:262] != b"ustar":
        return False
    import tarfile

    try:  # This proves the header's checksum, since a message could hold "ustar" there too.
        tarfile.TarInfo.frombuf(head[:_BLOCK], "utf-8", "replace")
    except tarfile.HeaderError:
        return False
    return True
