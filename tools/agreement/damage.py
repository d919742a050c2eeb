"""What happens to folders on their way from an export to a server, and both verdicts on it."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import TypeAlias

import tfmodels
from tools.agreement.cases import Case, has_error
from tools.agreement.judge import Judge

_LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize 1024\n" % (
    b"0" * 64
)


def _flip_bit(data: bytes, random: Random) -> bytes:
    place = random.randrange(len(data))
    return data[:place] + bytes([data[place] ^ 1 << random.randrange(8)]) + data[place + 1 :]


def _zero_run(data: bytes, random: Random) -> bytes:
    start = random.randrange(len(data))
    size = min(random.randint(1, 32), len(data) - start)
    return data[:start] + bytes(size) + data[start + size :]


def _drop_run(data: bytes, random: Random) -> bytes:
    start = random.randrange(len(data))
    return data[:start] + data[start + random.randint(1, 32) :]


EDITS: dict[str, Callable[[bytes, Random], bytes]] = {
    "flip a bit in": _flip_bit,
    "zero a run in": _zero_run,
    "drop a run from": _drop_run,
    "cut": lambda data, random: data[: random.randrange(len(data))],
    "empty": lambda data, random: b"",
    "append to": lambda data, random: data + random.randbytes(random.randint(1, 32)),
    "put junk in": lambda data, random: random.randbytes(len(data)),
    "put CRLF in": lambda data, random: data.replace(b"\n", b"\r\n"),
    "put an LFS pointer in": lambda data, random: _LFS_POINTER,
}
KINDS = [*EDITS, "delete", "delete the folder of", "borrow", "borrow the folder of"]

Damage: TypeAlias = Callable[[Path, Sequence[Path], Random], str]


def flip_in_graph(folder: Path, others: Sequence[Path], random: Random) -> str:
    """The hardest kind to judge, since no checksum covers the graph."""
    file = folder / "saved_model.pb"
    file.write_bytes(_flip_bit(file.read_bytes(), random))
    return f"flip a bit in {file.name}"


def any_damage(folder: Path, others: Sequence[Path], random: Random) -> str:
    """Do one thing to one file, each chosen evenly, and say what. It borrows from the others."""
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.stat().st_size)
    while True:
        file, kind = random.choice(files), random.choice(KINDS)
        name = file.relative_to(folder)
        if kind in EDITS:
            file.write_bytes(EDITS[kind](file.read_bytes(), random))
            return f"{kind} {name}"
        if kind.endswith("folder of"):
            file, name = file.parent, name.parent
        lenders = [other / name for other in others if (other / name).exists()]
        if file == folder or (kind.startswith("borrow") and not lenders):
            continue
        shutil.rmtree(file) if file.is_dir() else file.unlink()
        if kind.startswith("delete"):
            return f"delete {name}"
        lender = random.choice(lenders)
        (shutil.copytree if lender.is_dir() else shutil.copyfile)(lender, file)
        return f"borrow {name} from {lender.parents[len(name.parts) - 1].name}"


def compare(
    judge: Judge, models: Sequence[Path], cases: int, seed: int, damage: Damage = any_damage
) -> Iterator[Case]:
    """Copies of sound folders with one damage each. A folder is refused if either loader fails."""
    for number in range(cases):
        random = Random(f"{seed}/{number}")
        model = random.choice(models)
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(shutil.copytree(model, Path(scratch, "model")))
            done = damage(folder, [other for other in models if other != model], random)
            yield _case(judge, folder, f"{model.name}: {done}")


def _case(judge: Judge, folder: Path, name: str) -> Case:
    verdict = judge.ask("load", folder)
    if verdict.outcome == "accepted":
        verdict = judge.ask("serve", folder, [])
    try:
        findings = tfmodels.validate_file(folder).findings
        is_refused = has_error(findings)
    except IsADirectoryError:  # No model is left in it.
        findings, is_refused = [], True
    if verdict.outcome == "accepted":
        result = "false alarm" if is_refused else "both accept"
    else:
        missed = "missed, but --strict fails" if findings else "missed"
        result = "both refuse" if is_refused else missed
    return Case(name, verdict, findings, result)
