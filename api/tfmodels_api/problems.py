"""Errors, as RFC 9457 problem documents."""

import logging
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from tfmodels import Finding

PROBLEM_JSON = "application/problem+json"
# Below uvicorn's logger, so that it follows --log-level and needs no set-up.
LOG = logging.getLogger("uvicorn.error.tfmodels")
_RETRY_SECONDS = 5
_MOST_ERRORS = 1000
# Python's phrases for these change with its version, and it has none for nginx's 499.
_TITLES = {413: "Content Too Large", 422: "Unprocessable Content", 499: "Client Closed Request"}


def _optional(description: str) -> Any:
    return Field(default=None, description=description, exclude_if=lambda value: value is None)


class ProblemDocument(BaseModel):
    """Why a request failed (RFC 9457)."""

    type: str = Field(default="about:blank", description="The status says what kind it is.")
    title: str = Field(description="The phrase of the status.")
    status: int = Field(description="The HTTP status.")
    detail: str = Field(description="What is wrong, for people. The wording may change.")
    findings: list[Finding] | None = _optional("The faults in the content or the parameters.")
    limit: str | None = _optional("The environment variable that sets the limit that was passed.")
    candidates: list[str] | None = _optional("Type names that come close to the one given.")


class Problem(Exception):
    def __init__(
        self, status: int, detail: str, *, headers: Mapping[str, str] | None = None, **members: Any
    ) -> None:
        title = _TITLES.get(status) or HTTPStatus(status).phrase
        self.document = ProblemDocument(title=title, status=status, detail=detail, **members)
        self.headers = headers

    def response(self) -> Response:
        content = self.document.model_dump_json()
        return Response(content, self.document.status, self.headers, PROBLEM_JSON)


def over_limit(setting: str, detail: str, findings: list[Finding] | None = None) -> Problem:
    name = f"TFMODELS_{setting.upper()}"
    return Problem(413, f"{detail} ({name})", limit=name, findings=findings)


def unavailable(detail: str) -> Problem:
    return Problem(503, detail, headers={"Retry-After": str(_RETRY_SECONDS)})


def bad_parameter(where: str, name: str, problem: str) -> Problem:
    return bad_content([_as_finding({"type": "invalid", "loc": (where, name), "msg": problem})])


def bad_fields(errors: Sequence[Mapping[str, Any]]) -> Problem:
    """For pydantic's errors, each with a `loc` that starts as FastAPI's do."""
    return bad_content(list(map(_as_finding, errors[:_MOST_ERRORS])))


def bad_content(findings: list[Finding]) -> Problem:
    first = next(finding for finding in findings if finding.severity == "error")
    return Problem(422, first.message, findings=findings)


async def request_validation_handler(request: Request, error: Exception) -> Response:
    """Answer FastAPI's `RequestValidationError` with a problem document that echoes no input.

    FastAPI's own answer repeats the whole input, and fails if that holds NaN or raw bytes.

    Args:
        request: The request that failed.
        error: The `RequestValidationError`.

    Returns:
        A 422, with a finding for each fault.
    """
    assert isinstance(error, RequestValidationError)
    return bad_fields(error.errors()).response()


def _as_finding(error: Mapping[str, Any]) -> Finding:
    where, *steps = error["loc"] or ["body"]
    rule, message = error["type"].replace("_", "-"), error["msg"].removeprefix("Value error, ")
    if where != "body":
        name = "".join(f" {_short(step, 80)}" for step in steps[:1])
        rule, message, steps = "invalid-parameter", f"{where} parameter{name}: {message}", []
    elif rule == "json-invalid":
        rule, steps = "syntax", []  # Its step is an offset.
    path = "".join("/" + _short(step, 80).replace("~", "~0").replace("/", "~1") for step in steps)
    return Finding(severity="error", rule=rule, path=path, message=_short(message, 400))


def _short(value: object, length: int) -> str:
    """Cut, and free of lone surrogates, which UTF-8 cannot hold."""
    text = str(value)
    return text[:length].encode(errors="replace").decode() + "..." * (len(text) > length)


async def http_error_handler(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    return Problem(error.status_code, error.detail, headers=error.headers).response()


async def bug_handler(request: Request, error: Exception) -> Response:
    return Problem(500, "this is a bug in tfmodels; the log says where").response()
