"""Spreading files over processes, with their progress.

Each worker has a pipe of its own. `ProcessPoolExecutor` waits for ever if a worker ends while it
sends a result, and can overlook the death of the worker that it started last.
"""

import contextlib
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterator, MutableSequence, Sequence
from multiprocessing.connection import Connection, wait
from typing import Any, TypeAlias, TypeVar

_Result = TypeVar("_Result")
# Takes the bytes that have been read and the bytes of all files.
Progress: TypeAlias = Callable[[int, int], None]
# Takes a file's name, and a function for the progress within that file.
_Work: TypeAlias = Callable[[str, Progress | None], _Result]

_PROGRESS_SECONDS = 0.1
# Results come in order, so those that finish early must wait. This bounds how many do.
_AHEAD_PER_JOB = 16
_DIED = "a worker process ended early, perhaps for lack of memory; try fewer jobs"


def spread(
    work: _Work[_Result],
    names: Sequence[str],
    sizes: Sequence[int],
    jobs: int,
    progress: Progress | None,
) -> Iterator[_Result]:
    """The result for each file, in order. `progress` is called in this process."""
    if jobs < 1:
        raise ValueError(f"jobs must be at least 1, not {jobs}")
    if min(jobs, len(names)) > 1:
        return _in_workers(work, names, sizes, min(jobs, len(names)), progress)
    return _here(work, names, sizes, progress)


def _here(
    work: _Work[_Result], names: Sequence[str], sizes: Sequence[int], progress: Progress | None
) -> Iterator[_Result]:
    done, total = 0, sum(sizes)

    def advance(read: int, size: int) -> None:
        if progress:
            progress(done + read, total)

    for name, size in zip(names, sizes, strict=True):
        result = work(name, advance if progress else None)
        advance(size, size)
        done += size
        yield result


def _in_workers(
    work: _Work[_Result],
    names: Sequence[str],
    sizes: Sequence[int],
    jobs: int,
    progress: Progress | None,
) -> Iterator[_Result]:
    bytes_read: Any = multiprocessing.RawArray("q", len(names))
    done, total = 0, sum(sizes)
    with contextlib.closing(_Workers(names)) as workers:
        for _ in range(jobs):
            workers.start(work, bytes_read)
        for index, size in enumerate(sizes):
            end = min(index + jobs * _AHEAD_PER_JOB, len(names))
            while index not in workers.outcomes:
                workers.exchange(end)
                if progress:
                    progress(done + sum(bytes_read[index:end]), total)
            result, error = workers.outcomes.pop(index)
            if error is not None:
                raise error
            done += size
            if progress:
                progress(done + sum(bytes_read[index + 1 : end]), total)
            yield result


class _Workers:
    """The parent's end. `outcomes` holds a result and an error for each finished file's index."""

    def __init__(self, names: Sequence[str]) -> None:
        self.outcomes: dict[int, tuple[Any, Exception | None]] = {}
        self._names, self._next = names, 0
        self._processes: list[multiprocessing.Process] = []
        # The index of the file that each worker has, or None while it is idle.
        self._files: dict[Connection, int | None] = {}

    def start(self, work: _Work[Any], bytes_read: MutableSequence[int]) -> None:
        ours, theirs = multiprocessing.Pipe()
        self._files[ours] = None
        # A daemon, so that a program which leaves results unread can still exit.
        process = multiprocessing.Process(
            target=_serve, args=(work, bytes_read, theirs), daemon=True
        )
        with theirs:
            process.start()
            self._processes.append(process)

    def exchange(self, end: int) -> None:
        """Hands out the files before `end`, and waits briefly for outcomes."""
        try:
            self._hand_out(end)
            sentinels = [process.sentinel for process in self._processes]
            ready = wait([*self._files, *sentinels], _PROGRESS_SECONDS)
            if any(sentinel in ready for sentinel in sentinels):
                raise EOFError
            for pipe, index in self._files.items():
                if index is not None and pipe in ready:
                    self.outcomes[index], self._files[pipe] = pipe.recv(), None
            self._hand_out(end)  # The workers go on while the caller takes a result.
        except (EOFError, OSError):
            raise ChildProcessError(_DIED) from None

    def _hand_out(self, end: int) -> None:
        for pipe, index in self._files.items():
            if index is None and self._next < end:
                pipe.send((self._next, self._names[self._next]))
                self._files[pipe] = self._next
                self._next += 1

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        for process in self._processes:
            process.join()
        for pipe in self._files:
            pipe.close()


def _serve(work: _Work[Any], bytes_read: MutableSequence[int], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()

    def advance(read: int, size: int) -> None:
        bytes_read[index] = read

    with contextlib.suppress(EOFError, ConnectionError):  # The parent has gone.
        while True:
            index, name = pipe.recv()
            try:
                outcome: tuple[Any, Exception | None] = (work(name, advance), None)
            except Exception as error:
                # Pickling drops the traceback.
                error.add_note(f"In a worker process:\n{traceback.format_exc()}")
                outcome = (None, error)
            pipe.send(outcome)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
