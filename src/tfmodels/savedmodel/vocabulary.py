"""A text file that fills a lookup table as the model loads."""

import re
from itertools import islice
from typing import IO

from tfmodels.checks.rules.dataflow import Program
from tfmodels.checks.rules.sessions.handles import KINDS
from tfmodels.checks.values.dtypes import dtype_name
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.wording import count, excerpt
from tfmodels.proto.tensorflow import AttrValue, DataType, NodeDef
from tfmodels.savedmodel.folder import finding_in

TABLE_OPS = ("InitializeTableFromTextFile", "InitializeTableFromTextFileV2")
# What `key_index` and `value_index` may be, besides the number of a column or the whole line.
_LINE_NUMBER = -1
_INTEGER = re.compile(rb"\s*([-+]?)0*([0-9]{1,19})\s*")
_BITS: dict[int, int] = {DataType.DT_INT32: 32, DataType.DT_INT64: 64}


def filled_tables(program: Program) -> dict[int, NodeDef]:
    """Each table, by the `id` of the nodes that use it."""
    return {
        id(user): table
        for table in program.graph.nodes
        if KINDS.get(table.op) == "table"
        for _, user in program.users(program.graph, (table.name, 0))
    }


def vocabulary_finding(
    stream: IO[bytes], file: str, node: NodeDef, table: NodeDef | None
) -> Finding | None:
    """The first reason why the node cannot fill its table from the file."""

    def invalid(problem: str, line: int | None = None) -> Finding:
        return finding_in(file, "invalid-asset", problem, line=line)

    indices = [_attr(node, name).i or 0 for name in ("key_index", "value_index")]
    dtypes = [_attr(table, name).type or 0 for name in ("key_dtype", "value_dtype")]
    size = max(_attr(node, "vocab_size").i or 0, 0) or None
    delimiter = (_attr(node, "delimiter").s or b"\t")[:1]
    columns = max(indices) + 1
    values: dict[object, object] = {}
    number = 0
    stream.seek(0)
    for number, raw in enumerate(islice(stream, size), 1):
        line = raw.removesuffix(b"\n").replace(b"\r", b"")
        if not line:
            if not raw.endswith(b"\n"):
                number -= 1
                break
            return invalid("a vocabulary cannot have an empty line", number)
        cells = line.split(delimiter) if columns > 0 else []
        if len(cells) < columns:
            problem = f"the line has {count(len(cells), 'column')}, and the table needs {columns:,}"
            return invalid(problem, number)
        pair: list[object] = []
        for index, dtype in zip(indices, dtypes, strict=True):
            text = cells[index] if index >= 0 else line
            pair.append(number if index == _LINE_NUMBER else _parsed(text, dtype))
            if pair[-1] is None:
                problem = f"{excerpt(text)} is no {dtype_name(dtype)}, which the table holds"
                return invalid(problem, number)
        key, value = pair
        if indices[0] != _LINE_NUMBER and values.setdefault(key, value) != value:
            return invalid(f"an earlier line has the key {excerpt(key)} too", number)
    if size and number < size:
        problem = f"the file has {count(number, 'line')}, and the table needs {size:,}"
        return invalid(problem)
    return None if number else invalid("the file is empty, and cannot fill its table")


def _parsed(text: bytes, dtype: int) -> bytes | int | str | None:
    """None if the text is no value of the dtype."""
    if bits := _BITS.get(dtype):
        digits = _INTEGER.fullmatch(text)
        integer = int(digits[1] + digits[2]) if digits else 1 << bits
        return integer if max(integer, ~integer).bit_length() < bits else None
    if dtype in (DataType.DT_FLOAT, DataType.DT_DOUBLE):
        try:
            is_hex = b"x" in text.lower()
            real = float.fromhex(text.decode()) if is_hex else float(text.replace(b"_", b"?"))
        except (ValueError, OverflowError):
            return None
        return repr(real)  # So that NaN equals itself.
    return text


def _attr(node: NodeDef | None, name: str) -> AttrValue:
    return (node and node.attr.get(name)) or AttrValue()
