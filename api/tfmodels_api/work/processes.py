"""The server's end of a worker process, with the queue in front of it."""

import asyncio
import contextlib
import os
import pickle
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from tfmodels_api.problems import LOG, unavailable
from tfmodels_api.work.jobs import Job
from tfmodels_api.work.worker import Outcome, Setup

_COMMAND = (sys.executable, "-P", "-c", "import tfmodels_api.work.worker as w; w.main()")
# Rust deadlocks if it runs out of memory in a backtrace, and NumPy's threads reserve memory.
_ENVIRONMENT = {"RUST_BACKTRACE": "0", "OPENBLAS_NUM_THREADS": "1"}
_DIED = (EOFError, OSError, pickle.UnpicklingError)


@dataclass(slots=True)
class Turn:
    """A job's place in a queue. `started` is when the worker took it, by `time.monotonic`."""

    job: Job
    started: float | None = None
    is_cancelled: bool = False


class Worker:
    """One thread talks to the process, and its executor is the queue.

    `name` ends the process's command line, for those who look at the list of processes.
    """

    def __init__(self, name: str, setup: Setup, max_waiting: int) -> None:
        self._name, self._setup, self._max_waiting = name, setup, max_waiting
        self._thread = ThreadPoolExecutor(1)
        self._process: subprocess.Popen[bytes] | None = None
        self._requests = 0

    async def start(self) -> None:
        with contextlib.suppress(*_DIED):  # The first request tries again.
            await asyncio.wrap_future(self._thread.submit(self._start))

    async def stop(self) -> None:
        self._kill()
        await asyncio.wrap_future(self._thread.submit(self._reap))

    async def run(self, turn: Turn) -> Outcome:
        """Cancelling it ends the work. Raises a 503 if the queue is full or two workers die."""
        if self._requests > self._max_waiting:
            raise unavailable("the service is busy: too many requests are waiting")
        self._requests += 1
        future = self._thread.submit(self._take, turn)
        try:
            return await asyncio.wrap_future(future)
        finally:
            self._requests -= 1
            turn.is_cancelled = True
            if turn.started and not future.done():
                self._kill()
            turn.job = turn.job._replace(body=b"")  # The executor keeps what was cancelled.

    def _take(self, turn: Turn) -> Outcome:
        for _ in range(2):
            try:
                self._start()
                turn.started = turn.started or time.monotonic()
                return "time" if turn.is_cancelled else self._exchange(turn.job)
            except _DIED:
                self._reap()
                if turn.is_cancelled:
                    return "time"
                LOG.warning("a worker process died")
        raise unavailable("a worker process died during this request; try again")

    def _start(self) -> None:
        if self._process and self._process.poll() is None:
            return
        self._reap()
        path = os.pathsep.join(filter(None, sys.path))
        self._process = subprocess.Popen(
            [*_COMMAND, self._name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ENVIRONMENT | {"PYTHONPATH": path},
            # Not a new session, within which Linux would not weigh its niceness against ours.
            process_group=None if sys.platform == "win32" else 0,
        )
        self._exchange(self._setup)

    def _exchange(self, sent: Job | Setup) -> Outcome:
        assert self._process and self._process.stdin and self._process.stdout
        pickle.dump(sent, self._process.stdin)
        self._process.stdin.flush()
        outcome: Outcome = pickle.load(self._process.stdout)
        return outcome

    def _kill(self) -> None:
        if process := self._process:
            with contextlib.suppress(OSError):  # It has ended, and so has its child.
                if sys.platform == "win32":
                    process.kill()
                else:
                    os.killpg(process.pid, signal.SIGKILL)

    def _reap(self) -> None:
        self._kill()
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError):
                process.__exit__(None, None, None)  # Closes the pipes, and waits.
