"""Receiving a body within its bounds, which hold for the bytes as sent and as unpacked."""

import asyncio
import io
import zlib
from collections.abc import Iterator

from fastapi import Request

from tfmodels_api.buffers import SMALL_BYTES, Share
from tfmodels_api.problems import Problem, over_limit
from tfmodels_api.uploads import ENVELOPE_BYTES, Upload

_GZIP = 16 + zlib.MAX_WBITS


async def receive_body(request: Request, upload: Upload | None, share: Share, limit: int) -> bytes:
    """The body, or the upload's file. Raises `Problem` and `ClientDisconnect`."""
    outer_limit = limit + ENVELOPE_BYTES if upload else limit
    length = request.headers.get("content-length", "")
    if length.isdecimal() and int(length) > outer_limit:
        raise _too_large(limit)
    encoding = request.headers.get("content-encoding", "").strip().lower()
    if encoding not in ("", "identity", "gzip", "x-gzip"):
        raise Problem(415, "the only Content-Encoding is gzip", headers={"Accept-Encoding": "gzip"})
    gzip, received, unpacked = _Gunzip() if "gzip" in encoding else None, 0, 0
    with io.BytesIO() as body:
        async for chunk in request.stream():
            received += len(chunk)
            for plain in gzip.unpack(chunk) if gzip else (chunk,):
                unpacked += len(plain)
                for piece in upload.unpack(plain) if upload and plain else (plain,):
                    size = body.tell() + len(piece)
                    if size > limit or max(received, unpacked) > outer_limit:
                        raise _too_large(limit)
                    share.hold(size)
                    body.write(piece)
                    if gzip or upload:
                        await asyncio.sleep(0)
        if gzip and not gzip.inflater.eof:
            raise Problem(400, "the gzip stream of the body is cut short")
        if upload:
            upload.finish()
        return body.getvalue()


def _too_large(limit: int) -> Problem:
    return over_limit("max_body_bytes", f"the body is larger than the limit of {limit:,} bytes")


class _Gunzip:
    def __init__(self) -> None:
        self.inflater = zlib.decompressobj(_GZIP)

    def unpack(self, packed: bytes) -> Iterator[bytes]:
        """In small pieces: a chunk may unpack to a thousand times its size."""
        while packed:
            if self.inflater.eof:
                self.inflater = zlib.decompressobj(_GZIP)  # Files joined by `cat`.
            try:
                yield self.inflater.decompress(packed, SMALL_BYTES)
            except zlib.error:
                raise Problem(400, "the body is not the gzip that Content-Encoding says") from None
            packed = self.inflater.unused_data or self.inflater.unconsumed_tail
