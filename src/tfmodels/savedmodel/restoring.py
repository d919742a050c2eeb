"""The variables that a model restores, against those that its checkpoint stores."""

from collections.abc import Sequence

from tfmodels.checks.rules.dataflow import Program
from tfmodels.diagnostics.wording import excerpt
from tfmodels.proto.tensorflow import (
    MetaGraphDef,
    SavedObjectGraph,
)
from tfmodels.savedmodel.checkpoint.index import INDEX_SUFFIX, OBJECT_GRAPH, read_index
from tfmodels.savedmodel.checkpoint.shards import Progress, shard_findings
from tfmodels.savedmodel.folder import Findings, Folder, Unreadable, finding_in, tolerated
from tfmodels.savedmodel.layout import VARIABLES
from tfmodels.savedmodel.mismatches import mismatches_of
from tfmodels.savedmodel.objects import object_reads, stored_objects
from tfmodels.savedmodel.references import loaded_objects
from tfmodels.savedmodel.saver import UnknownSaver, Wanted, saver_reads

_NOT_COMPARED = "The variables were not compared with the graph: its saver is absent or unusual."


def checkpoint_findings(
    folder: Folder, prefix: str, progress: Progress | None, meta_graph: MetaGraphDef | None = None
) -> Findings:
    """Takes every variable to be needed, and compares them with the .meta file's graph, if any."""
    try:
        checkpoint = read_index(folder, prefix)
    except Unreadable as fault:
        yield fault.finding
        return
    if meta_graph:
        try:
            wanted = list(saver_reads(meta_graph, Program(meta_graph.graph_def)))
        except UnknownSaver:
            wanted = []
        if not wanted:
            folder.unchecked.append(_NOT_COMPARED)
        yield from mismatches_of(wanted, checkpoint, "the .meta file").values()
    yield from shard_findings(checkpoint, checkpoint.variables, progress)


def variable_findings(
    folder: Folder, programs: Sequence[tuple[MetaGraphDef, Program]], progress: Progress | None
) -> Findings:
    """For a SavedModel. All of its meta graphs share one checkpoint."""
    try:
        wanted = [each for pair in programs for each in saver_reads(*pair)]
    except UnknownSaver:
        folder.unchecked.append(_NOT_COMPARED)
        yield from checkpoint_findings(folder, VARIABLES, progress)
        return
    objects = loaded_objects([meta_graph for meta_graph, _ in programs])
    if objects:
        wanted.append(Wanted(OBJECT_GRAPH))
    is_needed = bool(wanted) or any("variables" in graph.collection_def for graph, _ in programs)
    if is_needed and not wanted:
        folder.unchecked.append(_NOT_COMPARED)
    try:
        checkpoint = read_index(folder, VARIABLES)
    except Unreadable as fault:
        if is_needed:
            yield fault.finding
        elif folder.has(VARIABLES + INDEX_SUFFIX):
            yield tolerated(fault.finding)
        return

    unmatched: list[str] = []
    object_fault = None
    try:
        if objects and (stored := stored_objects(checkpoint)):
            for read in object_reads(objects, stored):
                if isinstance(read, str):
                    unmatched.append(read)
                else:
                    wanted.append(read)
    except Unreadable as fault:
        object_fault = fault.finding
    mismatches = mismatches_of(wanted, checkpoint, "the model")
    if objects and _is_stateless(objects, wanted) and OBJECT_GRAPH not in checkpoint.variables:
        mismatches[OBJECT_GRAPH] = tolerated(mismatches[OBJECT_GRAPH])
    yield from mismatches.values()
    if not any(found.rule == "missing-variable" for found in mismatches.values()):
        for path in unmatched:
            problem = f"the checkpoint has no object for the model's variable {excerpt(path)}"
            yield finding_in(checkpoint.file, "missing-variable", problem)

    restored = {each.name for each in wanted} if wanted or not is_needed else checkpoint.variables
    for finding in shard_findings(checkpoint, restored, progress):
        if object_fault and finding.file == object_fault.file and finding.rule != "shard-size":
            object_fault = None  # This finding has the same cause.
        yield finding
    if object_fault:
        yield object_fault


def _is_stateless(objects: SavedObjectGraph, wanted: list[Wanted]) -> bool:
    """Such a model loads with any checkpoint, even one of version 1."""
    has_state = any(saved.variable or saved.saveable_objects for saved in objects.nodes)
    return not has_state and all(each.name == OBJECT_GRAPH for each in wanted)
