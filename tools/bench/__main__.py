"""Time tfmodels beside its peers, and say whether it clears its floors."""

import argparse
import functools
import gc
import importlib
import itertools
import platform
import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import tfmodels
from tfmodels.codec import read_binary
from tfmodels.diagnostics.log import Log
from tools.bench import collector
from tools.bench.measure import (
    apply,
    best_times,
    peak_memory,
    print_row,
    start_up_times,
    time_ratio,
)
from tools.bench.peers import GOOGLE, OURS, PEERS, PROTOBUF_PY, Peer, prepare, write_descriptors
from tools.bench.workloads import Workload, from_file, made_up, raw_tensor

# Modules of this package whose `report(scratch, rounds)` prints figures and says if floors hold.
_OTHER_PARTS = (
    "contracts",
    "examples",
    "records",
)
_PARTS = ("formats", "collector", *_OTHER_PARTS)
_FORMATS = ("binary", "json", "text")
_TEXT_READ_FLOOR = 15
_UNKNOWN_FIELD = b"\xf8\x07\x01"
_DEPENDENCIES = "from pydantic import BaseModel; import betterproto2, google.protobuf.message"
_FIRST_USE = (
    "from tfmodels import KernelDef; KernelDef.parse(bytes(KernelDef(op='A'))).model_dump_json()"
)


