"""Telling an archive by its first bytes. This is asked of every file, so it imports little."""

import contextlib
import re
import zlib
from typing import Literal, TypeAlias

ArchiveKind: TypeAlias = Literal["tar", "tar.gz", "zip"]

HEAD_SIZE = 4096
_BLOCK = 512


def archive_kind(head: bytes) -> ArchiveKind | None:
    # A TFRecord file starts with a length of 8 bytes, which may spell "PK" too.
    has_member = head.startswith(b"PK\x03\x04") and any(head[4:8])
    if has_member or head.startswith(b"PK\x05\x06" + bytes(16)):
        return "zip"
    if head.startswith(b"\x1f\x8b\x08"):
        with contextlib.suppress(zlib.error):
            inflater = zlib.decompressobj(16 + zlib.MAX_WBITS)
            return "tar.gz" if _is_tar(inflater.decompress(head[:HEAD_SIZE], _BLOCK)) else None
    return "tar" if _is_tar(head) else None


def _is_tar(head: bytes) -> bool:
    # The oldest format has no "ustar", and shows only by its checksum's digits.
    if head[257:262] != b"ustar" and not re.fullmatch(rb"[ 0-7]{6}\0 ", head[148:156]):
        return False
    import tarfile

    try:  # This proves the header's checksum, since a message could hold "ustar" there too.
        tarfile.TarInfo.frombuf(head[:_BLOCK], "utf-8", "replace")
    except tarfile.HeaderError:
        return False
    return True
