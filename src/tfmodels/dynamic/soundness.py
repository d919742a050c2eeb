"""Whether descriptors are sound. A descriptor set may come from anywhere."""

from collections.abc import Iterator
from typing import Any

from google.protobuf import __version__ as protobuf_version
from google.protobuf import text_encoding
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import Message

from tfmodels.diagnostics.wording import excerpt
from tfmodels.dynamic.errors import ProtoFileError

# 2023, 2024 and the unstable one of protobuf's own tests. Their encodings have the same defaults.
_EDITIONS = (1000, 1001, 9999)
_KNOWS_EDITIONS = int(protobuf_version.partition(".")[0]) >= 5


def require_sound(files: list[FileDescriptorProto]) -> None:
    """Have Google's protobuf build the files, which must come after their imports.

    Raises:
        ProtoFileError: If it refuses one.
    """
    pool = DescriptorPool()
    for file in files:
        if problem := next(_bytes_for_text(file), None):
            raise ProtoFileError(f"{file.name}: {problem}")
        if file.syntax == "editions":
            if file.edition not in _EDITIONS and _KNOWS_EDITIONS:
                raise ProtoFileError(f"{file.name}: only the editions 2023 and 2024 are known")
            file = file if _KNOWS_EDITIONS else _as_proto2(file)
        try:
            pool.AddSerializedFile(file.SerializeToString())
        except TypeError as error:
            cause = str(error).removeprefix("Couldn't build proto file into descriptor pool: ")
            raise ProtoFileError(f"{file.name}: {cause}") from None
        for field in _fields_in(file.message_type, file.extension):
            if field.HasField("default_value") and not _is_readable_default(field):
                problem = f"{field.name} has the bad default {excerpt(field.default_value)}"
                raise ProtoFileError(f"{file.name}: {problem}")
            for name in filter(None, (field.type_name, field.extendee)):
                if not name.startswith("."):
                    problem = f"{field.name} must name {name} in full, with a leading dot"
                    raise ProtoFileError(f"{file.name}: {problem}")


def _bytes_for_text(element: Any) -> Iterator[str]:
    """A problem for each name that is not UTF-8, which Google's protobuf gives as bytes."""
    for field, held in element.ListFields():
        if field.name not in ("default_value", "options", "source_code_info"):
            is_one = isinstance(held, str | bytes | int | Message)
            for value in [held] if is_one else held:
                if isinstance(value, Message):
                    yield from _bytes_for_text(value)
                elif isinstance(value, bytes):
                    yield f"the {field.name} {excerpt(value)} is not UTF-8"


def _is_readable_default(field: Any) -> bool:
    """Google's pool stops at a NUL, and takes 010 for eight. protoc writes neither."""
    text = field.default_value
    if field.type == field.TYPE_STRING:
        return True
    if not isinstance(text, str) or "\0" in text:
        return False
    try:
        if field.type == field.TYPE_BYTES:
            text_encoding.CUnescape(text)
        elif field.type in (field.TYPE_FLOAT, field.TYPE_DOUBLE):
            float(text)
        elif field.type != field.TYPE_BOOL and not field.type_name:
            return str(int(text)) == text or text == "-0"
    except ValueError:
        return False
    return True


def _as_proto2(file: FileDescriptorProto) -> FileDescriptorProto:
    """The same names and numbers, in a form that protobuf 4.25 can judge."""
    lowered = FileDescriptorProto.FromString(file.SerializeToString())
    lowered.ClearField("syntax")
    lowered.ClearField("edition")
    return lowered


def _fields_in(messages: Any, extensions: Any) -> Iterator[Any]:
    yield from extensions
    for message in messages:
        yield from message.field
        yield from _fields_in(message.nested_type, message.extension)