class Bench:
    def __init__(self, scratch: Path, rounds: int) -> None:
        self._scratch, self._rounds = scratch, rounds
        # What, the figure, the floor, and whether it holds.
        self.floors: list[tuple[str, str, str, bool]] = []

    def compare(self, workload: Workload) -> Iterator[list[str]]:
        """One row for each job: our time, and each peer's as a multiple of it."""
        peers = {name: make(workload.type_name, self._scratch) for name, make in PEERS.items()}
        inputs = {each: [tfmodels.dumps(m, each) for m in workload.messages] for each in _FORMATS}
        held = {name: apply(peer.read["binary"], inputs["binary"]) for name, peer in peers.items()}
        gc.freeze()  # Or each collection would scan every peer's messages, whoever caused it.
        for format in _FORMATS:
            able = {name: peer for name, peer in peers.items() if format in peer.read}
            for verb in ("read", "write"):
                jobs = {
                    name: functools.partial(apply, peer.read[format], inputs[format])
                    if verb == "read"
                    else functools.partial(apply, peer.write[format], held[name])
                    for name, peer in able.items()
                }
                right = {n: job for n, job in jobs.items() if _agrees(job, able[n], verb, workload)}
                if OURS not in right:
                    raise SystemExit(f"our {format} {verb} of {workload.name} is wrong")
                times = best_times(right, self._rounds)
                yield [workload.name, f"{format} {verb}", f"{1000 * times[OURS]:,.1f} ms"] + [
                    f"{times[name] / times[OURS]:.2f}"
                    if name in times
                    else "wrong" * (name in jobs)
                    for name in list(PEERS)[1:]
                ]
                self._judge_speed(workload, f"{format} {verb}", times)
        gc.unfreeze()
        peaks = [self._peak(name, workload, "binary", inputs["binary"]) for name in PEERS]
        yield [workload.name, "binary read, peak memory", f"{peaks[0] / 2**20:,.1f} MiB"] + [
            f"{peak / peaks[0]:.2f}" for peak in peaks[1:]
        ]
        if workload.is_file:
            check = functools.partial(tfmodels.check, workload.messages[0])
            seconds = best_times({OURS: check}, self._rounds)[OURS]
            yield [workload.name, "checks", f"{1000 * seconds:,.1f} ms"] + [""] * (len(PEERS) - 1)
            messages = _count_messages(inputs["binary"][0], workload)
            self._at_most(f"{workload.name}: bytes a message", peaks[0] / messages, 750)

    def _judge_speed(self, workload: Workload, job: str, times: dict[str, float]) -> None:
        if not workload.floor or tfmodels.engine() != "compiled" or job == "text write":
            return
        peer, floor = (
            (GOOGLE, _TEXT_READ_FLOOR) if job == "text read" else (PROTOBUF_PY, workload.floor)
        )
        what = f"{workload.name}: {job}, times as fast as {peer}"
        self._at_least(what, times[peer] / times[OURS], floor)

    def scale(self, workload: Workload) -> None:
        """Binary messages that are joined read as one, with their lists joined."""
        (small,) = workload.messages
        model = type(small)
        large = model.parse(bytes(small) * 10)
        plain, odd = (
            functools.partial(model.parse, bytes(small) + more) for more in (b"", _UNKNOWN_FIELD)
        )
        what = f"{workload.name}: speed with an unknown field, times that without"
        self._at_least(what, time_ratio(plain, odd, self._rounds), 0.85)
        inputs = {each: [tfmodels.dumps(m, each) for m in (small, large)] for each in _FORMATS}
        del large
        for format, (one, ten) in inputs.items():
            read = functools.partial(tfmodels.loads, type=model, format=format)
            # Ten small reads hold as much as one large, so both get their memory from the system.
            ten_small = functools.partial(apply, read, [one] * 10)
            ratio = 10 * time_ratio(functools.partial(read, ten), ten_small, self._rounds // 2)
            peaks = [self._peak(OURS, workload, format, [data]) for data in (one, ten)]
            what = f"{workload.name}: ten times the {format}"
            self._at_most(f"{what}, times the time", ratio, 12)
            self._at_most(f"{what}, times the memory", peaks[1] / peaks[0], 12)

    def start_up_and_large_tensor(self) -> None:
        times = start_up_times({"theirs": _DEPENDENCIES, "ours": _FIRST_USE}, 3 * self._rounds)
        what = f"import and first use, times the dependencies' {1000 * times['theirs']:.0f} ms"
        self._at_most(what, times["ours"] / times["theirs"], 1.5)
        tensor = Workload("", [raw_tensor(random.Random(0), 10**8)])
        peak = self._peak(OURS, tensor, "binary", [bytes(tensor.messages[0])])
        self._at_most("a 100 MB tensor: peak memory, times its size", peak / 10**8, 3.5)

    def _peak(self, peer: str, workload: Workload, format: str, inputs: list[bytes]) -> int:
        return peak_memory(peer, workload.type_name, format, inputs, self._scratch)

    def _at_least(self, what: str, figure: float, floor: float) -> None:
        self.floors.append((what, f"{figure:.2f}", f"at least {floor}", figure >= floor))

    def _at_most(self, what: str, figure: float, ceiling: float) -> None:
        self.floors.append((what, f"{figure:.2f}", f"at most {ceiling}", figure <= ceiling))


def _agrees(job: Callable[[], list[Any]], peer: Peer, verb: str, workload: Workload) -> bool:
    """Whether the job's results are the workload's messages."""
    model = type(workload.messages[0])
    try:
        outputs = job() if verb == "write" else apply(peer.write["binary"], job())
        return [tfmodels.loads(data, model) for data in outputs] == workload.messages
    except (ValueError, TypeError, KeyError):
        return False


def _count_messages(data: bytes, workload: Workload) -> int:
    log = Log()
    read_binary(data, workload.messages[0].__descriptor__, log)
    return log.limits.messages - log.messages_left


def _report_formats(files: list[Path], scratch: Path, rounds: int) -> bool:
    """Whether every floor holds."""
    bench = Bench(scratch, rounds)
    print_row(["Input", "Job", *PEERS])
    print_row(["---", "---", *["---:"] * len(PEERS)])
    for workload in itertools.chain(map(from_file, files), made_up()):
        for row in bench.compare(workload):
            print_row(row)
        if workload.is_file:
            bench.scale(workload)
    bench.start_up_and_large_tensor()
    print("\n| Measure | Figure | Floor | Holds |\n| --- | ---: | --- | --- |")
    for *cells, holds in bench.floors:
        print_row([*cells, "yes" if holds else "NO"])
    return all(holds for *_, holds in bench.floors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="of any type that is recognised")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--only", action="append", choices=_PARTS, help="run just this part")
    arguments = parser.parse_args()
    parts, missed = arguments.only or _PARTS, []
    print(f"The engine is {tfmodels.engine()}, on Python {platform.python_version()}.")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (prepare if "formats" in parts else write_descriptors)(scratch)
        for part in parts:
            print(f"\n## {part}\n", flush=True)
            if part == "collector":
                collector.report(arguments.files, scratch, arguments.rounds)
            elif part == "formats":
                if not _report_formats(arguments.files, scratch, arguments.rounds):
                    missed.append(part)
            elif not importlib.import_module(f"tools.bench.{part}").report(scratch, rounds=3):
                missed.append(part)
    if missed:
        raise SystemExit(f"a floor is missed in: {', '.join(missed)}")


if __name__ == "__main__":
    main()
