"""`tfmodels types`."""

from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Annotated

import typer

from tfmodels import CATALOG, Registry
from tfmodels.cli import options
from tfmodels.cli.terminal import say, show


def types(
    pattern: Annotated[
        str,
        typer.Argument(
            metavar="PATTERN",
            show_default=False,
            help="Part of a name, or a name with * and ?. Letter case does not count.",
        ),
    ] = "",
    proto: options.Proto = None,
    proto_include: options.ProtoInclude = None,
    proto_module: options.ProtoModule = None,
) -> None:
    """List the full names of the message types.

    \b
    Examples:
      tfmodels types kernel
      tfmodels types 'tensorflow.eager.*'
      tfmodels types --proto protos/ 'acme.*'
    """
    list_types(pattern, options.registry_of(proto, proto_include, proto_module))


def list_types(pattern: str, registry: Registry | None) -> None:
    """Print the full names that match, or else say which name comes close."""
    names = (registry or CATALOG).type_names()
    folded = pattern.lower()
    # A glob may leave the package out.
    globs = (folded, f"*.{folded}") if set(pattern) & set("*?[") else (f"*{folded}*",)
    matches = [name for name in names if any(fnmatchcase(name.lower(), glob) for glob in globs)]
    show([name] for name in matches)
    if not matches:
        short = {name.rpartition(".")[2].lower(): name.rpartition(".")[2] for name in names}
        hints = (f"; did you mean {short[each]!r}?" for each in get_close_matches(folded, short, 1))
        say([f"no type matches {pattern!r}{''.join(hints)}"])
