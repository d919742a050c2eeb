"""`FeatureSpec`."""

import math
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Domain:
    """The values that a feature may hold. A bound of None is no bound."""

    strings: frozenset[bytes] | None = None
    minimum: float | None = None
    maximum: float | None = None
    allows_nan: bool = True
    allows_infinity: bool = True


@dataclass(frozen=True)
class FeatureSpec:
    """What one feature of an Example must be like.

    Attributes:
        kind: "bytes_list", "float_list" or "int64_list".
        shape: The shape that its values fill, where `()` is one value. None for a variable length.
        required: Whether every Example must have it. A feature with no kind counts as missing.
        min_length: With a variable length, the fewest values.
        max_length: With a variable length, the most values, or None.
        multiple_of: With a variable length, what the number of values must be a multiple of.
        has_steps: Whether it is a feature list of a SequenceExample. The kind, the lengths and
            the domain then hold for each step.
        domain: The values that it may hold, or None for any.
    """

    kind: str
    shape: tuple[int, ...] | None = None
    required: bool = False
    min_length: int = field(default=0, repr=False, kw_only=True)
    max_length: int | None = field(default=None, repr=False, kw_only=True)
    multiple_of: int = field(default=1, repr=False, kw_only=True)
    has_steps: bool = field(default=False, repr=False, kw_only=True)
    domain: Domain | None = field(default=None, repr=False, kw_only=True)

    @property
    def length(self) -> int | None:
        """The number of values that fill the shape, or None for a variable length."""
        return None if self.shape is None else math.prod(self.shape)
