"""Sparing the garbage collector its scans of messages, which are trees and have no cycles.

The collector is paused while a large tree is built. Before Python 3.14, the compiled readers also
hide each message's `__dict__`, lists and maps from it, as Python itself hides a dict of plain
values. Reference counting frees them as usual.

A cycle through a hidden object would never be collected. So the hiding ends, and is undone, as
soon as a message could refer to an object of the user's.
"""

import gc
import sys
from contextlib import AbstractContextManager, nullcontext

from tfmodels._pause import IS_TUNING, Pause
from tfmodels.codec.primitives import show_to_collector, stop_hiding

LARGE_INPUT = 32 * 1024
_NO_PAUSE = nullcontext()

if not IS_TUNING:
    stop_hiding()


def paused_for(size: int) -> AbstractContextManager[None]:
    """A pause if an input of this many bytes repays it."""
    return Pause() if size >= LARGE_INPUT else _NO_PAUSE


def allow_cycles() -> None:
    """Let the collector see all of every message from now on, those already read too."""
    if stop_hiding():
        import traceback

        # A list may have outlived its message, in any object or in a running function's variable.
        stacks = map(traceback.walk_stack, sys._current_frames().values())
        variables = [list(frame.f_locals.values()) for stack in stacks for frame, _ in stack]
        show_to_collector([*gc.get_objects(), *variables])
