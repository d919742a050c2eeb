"""What a graph's restore op reads. Serving loads any model by it, and Python one of version 1."""

from collections.abc import Iterator
from typing import NamedTuple

from tfmodels.checks.rules.dataflow import Block, Program, data_inputs, funcs_in
from tfmodels.checks.rules.runs import RESTORE_OPS
from tfmodels.proto.tensorflow import MetaGraphDef, NodeDef, TensorShapeProto
from tfmodels.savedmodel.checkpoint.index import name_of

# Nearly all of a saver's nodes have these ops, which name no function.
_PLAIN_OPS = ("Assign", "AssignVariableOp", "Const", "Identity", "VarHandleOp", "VariableV2")


class Wanted(NamedTuple):
    """A tensor that loading reads from the checkpoint.

    Attributes:
        dtype: None for any.
        shape: That of the variable which it goes into, if the graph states one.
        slice: For a part of a variable, its `shape_and_slice`.
        takes_any_shape: Whether the variable is given the stored shape if that is another.
    """

    name: str
    dtype: int | None = None
    shape: TensorShapeProto | None = None
    slice: bytes = b""
    takes_any_shape: bool = False


class UnknownSaver(Exception):
    """What the graph restores cannot be told without running it."""


def saver_reads(meta_graph: MetaGraphDef, program: Program) -> Iterator[Wanted]:
    """Raises `UnknownSaver`."""
    if not meta_graph.saver_def:
        return
    nodes = list(program.surely_run_for(meta_graph.saver_def.restore_op_name))
    others = (node for _, node in nodes if node.op not in _PLAIN_OPS and not program.callee(node))
    branches = program.functions_run_by(func.name for one in others for func in funcs_in(one.attr))
    if any(node.op in RESTORE_OPS for branch in branches for node in branch.nodes):
        raise UnknownSaver
    for body, node in nodes:
        if node.op not in RESTORE_OPS:
            continue
        if node.op != "RestoreV2":
            raise UnknownSaver
        names, slices = _strings(body, node, 1), _strings(body, node, 2)
        listed = node.attr["dtypes"].list if "dtypes" in node.attr else None
        if not listed or len(names) != len(listed.type):
            raise UnknownSaver
        # A constant repeats its last value.
        slices += slices[-1:] * (len(names) - len(slices))
        for port, (name, dtype) in enumerate(zip(names, listed.type, strict=True)):
            shape, is_checked = _shape_of_target(program, body, (node.name, port))
            yield Wanted(
                name_of(name), dtype, shape, slices[port], not (is_checked or slices[port])
            )


def _strings(body: Block, node: NodeDef, position: int) -> list[bytes]:
    inputs = data_inputs(node)
    if position >= len(inputs) or not (strings := body.strings(inputs[position])):
        raise UnknownSaver
    return strings


def _shape_of_target(
    program: Program, body: Block, output: tuple[str, int]
) -> tuple[TensorShapeProto | None, bool]:
    """The shape of the variable that a value is assigned to, and whether TensorFlow insists."""
    for user_body, user in program.users(body, output):
        flag = user.attr.get("validate_shape")
        is_checked = bool(flag.b) if flag else user.op == "Assign"
        if user.op == "AssignVariableOp" or (user.op == "Assign" and is_checked):
            variable = user_body.producer(user.input[0])
            # The first `Variable` op meant an unknown shape by an empty one.
            if variable and variable.op != "Variable" and "shape" in variable.attr:
                return variable.attr["shape"].shape, is_checked
    return None, False
