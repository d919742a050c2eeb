"""Pausing the garbage collector while a large tree of objects is built.

The collector would scan the growing tree again and again, and find nothing: it has no cycles.
"""

import gc
import threading
from contextlib import AbstractContextManager, nullcontext

_LARGE_INPUT = 32 * 1024


class _Pause:
    """Counts its users, so that the last one out restores what the first one found."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._was_enabled = False

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._was_enabled = gc.isenabled()
                gc.disable()
            self._users += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users and self._was_enabled:
                gc.enable()


_PAUSE, _NO_PAUSE = _Pause(), nullcontext()


def paused_for(size: int) -> AbstractContextManager[None]:
    """A pause if an input of this many bytes repays it."""
    return _PAUSE if size >= _LARGE_INPUT else _NO_PAUSE
