"""The formats. Those of one message each have a module with the verbs `read` and `write`."""

import functools
import importlib
from typing import Any

MESSAGE_FORMATS = ("binary", "json", "text")
RECORD_FORMATS = ("tfrecord", "jsonl")
FORMATS = MESSAGE_FORMATS + RECORD_FORMATS


@functools.cache
def codec(format: str) -> Any:
    return importlib.import_module(f"tfmodels.formats.{format}")


def require_format(format: str | None, among: tuple[str, ...] = FORMATS) -> None:
    if format is not None and format not in among:
        raise ValueError(f"format must be one of {', '.join(among)}, not {format!r}")
