"""Rows as JSON Lines."""

import base64
import json
import math
from typing import Any

from tfmodels.codec import opcodes
from tfmodels.codec.buffers import TextBuffer
from tfmodels.diagnostics.errors import EncodeError
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.log import Log
from tfmodels.features.values import EXAMPLE, FLOAT32, SEQUENCE_EXAMPLE, catalog_type, row_of
from tfmodels.model import Message
from tfmodels.rows.events import EVENT, Scalars

_STRING, _BYTES, _FLOAT, _INT64 = opcodes.STRING, opcodes.BYTES, opcodes.FLOAT, opcodes.INT64
# JSON has no such numbers. Strings would turn a DuckDB column into text; these keep it numeric.
_NOT_FINITE = {"NaN": "null", "Infinity": "1e999", "-Infinity": "-1e999"}

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def encode_rows(message: Any, log: Log, run: str, scalars: Scalars) -> bytes:
    """A line for an example, and one for each scalar of an event. Raises `EncodeError`."""
    if require_rows(message) != EVENT:
        return line_of(row_of(message))
    lines = [
        ",".join([f'"{name}":{_scalar_text(value)}' for name, value in row.items()])
        for row in scalars.rows(message, run, log)
    ]
    # A folder's name, and so a run's, may hold bytes that are no UTF-8.
    return "".join([f"{{{line}}}\n" for line in lines]).encode(errors="replace")


def line_of(row: dict[str, list[Any]]) -> bytes:
    """That of an example."""
    out, separator = TextBuffer(), "{"
    for name, values in row.items():
        out.put(separator)
        out.put_value(_STRING, name, _encode)
        out.put(":")
        _put_values(out, values)
        separator = ","
    out.put("}\n" if row else "{}\n")
    return out.data()


def require_rows(message: Message) -> str:
    """The name of the message's type. Raises `EncodeError` if that type has no rows."""
    name = message.__descriptor__.name
    if catalog_type(message) not in (EXAMPLE, SEQUENCE_EXAMPLE, EVENT):
        problem = (
            f"only TensorFlow's Example, SequenceExample and Event have rows, and this is {name}; "
            "convert it to json or jsonl"
        )
        raise EncodeError([Finding(severity="error", rule="wrong-type", path="", message=problem)])
    return name


def _scalar_text(value: str | float) -> str:
    if isinstance(value, str):
        return _encode(value)
    return repr(value) if math.isfinite(value) else _NOT_FINITE[_encode(value)]


def _put_values(out: TextBuffer, values: list[Any]) -> None:
    out.put("[")
    form = type(values[0]) if values else None
    if form is float:
        out.put_numbers(_FLOAT, values, ",", _floats_text)
    elif form is int:
        out.put_numbers(_INT64, values, ",", _integers_text)
    else:
        separator = ""
        for value in values:
            out.put(separator)
            if form is list:
                _put_values(out, value)
            else:
                out.put_value(_BYTES, value, _bytes_text)
            separator = ","
    out.put("]")


def _integers_text(values: list[int], separator: str) -> str:
    return separator.join(map(str, values))


def _floats_text(values: list[float], separator: str) -> str:
    return separator.join(
        [_NOT_FINITE.get(each) or repr(each) for each in FLOAT32.all_to_json(values)]
    )


def _bytes_text(value: bytes) -> str:
    try:
        return _encode(value.decode())
    except UnicodeDecodeError:
        return f'{{"base64":"{base64.b64encode(value).decode()}"}}'
