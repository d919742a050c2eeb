"""What each TensorFlow release knows and tolerates. `tools.extract_ops` writes the files here.

`releases.json` has the facts of every release, oldest first. The newest release's `.binpb` is an
OpList of all its ops. Each other one holds only the ops that differ from the next newer release.
`kernels.json` holds the kernels of the CPU builds in the same way.
"""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING, TypeAlias, TypedDict

from tfmodels.codec import wire_fields
from tfmodels.diagnostics.wording import excerpt

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import OpDef

_TARGET = re.compile(r"([0-9]+\.[0-9]+)(?:\.[0-9]+)?")
# An op's kernels. Each gives the values that it allows for some attrs, with dtypes as numbers.
Kernels: TypeAlias = list[dict[str, list[int | str]]]


class Modules(TypedDict):
    """What a release's `XlaCallModule` reads.

    Attributes:
        oldest: The lowest value that the op's attr `version` may have.
        newest: The highest; None if it sets no limit.
        stablehlo: Its newest version of StableHLO; None if its wheel does not tell.
        bytecode: The version of MLIR's bytecode in which it writes that; None likewise.
        ops: The ops of portable StableHLO that it knows, such as `tanh_v2`, with spaces between.
    """

    oldest: int
    newest: int | None
    stablehlo: str | None
    bytecode: int | None
    ops: str


@dataclass(frozen=True, eq=False)
class Release:
    """One minor release of TensorFlow.

    Attributes:
        name: Such as "2.13".
        graph_version: The version of GraphDef that it reads and writes.
        dtypes: The numbers in its `DataType`, apart from the `_REF` ones. They can have gaps.
        type_specs: The numbers in its `TypeSpecProto.TypeSpecClass`.
        ignores_unknown_attrs: Whether a node may have an attr that its op does not declare.
        allows_namespaces: Whether a node's name may hold `>`.
        modules: What its `XlaCallModule` reads, if it has that op with versions.
        lacks: The ops of the next newer release that this one does not have.
        newer: The next newer release.
    """

    name: str
    graph_version: int
    dtypes: Collection[int]
    type_specs: Collection[int]
    ignores_unknown_attrs: bool
    allows_namespaces: bool
    modules: Modules | None
    lacks: Collection[str]
    newer: Release | None

    def __str__(self) -> str:
        return f"TensorFlow {self.name}"

    @functools.cached_property
    def encoded_ops(self) -> Mapping[str, bytes]:
        """Each op's OpDef in binary. A graph uses a few dozen, so the rest are never parsed."""
        ops = dict(self.newer.encoded_ops) if self.newer else {}
        for name in self.lacks:
            del ops[name]
        return ops | split_ops(files(__name__).joinpath(f"{self.name}.binpb").read_bytes())

    @functools.cached_property
    def cpu_kernels(self) -> Mapping[str, Kernels]:
        """The kernels of the CPU build, for each op that has any."""
        kernels = {**(self.newer.cpu_kernels if self.newer else {}), **_kernels()[self.name]}
        return {op: some for op, some in kernels.items() if some and op in self.encoded_ops}

    def find(self, name: str) -> OpDef | None:
        """The op of this name, if the release has it."""
        encoded = self.encoded_ops.get(name)
        return None if encoded is None else parsed_op(encoded)

    def later(self) -> Iterator[Release]:
        """The releases after this one, oldest first."""
        release = self
        while release.newer:
            release = release.newer
            yield release

    def hint(self, accepts: Callable[[Release], bool], what: str) -> str:
        """A clause that names the nearest release that accepts something, or nothing."""
        if first := next(filter(accepts, self.later()), None):
            return f"; {first.name} is the first release that accepts {what}"
        earlier = all_releases()[: all_releases().index(self)]
        if last := next(filter(accepts, reversed(earlier)), None):
            return f"; {last.name} is the last release that accepts {what}"
        return ""


def known_targets() -> list[str]:
    """The TensorFlow releases that `target` may name.

    Returns:
        Names such as "2.13", oldest first.
    """
    return [release.name for release in all_releases()]


def release_for(target: str | None) -> Release:
    """The release that a target names, or the newest for None. A patch number is ignored.

    Raises:
        TypeError: If the target is not a string. As a number, 2.10 would mean 2.1.
        ValueError: If no such release is known.
    """
    if target is None:
        return all_releases()[-1]
    if not isinstance(target, str):
        raise TypeError(f'target must be a string such as "2.13", not {type(target).__name__}')
    match = _TARGET.fullmatch(target)
    for release in all_releases():
        if match and release.name == match[1]:
            return release
    known = ", ".join(known_targets())
    raise ValueError(f"{excerpt(target)} is not a known TensorFlow release; use one of {known}")


@functools.cache
def all_releases() -> list[Release]:
    """Every known release, oldest first."""
    facts = json.loads(files(__name__).joinpath("releases.json").read_bytes())
    releases: list[Release] = []
    for name in reversed(facts):
        releases.insert(0, Release(name, **facts[name], newer=releases[0] if releases else None))
    return releases


@functools.cache
def _kernels() -> dict[str, dict[str, Kernels]]:
    return dict(json.loads(files(__name__).joinpath("kernels.json").read_bytes()))


def split_ops(op_list: bytes) -> dict[str, bytes]:
    """The ops of an encoded OpList by name, which is the first field of each."""
    ops = {}
    for op in wire_fields(op_list):
        encoded = op_list[op.body_start : op.body_end]
        name = next(wire_fields(encoded))
        ops[encoded[name.body_start : name.body_end].decode()] = encoded
    return ops


@functools.cache
def parsed_op(encoded: bytes) -> OpDef:
    """An entry of `encoded_ops`. There is one for all the releases that define an op alike."""
    from tfmodels.proto.tensorflow import OpDef

    return OpDef.parse(encoded)
