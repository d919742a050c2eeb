"""Records a second as messages and as JSON Lines, and the gain from `--jobs 2`."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import tfmodels
from tools.bench.examples import sample_rows
from tools.bench.measure import best_times
from tools.bench.peers import PEERS, prepare

_SHARDS = 8
_RECORDS = 20_000
# A shard holds the records this many times, so that the command's start counts for little.
_COPIES_IN_SHARD = 25
_FLOOR_OF_TWO_JOBS = 1.6


def report(scratch: Path, rounds: int = 3, records: int = _RECORDS) -> bool:
    """Print the tables, and say whether two jobs clear their floor. `scratch` is prepared."""
    examples = list(map(tfmodels.from_row, sample_rows(records)))
    sample = scratch / "sample.tfrecord"
    tfmodels.write_records(sample, examples)
    shards = [scratch / f"train-{number}.tfrecord" for number in range(_SHARDS)]
    for shard in shards:
        shard.write_bytes(sample.read_bytes() * _COPIES_IN_SHARD)
    payloads = list(map(bytes, examples))
    del examples

    size = sum(map(len, payloads)) // records
    print(f"\n| {records:,} Examples of {size} bytes, {tfmodels.engine()} | Records a second |")
    print("| --- | ---: |")
    for name, seconds in _times(sample, payloads, scratch, rounds).items():
        print(f"| {name} | {records / seconds:,.0f} |", flush=True)

    pairs = [(_clock(shards, 1), _clock(shards, 2)) for _ in range(rounds)]
    if len({output for pair in pairs for _, output in pair}) != 1:
        raise SystemExit("--jobs changes the report")
    one, two = (min(seconds for seconds, _ in runs) for runs in zip(*pairs, strict=True))
    data_set = f"{_SHARDS} shards of {records * _COPIES_IN_SHARD:,} such records"
    print(f"\n| `validate --dataset`, {data_set} | Time | Times as fast |")
    print(f"| --- | ---: | ---: |\n| `--jobs 1` | {one:.1f} s | 1.00 |")
    print(f"| `--jobs 2` | {two:.1f} s | {one / two:.2f} (floor {_FLOOR_OF_TWO_JOBS}) |")
    return bool(one / two >= _FLOOR_OF_TWO_JOBS)


def _times(shard: Path, payloads: list[bytes], scratch: Path, rounds: int) -> dict[str, float]:
    """CPU seconds. Parsing alone starts from records in memory; the rest read the file."""
    jobs: dict[str, Callable[[], object]] = {
        f"{peer}, parsing alone": partial(
            _parse, PEERS[peer]("tensorflow.Example", scratch).read["binary"], payloads
        )
        for peer in ("protobuf-py", "tfmodels")
    }
    jobs |= {
        "`read_records`": lambda: _drain(tfmodels.read_records(shard)),
        "Rows as JSON Lines": partial(_to_rows, shard),
    }
    return best_times(jobs, rounds)


def _drain(items: Iterable[object]) -> None:
    for _ in items:
        pass


def _parse(parse: Callable[[bytes], object], payloads: list[bytes]) -> None:
    _drain(map(parse, payloads))


def _to_rows(shard: Path) -> None:
    with tfmodels.Input.open(shard) as source:
        _drain(tfmodels.Conversion(source, "rows"))


def _clock(shards: list[Path], jobs: int) -> tuple[float, bytes]:
    """Seconds on the clock for the whole command, and what it printed."""
    arguments = ["validate", "--dataset", "--json", f"--jobs={jobs}", *map(str, shards)]
    started = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-m", "tfmodels", *arguments])
    return time.perf_counter() - started, output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--records", type=int, default=_RECORDS, help="to time")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        prepare(Path(scratch))
        if not report(Path(scratch), arguments.rounds, arguments.records):
            raise SystemExit("two jobs miss their floor")


if __name__ == "__main__":
    main()
