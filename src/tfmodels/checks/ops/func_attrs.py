"""Rules for a func attr: that the function is there, and suits the op that calls it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from tfmodels.checks.faults import Faults, error
from tfmodels.checks.ops.context import Scope
from tfmodels.checks.ops.signatures import UNKNOWN, Ports, Signature
from tfmodels.checks.values.dtypes import DTYPES, dtype_name, without_ref
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import count, excerpt

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import AttrValue

# For each op and func attr, the attrs that list the dtypes of the function's inputs and outputs.
_CALL = {"f": ("Tin", "Tout")}
_IF = {"then_branch": ("Tin", "Tout"), "else_branch": ("Tin", "Tout")}
_CASE = {"branches": ("Tin", "Tout")}
_WHILE = {"cond": ("T", ""), "body": ("T", "T")}
_CALLERS = {
    "PartitionedCall": _CALL,
    "StatefulPartitionedCall": _CALL,
    "If": _IF,
    "StatelessIf": _IF,
    "Case": _CASE,
    "StatelessCase": _CASE,
    "While": _WHILE,
    "StatelessWhile": _WHILE,
}
_MOST_BRANCHES_COMPARED = 64


def call_faults(
    caller: Signature,
    attrs: Mapping[str, AttrValue],
    attr: str,
    name: str,
    path: Path,
    scope: Scope,
) -> Faults:
    """The faults of naming the function `name` in the attr `attr` of a node."""
    if caller.op.name == "SymbolicGradient":
        name = scope.gradients[name] if scope.gradients.get(name) in scope.functions else name
    type_attrs = _CALLERS.get(caller.op.name, {}).get(attr)
    callee = scope.find(name)
    if callee is None:
        # Other ops leave the name empty for a function that they do not use.
        if scope.is_complete and (name or type_attrs) and scope.is_new("function", name):
            hint = scope.context.hints.did_you_mean(name, scope.functions)
            problem = f"the library has no function {excerpt(name)}{hint}"
            yield error("unknown-function", (path, "name") if name else path, problem)
        return
    branches = attrs[attr].list
    if type_attrs is None or (branches and len(branches.func) > _MOST_BRANCHES_COMPARED):
        return
    for side, ports, type_attr in zip(("input", "output"), callee.generic, type_attrs, strict=True):
        value = attrs.get(type_attr)
        if value and value.list and (difference := _difference(side, ports, value)):
            problem = f"function {excerpt(name)} {difference[0]}"
            problem += f", but attr {excerpt(type_attr)} says {difference[1]}"
            yield error("call-mismatch", (path, "name"), problem)
            return


def _difference(side: str, ports: Ports, value: AttrValue) -> tuple[str, str] | None:
    """What the function has, and what the caller says instead."""
    dtypes = value.list.type if value.list else []
    if ports.count is None:
        return None
    if ports.count != len(dtypes):
        return f"has {count(ports.count, side)}", f"{len(dtypes):,}"
    for port, dtype in enumerate(dtypes):
        own = without_ref(ports.dtype(port))
        if dtype in DTYPES and own not in (dtype, UNKNOWN):
            return f"has {dtype_name(own)} as {side} {port}", dtype_name(dtype)
    return None
