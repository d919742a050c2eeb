"""The loader of the catalog: it imports a generated module when one of its types is needed."""

import functools
import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from google.protobuf.descriptor_pb2 import FileDescriptorProto

# A FileDescriptorSet in the package `tfmodels.proto`.
FILES = "_files.binpb"
# These moved to the package xla, with their nested types.
_FORMERLY_IN_TENSORFLOW = {"AutotuneResult", "AutotuningLog", "ComputeCapability", "CudnnVersion"}


class CatalogLoader:
    """The `Loader` of `tfmodels.CATALOG`."""

    @staticmethod
    @functools.cache
    def messages() -> dict[str, tuple[str, str]]:
        """The package and the class name of each message type, by its full name."""
        from tfmodels.proto._index import MESSAGES

        rows = map(str.split, MESSAGES.strip().splitlines())
        return {name: (package, cls) for name, package, _, cls in rows}

    def load(self, name: str) -> type | None:
        """The class of a message or enum, by its full name or a former one."""
        if not (home := _home_of(name)):
            return None
        package, module, class_name = home
        cls: type = getattr(
            importlib.import_module(f"tfmodels.proto.{package}.{module}"), class_name
        )
        return cls

    def files_for(self, name: str) -> list[bytes]:
        """The serialized file of a type, after its imports. Empty for an unknown name."""
        from tfmodels.dynamic.imports import with_imports
        from tfmodels.proto._index import SOURCES

        if not (home := _home_of(name)):
            return []
        files = with_imports(_row(SOURCES, f"{home[0]}.{home[1]}"), self.files())
        return [file.SerializeToString() for file in files]

    @staticmethod
    @functools.cache
    def files() -> "dict[str, FileDescriptorProto]":
        """The descriptors of all files, by name."""
        from importlib import resources

        from google.protobuf.descriptor_pb2 import FileDescriptorSet

        data = (resources.files("tfmodels.proto") / FILES).read_bytes()
        return {file.name: file for file in FileDescriptorSet.FromString(data).file}


@functools.lru_cache(maxsize=256)  # A file may hold many `Any`s of one unknown type.
def _home_of(name: str) -> list[str]:
    """The package, module and class of a type, or nothing."""
    from tfmodels.proto._index import ENUMS, MESSAGES

    package, _, local = name.partition(".")
    if package == "tensorflow" and local.partition(".")[0] in _FORMERLY_IN_TENSORFLOW:
        name = f"xla.{local}"
    return _row(MESSAGES, name) or _row(ENUMS, name)


def _row(table: str, key: str) -> list[str]:
    """The other words of the line whose first word is `key`."""
    if (start := table.find(f"\n{key} ")) < 0:
        return []
    first, *others = table[start + 1 : table.index("\n", start + 1)].split()
    return others if first == key else []
