"""`validate` and `validate_file`: reading and checking an input, into one report."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from tfmodels.descriptors.registry import Registry
from tfmodels.diagnostics.findings import Report
from tfmodels.diagnostics.limits import DEFAULT_LIMITS, Limits
from tfmodels.io.inputs import Data, Input
from tfmodels.model import Message
from tfmodels.validation.messages import CheckOptions
from tfmodels.validation.reporting import Reporter, report_on

if TYPE_CHECKING:
    from tfmodels.validation.messages import Kernels, Ops, ServedModel


def validate(
    data: Data | IO[bytes] | Input,
    type: type[Message] | str | None = None,
    *,
    filename: str = "",
    format: str | None = None,
    checks: bool = True,
    ignore_unknown: bool = False,
    ops: Ops = None,
    disable: Iterable[str] = (),
    target: str | None = None,
    kernels: Kernels = None,
    untrusted: bool = False,
    model: ServedModel = None,
    registry: Registry | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Report:
    """Read the data and, if that goes well, `check` it. Bad content never raises.

    Args:
        data: One message or a file of records, as bytes, text or a binary stream. An `Input` is
            read as it was set up, and the arguments about reading do not apply to it.
        type: A class or the name of one. Recognised if left out.
        filename: A hint for recognising the type and the format. It is never opened.
        format: Recognised if left out.
        checks: False to only read.
        ignore_unknown: Whether an unknown name in JSON or text is only a warning.
        ops: As for `check`, and so are `target`, `kernels`, `untrusted` and `model`.
        disable: The names of rules to switch off. An error in reading cannot be.
        registry: The types to choose from, if not the catalog's.
        limits: Bounds on the input and on the report.

    Returns:
        The verdict, the findings with their places, and what was not checked.

    Raises:
        ValueError: If the type, the format, a rule or the target is unknown.
        DecodeError: If `ops`, `kernels` or `model` is the path of another kind of file.
        OSError: If the stream or such a path cannot be read.
    """
    options = CheckOptions(
        checks=checks,
        ops=ops,
        disable=disable,
        target=target,
        kernels=kernels,
        untrusted=untrusted,
        model=model,
    )
    if isinstance(data, Input):
        return report_on(data, options)
    source = Input(
        data,
        type,
        name=filename,
        format=format,
        registry=registry,
        ignore_unknown=ignore_unknown,
        with_places=checks,
        limits=limits,
    )
    return report_on(source, options)


def validate_file(
    path: str | os.PathLike[str],
    type: type[Message] | str | None = None,
    *,
    format: str | None = None,
    checks: bool = True,
    ignore_unknown: bool = False,
    ops: Ops = None,
    disable: Iterable[str] = (),
    target: str | None = None,
    kernels: Kernels = None,
    untrusted: bool = False,
    model: ServedModel = None,
    registry: Registry | None = None,
    limits: Limits = DEFAULT_LIMITS,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """`validate` for a file or a folder. Records and a checkpoint's shards are streamed.

    Args:
        path: A file; a SavedModel's folder, or a folder of numbered versions of one; a
            checkpoint's prefix, its .index file, or a folder of checkpoints.
        progress: Called now and then with the bytes that are done and the bytes in all, of the
            file or checkpoint at hand.

    The other arguments are those of `validate`.

    Returns:
        One report. A finding about another file than the main one has `file`, relative to the
        folder.

    Raises:
        OSError: If a file cannot be read, or the folder holds neither a model nor a checkpoint.
        ValueError, DecodeError: As for `validate`.
    """
    options = CheckOptions(
        checks=checks,
        ops=ops,
        disable=disable,
        target=target,
        kernels=kernels,
        untrusted=untrusted,
        model=model,
    )
    reading: dict[str, Any] = {
        "registry": registry,
        "ignore_unknown": ignore_unknown,
        "with_places": checks,
        "limits": limits,
    }

    def main_input(stream: IO[bytes], name: str, implied_format: str) -> Input:
        asked = type or "tensorflow.SavedModel"
        return Input(stream, asked, name=name, format=format or implied_format, **reading)

    if not os.path.isfile(path) or Path(path).suffix == ".index":
        from tfmodels.savedmodel.layout import as_path
        from tfmodels.validation.folders import FolderValidation

        folder = FolderValidation(Reporter(options, limits, registry), main_input, progress)
        if report := folder.report(as_path(path), has_type=type is not None):
            return report
    with Input.open(Path(path), type, format=format, **reading) as source:
        return report_on(source, options, progress=progress)
