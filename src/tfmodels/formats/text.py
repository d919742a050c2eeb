"""The text format."""

from typing import Any

from tfmodels.formats.reading import Reading
from tfmodels.formats.text_reader import TextReader
from tfmodels.formats.text_writer import TextWriter
from tfmodels.model import writing
from tfmodels.model.findings import Finding
from tfmodels.model.layout import Layout
from tfmodels.model.log import Log
from tfmodels.model.paths import split_pointer
from tfmodels.model.text_positions import decode_text


def read(reading: Reading, layout: Layout) -> None:
    log = reading.log
    reader = TextReader(decode_text(reading.data, log), log, reading.ignore_unknown)
    places = reader.places = {} if reading.with_places else None
    message = reading.message = reader.read(layout)

    def locate(finding: Finding) -> Finding:
        position = _position(message, split_pointer(finding.path), places or {})
        return finding.model_copy(update=log.place(position))

    reading.locate = locate


def write(message: Any, log: Log, *, show_unknown: bool = False) -> bytes:
    return writing.write(TextWriter(log, show_unknown).write, message, log)


def _position(value: Any, keys: list[str], places: dict[int, dict[Any, int]]) -> int:
    """Where the deepest part of the path that stands in the text begins."""
    position = 0
    for key in keys:
        member: Any = key
        if hasattr(value, "__layout__"):
            field = value.__layout__.by_json_key.get(key)
            value, member = value.__dict__, field and field.name
        elif key.lstrip("-").isdecimal() and key not in places.get(id(value), ()):
            member = int(key)
        if member not in places.get(id(value), ()):
            break
        position = places[id(value)][member]
        # A field can stand in the text and be unset, as with an enum name that was ignored.
        value = value.get(member) if isinstance(value, dict) else value[member]
    return position
