"""Guessing a graph's inputs and outputs, which only a signature would declare."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from tfmodels.checks.rules.dataflow import node_name

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import NodeDef

_INPUT_OPS = {"Placeholder", "PlaceholderV2", "PlaceholderWithDefault", "_Arg"}
_VARIABLE_OPS = {"VarHandleOp", "Variable", "VariableV2"}
# Nothing reads these, and yet they are no result.
_NEVER_OUTPUTS = {
    *_INPUT_OPS,
    *_VARIABLE_OPS,
    *("Assert", "Assign", "AssignVariableOp", "Const", "NoOp", "SaveV2"),
    *("IsVariableInitialized", "VarIsInitializedOp"),
}
_SNAPSHOTS = ("/read", "/Read/ReadVariableOp")
# The scopes that TensorFlow 1 gives its own nodes.
_SAVER = re.compile(r"(?:^|/)(?:save|report_uninitialized_variables)(?:_[0-9]+)?/")
_GRADIENTS = re.compile(r"(?:^|/)gradients(?:_[0-9]+)?/")
_UPDATE = re.compile("Apply|Assign|Scatter")
# What a node depends on is a set of bits: one for all variables, and one for each input.
_VARIABLE, _LAST_BIT = 1, 63


def ends_of(nodes: list[NodeDef]) -> tuple[list[NodeDef], list[NodeDef]]:
    """The inputs and the outputs, without those of savers and optimizers."""
    has_saver = any(node.name.endswith("/restore_all") for node in nodes)
    training = _training(nodes)
    kept = [
        node
        for node in nodes
        if node.name not in training and not (has_saver and _SAVER.search(node.name))
    ]
    unread = {node.name for node in kept} - _read_by(nodes)
    if training:
        unread |= _predictions(kept)
    outputs = [
        node
        for node in kept
        if node.name in unread
        and node.op not in _NEVER_OUTPUTS
        and not node.name.endswith(_SNAPSHOTS)
    ]
    return [node for node in kept if node.op in _INPUT_OPS], outputs


def _read_by(nodes: list[NodeDef]) -> set[str]:
    return {node_name(name) for node in nodes for name in node.input}


def _training(nodes: list[NodeDef]) -> set[str]:
    """The gradients and what follows them, if that updates a variable."""
    found: set[str] = set()
    for node in nodes:  # TensorFlow writes a node after its inputs.
        if node.op == "_Retval":  # A function's declared result may well wait for an update.
            continue
        if _GRADIENTS.search(node.name) or (
            found and not found.isdisjoint(map(node_name, node.input))
        ):
            found.add(node.name)
    is_training = any(node.name in found and _UPDATE.search(node.op) for node in nodes)
    return found if is_training else set()


def _predictions(nodes: list[NodeDef]) -> set[str]:
    """The nodes that only training reads, or that meet the last input, which is the labels."""
    needs: dict[str, int] = {}
    inputs = 0
    for node in nodes:
        is_input = node.op in _INPUT_OPS and node.op != "PlaceholderWithDefault"
        inputs += is_input
        bits = 1 << min(inputs, _LAST_BIT) if is_input else int(node.op in _VARIABLE_OPS)
        for name in node.input:
            bits |= needs.get(node_name(name), 0)
        needs[node.name] = bits
    learned = {name for name, bits in needs.items() if bits & _VARIABLE and bits != _VARIABLE}
    most = max((needs[name] for name in learned), key=int.bit_count, default=0)
    compared = _read_by([node for node in nodes if needs[node.name] == most])
    return (learned - _read_by(nodes)) | {
        name for name in learned & compared if needs[name] != most
    }
