"""The choices in writing a message."""

import dataclasses
import functools

from tfmodels.codec import Naming
from tfmodels.descriptors.registry import Registry


@dataclasses.dataclass(frozen=True, kw_only=True)
class Style:
    """The options of `dumps`. Each format takes those that concern it."""

    indent: int | None = None
    proto_names: bool = False
    defaults: bool = False
    show_unknown: bool = False
    registry: Registry | None = None

    @functools.cached_property
    def naming(self) -> Naming:
        return Naming.PROTO if self.proto_names else Naming.JSON

    @functools.cached_property
    def on_one_line(self) -> "Style":
        return dataclasses.replace(self, indent=None)


PLAIN = Style()
