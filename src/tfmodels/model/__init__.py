"""The run time of the generated classes. Internal: the public names are in `tfmodels`."""

from tfmodels.model.enums import Enum
from tfmodels.model.fields import field
from tfmodels.model.message import Message
from tfmodels.model.well_known import AnyBase, DurationBase, TimestampBase

__all__ = ["AnyBase", "DurationBase", "Enum", "Message", "TimestampBase", "field"]
