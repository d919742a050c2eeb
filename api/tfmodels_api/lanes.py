"""Worker processes, and the queues in front of them.

anyio's own cannot be told apart or given a memory limit, and copy every body several times.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Callable
from typing import TypeVar

import anyio

from tfmodels_api.jobs import Refused
from tfmodels_api.problems import busy
from tfmodels_api.worker import Order, Outcome

T = TypeVar("T")

# After work this long a worker holds on to much memory, and a new one costs little beside it.
_LONG_JOB_SECONDS = 2


class WorkerDied(Exception):
    """Native code aborts when memory is refused, so that is what this is taken to mean."""


class Worker:
    """Its pipes are served by threads, which ties it to no event loop."""

    def __init__(self, memory_bytes: int) -> None:
        path = os.pathsep.join(filter(None, sys.path))
        self._process = subprocess.Popen(
            [
                sys.executable,
                "-P",
                "-c",
                f"import tfmodels_api.worker as w; w.main({memory_bytes})",
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Rust deadlocks if it runs out of memory while it prints a backtrace.
            env=os.environ | {"PYTHONPATH": path, "RUST_BACKTRACE": "0"},
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._orders, self._outcomes = self._process.stdin, self._process.stdout
        # Not the shared pool, which the app that mounts us may have filled.
        self._thread = anyio.CapacityLimiter(1)
        self._has_started = False
        self.is_idle = False

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    async def started(self) -> None:
        if not self._has_started and not await self._in_thread(lambda: self._outcomes.read(1)):
            raise RuntimeError("a worker process could not start")
        self._has_started = self.is_idle = True

    async def run(self, order: Order, body: bytearray) -> Outcome:
        """The caller goes on to `collect` what is `Ready`."""

        def exchange() -> Outcome:
            pickle.dump(order, self._orders)
            self._orders.write(body)
            self._orders.flush()
            outcome: Outcome = pickle.load(self._outcomes)
            return outcome

        self.is_idle = False
        outcome = await self._in_thread(exchange)
        self.is_idle = isinstance(outcome, Refused)
        return outcome

    async def collect(self, size: int) -> bytes:
        content = await self._in_thread(lambda: self._outcomes.read(size))
        if len(content) < size:
            raise WorkerDied
        self.is_idle = True
        return content

    async def end(self) -> None:
        def reap() -> None:
            self._process.wait()
            for pipe in (self._orders, self._outcomes):
                with contextlib.suppress(OSError):
                    pipe.close()

        self._process.kill()
        await self._in_thread(reap)

    async def _in_thread(self, call: Callable[[], T]) -> T:
        try:
            return await anyio.to_thread.run_sync(
                call, abandon_on_cancel=True, limiter=self._thread
            )
        except (EOFError, OSError, pickle.UnpicklingError):
            raise WorkerDied from None


class Lane:
    """One worker, which requests get in turn."""

    def __init__(self, memory_bytes: int, max_waiting: int) -> None:
        self._memory_bytes = memory_bytes
        self._max_waiting = max_waiting
        self._turn = anyio.Semaphore(1)
        self._worker: Worker | None = None
        self._requests = 0

    def start(self) -> Worker:
        self._worker = self._worker or Worker(self._memory_bytes)
        return self._worker

    async def stop(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            await worker.end()

    @contextlib.asynccontextmanager
    async def worker(self) -> AsyncIterator[Worker]:
        """A worker that is left in the middle of a job, for whatever reason, is replaced."""
        if self._requests > self._max_waiting:
            raise busy("too many requests are waiting")
        self._requests += 1
        try:
            async with self._turn:
                if self._worker and not self._worker.is_alive:
                    await self.stop()
                worker, started = self.start(), time.monotonic()
                try:
                    await worker.started()
                    yield worker
                finally:
                    if not worker.is_idle or time.monotonic() - started > _LONG_JOB_SECONDS:
                        await self.stop()
                        self.start()
        finally:
            self._requests -= 1
