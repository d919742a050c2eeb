"""Device names, for which TensorFlow's Python and C++ have different grammars."""

import functools
import re
from enum import Enum
from typing import NamedTuple

from tfmodels.checks.faults import Fault, error, warning
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import excerpt

_WORD, _INDEX = "[A-Za-z][A-Za-z0-9_]*+", r"(?:\*|[0-9]++)"
_RUNTIME_NAME = re.compile(
    rf"(?:/job:(?:\*|{_WORD})|/(?:replica|task|cpu|CPU|gpu|GPU):{_INDEX}"
    rf"|/device:(?:\*|{_WORD})(?::{_INDEX})?)*+|/"
)
_LOCAL_NAME = re.compile(rf"{_WORD}:[0-9]++")
_INTEGER = r"\s*+[-+]?\d++(?:_\d++)*+\s*+"
_PYTHON_PLACE = re.compile(rf"job:[^:]*+|(?:replica|task):{_INTEGER}|(?::.*+)?", re.DOTALL)
_PYTHON_DEVICE = re.compile(
    rf"(?i:[cgte]pu|custom)(?::(?:\*|{_INTEGER}))?|device:[^:]*+:(?:\*|{_INTEGER})"
)
_TYPE = re.compile(rf"(?:^|/)(?:device:({_WORD})|(?!(?:job|replica|task|device):)({_WORD}))")
_OTHER_TASK = re.compile(r"(?:^|/)(?:job:(?!(?:localhost|\*)(?:/|$))|(?:replica|task):0*+[1-9])")
_OTHER_INDEX = re.compile(r"(?:^|/)(?i:(?:device:)?cpu):0*+[1-9]")
_LONGEST_REMEMBERED = 200
_ADVICE = "use any parts of /job:worker/replica:0/task:0/device:GPU:0"


class Readers(NamedTuple):
    """Who can parse a name.

    Attributes:
        is_local: Whether it is short, such as `CPU:0`. The runtime looks such a name up among
            its own devices in some places, and refuses it in others.
    """

    python: bool
    runtime: bool
    is_local: bool


class Pin(Enum):
    """What a name asks for that a single process with one CPU lacks."""

    DEVICE = 1
    TASK = 2


def pin_of(name: str) -> Pin | None:
    """None if such a process has the device. Soft placement finds another device, but no task."""
    if not name:
        return None
    if _OTHER_TASK.search(name):
        return Pin.TASK
    return Pin.DEVICE if device_type(name) not in ("", "CPU") or _OTHER_INDEX.search(name) else None


def readers_of(name: str) -> Readers:
    """Who can parse this name."""
    return _parse_once(name) if len(name) <= _LONGEST_REMEMBERED else _parse(name)


def device_type(name: str) -> str:
    """The type of device that a name asks for, such as GPU; empty if it leaves that open."""
    for spelled_out, short in reversed(_TYPE.findall(name)):
        return str(spelled_out or short.upper())
    return ""


def device_fault(name: str, path: Path) -> Fault | None:
    """For a name that the runtime looks up, which may be local."""
    readers = readers_of(name)
    return None if readers.runtime or readers.is_local else refusal(name, path, readers)


def full_name_fault(name: str, path: Path) -> Fault | None:
    """For a name that only the runtime's parser reads, so that no part may lack its slash."""
    if readers_of(name).runtime:
        return None
    return error("invalid-device", path, f"{excerpt(name)} is not a full device name; {_ADVICE}")


def refusal(name: str, path: Path, readers: Readers) -> Fault:
    """An error if both grammars refuse the name, else a warning."""
    if not any(readers):
        return error("invalid-device", path, f"{excerpt(name)} is not a device name; {_ADVICE}")
    reader = "C++ runtime" if readers.python else "Python importer"
    problem = f"TensorFlow's {reader} cannot parse the device {excerpt(name)}; {_ADVICE}"
    return warning("invalid-device", path, problem)


def _parse(name: str) -> Readers:
    devices = [part for part in name.split("/") if not _PYTHON_PLACE.fullmatch(part)]
    return Readers(
        python=len(devices) <= 1 and all(map(_PYTHON_DEVICE.fullmatch, devices)),
        runtime=bool(_RUNTIME_NAME.fullmatch(name)),
        is_local=bool(_LOCAL_NAME.fullmatch(name)),
    )


_parse_once = functools.lru_cache(maxsize=256)(_parse)
