"""Print, as JSON, why this interpreter's TensorFlow refuses each entry of a folder.

A graph that loads is also placed on the CPU. If that fails, the reason starts with `NO_KERNEL`.

It runs with each release's own Python, which is 3.7 for the oldest, so it imports nothing of ours.
"""

from __future__ import annotations

import json
import logging
import multiprocessing
import sys
from multiprocessing.connection import Connection
from pathlib import Path

import tensorflow as tf

v1 = tf.compat.v1
NO_KERNEL = "no kernel: "


def load(path: Path) -> str:
    """A SavedModel must suit both loaders: the one for objects, and the one for a session."""
    if path.is_dir():
        tf.compat.v2.saved_model.load(str(path))
        with tf.Graph().as_default(), v1.Session() as session:
            v1.saved_model.loader.load(session, ["serve"], str(path))
        return ""
    with tf.Graph().as_default(), v1.Session() as session:
        tf.import_graph_def(v1.GraphDef.FromString(path.read_bytes()), name="")
        try:
            session.run(tf.no_op())  # The first run places every node.
        except tf.errors.OpError as error:
            return f"{NO_KERNEL}{error.message}"
    return ""


def refusals(paths: list[Path]) -> dict[str, str]:
    """The reason for each name; empty if it loads. A child does the work, since it may crash."""
    found: dict[str, str] = {}
    while len(found) < len(paths):
        ours, theirs = multiprocessing.Pipe(duplex=False)
        child = multiprocessing.get_context("fork").Process(
            target=_try_each, args=(paths[len(found) :], theirs)
        )
        child.start()
        theirs.close()
        for path in paths[len(found) :]:
            try:
                found[path.name] = ours.recv()
            except EOFError:
                found[path.name] = "TensorFlow crashed"
                break
        child.join()
    return found


def _try_each(paths: list[Path], pipe: Connection) -> None:
    for path in paths:
        try:
            pipe.send(load(path))
        except Exception as error:
            pipe.send(f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    logging.disable()
    v1.enable_eager_execution()
    found = refusals(sorted(Path(sys.argv[1]).iterdir()))
    print(json.dumps({"version": tf.version.VERSION, "refusals": found}))
