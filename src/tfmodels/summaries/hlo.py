"""An XLA module's parameters, results and opcodes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tfmodels.summaries.fields import enum_name
from tfmodels.summaries.parts import GraphSummary, TensorSummary

if TYPE_CHECKING:
    from tfmodels.proto.xla import HloInstructionProto, HloModuleProto, HloProto, ShapeProto


def of_proto(proto: HloProto) -> GraphSummary:
    summary = of_module(proto.hlo_module) if proto.hlo_module else GraphSummary(kind="hlo module")
    if proto.buffer_assignment:
        summary.buffer_bytes = sum(each.size for each in proto.buffer_assignment.buffer_allocations)
    return summary


def of_module(module: HloModuleProto) -> GraphSummary:
    computations = module.computations
    entry = next((each for each in computations if each.id == module.entry_computation_id), None)
    in_entry = entry.instructions if entry else []
    parameters = [each for each in in_entry if each.opcode == "parameter"]
    parameters.sort(key=lambda parameter: parameter.parameter_number)
    roots = [each for each in in_entry if entry and each.id == entry.root_id]
    opcodes = Counter(
        each.opcode for computation in computations for each in computation.instructions
    )
    return GraphSummary(
        kind="hlo module",
        name=module.name,
        nodes=len(in_entry),
        functions=len(computations) - (entry is not None),
        function_nodes=opcodes.total() - len(in_entry),
        inputs=[array for each in parameters for array in _arrays(each, each.shape)],
        outputs=[array for each in roots for array in _arrays(each, each.shape)],
        ops=dict(opcodes.most_common()),
    )


def _arrays(
    instruction: HloInstructionProto, shape: ShapeProto | None, index: tuple[int, ...] = ()
) -> Iterator[TensorSummary]:
    """Each member of a tuple is named as XLA names it, such as `result{0,1}`."""
    if shape and shape.tuple_shapes:
        for position, member in enumerate(shape.tuple_shapes):
            yield from _arrays(instruction, member, (*index, position))
        return
    yield TensorSummary(
        name=instruction.name + (f"{{{','.join(map(str, index))}}}" if index else ""),
        dtype=enum_name(shape.element_type) if shape else None,
        shape=[max(size, -1) for size in shape.dimensions] if shape else None,
        source=instruction.opcode,
    )
