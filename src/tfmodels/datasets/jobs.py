"""Spreading files over processes, with their progress."""

import concurrent.futures
import multiprocessing
import multiprocessing.connection
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, MutableSequence, Sequence
from typing import Any, TypeAlias, TypeVar

_Result = TypeVar("_Result")
# Takes the bytes that have been read and the bytes of all files.
Progress: TypeAlias = Callable[[int, int], None]
# Takes a file's name, and a function for the progress within that file.
_Work: TypeAlias = Callable[[str, Progress | None], _Result]

_PROGRESS_SECONDS = 0.1
# Results come in order, so those that finish early must wait. This bounds how many do.
_AHEAD_PER_JOB = 16

# In a worker: the work, and the bytes read of each file, in memory that the parent shares.
_work: _Work[Any]
_bytes_read: MutableSequence[int]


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
    stop_signal, stop = multiprocessing.Pipe(duplex=False)
    pool = concurrent.futures.ProcessPoolExecutor(
        jobs, initializer=_start_worker, initargs=(work, bytes_read, stop_signal)
    )
    pending: deque[concurrent.futures.Future[_Result]] = deque()
    done, total = 0, sum(sizes)
    with stop_signal, stop, pool:
        try:
            for index, size in enumerate(sizes):
                end = min(index + jobs * _AHEAD_PER_JOB, len(names))
                for later in range(index + len(pending), end):
                    pending.append(pool.submit(_run, later, names[later]))
                while concurrent.futures.wait([pending[0]], _PROGRESS_SECONDS).not_done:
                    if progress:
                        progress(done + sum(bytes_read[index:end]), total)
                done += size
                if progress:
                    progress(done + sum(bytes_read[index + 1 : end]), total)
                yield pending.popleft().result()
        except concurrent.futures.BrokenExecutor:
            problem = "a worker process ended early, perhaps for lack of memory; try fewer jobs"
            raise ChildProcessError(problem) from None
        except BaseException:
            stop.send_bytes(b"")  # Else the pool would wait for the files that are under way.
            raise


def _start_worker(
    work: _Work[Any],
    bytes_read: MutableSequence[int],
    stop_signal: multiprocessing.connection.Connection,
) -> None:
    global _work, _bytes_read
    _work, _bytes_read = work, bytes_read
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, args=[stop_signal], daemon=True).start()


def _end_with_parent(stop_signal: multiprocessing.connection.Connection) -> None:
    parent = multiprocessing.parent_process()
    multiprocessing.connection.wait([stop_signal, *([parent.sentinel] if parent else [])])
    os._exit(1)


def _run(index: int, name: str) -> Any:
    def advance(read: int, size: int) -> None:
        _bytes_read[index] = read

    return _work(name, advance)
