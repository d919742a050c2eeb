"""The files in assets/ that a model names, against the way in which it uses them."""

from tfmodels.checks.rules.dataflow import Program, output_of
from tfmodels.checks.rules.runs import assets_of
from tfmodels.proto.tensorflow import MetaGraphDef, NodeDef
from tfmodels.savedmodel.folder import (
    ASSETS,
    Findings,
    Folder,
    Unreadable,
    finding_in,
    leaves_folder,
    tolerated,
)
from tfmodels.savedmodel.vocabulary import TABLE_OPS, filled_tables, vocabulary_finding

# These keep a path, and do not open it.
_KEEPING_OPS = ("Assign", "AssignVariableOp")


def asset_findings(folder: Folder, meta_graph: MetaGraphDef, program: Program) -> Findings:
    if not (assets := list(assets_of(meta_graph))):
        return
    captured, tables = _users_in_functions(meta_graph, program), filled_tables(program)
    for number, asset in enumerate(assets):
        users = captured.get(number, [])
        if asset.tensor_info and asset.tensor_info.name:
            output = output_of(asset.tensor_info.name)
            users += [node for _, node in program.users(program.graph, output)]
        users = [node for node in users if node.op not in _KEEPING_OPS]
        name = asset.filename if leaves_folder(asset.filename) else ASSETS + asset.filename
        try:
            yield from _content_findings(folder, name, users, tables)
        except Unreadable as fault:
            yield fault.finding if users else tolerated(fault.finding)


def _content_findings(
    folder: Folder, name: str, users: list[NodeDef], tables: dict[int, NodeDef]
) -> Findings:
    fillers = [node for node in users if node.op in TABLE_OPS]
    if folder.locate(name).is_dir() and not fillers:
        return
    with folder.open(name) as stream:
        is_pointer = stream.read(64).startswith(b"version https://git-lfs")
        findings = (
            vocabulary_finding(stream, name, node, tables.get(id(node))) for node in fillers
        )
        found = next(filter(None, findings), None)
    if is_pointer:
        problem = "this is a Git LFS pointer, not the file itself; run `git lfs pull`"
        yield finding_in(name, "invalid-asset", problem, "error" if found else "warning")
    elif found:
        yield found


def _users_in_functions(meta_graph: MetaGraphDef, program: Program) -> dict[int, list[NodeDef]]:
    """By the asset's number. In version 2, a function's last arguments are what it captured."""
    users: dict[int, list[NodeDef]] = {}
    if not (objects := meta_graph.object_graph_def):
        return users
    assets = {number: saved.asset for number, saved in enumerate(objects.nodes) if saved.asset}
    for name, function in objects.concrete_functions.items():
        if assets.keys().isdisjoint(function.bound_inputs) or not (body := program.function(name)):
            continue
        for number, argument in zip(
            function.bound_inputs[::-1], body.arg_names[::-1], strict=False
        ):
            if number in assets:
                found = users.setdefault(assets[number].asset_file_def_index, [])
                found += [node for _, node in program.users(body, (argument, 0))]
    return users
