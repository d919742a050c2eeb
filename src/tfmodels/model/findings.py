"""What we say about an input: findings and reports."""

from typing import Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

Severity: TypeAlias = Literal["error", "warning"]


def _optional(description: str) -> Any:
    return Field(default=None, description=description, exclude_if=lambda value: value is None)


class Finding(BaseModel):
    """One fault or doubt, and where it is."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    severity: Severity = Field(description="An error makes the input invalid; a warning does not.")
    rule: str = Field(description="The stable name of the rule.")
    path: str = Field(description="A JSON Pointer to the place; empty for the whole input.")
    message: str = Field(description="What is wrong, for people. The wording may change.")
    line: int | None = _optional("The line in text input, from 1.")
    column: int | None = _optional("The character in that line, from 1.")
    offset: int | None = _optional("The byte in binary input, from 0.")
    record: int | None = _optional("The record in a record file, from 0.")

    def __str__(self) -> str:
        places = [
            f"{label} {value}"
            for label, value in (
                ("record", self.record),
                ("line", self.line),
                ("column", self.column),
                ("byte", self.offset),
            )
            if value is not None
        ]
        if self.path:
            places.append(self.path if self.path.isprintable() else repr(self.path))
        place = f"{', '.join(places)}: " if places else ""
        return f"{place}{self.severity}: {self.message} [{self.rule}]"


class Report(BaseModel):
    """The verdict on one input."""

    model_config = ConfigDict(defer_build=True)

    valid: bool = Field(description="Whether the input is free of errors.")
    type: str | None = Field(description="The full name of the type, if one was given or found.")
    format: str | None = Field(description="The format read, if one was given or recognised.")
    truncated: bool = Field(description="Whether there were more findings than a report holds.")
    findings: list[Finding]
