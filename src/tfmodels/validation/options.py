"""`Checks`: the options of the checks, read and verified once, to be used many times."""

from __future__ import annotations

import copy
import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, Unpack, cast

from tfmodels.checks.checker import Checker
from tfmodels.checks.options import OPTIONS, CheckKeywords
from tfmodels.diagnostics.wording import did_you_mean
from tfmodels.model import Message
from tfmodels.model.lookup import as_model
from tfmodels.validation.messages import checked_schema

if TYPE_CHECKING:
    from pydantic import GetCoreSchemaHandler
    from pydantic_core import CoreSchema

__all__ = ["CheckKeywords", "Checks", "checks_for", "takes_check_keywords"]

_Call = TypeVar("_Call", bound=Callable[..., Any])


def takes_check_keywords(call: _Call) -> _Call:
    """Lets `help` and `inspect.signature` show each keyword in place of `**options`."""
    signature = inspect.signature(call)
    *own, _ = signature.parameters.values()
    keywords = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=option.default)
        for name, option in OPTIONS.items()
    ]
    cast(Any, call).__signature__ = signature.replace(parameters=[*own, *keywords])
    return call


class Checks:
    """What messages are checked against. Files are read once, here.

    Give it as `checks=`, or give its keywords to the call itself. As in
    `Annotated[GraphDef, Checks()]`, it runs the checks in pydantic and FastAPI, where each error
    finding is a validation error at its path. Each argument is also an attribute.

    Args:
        ops: The definitions of custom ops, or their file, to be known beside TensorFlow's own.
        disable: The names of rules to switch off. An error in reading cannot be.
        target: The TensorFlow release to judge by, such as "2.13".
        kernels: The kernels of the runtime, or their file. Every node needs one that fits it.
        untrusted: Whether a node that touches files or the network, or runs Python, is an error.
        model: The SavedModel, or its path, that is to answer a request or to parse Examples.
        allow_ops: The ops that `untrusted` lets pass.
        features: A TFX Schema, or its file, that Examples must fit.
        mounts: For a Serving config: the folder from which to read each base path's models, as
            in `{"/models": "export"}`.

    Raises:
        ValueError: If a rule or the target is unknown.
        DecodeError: If a path is that of another kind of file.
        OSError: If a path cannot be read.
        TypeError: If an argument is of the wrong type.
    """

    # False only inside a call that was given `checks=False`.
    _is_on = True

    @takes_check_keywords
    def __init__(self, **options: Unpack[CheckKeywords]) -> None:
        self._options = _prepared("Checks", {}, options)

    def __getattr__(self, name: str) -> Any:
        if name not in OPTIONS:
            raise AttributeError(f"'Checks' object has no attribute {name!r}")
        return self._options.get(name, OPTIONS[name].default)

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_"):
            raise AttributeError("Checks cannot be changed; make another")
        super().__setattr__(name, value)

    def __bool__(self) -> bool:
        return self._is_on

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Checks) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(frozenset(self._options))

    def __repr__(self) -> str:
        return f"Checks({', '.join(f'{key}={each!r}' for key, each in self._options.items())})"

    def __get_pydantic_core_schema__(self, type: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        if self.mounts:
            raise TypeError("mounts need validate or check; pydantic does not read folders")
        return checked_schema(handler(type), self._options)


def checks_for(call: str, checks: bool | Checks, options: CheckKeywords) -> Checks:
    """A public call's `checks=` and its other keywords as one. The result is false if they are off.

    Args:
        call: The name that the user called, for the error about a misspelt keyword.
    """
    result = copy.copy(checks) if isinstance(checks, Checks) else Checks()
    if options:
        result._options = _prepared(call, result._options, options)
    if not checks:
        result._is_on = False
        if voided := [name for name in result._options if OPTIONS[name].adds_a_check]:
            raise ValueError(f"the checks are switched off, which would skip {', '.join(voided)}")
    return result


def _prepared(call: str, before: CheckKeywords, given: CheckKeywords) -> CheckKeywords:
    """Only the options that are set, each in the form that the checks take."""
    options: Any = dict(before)
    for name in given.keys() - OPTIONS.keys():
        hint = did_you_mean(name, list(OPTIONS))
        raise TypeError(f"{call}() got an unexpected keyword argument {name!r}{hint}")
    for name, value in given.items():
        options[name] = value if value is None or name not in _PREPARE else _PREPARE[name](value)
        if options[name] is None or options[name] == OPTIONS[name].default:
            del options[name]
    if options:
        Checker(**options)  # It refuses an unknown rule or target, and messages of another type.
    return cast(CheckKeywords, options)


def _names(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _messages(type: str, given: object) -> object:
    if isinstance(given, str | os.PathLike):
        from tfmodels.io.loading import load

        return load(given, type)
    if isinstance(given, Iterable) and not isinstance(given, Message):
        return tuple(_ours(each) for each in given)
    return _ours(given)


def _ours(given: object) -> object:
    return as_model(given) if hasattr(given, "DESCRIPTOR") else given


def _model(given: Any) -> object:
    from tfmodels.contracts.served import served_model

    return served_model(given, with_samples=False)


def _mounts(given: object) -> object:
    if not isinstance(given, Mapping) or not all(isinstance(base, str) for base in given):
        raise TypeError('mounts must map base paths to folders, as in {"/models": "export"}')
    return {base: os.fspath(folder) for base, folder in given.items()} or None


_PREPARE: dict[str, Callable[[Any], object]] = {
    "ops": partial(_messages, "tensorflow.OpList"),
    "disable": _names,
    "kernels": partial(_messages, "tensorflow.KernelList"),
    "model": _model,
    "allow_ops": _names,
    "features": partial(_messages, "tensorflow.metadata.v0.Schema"),
    "mounts": _mounts,
}
