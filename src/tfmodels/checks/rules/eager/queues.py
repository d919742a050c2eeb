"""Rules for queue items. What an earlier request left on the worker is not known."""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING

from tfmodels.checks.faults import Fault, Faults, error, warning
from tfmodels.checks.ops.context import Context, Scope
from tfmodels.checks.ops.signatures import UNKNOWN, Arg, Ports, Signature
from tfmodels.checks.ops.uses import unknown_op
from tfmodels.checks.rules.eager.operations import Call, flag_faults
from tfmodels.checks.rules.graphs.functions import (
    Library,
    definitions_differ,
    function_faults,
    shadowing_fault,
)
from tfmodels.checks.rules.unsafe.nodes import unsafe_in_function, unsafe_in_library, unsafe_in_use
from tfmodels.checks.values.attrs import undeclared_faults
from tfmodels.checks.values.device_names import device_fault, device_type, full_name_fault
from tfmodels.checks.values.dtypes import DTYPES, dtype_name
from tfmodels.checks.values.shapes import shape_faults
from tfmodels.checks.values.tensors import tensor_faults
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import count, excerpt

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import FunctionDef, TensorProto
    from tfmodels.proto.tensorflow.eager import (
        EnqueueRequest,
        Operation,
        QueueItem,
        RegisterFunctionOp,
        RemoteTensorHandle,
        SendPackedHandleOp,
        SendTensorOp,
    )

# The releases whose workers read `Operation.inputs`. Later ones read only `op_inputs`.
_READ_RETIRED_INPUTS = ("1.15", "2.0", "2.1", "2.2")
_NO_ID = -1


