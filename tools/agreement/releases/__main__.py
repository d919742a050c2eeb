"""Print how often `target` agrees with the TensorFlow of each given Python.

The samples are written by the TensorFlow of this interpreter, which must be the newest release.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from tfmodels import check, load
from tools.agreement.releases import loader, samples


def ask(python: str, folder: Path) -> tuple[str, dict[str, str]]:
    """An interpreter's TensorFlow version, and its reason to refuse each sample, if any."""
    command = [python, loader.__file__, str(folder)]
    answer = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
    return answer["version"], answer["refusals"]


def compare(python: str, folder: Path) -> None:
    """Print each disagreement, and then the counts."""
    version, refusals = ask(python, folder)
    results: Counter[str] = Counter()
    for name, theirs in refusals.items():
        message = load(folder / name, "GraphDef" if name.endswith(".pb") else "SavedModel")
        # A module that a release cannot read fails only when it is called.
        findings = check(message, target=version, disable=["module-version"])
        ours = next((str(one) for one in findings if one.severity == "error"), "")
        aspect = "loading"
        if not ours and (not theirs or theirs.startswith(loader.NO_KERNEL)):
            results["loading: both accept"] += 1
            aspect = "kernels"
            ours = next((str(one) for one in findings if one.rule == "no-kernel"), "")
        elif theirs.startswith(loader.NO_KERNEL):
            theirs = ""
        if bool(ours) == bool(theirs):
            results[f"{aspect}: both {'refuse' if ours else 'accept'}"] += 1
        else:
            results[f"{aspect}: {'false alarm' if ours else 'missed'}"] += 1
            print(f"  {name}: {ours or ' '.join(theirs.split())[:300]}")
    print(version, dict(sorted(results.items())), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.agreement.releases", description=__doc__)
    parser.add_argument("pythons", nargs="+", metavar="PYTHON")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        samples.write_graphs(folder, Random(options.seed))
        # Random attrs often fail an op's shape function, which no release accepts.
        for sample, refusal in ask(sys.executable, folder)[1].items():
            if refusal and not refusal.startswith(loader.NO_KERNEL):
                (folder / sample).unlink()
        samples.write_models(folder)
        for python in options.pythons:
            compare(python, folder)


if __name__ == "__main__":
    main()
