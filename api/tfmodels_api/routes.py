"""The routes under /v1."""

import asyncio
import functools
import itertools
import json
import logging
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect

import tfmodels
from tfmodels import Input, Registry, UnknownTypeError
from tfmodels_api import catalog, openapi
from tfmodels_api.media import negotiate
from tfmodels_api.problems import LOG, Problem, bad_fields, bad_parameter
from tfmodels_api.service import Service
from tfmodels_api.settings import Settings
from tfmodels_api.work import jobs
from tfmodels_api.work.parameters import (
    ConvertParameters,
    InspectParameters,
    Parameters,
    SchemaParameters,
    ValidateParameters,
)

Function = TypeVar("Function", bound=Callable[..., Any])
# Looking for a slip in a name is slow, and happens in the server process.
_MOST_NAMES = 20


def create_router(
    settings: Settings | None = None, *, registry: Registry | None = None
) -> APIRouter:
    """The routes under /v1, with worker processes of their own.

    Args:
        settings: By default, those of the environment.
        registry: The types to offer. By default, the catalog's and those of `settings.protos`.

    Returns:
        A router for `include_router`.

    Raises:
        OSError, ValueError: As `load_protos` does, for `settings.protos`.
    """
    settings = settings or Settings()
    if registry is None and settings.protos:
        registry = tfmodels.load_protos(*settings.protos, include=settings.proto_includes)
    registry = registry or tfmodels.CATALOG
    service = Service(settings, registry)
    router = APIRouter(prefix="/v1", lifespan=service.scheduler.lifespan, route_class=_OwnErrors)
    # No body bears on a schema's cost, so it needs no worker, where it could wait behind others.
    schema_thread = ThreadPoolExecutor(1)

    @functools.cache  # Bounded by the registry: an unknown name raises.
    def full_name(name: str) -> str:
        return str(Input(b"", name, registry=registry).type_name)

    def type_of(request: Request, asked: Parameters) -> str | None:
        """The type in the path. Only the registry's own spelling of it goes on to the log."""
        given = request.path_params.get("type")
        type = request.scope["tfmodels.type"] = given and full_name(given.removesuffix(".json"))
        for name in itertools.islice(request.query_params, _MOST_NAMES):
            is_harmless = name in asked.names() or (type and name == "type")
            if not is_harmless and (advice := asked.advice_on(name)):
                raise bad_parameter("query", name, f"it is unknown; {advice}")
        return type

    async def validate(request: Request, asked: Annotated[ValidateParameters, Query()]) -> Response:
        """Read the body and check it. The answer is 200 and a report, valid or not."""
        return await service.answer(request, jobs.validate, asked, type_of(request, asked))

    async def convert(request: Request, asked: Annotated[ConvertParameters, Query()]) -> Response:
        """Give the body back in another format."""
        type = type_of(request, asked)
        asked.to, media_type = negotiate(asked.to, ",".join(request.headers.getlist("accept")))
        return await service.answer(request, jobs.convert, asked, type, media_type)

    async def inspect(request: Request, asked: Annotated[InspectParameters, Query()]) -> Response:
        """Say what the body holds."""
        return await service.answer(request, jobs.inspect, asked, type_of(request, asked))

    for endpoint in (validate, convert, inspect):
        for path in (f"/{endpoint.__name__}", f"/{endpoint.__name__}/{{type}}"):
            router.post(path, **openapi.operation_on_a_body(path))(endpoint)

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

    @functools.cache
    def schema(name: str, mode: Any) -> bytes:
        return json.dumps(tfmodels.schema_for(registry.model_for(name), mode)).encode()

    @get_and_head(router, "/schemas/{type}", **openapi.GET_SCHEMA)
    async def get_schema(request: Request, asked: Annotated[SchemaParameters, Query()]) -> Response:
        """The JSON Schema (draft 2020-12) of a type. The name may end in `.json`."""
        made = schema_thread.submit(schema, type_of(request, asked), asked.mode)
        return Response(await asyncio.wrap_future(made), media_type="application/json")

    return router


def get_and_head(router: APIRouter, path: str, **operation: Any) -> Callable[[Function], Function]:
    """As `router.get`, and HEAD is answered too, though OpenAPI lists only the GET."""

    def register(endpoint: Function) -> Function:
        router.add_api_route(path, endpoint, methods=["GET", "HEAD"], include_in_schema=False)
        return router.get(path, **operation)(endpoint)

    return register


class _OwnErrors(APIRoute):
    """Renders its own errors and logs itself, and so asks nothing of the app that mounts it."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def answer(request: Request) -> Response:
            started, response = time.perf_counter(), None
            try:
                response = await handle(request)
            except Problem as problem:
                response = problem.response()
            except RequestValidationError as error:
                response = bad_fields(error.errors()).response()
            except UnknownTypeError as error:
                response = Problem(404, str(error), candidates=error.candidates).response()
            except ClientDisconnect:
                response = Problem(499, "the client left").response()
            finally:
                if LOG.isEnabledFor(logging.INFO):
                    type, size = (request.scope.get(f"tfmodels.{key}") for key in ("type", "size"))
                    status = response.status_code if response else 500
                    ms = (time.perf_counter() - started) * 1000
                    line = "%s type=%s bytes=%d status=%d ms=%.1f"
                    LOG.info(line, self.name, type or "-", size or 0, status, ms)
            return response

        return answer
