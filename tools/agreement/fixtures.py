"""Write the models that the tests and the docs use. Needs TensorFlow.

Run it as `python -m tools.agreement.fixtures`. No two exports are the same to the byte.
"""

import shutil
from pathlib import Path

import tensorflow as tf

from tools.agreement.exports import layouts

_ROOT = Path(__file__).parents[2]
_FOR_TESTS = ("lookup", "mixed_state", "sharded", "version_1", "version_1_partitioned")


def training_folder(path: Path) -> None:
    """Two checkpoints. An iterator is stored as variants."""
    step = tf.Variable(0, dtype="int64")
    state = tf.train.Checkpoint(step=step, rows=iter(tf.data.Dataset.range(3)))
    manager = tf.train.CheckpointManager(state, str(path), max_to_keep=2)
    for _ in range(2):
        step.assign_add(10)
        manager.save()


def main() -> None:
    tests, examples = _ROOT / "tests/savedmodel/fixtures", _ROOT / "examples/export"
    for folder in (tests, examples):
        shutil.rmtree(folder, ignore_errors=True)
    for name in _FOR_TESTS:
        layouts.EXPORTS[name](tests / name)
    training_folder(tests / "training")
    for version, name in enumerate(("dense", "dense_retrained", "dense_wider"), 1):
        layouts.EXPORTS[name](examples / str(version))


if __name__ == "__main__":
    main()
