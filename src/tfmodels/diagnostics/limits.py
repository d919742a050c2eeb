"""How much one input may hold."""

import sys
from dataclasses import dataclass

MAX_DEPTH = 100
MAX_MESSAGE_BYTES = 2**31 - 1
TOO_LARGE = "a protobuf message cannot be larger than 2 GiB"


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Bounds on one input.

    Attributes:
        messages: Messages in all, the outermost included. Unbounded unless set.
        record_bytes: Bytes of all records of a record file, unpacked. Unbounded unless set.
        depth: Levels below the outermost message, map entries counted. At most 100.
        findings: Findings in one report.
        archive_members: Members of an archive.
        archive_bytes: Bytes of all those members, unpacked. `record_bytes` bounds them too.
    """

    messages: int = sys.maxsize
    record_bytes: int = sys.maxsize
    depth: int = MAX_DEPTH
    findings: int = 1000
    archive_members: int = 10_000
    archive_bytes: int = 64 << 30

    def __post_init__(self) -> None:
        if min(vars(self).values()) < 1 or self.depth > MAX_DEPTH:
            raise ValueError(f"limits must be positive, and depth at most {MAX_DEPTH}")


DEFAULT_LIMITS = Limits()
