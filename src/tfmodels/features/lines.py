"""Reading rows from JSON Lines, as `convert --to rows` writes them."""

import codecs
import contextlib
import math
from collections.abc import Iterable, Iterator
from typing import Any

import jiter

from tfmodels.diagnostics.wording import excerpt
from tfmodels.features.cells import RowError
from tfmodels.features.spooling import Spool
from tfmodels.features.values import EXAMPLE, SEQUENCE_EXAMPLE
from tfmodels.features.writer import RowWriter
from tfmodels.formats.framing import BrokenInput, Record

_OF_SCALARS = {"run", "tag", "step", "wall_time", "value"}
_NO_WAY_BACK = (
    "this is a scalar of a log, which cannot become an event again; give the type Example to "
    "make one, whose float32 rounds wall_time"
)


def read_lines(lines: Iterable[Record], type: str | None) -> tuple[str, Iterator[Record]]:
    """The type, and the record and line of each row. `BrokenInput` starts at the first bad line."""
    if type not in (None, EXAMPLE, SEQUENCE_EXAMPLE):
        raise _broken("wrong-type", f"rows make Examples or SequenceExamples, not {type}", 1)
    spool = Spool(RowWriter(None if type is None else type == SEQUENCE_EXAMPLE))
    with contextlib.ExitStack() as closing:
        closing.enter_context(spool)
        try:
            for line, number in lines:
                row = _row(line.removeprefix(codecs.BOM_UTF8), number)
                if type is None and row.keys() == _OF_SCALARS and isinstance(row["run"], str):
                    raise _broken("wrong-type", _NO_WAY_BACK, number)
                spool.add(row, number)
            spool.settle()
        except RowError as error:
            number, error.row = error.row or 0, None
            raise _broken("invalid-value", str(error), number) from None
        closing.pop_all()
    return spool.type_name, _records(spool)


def _records(spool: Spool) -> Iterator[Record]:
    with spool:
        for records, numbers in spool.batches():
            yield from zip(records, numbers, strict=True)


def _row(line: bytes, number: int) -> dict[str, Any]:
    try:
        row = jiter.from_json(line, catch_duplicate_keys=True)
    except ValueError as error:
        problem = str(error).replace("at line 1 column", "at column")
        raise _broken("syntax", f"this is no row of JSON: {problem}", number) from None
    if not isinstance(row, dict):
        raise _broken("invalid-value", f"a row is a JSON object, not {excerpt(row)}", number)
    return {name: _with_nan(each) for name, each in row.items()} if b"null" in line else row


def _with_nan(value: Any) -> Any:
    """Inside a list, null stands for NaN."""
    if not isinstance(value, list):
        return value
    return [math.nan if each is None else _with_nan(each) for each in value]


def _broken(rule: str, problem: str, line: int) -> BrokenInput:
    broken = BrokenInput(rule, problem)
    broken.start = line
    return broken
