"""The account of the memory that bodies and answers take in the server process."""

import asyncio
import contextlib

from fastapi import Response
from starlette.types import Receive, Scope, Send

from tfmodels_api.problems import over_limit, unavailable
from tfmodels_api.settings import MIB, Settings

SMALL_BYTES = 256 * 1024
# What small requests may add when large ones have taken all.
_RESERVE = 32 * MIB


class Buffer:
    def __init__(self, settings: Settings) -> None:
        self.used = 0
        # Bodies leave half free, or a long queue would leave finished work no room for its answer.
        self.for_bodies = max(settings.max_buffer_bytes // 2, settings.max_body_bytes)
        self.for_answers = max(settings.max_buffer_bytes, self.for_bodies)


class Share:
    """What one request holds of the buffer: first its body, then its answer."""

    def __init__(self, buffer: Buffer) -> None:
        self._buffer, self._size = buffer, 0

    def hold(self, size: int, *, is_answer: bool = False) -> None:
        ceiling = self._buffer.for_answers if is_answer else self._buffer.for_bodies
        if is_answer and size > ceiling:
            detail = f"the answer is larger than the limit of {ceiling:,} bytes"
            raise over_limit("max_buffer_bytes", detail)
        used = self._buffer.used - self._size + size
        if size and used > (ceiling if size > SMALL_BYTES else self._buffer.for_answers + _RESERVE):
            raise unavailable("the service is busy: other requests fill the buffer")
        self._buffer.used, self._size = used, size


class LargeResponse(Response):
    """Sent piece by piece, so that it is never copied whole, and then taken off the account."""

    def __init__(self, whole: Response, share: Share, seconds: float) -> None:
        super().__init__(whole.body, headers=whole.headers)
        self._share, self._seconds = share, seconds

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(self._seconds):
                    for offset in range(0, len(self.body), SMALL_BYTES):
                        piece = self.body[offset : offset + SMALL_BYTES]
                        await send({"type": "http.response.body", "body": piece, "more_body": True})
                        await asyncio.sleep(0)
                    await send({"type": "http.response.body"})
        finally:
            self.body = b""
            self._share.hold(0)
