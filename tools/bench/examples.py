"""Writing, reading and checking Examples, beside TensorFlow in one process on one core.

`python -m tools.bench.examples` needs TensorFlow. `make bench` starts it in the environment that
`make test-tensorflow` creates.
"""

import argparse
import importlib.util
import os
import random
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tfmodels
from tools.bench.measure import best_times

_RECORDS = 30_000
_BATCH = 1024
_TENSORFLOW = Path(".venv-tensorflow/bin/python")
_WRITER, _READER, _PARSER = "`TFRecordWriter`", "`Example.FromString`", "`parse_example`"
# Each of our jobs, with the one that it is set beside and its floor.
_FLOORS = {
    "`write_rows`": (_WRITER, 2),
    "`from_row` and `write_records`": (_WRITER, 0.7),
    "`read_rows`": (_READER, 3),
    "`validate_dataset`": (_PARSER, 1),
    "`validate_dataset`, by a schema": (_PARSER, 1),
    "`summarize`": (_PARSER, 1),
}
_KINDS = {"id": bytes, "country": bytes, "label": int, "time": int, "tokens": int}
_KINDS |= dict.fromkeys(("weight", "price", "score", "embedding"), float)


def sample_rows(count: int) -> list[dict[str, list[Any]]]:
    """Nine features, which make about 250 bytes."""
    rng = random.Random(0)
    return [
        {
            "id": [rng.randbytes(4).hex().encode()],
            "country": [rng.choice([b"de", b"fr", b"us"])],
            "label": [rng.randrange(1000)],
            "time": [1_700_000_000 + number],
            "tokens": [rng.randrange(30_000) for _ in range(rng.randrange(8, 24))],
            "weight": [rng.random()],
            "price": [rng.random() * 100],
            "score": [rng.gauss(0, 1)],
            "embedding": [rng.gauss(0, 1) for _ in range(11)],
        }
        for number in range(count)
    ]


def report(scratch: Path, rounds: int) -> bool:
    """Print the table, and say whether all floors hold. Without TensorFlow, none is judged."""
    python = sys.executable if importlib.util.find_spec("tensorflow") else str(_TENSORFLOW)
    if not os.path.exists(python):
        print("\nExamples were not measured: run `make test-tensorflow` first.")
        return True
    sys.stdout.flush()
    return subprocess.call([python, "-m", __name__, f"--rounds={rounds}"]) == 0


def _tensorflows_jobs(rows: list[Any], shard: str, output: str) -> dict[str, Callable[[], object]]:
    import tensorflow as tf

    lists = {bytes: "bytes_list", int: "int64_list", float: "float_list"}
    fields = {name: lists[kind] for name, kind in _KINDS.items()}
    dtypes = {bytes: tf.string, int: tf.int64, float: tf.float32}
    spec = {
        name: tf.io.FixedLenFeature([len(rows[0][name])], dtypes[kind])
        for name, kind in _KINDS.items()
    } | {"tokens": tf.io.VarLenFeature(tf.int64)}
    batches = tf.data.TFRecordDataset(shard).batch(_BATCH)
    parsed = batches.map(lambda batch: tf.io.parse_example(batch, spec))

    def write() -> None:
        with tf.io.TFRecordWriter(output) as writer:
            for row in rows:
                example = tf.train.Example()
                features = example.features.feature
                for name, values in row.items():
                    getattr(features[name], fields[name]).value.extend(values)
                writer.write(example.SerializeToString())

    def read() -> None:
        for batch in batches.as_numpy_iterator():
            for record in batch:
                features = tf.train.Example.FromString(record).features.feature
                {name: getattr(features[name], field).value[:] for name, field in fields.items()}

    return {_WRITER: write, _READER: read, _PARSER: lambda: deque(parsed, 0)}


def _measure(scratch: Path, records: int, rounds: int) -> bool:
    rows = sample_rows(records)
    shard, output = str(scratch / "train.tfrecord"), str(scratch / "written.tfrecord")
    tfmodels.write_rows(shard, rows)
    checks = tfmodels.Checks(features=tfmodels.summarize(shard).to_schema())
    jobs = _tensorflows_jobs(rows, shard, output) | {
        "`write_rows`": lambda: tfmodels.write_rows(output, rows),
        "`from_row` and `write_records`": lambda: tfmodels.write_records(
            output, map(tfmodels.from_row, rows)
        ),
        "`read_rows`": lambda: deque(tfmodels.read_rows(shard), 0),
        "`validate_dataset`": lambda: tfmodels.validate_dataset(shard),
        "`validate_dataset`, by a schema": lambda: tfmodels.validate_dataset(shard, checks=checks),
        "`summarize`": lambda: tfmodels.summarize(shard),
    }
    speeds = {name: records / seconds for name, seconds in best_times(jobs, rounds).items()}
    size = os.path.getsize(shard) // records - 16
    title = f"{records:,} Examples of {size} bytes, {tfmodels.engine()}"
    print(f"\n| {title} | Records a second | Beside | Records a second | Times as fast | Floor |")
    print("| --- | ---: | --- | ---: | ---: | ---: |")
    for name, (peer, floor) in _FLOORS.items():
        ours, theirs = speeds[name], speeds[peer]
        print(f"| {name} | {ours:,.0f} | {peer} | {theirs:,.0f} | {ours / theirs:.2f} | {floor} |")
    return all(speeds[name] >= floor * speeds[peer] for name, (peer, floor) in _FLOORS.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--records", type=int, default=_RECORDS)
    arguments = parser.parse_args()
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    with tempfile.TemporaryDirectory() as scratch:
        if not _measure(Path(scratch), arguments.records, arguments.rounds):
            raise SystemExit("Examples miss a floor")


if __name__ == "__main__":
    main()
