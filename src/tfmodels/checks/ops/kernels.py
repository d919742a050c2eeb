"""Matching a node to a list of kernels, as TensorFlow does before it runs the node."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from tfmodels.checks.faults import Fault, error, listing, warning
from tfmodels.checks.ops.releases import Release
from tfmodels.checks.ops.signatures import Signature
from tfmodels.checks.ops.table import OpTable
from tfmodels.checks.values.attrs import item_text, kinds_in
from tfmodels.checks.values.device_names import device_type
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import excerpt

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import AttrValue, KernelDef, KernelDefAttrConstraint

# The members of a list that a constraint can use. TensorFlow passes over the others.
CONSTRAINT_FIELDS = ("type", "s", "i", "b")
# A kernel for this device type serves every device.
_ANY_DEVICE = "DEFAULT"
_LABEL = "_kernel"
_MOST_LISTED = 6
_MOST_HINTS = 100
# TensorFlow replaces these with other ops before it looks for kernels.
_REWRITTEN = ("AccumulateNV2", "XlaClusterOutput")


class _Constraint(NamedTuple):
    """`field` is None for a malformed constraint, which no node meets."""

    attr: str
    field: str | None
    allowed: Collection[object]

    def is_met(self, value: AttrValue | None, signature: Signature | None) -> bool:
        if value is None:
            # Another rule reports a missing attr, and an unknown op may have a default for it.
            return signature is None or self.attr in signature.required
        if self.field is None:
            return False
        if self.field == "type" and value.type in self.allowed:
            return True
        if self.field == "type" and kinds_in(value) in ([], ["list"], ["list.type"]):
            return all(dtype in self.allowed for dtype in getattr(value.list, "type", ()))
        return value.placeholder is not None or getattr(value, self.field) in self.allowed


class _Kernel(NamedTuple):
    device: str
    label: bytes
    constraints: list[_Constraint]


class KernelTable:
    """The kernels of one build of TensorFlow, by op."""

    def __init__(self, kernels: Iterable[KernelDef]) -> None:
        self._definitions: dict[str, list[KernelDef]] = defaultdict(list)
        for kernel in kernels:
            self._definitions[kernel.op].append(kernel)
        self._kernels: dict[str, list[_Kernel]] = {}

    def fault(
        self,
        op: str,
        attrs: Mapping[str, AttrValue],
        device: str,
        signature: Signature | None,
        path: Path,
    ) -> Fault | None:
        """The error for a use of an op that no kernel fits."""
        if op not in self._definitions:
            return error("no-kernel", path, f"no kernel is registered for {excerpt(op)}")
        if op not in self._kernels:
            self._kernels[op] = [_prepared(kernel) for kernel in self._definitions[op]]
        kernels = self._kernels[op]
        values = {**signature.defaults, **attrs} if signature else attrs
        wanted = device_type(device)
        label = getattr(attrs.get(_LABEL), "s", None) or b""
        for kernel in kernels:
            if (
                kernel.label == label
                and (not wanted or kernel.device in (wanted, _ANY_DEVICE))
                and all(one.is_met(values.get(one.attr), signature) for one in kernel.constraints)
            ):
                return None
        needs = _needs_text(kernels, values, wanted, label)
        problem = f"no kernel of {excerpt(op)} fits {needs}"
        return error("no-kernel", path, f"{problem}; registered: {_kernels_text(kernels, wanted)}")


class CpuKernels:
    """The kernels of a release's CPU build, which ship with the package."""

    def __init__(self, release: Release, ops: OpTable) -> None:
        self._release = release
        self._ops = ops
        self._by_op: dict[str, tuple[Signature, list[_Kernel]] | None] = {}
        self._hints: dict[str, str] = {}

    def lack(self, op: str, attrs: Mapping[str, AttrValue]) -> bool:
        """Whether a use of one of the release's own ops has no kernel."""
        if op not in self._by_op:
            if op not in self._release.encoded_ops:
                return False
            self._by_op[op] = self._look_up(op)
        if (found := self._by_op[op]) is None:
            return False
        signature, kernels = found
        for kernel in kernels:
            for one in kernel.constraints:
                value = attrs.get(one.attr) or signature.defaults.get(one.attr)
                if not one.is_met(value, signature):
                    break
            else:
                return False
        return _LABEL not in attrs

    def fault(self, op: str, attrs: Mapping[str, AttrValue], path: Path) -> Fault | None:
        """The warning for such a use. Another build, or a GPU, may have a kernel."""
        if not self.lack(op, attrs) or (found := self._by_op[op]) is None:
            return None
        signature, kernels = found
        problem = f"the CPU build of {self._release} has no kernel for {excerpt(op)}"
        if kernels:
            problem += f" with {_needs_text(kernels, {**signature.defaults, **attrs}, '', b'')}"
        problem += ", so it runs only on a server whose build and devices have one"

        def has_kernel(release: Release) -> bool:
            others = CpuKernels(release, OpTable((), release))
            return op in release.encoded_ops and not others.lack(op, attrs)

        if problem not in self._hints and len(self._hints) < _MOST_HINTS:
            self._hints[problem] = self._release.hint(has_kernel, "it on a CPU")
        return warning("no-kernel", path, problem)._replace(hint=self._hints.get(problem, ""))

    def _look_up(self, op: str) -> tuple[Signature, list[_Kernel]] | None:
        """None for an op that every node can run."""
        signature, stored = self._ops.find(op), self._release.cpu_kernels.get(op, [])
        if signature is None or {} in stored or op in _REWRITTEN or op in self._ops.custom:
            return None
        return signature, [_restored(kernel, signature) for kernel in stored]


