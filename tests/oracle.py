"""Google's protobuf, loaded with the catalog's descriptors, as the judge of our formats."""

import contextlib

from google.protobuf import descriptor_pool, json_format, message_factory, text_format
from google.protobuf.message import DecodeError, Message

from tools.generator.sources import catalog_files

POOL = descriptor_pool.DescriptorPool()
for _file in catalog_files():
    POOL.Add(_file)


def google_class(name):
    return message_factory.GetMessageClass(POOL.FindMessageTypeByName(name))


def google_read(data, name, format):
    message = google_class(name)()
    if format == "binary":
        message.ParseFromString(data)
    elif format == "json":
        json_format.Parse(data, message, descriptor_pool=POOL)
    else:
        text_format.Parse(data.decode(), message, descriptor_pool=POOL)
    return message


def google_write(message, format):
    if format == "binary":
        return message.SerializeToString(deterministic=True)
    if format == "json":
        return json_format.MessageToJson(message, descriptor_pool=POOL).encode()
    return text_format.MessageToString(message, descriptor_pool=POOL).encode()


def canonical(message):
    """Bytes that are equal for equal messages, even with NaN or an Any in them."""
    data = message.SerializeToString(deterministic=True)
    if b"type.googleapis.com/" not in data:
        return data
    message = type(message).FromString(data)
    _sort_payloads(message)
    return message.SerializeToString(deterministic=True)


def _sort_payloads(message):
    if message.DESCRIPTOR.full_name == "google.protobuf.Any":
        # Of another type, or damaged: then its bytes are all there is.
        with contextlib.suppress(KeyError, DecodeError):
            message.value = canonical(google_read(message.value, message.TypeName(), "binary"))
        return
    for field, value in message.ListFields():
        if field.message_type:
            items = value.values() if field.message_type.GetOptions().map_entry else value
            for item in [value] if isinstance(value, Message) else items:
                if isinstance(item, Message):
                    _sort_payloads(item)
