"""`profile_files`, `validate_dataset` and `validate_files`."""

import contextlib
import dataclasses
import os
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TypeAlias, Unpack

from tfmodels.datasets.folders import is_log_folder, listing_of
from tfmodels.datasets.jobs import Progress, spread
from tfmodels.datasets.profile import Profile, merge_profiles
from tfmodels.datasets.profiler import Profiler
from tfmodels.datasets.reports import merge_reports
from tfmodels.descriptors.registry import Registry
from tfmodels.diagnostics.findings import Finding, Report
from tfmodels.diagnostics.limits import DEFAULT_LIMITS, Limits
from tfmodels.model import Message
from tfmodels.rows.logs import as_text
from tfmodels.storage import Location, PathLike, locate
from tfmodels.validation.inputs import Validation
from tfmodels.validation.options import CheckKeywords, Checks, checks_for, takes_check_keywords

Paths: TypeAlias = PathLike | Iterable[PathLike]


@takes_check_keywords
def profile_files(
    paths: Paths,
    type: type[Message] | str | None = None,
    *,
    jobs: int = 1,
    progress: Progress | None = None,
    format: str | None = None,
    checks: bool | Checks = True,
    ignore_unknown: bool = False,
    registry: Registry | None = None,
    limits: Limits = DEFAULT_LIMITS,
    **options: Unpack[CheckKeywords],
) -> Profile:
    """Judge and profile files in one pass, in memory that does not grow with their records.

    Args:
        paths: Files or folders. Findings name each as it is given here. A folder stands for its
            event files at any depth, or else for its record files.
        type: The type of the records. It is recognised in each file if left out.
        jobs: How many processes share the files. The result does not depend on it.
        progress: Is called now and then with the bytes that have been read, and those of all files.

    The other arguments are those of `validate_file`.

    Returns:
        A profile, which has a `report` and a `summary`, and goes into `merge_profiles`.

    Raises:
        OSError: If a file cannot be read. Bad content never raises.
        ValueError: If there is no file, or an option is wrong.
    """
    checks = checks_for("profile_files", checks, options)
    profiler = profiler_for(type, format, checks, ignore_unknown, registry, limits)
    return profile_with(profiler, paths, jobs, progress)


@takes_check_keywords
def validate_dataset(
    paths: Paths,
    type: type[Message] | str | None = None,
    *,
    jobs: int = 1,
    progress: Progress | None = None,
    format: str | None = None,
    checks: bool | Checks = True,
    ignore_unknown: bool = False,
    registry: Registry | None = None,
    limits: Limits = DEFAULT_LIMITS,
    **options: Unpack[CheckKeywords],
) -> Report:
    """Judge files as one data set: each on its own, and then what differs between them.

    The arguments are those of `profile_files`.

    Returns:
        One report, in which each finding has its `file`.

    Raises:
        OSError: If a file cannot be read. Bad content never raises.
        ValueError: If there is no file, or an option is wrong.
    """
    checks = checks_for("validate_dataset", checks, options)
    profiler = profiler_for(type, format, checks, ignore_unknown, registry, limits)
    return profile_with(profiler, paths, jobs, progress).report()


@takes_check_keywords
def validate_files(
    paths: Paths,
    type: type[Message] | str | None = None,
    *,
    jobs: int = 1,
    progress: Progress | None = None,
    format: str | None = None,
    checks: bool | Checks = True,
    ignore_unknown: bool = False,
    registry: Registry | None = None,
    limits: Limits = DEFAULT_LIMITS,
    **options: Unpack[CheckKeywords],
) -> Iterator[Report | OSError]:
    """`validate_file` for each of several files or folders, which are not compared.

    A log folder with no model in it is judged as a data set of its own. The arguments are those
    of `profile_files`.

    Yields:
        For each path in order, its report, or the error that kept it from being read.

    Raises:
        ValueError: If an option is wrong.
    """
    checks = checks_for("validate_files", checks, options)
    validation = Validation(type, format, checks, ignore_unknown, registry, limits)
    names = names_of(paths)
    sizes = [0] * len(names)
    for index, name in enumerate(names):
        with contextlib.suppress(OSError):
            sizes[index] = locate(name).size()
    return spread(partial(_validate, validation), names, sizes, jobs, progress)


def profiler_for(
    type: type[Message] | str | None,
    format: str | None,
    checks: Checks,
    ignore_unknown: bool,
    registry: Registry | None,
    limits: Limits,
) -> Profiler:
    """Wrong options raise here, before any process or pipeline starts."""
    if checks.mounts:
        raise ValueError("mounts are for a Serving config, and a data set is none")
    profiler = Profiler(
        type=type,
        format=format,
        ignore_unknown=ignore_unknown,
        registry=registry,
        limits=limits,
        options=checks,
    )
    profiler.of_data(b"", "")
    return profiler


def profile_with(profiler: Profiler, paths: Paths, jobs: int, progress: Progress | None) -> Profile:
    names: list[str] = []
    notes: list[Report] = []
    for name in names_of(paths):
        if (place := profiler.place_of(name)).is_dir():
            listed, skipped, unchecked = listing_of(place)
            names += listed
            skipped = [each for each in skipped if each.rule not in profiler.options.disable]
            notes.append(_note(skipped, unchecked))
        else:
            names.append(name)
    if not (names := list(dict.fromkeys(names))):
        raise ValueError("a data set needs at least one file")
    # A slip in a name raises now, and not after hours of work on the other files.
    sizes = [profiler.place_of(name).size() for name in names]
    profile = merge_profiles(spread(profiler, names, sizes, jobs, progress))
    if notes:
        whole = merge_reports([profile.judged, *notes], limits=profiler.limits)
        profile.judged = whole.model_copy(
            update=profile.judged.model_dump(include={"type", "format"})
        )
    return profile


def _note(findings: list[Finding], unchecked: list[str]) -> Report:
    return Report(
        valid=True, type=None, format=None, truncated=False, findings=findings, unchecked=unchecked
    )


def names_of(paths: Paths) -> list[str]:
    return [
        os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)
    ]


def _validate(validation: Validation, name: str, progress: Progress | None) -> Report | OSError:
    validation = dataclasses.replace(validation, progress=progress)
    try:
        place = locate(name)
        try:
            return validation.of_place(place)
        except IsADirectoryError:
            if validation.checks.mounts or not is_log_folder(place):
                raise
            return _of_logs(validation, place)
    except OSError as error:
        return error


def _of_logs(validation: Validation, folder: Location) -> Report:
    """As for a model, a finding's `file` is its path from the folder."""
    profiler = profiler_for(
        validation.type,
        validation.format,
        validation.checks,
        validation.ignore_unknown,
        validation.registry,
        validation.limits,
    )
    report = profile_with(profiler, str(folder), 1, validation.progress).report()
    prefix = as_text(str(folder / "_"))[:-1]
    findings = [
        each.model_copy(update={"file": each.file and each.file.removeprefix(prefix)})
        for each in report.findings
    ]
    return report.model_copy(update={"findings": findings})
