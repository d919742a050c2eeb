"""Pausing the garbage collector while many objects are made that will all stay alive.

A pause puts the collector's threshold out of reach. It leaves `gc.disable` and `gc.enable` to the
user, whose call in another thread could not be told from our own.
"""

import gc
import os

# The user's switch for the pause, and for the hiding in codec/garbage.py.
IS_TUNING = os.environ.get("TFMODELS_GC_TUNING", "").lower() not in ("0", "false", "no", "off")

_OUT_OF_REACH = 2**31 - 2
_usual_threshold = gc.get_threshold()[0]


def pause() -> bool:
    """True if this call began the pause: only then must the caller call `resume`.

    By that rule, threads that overlap cannot keep the collector paused for ever.
    """
    global _usual_threshold
    threshold = gc.get_threshold()[0]
    if threshold == _OUT_OF_REACH or not IS_TUNING:
        return False
    _usual_threshold = threshold
    gc.set_threshold(_OUT_OF_REACH)
    return True


def resume() -> None:
    """End the pause. A threshold that the user has set meanwhile stands."""
    if gc.get_threshold()[0] == _OUT_OF_REACH:
        gc.set_threshold(_usual_threshold)


if hasattr(os, "register_at_fork"):
    # The thread that began a pause may not exist in the child.
    os.register_at_fork(after_in_child=resume)


class Pause:
    """`pause` for a `with` statement.

    Compiled modules use `try` instead: Cython's `with` crashes when memory has run out so
    completely that an exception gets no traceback.
    """

    def __enter__(self) -> None:
        self._has_begun = pause()

    def __exit__(self, *error: object) -> None:
        if self._has_begun:
            resume()
