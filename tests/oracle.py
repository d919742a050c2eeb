"""Google's protobuf, loaded with the catalog's descriptors, as the judge of our formats."""

from google.protobuf import descriptor_pool, json_format, message_factory, text_format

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
