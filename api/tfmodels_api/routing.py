"""What our routes add to FastAPI's: problem documents, a line in the log, and HEAD."""

import logging
import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect

from tfmodels import UnknownTypeError
from tfmodels_api.problems import LOG, Problem, bad_fields

Function = TypeVar("Function", bound=Callable[..., Any])
_MOST_QUERIES = 64


class Route(APIRoute):
    """Renders its own errors and logs itself, and so asks nothing of the app that includes it."""

    # FastAPI takes longer to read a query than we take to validate a small message. Only our own
    # app sets this to keep the results: in another, FastAPI must still run the app's dependencies.
    parameters_by_query: dict[bytes, object] | None = None

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def answer(request: Request) -> Response:
            scope, known, response = request.scope, self.parameters_by_query, None
            started, asked = time.perf_counter(), known and known.get(scope["query_string"])
            try:
                response = await (self.endpoint(request, asked) if asked else handle(request))
            except Problem as problem:
                response = problem.response()
            except RequestValidationError as error:
                response = bad_fields(error.errors()).response()
            except UnknownTypeError as error:
                response = Problem(404, str(error), candidates=error.candidates).response()
            except ClientDisconnect:
                response = Problem(499, "the client left").response()
            finally:
                self._log(request, response.status_code if response else 500, started)
            if known is not None:
                if len(known) > _MOST_QUERIES:
                    known.clear()
                known[scope["query_string"]] = scope.get("tfmodels.asked")
            return response

        return answer

    def _log(self, request: Request, status: int, started: float) -> None:
        type, size = request.scope.get("tfmodels.type"), request.scope.get("tfmodels.size", 0)
        ms = (time.perf_counter() - started) * 1000
        line = f"{self.name} type={type or '-'} bytes={size} status={status} ms={ms:.1f}"
        if LOG.isEnabledFor(logging.INFO):  # `LOG.info` would also search the stack for its caller.
            LOG.handle(LOG.makeRecord(LOG.name, logging.INFO, "", 0, line, (), None))


def get_and_head(router: APIRouter, path: str, **operation: Any) -> Callable[[Function], Function]:
    """As `router.get`, and HEAD is answered too, though OpenAPI lists only the GET."""

    def register(endpoint: Function) -> Function:
        router.add_api_route(path, endpoint, methods=["GET", "HEAD"], include_in_schema=False)
        return router.get(path, **operation)(endpoint)

    return register
