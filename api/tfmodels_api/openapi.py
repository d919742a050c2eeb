"""What FastAPI cannot see of our routes: bodies, media types, errors and typed operations."""

import copy
import json
import re
from typing import Any, TypeAlias

from fastapi import Response
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

import tfmodels
from tfmodels import FORMATS
from tfmodels_api.assets import STATIC
from tfmodels_api.media import ANY_BYTES
from tfmodels_api.problems import PROBLEM_JSON, ProblemDocument
from tfmodels_api.service import FINDINGS_HEADER, LOSSES_HEADER, TYPE_HEADER
from tfmodels_api.uploads import MULTIPART

Json: TypeAlias = dict[str, Any]

# By full type name. The page offers the same ones.
EXAMPLES: Json = json.loads((STATIC / "examples.json").read_bytes())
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
_BYTES = {"type": "string", "format": "binary"}
_UPLOAD = {"type": "object", "properties": {"file": _BYTES}, "required": ["file"]}
_MESSAGE = {"type": "object", "additionalProperties": True, "description": "In ProtoJSON."}
_TYPE_IN_PATH = {
    "name": "type",
    "in": "path",
    "required": True,
    "description": "A full name, or a short one such as `KernelDef`.",
    "schema": {"type": "string"},
    "example": "tensorflow.KernelDef",
}
_ON_A_BODY = (400, 408, 413, 415, 422, 503)
_ERRORS = {
    400: "The body's gzip or multipart form is damaged.",
    404: "No type has this name. `candidates` holds those that come close.",
    406: "`Accept` admits no format.",
    408: "The body did not arrive in time.",
    413: "The request is over a limit, which `limit` names.",
    415: "The `Content-Encoding` is not gzip.",
    422: "A parameter is bad, or the content cannot be used. `findings` says where.",
    503: "The service is busy, or a worker process died.",
}


def _header(type: str, description: str) -> Json:
    return {"description": description, "schema": {"type": type}}


def _errors(*statuses: int) -> dict[int | str, Json]:
    content = {PROBLEM_JSON: {"schema": {"$ref": _REFERENCE.format(model="ProblemDocument")}}}
    responses: dict[int | str, Json] = {
        status: {"description": _ERRORS[status], "content": content} for status in sorted(statuses)
    }
    if 503 in responses:
        responses[503]["headers"] = {"Retry-After": _header("integer", "Seconds to wait.")}
    # Naming the model is what puts it among the components, also in an app that mounts us.
    return responses | {"default": {"description": "Any other error.", "model": ProblemDocument}}


LIST_SCHEMAS: Json = {"operation_id": "listSchemas", "tags": ["catalog"], "response_model": Json}
GET_SCHEMA: Json = LIST_SCHEMAS | {
    "operation_id": "getSchema",
    "responses": _errors(404, 422),
    "openapi_extra": {"parameters": [_TYPE_IN_PATH]},
}
MAKE_CONTRACT: Json = {
    "operation_id": "makeContract",
    "tags": ["models"],
    "response_model": Json,
    "responses": _errors(*_ON_A_BODY),
    "openapi_extra": {
        "requestBody": {
            "description": "A saved_model.pb, or a .tar, .tar.gz or .zip of the model's folder.",
            "content": {MULTIPART: {"schema": _UPLOAD}, ANY_BYTES: {"schema": _BYTES}},
        }
    },
}


def operation_on_a_body(path: str) -> Json:
    """The arguments of `APIRouter.post`, for a path such as /validate/{type}."""
    verb, has_type = path.split("/")[1], "{type}" in path
    responses = _errors(*_ON_A_BODY, *[404] * has_type, *[406] * (verb == "convert"))
    body = _request_body("tensorflow.KernelDef")
    operation: Json = {
        "operation_id": verb if has_type else f"{verb}File",
        "summary": verb.title() + (" as a given type" if has_type else ", recognising the type"),
        "tags": ["any type"],
        "responses": responses,
        "openapi_extra": {"parameters": [_TYPE_IN_PATH] * has_type, "requestBody": body},
    }
    if verb != "convert":
        model = {"validate": tfmodels.Report, "inspect": tfmodels.Summary}[verb]
        return operation | {"response_model": model}
    responses[200] = {
        "description": "The converted body, with the media type of its format.",
        "content": _content(),
        "headers": {
            TYPE_HEADER: _header("string", "The full name of the type."),
            LOSSES_HEADER: _header("integer", "How many things were dropped, if any."),
            FINDINGS_HEADER: _header("string", "The first warnings, as a JSON array of findings."),
        },
    }
    return operation | {"response_class": Response}


def _request_body(example_type: str) -> Json:
    content = {MULTIPART: {"schema": _UPLOAD}, **_content()}
    example = content["application/json"]["example"] = EXAMPLES[example_type]
    message = tfmodels.loads(json.dumps(example), example_type)
    content["text/plain"]["example"] = tfmodels.dumps(message, "text").decode()
    description = "A message or a record file. Validate and inspect also take a model's archive."
    # Not required: no bytes at all are the binary form of an empty message.
    return {"description": description, "content": content}


def _content() -> Json:
    """Bytes come first: a generated client decodes every answer as the first type that it knows."""
    content: Json = {ANY_BYTES: {"schema": _BYTES}}
    for format in FORMATS.values():
        schema = {"type": "string"} if format.is_text else _BYTES
        is_object = format.is_document and not format.holds_records
        content.setdefault(format.media_types[0], {"schema": _MESSAGE if is_object else schema})
    return content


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
