"""Whether exports answer: Serving's loader, and then the example request of each contract."""

import contextlib
import itertools
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

import tfmodels
from tfmodels.checks.rules.runs import OP_SIGNATURES, tensor_names
from tfmodels.checks.rules.sessions.answering import tags_of
from tfmodels.proto.tensorflow import (
    DataType,
    MetaGraphDef,
    TensorProto,
    TensorShapeProto,
    TensorShapeProtoDim,
)
from tfmodels.proto.tensorflow.serving import PredictRequest
from tools.agreement.c_api import Call
from tools.agreement.cases import Case, has_error
from tools.agreement.edits import EDITS
from tools.agreement.judge import Judge, Verdict

# The functions of exports/kinds.py, each as often as it is to be drawn.
KINDS = (
    *("module", "builder") * 3,
    *("saved_again", "keras_export", "keras_as_module", "tf_keras", "jax2tf"),
)
# A warning of one of these would fit a model that fails by chance alone.
_NO_SIGN_OF_FAILURE = ("invalid-fingerprint", "needs-tf-keras", "non-finite-weights")
_PATIENCE_SECONDS = 60
_MOST_TRIES = 50


def export(
    judge: Judge, root: Path, number: int, seed: int, kinds: Sequence[str] = KINDS
) -> dict[Path, str]:
    """As many different models, with words for each. TensorFlow cannot save every choice."""
    models: dict[Path, str] = {}
    for index, kind in zip(range(number), itertools.cycle(kinds)):
        folder = root / f"{index:03}"
        for attempt in range(_MOST_TRIES):
            shutil.rmtree(folder, ignore_errors=True)
            choices = f"{seed}/{index}/{attempt}"
            made = judge.ask("export", kind, folder, choices, patience=_PATIENCE_SECONDS)
            if made.outcome == "accepted" and f"{kind}: {made.result}" not in models.values():
                models[folder] = f"{kind}: {made.result}"
                break
        else:
            raise RuntimeError(f"TensorFlow wrote no new {kind}: {made.reason}")
    judge.stop()  # The process that wrote a model still has its Python functions.
    return models


def edited(
    judge: Judge, models: dict[Path, str], root: Path, number: int, seed: int
) -> dict[Path, str]:
    """As many different copies, with one edit each, of those models that answer."""
    sound = [folder for folder in models if answer(judge, folder).outcome == "accepted"]
    copies: dict[Path, str] = {}
    random, seen = Random(seed), set()
    while len(copies) < number:
        edit, source = random.choice(EDITS), random.choice(sound)
        model = tfmodels.load(source / "saved_model.pb", tfmodels.SavedModel)
        seen.add(bytes(model))
        with contextlib.suppress(LookupError, AttributeError):
            edit(model.meta_graphs[0], random)
            if (data := bytes(model)) not in seen:
                seen.add(data)
                folder = Path(shutil.copytree(source, root / f"edited_{len(copies):03}"))
                (folder / "saved_model.pb").write_bytes(data)
                copies[folder] = f"{edit.__name__} in {models[source]}"
    return copies


def compare(judge: Judge, models: dict[Path, str]) -> Iterator[Case]:
    for folder, words in models.items():
        verdict, findings = answer(judge, folder), tfmodels.validate_file(folder).findings
        if verdict.outcome != "accepted":
            is_warned = any(finding.rule not in _NO_SIGN_OF_FAILURE for finding in findings)
            warned = "refused, and we warn" if is_warned else "missed"
            result = "both refuse" if has_error(findings) else warned
        elif not has_error(findings):
            result = "accepted, and we warn" if findings else "both accept"
        elif judge.ask("load", folder, patience=_PATIENCE_SECONDS).outcome == "accepted":
            result = "false alarm"
        else:
            result = "answers, but Python's loader refuses it, as we do"
        yield Case(f"{folder.name}: {words}", verdict, findings, result)


def answer(judge: Judge, folder: Path) -> Verdict:
    """Accepted if the model has signatures, and a session answers each that has an example."""
    model = tfmodels.load(folder / "saved_model.pb", tfmodels.SavedModel)
    served = [meta_graph for meta_graph in model.meta_graphs if tags_of(meta_graph) == {"serve"}]
    keys = [key for one in served[:1] for key in one.signature_def if key not in OP_SIGNATURES]
    calls = list(filter(None, (_call(served[0], key) for key in keys)))
    verdict = judge.ask("serve", folder, calls, patience=_PATIENCE_SECONDS)
    if verdict.outcome == "accepted" and not keys:
        return Verdict("refused", reason="there is nothing to call")
    return verdict


def _call(meta_graph: MetaGraphDef, key: str) -> Call | None:
    """None for a signature that has no contract, since only gRPC can serve it."""
    signature = meta_graph.signature_def[key]
    try:
        tensors = _example(meta_graph, key) if signature.inputs else {}
    except ValueError:
        return None
    feeds = {signature.inputs[name].name or "": bytes(tensor) for name, tensor in tensors.items()}
    return Call(feeds, tensor_names(signature.outputs.values()))


def _example(meta_graph: MetaGraphDef, key: str) -> Mapping[str, TensorProto]:
    """The tensors that Serving would feed for the contract's example."""
    request: Any = tfmodels.contract_for(meta_graph, signature=key).example().to_message()
    if isinstance(request, PredictRequest):
        return request.inputs
    examples = list(map(bytes, request.input.example_list.examples))
    shape = TensorShapeProto(dim=[TensorShapeProtoDim(size=len(examples))])
    return {
        "inputs": TensorProto(dtype=DataType.DT_STRING, tensor_shape=shape, string_val=examples)
    }
