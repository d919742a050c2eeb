"""`check`, and the options that say what a message is checked against."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, cast

from tfmodels.checks import Checker
from tfmodels.checks.checker import finding_of
from tfmodels.codec import Pause
from tfmodels.descriptors.registry import Registry
from tfmodels.diagnostics.findings import Finding
from tfmodels.model import Message
from tfmodels.model.lookup import as_model

if TYPE_CHECKING:
    from typing import TypeAlias

    from tfmodels.io.loading import PathLike
    from tfmodels.proto.tensorflow import (
        KernelDef,
        KernelList,
        MetaGraphDef,
        OpDef,
        OpList,
        SavedModel,
    )

    Ops: TypeAlias = PathLike | OpList | Iterable[OpDef] | None
    Kernels: TypeAlias = PathLike | KernelList | Iterable[KernelDef] | None
    ServedModel: TypeAlias = PathLike | SavedModel | MetaGraphDef | None


@dataclass(frozen=True, kw_only=True)
class CheckOptions:
    """The keywords of `validate`, in a form that can be used many times and pickled."""

    checks: bool = True
    ops: Ops = None
    disable: Iterable[str] = ()
    target: str | None = None
    kernels: Kernels = None
    untrusted: bool = False
    model: ServedModel = None

    def __post_init__(self) -> None:
        if not self.checks and (
            self.untrusted
            or any(each is not None for each in (self.target, self.kernels, self.model))
        ):
            raise ValueError(
                "target, kernels, untrusted and model are checks, which are switched off"
            )
        if not isinstance(self.disable, str):
            object.__setattr__(self, "disable", tuple(self.disable))
        for name, list_type in (("ops", "tensorflow.OpList"), ("kernels", "tensorflow.KernelList")):
            if (given := getattr(self, name)) is not None:
                object.__setattr__(self, name, _definitions(given, list_type))
        if self.model is not None:
            from tfmodels.savedmodel.requests import served_graph

            object.__setattr__(self, "model", served_graph(self.model))


def _definitions(given: object, list_type: str) -> object:
    """`ops` or `kernels` as our own messages. `Checker` refuses those of another type."""
    if isinstance(given, str | os.PathLike):
        from tfmodels.io.loading import load

        return load(given, list_type)
    if isinstance(given, Iterable) and not isinstance(given, Message):
        return tuple(_ours(each) for each in given)
    return _ours(given)


def _ours(given: object) -> object:
    return as_model(given) if hasattr(given, "DESCRIPTOR") else given


class MessageChecker:
    """Checks the messages of one input. Raises `ValueError` for an unknown rule or target."""

    def __init__(self, options: CheckOptions, registry: Registry | None = None) -> None:
        self._checker = Checker(
            cast("OpList | None", options.ops),
            options.disable,
            target=options.target,
            kernels=cast("KernelList | None", options.kernels),
            untrusted=options.untrusted,
            registry=registry,
        )
        self.disabled = self._checker.disabled
        self._model = cast("MetaGraphDef | None", options.model)

    def findings(self, message: Message) -> Iterator[Finding]:
        own = self._checker.findings(message)
        return chain(own, self._against(self._model, message)) if self._model else own

    def _against(self, model: MetaGraphDef, message: Message) -> Iterator[Finding]:
        from tfmodels.savedmodel.requests import request_faults

        faults = request_faults(message, model.signature_def)
        return (finding_of(fault) for fault in faults if fault.rule not in self.disabled)


def check(
    message: Message,
    *,
    ops: Ops = None,
    disable: Iterable[str] = (),
    target: str | None = None,
    kernels: Kernels = None,
    untrusted: bool = False,
    model: ServedModel = None,
    registry: Registry | None = None,
) -> list[Finding]:
    """What TensorFlow would refuse (errors) or quietly tolerate (warnings) in a message.

    Args:
        message: Any message, ours or Google's. Each rule applies wherever its type occurs inside.
        ops: The definitions of custom ops, or their file, to be known beside TensorFlow's own.
        disable: The names of rules to switch off.
        target: The TensorFlow release to judge by, such as "2.13".
        kernels: The kernels of the runtime, or their file. Every node needs one that fits it.
        untrusted: Whether a node that touches files or the network, or runs Python, is an error.
        model: The SavedModel, or its folder, that is to answer the message if that is one of
            Serving's requests or logs.
        registry: Where to find the type of each `Any`, if not in the message's own.

    Returns:
        All findings, in the order of the message.

    Raises:
        ValueError: If a rule or the target is unknown.
        DecodeError: If `ops`, `kernels` or `model` is the path of another kind of file.
        OSError: If such a path cannot be read.
        TypeError: If an argument is no message of the type that it should be.
    """
    options = CheckOptions(
        ops=ops, disable=disable, target=target, kernels=kernels, untrusted=untrusted, model=model
    )
    findings = MessageChecker(options, registry).findings(as_model(message, registry))
    with Pause():
        return list(findings)
