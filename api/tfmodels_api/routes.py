"""The routes under /v1."""

import functools
import logging
import time
from collections.abc import Callable, Coroutine
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel, Field, field_validator
from starlette.requests import ClientDisconnect

from tfmodels import Report, UnknownTypeError, model_for, type_names
from tfmodels.checks import Checker
from tfmodels.checks.rules import CHECKING_RULES
from tfmodels.model.rules import READING_RULES
from tfmodels_api import openapi
from tfmodels_api.jobs import Convert, Describe, Validate
from tfmodels_api.media import FORMAT_BY_MEDIA_TYPE, Format, input_format, output_media_type
from tfmodels_api.problems import Problem, request_validation_handler
from tfmodels_api.service import Service
from tfmodels_api.settings import Settings

# Below uvicorn's logger, so that it follows --log-level and needs no set-up.
_log = logging.getLogger("uvicorn.error.tfmodels")
_RULES: list[Any] = sorted({*CHECKING_RULES, *READING_RULES})

TypeName = Annotated[
    str,
    Path(
        description="A full name, or a short one such as `KernelDef`.",
        openapi_examples={"KernelDef": {"value": openapi.EXAMPLE_TYPE}},
    ),
]


class ReadingOptions(BaseModel):
    from_: Format | None = Field(
        default=None,
        alias="from",
        description="The body's format. Else `Content-Type` decides, else the content.",
    )
    ignore_unknown: bool = Field(
        default=False, description="Make an unknown field in JSON or text a warning."
    )


class ValidateOptions(ReadingOptions):
    checks: bool = Field(default=True, description="Check the meaning too, or only read.")
    disable: list[str] = Field(
        default_factory=list,
        description="Rules to switch off. An error in reading cannot be.",
        json_schema_extra={"items": {"type": "string", "enum": _RULES}},
    )

    @field_validator("disable")
    @classmethod
    def _known_rules(cls, names: list[str]) -> list[str]:
        Checker(disable=names)
        return names


class ConvertOptions(ReadingOptions):
    to: Format | None = Field(
        default=None, description="The answer's format. Else `Accept` decides, else JSON."
    )
    strict: bool = Field(default=False, description="Refuse if anything would be dropped.")
    indent: int | None = Field(default=None, ge=0, le=8, description="Lay JSON out.")


class TypeEntry(BaseModel):
    name: str = Field(description="The full name.")


class TypeList(BaseModel):
    types: list[TypeEntry]


class _Route(APIRoute):
    """Renders its own errors and logs itself, and so asks nothing of the app that mounts it."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_and_log(request: Request) -> Response:
            started, status = time.perf_counter(), 500
            try:
                response = await _with_problems(handle, request)
                status = response.status_code
                return response
            finally:
                state = request.scope.get("state", {})
                _log.info(
                    "%s type=%s bytes=%d status=%d ms=%.1f",
                    self.name,
                    state.get("tfmodels_type", "-"),
                    state.get("tfmodels_size", 0),
                    status,
                    (time.perf_counter() - started) * 1000,
                )

        return handle_and_log


async def _with_problems(
    handle: Callable[[Request], Coroutine[Any, Any, Response]], request: Request
) -> Response:
    try:
        return await handle(request)
    except Problem as problem:
        return problem.response()
    except UnknownTypeError as error:
        return Problem(404, str(error), candidates=error.candidates).response()
    except RequestValidationError as error:
        return await request_validation_handler(request, error)
    except ClientDisconnect:
        return Problem(499, "the client left").response()


@functools.cache  # Bounded by the catalog: an unknown name raises.
def _full_name(name: str) -> str:
    return model_for(name).__layout__.name


def _resolve(request: Request, name: str) -> str:
    """Only the catalog's own spelling goes on to the log."""
    request.state.tfmodels_type = full_name = _full_name(name)
    return full_name


def _format_of(request: Request, options: ReadingOptions) -> Format | None:
    return options.from_ or input_format(request.headers.get("content-type", ""))


def create_router(settings: Settings | None = None) -> APIRouter:
    """The routes under /v1, with worker processes of their own, for `include_router`."""
    service = Service(settings or Settings())
    router = APIRouter(prefix="/v1", route_class=_Route, lifespan=service.lifespan)

    @router.post("/validate/{type}", response_model=Report, **openapi.VALIDATE)
    async def validate(
        request: Request, type: TypeName, options: Annotated[ValidateOptions, Query()]
    ) -> Response:
        """Read the body and check it. The answer is 200 and a report, valid or not."""
        name, format = _resolve(request, type), _format_of(request, options)
        job = Validate(name, format, options.ignore_unknown, options.checks, options.disable)
        return await service.answer(request, job, "application/json")

    @router.post("/convert/{type}", response_class=Response, **openapi.CONVERT)
    async def convert(
        request: Request, type: TypeName, options: Annotated[ConvertOptions, Query()]
    ) -> Response:
        """Give the body back in another format."""
        name, format = _resolve(request, type), _format_of(request, options)
        media_type = output_media_type(options.to, request.headers.get("accept", ""))
        to = FORMAT_BY_MEDIA_TYPE[media_type]
        job = Convert(name, format, options.ignore_unknown, to, options.strict, options.indent)
        return await service.answer(request, job, media_type)

    @router.get("/types", operation_id="listTypes", tags=["catalog"])
    async def list_types() -> TypeList:
        """The names of all messages, sorted."""
        return TypeList(types=[TypeEntry(name=name) for name in type_names()])

    @router.get("/schemas/{type}", response_model=dict[str, Any], **openapi.GET_SCHEMA)
    async def get_schema(
        request: Request,
        type: TypeName,
        mode: Annotated[
            Literal["validation", "serialization"],
            Query(description="What the reader accepts, or exactly what the writer gives."),
        ] = "validation",
    ) -> Response:
        """The JSON Schema (draft 2020-12) of a type."""
        job = Describe(_resolve(request, type), mode)
        return await service.answer(request, job, "application/json")

    return router
