"""The JSON Schemas that we publish."""

from typing import Any, Literal

from tfmodels.descriptors.registry import Registry
from tfmodels.model import Message
from tfmodels.model.lookup import resolve


def schema_for(
    type: type[Message] | str,
    mode: Literal["validation", "serialization"] = "validation",
    *,
    registry: Registry | None = None,
) -> dict[str, Any]:
    """The JSON Schema of a type: `model_json_schema()` with its `$schema` and `$id`.

    Args:
        type: A class, or the name of a type.
        mode: `validation` describes what the reader accepts, `serialization` what is written.
        registry: Where a name is looked up. By default the catalog.

    Returns:
        A self-contained schema, in draft 2020-12.

    Raises:
        UnknownTypeError: If no type has that name, or several do.
    """
    model = resolve(type, registry)
    suffix = "" if mode == "validation" else f".{mode}"
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$id": f"{model.__descriptor__.name}{suffix}.json",
        **model.model_json_schema(mode=mode),
    }
