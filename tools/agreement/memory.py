"""Print what `validate` and `diff` cost on a model with one variable of 2 GiB. Needs TensorFlow.

Run it as `python -m tools.agreement.memory`, on Linux.
"""

import os
import sys
import tempfile
from multiprocessing import get_context
from pathlib import Path


def _export(folder: Path) -> None:
    import tensorflow as tf

    module = tf.Module()
    module.table = tf.Variable(tf.ones([1 << 19, 1 << 10]))
    tf.saved_model.save(module, str(folder))


def _measure(*arguments: str) -> None:
    command = [sys.executable, "-m", "tfmodels", *arguments]
    _, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.executable, command), 0)
    if status:
        raise SystemExit(f"{arguments[0]} failed")
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6
    print(f"{arguments[0]}: {megabytes:.0f} MB at most, {seconds:.1f} CPU seconds", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        # A child's peak starts at its parent's, so TensorFlow stays out of this process.
        exporter = get_context("spawn").Process(target=_export, args=[Path(folder)])
        exporter.start()
        exporter.join()
        _measure("validate", "--strict", "--disable", "no-signature", folder)
        _measure("diff", folder, folder)


if __name__ == "__main__":
    main()
