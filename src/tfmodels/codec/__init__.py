"""The engine: one table-driven reader and writer for each of binary, JSON and text.

Code above this package uses only the names below. A reader logs its faults, and raises `Stop` where
it cannot go on; its message is complete only if the log has no error. A writer logs what it drops,
and raises `EncodeError`. `registry` finds the types of `Any`s, and is the message's own by default.

The modules that have a .pxd file are compiled where a compiler exists.
docs/development/design.md says how.
"""

from typing import TYPE_CHECKING, Literal

from tfmodels._lazy import lazy_exports
from tfmodels._pause import Pause
from tfmodels.codec.binary.entry_points import open_any, read_binary, write_binary
from tfmodels.codec.buffers import encode_varint
from tfmodels.codec.garbage import LARGE_INPUT, allow_cycles, paused_for
from tfmodels.codec.json.entry_points import (
    Naming,
    log_unknown_fields,
    read_arguments,
    read_document,
    write_document,
    write_json,
)
from tfmodels.codec.json.forms import FORMS
from tfmodels.codec.json.syntax import ObjectWithRepeats, parse_json
from tfmodels.codec.json.times import EPOCH, NANOS_PER_SECOND
from tfmodels.codec.primitives import IS_COMPILED
from tfmodels.codec.refusals import oneof_conflict
from tfmodels.codec.wire import WireError, WireField, read_varint, wire_fields

if TYPE_CHECKING:
    from tfmodels.codec.exponents import has_all_bits
    from tfmodels.codec.json.well_known_schemas import well_known_schema
    from tfmodels.codec.text.entry_points import Places, position_in_text, read_text, write_text
    from tfmodels.codec.text.syntax import find_comment
else:
    _LATER = dict.fromkeys(
        ("Places", "position_in_text", "read_text", "write_text"), ".text.entry_points"
    )
    _LATER["find_comment"] = ".text.syntax"
    _LATER["has_all_bits"] = ".exponents"
    _LATER["well_known_schema"] = ".json.well_known_schemas"
    __getattr__, __dir__ = lazy_exports(globals(), _LATER)


def engine() -> Literal["compiled", "interpreted"]:
    """How the readers and writers run. The installation compiles them where it finds a compiler."""
    return "compiled" if IS_COMPILED else "interpreted"


__all__ = [
    "EPOCH",
    "FORMS",
    "LARGE_INPUT",
    "NANOS_PER_SECOND",
    "Naming",
    "ObjectWithRepeats",
    "Pause",
    "Places",
    "WireError",
    "WireField",
    "allow_cycles",
    "encode_varint",
    "engine",
    "find_comment",
    "has_all_bits",
    "log_unknown_fields",
    "oneof_conflict",
    "open_any",
    "parse_json",
    "paused_for",
    "position_in_text",
    "read_arguments",
    "read_binary",
    "read_document",
    "read_text",
    "read_varint",
    "well_known_schema",
    "wire_fields",
    "write_binary",
    "write_document",
    "write_json",
    "write_text",
]
