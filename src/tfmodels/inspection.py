"""`summarize`: what a file, a folder or a data set holds."""

import dataclasses
import os
from pathlib import Path
from typing import IO, cast

from tfmodels.datasets.files import Paths, profile_with
from tfmodels.datasets.jobs import Progress
from tfmodels.datasets.profiler import Profiler, Tally
from tfmodels.descriptors.registry import Registry
from tfmodels.diagnostics.errors import DecodeError
from tfmodels.diagnostics.limits import DEFAULT_LIMITS, Limits
from tfmodels.io.inputs import Data, Input, file_in
from tfmodels.model import Message
from tfmodels.rows.events import EVENT
from tfmodels.rows.logs import event_files
from tfmodels.savedmodel import checkpoint_prefix, list_variables
from tfmodels.savedmodel.layout import latest_version, main_file
from tfmodels.summaries import parts_of
from tfmodels.summaries.model import Summary
from tfmodels.summaries.parts import TensorSummary
from tfmodels.validation.messages import CheckOptions

_ONLY_READING = CheckOptions(checks=False)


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
) -> Summary:
    """Say what an input holds. It is read, but not checked. Records are streamed.

    Args:
        source: The path of a file, a SavedModel folder (of numbered versions, the highest is
            taken), a checkpoint or a log folder; a list of paths, which are taken as one data
            set; a file's content, as bytes or a binary stream; or an `Input`, which has its own
            type and options.
        type: The message type. It is recognised if left out.
        name: For content, a file name that may help to recognise it.
        format: The input's format. It is recognised if left out.
        ignore_unknown: Whether to skip unknown names in JSON, YAML and text, with a warning.
        jobs: How many processes share the files of a data set or a log folder.
        progress: Is called now and then with the bytes that have been read, and the bytes in all.
        registry: The types to choose from, if not those of the catalog.
        limits: Bounds on each file.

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
    if isinstance(source, str | os.PathLike):
        summary = _of_path(latest_version(source), profiler, jobs, progress)
    elif isinstance(source, Input):
        summary = _of_input(source, progress)
    elif isinstance(source, bytes | bytearray | memoryview) or hasattr(source, "read"):
        summary = _of_input(profiler.input(cast("Data | IO[bytes]", source), name), progress)
    else:
        summary = profile_with(profiler, source, jobs, progress).summary()
    if summary.records == 0 and any(each.severity == "error" for each in summary.findings):
        raise DecodeError(summary.findings)
    return summary


def _of_path(path: Path, profiler: Profiler, jobs: int, progress: Progress | None) -> Summary:
    is_model = main_file(path) is not None
    logs = event_files(path) if path.is_dir() and not is_model else []
    has_checkpoint = checkpoint_prefix(path) is not None
    if logs:
        names = [file.relative_to(path).as_posix() for _, file in logs]
        of_logs = dataclasses.replace(profiler, type=EVENT, format="tfrecord", folder=str(path))
        summary = profile_with(of_logs, names, jobs, progress).summary()
    elif has_checkpoint and not is_model:
        return Summary(type=None, format="checkpoint", variables=_variables(path))
    else:
        file = file_in(path)
        with file.open("rb") as stream:
            summary = _of_input(profiler.input(stream, file.name), progress)
    if has_checkpoint:
        try:
            summary.variables = _variables(path)
        except DecodeError as error:
            # Logs are often kept or copied without the checkpoints that they were written beside.
            change = {"severity": "warning"} if logs else {}
            summary.findings += [finding.model_copy(update=change) for finding in error.findings]
    return summary


def _of_input(source: Input, progress: Progress | None) -> Summary:
    tally = Tally(source, os.path.basename(source.name))
    summary = tally.profile(_ONLY_READING, progress).summary()
    summary.findings = [finding.model_copy(update={"file": None}) for finding in summary.findings]
    if tally.only_message is None:
        return summary
    return summary.model_copy(update={"fields": [], **parts_of(tally.only_message)})


def _variables(path: Path) -> list[TensorSummary]:
    return [
        TensorSummary(name=each.name, dtype=each.dtype, shape=each.shape, size=each.size)
        for each in sorted(list_variables(path), key=lambda variable: -variable.size)
    ]
