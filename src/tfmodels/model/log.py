"""The faults met while one input is read or written."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

from tfmodels.model.limits import DEFAULT_LIMITS, Limits
from tfmodels.model.paths import Path, pointer

if TYPE_CHECKING:
    from tfmodels.model.findings import Finding, Severity


class Stop(Exception):
    """Going on is pointless; the log says why."""


class Refusal(ValueError):
    """A value is not acceptable. Whoever catches this knows the place."""

    def __init__(self, rule: str, message: str) -> None:
        super().__init__(message)
        self.rule = rule


class Fault:
    """No dataclass, which would add a millisecond to every start."""

    def __init__(
        self,
        severity: Severity,
        rule: str,
        path: Path,
        message: str,
        position: int | None,
        is_loss: bool = False,
    ) -> None:
        self.severity, self.rule, self.message, self.is_loss = severity, rule, message, is_loss
        self.path, self.position = path, position


class Log:
    """Collects faults up to the limit, errors before warnings, and counts messages."""

    def __init__(self, limits: Limits = DEFAULT_LIMITS, *, is_trial: bool = False) -> None:
        self.limits = limits
        # A trial only asks whether the input fits, and so ends at the first sign that it does not.
        self.is_trial = is_trial
        self.max_depth = limits.depth
        self.messages_left = limits.messages
        self.faults: list[Fault] = []
        self.losses = 0  # Also those past the limit.
        self.failed = False
        self.truncated = False
        # A text reader replaces this, to turn positions into lines and columns.
        self.place: Callable[[int], dict[str, int]] = lambda position: {"offset": position}

    def error(self, rule: str, path: Path, message: str, position: int | None = None) -> None:
        self.failed = True
        self._add(Fault("error", rule, path, message, position))
        if self.is_trial:
            raise Stop

    def warning(self, rule: str, path: Path, message: str, position: int | None = None) -> None:
        self._add(Fault("warning", rule, path, message, position))

    def loss(self, rule: str, path: Path, message: str, position: int | None = None) -> None:
        """A warning that data was dropped or changed."""
        self.losses += 1
        self._add(Fault("warning", rule, path, message, position, is_loss=True))

    def stop(self, rule: str, path: Path, message: str, position: int | None = None) -> NoReturn:
        self.error(rule, path, message, position)
        raise Stop

    def stop_over_limit(self, path: Path, position: int | None = None) -> NoReturn:
        """For readers and writers that find `messages_left` spent or `max_depth` passed."""
        if self.messages_left < 0:
            message = f"the input holds more than the limit of {self.limits.messages:,} messages"
            self.stop("too-many-messages", path, message, position)
        message = f"messages are nested deeper than the limit of {self.max_depth} levels"
        self.stop("too-deep", path, message, position)

    def findings(self, *, only_losses: bool = False) -> list[Finding]:
        if not self.faults:
            return []
        from tfmodels.model.findings import Finding

        return [
            Finding(
                severity=fault.severity,
                rule=fault.rule,
                path=pointer(fault.path),
                message=fault.message,
                **({} if fault.position is None else self.place(fault.position)),
            )
            for fault in self.faults
            if fault.is_loss or not only_losses
        ]

    def _add(self, fault: Fault) -> None:
        if len(self.faults) == self.limits.findings:
            self.truncated = True
            if fault.severity == "warning":
                return
            spare = [i for i, kept in enumerate(self.faults) if kept.severity == "warning"]
            if not spare:
                raise Stop
            del self.faults[spare[-1]]
        self.faults.append(fault)
