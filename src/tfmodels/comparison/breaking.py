"""Which changes to a signature break its callers.

A caller knows a signature's inputs and outputs by their keys, so the names of the tensors behind
them may change freely.
"""

from collections.abc import Mapping

from tfmodels.comparison.changes import Changes, Kind, change, changed
from tfmodels.contracts.served import signatures_of
from tfmodels.contracts.signatures import TensorSpec, shape_words
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import excerpt
from tfmodels.features.spec import FeatureSpec
from tfmodels.proto.tensorflow import MetaGraphDef, SignatureDef, TensorInfo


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
            return not _is_within(new.outputs[key], old.outputs[key])
        case ["inputs", key, "tensorShape"] if key in old.inputs:
            return not _is_within(old.inputs[key], new.inputs[key])
        case ["inputs" | "outputs", _, "dtype" | "tensorShape"]:
            return True
        case ["inputs" | "outputs", _, "name" | "cooSparse" | "compositeTensor"]:
            return kind != "changed"
        case ["inputs" | "outputs", _, "compositeTensor", *rest]:
            return rest[0] == "typeSpec" or rest[-1] != "name"
    return False


def _is_within(narrow: TensorInfo, wide: TensorInfo) -> bool:
    """Whether every tensor of the one shape has the other too."""
    inner, outer = (TensorSpec.of("", info).shape for info in (narrow, wide))
    if inner is None or outer is None:
        return outer is None
    return len(inner) == len(outer) and all(
        allowed in (-1, size) for size, allowed in zip(inner, outer, strict=True)
    )


def feature_changes(
    old: MetaGraphDef, new: MetaGraphDef, path: Path, unchecked: list[str]
) -> Changes:
    """In what the signatures that both have parse. `unchecked` receives what was not traced."""
    before, after = signatures_of(old), signatures_of(new)
    for name in filter(after.__contains__, before):
        was, now = before[name].parsing, after[name].parsing
        place = (path, "signatureDef", name, "features")
        if before[name].unchecked or after[name].unchecked:
            unchecked.append(f"Not all features of {after[name]} could be traced and compared.")
        for key in () if now.unchecked else sorted(was.inputs.keys() - now.inputs.keys()):
            if key in after[name].inputs:
                summary = f"input {excerpt(key)} is no longer parsed as Examples"
                yield change("changed", place, summary, breaking=True)
        is_traced = not now.unchecked
        if len(was.inputs) < 2 and len(now.inputs) < 2:
            yield from _spec_changes(was.features, now.features, place, is_traced)
            continue
        # Each input has Examples of its own, so a feature that moves to another one is new there.
        for key in sorted({*was.inputs, *now.inputs}):
            specs = was.inputs.get(key, {}), now.inputs.get(key, {})
            yield from _spec_changes(*specs, (place, key), is_traced)


def _spec_changes(
    old: Mapping[str, FeatureSpec], new: Mapping[str, FeatureSpec], path: Path, is_traced: bool
) -> Changes:
    """A feature counts as removed only if all of the new parsing was traced."""
    for key in sorted({*old, *new}):
        one, other = old.get(key), new.get(key)
        if one and other and one != other:
            breaking = _refuses_more(one, other)
            yield changed((path, key), _shown(one), _shown(other), breaking=breaking)
        elif other and not one:
            yield change("added", (path, key), _shown(other), breaking=other.required)
        elif one and not other and is_traced:
            yield change("removed", (path, key), _shown(one))


def _refuses_more(old: FeatureSpec, new: FeatureSpec) -> bool:
    """Whether an Example that fits the old spec may not fit the new one."""
    if old.kind != new.kind or (new.required and not old.required):
        return True
    if new.length is not None:
        return old.length != new.length
    step = old.multiple_of if old.length is None else old.length
    return step % new.multiple_of != 0 if new.multiple_of else step != 0


def _shown(spec: FeatureSpec) -> str:
    if spec.shape is not None:
        shape = shape_words(spec.shape)
    else:
        shape = "of any length" if spec.multiple_of == 1 else f"in groups of {spec.multiple_of:,}"
    return f"{spec.kind} {shape}, {'required' if spec.required else 'optional'}"
