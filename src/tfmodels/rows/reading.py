"""`read_rows`."""

import errno
import os
from collections.abc import Iterator
from typing import IO, Any

from tfmodels.diagnostics.collector import Collector
from tfmodels.diagnostics.errors import DecodeError, warn_of
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.log import Log
from tfmodels.features.reader import RowReader
from tfmodels.io.inputs import Input
from tfmodels.model import Message
from tfmodels.rows.events import EVENT, Scalars
from tfmodels.rows.examples import to_row
from tfmodels.rows.lines import require_rows
from tfmodels.rows.logs import find_logs
from tfmodels.storage import PathLike, locate


def read_rows(
    path: PathLike | IO[bytes],
    type: type[Message] | str | None = None,
    *,
    format: str | None = None,
) -> Iterator[dict[str, Any]]:
    """Stream the rows of a file of examples or events, or of a log folder.

    After a file's rows, a `DataLossWarning` names what gave none: unknown fields, and the end
    of a file that is still being written.

    Args:
        path: The path or URL of a file, or of a folder with event files at any depth; or a stream.
        type: `Example`, `SequenceExample` or `Event`. It is recognised if left out.
        format: The file's format. It is recognised if left out.

    Yields:
        For an example, what `to_row` gives. For each scalar of an event, its `run`, `tag`, `step`,
        `wall_time` and `value`.

    Raises:
        DecodeError: If a file is damaged, after the rows that come before the damage.
        EncodeError: If the type has no rows.
        OSError: If a file cannot be read, or a folder holds no event file.
    """
    if not isinstance(path, str | os.PathLike) or not (folder := locate(path)).is_dir():
        with Input.open(path, type, format=format, allow_unfinished=True) as source:
            yield from _rows(source, ".", None)
        return
    files, skipped = find_logs(folder)
    warn_of(skipped)
    if not files:
        raise folder.error(errno.ENOENT, "a folder with no event file in it")
    for file in files:
        with Input.open(file.place, EVENT, format="tfrecord", allow_unfinished=True) as source:
            yield from _rows(source, file.run, file.name)


def _rows(source: Input, run: str, file: str | None) -> Iterator[dict[str, Any]]:
    def in_file(findings: list[Finding]) -> list[Finding]:
        return [finding.model_copy(update={"file": file}) for finding in findings]

    # One warning for the file, since every record may have the same loss.
    losses: Collector[Finding] = Collector(source.limits.findings)
    scalars, reader = Scalars(), RowReader(may_wait=source.size is None)
    source.shortcut = reader
    for reading in source:
        yield from reader.taken()
        if reading.message is None and not reading.log.items:
            continue
        if reading.failed:
            raise DecodeError(in_file(losses.items + source.findings(reading)))
        log = Log(source.limits)
        if (message := reading.message) is not None:
            is_event = require_rows(message) == EVENT
            yield from scalars.rows(message, run, log) if is_event else [to_row(message)]
        for finding in (*source.findings(reading), *map(source.placed, log.findings())):
            losses.add(finding)
    warn_of(in_file(losses.items), stacklevel=3)
