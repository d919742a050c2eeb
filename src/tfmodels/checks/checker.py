"""The entry points of the checks."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from typing import Any, Unpack

from tfmodels.checks.ops.context import Context
from tfmodels.checks.ops.kernels import KernelTable
from tfmodels.checks.ops.releases import release_for
from tfmodels.checks.ops.table import OpTable
from tfmodels.checks.options import CheckKeywords
from tfmodels.checks.rules.names import RULES
from tfmodels.checks.walk import walk
from tfmodels.codec import Pause
from tfmodels.descriptors.registry import CATALOG, Registry
from tfmodels.diagnostics.faults import Fault
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.paths import pointer
from tfmodels.diagnostics.wording import did_you_mean, excerpt
from tfmodels.model.message import Message


class Checker:
    """Checks the messages of one input, such as the records of a file, one after the other.

    It remembers the kinds of the features that it has seen.

    Args:
        registry: Where the types of `Any`s are looked up. None uses each message's own.
        options: As `Checks` has prepared them: messages, and no paths.

    Attributes:
        disabled: The names in `disable`.

    Raises:
        ValueError: If `disable` names no rule, or `target` no known release.
        TypeError: If `ops`, `kernels` or `target` is of another type.
    """

    def __init__(
        self, *, registry: Registry | None = None, **options: Unpack[CheckKeywords]
    ) -> None:
        self.disabled = _rule_names(options.get("disable", ()))
        ops, kernels, target = options.get("ops"), options.get("kernels"), options.get("target")
        release = release_for(target)
        self._context = Context(
            release,
            OpTable(() if ops is None else _definitions(ops, "Op"), release),
            is_targeted=target is not None,
            kernels=None if kernels is None else KernelTable(_definitions(kernels, "Kernel")),
            is_untrusted=options.get("untrusted", False),
            allowed_ops=frozenset(options.get("allow_ops", ())),
        )
        self._registry = registry

    def faults(self, message: Message) -> Iterator[Fault]:
        """`findings`, in the cheaper form that they have before a report needs them."""
        if not isinstance(message, Message):
            raise TypeError(f"expected a tfmodels message, not {type(message).__name__}")
        self._context.registry = self._registry or message.__descriptor__.registry
        faults = walk(message, None, self._context)
        return (fault for fault in faults if fault.rule not in self.disabled)

    def findings(self, message: Message) -> Iterator[Finding]:
        """Check one message. Each rule applies wherever its type occurs inside.

        Args:
            message: A message of any type.

        Returns:
            The findings, each worked out when it is asked for.

        Raises:
            TypeError: If `message` is not a tfmodels message.
        """
        return map(finding_of, self.faults(message))


def check(
    message: Message, *, registry: Registry | None = None, **options: Unpack[CheckKeywords]
) -> list[Finding]:
    """All findings about one message. The arguments and errors are those of `Checker`."""
    checker = Checker(registry=registry, **options)
    findings = checker.findings(message)
    with Pause():
        return list(findings)


def finding_of(fault: Fault) -> Finding:
    """A rule's fault as users get it. Its cause becomes a short key."""
    return Finding(
        severity=fault.severity,
        rule=fault.rule,
        path=pointer(fault.path),
        message=fault.message + fault.hint,
        cause=fault.cause and hashlib.blake2s(fault.cause.encode(), digest_size=6).hexdigest(),
    )


def _rule_names(given: Iterable[str]) -> frozenset[str]:
    names = [given] if isinstance(given, str) else list(given)
    for name in names:
        if name not in RULES:
            raise ValueError(f"no rule is named {excerpt(name)}{did_you_mean(name, sorted(RULES))}")
    return frozenset(names)


def _definitions(given: Any, kind: str) -> list[Any]:
    """The OpDefs or KernelDefs in their list message, in an iterable, or one alone."""
    if isinstance(given, CATALOG.find_class(f"tensorflow.{kind}List")):
        return list(getattr(given, kind.lower()))
    listed = [given] if isinstance(given, Message) else list(given)
    if not all(isinstance(one, CATALOG.find_class(f"tensorflow.{kind}Def")) for one in listed):
        raise TypeError(f"{kind.lower()}s must be one {kind}List message, or {kind}Def messages")
    return listed
