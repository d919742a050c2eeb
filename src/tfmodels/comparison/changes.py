"""One difference."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from tfmodels.diagnostics.paths import Path, pointer

Kind: TypeAlias = Literal["added", "removed", "changed"]


class Change(BaseModel):
    """One difference between an old and a new message, file or folder."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    path: str = Field(
        description="The place, as a JSON Pointer. An item that is matched by name has its name."
    )
    kind: Kind
    breaking: bool = Field(description="Whether a caller of the old model may fail on the new one.")
    summary: str = Field(description="The values in short, for people. The wording may change.")


Changes: TypeAlias = Iterator[Change]


def change(kind: Kind, path: Path, summary: str = "", *, breaking: bool = False) -> Change:
    return Change(path=pointer(path), kind=kind, breaking=breaking, summary=summary)


def changed(path: Path, old: str, new: str, *, breaking: bool = False) -> Change:
    return change("changed", path, f"{old} -> {new}", breaking=breaking)
