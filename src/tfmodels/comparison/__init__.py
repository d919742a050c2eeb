"""`diff`: what changed between two messages, files or folders."""

from tfmodels.comparison.changes import Change
from tfmodels.comparison.sides import diff

__all__ = ["Change", "diff"]
