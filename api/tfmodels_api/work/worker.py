"""A worker process. It reads pickled jobs from standard input and pickles their outcomes back.

It loads the library once, and leaves the jobs to a forked child. The kernel kills that child when
a job's processor time is up, even inside native code, and the next is there within milliseconds.
"""

import gc
import os
import pickle
import signal
import sys
import time
import traceback
from typing import IO, Literal, NamedTuple, NoReturn, TypeAlias

from tfmodels import Limits, Registry
from tfmodels_api.work.jobs import Job, Result, warm_up

# A job this long leaves much memory with its process, so the process is then replaced.
_LONG_JOB_SECONDS = 1

# A result, the resource that the job ran out of, or the traceback of a bug.
Outcome: TypeAlias = Result | Literal["time", "memory"] | RuntimeError


class Setup(NamedTuple):
    """How a worker runs every job."""

    registry: Registry
    limits: Limits
    memory_bytes: int
    cpu_seconds: float
    niceness: int


def main() -> None:
    # A signal to the whole service lets running requests finish; the server then ends us.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    outcomes = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A stray print must not land among the outcomes.
    setup: Setup = pickle.load(sys.stdin.buffer)
    if sys.platform != "win32":
        os.nice(setup.niceness)
    if not setup.niceness:  # A long job can afford to load what it needs.
        warm_up(setup.registry)
    gc.freeze()  # A child's collector would otherwise touch, and so copy, every page.
    _send(outcomes, "ready")
    if sys.platform == "win32":
        _serve(setup, outcomes)
    status = 0
    while status in (0, -signal.SIGPROF):
        if not (child := os.fork()):
            _serve(setup, outcomes)
        _, waited, usage = os.wait4(child, 0)
        status = os.waitstatus_to_exitcode(waited)
        is_large = sys.platform == "linux" and usage.ru_maxrss * 1024 > setup.memory_bytes / 2
        if status == -signal.SIGPROF:
            _send(outcomes, "time")
        elif status == -signal.SIGABRT or (status == -signal.SIGSEGV and is_large):
            _send(outcomes, "memory")  # Native code aborts or crashes when it is refused memory.


def _serve(setup: Setup, outcomes: IO[bytes]) -> NoReturn:
    """Exits with 0 only between two jobs, when another process can take the pipes over."""
    status, is_spent = 1, False
    try:
        while not is_spent or sys.platform == "win32":
            started = time.process_time()
            outcome = _run(pickle.load(sys.stdin.buffer), setup)
            _send(outcomes, outcome)
            is_spent = outcome == "memory" or time.process_time() - started > _LONG_JOB_SECONDS
        status = 0
    finally:
        os._exit(status)  # This spares freeing every object.


def _run(job: Job, setup: Setup) -> Outcome:
    try:
        _limit(setup.cpu_seconds, setup.memory_bytes)
        return job.run(setup.limits, setup.registry)
    except (MemoryError, SystemError):  # Python may turn a MemoryError into a SystemError.
        return "memory"
    except Exception as error:
        # The error's message is left out, since it may quote the input.
        trace = "".join(traceback.format_tb(error.__traceback__))
        return RuntimeError(f"in a worker process:\n{trace}{type(error).__name__}")
    except BaseException:  # Rust panics when it is refused memory, with a class that has no import.
        return "memory"
    finally:
        _limit(0, sys.maxsize)


def _limit(cpu_seconds: float, memory_bytes: int) -> None:
    if sys.platform == "linux":
        import resource

        allowed = resource.getrlimit(resource.RLIMIT_AS)[1]
        most = memory_bytes if allowed == resource.RLIM_INFINITY else min(memory_bytes, allowed)
        resource.setrlimit(resource.RLIMIT_AS, (most, allowed))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)


def _send(outcomes: IO[bytes], outcome: object) -> None:
    pickle.dump(outcome, outcomes)
    outcomes.flush()
