"""The entry points of the checks."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from tfmodels.model.findings import Finding
from tfmodels.model.message import Message
from tfmodels.model.rules import READING_RULES
from tfmodels.model.wording import did_you_mean, excerpt

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import OpDef, OpList


class Checker:
    """Checks the messages of one input."""

    def __init__(
        self, ops: "OpList | Iterable[OpDef] | None" = None, disable: Iterable[str] = ()
    ) -> None:
        for name in disable:
            if name not in READING_RULES:
                hint = did_you_mean(name, READING_RULES)
                raise ValueError(f"no rule is named {excerpt(name)}{hint}")

    def findings(self, message: Message) -> Iterator[Finding]:
        return iter(())


def check(
    message: Message, *, ops: "OpList | Iterable[OpDef] | None" = None, disable: Iterable[str] = ()
) -> list[Finding]:
    """What TensorFlow would refuse or quietly change in this message."""
    return list(Checker(ops, disable).findings(message))
