"""What the rules share while they check one input."""

from __future__ import annotations

from collections.abc import Container, Hashable
from dataclasses import dataclass, field
from functools import cached_property

from tfmodels.checks.hints import Hints
from tfmodels.checks.ops.kernels import CpuKernels, KernelTable
from tfmodels.checks.ops.releases import Release
from tfmodels.checks.ops.signatures import Signature
from tfmodels.checks.ops.table import OpTable
from tfmodels.descriptors.messages import Resolver
from tfmodels.descriptors.registry import CATALOG


@dataclass
class Context:
    """The options and the memory of one input. It lasts for all records, so it is bounded.

    Attributes:
        release: The release that judges.
        is_targeted: Whether the user named that release. Only then is it known to be the reader,
            so that an op which it lacks is an error.
        kernels: The kernels that nodes need, if they are to be checked.
        is_untrusted: Whether unsafe ops are errors.
        allowed_ops: The ops that are no finding in an untrusted model.
        registry: Where the types of `Any`s are looked up.
        feature_kinds: The kind of each feature so far; None once a change has been reported.
    """

    release: Release
    ops: OpTable
    is_targeted: bool = False
    kernels: KernelTable | None = None
    is_untrusted: bool = False
    allowed_ops: Container[str] = ()
    registry: Resolver = CATALOG
    hints: Hints = field(default_factory=Hints)
    feature_kinds: dict[tuple[str, str], str | None] = field(default_factory=dict)
    _by_release: dict[Release, Context] = field(default_factory=dict)

    @cached_property
    def cpu(self) -> CpuKernels:
        """The kernels that nodes need where `kernels` is None."""
        return CpuKernels(self.release, self.ops)

    def judged_by(self, release: Release) -> Context:
        """A context that only tells whether another release would accept a node."""
        if release not in self._by_release:
            ops = OpTable(self.ops.custom.values(), release)
            self._by_release[release] = Context(release, ops, is_targeted=True, hints=Hints(0))
        return self._by_release[release]


@dataclass
class Scope:
    """Where a node stands, which decides the rules that apply to it.

    Attributes:
        functions: The library at hand.
        gradients: The function that computes the gradient of each function.
        writer_ops: The ops as the graph's writer defined them, which a meta graph lists.
        is_complete: Whether the library has every function that can be called.
        is_imported: Whether the node goes through the importer, which is stricter than the runtime.
        is_internal: Whether the runtime's own names, with a leading underscore, are allowed.
        placeholders: The names that an attr may stand for; None for any.
        version: The GraphDef version that decides whether an op was removed; None if none does.
        calls: The functions that the nodes checked so far refer to.
        reported: The causes that are reported only once for a graph and its library.
        release_hints: For each set of faults, the clause that names a release without them.
    """

    context: Context
    functions: dict[str, Signature] = field(default_factory=dict)
    gradients: dict[str, str] = field(default_factory=dict)
    writer_ops: OpTable | None = None
    is_complete: bool = False
    is_imported: bool = False
    is_internal: bool = False
    placeholders: Container[str] | None = None
    version: int | None = None
    calls: list[str] = field(default_factory=list)
    reported: set[Hashable] = field(default_factory=set)
    release_hints: dict[Hashable, str] = field(default_factory=dict)

    def find(self, name: str) -> Signature | None:
        """The op or function of this name. A function is noted as called."""
        signature = self.context.ops.find(name)
        if signature is None and name in self.functions:
            self.calls.append(name)
            return self.functions[name]
        return signature

    def as_written(self, name: str) -> Signature | None:
        """The op of this name as the graph's writer defined it, if the file says."""
        return self.writer_ops.find(name) if self.writer_ops else None

    def is_new(self, *cause: Hashable) -> bool:
        """True once for each cause, however many nodes of a graph and its library it affects."""
        if cause in self.reported:
            return False
        self.reported.add(cause)
        return True
