"""The app: the routes, with a health check, API docs and the page."""

from importlib.metadata import version
from typing import Any, Literal

from fastapi import FastAPI
from fastapi.responses import FileResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.routing import Route

from tfmodels_api.openapi import STATIC, complete
from tfmodels_api.problems import bug_handler, http_error_handler
from tfmodels_api.routes import create_router
from tfmodels_api.settings import Settings

_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


class Health(BaseModel):
    status: Literal["ok"]


class _App(FastAPI):
    _document: dict[str, Any] | None = None

    def openapi(self) -> dict[str, Any]:
        self._document = self._document or complete(super().openapi())
        return self._document


def create_app(settings: Settings | None = None) -> FastAPI:
    """The whole service. Without `settings`, they come from the environment."""
    router = create_router(settings)
    app = _App(
        title="tfmodels",
        version=version("tfmodels"),
        description="Validate and convert TensorFlow's protobuf messages: binary, JSON and text.",
        redoc_url=None,
        # A redirect would repeat the request's own text in a header.
        redirect_slashes=False,
        exception_handlers={HTTPException: http_error_handler, Exception: bug_handler},
    )
    app.include_router(router)
    # These need nothing injected, and as plain routes in front they are spared FastAPI's work.
    app.routes[:0] = [
        Route(route.path, route.endpoint, methods=["POST"])
        for route in router.routes
        if isinstance(route, Route) and route.methods == {"POST"}
    ]

    @app.head("/healthz", include_in_schema=False)
    @app.get("/healthz", operation_id="getHealth", tags=["service"])
    async def health() -> Health:
        """Answers as long as the server process does, however busy its workers are."""
        return Health(status="ok")

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(STATIC / "index.html", headers=_PAGE_HEADERS)

    # Looked up by name, so that no request's text reaches the file system.
    files = {file.name: file for file in STATIC.iterdir()}

    @app.get("/static/{name}", include_in_schema=False)
    async def static(name: str) -> FileResponse:
        if name not in files:
            raise HTTPException(404)
        return FileResponse(files[name], headers=_PAGE_HEADERS)

    return app
