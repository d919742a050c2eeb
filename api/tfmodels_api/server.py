"""Running the app on uvicorn."""

import math

import uvicorn

from tfmodels_api.settings import Settings


def serve(host: str = "127.0.0.1", port: int = 8000, workers: int | None = None) -> None:
    """Serve until SIGINT or SIGTERM, then let running requests finish."""
    uvicorn.run(
        "tfmodels_api:create_app",
        factory=True,
        host=host,
        port=port,
        workers=workers,
        # Its lines hold the request's own text. The routes log themselves.
        access_log=False,
        ws="none",
        timeout_graceful_shutdown=math.ceil(Settings().timeout_seconds),
    )
