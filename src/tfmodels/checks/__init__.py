"""Checks of meaning: what TensorFlow refuses or quietly changes in a well-formed message."""

from tfmodels.checks.checker import Checker, check

__all__ = ["Checker", "check"]
