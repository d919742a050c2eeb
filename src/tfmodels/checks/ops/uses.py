"""Rules for one use of an op, which nodes and eager operations share."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping
from typing import TYPE_CHECKING

from tfmodels.checks.faults import Fault, Faults, error, listing, warning
from tfmodels.checks.ops.context import Context, Scope
from tfmodels.checks.ops.func_attrs import call_faults
from tfmodels.checks.ops.releases import Release
from tfmodels.checks.ops.signatures import UNKNOWN, Ports, Signature
from tfmodels.checks.values.attrs import Declared, content_faults, kinds_in, members
from tfmodels.checks.values.dtypes import DTYPES, RESOURCE, dtype_name, without_ref
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import count, excerpt, near_misses

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import AttrValue

_WITH_CONTENT = ("shape", "tensor", "func")
_LONGEST_COMPARED = 80
_MOST_COMPARED = 4


def unknown_op(name: str, path: Path, context: Context, *, is_defined: bool = False) -> Fault:
    """The fault of an op that the release lacks. With `is_defined`, the file holds its OpDef."""
    problem = f"{context.release} has no op {excerpt(name)}"
    if is_defined:
        hint = "; the file holds its OpDef, but the loader needs the library that registers it"
    else:
        problem += "" if context.is_targeted else ", so its uses go unchecked"
        hint = context.hints.did_you_mean(name, context.ops.names)
    report = error if context.is_targeted else warning
    fault = report("unknown-op", path, problem)
    return fault._replace(hint=hint or "; if it is custom, supply its OpDef")


def removed_op_fault(signature: Signature, version: int, path: Path) -> Fault | None:
    """The fault of an op that was removed at or before this GraphDef version."""
    removal = signature.op.deprecation
    if removal is None or version < removal.version:
        return None
    problem = (
        f"{excerpt(signature.op.name)} was removed in GraphDef version {removal.version}, and is "
        f"read here as of version {version}; use the op that replaced it"
    )
    return error("removed-op", path, problem)


def newer_dtype_fault(dtypes: Iterable[int], path: Path, release: Release) -> Fault | None:
    """The fault of a dtype that came after the release."""
    for dtype in dtypes:
        if dtype not in release.dtypes and dtype in DTYPES:
            fault = error("invalid-dtype", path, f"{release} has no {dtype_name(dtype)}")
            first = next(later for later in release.later() if dtype in later.dtypes)
            return fault._replace(hint=f"; the dtype came with {first.name}")
    return None


def attr_faults(
    signature: Signature,
    attrs: Mapping[str, AttrValue],
    path: Path,
    field: str,
    scope: Scope,
    optional: Container[str] = (),
) -> Faults:
    """The faults of the attrs in `field` of the node or operation at `path`."""
    release = scope.context.release
    undeclared = []
    required = 0
    for name, value in attrs.items():
        declared = signature.attrs.get(name)
        if declared is None:
            if not name.startswith("_"):
                undeclared.append(name)
            elif value.placeholder is not None and scope.is_internal:
                place: Path = (path, field, name, "placeholder")
                yield from _placeholder_faults(value.placeholder, place, scope)
            continue
        required += declared.default is None
        place = (path, field, name)
        if value.placeholder is not None:
            yield from _placeholder_faults(value.placeholder, (place, "placeholder"), scope)
        elif fault := declared.fault(value, place):
            yield _excused(fault, declared, value, scope)
        elif declared.field in _WITH_CONTENT:
            yield from content_faults(value, place)
            if declared.field == "func":
                for func, func_place in members(value, "func", place):
                    yield from call_faults(signature, attrs, name, func.name, func_place, scope)
        elif release.newer and declared.field == "type":
            dtypes = (dtype for dtype, _ in members(value, "type", place))
            if fault := newer_dtype_fault(dtypes, place, release):
                yield fault

    if absent := len(signature.required) - required:
        yield from _missing_faults(signature, attrs, absent, optional, undeclared, path, field)
    for name in undeclared:
        yield _unknown_attr(signature, name, attrs[name], (path, field, name), scope)


def _unknown_attr(
    signature: Signature, name: str, value: AttrValue, path: Path, scope: Scope
) -> Fault:
    op, context = signature.op.name, scope.context
    problem = f"{excerpt(op)} has no attr {excerpt(name)}"
    problem += f" in {context.release}" if context.is_targeted else ""
    written = scope.as_written(op) if scope.is_imported else None
    if context.release.ignores_unknown_attrs:
        fault = warning("unknown-attr", path, f"{problem}, so it is ignored")
    elif written and written.defaults.get(name) == value:
        problem += "; only the Python loader drops it, since it has the writer's default"
        fault = warning("unknown-attr", path, problem)
    else:
        fault = error("unknown-attr", path, problem)
    for release in context.release.later():
        if (later := context.judged_by(release).ops.find(op)) and name in later.attrs:
            return fault._replace(hint=f"; the attr came with {release.name}")
    return fault._replace(hint=context.hints.did_you_mean(name, signature.attrs))


def _missing_faults(
    signature: Signature,
    attrs: Mapping[str, AttrValue],
    absent: int,
    optional: Container[str],
    undeclared: list[str],
    path: Path,
    field: str,
) -> Faults:
    """One fault for all missing attrs. A misspelt one is taken out of `undeclared`."""
    missing = (name for name in signature.required if name not in attrs and name not in optional)
    if optional or absent == 1:
        names = list(missing)
        if not names:
            return
        missing, absent = (name for name in names), len(names)
        if absent == 1 and len(names[0]) <= _LONGEST_COMPARED:
            for typed in undeclared[:_MOST_COMPARED]:
                if near_misses(typed, names):
                    undeclared.remove(typed)
                    problem = f"{excerpt(signature.op.name)} has no attr {excerpt(typed)}"
                    problem += f"; did you mean {excerpt(names[0])}, which it needs?"
                    yield error("missing-attr", (path, field, typed), problem)
                    return
    listed = listing(map(excerpt, missing), absent)
    problem = f"{excerpt(signature.op.name)} needs the attr{'s' * (absent > 1)} {listed}"
    yield error("missing-attr", path, problem)


def _placeholder_faults(name: str, path: Path, scope: Scope) -> Faults:
    if scope.placeholders is not None and name not in scope.placeholders:
        problem = f"the placeholder {excerpt(name)} is no attr of an enclosing function"
        yield error("unbound-placeholder", path, f"{problem}; give a value")


def _excused(fault: Fault, declared: Declared, value: AttrValue, scope: Scope) -> Fault:
    if scope.is_imported and declared.default and not kinds_in(value):
        problem = "; only the Python importer puts the default in its place"
        return warning(fault.rule, fault.path, fault.message + problem)
    return fault


def const_fault(op: str, attrs: Mapping[str, AttrValue], path: Path) -> Fault | None:
    """The fault of a constant whose tensor has another dtype than it states."""
    if op not in ("Const", "HostConst") or "dtype" not in attrs or "value" not in attrs:
        return None
    stated, tensor = attrs["dtype"].type, attrs["value"].tensor
    if not tensor or stated == tensor.dtype or stated not in DTYPES or tensor.dtype not in DTYPES:
        return None
    problem = f"attr 'dtype' is {dtype_name(stated)}, but the value is {dtype_name(tensor.dtype)}"
    return error("const-dtype", (path, "dtype", "type"), f"{problem}; make them the same")


def input_count_fault(op: str, inputs: Ports, given: int | None, path: Path) -> Fault | None:
    """The fault of `given` data inputs, where both that and the op's number are known."""
    if inputs.count is None or given is None or inputs.count == given:
        return None
    args = (
        excerpt(arg.name) + ("" if arg.length == 1 else f" x {arg.length}") for arg in inputs.args
    )
    names = f" ({listing(args, len(inputs.args))})" if inputs.args else ""
    problem = f"{excerpt(op)} takes {count(inputs.count, 'data input')}{names}, but has {given:,}"
    return error("input-count", path, problem)


def fits(given: int, wanted: int) -> bool:
    """A reference may be read as a value, but a value is no reference."""
    return wanted in (given, UNKNOWN) or given == UNKNOWN or without_ref(given) == wanted


def input_dtype_fault(
    op: str, inputs: Ports, port: int, source: str, dtype: int, path: Path
) -> Fault:
    """The fault of an input whose dtype does not fit. `source` words where it comes from."""
    wanted = inputs.dtype(port)
    reader = f"input {excerpt(inputs.arg_at(port).name)} of {excerpt(op)}"
    problem = f"{source} is {dtype_name(dtype)}, but {reader} "
    if needs_variable(wanted):
        problem += f"needs a variable here ({dtype_name(wanted)})"
    else:
        problem += f"takes {dtype_name(wanted)} here; change the type attr, or add a Cast"
    return error("input-dtype", path, problem)


def needs_variable(wanted: int) -> bool:
    """Whether an input of this dtype takes state, which no constant or conversion can supply."""
    return wanted == RESOURCE or without_ref(wanted) != wanted
