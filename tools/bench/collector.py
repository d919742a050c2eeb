"""What our tuning of the garbage collector is worth."""

import functools
import gc
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest import mock

import tfmodels
from tools.bench.measure import apply, best_times, print_row
from tools.bench.peers import OURS, PEERS, PROTOBUF_PY
from tools.bench.workloads import from_file, made_up

_SETTINGS = _USUAL, _SUBCLASS, _OFF = "As installed", "With a subclass", "TFMODELS_GC_TUNING=0"


def report(files: list[Path], scratch: Path, rounds: int) -> None:
    """Each setting gets a process of its own, since it cannot be taken back."""
    columns = []
    for setting in _SETTINGS:
        with (
            mock.patch.dict(os.environ, TFMODELS_GC_TUNING="0" if setting == _OFF else "1"),
            ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
        ):
            columns.append(pool.submit(_ratios, setting, files, scratch, rounds).result())
    print(f"Times as fast as {PROTOBUF_PY}, with the collector paused / running.\n")
    print_row(["Read", *_SETTINGS])
    print_row(["---", *["---:"] * len(_SETTINGS)])
    for job in columns[0]:
        print_row([job, *(column[job] for column in columns)])


def _ratios(setting: str, files: list[Path], scratch: Path, rounds: int) -> dict[str, str]:
    if setting == _SUBCLASS:
        type(tfmodels.NodeDef)("Mine", (tfmodels.NodeDef,), {})  # type: ignore[misc]
    ratios = {}
    for workload in [*map(from_file, files), next(made_up())]:
        peers = {name: PEERS[name](workload.type_name, scratch) for name in (OURS, PROTOBUF_PY)}
        gc.freeze()  # Or each collection would scan the workload too.
        for format in ("binary", "json"):
            inputs = [tfmodels.dumps(message, format) for message in workload.messages]
            jobs = {n: functools.partial(apply, p.read[format], inputs) for n, p in peers.items()}
            both = [best_times(jobs, rounds, is_paused) for is_paused in (True, False)]
            figures = (f"{times[PROTOBUF_PY] / times[OURS]:.2f}" for times in both)
            ratios[f"{workload.name}, {format}"] = " / ".join(figures)
    return ratios
