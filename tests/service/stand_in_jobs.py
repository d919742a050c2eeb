"""Jobs whose cost and fate are known. A worker imports them, so they stand apart from the tests."""

import os
import signal
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from tfmodels_api.work.jobs import Result


def worker_name():
    return Result(sys.argv[-1].encode())


def outlast_a_quick_turn():
    """No fixed amount would do: on a busy machine the kernel's timer counts only roughly."""
    if sys.argv[-1] == "quick":
        sum(range(1 << 60))  # Native code, which runs no signal handler.


class StandIn:
    body = b""

    def _replace(self, body):
        return self


class Cheap(StandIn):
    """Like the others, it answers with the name of its worker."""

    def run(self, limits, registry):
        return worker_name()


class Moderate(StandIn):
    def run(self, limits, registry):
        outlast_a_quick_turn()
        return worker_name()


class Endless(StandIn):
    """It idles past the quick worker, so that a test does not pay for it."""

    def run(self, limits, registry):
        outlast_a_quick_turn()
        time.sleep(600)


@dataclass
class Allocate(StandIn):
    size: int

    def run(self, limits, registry):
        bytes(self.size)
        return worker_name()


@dataclass
class Crash(StandIn):
    """Ends as native code does on a null pointer, while it holds this many bytes."""

    size: int

    def run(self, limits, registry):
        self.held = b"x" * self.size
        os.kill(os.getpid(), signal.SIGSEGV)


@dataclass
class BeKilled(StandIn):
    """Its process is killed, until a folder has counted that many deaths."""

    folder: Path
    times: int

    def run(self, limits, registry):
        if (deaths := len(list(self.folder.iterdir()))) < self.times:
            (self.folder / str(deaths)).touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return worker_name()


class Panic(StandIn):
    """As Rust does when Python refuses it memory."""

    def run(self, limits, registry):
        raise BaseException("PyObject pointer is null")


class Fail(StandIn):
    def run(self, limits, registry):
        raise KeyError(self.body)
