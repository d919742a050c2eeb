"""The files that a browser loads: the page, and the API docs. All come from installed packages."""

import html
import importlib.resources
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, HTMLResponse
from starlette.exceptions import HTTPException

STATIC = Path(__file__).parent / "static"
# Not from `mimetypes`, which on Windows asks the registry and may call a script text/plain.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".map": "application/json",
    ".mjs": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".woff2": "font/woff2",
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    # After an upgrade, a browser must not mix the old scripts with the new.
    "Cache-Control": "no-cache",
}
# With a validatorUrl, Swagger UI may send the document's address to the internet.
_DOCS = """<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>tfmodels API</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="{root}/static/icon.svg">
<link rel="stylesheet" href="{root}/docs/swagger-ui.css"><div id="docs"></div>
<script src="{root}/docs/swagger-ui-bundle.js"></script>
<script src="{root}/static/api-docs.js"></script>
<script>SwaggerUIBundle({{url: '{root}/openapi.json', dom_id: '#docs', deepLinking: true,
  plugins: [mendSwaggerUi], validatorUrl: null}})</script></html>"""


def create_assets_router() -> APIRouter:
    router = APIRouter(include_in_schema=False)
    page_files = _files_in(STATIC)
    docs_files = _files_in(Path(str(importlib.resources.files("fastapi_swagger.resources"))))

    @router.api_route("/", methods=["GET", "HEAD"])
    async def page(request: Request) -> Response:
        return _answer(request, page_files["index.html"])

    @router.api_route("/static/{name:path}", methods=["GET", "HEAD"])
    async def page_file(request: Request, name: str) -> Response:
        return _answer(request, page_files.get(name))

    @router.api_route("/docs", methods=["GET", "HEAD"])
    async def docs(request: Request) -> Response:
        root = html.escape(request.scope.get("root_path", "").rstrip("/"))
        return HTMLResponse(_DOCS.format(root=root))

    @router.api_route("/docs/{name}", methods=["GET", "HEAD"])
    async def docs_file(request: Request, name: str) -> Response:
        return _answer(request, docs_files.get(name))

    return router


def _files_in(folder: Path) -> dict[str, Path]:
    """Requests look files up here by name, so that none of their text reaches the file system."""
    files = (file for file in folder.rglob("*") if file.suffix in _MEDIA_TYPES)
    return {file.relative_to(folder).as_posix(): file for file in files}


def _answer(request: Request, file: Path | None) -> Response:
    if file is None:
        raise HTTPException(404)
    media_type = _MEDIA_TYPES[file.suffix]
    response = FileResponse(file, headers=_HEADERS, media_type=media_type, stat_result=file.stat())
    if (tag := response.headers["etag"]) in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=_HEADERS | {"ETag": tag})
    return response
