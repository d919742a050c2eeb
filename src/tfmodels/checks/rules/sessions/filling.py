"""Variables, tables and iterators that are read, though nothing has filled them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from tfmodels.checks.faults import Faults, error, warning
from tfmodels.checks.ops.context import Context
from tfmodels.checks.rules.runs import Run
from tfmodels.checks.rules.sessions.deciding import deciding
from tfmodels.checks.rules.sessions.handles import KINDS, Handles, Resource, Uses, resource_of
from tfmodels.checks.rules.sessions.served import Served
from tfmodels.diagnostics.wording import excerpt

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import MetaGraphDef

# Only `tf.saved_model.save` writes these attributes of a Keras 3 layer; `export` does not.
_KERAS_3_CHILDREN = frozenset({"_inbound_nodes", "_operations"})
_WORDS = {"reference": "variable", "anonymous table": "table"}


def filling_faults(served: Served, context: Context) -> Faults:
    """One fault for each resource, about the first run that is surest to read it."""
    nodes = {resource_of(node): node for node in served.nodes_with(KINDS)}
    readers: dict[Resource, tuple[Run, Uses]] = {}
    fillers: dict[Resource, Run] = {}
    for run, resource, uses in _uses_while_empty(served, nodes, context):
        if uses.fills:
            fillers.setdefault(resource, run)
        is_guarded = uses.tests and (uses.fills or not uses.always_reads)
        is_own_iterator = resource.kind == "iterator" and uses.fills
        if uses.reads and not is_guarded and not is_own_iterator:
            earlier = readers.get(resource)
            if not earlier or uses.always_reads > earlier[1].always_reads:
                readers[resource] = run, uses
    cures = _cures(served.meta_graph) if readers else {}
    decisive: dict[str, set[Resource]] = {}
    for resource, (run, uses) in readers.items():
        is_sure, filler = uses.always_reads, None
        if run.kind == "signature":
            if run.name not in decisive:
                sources = deciding(served, run)
                decisive[run.name] = {resource_of(node) for node in sources if node.op in KINDS}
            is_sure, filler = is_sure and resource in decisive[run.name], fillers.get(resource)
        node, kind = nodes[resource], _WORDS.get(resource.kind, resource.kind)
        if resource.kind == "anonymous table":
            reason = "which a session makes anew for each call; drop experimental_is_anonymous"
        elif uses.fills:
            reason = "perhaps before it fills it; fill it in the init op, or give it to the saver"
        elif filler:
            reason = f"which only {filler} fills; call that first, or fill it in the init op"
        else:
            reason = f"which loading leaves empty; {cures[kind]}"
        verb = "reads" if is_sure else "may read"
        problem = f"{run} {verb} the {kind} {excerpt(node.name)}, {reason}"
        report, place = error if is_sure and not filler else warning, served.path_of(node)
        if kind == "table":
            yield report("uninitialized-table", place, problem)._replace(cause=reason)
        else:
            yield report("uninitialized-variable", place, problem)._replace(cause=reason)


def _uses_while_empty(
    served: Served, resources: Iterable[Resource], context: Context
) -> Iterator[tuple[Run, Resource, Uses]]:
    """What each run does to each resource that the loader has not filled by then."""
    handles = Handles(served, context.release.encoded_ops)
    filled: set[Resource] = set()
    signatures = [run for run in served.runs if run.kind == "signature"]
    for run in (run for run in served.runs if run.kind != "signature"):
        for resource, uses in handles.uses(served.needed_by(run), filled).items():
            if not uses.fills:
                yield run, resource, uses
            elif resource.kind != "anonymous table":
                filled.add(resource)
    # In a sound model, all signatures together read nothing else, and need no closer look.
    if not filled.issuperset(resources):
        needed = {name for _, names in served.newly_needed for name in names}
        if any(uses.reads for uses in handles.uses(needed, filled).values()):
            for run in signatures:
                for resource, uses in handles.uses(served.needed_by(run), filled).items():
                    yield run, resource, uses


def _cures(meta_graph: MetaGraphDef) -> dict[str, str]:
    """The likely cause and its cure, by the way in which the model was written."""
    if not (objects := meta_graph.object_graph_def):
        table = "export with main_op=tf.compat.v1.tables_initializer()"
        variable = (
            "give it to the saver or, if it is a local variable, export with "
            "main_op=tf.group(tables_initializer(), local_variables_initializer())"
        )
    else:
        table = "make it an attribute of the object that is saved, so that the init op fills it"
        variable = "make it an attribute of the object that is saved, and export again"
        children = (child.local_name for saved in objects.nodes for child in saved.children)
        if not meta_graph.saver_def:
            variable = "the model has lost its saver_def, so export it again"
        elif not _KERAS_3_CHILDREN.isdisjoint(children):
            variable = (
                "tf.saved_model.save does this to a Keras 3 model, so use model.export(path) "
                "or keras.export.ExportArchive"
            )
    iterator = "export a graph that takes its inputs from placeholders, not from a data set"
    return {"table": table, "variable": variable, "iterator": iterator}
