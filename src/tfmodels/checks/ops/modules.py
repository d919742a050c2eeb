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
# The module's table of strings names the dialect, and then the ops that it uses.
_DIALECT = b"vhlo\0"
_OP = re.compile(rb"\0([a-z][a-z0-9_]{0,60}_v[0-9]{1,3})(?=\0)")


class _Obstacle(NamedTuple):
    """Why a release may not read a module. `attr` is the attr at fault."""

    attr: str
    problem: str
    is_certain: bool = True


def module_faults(attrs: Mapping[str, AttrValue], path: Path, context: Context) -> Faults:
    """Why the node at `path` loads, and then fails when it is first called."""
    release = context.release
    if obstacle := _obstacle(attrs, release, context.is_targeted):
        report = error if context.is_targeted and obstacle.is_certain else warning
        fault = report("module-version", (path, "attr", obstacle.attr), obstacle.problem)
        hint = release.hint(
            lambda one: bool(one.modules) and not _obstacle(attrs, one), "it for certain"
        )
        yield fault._replace(hint=hint)
    platforms = _strings(attrs, "platforms")
    is_checked = b"platform" not in _strings(attrs, "disabled_checks")
    if is_checked and platforms and b"CPU" not in platforms:
        names = listing((item_text("s", name) for name in platforms), len(platforms))
        problem = f"the module is compiled for {names}, so its call fails on a server that has "
        problem += "only a CPU; to serve it there, export it for the platform 'cpu' too"
        yield warning("module-platform", (path, "attr", "platforms"), problem)


def _obstacle(
    attrs: Mapping[str, AttrValue], release: Release, is_targeted: bool = True
) -> _Obstacle | None:
    reads = release.modules
    module = getattr(attrs.get("module"), "s", None) or b""
    header = _HEADER.match(module)
    if reads is None:
        if header and CALL_MODULE in release.encoded_ops:
            return _Obstacle("module", f"the module's call fails: {release} reads no StableHLO")
        return None
    version = getattr(attrs.get("version"), "i", None)
    if version is not None and not reads["oldest"] <= version <= (reads["newest"] or version):
        bound = (
            f"from {reads['oldest']}" if version < reads["oldest"] else f"up to {reads['newest']}"
        )
        problem = f"the module's call fails: it has version {version} of {CALL_MODULE}, "
        return _Obstacle("version", f"{problem}and {release} runs those {bound}")
    if header is None:
        return None
    written, newest = header[2].decode(), reads["stablehlo"]
    if newest and _numbers(written) <= _numbers(newest):
        return None
    # No release compares the versions. It fails only at what it does not know.
    problem = f"it is written in StableHLO {written}, and {release}"
    used = {op.decode() for op in _OP.findall(module, max(module.find(_DIALECT), 0))}
    unknown = used - _ops_of(release)
    if lacked := unknown & _ops_of(release_for(None)):
        problem += f" lacks its op {min(lacked)!r}"
        return _Obstacle("module", f"the module's call fails: {problem}")
    problem += f" reads up to {newest}" if newest else " does not tell which versions it reads"
    if reads["bytecode"] is not None and header[1][0] >> 1 > reads["bytecode"]:
        return _Obstacle("module", f"the module's call fails: {problem}")
    if unknown:  # It is a still newer op, or just a name that looks like one.
        problem += f" and has no op {min(unknown)!r}"
    elif not is_targeted:
        return None  # A newer type or attribute could still fail it, but they are rare.
    return _Obstacle("module", f"the module's call may fail: {problem}", is_certain=False)


def _ops_of(release: Release) -> set[str]:
    return set(release.modules["ops"].split()) if release.modules else set()


def _numbers(version: str) -> list[int]:
    return [*map(int, version.split("."))]


def _strings(attrs: Mapping[str, AttrValue], name: str) -> list[bytes]:
    listed = attrs[name].list if name in attrs else None
    return listed.s if listed else []
