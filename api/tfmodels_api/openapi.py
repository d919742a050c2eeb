"""What FastAPI cannot see for itself: what we read by hand, media types and errors."""

import copy
import json
import re
from pathlib import Path
from typing import Any, TypeAlias

from pydantic.json_schema import GenerateJsonSchema, models_json_schema

import tfmodels
from tfmodels_api.media import FORMAT_BY_MEDIA_TYPE
from tfmodels_api.options import ConvertOptions, Options, SchemaOptions, ValidateOptions
from tfmodels_api.problems import PROBLEM_JSON, ProblemDocument

Json: TypeAlias = dict[str, Any]

STATIC = Path(__file__).parent / "static"
# By full type name. The page offers the same ones.
EXAMPLES: Json = json.loads((STATIC / "examples.json").read_bytes())
_EXAMPLE_TYPE = "tensorflow.KernelDef"
# The types that have operations of their own, and what these are called after.
_TYPED = {
    "org.nd4j.ir.ArgDescriptor": "ArgDescriptor",
    "org.platanios.tensorflow.proto.AutotuningLog": "ScalaAutotuningLog",
    "tensorflow.DeviceLocality": "DeviceLocality",
    "tensorflow.KernelDef": "KernelDef",
    "tensorflow.eager.QueueItem": "QueueItem",
    "xla.AutotuningLog": "AutotuningLog",
}
_REFERENCE = "#/components/schemas/{model}"
_ERRORS = {
    400: "The body's gzip is damaged.",
    404: "No type has this name. `candidates` holds those that come close.",
    408: "The body did not arrive in time.",
    413: "The request is over a limit, which `limit` names.",
    415: "The `Content-Encoding` is not gzip.",
    422: "A parameter is bad, or the content cannot be converted. `findings` says where.",
    503: "The service is busy.",
}


def _errors(*statuses: int) -> dict[int | str, Json]:
    schema = {"$ref": _REFERENCE.format(model=ProblemDocument.__name__)}
    responses: dict[int | str, Json] = {
        status: {"description": _ERRORS[status], "content": {PROBLEM_JSON: {"schema": schema}}}
        for status in statuses
    }
    responses[503]["headers"] = {"Retry-After": _count("Seconds to wait.")}
    # Naming the model is what puts it among the components, also in an app that mounts us.
    return responses | {"default": {"description": "Any other error.", "model": ProblemDocument}}


def _count(description: str) -> Json:
    return {"description": description, "schema": {"type": "integer"}}


def _parameters(options: type[Options]) -> list[Json]:
    type_name = {
        "name": "type",
        "in": "path",
        "required": True,
        "description": "A full name, or a short one such as `KernelDef`.",
        "schema": {"type": "string"},
        "example": _EXAMPLE_TYPE,
    }
    parameters = [type_name]
    for name, schema in options.model_json_schema()["properties"].items():
        del schema["title"]
        description = schema.pop("description")
        # A query has no null: the parameter is left out.
        schema = schema["anyOf"][0] if "anyOf" in schema else schema
        parameters.append(
            {"name": name, "in": "query", "description": description, "schema": schema}
        )
    return parameters


def _content() -> Json:
    content: Json = {
        name: {"schema": {"type": "string", "format": "binary"}} for name in FORMAT_BY_MEDIA_TYPE
    }
    content["application/json"] = {"schema": {"description": "The message in ProtoJSON."}}
    content["text/plain"] = {"schema": {"type": "string"}}
    return content


def _request_body(type_name: str) -> Json:
    content = _content()
    content["application/octet-stream"] = {"schema": {"type": "string", "format": "binary"}}
    example = EXAMPLES[type_name]
    message = tfmodels.loads(json.dumps(example), type_name)
    content["application/json"]["example"] = example
    content["text/plain"]["example"] = tfmodels.dumps(message, "text").decode()
    description = "A message or a record file, which may be sent with `Content-Encoding: gzip`."
    # Not required: no bytes at all are the binary form of an empty message.
    return {"description": description, "content": content}


VALIDATE: Json = {
    "operation_id": "validate",
    "tags": ["any type"],
    "response_description": "The report.",
    "responses": _errors(*_ERRORS),
    "openapi_extra": {
        "parameters": _parameters(ValidateOptions),
        "requestBody": _request_body(_EXAMPLE_TYPE),
    },
}
_CONVERTED = {
    "description": "The converted body.",
    "content": _content(),
    "headers": {"Tfmodels-Warnings": _count("How many things were dropped, if any.")},
}
CONVERT: Json = {
    "operation_id": "convert",
    "tags": ["any type"],
    "responses": {200: _CONVERTED, **_errors(*_ERRORS)},
    "openapi_extra": {
        "parameters": _parameters(ConvertOptions),
        "requestBody": _request_body(_EXAMPLE_TYPE),
    },
}
GET_SCHEMA: Json = {
    "operation_id": "getSchema",
    "tags": ["catalog"],
    "response_description": "The schema.",
    "responses": _errors(404, 422, 503),
    "openapi_extra": {"parameters": _parameters(SchemaOptions)},
}


class _ShortNames(GenerateJsonSchema):
    """Where classes share a name, pydantic spells out their modules. The package is enough."""

    def normalize_name(self, name: str) -> str:
        return super().normalize_name(re.sub(r"^tfmodels\.proto\.|\._\w+(?=\.)", "", name))


def complete(document: Json) -> Json:
    """Add operations with typed bodies. They are served by the routes for any type.

    Requests too are typed by what we write. From the schema of all that we accept, generators
    would make two attributes of every field that has two spellings.
    """
    paths = document["paths"]
    for operations in paths.values():
        for operation in operations.values():
            if other := operation["responses"].get("default"):
                other["content"] = {PROBLEM_JSON: other["content"]["application/json"]}
    models = {name: tfmodels.model_for(name) for name in _TYPED}
    references, definitions = models_json_schema(
        [(model, "serialization") for model in models.values()],
        ref_template=_REFERENCE,
        schema_generator=_ShortNames,
    )
    for name, schema in definitions["$defs"].items():
        # Generators name classes by title, and several packages have a TensorProto.
        document["components"]["schemas"][name] = schema | {"title": name}
    for name, model in models.items():
        for verb in ("validate", "convert"):
            operation = copy.deepcopy(paths[f"/v1/{verb}/{{type}}"]["post"])
            operation["operationId"] += _TYPED[name]
            operation["tags"] = [name]
            operation["parameters"] = [p for p in operation["parameters"] if p["in"] != "path"]
            del operation["responses"]["404"]
            body = operation["requestBody"] = _request_body(name)
            typed = [body, operation["responses"]["200"]] if verb == "convert" else [body]
            for each in typed:
                each["content"]["application/json"]["schema"] = references[model, "serialization"]
            paths[f"/v1/{verb}/{name}"] = {"post": operation}
    return document
