"""ProtoJSON."""

from typing import Any

from tfmodels.codec import parse_json, write_json
from tfmodels.descriptors.messages import MessageDescriptor
from tfmodels.diagnostics.log import Log
from tfmodels.formats.documents import read_parsed
from tfmodels.formats.reading import Reading
from tfmodels.formats.style import Style
from tfmodels.formats.tfjs import is_tfjs_model, unwrapped
from tfmodels.model import Message


def parse(data: bytes, log: Log) -> Any:
    return parse_json(data, log)


def read(reading: Reading, descriptor: MessageDescriptor) -> None:
    document = parse(reading.data, reading.log)
    is_object = isinstance(document, dict) and not is_tfjs_model(document)
    reading.top_level_names = tuple(document) if is_object else None
    document, root = unwrapped(document, descriptor, reading.log)
    read_parsed(reading, descriptor, document, root, is_spare=True)


def write(message: Message, log: Log, style: Style) -> bytes:
    text = write_json(
        message,
        log,
        registry=style.registry,
        naming=style.naming,
        with_defaults=style.defaults,
        indent=style.indent,
    )
    return text.encode() if style.indent is None else f"{text}\n".encode()
