"""Rows as JSON Lines."""

import base64
import json
import math
from typing import Any

from tfmodels.codec import write_json
from tfmodels.diagnostics.errors import EncodeError
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.log import Log
from tfmodels.features.values import (
    BYTES_LIST,
    EXAMPLE,
    FLOAT_LIST,
    SEQUENCE_EXAMPLE,
    catalog_type,
    columns_of,
    contents,
)
from tfmodels.model import Message
from tfmodels.rows.events import EVENT, Scalars

# JSON has no such numbers. Strings would turn a DuckDB column into text; these keep it numeric.
_NOT_FINITE = {"NaN": "null", "Infinity": "1e999", "-Infinity": "-1e999"}

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def encode_rows(message: Any, log: Log, run: str, scalars: Scalars) -> bytes:
    """A line for an example, and one for each scalar of an event. Raises `EncodeError`."""
    if require_rows(message) == EVENT:
        rows = [
            {name: _scalar_text(value) for name, value in row.items()}
            for row in scalars.rows(message, run, log)
        ]
    else:
        features, lists = columns_of(message)
        row = {name: _values_text(feature) for name, feature in features.items()}
        for name, steps in lists.items():
            row[name] = f"[{','.join(map(_values_text, steps.feature))}]"
        rows = [row]
    # A folder's name, and so a run's, may hold bytes that are no UTF-8.
    return "".join(map(_line, rows)).encode(errors="replace")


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


def _line(texts: dict[str, str]) -> str:
    return f"{{{','.join(f'{_encode(name)}:{text}' for name, text in texts.items())}}}\n"


def _scalar_text(value: str | float) -> str:
    if isinstance(value, str):
        return _encode(value)
    return repr(value) if math.isfinite(value) else _NOT_FINITE[_encode(value)]


def _values_text(feature: Any) -> str:
    kind, values = contents(feature)
    if kind == FLOAT_LIST and values:
        return _floats_text(feature.float_list)
    return f"[{','.join(map(_bytes_text if kind == BYTES_LIST else str, values))}]"


def _floats_text(float_list: Message) -> str:
    """The engine finds the shortest digits many times as fast as Python."""
    # Unknown fields, the only possible loss, have been reported by the reader.
    text = write_json(float_list, Log()).removeprefix('{"value":').removesuffix("}")
    if '"' in text:
        for word, number in _NOT_FINITE.items():
            text = text.replace(f'"{word}"', number)
    return text


def _bytes_text(value: bytes) -> str:
    try:
        return _encode(value.decode())
    except UnicodeDecodeError:
        return f'{{"base64":"{base64.b64encode(value).decode()}"}}'
