"""Why a checkpoint cannot give the tensors that a graph asks it for."""

from collections.abc import Iterable
from functools import cached_property

from tfmodels.checks.hints import Hints
from tfmodels.checks.values.dtypes import dtype_name, without_ref
from tfmodels.checks.values.shapes import are_compatible, shape_text
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.wording import excerpt
from tfmodels.proto.tensorflow import TensorShapeProto, TensorShapeProtoDim
from tfmodels.savedmodel.checkpoint.index import Checkpoint, Variable
from tfmodels.savedmodel.checkpoint.slices import Region, covers, parse_slice, whole
from tfmodels.savedmodel.folder import finding_in
from tfmodels.savedmodel.saver import Wanted

# TensorFlow 2.22 restores any other dtype only in the very parts in which it was saved.
_JOINED_DTYPES = frozenset(
    f"DT_{name}"
    for name in (
        *("FLOAT", "DOUBLE", "BFLOAT16", "COMPLEX64", "COMPLEX128", "BOOL", "QINT8", "QUINT8"),
        *("QINT32", "INT4", "INT8", "INT16", "INT32", "INT64", "UINT4", "UINT8"),
    )
)


def mismatches_of(
    wanted: Iterable[Wanted], checkpoint: Checkpoint, reader: str
) -> dict[str, Finding]:
    """At most one finding for each name. `reader` names the graph, as "the model" does."""
    stored = {name: _Stored(variable) for name, variable in checkpoint.variables.items()}
    found: dict[str, Finding] = {}
    hints = Hints()
    for each in wanted:
        if each.name in found and found[each.name].severity == "error":
            continue
        if each.name not in stored:
            problem = f"{reader} restores {excerpt(each.name)}, which the checkpoint lacks"
            problem += hints.did_you_mean(each.name, stored)
            found[each.name] = finding_in(checkpoint.file, "missing-variable", problem)
        elif finding := _mismatch(each, stored[each.name], checkpoint.file, reader):
            found[each.name] = finding
    return found


class _Stored:
    """A variable's parts, summed up once, since each restored partition asks about them."""

    def __init__(self, variable: Variable) -> None:
        self.variable = variable

    @cached_property
    def regions(self) -> set[Region]:
        return {part.region for part in self.variable.parts}

    @cached_property
    def is_complete(self) -> bool:
        return covers((part.region for part in self.variable.parts), whole(self.variable.shape))


def _mismatch(wanted: Wanted, stored: _Stored, file: str, reader: str) -> Finding | None:
    name, (dtype, sizes, _) = excerpt(wanted.name), stored.variable
    if wanted.dtype is not None and without_ref(wanted.dtype) != dtype:
        dtypes = f"{dtype_name(dtype)}, but {reader} restores {dtype_name(wanted.dtype)}"
        return finding_in(file, "variable-dtype", f"{name} is stored as {dtypes}")
    shape, region = wanted.shape, whole(sizes)
    if wanted.slice:
        if not (parsed := parse_slice(wanted.slice)):
            problem = f"{reader} restores {excerpt(wanted.slice)} of {name}, which is no slice"
            return finding_in(file, "variable-shape", problem)
        shape, region = _as_shape(parsed[0]), parsed[1]
    if shape and not are_compatible(shape, actual := _as_shape(sizes)):
        shapes = f"{shape_text(actual)}, but {reader} gives it {shape_text(shape)}"
        problem = f"{name} is stored with the shape {shapes}"
        return finding_in(
            file, "variable-shape", problem, "warning" if wanted.takes_any_shape else "error"
        )
    if region in stored.regions:
        return None
    if not stored.is_complete and not covers(stored.regions, region):
        return finding_in(file, "missing-variable", f"the checkpoint has only some parts of {name}")
    if dtype_name(dtype) not in _JOINED_DTYPES:
        problem = (
            f"{name} is stored in other parts than {reader} restores, and TensorFlow cannot join "
            f"or cut parts of {dtype_name(dtype)}; save it in one piece, as with larger shards"
        )
        return finding_in(file, "variable-dtype", problem)
    return None


def _as_shape(sizes: list[int]) -> TensorShapeProto:
    return TensorShapeProto(dim=[TensorShapeProtoDim(size=size) for size in sizes])
