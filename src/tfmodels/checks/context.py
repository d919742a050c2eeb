"""What the rules share while they check one input."""

from __future__ import annotations

from collections.abc import Container, Hashable
from dataclasses import dataclass, field

from tfmodels.checks.hints import Hints
from tfmodels.checks.registry import Registry
from tfmodels.checks.signatures import Signature


@dataclass
class Context:
    """Lasts for all records of a file, so everything in it is bounded."""

    registry: Registry
    hints: Hints = field(default_factory=Hints)
    feature_kinds: dict[tuple[str, str], str | None] = field(default_factory=dict)


@dataclass
class Scope:
    """Where a node stands, which decides the rules that apply to it.

    Attributes:
        functions: The library at hand.
        gradients: The function that computes the gradient of each function.
        is_complete: Whether that library has every function that can be called.
        is_imported: Whether the node goes through the importer, which is stricter than the runtime.
        is_internal: Whether the runtime's own names, with a leading underscore, are allowed.
        placeholders: The names that an attr may stand for; None for any.
        producer: The version of the graph's writer.
        calls: The functions that the nodes checked so far refer to.
    """

    context: Context
    functions: dict[str, Signature] = field(default_factory=dict)
    gradients: dict[str, str] = field(default_factory=dict)
    is_complete: bool = False
    is_imported: bool = False
    is_internal: bool = False
    placeholders: Container[str] | None = None
    producer: int = 0
    calls: list[str] = field(default_factory=list)
    _reported: set[Hashable] = field(default_factory=set)

    def find(self, name: str) -> Signature | None:
        """The op or function of this name. A function is noted as called."""
        signature = self.context.registry.find(name)
        if signature is None and name in self.functions:
            self.calls.append(name)
            return self.functions[name]
        return signature

    def is_new(self, *cause: Hashable) -> bool:
        """True once for each cause, however many nodes of a graph and its library it affects."""
        if cause in self._reported:
            return False
        self._reported.add(cause)
        return True
