"""`profile_files`, `validate_dataset` and `validate_files`."""

import contextlib
import errno
import os
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, TypeAlias

from tfmodels.datasets.jobs import Progress, spread
from tfmodels.datasets.profile import Profile, merge_profiles
from tfmodels.datasets.profiler import Profiler
from tfmodels.descriptors.registry import Registry
from tfmodels.diagnostics.findings import Report
from tfmodels.diagnostics.limits import DEFAULT_LIMITS, Limits
from tfmodels.io.loading import PathLike
from tfmodels.model import Message
from tfmodels.validation.inputs import validate_file
from tfmodels.validation.messages import CheckOptions

Paths: TypeAlias = PathLike | Iterable[PathLike]


def profile_files(
    paths: Paths,
    type: type[Message] | str | None = None,
    *,
    jobs: int = 1,
    progress: Progress | None = None,
    **options: Any,
) -> Profile:
    """Judge and profile files in one pass, in memory that does not grow with their records.

    Args:
        paths: A file, or several. Findings name each as it is given here.
        type: The type of the records. It is recognised in each file if left out.
        jobs: How many processes share the files. The result does not depend on it.
        progress: Is called now and then with the bytes that have been read, and those of all files.
        **options: The other keywords of `validate_file`, such as `checks`, `disable` and `limits`.

    Returns:
        A profile, which has a `report` and a `summary`, and goes into `merge_profiles`.

    Raises:
        OSError: If a file cannot be read. Bad content never raises.
        ValueError: If there is no file, or an option is wrong.
    """
    return profile_with(profiler_for(type, **options), paths, jobs, progress)


def validate_dataset(
    paths: Paths,
    type: type[Message] | str | None = None,
    *,
    jobs: int = 1,
    progress: Progress | None = None,
    **options: Any,
) -> Report:
    """Judge files as one data set: each on its own, and then what differs between them.

    Args:
        paths, type, jobs, progress, **options: As for `profile_files`.

    Returns:
        One report, in which each finding has its `file`.

    Raises:
        OSError: If a file cannot be read. Bad content never raises.
        ValueError: If there is no file, or an option is wrong.
    """
    return profile_files(paths, type, jobs=jobs, progress=progress, **options).report()


def validate_files(
    paths: Paths,
    type: type[Message] | str | None = None,
    *,
    jobs: int = 1,
    progress: Progress | None = None,
    **options: Any,
) -> Iterator[Report | OSError]:
    """`validate_file` for each of several files or folders, which are not compared.

    Args:
        paths, type, jobs, progress, **options: As for `profile_files`.

    Yields:
        For each path in order, its report, or the error that kept it from being read.

    Raises:
        ValueError: If an option is wrong.
    """
    names = _names(paths)
    sizes = [0] * len(names)
    for index, name in enumerate(names):
        with contextlib.suppress(OSError):
            sizes[index] = os.path.getsize(name)
    return spread(partial(_validate, type, options), names, sizes, jobs, progress)


def profiler_for(
    type: type[Message] | str | None = None,
    *,
    format: str | None = None,
    ignore_unknown: bool = False,
    registry: Registry | None = None,
    limits: Limits = DEFAULT_LIMITS,
    **options: Any,
) -> Profiler:
    """Wrong options raise here, before any process or pipeline starts."""
    profiler = Profiler(
        type=type,
        format=format,
        ignore_unknown=ignore_unknown,
        registry=registry,
        limits=limits,
        options=CheckOptions(**options),
    )
    profiler.of_data(b"", "")
    return profiler


def profile_with(profiler: Profiler, paths: Paths, jobs: int, progress: Progress | None) -> Profile:
    names = list(dict.fromkeys(_names(paths)))
    if not names:
        raise ValueError("a data set needs at least one file")
    sizes = [_size(os.path.join(profiler.folder, name)) for name in names]
    return merge_profiles(spread(profiler, names, sizes, jobs, progress))


def _names(paths: Paths) -> list[str]:
    return [
        os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)
    ]


def _size(path: str) -> int:
    """Raises now for a slip in a name, and not after hours of work on the other files."""
    if os.path.isdir(path):
        problem = f"a data set is a list of files; try {os.path.join(path, '*')}"
        raise IsADirectoryError(errno.EISDIR, problem, path)
    return os.path.getsize(path)


def _validate(
    type: type[Message] | str | None,
    options: dict[str, Any],
    name: str,
    progress: Progress | None,
) -> Report | OSError:
    try:
        return validate_file(name, type, progress=progress, **options)
    except OSError as error:
        return error
