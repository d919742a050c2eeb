"""The tfmodels service. These names are the public interface; the modules are internal.

Each is loaded when first used, so that a worker process imports no FastAPI.
"""

from typing import TYPE_CHECKING

from tfmodels._lazy import lazy_exports

_SOURCES = {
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
    __all__ = sorted(_SOURCES)
    __getattr__, __dir__ = lazy_exports(globals(), _SOURCES)
