"""What `inspect.signature`, `help` and notebooks show as a class's arguments."""

import copy
from inspect import Parameter, Signature
from typing import Annotated, Any, get_args, get_origin

from tfmodels.descriptors.messages import MAP, REPEATED, Declaration, FieldDescriptor


class FieldSignature:
    """A class's `__signature__`. pydantic makes one only once it has built a validator.

    Args:
        pydantics: pydantic's own, which a subclass gets. It knows the added fields, and FastAPI
            takes the names of query parameters from it.
    """

    def __init__(self, pydantics: Any = None) -> None:
        self._pydantics = pydantics

    def __get__(self, message: Any, owner: Any) -> Signature:
        if message is not None or not hasattr(owner, "__descriptor__"):
            raise AttributeError("__signature__")
        if self._pydantics is None or owner is owner.__descriptor__.cls:
            return Signature([_parameter(field) for field in owner.__descriptor__.fields])
        theirs: Signature = self._pydantics.__get__(None, owner)
        return theirs.replace(
            parameters=list(map(_without_declaration, theirs.parameters.values()))
        )


def _parameter(field: FieldDescriptor) -> Parameter:
    annotation: Any = type(field.scalar.default) if field.scalar else field.message_type.cls
    if field.cardinality == MAP:
        annotation = dict[type(field.key.default), annotation]  # type: ignore[misc]
    elif field.cardinality == REPEATED:
        annotation = list[annotation]
    elif field.has_presence:
        annotation |= None
    default = copy.copy(field.unset)
    return Parameter(field.name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _without_declaration(parameter: Parameter) -> Parameter:
    if get_origin(parameter.annotation) is not Annotated:
        return parameter
    kept = tuple(each for each in get_args(parameter.annotation) if type(each) is not Declaration)
    return parameter.replace(annotation=Annotated[kept] if len(kept) > 1 else kept[0])
