"""Print how often the checks and TensorFlow agree. Needs TensorFlow and the `numpy` extra."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tfmodels import GraphDef, load
from tools.agreement import answers, damage, mutants
from tools.agreement.cases import Case, print_results
from tools.agreement.judge import Judge

# How many cases each family has, unless the command says.
_FAMILIES = {
    "graph": 3000,
    "tensor": 1500,
    "model": 100,
    "damage": 300,
    "graph-bits": 300,
    "exports": 110,
    "edits": 300,
}
_EXPORTS_TO_EDIT = 55


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.agreement", description=__doc__)
    parser.add_argument("family", choices=_FAMILIES)
    parser.add_argument("inputs", nargs="*", type=Path, help="more GraphDefs, or more SavedModels")
    parser.add_argument("--cases", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--all", action="store_true", help="print the cases that agree too")
    options = parser.parse_args()
    number = _FAMILIES[options.family] if options.cases is None else options.cases
    with Judge() as judge, tempfile.TemporaryDirectory() as scratch:
        cases = _cases(judge, Path(scratch), options.family, options.inputs, number, options.seed)
        print_results(options.family, cases, shows_all=options.all)


def _cases(
    judge: Judge, root: Path, family: str, inputs: list[Path], number: int, seed: int
) -> Iterator[Case]:
    if family in mutants.FAMILIES:
        graphs = [bytes(load(file, GraphDef)) for file in inputs]
        return mutants.compare(judge, family, number, seed, graphs)
    if family in ("damage", "graph-bits"):
        folders = judge.ask("export_layouts", root, patience=300).result + inputs
        harm = damage.any_damage if family == "damage" else damage.flip_in_graph
        return damage.compare(judge, folders, number, seed, harm)
    models = answers.export(judge, root, number if family == "exports" else _EXPORTS_TO_EDIT, seed)
    models |= dict.fromkeys(inputs, "given")
    if family == "edits":
        models = answers.edited(judge, models, root, number, seed)
    return answers.compare(judge, models)


if __name__ == "__main__":
    main()
