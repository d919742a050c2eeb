"""Rules for FunctionDef and FunctionDefLibrary."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from tfmodels.checks.faults import Fault, Faults, choices, error, tolerated, warning
from tfmodels.checks.ops.context import Context, Scope
from tfmodels.checks.ops.signatures import UNKNOWN, Arg, Signature
from tfmodels.checks.ops.uses import fits
from tfmodels.checks.rules.graphs.bodies import Body, Source, port_number
from tfmodels.checks.rules.op_defs import function_signature_faults
from tfmodels.checks.rules.unsafe.nodes import unsafe_in_function, unsafe_in_library
from tfmodels.checks.values.dtypes import dtype_name, without_ref
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import count, excerpt

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import FunctionDef, FunctionDefLibrary, OpDef


class _Function(Body):
    """Inputs are `arg` or `node:output`, with `:index` to pick one tensor of a list."""

    place = "function"

    def __init__(self, function: FunctionDef, signature: OpDef, path: Path, outer: Scope) -> None:
        own = Signature(signature)
        scope = replace(outer, is_imported=False, is_internal=True, placeholders=own.attrs)
        super().__init__(function.node_def, (path, "nodeDef"), scope)
        self._function = function
        self._root = path
        self._inputs, self._outputs = own.generic
        self._names = [*self._inputs.by_name, *(node.name for node in self.nodes)]
        # Arguments become nodes, so they take up names.
        self.numbers.update(dict.fromkeys(self._inputs.by_name))

    def all_faults(self) -> Faults:
        yield from self.faults()
        yield from self._return_faults()
        for name, node in self._function.control_ret.items():
            if node not in self.numbers and self.is_first_miss(node):
                hint = self.scope.context.hints.did_you_mean(node, self.numbers)
                problem = f"control_ret names {excerpt(node)}, which is not in the function{hint}"
                yield warning("function-control-return", (self._root, "controlRet", name), problem)

    def source(self, name: str, path: Path) -> Source:
        head, *rest = name.split(":", 3)
        arg = self._inputs.by_name.get(head)
        if arg and len(rest) < 2:
            return self._pick(arg, None, rest, name, path)
        if arg:
            problem = f"{excerpt(head)} is an argument, so it has no outputs; use its name alone"
            return Source(fault=error("invalid-input", path, problem))
        if head and head not in self.numbers:
            fault = self.missing(head, path, self._names)
            return Source(length=None if len(rest) == 1 else 1, fault=fault)
        producer = self.numbers.get(head)
        outputs = self.outputs_of(producer)
        if not head or len(rest) not in (1, 2) or port_number(rest[0]) is not None:
            output = outputs.args[0].name[:80] if outputs and outputs.args else "output"
            example = excerpt(f"{head[:80] or 'node'}:{output}:0")
            problem = (
                f"{excerpt(name)} must be an argument or, in a function, of the form {example}"
            )
            return Source(producer, fault=error("invalid-input", path, problem))
        if outputs is None:
            return Source(producer, 1 if len(rest) == 2 else None)
        if rest[0] not in outputs.by_name:
            problem = f"{excerpt(head)} has no output {excerpt(rest[0])}; "
            problem += f"it has {choices(outputs.by_name)}"
            return Source(producer, None, fault=self.missing_output(head, path, problem))
        return self._pick(outputs.by_name[rest[0]], producer, rest[1:], name, path)

    def _pick(
        self, arg: Arg, producer: int | None, index: list[str], name: str, path: Path
    ) -> Source:
        """All tensors of an argument or output, or the one at the index if there is one."""
        if not index:
            return Source(producer, arg.length, arg.dtype(0) if arg.length == 1 else UNKNOWN)
        number = port_number(index[0])
        if number is None or str(number) != index[0]:
            problem = f"{excerpt(name)} must end in an index such as 0, with no leading zeros"
            return Source(producer, fault=error("invalid-input", path, problem))
        if arg.length is not None and number >= arg.length:
            problem = f"{excerpt(name)} does not exist: {excerpt(arg.name)} has "
            problem += f"{count(arg.length, 'tensor')}, counted from 0"
            return Source(
                producer, fault=self.missing_output(name.partition(":")[0], path, problem)
            )
        return Source(producer, 1, arg.dtype(number))

    def _return_faults(self) -> Faults:
        returns = self._function.ret
        for index, output in enumerate(self._outputs.args):
            if output.name not in returns:
                problem = f"ret has no entry for the output {excerpt(output.name)}"
                yield error(
                    "function-return", (self._root, "signature", "outputArg", index), problem
                )
                continue
            name, path = returns[output.name], (self._root, "ret", output.name)
            source = self.source(name, path)
            if source.fault:
                yield source.fault
            elif output.length == 1 and (problem := self._misfit(source, output)):
                problem = f"{excerpt(name)} {problem} for the output {excerpt(output.name)}"
                yield error("function-return", path, problem)
        if self._outputs.by_name.keys() <= returns.keys():
            for name in returns:
                if name not in self._outputs.by_name:
                    problem = f"the signature has no output {excerpt(name)}; the entry is ignored"
                    yield warning("function-return", (self._root, "ret", name), problem)

    def _misfit(self, source: Source, output: Arg) -> str:
        if source.length not in (1, None):
            return f"is a list of {source.length:,}, but one tensor is declared"
        wanted = without_ref(output.dtype(0))
        if fits(source.dtype, wanted) or source.producer in self._mismatches:
            return ""
        return f"is {dtype_name(source.dtype)}, but {dtype_name(wanted)} is declared"


class Library:
    """A library, whose functions become known to `scope` at once."""

    def __init__(self, library: FunctionDefLibrary | None, path: Path, scope: Scope) -> None:
        self._functions = library.function if library else []
        self._gradients = library.gradient if library else []
        self._path = path
        self._scope = scope
        scope.gradients.update((one.function_name, one.gradient_func) for one in self._gradients)
        self._numbers: dict[str, int] = {}
        for number, function in enumerate(self._functions):
            if function.signature and function.signature.name not in self._numbers:
                self._numbers[function.signature.name] = number
                scope.functions[function.signature.name] = Signature(function.signature)

    def faults(self, exported: Iterable[str] = (), *, all_are_imported: bool = False) -> Faults:
        """The faults of all functions. Those of one that nothing calls are only warnings.

        Args:
            exported: The functions that can be called from outside.
            all_are_imported: Whether a loader imports every function. One that nothing calls
                must then be sound, but still needs no kernels.
        """
        yield from self._name_faults()
        yield from self._gradient_faults()
        unchecked = dict(self._numbers)
        calls = self._scope.calls
        calls += exported
        for name in calls:  # It grows as the bodies are checked.
            if name in unchecked:
                yield from self._body_faults(unchecked.pop(name))
        for number in unchecked.values():
            for fault in self._body_faults(number):
                is_fatal = all_are_imported and fault.rule != "no-kernel"
                yield fault if is_fatal else tolerated(fault, "never called")

    def _body_faults(self, number: int) -> Faults:
        path = (self._path, "function", number)
        return function_faults(self._functions[number], path, self._scope)

    def _name_faults(self) -> Faults:
        for number, function in enumerate(self._functions):
            if function.signature is None:
                continue
            name = function.signature.name
            place = (self._path, "function", number)
            first = self._functions[self._numbers[name]]
            if first is function:
                if fault := shadowing_fault(function, place, self._scope.context):
                    yield fault
            elif definitions_differ(first, function) and self._scope.is_new("definition", name):
                problem = f"two different functions are named {excerpt(name)}; rename one"
                yield error("duplicate-function", (place, "signature", "name"), problem)

    def _gradient_faults(self) -> Faults:
        for index, gradient in enumerate(self._gradients):
            names = {"functionName": gradient.function_name, "gradientFunc": gradient.gradient_func}
            for field, name in names.items():
                if self._scope.is_complete and name not in self._numbers:
                    hint = self._scope.context.hints.did_you_mean(name, self._numbers)
                    problem = f"the library has no function {excerpt(name)}{hint}"
                    yield error("unknown-function", (self._path, "gradient", index, field), problem)


def shadowing_fault(function: FunctionDef, path: Path, context: Context) -> Fault | None:
    """The fault of a function that no library takes, since an op has its name."""
    name = function.signature.name if function.signature else ""
    if name not in context.release.encoded_ops:
        return None
    problem = f"the function {excerpt(name)} has the name of an op; rename it"
    return error("function-shadows-op", (path, "signature", "name"), problem)


def definitions_differ(one: FunctionDef, other: FunctionDef) -> bool:
    """Whether two definitions differ in more than the order of their nodes and debug info."""
    if (one.signature, one.ret, one.control_ret, one.attr) != (
        other.signature,
        other.ret,
        other.control_ret,
        other.attr,
    ) or len(one.node_def) != len(other.node_def):
        return True
    ours, theirs = (
        {node.name: (node.op, node.input, node.device, node.attr) for node in function.node_def}
        for function in (one, other)
    )
    return ours != theirs


def function_faults(function: FunctionDef, path: Path, scope: Scope) -> Faults:
    """The faults of a function's signature and body."""
    signature = function.signature
    if signature is None or not signature.name:
        yield error("invalid-op-name", path, "a function needs a signature with a name")
        return
    subject = f"function {excerpt(signature.name)}"
    for fault in function_signature_faults(signature, (path, "signature"), scope.context):
        yield fault.about(subject)
    for fault in _Function(function, signature, path, scope).all_faults():
        yield fault.about(subject)


def lone_function_faults(function: FunctionDef, path: Path, context: Context) -> Faults:
    """For a function whose library is not at hand."""
    yield from function_faults(function, path, Scope(context))
    yield from unsafe_in_function(function, path, context)


def lone_library_faults(library: FunctionDefLibrary, path: Path, context: Context) -> Faults:
    """For a library whose graph is not at hand, so that any function may be called."""
    scope = Scope(context)
    yield from Library(library, path, scope).faults(exported=scope.functions)
    yield from unsafe_in_library(library, path, context)
