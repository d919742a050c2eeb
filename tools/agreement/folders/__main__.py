"""Print how often we and `tf.saved_model.load` agree on damaged folders. Needs TensorFlow."""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from tools.agreement.folders.comparison import AGREED, compare
from tools.agreement.folders.damage import any_damage, flip_in_graph
from tools.agreement.folders.loader import Loader


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.agreement.folders", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="more SavedModels to damage")
    parser.add_argument("--cases", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--graph-bits", action="store_true", help="only flip bits in the graph")
    options = parser.parse_args()
    damage = flip_in_graph if options.graph_bits else any_damage
    results: Counter[str] = Counter()
    with Loader() as loader, tempfile.TemporaryDirectory() as scratch:
        models = loader.export_all(Path(scratch)) + options.folders
        for case in compare(loader, models, options.cases, options.seed, damage):
            results[case.result] += 1
            if case.result not in AGREED:
                reason = case.ours or case.theirs or ""
                print(case.result, case.damage, reason[:300], sep=" | ", flush=True)
    agreed = sum(results[result] for result in AGREED)
    print(f"{agreed:,} of {results.total():,} agree ({agreed / results.total():.1%})")
    for result, number in sorted(results.items()):
        print(f"  {number:6,}  {result}")


if __name__ == "__main__":
    main()
