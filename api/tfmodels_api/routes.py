"""The routes under /v1."""

import asyncio
import functools
import importlib
import itertools
import json
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

import tfmodels
from tfmodels import Input, Registry
from tfmodels_api import catalog, openapi
from tfmodels_api.media import negotiate
from tfmodels_api.problems import bad_parameter
from tfmodels_api.routing import Route, get_and_head
from tfmodels_api.service import Service
from tfmodels_api.settings import Settings
from tfmodels_api.work import jobs
from tfmodels_api.work.parameters import (
    ContractParameters,
    ConvertParameters,
    InspectParameters,
    Parameters,
    SchemaParameters,
    ValidateParameters,
)

# Looking for a slip in a name is slow, and happens in the server process.
_MOST_NAMES = 20
_SCHEMA_ID = re.compile(r"(.+?)(?:(?:\.(serialization|plain))?(\.proto_names)?\.json)?", re.DOTALL)


def create_router(
    settings: Settings | None = None, *, registry: Registry | None = None
) -> APIRouter:
    """The routes under /v1, with worker processes of their own.

    Args:
        settings: By default, those of the environment.
        registry: The types to offer. By default, the catalog's and those that `settings` names.

    Returns:
        A router for `include_router`.

    Raises:
        ImportError, OSError, ValueError: If the types that `settings` names cannot be loaded.
    """
    settings = settings or Settings()
    if registry is None and (settings.protos or settings.proto_modules):
        modules = map(importlib.import_module, settings.proto_modules)
        registry = tfmodels.load_protos(*settings.protos, *modules, include=settings.proto_includes)
    registry = registry or tfmodels.CATALOG
    service = Service(settings, registry)
    router = APIRouter(prefix="/v1", lifespan=service.scheduler.lifespan, route_class=Route)
    # No body bears on a schema's cost, so it needs no worker, where it could wait behind others.
    schema_thread = ThreadPoolExecutor(1)

    @functools.cache  # Bounded by the registry: an unknown name raises.
    def full_name(name: str) -> str:
        return str(Input(b"", name, registry=registry).type_name)

    def type_of(request: Request, asked: Parameters) -> str | None:
        """The type in the path. Only the registry's own spelling of it goes on to the log."""
        given = request.path_params.get("type")
        type = request.scope["tfmodels.type"] = given and full_name(given)
        for name in itertools.islice(request.query_params, _MOST_NAMES):
            is_harmless = name in asked.names() or (type and name == "type")
            if not is_harmless and (advice := asked.advice_on(name)):
                raise bad_parameter("query", name, f"it is unknown; {advice}")
        request.scope["tfmodels.asked"] = asked
        return type

    async def validate(request: Request, asked: Annotated[ValidateParameters, Query()]) -> Response:
        """Read the body and check it. The answer is 200 and a report, valid or not."""
        return await service.answer(request, jobs.validate, asked, type_of(request, asked))

    async def convert(request: Request, asked: Annotated[ConvertParameters, Query()]) -> Response:
        """Give the body back in another format."""
        type = type_of(request, asked)
        to, media_type = negotiate(asked.to, ",".join(request.headers.getlist("accept")))
        asked = asked.model_copy(update={"to": to})
        return await service.answer(request, jobs.convert, asked, type, media_type)

    async def inspect(request: Request, asked: Annotated[InspectParameters, Query()]) -> Response:
        """Say what the body holds."""
        return await service.answer(request, jobs.inspect, asked, type_of(request, asked))

    for endpoint in (validate, convert, inspect):
        for path in (f"/{endpoint.__name__}", f"/{endpoint.__name__}/{{type}}"):
            router.post(path, **openapi.operation_on_a_body(path))(endpoint)

    @router.post("/contract", **openapi.MAKE_CONTRACT)
    async def contract(request: Request, asked: Annotated[ContractParameters, Query()]) -> Response:
        """What a model's signature takes and gives, as TensorFlow Serving's REST API has it."""
        return await service.answer(request, jobs.contract, asked, type_of(request, asked))

    @get_and_head(router, "/types", operation_id="listTypes", tags=["catalog"])
    async def list_types() -> catalog.TypeList:
        """The names of all messages, sorted."""
        return catalog.TypeList(types=[catalog.TypeEntry(name=n) for n in registry.type_names()])

    @get_and_head(router, "/formats", operation_id="listFormats", tags=["catalog"])
    async def list_formats() -> catalog.FormatList:
        """The formats that `from` and `to` take."""
        return catalog.format_list()

    @get_and_head(router, "/targets", operation_id="listTargets", tags=["catalog"])
    async def list_targets() -> catalog.TargetList:
        """The releases that `target` takes."""
        return catalog.TargetList(targets=tfmodels.known_targets())

    @get_and_head(router, "/limits", operation_id="listLimits", tags=["service"])
    async def list_limits() -> catalog.LimitList:
        """What a client may want to know before it uploads a large file."""
        return catalog.LimitList(max_body_bytes=settings.max_body_bytes)

    @functools.cache
    def as_json(make: Callable[..., object], *arguments: object, **keywords: object) -> bytes:
        return json.dumps(make(*arguments, **keywords, registry=registry)).encode()

    async def document(*arguments: Any, **keywords: Any) -> Response:
        made = schema_thread.submit(as_json, *arguments, **keywords)
        return Response(await asyncio.wrap_future(made), media_type="application/json")

    @router.api_route("/schemas/index.json", methods=["GET", "HEAD"], include_in_schema=False)
    @get_and_head(router, "/schemas", **openapi.LIST_SCHEMAS)
    async def list_schemas() -> Response:
        """Each full name, with its description and its files below /v1/schemas/."""
        return await document(tfmodels.schema_index)

    @router.api_route("/schemas/plain/{type}", methods=["GET", "HEAD"], include_in_schema=False)
    @get_and_head(router, "/schemas/{type}", **openapi.GET_SCHEMA)
    async def get_schema(request: Request, asked: Annotated[SchemaParameters, Query()]) -> Response:
        """The JSON Schema (draft 2020-12) of a type. A schema's `$id` names its mode too."""
        named = _SCHEMA_ID.fullmatch(request.path_params["type"])
        assert named  # Any name fits.
        request.path_params["type"], mode, proto_names = named.groups(default="")
        mode = "plain" if request.scope["path"].split("/")[-2] == "plain" else mode or asked.mode
        if (renamed := bool(proto_names or asked.proto_names)) and mode != "plain":
            raise bad_parameter("query", "proto_names", "it goes with `mode=plain`")
        type = type_of(request, asked)
        return await document(tfmodels.schema_for, type, mode, proto_names=renamed)

    return router
