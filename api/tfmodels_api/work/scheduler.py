"""Where a job runs. A body's size does not predict its cost, so a job is tried cheaply first.

A tiny job runs in the server process. Any other gets a brief turn in the quick worker, and if that
is not enough, starts again in the long one. So a cheap job waits only for others' brief turns.
"""

import asyncio
import contextlib
import dataclasses
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from time import monotonic, thread_time

from starlette.requests import ClientDisconnect

from tfmodels import Limits, Registry
from tfmodels_api.problems import over_limit, unavailable
from tfmodels_api.settings import MIB, Settings
from tfmodels_api.work.jobs import Job, Result, convert, validate, warm_up
from tfmodels_api.work.processes import Turn, Worker
from tfmodels_api.work.worker import Outcome, Setup

# Wording a finding can cost more than reading a whole tiny body.
_TINY_BYTES, _TINY_FINDINGS = 2048, 8
# The first bytes of gzip, zlib and zip. Such a body seldom stays tiny.
_PACKED = (b"\x1f", b"\x78", b"PK")
# Tiny jobs that take longer than this get a tenth of the server's time.
_SLOW_SECONDS, _SHARE_OF_TIME = 0.005, 0.1
_QUICK_BYTES, _QUICK_SECONDS, _QUICK_MEMORY = 4 * MIB, 0.1, 512 * MIB


class Scheduler:
    def __init__(self, settings: Settings, registry: Registry) -> None:
        self._settings, self._registry = settings, registry
        limits = Limits(
            messages=settings.max_messages,
            record_bytes=settings.max_body_bytes,
            depth=settings.max_depth,
            findings=settings.max_findings,
        )
        self._tiny_limits = dataclasses.replace(
            limits,
            messages=min(limits.messages, _TINY_BYTES),
            record_bytes=min(limits.record_bytes, _TINY_BYTES),
            findings=min(limits.findings, _TINY_FINDINGS),
        )
        self._rests_until = 0.0
        memory = settings.max_memory_bytes
        quick = Setup(registry, limits, min(memory, _QUICK_MEMORY), _QUICK_SECONDS, niceness=0)
        # The server watches the clock. The long worker's timer matters if the server is killed.
        long = Setup(registry, limits, memory, settings.timeout_seconds, niceness=5)
        self._quick = Worker("quick", quick, settings.max_waiting)
        self._long = Worker("long", long, settings.max_waiting)

    @contextlib.asynccontextmanager
    async def lifespan(self, app: object) -> AsyncIterator[None]:
        """Optional: without it, workers start on first use and end with the server process."""
        try:
            await asyncio.gather(self._quick.start(), asyncio.to_thread(warm_up, self._registry))
            yield
        finally:
            await asyncio.gather(self._quick.stop(), self._long.stop())

    def run_here(self, job: Job) -> Result | None:
        """The result of a tiny job, if the real limits would give the same one."""
        is_tiny = len(job.body) <= _TINY_BYTES and not job.body.startswith(_PACKED)
        if not is_tiny or job.call not in (validate, convert) or monotonic() < self._rests_until:
            return None
        started = thread_time()
        result = job.run(self._tiny_limits, self._registry)
        if (seconds := thread_time() - started) > _SLOW_SECONDS:
            # One second's share can be saved up, so that a single slow job causes no rest.
            self._rests_until = max(self._rests_until, monotonic() - 1) + seconds / _SHARE_OF_TIME
        is_full = max(len(result.findings), result.losses) >= self._tiny_limits.findings
        return None if is_full or result.truncated or result.limit_passed else result

    async def run(
        self, job: Job, deadline: float, leaving: Callable[[], Awaitable[None]]
    ) -> Result:
        """`leaving` returns when the client has left. Raises `Problem` and `ClientDisconnect`."""
        turn, seconds = Turn(job), self._settings.timeout_seconds
        outcome: Outcome = "time"
        try:
            async with asyncio.timeout_at(deadline):
                # Windows has no timer that could end a quick turn.
                if len(job.body) <= _QUICK_BYTES and sys.platform != "win32":
                    outcome = await self._quick.run(turn)
                if outcome in ("time", "memory"):
                    outcome = await _unless(leaving(), self._long.run(turn := Turn(job)))
        except TimeoutError:
            outcome = "time"
        if isinstance(outcome, Result):
            return outcome
        if isinstance(outcome, RuntimeError):
            raise outcome
        if outcome == "memory":
            limit = f"{self._settings.max_memory_bytes:,} bytes"
            detail = f"the request needs more memory than the limit of {limit}"
            raise over_limit("max_memory_bytes", detail)
        if not turn.started or monotonic() - turn.started < seconds / 2:
            raise unavailable("the service is busy: the time limit passed, mostly in waiting")
        detail = f"the request takes longer than the limit of {seconds:g} seconds"
        raise over_limit("timeout_seconds", detail)


async def _unless(leaving: Awaitable[None], work: Awaitable[Outcome]) -> Outcome:
    left, done = asyncio.ensure_future(leaving), asyncio.ensure_future(work)
    left.add_done_callback(lambda _: done.cancel())
    try:
        return await done
    except asyncio.CancelledError:
        if left.done():
            raise ClientDisconnect from None
        raise
    finally:
        left.cancel()
