"""Strings and tables in a function that XLA must compile. Such a model loads, but cannot answer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tfmodels.checks.faults import Faults, warning
from tfmodels.checks.ops.context import Context
from tfmodels.checks.rules.dataflow import CALLS, called_func
from tfmodels.checks.rules.runs import reachable
from tfmodels.checks.rules.sessions.deciding import runs_decided_by
from tfmodels.checks.rules.sessions.served import Served
from tfmodels.checks.values.dtypes import dtype_name
from tfmodels.diagnostics.wording import excerpt

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import NodeDef

_MUST_COMPILE = "_XlaMustCompile"


def compiling_faults(served: Served, context: Context) -> Faults:
    """A warning, since constants may be folded before XLA sees them. Raises `TooMuchWork`."""
    program = served.program
    if not any(map(_is_compiled, served.nodes_with(CALLS))):
        return
    calls = (node for _, _, node in reachable(program, served.runs) if _is_compiled(node))
    compiled = program.functions_run_by(func.name for func in map(called_func, calls) if func)
    nodes = [node for block in compiled for node in block.nodes]
    refused = {op for op in {node.op for node in nodes} if _needs_strings_or_tables(op, context)}
    reason = (
        "in a function with jit_compile=True, and XLA has no strings or tables; "
        "move that step out of the function"
    )
    for run, node in runs_decided_by(served, (node for node in nodes if node.op in refused)):
        problem = f"{run} runs {excerpt(node.op)} {reason}"
        yield warning("no-kernel", served.path_of(node), problem)._replace(cause=reason)


def _is_compiled(node: NodeDef) -> bool:
    return _MUST_COMPILE in node.attr and bool(node.attr[_MUST_COMPILE].b)


def _needs_strings_or_tables(op: str, context: Context) -> bool:
    definition = context.release.find(op)
    arguments = [*definition.input_arg, *definition.output_arg] if definition else []
    return op.startswith("LookupTable") or any(
        dtype_name(argument.type) == "DT_STRING" for argument in arguments
    )
