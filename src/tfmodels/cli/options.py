"""The arguments and options that several commands share."""

import functools
import importlib
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Annotated, TypeVar

import typer

import tfmodels
from tfmodels import FORMATS, Registry

_Paths = TypeVar("_Paths", bound=str | list[str] | None)


def not_empty(paths: _Paths) -> _Paths:
    """A callback for paths. An unset shell variable must not stand for the working folder."""
    if "" in (paths if isinstance(paths, list) else [paths]):
        raise typer.BadParameter("the name is empty")
    return paths


def registry_of(
    paths: Iterable[str] | None,
    include: Iterable[str] | None = None,
    modules: Iterable[str] | None = None,
) -> Registry | None:
    """The types that `--proto` and `--proto-module` give, or None. A bad one is bad usage."""
    if not paths and not modules:
        return None
    return _loaded(tuple(paths or ()), tuple(include or ()), tuple(modules or ()))


def _module(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except Exception as error:  # Generated code raises errors of its own beside a newer protobuf.
        problem = f"cannot import {name}: {'; '.join(str(error).splitlines())}"
        raise typer.BadParameter(problem, param_hint="'--proto-module'") from None


@functools.lru_cache(maxsize=1)
def _loaded(paths: tuple[str, ...], include: tuple[str, ...], modules: tuple[str, ...]) -> Registry:
    from tfmodels import load_protos

    imported = list(map(_module, modules))
    try:
        return load_protos(*paths, *imported, include=include)
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except (ValueError, ImportError) as error:
        problem = "; ".join(str(error).splitlines())
    raise typer.BadParameter(problem, param_hint="'--proto'" if paths else "'--proto-module'")


def _remembered(key: str) -> Callable[[typer.Context, list[str] | None], list[str] | None]:
    """A callback that leaves an option's value where `full_type_name` finds it."""

    def remember(context: typer.Context, paths: list[str] | None) -> list[str] | None:
        _loaded.cache_clear()
        context.meta[key] = not_empty(paths)
        return paths

    return remember


def full_type_name(context: typer.Context, name: str | None) -> str | None:
    """A slip in the name is bad usage, and is refused before any file is read."""
    if name is None:
        return None
    given = map(context.meta.get, ("proto", "include", "module"))
    registry = registry_of(*given) or tfmodels.CATALOG
    try:
        return str(registry.model_for(name).__descriptor__.name)
    except tfmodels.UnknownTypeError as error:
        raise typer.BadParameter(str(error)) from None


def _listed(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} or {names[-1]}"


def _one_of(names: list[str]) -> Callable[[str | None], str | None]:
    def chosen(name: str | None) -> str | None:
        if name is not None and name.lower() not in names:
            raise typer.BadParameter(f"{name!r} is not one of {_listed(names)}")
        return name and name.lower()

    return chosen


File = Annotated[
    str,
    typer.Argument(
        metavar="FILE",
        callback=not_empty,
        help="A file, a SavedModel folder, or - for standard input.",
    ),
]
Type = Annotated[
    str | None,
    typer.Option(
        "--type",
        "-t",
        metavar="TYPE",
        callback=full_type_name,
        help="The message type, such as GraphDef. Recognised if left out.",
    ),
]
# These three are eager so that `--type` finds the types, in whatever order they come.
Proto = Annotated[
    list[str] | None,
    typer.Option(
        "--proto",
        metavar="PATH",
        callback=_remembered("proto"),
        is_eager=True,
        help="Your own types: a .proto file, a folder of them or a descriptor set. "
        "May be repeated.",
    ),
]
ProtoInclude = Annotated[
    list[str] | None,
    typer.Option(
        "--proto-include",
        metavar="DIR",
        callback=_remembered("include"),
        is_eager=True,
        help="A folder in which to find the imports of --proto. May be repeated.",
    ),
]
ProtoModule = Annotated[
    list[str] | None,
    typer.Option(
        "--proto-module",
        metavar="NAME",
        callback=_remembered("module"),
        is_eager=True,
        help="Your own types, from an installed _pb2 module, which is imported. May be repeated.",
    ),
]
From = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="FORMAT",
        callback=_one_of(list(FORMATS)),
        help=f"The input's format: {_listed(list(FORMATS))}. Recognised if left out, but for "
        "delimited and rows.",
    ),
]
To = Annotated[
    str | None,
    typer.Option(
        "--to",
        metavar="FORMAT",
        callback=_one_of(list(FORMATS)),
        help=f"The output's format: {_listed(list(FORMATS))}. If left out, the name of OUT "
        "decides, else json (jsonl for record files).",
    ),
]
IgnoreUnknown = Annotated[
    bool,
    typer.Option(
        "--ignore-unknown", help="Skip unknown names in JSON, YAML and text, with a warning."
    ),
]
