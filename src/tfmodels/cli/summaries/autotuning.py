"""Autotuning results by run time."""

import math
from collections.abc import Iterator
from typing import Any

from tfmodels.cli.summaries.fields import in_words, set_fields
from tfmodels.cli.summaries.tables import Table, enum_in_words, shortened, size_in_words

_COLUMNS = ("run time", "scratch", "algorithm")
_NUMBERS = _COLUMNS[:2]
_VERSIONS = ("cudnn_version", "compute_capability")


def of_log(log: Any) -> Iterator[Table]:
    facts = [
        (field.proto_name, _version(value) if field.name in _VERSIONS else in_words(value))
        for field, value in set_fields(log)
        if field.name != "results"
    ]
    yield Table("Fields", (), facts)
    rows = [(*_row(result), _failure(result)) for result in sorted(log.results, key=_rank)]
    yield Table("Results, fastest first", (*_COLUMNS, "failure"), rows, to_the_right=_NUMBERS)


def of_results(results: Any) -> Iterator[Table]:
    entries = sorted((each for each in results.results if each.result), key=_rank_of_entry)
    devices = sorted({entry.device for entry in results.results})
    facts = [("version", str(results.version)), ("results", f"{len(results.results):,}")]
    yield Table("Fields", (), facts + [("device", device) for device in devices])
    rows = [(*_row(entry.result), shortened(" ".join(entry.hlo.split()), 60)) for entry in entries]
    yield Table("Results, fastest first", (*_COLUMNS, "instruction"), rows, to_the_right=_NUMBERS)


def _nanoseconds(result: Any) -> int | None:
    time = result.run_time
    return None if time is None else int(time.seconds * 10**9 + time.nanos)


def _rank(result: Any) -> tuple[bool, float]:
    """A failed run is no candidate, however fast it was."""
    time = _nanoseconds(result)
    return result.failure is not None, math.inf if time is None else time


def _rank_of_entry(entry: Any) -> tuple[bool, float]:
    return _rank(entry.result)


def _row(result: Any) -> tuple[str, str, str]:
    time = _nanoseconds(result)
    keys = (
        f"{field.proto_name} {in_words(value)}"
        for field, value in set_fields(result)
        if field.oneof and field.name != "failure"
    )
    return (
        "none" if time is None else f"{time:,} ns",
        size_in_words(result.scratch_bytes),
        next(keys, "none"),
    )


def _failure(result: Any) -> str:
    if result.failure is None:
        return ""
    return ": ".join(filter(None, (enum_in_words(result.failure.kind), result.failure.msg)))


def _version(version: Any) -> str:
    """Newer files keep `major` in `major_version`, and so on."""
    return ".".join(
        str(getattr(version, f"{part}_version", 0) or getattr(version, part))
        for part in ("major", "minor", "patch")
        if hasattr(version, part)
    )
