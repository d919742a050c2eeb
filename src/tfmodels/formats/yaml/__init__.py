"""ProtoJSON's document in YAML 1.2. Libraries read and write the syntax, as events."""

from typing import Any

from tfmodels.codec import write_document
from tfmodels.descriptors.messages import MessageDescriptor
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.log import Log
from tfmodels.diagnostics.paths import keys_of, split_pointer
from tfmodels.formats.documents import read_parsed
from tfmodels.formats.reading import Reading
from tfmodels.formats.style import Style
from tfmodels.formats.yaml.emitting import emitted
from tfmodels.formats.yaml.parsing import find_comment as find_comment
from tfmodels.formats.yaml.parsing import parsed
from tfmodels.model import Message


def parse(data: bytes, log: Log) -> Any:
    return parsed(data, log).root


def read(reading: Reading, descriptor: MessageDescriptor) -> None:
    log = reading.log
    document = parsed(reading.data, log)
    try:
        for repeat in document.repeats:
            log.add(repeat)
        read_parsed(reading, descriptor, document.root)
    finally:
        log.items = [
            fault._replace(position=document.position(keys_of(fault.path)))
            if fault.position is None
            else fault
            for fault in log.items
        ]
    if reading.with_places:
        as_typed = reading.locate

        def locate(finding: Finding) -> Finding:
            finding = as_typed(finding)
            position = document.position(split_pointer(finding.path))
            return finding.model_copy(update=log.place(position))

        reading.locate = locate


def write(message: Message, log: Log, style: Style) -> bytes:
    document = write_document(
        message, log, registry=style.registry, naming=style.naming, with_defaults=style.defaults
    )
    return emitted(document)
