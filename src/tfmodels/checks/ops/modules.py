"""Rules for `XlaCallModule`, in which jax2tf stores a program as portable StableHLO."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from tfmodels.checks.faults import Faults, error, listing, warning
from tfmodels.checks.ops.context import Context
from tfmodels.checks.ops.releases import Release, release_for
from tfmodels.checks.values.attrs import item_text
from tfmodels.diagnostics.paths import Path

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import AttrValue

CALL_MODULE = "XlaCallModule"
# MLIR's mark, the version of its bytecode, and then the writer's name.
_HEADER = re.compile(rb"ML\xefR(.)StableHLO_v([0-9]{1,9}(?:\.[0-9]{1,9}){2})\0", re.DOTALL)


class _Obstacle(NamedTuple):
    """Why a release may not read a module. `attr` is the attr at fault."""

    attr: str
    problem: str
    is_certain: bool = True


def module_faults(attrs: Mapping[str, AttrValue], path: Path, context: Context) -> Faults:
    """Why the node at `path` loads, and then fails when it is first called."""
    release = context.release
    if obstacle := _obstacle(attrs, release):
        report = error if context.is_targeted and obstacle.is_certain else warning
        fault = report("module-version", (path, "attr", obstacle.attr), obstacle.problem)
        hint = release.hint(lambda one: bool(one.modules) and not _obstacle(attrs, one), "it")
        yield fault._replace(hint=hint)
    platforms = _strings(attrs, "platforms")
    is_checked = b"platform" not in _strings(attrs, "disabled_checks")
    if is_checked and platforms and b"CPU" not in platforms:
        names = listing((item_text("s", name) for name in platforms), len(platforms))
        problem = f"the module is compiled for {names}, so its call fails on a server that has "
        problem += "only a CPU; to serve it there, export it for the platform 'cpu' too"
        yield warning("module-platform", (path, "attr", "platforms"), problem)


def _obstacle(attrs: Mapping[str, AttrValue], release: Release) -> _Obstacle | None:
    reads = release.modules
    if reads is None:
        return None
    version = getattr(attrs.get("version"), "i", None)
    if version is not None and not reads["oldest"] <= version <= (reads["newest"] or version):
        bound = (
            f"from {reads['oldest']}" if version < reads["oldest"] else f"up to {reads['newest']}"
        )
        problem = f"the module's call fails: it has version {version} of {CALL_MODULE}, "
        return _Obstacle("version", f"{problem}and {release} runs those {bound}")
    module = getattr(attrs.get("module"), "s", None) or b""
    header = _HEADER.match(module)
    if header is None:
        return None
    written, newest = header[2].decode(), reads["stablehlo"]
    if newest and _numbers(written) <= _numbers(newest):
        return None
    # No release compares the versions. It fails only at what it does not know.
    problem = f"it is written in StableHLO {written}, and {release}"
    unknown = sorted(_ops_of(release_for(None)) - _ops_of(release))
    if lacked := next((op for op in unknown if b"\0%b\0" % op.encode() in module), None):
        return _Obstacle("module", f"the module's call fails: {problem} lacks its op {lacked!r}")
    problem += f" reads up to {newest}" if newest else " does not tell which versions it reads"
    if reads["bytecode"] is not None and header[1][0] >> 1 > reads["bytecode"]:
        return _Obstacle("module", f"the module's call fails: {problem}")
    return _Obstacle("module", f"the module's call may fail: {problem}", is_certain=False)


def _ops_of(release: Release) -> set[str]:
    return set(release.modules["ops"].split()) if release.modules else set()


def _numbers(version: str) -> list[int]:
    return [*map(int, version.split("."))]


def _strings(attrs: Mapping[str, AttrValue], name: str) -> list[bytes]:
    listed = attrs[name].list if name in attrs else None
    return listed.s if listed else []
