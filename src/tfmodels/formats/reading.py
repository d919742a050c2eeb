"""One attempt to read one message."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tfmodels.model.findings import Finding
from tfmodels.model.layout import Layout
from tfmodels.model.log import Log


@dataclass(slots=True)
class Reading:
    """What is asked, and what a format's `read` makes of it."""

    data: bytes
    layout: Layout | None
    format: str | None
    log: Log
    ignore_unknown: bool = False
    # Whether `locate` will be used, which costs a text reader time and memory.
    with_places: bool = False

    # Complete only if the log has no error.
    message: Any = None
    # Binary only: how much of the data the type has no field for.
    unknown_bytes: int = 0
    # Gives a finding about the message its place in the data.
    locate: Callable[[Finding], Finding] = lambda finding: finding
