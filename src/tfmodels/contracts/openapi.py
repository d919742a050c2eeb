"""An OpenAPI document of Serving's REST routes for one model."""

import json
import re
from collections.abc import Mapping
from typing import Any

from tfmodels.contracts.schemas import (
    BASE64,
    Schema,
    any_of,
    closed,
    request_schema,
    response_schema,
)
from tfmodels.contracts.signatures import Signature

_MODEL = "/v1/models/{model}"
# Each way to name a version: the ending of the operation's id, the path, and its parameters.
_ROUTES = (
    ("", _MODEL, {"model": "string"}),
    ("Version", _MODEL + "/versions/{version}", {"model": "string", "version": "integer"}),
    ("Label", _MODEL + "/labels/{label}", {"model": "string", "label": "string"}),
)
# What the objects under each key of a body are called.
_ROLES = {
    "instances": "Instance",
    "inputs": "Inputs",
    "examples": "Example",
    "context": "Features",
    "predictions": "Prediction",
    "outputs": "Outputs",
}
_PARAMETERS = {
    "model": "The name under which the server offers the model.",
    "version": "The number of a version.",
    "label": "A label that the server's config gives to a version.",
}


class _Components:
    """Each object gets a name here. Generators invent clashing ones for objects that lack one."""

    def __init__(self) -> None:
        self.schemas: dict[str, Schema] = {"Error": closed({"error": {"type": "string"}})}
        self._names: dict[str, str] = {}

    def add(self, name: str, schema: Schema) -> Schema:
        """A reference to the schema. An equal one keeps the name that it has."""
        text = json.dumps(schema)
        if text not in self._names:
            self._names[text] = f"{name}No{len(self.schemas)}" if name in self.schemas else name
            self.schemas[self._names[text]] = schema
        return {"$ref": f"#/components/schemas/{self._names[text]}"}

    def named(self, schema: Schema, stem: str, role: str) -> Schema:
        """With a reference in place of each object."""
        role, schema = role + schema.get("title", ""), dict(schema)
        schema.pop("title", None)
        if "anyOf" in schema:
            schema["anyOf"] = [self.named(each, stem, role) for each in schema["anyOf"]]
        for keyword in ("items", "additionalProperties"):
            if isinstance(schema.get(keyword), dict):
                schema[keyword] = self.named(schema[keyword], stem, role)
        if "properties" not in schema:
            return schema
        if schema == BASE64:
            return self.add("Base64", schema)
        schema["properties"] = {
            key: self.named(each, stem, _ROLES.get(key, ""))
            for key, each in schema["properties"].items()
        }
        return self.add(stem + _identifier(role), schema)


def openapi_document(signatures: Mapping[str, Signature]) -> dict[str, Any]:
    """Signatures that REST cannot serve are listed under `x-unserved-signatures`."""
    components, unserved = _Components(), {}
    by_method: dict[str, tuple[list[Schema], list[Schema]]] = {}
    for signature in signatures.values():
        if reason := signature.why_no_contract():
            unserved[signature.name] = reason
            continue
        stem = _identifier(signature.name)
        stem = stem if stem[:1].isalpha() else f"Signature{stem}"
        requests, responses = by_method.setdefault(signature.method, ([], []))
        requests.append(components.named(request_schema(signature), stem, "Request "))
        responses.append(components.named(response_schema(signature), stem, "Response "))
    paths = {
        f"{path}:{method}": {"post": _operation(method, ending, parameters, *bodies)}
        for method, bodies in by_method.items()
        for ending, path, parameters in _ROUTES
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "A model on TensorFlow Serving", "version": "1"},
        "servers": [{"url": "http://localhost:8501"}],
        "paths": paths,
        "components": {"schemas": components.schemas},
        **({"x-unserved-signatures": unserved} if unserved else {}),
    }


def _identifier(words: str) -> str:
    """Letters and digits that any language takes, in CamelCase."""
    return "".join(word.capitalize() for word in re.findall("[A-Za-z0-9]+", words[:80]))


def _operation(
    method: str,
    ending: str,
    parameters: Mapping[str, str],
    requests: list[Schema],
    responses: list[Schema],
) -> dict[str, Any]:
    def content(*schemas: Schema) -> dict[str, Any]:
        return {"application/json": {"schema": any_of(*schemas)}}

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
        "requestBody": {"required": True, "content": content(*requests)},
        "responses": {
            "200": {
                "description": "The model's answer, in the layout of the request.",
                "content": content(*responses),
            },
            "default": {
                "description": "Why there is no answer.",
                "content": content({"$ref": "#/components/schemas/Error"}),
            },
        },
    }
