"""The options of the checks. This is their one declaration: all else reads it."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeAlias, TypedDict

from tfmodels.storage import PathLike

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow import (
        KernelDef,
        KernelList,
        MetaGraphDef,
        OpDef,
        OpList,
        SavedModel,
    )
    from tfmodels.proto.tensorflow.metadata.v0 import Schema

    Ops: TypeAlias = PathLike | OpList | Iterable[OpDef]
    Kernels: TypeAlias = PathLike | KernelList | Iterable[KernelDef]
    ServedModel: TypeAlias = PathLike | SavedModel | MetaGraphDef


class Option(NamedTuple):
    """`adds_a_check` marks an option that `checks=False` would silently void."""

    default: Any
    adds_a_check: bool = False


class CheckKeywords(TypedDict, total=False):
    ops: Annotated["Ops | None", Option(None)]
    disable: Annotated[Iterable[str], Option(())]
    target: Annotated[str | None, Option(None, adds_a_check=True)]
    kernels: Annotated["Kernels | None", Option(None, adds_a_check=True)]
    untrusted: Annotated[bool, Option(False, adds_a_check=True)]
    model: Annotated["ServedModel | None", Option(None, adds_a_check=True)]
    allow_ops: Annotated[Iterable[str], Option(())]
    features: Annotated["PathLike | Schema | None", Option(None, adds_a_check=True)]
    mounts: Annotated[Mapping[str, PathLike] | None, Option(None, adds_a_check=True)]


OPTIONS: dict[str, Option] = {
    name: annotation.__metadata__[0] for name, annotation in CheckKeywords.__annotations__.items()
}
