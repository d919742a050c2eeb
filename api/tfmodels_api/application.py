"""The app: the routes, with a health check, API docs and the page."""

from importlib.metadata import version
from typing import Any, Literal

from fastapi import FastAPI
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import Receive, Scope, Send

from tfmodels import Registry
from tfmodels_api.assets import create_assets_router
from tfmodels_api.openapi import complete
from tfmodels_api.problems import bug_handler, http_error_handler
from tfmodels_api.routes import create_router
from tfmodels_api.routing import Route, get_and_head
from tfmodels_api.service import FINDINGS_HEADER, LOSSES_HEADER, TYPE_HEADER
from tfmodels_api.settings import Settings


class Health(BaseModel):
    status: Literal["ok"]


class _App(FastAPI):
    prefix = ""
    _document: dict[str, Any] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self.prefix:  # FastAPI's own `root_path` argument does this, but is deprecated.
            scope["root_path"] = self.prefix
        await super().__call__(scope, receive, send)

    def openapi(self) -> dict[str, Any]:
        self._document = self._document or complete(super().openapi())
        return self._document


def create_app(settings: Settings | None = None, *, registry: Registry | None = None) -> FastAPI:
    """The whole service.

    Args:
        settings: By default, those of the environment.
        registry: The types to offer. By default, the catalog's and those that `settings` names.

    Returns:
        An app to run, or to mount in another.

    Raises:
        ImportError, OSError, ValueError: If the types that `settings` names cannot be loaded.
    """
    settings = settings or Settings()
    router = create_router(settings, registry=registry)
    app = _App(
        title="tfmodels",
        version=version("tfmodels"),
        description="Validate, convert and inspect TensorFlow's protobuf files.",
        lifespan=router.lifespan_context,
        docs_url=None,
        redoc_url=None,
        # A redirect would repeat the request's own text in a header.
        redirect_slashes=False,
        exception_handlers={HTTPException: http_error_handler, Exception: bug_handler},
    )
    app.prefix = settings.root_path
    # FastAPI would match every request twice against the routes of an included router.
    for route in router.routes:
        assert isinstance(route, Route)
        route.parameters_by_query = {}
        app.routes.append(route)
    app.include_router(create_assets_router())

    @get_and_head(app.router, "/healthz", operation_id="getHealth", tags=["service"])
    async def health() -> Health:
        """Answers as long as the server process does, however busy its workers are."""
        return Health(status="ok")

    # The fastest level: higher ones take several times as long, and save little more.
    app.add_middleware(GZipMiddleware, minimum_size=4096, compresslevel=1)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["GET", "HEAD", "POST"],
            allow_headers=["*"],
            expose_headers=[TYPE_HEADER, LOSSES_HEADER, FINDINGS_HEADER, "Retry-After"],
        )
    return app
