"""Whether a model that loads has something to call, and can answer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tfmodels.checks.faults import Faults, choices, error, warning
from tfmodels.checks.ops.context import Context
from tfmodels.checks.rules.dataflow import node_name
from tfmodels.checks.rules.runs import RESTORE_OPS, reachable
from tfmodels.checks.rules.sessions.filling import filling_faults
from tfmodels.checks.rules.sessions.served import Served, TooMuchWork
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import excerpt

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import MetaGraphDef, SavedModel

_SERVE = "serve"
_PLACEHOLDERS = ("Placeholder", "PlaceholderV2")
_CALLBACKS = ("EagerPyFunc", "PyFunc", "PyFuncStateless")


def tags_of(meta_graph: MetaGraphDef) -> frozenset[str]:
    return frozenset(meta_graph.meta_info_def.tags if meta_graph.meta_info_def else ())


def answering_faults(model: SavedModel, path: Path, context: Context) -> Faults:
    """Only a meta graph tagged `serve` is followed. Others have loaders of their own, as Hub's."""
    all_tags = list(map(tags_of, model.meta_graphs))
    if all_tags and {_SERVE} not in all_tags:
        listed = model.meta_graphs[0].meta_info_def
        is_spelled = listed and "".join(listed.tags) == _SERVE
        cure = "give the builder ['serve'], not 'serve'" if is_spelled else "see --saved_model_tags"
        problem = (
            "Serving loads the meta graph whose only tag is 'serve', and there is none; "
            f"the first has {choices(sorted(all_tags[0]))}; {cure}"
        )
        yield warning("no-serve-tag", (path, "metaGraphs", 0), problem)
    for index, meta_graph in enumerate(model.meta_graphs):
        if _SERVE in all_tags[index]:
            yield from _served_faults(Served(meta_graph, (path, "metaGraphs", index)), context)


def _served_faults(served: Served, context: Context) -> Faults:
    yield from _signature_faults(served)
    try:
        yield from _filename_faults(served)
        yield from _placeholder_faults(served)
        yield from _callback_faults(served)
        yield from filling_faults(served, context)
    except TooMuchWork:
        problem = "the signatures are too many, or call too deeply, to tell if each can answer"
        yield warning("uninitialized-variable", served.path, problem)


def _signature_faults(served: Served) -> Faults:
    if not any(run.kind == "signature" for run in served.runs):
        problem = "the model has no signature, so a server has nothing to call; export it with one"
        yield warning("no-signature", served.path, problem)


def _filename_faults(served: Served) -> Faults:
    """A saver of TensorFlow 1 that is not fed its filename looks for a checkpoint named `model`."""
    program, saver = served.program, served.meta_graph.saver_def
    filename = node_name(saver.filename_tensor_name) if saver else None
    if filename not in program.graph.by_name:
        return
    for run, needed in served.newly_needed:
        if run.kind == "signature":
            return
        nodes = (program.graph.by_name[name] for name in needed)
        paths = [node.input[0] for node in nodes if node.op in RESTORE_OPS and node.input]
        if paths and (filename in program.needed_by(paths)) != (run.kind == "restore"):
            problem = (
                f"the restore op does not take the checkpoint's path from {excerpt(filename)}"
                if run.kind == "restore"
                else f"{run} runs the saver, but only the restore op is fed the checkpoint's path"
            )
            yield error("loader-op", (served.path, "saverDef", "filenameTensorName"), problem)


def _placeholder_faults(served: Served) -> Faults:
    unreported = {
        node.name: node for node in served.program.graph.nodes if node.op in _PLACEHOLDERS
    }
    for run, needed in served.newly_needed:
        for name in sorted(name for name in needed if name in unreported):
            cure = "make it an input" if run.kind == "signature" else "the loader feeds only paths"
            problem = f"{run} needs the placeholder {excerpt(name)}, which it is not fed; {cure}"
            yield error("unfed-placeholder", served.path_of(unreported.pop(name)), problem)


def _callback_faults(served: Served) -> Faults:
    if not any(served.nodes_with(_CALLBACKS)):
        return
    for run, _, node in reachable(served.program, served.runs):
        if node.op in _CALLBACKS:
            reason = (
                "which is not in the file, so only the process that exported the model can run it; "
                "replace tf.py_function or tf.numpy_function with TensorFlow's ops"
            )
            problem = f"{run} calls a Python function at node {excerpt(node.name)}, {reason}"
            yield warning("python-callback", served.path_of(node), problem)._replace(cause=reason)
