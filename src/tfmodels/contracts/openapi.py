"""An OpenAPI document of Serving's REST routes for one model."""

import re
from collections.abc import Mapping
from typing import Any

from tfmodels.contracts.schemas import Schema, any_of, closed, request_schema, response_schema
from tfmodels.contracts.signatures import Signature

_MODEL = "/v1/models/{model}"
# Each way to name a version: the ending of the operation's id, the path, and its parameters.
_ROUTES = (
    ("", _MODEL, {"model": "string"}),
    ("Version", _MODEL + "/versions/{version}", {"model": "string", "version": "integer"}),
    ("Label", _MODEL + "/labels/{label}", {"model": "string", "label": "string"}),
)
_PARAMETERS = {
    "model": "The name under which the server offers the model.",
    "version": "The number of a version.",
    "label": "A label that the server's config gives to a version.",
}


def openapi_document(signatures: Mapping[str, Signature]) -> dict[str, Any]:
    """Signatures that REST cannot serve are listed under `x-unserved-signatures`."""
    schemas: dict[str, Schema] = {"Error": closed({"error": {"type": "string"}})}
    by_method: dict[str, list[str]] = {}
    unserved = {}
    for signature in signatures.values():
        if reason := signature.why_no_contract():
            unserved[signature.name] = reason
            continue
        name = _component_name(signature.name, schemas)
        schemas[f"{name}Request"] = request_schema(signature) | {"title": f"{name}Request"}
        schemas[f"{name}Response"] = response_schema(signature) | {"title": f"{name}Response"}
        by_method.setdefault(signature.method, []).append(name)
    paths = {
        f"{path}:{method}": {"post": _operation(method, ending, parameters, names)}
        for method, names in by_method.items()
        for ending, path, parameters in _ROUTES
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "A model on TensorFlow Serving", "version": "1"},
        "servers": [{"url": "http://localhost:8501"}],
        "paths": paths,
        "components": {"schemas": schemas},
        **({"x-unserved-signatures": unserved} if unserved else {}),
    }


def _component_name(signature: str, taken: Mapping[str, Schema]) -> str:
    """A name that is an identifier in any language, and that no other signature has."""
    stem = "".join(word.capitalize() for word in re.findall("[A-Za-z0-9]+", signature[:80]))
    stem = stem if stem[:1].isalpha() else f"Signature{stem}"
    return f"{stem}No{len(taken) // 2 + 1}" if f"{stem}Request" in taken else stem


def _operation(
    method: str, ending: str, parameters: Mapping[str, str], names: list[str]
) -> dict[str, Any]:
    def content(*components: str) -> dict[str, Any]:
        schema = any_of(*({"$ref": f"#/components/schemas/{name}"} for name in components))
        return {"application/json": {"schema": schema}}

    return {
        "operationId": method + ending,
        "summary": f"Run the signature that signature_name names, with {method}.",
        "parameters": [
            {
                "name": name,
                "in": "path",
                "required": True,
                "description": _PARAMETERS[name],
                "schema": {"type": kind},
            }
            for name, kind in parameters.items()
        ],
        "requestBody": {"required": True, "content": content(*(f"{it}Request" for it in names))},
        "responses": {
            "200": {
                "description": "The model's answer, in the layout of the request.",
                "content": content(*(f"{it}Response" for it in names)),
            },
            "default": {"description": "Why there is no answer.", "content": content("Error")},
        },
    }
