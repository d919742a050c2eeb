"""Finding .proto files, and naming them for protoc as the files that import them do."""

import itertools
import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from tfmodels.dynamic.errors import ProtoFileError
from tfmodels.storage import Location

# Far more than any real set of types has. A larger file was named by mistake.
_MOST_MIB = 256
_IMPORT = re.compile(rb"""\bimport\s*(?:public|weak)?\s*["']([^"'\n]+)["']""")


def content_of(file: Location) -> bytes:
    """The bytes of a .proto file or a descriptor set. Raises `ProtoFileError` past the limit."""
    most = _MOST_MIB << 20
    if file.size() <= most:
        with file.open() as stream:
            data = stream.read(most + 1)  # A pipe does not tell its size.
        if len(data) <= most:
            return data
    problem = f"a .proto file or a descriptor set may have {_MOST_MIB} MiB, and this has more"
    raise ProtoFileError(f"{file}: {problem}")


def imports_in(source: bytes) -> list[str]:
    """The names that a .proto file imports, perhaps with some that stand in comments."""
    return [name.decode(errors="replace") for name in _IMPORT.findall(source)]


def sources_below(folder: Location) -> Iterator[Location]:
    """The .proto files at any depth. A link to a folder is not followed."""
    for child in folder.children():
        if child.is_dir() and not child.is_link():
            yield from sources_below(child)
        elif child.name.endswith(".proto") and child.is_file():
            yield child


def name_sources(
    folders: Mapping[Location, Location], include: Sequence[Location], known: Collection[str]
) -> tuple[dict[str, Location], list[Location]]:
    """Each file by its name, and the folders in which to look for other imports.

    Args:
        folders: For each file, the folder that was given for it, or else its own.
        include: The folders that the user named for imports.
        known: The names of files that are already compiled.
    """
    imports = {name for file in folders for name in imports_in(content_of(file))}
    named: dict[str, Location] = {}
    roots = dict.fromkeys(include)
    for file, folder in folders.items():
        root = next(
            each
            for each in _likely_roots(file, folder, include, {*imports, *known})
            if _name(file, each) not in named
            and not any(_is_another(other / _name(file, each), file) for other in include)
        )
        named[_name(file, root)] = file
        roots |= dict.fromkeys((root, folder, *_roots_above(file, imports)))
    return named, list(roots)


def _likely_roots(
    file: Location, folder: Location, include: Sequence[Location], wanted: Collection[str]
) -> Iterator[Location]:
    yield from (each for each in reversed([*file.parents()]) if _name(file, each) in wanted)
    yield from (each for each in include if each in file.parents())
    yield from _roots_above(file, wanted)
    yield folder
    yield from folder.parents()  # Two folders hold a file of the same name.


def _roots_above(file: Location, imports: Collection[str]) -> Iterator[Location]:
    """A file in `a/b/c/` that imports `b/c/x.proto` expects `a` to be searched."""
    for folder in file.parents():
        if any(n.startswith(f"{folder.name}/") and (folder.parent / n).is_file() for n in imports):
            yield folder.parent


def _name(file: Location, root: Location) -> str:
    below_root = itertools.takewhile(lambda each: each != root, [file, *file.parents()])
    return "/".join(reversed([each.name for each in below_root]))


def _is_another(path: Location, file: Location) -> bool:
    return path.is_file() and path.real() != file.real()
