"""Our verdict and TensorFlow's, on copies of sound folders with one random damage each."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import tfmodels
from tools.agreement.folders.damage import Damage, any_damage
from tools.agreement.folders.loader import Loader

AGREED = ("both accept", "both refuse")


class Case(NamedTuple):
    """`ours` and `theirs` say why the folder is refused, and are None if it is not."""

    damage: str
    ours: str | None
    has_findings: bool
    theirs: str | None
    fails_in_session: bool

    @property
    def result(self) -> str:
        if self.ours and self.theirs:
            return "both refuse"
        if self.theirs:
            return "missed, but --strict fails" if self.has_findings else "missed"
        if self.fails_in_session:
            return "we refuse, and so does a session"
        return "false alarm" if self.ours else "both accept"


def compare(
    loader: Loader, models: Sequence[Path], cases: int, seed: int, damage: Damage = any_damage
) -> Iterator[Case]:
    for number in range(cases):
        random = Random(f"{seed}/{number}")
        model = random.choice(models)
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(shutil.copytree(model, Path(scratch, "model")))
            done = damage(folder, [other for other in models if other != model], random)
            (ours, has_findings), theirs = _our_verdict(folder), loader.refusal(folder)
            in_session = bool(ours and not theirs and loader.refusal(folder, in_session=True))
            yield Case(f"{model.name}: {done}", ours, has_findings, theirs, in_session)


def _our_verdict(folder: Path) -> tuple[str | None, bool]:
    try:
        findings = tfmodels.validate_file(folder).findings
    except IsADirectoryError as error:
        return str(error), True
    errors = (str(finding) for finding in findings if finding.severity == "error")
    return next(errors, None), bool(findings)
