"""Sparing the garbage collector its scans of messages, which are trees and have no cycles.

The collector is paused while a large tree is built. Before Python 3.14, the compiled readers also
hide each message's `__dict__` and its lists of scalars from it, as Python itself hides a dict of
plain values. Reference counting frees them as usual.

A cycle through a hidden `__dict__` would never be collected. So the hiding ends, and is undone, as
soon as a message could refer to an object of the user's.
"""

import gc
from contextlib import AbstractContextManager, nullcontext

from pydantic import BaseModel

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
        show_to_collector([each for each in gc.get_objects() if BaseModel in type(each).__mro__])
