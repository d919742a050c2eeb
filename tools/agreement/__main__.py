"""Print how often the checks and TensorFlow agree. Needs TensorFlow and the `numpy` extra."""

import argparse
from collections import Counter
from pathlib import Path

from tfmodels import GraphDef, load
from tools.agreement.comparison import AGREED, Case, compare
from tools.agreement.judge import Judge

_MUTANTS = {"graph": 3000, "tensor": 1500, "model": 100}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.agreement", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="more GraphDefs to mutate")
    for family, mutants in _MUTANTS.items():
        parser.add_argument(f"--{family}s", type=int, default=mutants, metavar="MUTANTS")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print every disagreement")
    options = parser.parse_args()
    graphs = [bytes(load(file, GraphDef)) for file in options.files]
    with Judge() as judge:
        for family in _MUTANTS:
            results: Counter[str] = Counter()
            if mutants := getattr(options, f"{family}s"):
                more_seeds = graphs if family == "graph" else []
                for case in compare(judge, family, mutants, options.seed, more_seeds):
                    results[case.result] += 1
                    if options.show and case.result not in AGREED:
                        _show(case)
                _summarise(family, results)


def _show(case: Case) -> None:
    theirs = " ".join(case.verdict.reason.split())
    ours = str(case.findings[0]) if case.findings else ""
    print(case.result, case.mutation, theirs[-400:], ours, sep=" | ", flush=True)


def _summarise(family: str, results: Counter[str]) -> None:
    agreed = sum(results[result] for result in AGREED)
    print(f"{family}s: {agreed:,} of {results.total():,} agree ({agreed / results.total():.1%})")
    for result, number in sorted(results.items()):
        print(f"  {number:6,}  {result}", flush=True)


if __name__ == "__main__":
    main()
