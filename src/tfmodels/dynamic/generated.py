"""The files behind what Google's protoc has generated for Python."""

from types import ModuleType
from typing import Any, Protocol, TypeAlias

from google.protobuf.descriptor import FileDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from tfmodels.dynamic.errors import ProtoFileError


class _HasDescriptor(Protocol):
    @property
    def DESCRIPTOR(self) -> Any: ...


Generated: TypeAlias = ModuleType | type | FileDescriptor | _HasDescriptor


def files_behind(generated: Generated) -> list[FileDescriptorProto]:
    """The file of a module, class or descriptor with all that it imports, or the files of a set.

    Raises:
        ProtoFileError: If it is a module that protoc has not generated.
        TypeError: If it is nothing of protobuf's.
    """
    if isinstance(generated, FileDescriptorSet):
        return list(generated.file)
    if isinstance(generated, FileDescriptorProto):
        return [generated]
    descriptor = getattr(generated, "DESCRIPTOR", generated)
    root = getattr(descriptor, "file", descriptor)
    if isinstance(root, FileDescriptor):
        reached = [root]
        for file in reached:
            reached += [each for each in file.dependencies if each not in reached]
        return [FileDescriptorProto.FromString(file.serialized_pb) for file in reached]
    if isinstance(generated, ModuleType):
        advice = "give the generated one, whose name usually ends in _pb2"
        raise ProtoFileError(f"the module {generated.__name__} has no DESCRIPTOR; {advice}")
    expected = "a path, or a generated module, class or descriptor of Google's protobuf"
    raise TypeError(f"expected {expected}, not {type(generated).__name__}")
