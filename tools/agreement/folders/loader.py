"""TensorFlow in a process of its own, since a damaged model can crash it."""

import logging
import os
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context
from pathlib import Path
from typing import Self


class Loader:
    def __enter__(self) -> Self:
        os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
        self._pool = ProcessPoolExecutor(1, get_context("spawn"))
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.shutdown()

    def export_all(self, root: Path) -> list[Path]:
        return self._pool.submit(_export_all, root).result()

    def refusal(self, folder: Path, *, in_session: bool = False) -> str | None:
        """Why `tf.saved_model.load` fails, or None if it does not.

        With `in_session`, the graph is imported and its restore op is run, as Serving does.
        """
        try:
            return self._pool.submit(_refusal, folder, in_session).result()
        except BrokenProcessPool:
            self.__exit__()
            self.__enter__()
            return "TensorFlow crashed"


def _export_all(root: Path) -> list[Path]:
    from tools.agreement.folders.exports import export_all

    return export_all(root)


def _refusal(folder: Path, in_session: bool) -> str | None:
    import tensorflow as tf

    logging.disable()  # The loader logs a traceback for each fault that it tolerates.
    try:
        if in_session:
            with tf.Graph().as_default(), tf.compat.v1.Session() as session:
                tf.compat.v1.saved_model.load(session, ["serve"], str(folder))
        else:
            tf.saved_model.load(str(folder))
    except Exception as error:
        return f"{type(error).__name__}: {' '.join(str(error).split())}"
    return None
