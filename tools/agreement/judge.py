"""TensorFlow in a process of its own, since some damaged inputs crash it or never finish."""

import logging
import multiprocessing
import os
import resource
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, Literal, NamedTuple, Self

_PATIENCE_SECONDS = 10
_MEMORY_BYTES = 4 * 2**30


class Verdict(NamedTuple):
    outcome: Literal["accepted", "refused", "crashed", "endless"]
    result: Any = None
    reason: str = ""


class Judge:
    """Calls the functions of `oracle`, and starts afresh after a crash."""

    def __init__(self) -> None:
        # The server imports TensorFlow once, so that a restart takes no seconds.
        self._context = multiprocessing.get_context("forkserver")
        self._context.set_forkserver_preload(["tensorflow"])
        self._worker: tuple[BaseProcess, Connection] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def ask(
        self, function: str, *arguments: object, patience: float = _PATIENCE_SECONDS
    ) -> Verdict:
        _, pipe = self._worker or self._start()
        pipe.send((function, arguments))
        try:
            verdict: Verdict = pipe.recv() if pipe.poll(patience) else Verdict("endless")
        except EOFError:
            verdict = Verdict("crashed", reason="TensorFlow crashed")
        if verdict.outcome in ("crashed", "endless"):
            self.stop()
        return verdict

    def _start(self) -> tuple[BaseProcess, Connection]:
        ours, theirs = self._context.Pipe()
        process = self._context.Process(target=_serve, args=(theirs,), daemon=True)
        process.start()
        theirs.close()
        self._worker = process, ours
        return self._worker

    def stop(self) -> None:
        """The next question gets a new process, which remembers nothing."""
        if self._worker:
            process, pipe = self._worker
            process.kill()
            process.join()
            pipe.close()
            self._worker = None


def _serve(pipe: Connection) -> None:
    import tensorflow as tf

    from tools.agreement import oracle

    # A negative length in a function makes TensorFlow allocate without end.
    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    # TensorFlow logs every refusal, at length.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    logging.disable()
    while True:
        function, arguments = pipe.recv()
        try:
            verdict = Verdict("accepted", getattr(oracle, function)(*arguments))
        except tf.errors.DeadlineExceededError:
            verdict = Verdict("endless")
        except Exception as error:
            words = " ".join(str(error).split())
            verdict = Verdict("refused", reason=f"{type(error).__name__}: {words}")
        pipe.send(verdict)
