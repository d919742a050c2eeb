"""Checking messages that have been read, by the rules for one message and against a model."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, cast

from pydantic_core import (
    CoreSchema,
    InitErrorDetails,
    PydanticCustomError,
    ValidationError,
    core_schema,
)

from tfmodels.checks.checker import Checker, finding_of
from tfmodels.checks.options import CheckKeywords
from tfmodels.descriptors.registry import Registry
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.limits import DEFAULT_LIMITS, Limits
from tfmodels.diagnostics.paths import split_pointer
from tfmodels.model import Message
from tfmodels.validation.examples import ExampleChecker


class MessageChecker:
    """Checks the messages of one input, with the options that `Checks` has prepared."""

    def __init__(
        self,
        options: CheckKeywords,
        registry: Registry | None = None,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        self._checker = Checker(registry=registry, **options)
        self.disabled = self._checker.disabled
        self._requests = None
        if (model := options.get("model")) is not None:
            from tfmodels.contracts.requests import RequestJudge

            self._requests = RequestJudge(cast(Any, model), limits)
        self._examples = ExampleChecker(options)

    @property
    def unchecked(self) -> list[str]:
        """What the findings so far do not cover."""
        return list(self._requests.unchecked) if self._requests else []

    def findings(self, message: Message) -> Iterator[Finding]:
        own = self._checker.findings(message)
        if self._requests is None and not self._examples.expectations:
            return own
        requests = self._requests.faults(message) if self._requests else ()
        faults = chain(requests, self._examples.faults(message))
        return chain(own, (finding_of(it) for it in faults if it.rule not in self.disabled))


def checked_schema(schema: CoreSchema, options: CheckKeywords) -> CoreSchema:
    """pydantic's schema, followed by the checks."""

    def checked(value: Any) -> Any:
        errors = _errors(value, (), MessageChecker(options))
        if kept := [
            error for error, _ in zip(errors, range(DEFAULT_LIMITS.findings), strict=False)
        ]:
            raise ValidationError.from_exception_data(type(value).__name__, kept)
        return value

    return core_schema.no_info_after_validator_function(checked, schema)


def _errors(
    value: Any, place: tuple[str | int, ...], checker: MessageChecker
) -> Iterator[InitErrorDetails]:
    if isinstance(value, Message):
        for finding in checker.findings(value):
            if finding.severity == "error":
                path = [
                    int(key) if key.isascii() and key.isdigit() else key
                    for key in split_pointer(finding.path)
                ]
                error = PydanticCustomError(cast(Any, finding.rule), cast(Any, finding.message))
                yield {"type": error, "loc": (*place, *path), "input": None}
    elif isinstance(value, list | tuple | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _errors(item, (*place, key), checker)
    elif value is not None:
        raise TypeError(f"Checks applies to tfmodels messages, not to {type(value).__name__}")
