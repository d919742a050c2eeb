"""A progress bar that appears only on a terminal, and only once the work proves long."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Self

from tfmodels.cli.terminal import is_styled, printable

_PATIENCE_SECONDS, _REFRESH_SECONDS = 0.7, 0.1


class ProgressBar:
    """Watches `position` from a thread, so the work itself pays nothing for it."""

    def __init__(
        self, name: str, size: int | None, position: Callable[[], int], *, is_wanted: bool
    ) -> None:
        self._label = printable(os.path.basename(name))[-30:]
        self.size = size
        self._position = position
        self._is_done = threading.Event()
        self._thread = threading.Thread(target=self._draw, daemon=True)
        self._is_shown = is_wanted and is_styled(sys.stderr)

    def __enter__(self) -> Self:
        if self._is_shown:
            # Loaded here: an import in the thread would crawl, waiting its turn at every file.
            import rich.progress  # noqa: F401

            self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.remove()

    def remove(self) -> None:
        if self._is_shown and not self._is_done.is_set():
            self._is_done.set()
            self._thread.join()

    def _draw(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

        started = time.monotonic()
        if self._is_done.wait(_PATIENCE_SECONDS):
            return
        bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TextColumn("{task.fields[megabytes]:,.1f} MB read, {task.fields[seconds]:.0f} s"),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        with bar:
            while not self._is_done.wait(_REFRESH_SECONDS):
                position = self._position()
                # One message is read whole and then decoded, for a time that nothing foretells.
                total = self.size if position < (self.size or 0) else None
                for task in bar.task_ids:
                    bar.remove_task(task)
                bar.add_task(
                    self._label,
                    total=total,
                    completed=position,
                    megabytes=position / 1e6,
                    seconds=time.monotonic() - started,
                )


@contextlib.contextmanager
def progress_bar(name: str, *, is_wanted: bool = True) -> Iterator[Callable[[int, int], None]]:
    """A bar for work that calls back with how many bytes are done, and how many there are."""
    position = 0
    bar = ProgressBar(name, None, lambda: position, is_wanted=is_wanted)

    def progress(done: int, total: int) -> None:
        nonlocal position
        position, bar.size = done, total or None

    with bar:
        yield progress
