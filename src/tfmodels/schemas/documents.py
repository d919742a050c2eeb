"""The JSON Schemas that we publish, and their index."""

import inspect
from typing import Any, Literal

from tfmodels.descriptors.registry import CATALOG, Registry
from tfmodels.model import Message
from tfmodels.model.lookup import resolve

_MODES = ("validation", "serialization", "plain")


def schema_for(
    type: type[Message] | str,
    mode: Literal["validation", "serialization", "plain"] = "validation",
    *,
    proto_names: bool = False,
    registry: Registry | None = None,
) -> dict[str, Any]:
    """The JSON Schema of a type.

    Args:
        type: A class, or the name of a type.
        mode: `validation` describes what the reader accepts, and `serialization` exactly what is
            written: both are `model_json_schema()` with a `$schema` and an `$id`. `plain` is a
            looser `serialization`, for code generators and forms.
        proto_names: In the plain mode, name fields as the .proto file does, not as JSON does.
        registry: Where a name is looked up. By default the catalog.

    Returns:
        A self-contained schema, in draft 2020-12.

    Raises:
        UnknownTypeError: If no type has that name, or several do.
        ValueError: For another mode, or for `proto_names` outside the plain mode.
    """
    from tfmodels.schemas.generators import exact_schema, plain_schema

    if mode not in _MODES:
        raise ValueError(f"the mode is 'validation', 'serialization' or 'plain', not {mode!r}")
    if proto_names and mode != "plain":
        raise ValueError(f"proto_names goes with the plain mode, not with {mode}")
    model = resolve(type, registry)
    suffix = ("" if mode == "validation" else f".{mode}") + (".proto_names" if proto_names else "")
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$id": f"{model.__descriptor__.name}{suffix}.json",
        **(plain_schema(model, proto_names) if mode == "plain" else exact_schema(model, mode)),
    }


def schema_index(registry: Registry | None = None) -> dict[str, dict[str, Any]]:
    """The content of schemas/index.json.

    Args:
        registry: Whose types to list. By default the catalog's.

    Returns:
        For each full name, its `description` and its `files`: a relative path for each mode.
    """
    registry = registry or CATALOG
    return {
        name: {
            "description": _summary(registry.model_for(name)),
            "files": {"validation": f"{name}.json", "plain": f"plain/{name}.json"},
        }
        for name in registry.type_names()
    }


def _summary(model: type[Message]) -> str:
    return " ".join(inspect.cleandoc(model.__doc__ or "").partition("\n\nAttributes:")[0].split())
