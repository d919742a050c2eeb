"""`load_protos`."""

import os
from collections.abc import Iterable

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet
from google.protobuf.message import DecodeError

from tfmodels.descriptors.registry import Registry
from tfmodels.dynamic.errors import ProtoFileError
from tfmodels.dynamic.generated import Generated, files_behind
from tfmodels.dynamic.imports import with_imports
from tfmodels.dynamic.protoc import compile_sources
from tfmodels.dynamic.registry import catalog_files, registry_of
from tfmodels.dynamic.soundness import require_sound
from tfmodels.dynamic.sources import content_of, name_sources, sources_below
from tfmodels.storage import Location, PathLike, is_url, locate


def load_protos(
    *paths: PathLike | Generated, include: Iterable[PathLike] | PathLike = ()
) -> Registry:
    """Make models of your own protobuf types.

    Args:
        paths: Each is the path or URL of a .proto file, a folder of them or a binary
            `FileDescriptorSet`; or a generated module, class or descriptor of Google's protobuf.
        include: Further folders in which imports are looked for. The catalog's files and
            protobuf's own need no copy on disk.

    Returns:
        A registry of those types and the catalog's. A file that agrees with the catalog gives the
        catalog's classes. The same files give the same registry again.

    Raises:
        ProtoFileError: If a file has an error or over 256 MiB, or an import is missing.
        ImportError: If there are .proto files and the extra `protoc` is not installed.
        OSError: If a path cannot be read.
        TypeError: If an argument is none of these.
    """
    catalog = catalog_files()
    files: dict[str, FileDescriptorProto] = {}
    sources: dict[Location, Location] = {}
    for given in paths:
        if not isinstance(given, str | os.PathLike):
            _add(files, files_behind(given), getattr(given, "__name__", "a descriptor"))
        elif (path := _absolute(given)).is_dir():
            found = list(sources_below(path))
            if not found:
                raise ProtoFileError(f"{path}: the folder has no .proto files")
            sources = dict.fromkeys(found, path) | sources
        elif path.name.lower().endswith(".proto"):
            sources.setdefault(path, path.parent)
        else:
            _add(files, _read_set(path), str(path))
    if sources:
        folders = [include] if isinstance(include, str | os.PathLike) else include
        compiled = catalog | files
        named, roots = name_sources(sources, list(map(_include_folder, folders)), compiled)
        files |= {file.name: file for file in compile_sources(named, roots, compiled)}

    require_sound(with_imports(files, catalog | files))
    return registry_of([_with_only_comments(files[name]) for name in sorted(files)])


def _absolute(path: PathLike) -> Location:
    """Links are not followed, since imports go by the names of the links."""
    return locate(path if is_url(path) or not os.fspath(path) else os.path.abspath(path))


def _include_folder(path: PathLike) -> Location:
    folder = _absolute(path)
    folder.names()  # Raises the right `OSError` for what is no folder.
    return folder


def _add(
    files: dict[str, FileDescriptorProto], more: list[FileDescriptorProto], origin: str
) -> None:
    for file in more:
        if not _same_but_for_comments(files.setdefault(file.name, file), file):
            raise ProtoFileError(f"{origin}: an earlier set or module has another {file.name}")


def _read_set(path: Location) -> list[FileDescriptorProto]:
    try:
        files = list(FileDescriptorSet.FromString(content_of(path)).file)
    except (DecodeError, UnicodeDecodeError):
        files = []
    if not files or not all(str(file.name).endswith(".proto") for file in files):
        raise ProtoFileError(
            f"{path}: this is neither a .proto file nor a binary FileDescriptorSet"
        )
    return files


def _same_but_for_comments(first: FileDescriptorProto, second: FileDescriptorProto) -> bool:
    parts = ("package", "message_type", "enum_type", "extension")
    return all(getattr(first, part) == getattr(second, part) for part in parts)


def _with_only_comments(file: FileDescriptorProto) -> FileDescriptorProto:
    """Without the places of everything else, which every pickle would have to carry."""
    places = file.source_code_info.location
    commented = [each for each in places if each.leading_comments or each.trailing_comments]
    slim = FileDescriptorProto()
    slim.CopyFrom(file)
    slim.ClearField("source_code_info")
    slim.source_code_info.location.extend(commented)
    return slim
