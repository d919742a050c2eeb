"""Which changes to a signature break its callers.

A caller knows a signature's inputs and outputs by their keys, so the names of the tensors behind
them may change freely.
"""

from tfmodels.comparison.changes import Kind
from tfmodels.proto.tensorflow import MetaGraphDef, SignatureDef, TensorInfo, TensorShapeProto


def removal_breaks(key: object, removed: object) -> bool:
    """For an item of any list or map."""
    if isinstance(removed, MetaGraphDef):
        return any(removal_breaks(*item) for item in removed.signature_def.items())
    return isinstance(removed, SignatureDef) and not str(key).startswith("__saved_model_")


def signature_change_breaks(
    old: SignatureDef, new: SignatureDef, keys: list[str], kind: Kind
) -> bool:
    """For a change at these keys below a signature."""
    match keys:
        case ["methodName"]:
            return True
        case ["defaults", key]:
            return kind == "removed" and key in new.inputs
        case ["inputs", key]:
            return kind == "removed" or key not in new.defaults
        case ["outputs", _]:
            return kind == "removed"
        case ["outputs", key, "tensorShape"] if key in old.outputs:
            return not _promises_as_much(new.outputs[key], old.outputs[key])
        case ["inputs" | "outputs", _, "dtype" | "tensorShape"]:
            return True
        case ["inputs" | "outputs", _, "name" | "cooSparse" | "compositeTensor"]:
            return kind != "changed"
        case ["inputs" | "outputs", _, "compositeTensor", *rest]:
            return rest[0] == "typeSpec" or rest[-1] != "name"
    return False


def _promises_as_much(new: TensorInfo, old: TensorInfo) -> bool:
    """Whether every tensor of the new shape has the old shape too."""
    before, after = (info.tensor_shape or TensorShapeProto() for info in (old, new))
    if before.unknown_rank or after.unknown_rank:
        return before.unknown_rank
    return len(before.dim) == len(after.dim) and all(
        one.size in (-1, other.size) for one, other in zip(before.dim, after.dim, strict=True)
    )
