"""The tfmodels service. These names are the public interface; the modules are internal.

Each is loaded when first used, so that a worker process imports no FastAPI.

Attributes:
    app: The service with the settings of the environment, as in `uvicorn tfmodels_api:app`.
    router: Its routes under /v1, for `include_router` in your own app.
"""

import importlib
from typing import TYPE_CHECKING

_MODULE_BY_NAME = {
    "Settings": ".settings",
    "app": ".defaults",
    "create_app": ".application",
    "create_router": ".routes",
    "request_validation_handler": ".problems",
    "router": ".defaults",
    "serve": ".server",
}

if TYPE_CHECKING:
    from tfmodels_api.application import create_app as create_app
    from tfmodels_api.defaults import app as app
    from tfmodels_api.defaults import router as router
    from tfmodels_api.problems import request_validation_handler as request_validation_handler
    from tfmodels_api.routes import create_router as create_router
    from tfmodels_api.server import serve as serve
    from tfmodels_api.settings import Settings as Settings
else:
    __all__ = sorted(_MODULE_BY_NAME)

    def __getattr__(name: str) -> object:
        if name not in _MODULE_BY_NAME:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_MODULE_BY_NAME[name], __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
