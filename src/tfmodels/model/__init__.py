"""The run time of the generated classes. Internal: the public names are in `tfmodels`."""

from typing import TYPE_CHECKING

from tfmodels._lazy import lazy_exports
from tfmodels.model.enums import Enum
from tfmodels.model.fields import field
from tfmodels.model.message import Message

if TYPE_CHECKING:
    from tfmodels.model.well_known import AnyBase, DurationBase, TimestampBase
else:
    _BASES = dict.fromkeys(("AnyBase", "DurationBase", "TimestampBase"), ".well_known")
    __getattr__, __dir__ = lazy_exports(globals(), _BASES)

__all__ = ["AnyBase", "DurationBase", "Enum", "Message", "TimestampBase", "field"]
