"""Time in this process, and memory and start-up in fresh ones."""

import gc
import math
import multiprocessing
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from tools.bench.peers import PEERS

_ENOUGH_SECONDS = 2


def apply(function: Callable[[Any], Any], items: list[Any]) -> list[Any]:
    return [function(item) for item in items]


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def best_times(
    jobs: Mapping[str, Callable[[], Any]], rounds: int, is_paused: bool = True
) -> dict[str, float]:
    """CPU seconds, taking turns. A job that has used up its time sits the later rounds out."""
    best = dict.fromkeys(jobs, math.inf)
    spent = dict.fromkeys(jobs, 0.0)
    for _ in range(rounds):
        for name, job in jobs.items():
            if spent[name] < _ENOUGH_SECONDS:
                seconds = _seconds(job, is_paused)
                best[name], spent[name] = min(best[name], seconds), spent[name] + seconds
    return best


def time_ratio(job: Callable[[], Any], baseline: Callable[[], Any], rounds: int) -> float:
    """The median over pairs of runs. For jobs so long that their best time is luck."""
    return statistics.median(_seconds(job) / _seconds(baseline) for _ in range(rounds))


def _seconds(job: Callable[[], Any], is_paused: bool = True) -> float:
    """With one pass of the garbage collector over the young objects at the end."""
    gc.collect()
    if is_paused:
        gc.disable()
    start = time.process_time()
    result = job()
    gc.collect(0)
    seconds = time.process_time() - start
    gc.enable()
    del result
    return seconds


def peak_memory(peer: str, type_name: str, format: str, inputs: list[bytes], scratch: Path) -> int:
    """Bytes by which reading raises a fresh process's peak, the input included. Linux only."""
    paths = [scratch / f"input-{index}" for index in range(len(inputs))]
    for path, data in zip(paths, inputs, strict=True):
        path.write_bytes(data)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_peak_memory, peer, type_name, format, paths, scratch).result()


def _peak_memory(peer: str, type_name: str, format: str, paths: list[Path], scratch: Path) -> int:
    def status(name: str) -> int:
        return 1024 * int(re.findall(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[0])

    read = PEERS[peer](type_name, scratch).read[format]
    read(b"{}" if format == "json" else b"")
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before = status("VmRSS")
    messages = [read(path.read_bytes()) for path in paths]
    peak = status("VmHWM") - before
    del messages
    return peak


def start_up_times(programs: Mapping[str, str], rounds: int) -> dict[str, float]:
    """CPU seconds of each program in a fresh interpreter, without the interpreter's own start."""
    timed = "import time; start = time.process_time(); {}; print(time.process_time() - start)"
    best = dict.fromkeys(programs, math.inf)
    with_bytecode = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # As after an installation.
    for _ in range(rounds):
        for name, program in programs.items():
            output = subprocess.check_output(
                [sys.executable, "-c", timed.format(program)], env=with_bytecode
            )
            best[name] = min(best[name], float(output))
    return best
