"""Running a writer, and saying why when it fails.

Writers trust what was validated. A list or dict can still be changed in place, and models can be
nested without end, so a writer only notices such a fault cheaply and the search for it is here.
"""

import struct
from collections.abc import Callable
from typing import Any, TypeVar

from tfmodels.model.errors import EncodeError
from tfmodels.model.layout import MAP, SINGLE, Layout
from tfmodels.model.limits import MAX_MESSAGE_BYTES
from tfmodels.model.log import Log, Refusal, Stop
from tfmodels.model.paths import Path
from tfmodels.model.scalars import Scalar, Source
from tfmodels.model.wire_reader import TOO_LARGE
from tfmodels.model.wire_writer import write_wire
from tfmodels.model.wording import excerpt

_Output = TypeVar("_Output")


def write(writer: Callable[[Any, Layout], _Output], message: Any, log: Log) -> _Output:
    """Raises `EncodeError`. Losses are left in the log."""
    try:
        try:
            output = writer(message, message.__layout__)
        except (TypeError, ValueError, AttributeError, OverflowError, struct.error):
            _find_faults(message, message.__layout__, log, None, 0)
            if not log.failed:
                raise
    except Stop:
        pass
    if log.failed:
        raise EncodeError(log.findings())
    return output


def to_wire(message: Any) -> bytes:
    log = Log()
    data = write(write_wire, message, log)
    if len(data) > MAX_MESSAGE_BYTES:
        log.error("too-large", None, f"{TOO_LARGE}; this one has {len(data):,} bytes")
        raise EncodeError(log.findings())
    return data


def _find_faults(message: Any, layout: Layout, log: Log, path: Path, depth: int) -> None:
    if not isinstance(message, layout.cls):
        log.error("invalid-value", path, f"expected a {layout.name}, not {excerpt(message)}")
        return
    if depth > log.max_depth:
        log.stop_over_limit(path)
    for field in layout.fields:
        value = field.value_in(message.__dict__)
        here = (path, field.json_name)
        container = dict if field.shape == MAP else list
        items: list[tuple[Path, Any]] = []
        if field.shape == SINGLE:
            items = [] if value is None else [(here, value)]
        elif not isinstance(value, container):
            log.error("invalid-value", here, f"expected a {container.__name__}")
        elif isinstance(value, dict):
            if value and depth == log.max_depth:
                log.stop_over_limit(here)
            for key, item in value.items():
                _check_scalar(field.key, key, log, (here, key))
                items.append(((here, key), item))
        else:
            items = [((here, index), item) for index, item in enumerate(value)]
        for place, item in items:
            if field.scalar:
                _check_scalar(field.scalar, item, log, place)
            else:
                _find_faults(item, field.layout, log, place, depth + 1 + (field.shape == MAP))


def _check_scalar(scalar: Scalar, value: Any, log: Log, path: Path) -> None:
    try:
        held = scalar.read(value, Source.CONSTRUCTOR)
        scalar.check_all([value])
    except Refusal as refusal:
        log.error(refusal.rule, path, str(refusal))
    except (TypeError, OverflowError):
        log.error("invalid-value", path, f"expected {excerpt(held)}, not {excerpt(value)}")
