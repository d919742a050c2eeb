"""Rules for device names, DeviceLocality and DeviceAttributes."""

from __future__ import annotations

import functools
import re
from typing import TYPE_CHECKING

from tfmodels.checks.faults import Fault, Faults, error, warning
from tfmodels.model.paths import Path
from tfmodels.model.wording import excerpt

if TYPE_CHECKING:
    from tfmodels.checks.context import Context
    from tfmodels.proto.tensorflow import DeviceAttributes, DeviceLocality

_WORD, _INDEX = "[A-Za-z][A-Za-z0-9_]*+", r"(?:\*|[0-9]++)"
_RUNTIME_NAME = re.compile(
    rf"(?:/job:(?:\*|{_WORD})|/(?:replica|task|cpu|CPU|gpu|GPU):{_INDEX}"
    rf"|/device:(?:\*|{_WORD})(?::{_INDEX})?)*+|/|{_WORD}:[0-9]++"
)
_INTEGER = r"\s*+[-+]?\d++(?:_\d++)*+\s*+"
_PYTHON_PLACE = re.compile(rf"job:[^:]*+|(?:replica|task):{_INTEGER}|(?::.*+)?", re.DOTALL)
_PYTHON_DEVICE = re.compile(
    rf"(?i:[cgte]pu|custom)(?::(?:\*|{_INTEGER}))?|device:[^:]*+:(?:\*|{_INTEGER})"
)
_LONGEST_REMEMBERED = 200
_NO_NUMA_AFFINITY = -1


def device_fault(name: str, path: Path, *, is_imported: bool = False) -> Fault | None:
    """Python and the C++ runtime have different grammars. An error is what both refuse."""
    parsers = _remembered_parsers if len(name) <= _LONGEST_REMEMBERED else _parsers
    in_python, in_runtime = parsers(name)
    if in_python or (in_runtime and not is_imported):
        return None
    if in_runtime:
        problem = (
            f"TensorFlow's runtime reads the device {excerpt(name)}, but not its Python importer"
        )
        return warning("invalid-device", path, problem)
    example = "/job:worker/replica:0/task:0/device:GPU:0"
    problem = f"{excerpt(name)} is not a device name; use any parts of {example}"
    return error("invalid-device", path, problem)


def _parsers(name: str) -> tuple[bool, bool]:
    devices = [part for part in name.split("/") if not _PYTHON_PLACE.fullmatch(part)]
    in_python = len(devices) <= 1 and all(map(_PYTHON_DEVICE.fullmatch, devices))
    return in_python, bool(_RUNTIME_NAME.fullmatch(name))


_remembered_parsers = functools.lru_cache(maxsize=256)(_parsers)


def locality_faults(locality: DeviceLocality, path: Path, context: Context) -> Faults:
    if locality.bus_id < 0:
        problem = f"bus_id is {locality.bus_id}; buses count from 1, and 0 means none"
        yield warning("device-locality", (path, "busId"), problem)
    if locality.numa_node < _NO_NUMA_AFFINITY:
        problem = f"numa_node is {locality.numa_node}; nodes count from 0, and -1 means none"
        yield warning("device-locality", (path, "numaNode"), problem)
    for index, link in enumerate(locality.links.link if locality.links else ()):
        if link.device_id < 0:
            problem = f"the link leads to device {link.device_id}; devices count from 0"
            yield warning("device-locality", (path, "links", "link", index, "deviceId"), problem)


def attributes_faults(device: DeviceAttributes, path: Path, context: Context) -> Faults:
    if fault := device_fault(device.name, (path, "name")):
        yield fault
    if not device.incarnation:
        problem = "incarnation is 0; TensorFlow gives every device a random number other than 0"
        yield warning("device-incarnation", path, problem)