def constraint_field(constraint: KernelDefAttrConstraint) -> str | None:
    """The list that holds a constraint's values; None unless exactly one does."""
    listed = constraint.allowed_values.list if constraint.allowed_values else None
    fields = [field for field in CONSTRAINT_FIELDS if getattr(listed, field, None)]
    return fields[0] if len(fields) == 1 else None


def _prepared(kernel: KernelDef) -> _Kernel:
    constraints = []
    for constraint in kernel.constraint:
        field = constraint_field(constraint)
        values = constraint.allowed_values
        allowed = dict.fromkeys(getattr(values.list, field)) if values and field else {}
        constraints.append(_Constraint(constraint.name, field, allowed))
    return _Kernel(kernel.device_type, kernel.label.encode(), constraints)


def _restored(stored: dict[str, list[int | str]], signature: Signature) -> _Kernel:
    constraints = []
    for attr, values in stored.items():
        field = signature.attrs[attr].field if attr in signature.attrs else None
        allowed = {value.encode() if isinstance(value, str) else value for value in values}
        constraints.append(_Constraint(attr, field, allowed))
    return _Kernel("CPU", b"", constraints)


def _needs_text(
    kernels: list[_Kernel], values: Mapping[str, AttrValue], device: str, label: bytes
) -> str:
    """What the node asks for, as far as the op's kernels care."""
    fields = {one.attr: one.field for kernel in kernels for one in kernel.constraints}
    needs = [f"the device type {excerpt(device)}"] if device else []
    needs += [f"the label {item_text('s', label)}"] if label else []
    for attr, field in fields.items():
        if field and (value := values.get(attr)):
            items = getattr(value.list, field) if value.list else [getattr(value, field)]
            needs.append(_values_text(attr, field, items))
        elif field:
            needs.append(f"a node without the attr {excerpt(attr)}")
    return listing(needs, len(needs)) or "a node without a label"


def _kernels_text(kernels: list[_Kernel], first_device: str) -> str:
    """One entry for the kernels that differ only in the values of their last constraint."""
    merged: dict[tuple[str, str, str | None], dict[object, None]] = {}
    for kernel in sorted(kernels, key=lambda kernel: kernel.device != first_device):
        *others, last = kernel.constraints or [_Constraint("", None, ())]
        words = [excerpt(kernel.device)]
        words += [f"label {item_text('s', kernel.label)}"] if kernel.label else []
        words += [_values_text(*constraint) for constraint in others[:_MOST_LISTED]]
        key = (" ".join(words), last.attr, last.field)
        merged.setdefault(key, {}).update(dict.fromkeys(last.allowed))
    entries = (
        f"{start} {_values_text(attr, field, allowed)}" if attr else start
        for (start, attr, field), allowed in merged.items()
    )
    return listing(entries, len(merged), _MOST_LISTED)


def _values_text(attr: str, field: str | None, items: Collection[object]) -> str:
    shown = listing((item_text(field, item) for item in items), len(items), 12)
    return f"{excerpt(attr)[1:-1]}={shown if len(items) == 1 else f'[{shown}]'}"