class Worker:
    """The functions and tensors that the items of one request have left on a worker so far."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._functions: dict[str, tuple[FunctionDef, Signature]] = {}
        # By operation id; None where the outputs are not known.
        self._outputs: dict[int, Ports | None] = {}
        self._released: dict[int, set[int]] = {}

    def request_faults(self, request: EnqueueRequest, path: Path) -> Faults:
        """The faults of each item, given those before it."""
        for index, item in enumerate(request.queue):
            yield from self.item_faults(item, (path, "queue", index))

    def item_faults(self, item: QueueItem, path: Path) -> Faults:
        """The faults of the member that is set."""
        if item.operation:
            yield from self.operation_faults(item.operation, (path, "operation"))
        elif item.send_tensor:
            yield from self.send_faults(item.send_tensor, (path, "sendTensor"))
        elif item.send_packed_handle:
            yield from self.packed_faults(item.send_packed_handle, (path, "sendPackedHandle"))
        elif item.register_function:
            yield from self.registration_faults(item.register_function, (path, "registerFunction"))
        elif item.remove_function:
            self._functions.pop(item.remove_function.function_name, None)
        elif handle := item.handle_to_decref:
            yield from self._read(handle, (path, "handleToDecref"))
            if handle.op_id in self._outputs:
                self._released.setdefault(handle.op_id, set()).add(handle.output_num)
        elif not item.cleanup_function and not item.sync_remote_executor_for_stream:
            problem = "no member is set, which a worker takes as sync_remote_executor_for_stream"
            yield warning("empty-queue-item", path, problem)

    def operation_faults(self, operation: Operation, path: Path) -> Faults:
        """The faults of running an op or a function."""
        context, name, device = self._context, operation.name, operation.device
        if fault := full_name_fault(device, (path, "device")):
            yield fault
        field = "inputs" if operation.inputs and not operation.op_inputs else "opInputs"
        if field == "inputs" and context.release.name not in _READ_RETIRED_INPUTS:
            problem = f"a worker of {context.release} ignores inputs; move them to op_inputs"
            report = error if context.is_targeted else warning
            yield report("retired-inputs", (path, field), problem)
        dtypes = yield from self._read_inputs(operation, path, field)
        op = context.ops.find(name)
        signature = op or (self._functions[name][1] if name in self._functions else None)
        call = Call(operation, signature, dtypes, field) if signature else None
        if op:
            yield from flag_faults(operation, path)
        if call:
            faults = list(call.faults(path, context))
            yield from faults
            if op and not (faults or context.kernels) and device_type(device) in ("", "CPU"):
                yield from filter(None, [context.cpu.fault(name, call.attrs, path)])
        elif not name:
            yield error("missing-op", path, "name is empty; name an op or a registered function")
        else:
            if not operation.is_function:
                yield unknown_op(name, (path, "name"), context)
            yield from undeclared_faults(operation.attrs, (path, "attrs"))
        kernels = context.kernels if op else None
        if kernels and call and (fault := kernels.fault(name, call.attrs, device, op, path)):
            yield fault
        yield from unsafe_in_use(name, operation.attrs, (path, "name"), context)
        yield from self._define(operation.id, call.wiring.outputs if call else None, path, "id")

    def send_faults(self, send: SendTensorOp, path: Path) -> Faults:
        """The faults of copying tensors to the worker."""
        if fault := device_fault(send.device_name, (path, "deviceName")):
            yield fault
        for index, tensor in enumerate(send.tensors):
            yield from tensor_faults(tensor, (path, "tensors", index))
        outputs = _ports([_dtype_of(tensor) for tensor in send.tensors])
        yield from self._define(send.op_id, outputs, path, "opId")

    def packed_faults(self, packed: SendPackedHandleOp, path: Path) -> Faults:
        """The faults of making one handle of several."""
        if fault := full_name_fault(packed.device_name, (path, "deviceName")):
            yield fault
        if not packed.handles:
            yield error("missing-handle", path, "a packed handle needs at least one handle")
        first = UNKNOWN
        for index, handle in enumerate(packed.handles):
            place, dtype = (path, "handles", index), UNKNOWN
            if handle.remote_handle:
                dtype = yield from self._read(handle.remote_handle, (place, "remoteHandle"))
            elif not handle.local_handle:
                problem = "a handle needs a local_handle or a remote_handle"
                yield error("missing-handle", place, problem)
            elif tensor := handle.local_handle.tensor:
                yield from tensor_faults(tensor, (place, "localHandle", "tensor"))
                dtype = _dtype_of(tensor)
            else:
                yield error(
                    "missing-handle", (place, "localHandle"), "a local_handle needs a tensor"
                )
            first = first or dtype
            if dtype not in (first, UNKNOWN):
                problem = f"this handle is {dtype_name(dtype)}, but is packed with"
                yield error("input-dtype", place, f"{problem} {dtype_name(first)}")
        yield from self._define(packed.op_id, _ports([first]), path, "opId")

    def registration_faults(self, registration: RegisterFunctionOp, path: Path) -> Faults:
        """The faults of a function and of the library that comes with it."""
        scope = Scope(self._context)
        library = Library(registration.library, (path, "library"), scope)
        function, place = registration.function_def, (path, "functionDef")
        if function:
            yield from function_faults(function, place, scope)
            if fault := shadowing_fault(function, place, self._context):
                yield fault
            yield from unsafe_in_function(function, place, self._context)
        yield from library.faults()
        yield from unsafe_in_library(registration.library, (path, "library"), self._context)
        # The worker keeps a component function apart from the others.
        if function and function.signature and not registration.is_component_function:
            name = function.signature.name
            if name not in self._functions:
                self._functions[name] = function, Signature(function.signature)
            elif definitions_differ(self._functions[name][0], function):
                problem = f"another function named {excerpt(name)} is registered; rename one"
                yield error("duplicate-function", (place, "signature", "name"), problem)

    def _read_inputs(
        self, operation: Operation, path: Path, field: str
    ) -> Generator[Fault, None, list[int]]:
        """Yields the faults of an operation's inputs and returns their dtypes."""
        dtypes = []
        if field == "inputs":
            for index, handle in enumerate(operation.inputs):
                dtypes.append((yield from self._read(handle, (path, field, index))))
            return dtypes
        for index, given in enumerate(operation.op_inputs):
            place: Path = (path, field, index)
            dtype = UNKNOWN
            if remote := given.remote_handle:
                place = (place, "remoteHandle")
                if not remote.device and not remote.op_device:
                    problem = "the handle names no device, so a worker does not find its tensor"
                    yield warning("missing-handle", place, problem)
                dtype = yield from self._read(remote, place)
            elif given.tensor:
                yield from tensor_faults(given.tensor, (place, "tensor"))
                dtype = _dtype_of(given.tensor)
            else:
                yield error("missing-handle", place, "an input needs a remote_handle or a tensor")
            dtypes.append(dtype)
        return dtypes

    def _read(self, handle: RemoteTensorHandle, path: Path) -> Generator[Fault, None, int]:
        """Yields a handle's faults and returns its dtype. The worker ignores the stated one."""
        for index, resource in enumerate(handle.resource_dtypes_and_shapes):
            if resource.shape:
                place = (path, "resourceDtypesAndShapes", index, "shape")
                yield from shape_faults(resource.shape, place)
        outputs, port = self._outputs.get(handle.op_id), handle.output_num
        if outputs is None or outputs.count is None:
            return UNKNOWN
        if not 0 <= port < outputs.count:
            problem = f"output {port} does not exist: operation {handle.op_id} has "
            yield error("unknown-output", path, problem + count(outputs.count, "output"))
            return UNKNOWN
        if port in self._released.get(handle.op_id, ()):
            problem = f"output {port} of operation {handle.op_id} was released by an earlier item"
            yield error("missing-handle", path, problem)
        return outputs.dtype(port)

    def _define(self, op_id: int, outputs: Ports | None, path: Path, field: str) -> Faults:
        if op_id == _NO_ID or (outputs and outputs.count == 0):
            return
        released = self._released.pop(op_id, ())
        if op_id in self._outputs:
            earlier = self._outputs[op_id]
            if not released or (earlier and earlier.count != len(released)):
                problem = f"id {op_id} is taken; handles to the outputs are ambiguous"
                yield warning("duplicate-operation-id", (path, field) if op_id else path, problem)
                outputs = None
        self._outputs[op_id] = outputs


def _dtype_of(tensor: TensorProto) -> int:
    return tensor.dtype if tensor.dtype in DTYPES else UNKNOWN


def _ports(dtypes: list[int]) -> Ports:
    return Ports([Arg("", len(dtypes), dtypes, is_ref=False)])
