"""Constants that cannot fill a table.

TensorFlow 1's SavedModel builder saves such a model, since it never runs the main op.
"""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from tfmodels.checks.faults import Faults, error, warning
from tfmodels.checks.rules.dataflow import Block
from tfmodels.checks.rules.sessions.handles import KINDS
from tfmodels.checks.rules.sessions.served import Served
from tfmodels.checks.values.dtypes import DTYPES, dtype_name
from tfmodels.checks.values.tensors import sizes_of
from tfmodels.diagnostics.wording import excerpt

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import NodeDef

_FILLERS = ("InitializeTable", "InitializeTableV2", "LookupTableImport", "LookupTableImportV2")
_ELEMENTS_PER_STEP = 16
_STRUCT_CODES = {"float32": "f", "float64": "d", "int32": "i", "int64": "q", "bool": "?"}


def table_faults(served: Served) -> Faults:
    """Mutable tables are left out, since they keep a key's last value. Raises `TooMuchWork`."""
    graph = served.program.graph
    for node in served.nodes_with(_FILLERS):
        if graph.by_name.get(node.name) is not node or len(node.input) < 3:
            continue
        table, keys, values = map(graph.producer, node.input[:3])
        if not table or KINDS.get(table.op) != "table" or not (listed := _elements(keys)):
            continue
        served.spend(len(listed) // _ELEMENTS_PER_STEP)
        if len(set(listed)) == len(listed):
            continue
        run = next((run for run, needed in served.newly_needed if node.name in needed), None)
        held = range(len(listed)) if _is_range(graph, values) else _elements(values)
        served.spend(len(served.runs) + len(held or ()) // _ELEMENTS_PER_STEP)
        if run and (key := _key_with_two_values(listed, held)) is not None:
            report, verb = (error, "gives") if held else (warning, "may give")
            shown = key.decode(errors="backslashreplace") if isinstance(key, bytes) else key
            problem = (
                f"{run} {verb} the key {excerpt(shown)} two different values, which the table "
                f"{excerpt(table.name)} refuses; list each key once"
            )
            yield report("duplicate-table-key", served.path_of(node), problem)


def _key_with_two_values(keys: Sequence[Any], values: Sequence[Any] | None) -> Any:
    """The first such key, or None. If the values are unknown, any key that comes twice counts."""
    values = values or range(len(keys))
    firsts: dict[Any, int] = {}
    for index in range(max(len(keys), len(values))):
        first = firsts.setdefault(key := _at(keys, index), index)
        if first != index and _at(values, first) != _at(values, index):
            return key
    return None


def _at(elements: Sequence[Any], index: int) -> Any:
    return elements[min(index, len(elements) - 1)]


def _is_range(graph: Block, node: NodeDef | None) -> bool:
    """`index_table_from_tensor` numbers its keys with a range, cast to int64."""
    if node and node.op == "Cast" and node.input:
        source, target = (getattr(node.attr.get(key), "type", 0) for key in ("SrcT", "DstT"))
        if (dtype_name(source or 0), dtype_name(target or 0)) == ("DT_INT32", "DT_INT64"):
            node = graph.producer(node.input[0])
    return node is not None and node.op == "Range"


def _elements(node: NodeDef | None) -> Sequence[Any] | None:
    """The elements of a constant vector, or None for any other node.

    A tensor may list fewer values than it has, and its last one then fills the rest. That value is
    repeated only once here, which is enough to show a duplicate. `_at` supplies the others.
    """
    tensor = node and node.op == "Const" and getattr(node.attr.get("value"), "tensor", None)
    if not tensor or not (dtype := DTYPES.get(tensor.dtype)) or len(sizes := sizes_of(tensor)) != 1:
        return None
    if content := tensor.tensor_content:
        code = _STRUCT_CODES.get(dtype.array_type or "")
        if not code or len(content) != sizes[0] * dtype.size:
            return None
        return struct.unpack(f"<{sizes[0]}{code}", content)
    if dtype.name != "DT_STRING" and dtype.array_type not in _STRUCT_CODES:
        return None
    typed = getattr(tensor, dtype.field) or [b"" if dtype.name == "DT_STRING" else 0]
    return [*typed, typed[-1]][: max(sizes[0], 0)]
