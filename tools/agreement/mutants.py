"""Making mutants, and sorting each by what TensorFlow and the checks say about it."""

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

from tfmodels import Finding, GraphDef, Message, SavedModel, TensorProto, check, to_numpy
from tools.agreement.cases import Case, has_error
from tools.agreement.graph_mutations import GRAPH_MUTATIONS, MODEL_MUTATIONS
from tools.agreement.judge import Judge, Verdict
from tools.agreement.tensor_mutations import TENSOR_MUTATIONS

FAMILIES: dict[str, tuple[type[Message], Sequence[Callable[[Any, Random], None]]]] = {
    "graph": (GraphDef, GRAPH_MUTATIONS),
    "tensor": (TensorProto, TENSOR_MUTATIONS),
    "model": (SavedModel, MODEL_MUTATIONS),
}
# Warnings of what another build of TensorFlow, or another use of this one, may accept.
_DEPENDS_ON_THE_READER = {
    "unknown-op",
    "no-kernel",
    "graph-version",
    "invalid-device",
    "loop-frame",
}
# The refusals that the checks do not set out to foresee, by TensorFlow's own words.
_OUT_OF_SCOPE = {
    "missed: shape inference": re.compile(r"with input shapes:|inconsistent with the GraphDef"),
    "missed: no kernel or device": re.compile(r"No OpKernel|No registered|Cannot assign a device"),
}


def compare(
    judge: Judge, family: str, mutants: int, seed: int, more_seeds: Sequence[bytes] = ()
) -> Iterator[Case]:
    """As many distinct mutants, each one mutation away from a message that both sides accept."""
    model, mutations = FAMILIES[family]
    written = judge.ask("seeds_of", family, patience=300)
    if written.outcome != "accepted":
        raise RuntimeError(f"TensorFlow wrote no seeds: {written.reason}")
    originals = [bytes(model.parse(data)) for data in (*written.result, *more_seeds)]
    for data in originals:
        if (case := _case(judge, family, "none", data)).result != "both accept":
            raise RuntimeError(f"a seed is not sound: {case.verdict.reason} {case.findings}")
    random = Random(f"{family} {seed}")
    seen = set(originals)
    for _ in range(100 * mutants):
        message, mutate = model.parse(random.choice(originals)), random.choice(mutations)
        with contextlib.suppress(IndexError):
            mutate(message, random)
        if (data := bytes(message)) not in seen:
            seen.add(data)
            yield _case(judge, family, mutate.__name__, data)
            if not (mutants := mutants - 1):
                return


def _case(judge: Judge, family: str, mutation: str, data: bytes) -> Case:
    message = FAMILIES[family][0].parse(data)
    verdict, findings = judge.ask(family, data), check(message)
    return Case(mutation, verdict, findings, _result(message, verdict, findings))


def _result(message: Message, verdict: Verdict, findings: list[Finding]) -> str:
    if verdict.outcome == "endless":
        return "no verdict: never finishes"
    if verdict.outcome == "accepted":
        if has_error(findings):
            return "false alarm"
        if isinstance(message, TensorProto) and verdict.result is not None:
            array = to_numpy(message)
            ours = array.ravel().tolist() if array.dtype == object else array.tobytes()
            return "both accept" if ours == verdict.result else "values differ"
        return "both accept"
    if has_error(findings):
        return "both refuse"
    if any(finding.rule in _DEPENDS_ON_THE_READER for finding in findings):
        return "refused, and we warn"
    kinds = (kind for kind, words in _OUT_OF_SCOPE.items() if words.search(verdict.reason))
    return next(kinds, "missed: other")
