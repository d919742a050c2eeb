"""The files that a folder stands for in a data set."""

import errno
from typing import NamedTuple

from tfmodels.checks.faults import choices
from tfmodels.diagnostics.findings import Finding
from tfmodels.formats import RECORD_FORMATS
from tfmodels.io.places import MODEL_FILES, main_file
from tfmodels.recognition.formats import format_for_name
from tfmodels.rows.logs import FoundFile, as_text, find_files
from tfmodels.storage import Location


class Listing(NamedTuple):
    """`skipped` warns of broken links, and `unchecked` names the files that are left out."""

    names: list[str]
    skipped: list[Finding]
    unchecked: list[str]


def listing_of(folder: Location) -> Listing:
    """At any depth: the event files, or else those named as record files, or else all."""
    if main_file(folder):
        raise folder.error(errno.EISDIR, "this is a SavedModel, not a data set")
    found, skipped = find_files(folder)
    # Spark and Hadoop mark their own files with an underscore.
    files = [file for file in found if not file.place.name.startswith("_") or holds_records(file)]
    chosen = [file for file in files if file.is_log] or list(filter(holds_records, files)) or files
    if not chosen:
        raise folder.error(errno.ENOENT, "a folder with no file in it")
    left = sorted({file.name for file in files} - {file.name for file in chosen})
    what = "event files" if chosen[0].is_log else "record files"
    return Listing(
        [str(file.place) for file in chosen],
        [
            each.model_copy(update={"file": as_text(str(folder / (each.file or "")))})
            for each in skipped
        ],
        [f"Only the {what} of a folder were read, and not {choices(left)}."] if left else [],
    )


def is_log_folder(folder: Location) -> bool:
    """Raises `IsADirectoryError` if a model lies among the logs, at any depth.

    A "valid" for the logs would be taken for a verdict on that model.
    """
    files, _ = find_files(folder)
    if not any(file.is_log for file in files):
        return False
    if model := next((file.place for file in files if file.place.name in MODEL_FILES), None):
        problem = (
            f"a folder with no saved_model.pb in it, and with a model's file among its logs, at "
            f"{model}; name the model's folder, or judge the logs as a data set"
        )
        raise folder.error(errno.EISDIR, problem)
    return True


def holds_records(file: FoundFile) -> bool:
    """By its name."""
    return format_for_name(file.place.name) in RECORD_FORMATS
