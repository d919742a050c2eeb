"""Variables and tables that are read, though nothing has filled them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tfmodels.checks.faults import Faults, error, warning
from tfmodels.checks.ops.context import Context
from tfmodels.checks.rules.runs import Run
from tfmodels.checks.rules.sessions.handles import KINDS, Handles, Resource, Uses, resource_of
from tfmodels.checks.rules.sessions.served import Served
from tfmodels.diagnostics.wording import excerpt

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import MetaGraphDef

# Only `tf.saved_model.save` writes these attributes of a Keras 3 layer; `export` does not.
_KERAS_3_CHILDREN = frozenset({"_inbound_nodes", "_operations"})


def filling_faults(served: Served, context: Context) -> Faults:
    """One fault for each resource, about the first run that is surest to read it."""
    nodes = {resource_of(node): node for node in served.nodes_with(KINDS)}
    handles = Handles(served.program, context.release.encoded_ops)
    filled: set[Resource] = set()
    readers: dict[Resource, tuple[Run, Uses]] = {}
    fillers: dict[Resource, Run] = {}
    for run, needed in served.runs:
        if len(filled) == len(nodes):
            break
        for resource, uses in handles.uses(needed, filled).items():
            if uses.fills and run.kind == "signature":
                fillers.setdefault(resource, run)
            elif uses.fills:
                filled.add(resource)
            elif uses.reads and (uses.always_reads or not uses.tests):
                earlier = readers.get(resource)
                if not earlier or uses.always_reads > earlier[1].always_reads:
                    readers[resource] = run, uses
    if handles.is_too_deep:
        problem = "functions call each other too deeply to tell whether the variables are filled"
        yield warning("uninitialized-variable", served.path, problem)
        return
    cures = _cures(served.meta_graph) if readers else {}
    deciding: dict[str, set[Resource]] = {}
    for resource, (run, uses) in readers.items():
        if run.kind == "signature" and run.name not in deciding:
            sources = served.program.deciding(run.fetches)
            deciding[run.name] = {resource_of(node) for node in sources if node.op in KINDS}
        is_sure = uses.always_reads and (run.kind != "signature" or resource in deciding[run.name])
        kind = "table" if resource.kind == "table" else "variable"
        filler = fillers.get(resource) if run.kind == "signature" else None
        name = excerpt(nodes[resource].name)
        problem = f"{run} {'reads' if is_sure else 'may read'} the {kind} {name}"
        if filler:
            reason = f"which only {filler} fills; call that first, or fill it in the init op"
        else:
            reason = f"which loading leaves empty; {cures[kind]}"
        report = error if is_sure and not filler else warning
        place, problem = served.path_of(nodes[resource]), f"{problem}, {reason}"
        if kind == "table":
            yield report("uninitialized-table", place, problem)._replace(cause=reason)
        else:
            yield report("uninitialized-variable", place, problem)._replace(cause=reason)


def _cures(meta_graph: MetaGraphDef) -> dict[str, str]:
    """The likely cause and its cure, by the way in which the model was written."""
    if not (objects := meta_graph.object_graph_def):
        variable = (
            "give it to the saver or, if it is a local variable, export with "
            "main_op=tf.group(tables_initializer(), local_variables_initializer())"
        )
        return {
            "table": "export with main_op=tf.compat.v1.tables_initializer()",
            "variable": variable if meta_graph.saver_def else "the model has no saver_def",
        }
    children = {child.local_name for saved in objects.nodes for child in saved.children}
    if children & _KERAS_3_CHILDREN:
        variable = (
            "tf.saved_model.save does this to a Keras 3 model, so use model.export(path) "
            "or keras.export.ExportArchive"
        )
    else:
        variable = "make it an attribute of the object that is saved, and export again"
    table = "make it an attribute of the object that is saved, so that the init op fills it"
    return {
        "table": table,
        "variable": variable if meta_graph.saver_def else "the model has no saver_def",
    }
