"""Whether a model that loads has something to call, and can answer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tfmodels.checks.faults import Faults, choices, error, warning
from tfmodels.checks.ops.context import Context
from tfmodels.checks.rules.dataflow import node_name, output_of
from tfmodels.checks.rules.runs import RESTORE_OPS, reachable
from tfmodels.checks.rules.sessions.compiling import compiling_faults
from tfmodels.checks.rules.sessions.deciding import deciding, runs_decided_by
from tfmodels.checks.rules.sessions.filling import filling_faults
from tfmodels.checks.rules.sessions.served import Served, TooMuchWork
from tfmodels.checks.rules.sessions.tables import table_faults
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import excerpt

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import MetaGraphDef, SavedModel

_SERVE = "serve"
_PLACEHOLDERS = ("Placeholder", "PlaceholderV2")
_CALLBACKS = ("EagerPyFunc", "PyFunc", "PyFuncStateless")
# Ops that open a file, each with the position of its path among the inputs.
_FILE_READERS = {
    "ReadFile": 0,
    "InitializeTableFromTextFile": 1,
    "InitializeTableFromTextFileV2": 1,
}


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
            served = Served(meta_graph, (path, "metaGraphs", index), len(all_tags))
            yield from _served_faults(served, context)


def _served_faults(served: Served, context: Context) -> Faults:
    yield from _signature_faults(served)
    try:
        yield from _filename_faults(served)
        yield from _placeholder_faults(served)
        yield from _inner_placeholder_faults(served)
        yield from _callback_faults(served)
        yield from _path_faults(served)
        yield from filling_faults(served, context)
        yield from table_faults(served)
        yield from compiling_faults(served, context)
    except TooMuchWork:
        problem = "the signatures are too many, or call too deeply, to tell if each can answer"
        yield warning("uninitialized-variable", served.path, problem)


def _signature_faults(served: Served) -> Faults:
    if not any(run.kind == "signature" for run in served.runs):
        problem = "the model has no signature, so a server has nothing to call; export it with one"
        yield warning("no-signature", served.path, problem)
    for key, signature in served.meta_graph.signature_def.items():
        first_keys: dict[tuple[str, int], str] = {}
        for input, info in signature.inputs.items():
            if info.name and (first := first_keys.setdefault(output_of(info.name), input)) != input:
                problem = (
                    f"signature {excerpt(key)}: {excerpt(info.name)} is the input {excerpt(first)} "
                    "too, and a session refuses a tensor that is fed twice; keep one of the inputs"
                )
                place = (served.path, "signatureDef", key, "inputs", input, "name")
                yield error("signature-tensor", place, problem)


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
    """A session may skip a placeholder that a function ignores, or that lies in a branch."""
    unreported = {id(node) for node in served.nodes_with(_PLACEHOLDERS)}
    for run, needed in served.newly_needed:
        nodes = map(served.program.graph.by_name.__getitem__, needed)
        if not (unfed := [node for node in nodes if id(node) in unreported]):
            continue
        unreported -= set(map(id, unfed))
        decisive = set(map(id, deciding(served, run, with_control_inputs=True)))
        for node in sorted(unfed, key=lambda node: node.name):
            # A control input is what puts a placeholder in a branch of TensorFlow 1.
            is_sure = id(node) in decisive and not node.input
            report, verb = (error, "needs") if is_sure else (warning, "may need")
            cure = "make it an input" if run.kind == "signature" else "the loader feeds only paths"
            problem = f"{run} {verb} the placeholder {excerpt(node.name)}, which it is not fed"
            yield report("unfed-placeholder", served.path_of(node), f"{problem}; {cure}")


def _inner_placeholder_faults(served: Served) -> Faults:
    """Nothing can feed a placeholder inside a function, but it may lie in a branch."""
    graph = served.program.graph.by_name
    inner = (one for one in served.nodes_with(_PLACEHOLDERS) if graph.get(one.name) is not one)
    for run, node in runs_decided_by(served, inner):
        problem = (
            f"{run} may need the placeholder {excerpt(node.name)}, which nothing can feed "
            "inside a function; make it an argument of the function"
        )
        yield warning("unfed-placeholder", served.path_of(node), problem)


def _path_faults(served: Served) -> Faults:
    """A file that is no asset leaves the exporting machine's path in the graph."""
    if not served.nodes_with(_FILE_READERS):
        return
    for run, block, node in reachable(served.program, served.runs):
        if (at := _FILE_READERS.get(node.op)) is None or at >= len(node.input):
            continue
        feeds = run.feeds if block is served.program.graph else []
        served.spend(len(feeds))
        is_fed = output_of(node.input[at]) in map(output_of, feeds)
        if not is_fed and (paths := block.strings(node.input[at])):
            if served.meta_graph.object_graph_def:
                cure = "make it a tf.saved_model.Asset"
            elif run.kind == "signature":
                cure = "read it in the init op, and give the builder an assets_collection"
            else:
                cure = "give the builder an assets_collection"
            file = excerpt(paths[0].decode(errors="backslashreplace"))
            problem = (
                f"{run} reads the file {file} from outside the model, "
                f"so the server must have that path; {cure}"
            )
            yield warning("external-file", served.path_of(node), problem)


def _callback_faults(served: Served) -> Faults:
    if not served.nodes_with(_CALLBACKS):
        return
    for run, _, node in reachable(served.program, served.runs):
        if node.op in _CALLBACKS:
            reason = (
                "which is not in the file, so only the process that exported the model can run it; "
                "replace tf.py_function or tf.numpy_function with TensorFlow's ops"
            )
            problem = f"{run} calls a Python function at node {excerpt(node.name)}, {reason}"
            yield warning("python-callback", served.path_of(node), problem)._replace(cause=reason)
