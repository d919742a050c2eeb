"""`summarize`: what a file, a folder or a data set holds."""

import dataclasses
import os
from collections.abc import Callable
from typing import IO, Any, cast

from tfmodels.datasets.files import Paths, profile_with
from tfmodels.datasets.folders import holds_records
from tfmodels.datasets.jobs import Progress
from tfmodels.datasets.profiler import Profiler, Tally
from tfmodels.descriptors.registry import Registry
from tfmodels.diagnostics.errors import DecodeError
from tfmodels.diagnostics.limits import DEFAULT_LIMITS, Limits
from tfmodels.io.inputs import Data, Input
from tfmodels.io.places import MAIN_FORMATS, archive_in, entered, file_in, folder_in
from tfmodels.model import Message
from tfmodels.rows.events import EVENT
from tfmodels.rows.logs import find_files
from tfmodels.savedmodel.layout import find_checkpoint, main_file, served
from tfmodels.savedmodel.variables import open_checkpoint, variables_of
from tfmodels.storage import Location
from tfmodels.summaries import parts_of
from tfmodels.summaries.model import Summary
from tfmodels.summaries.parts import TensorSummary
from tfmodels.validation.options import checks_for

_ONLY_READING = checks_for("summarize", False, {})


def summarize(
    source: Paths | bytes | bytearray | memoryview | IO[bytes] | Input,
    type: type[Message] | str | None = None,
    *,
    name: str = "",
    format: str | None = None,
    ignore_unknown: bool = False,
    jobs: int = 1,
    progress: Progress | None = None,
    registry: Registry | None = None,
    limits: Limits = DEFAULT_LIMITS,
    on_input: Callable[[Input], None] | None = None,
    records: range | None = None,
) -> Summary:
    """Say what an input holds. It is read, but not checked. Records are streamed.

    Args:
        source: The path or URL of a file, a SavedModel's folder or archive (of numbered versions,
            the highest is taken), a checkpoint, a log folder or a folder of shards; a list of
            paths, which are one data set; a file's content, as bytes or a binary stream; or an
            `Input`, which has its own type and options.
        type: The message type. It is recognised if left out.
        name: For content, a file name that may help to recognise it.
        format: The input's format. It is recognised if left out.
        ignore_unknown: Whether to skip unknown names in JSON, YAML and text, with a warning.
        jobs: How many processes share the files of a data set or a log folder.
        progress: Is called now and then with the bytes that have been read, and the bytes in all.
        registry: The types to choose from, if not those of the catalog.
        limits: Bounds on each file.
        on_input: Is called with the `Input` of a single file, or of a model's main file.
        records: The numbers of records to show, such as `range(40, 60)`. The summary then has
            only their `previews`, and reading stops after them. It needs a single file.

    Returns:
        The summary. If a record file is damaged or still being written, it covers the whole
        records, and its `findings` say what is wrong.

    Raises:
        DecodeError: If nothing can be read.
        OSError: If a file cannot be opened.
    """
    profiler = Profiler(
        type=type,
        format=format,
        ignore_unknown=ignore_unknown,
        allow_unfinished=True,
        registry=registry,
        limits=limits,
        options=_ONLY_READING,
    )
    if records is not None:
        return _of_records(source, profiler, name, records)
    if isinstance(source, str | os.PathLike):
        summary = _of_path(served(entered(source, limits)), profiler, jobs, progress, on_input)
    elif isinstance(source, Input):
        summary = _of_input(source, progress, None)
    elif archive := archive_in(source, name, limits):
        summary = _of_path(served(folder_in(archive)), profiler, jobs, progress, on_input)
    elif isinstance(source, bytes | bytearray | memoryview) or hasattr(source, "read"):
        content = profiler.input(cast("Data | IO[bytes]", source), name)
        summary = _of_input(content, progress, on_input)
    else:
        summary = profile_with(profiler, source, jobs, progress).summary()
    if summary.records == 0 and any(each.severity == "error" for each in summary.findings):
        raise DecodeError(summary.findings)
    return summary


def _of_records(source: Any, profiler: Profiler, name: str, records: range) -> Summary:
    from tfmodels.summaries.previews import summary_of_records

    if isinstance(source, Input):
        return summary_of_records(source, records)
    if isinstance(source, str | os.PathLike):
        file = file_in(entered(source, profiler.limits))
        with file.open() as stream:
            return summary_of_records(profiler.input(stream, file.name), records)
    if not isinstance(source, bytes | bytearray | memoryview) and not hasattr(source, "read"):
        raise TypeError("records are shown of a single file, not of several")
    return summary_of_records(profiler.input(source, name), records)


def _of_path(
    path: Location,
    profiler: Profiler,
    jobs: int,
    progress: Progress | None,
    on_input: Callable[[Input], None] | None,
) -> Summary:
    is_model = main_file(path) is not None
    files, skipped = find_files(path) if path.is_dir() and not is_model else ([], [])
    logs = [file for file in files if file.is_log]
    has_checkpoint = find_checkpoint(path) is not None
    if logs:
        of_logs = dataclasses.replace(profiler, type=EVENT, format="tfrecord", folder=path)
        summary = profile_with(of_logs, [file.name for file in logs], jobs, progress).summary()
        summary.findings += skipped
    elif has_checkpoint and not is_model:
        return Summary(type=None, format="checkpoint", variables=_variables(path))
    elif any(map(holds_records, files)) and not any(f.place.name in MAIN_FORMATS for f in files):
        return profile_with(profiler, str(path), jobs, progress).summary()
    else:
        file = file_in(path)
        with file.open() as stream:
            source = profiler.input(stream, file.name)
            source.name = str(file)
            summary = _of_input(source, progress, on_input)
    if has_checkpoint:
        try:
            summary.variables = _variables(path)
        except DecodeError as error:
            # Logs are often kept or copied without the checkpoints that they were written beside.
            change = {"severity": "warning"} if logs else {}
            summary.findings += [finding.model_copy(update=change) for finding in error.findings]
    return summary


def _of_input(
    source: Input, progress: Progress | None, on_input: Callable[[Input], None] | None
) -> Summary:
    if on_input:
        on_input(source)
    tally = Tally(source, os.path.basename(source.name), _ONLY_READING)
    summary = tally.profile(progress).summary()
    summary.findings = [finding.model_copy(update={"file": None}) for finding in summary.findings]
    if tally.only_message is None:
        return summary
    return summary.model_copy(update={"fields": [], **parts_of(tally.only_message)})


def _variables(path: Location) -> list[TensorSummary]:
    return [
        TensorSummary(name=each.name, dtype=each.dtype, shape=each.shape, size=each.size)
        for each in sorted(variables_of(open_checkpoint(path)), key=lambda variable: -variable.size)
    ]
