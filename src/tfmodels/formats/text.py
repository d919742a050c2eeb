"""The text format."""

from tfmodels.codec import Places, position_in_text, read_text, write_text
from tfmodels.codec import find_comment as find_comment
from tfmodels.descriptors.messages import MessageDescriptor
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.log import Log
from tfmodels.diagnostics.paths import split_pointer
from tfmodels.formats.reading import Reading
from tfmodels.formats.style import Style
from tfmodels.model import Message


def read(reading: Reading, descriptor: MessageDescriptor) -> None:
    log = reading.log
    places: Places | None = {} if reading.with_places else None
    message = reading.message = read_text(
        reading.data,
        descriptor,
        log,
        registry=reading.registry,
        ignore_unknown=reading.ignore_unknown,
        places=places,
    )

    def locate(finding: Finding) -> Finding:
        position = position_in_text(message, split_pointer(finding.path), places or {})
        return finding.model_copy(update=log.place(position))

    reading.locate = locate


def write(message: Message, log: Log, style: Style) -> bytes:
    return write_text(message, log, registry=style.registry, show_unknown=style.show_unknown)
