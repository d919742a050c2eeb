"""The settings of the service."""

import os
import re
from pathlib import Path
from typing import Annotated

from pydantic import Field, PositiveInt, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from tfmodels import Limits

MIB = 1 << 20
_LARGEST_MESSAGE = 2**31 - 1
_DEEPEST = Limits().depth
_PREFIX = re.compile(r"(/[\w.~%@+=,-]+)*")
_ORIGIN = re.compile(r"\*|[a-z][a-z0-9+.-]*://[^/*?#\s]+")


class Settings(BaseSettings):
    """Each is read from the variable `TFMODELS_<NAME>`. A limit holds for one server process.

    Attributes:
        max_body_bytes: Bytes in one body, unpacked.
        max_messages: Messages in one body.
        max_depth: Levels of nesting.
        max_findings: Findings in one report.
        timeout_seconds: Time from a request's start until its answer is ready.
        max_memory_bytes: Memory for the work on one request. Enforced on Linux.
        max_buffer_bytes: Memory for all bodies and answers in transit or waiting.
        max_waiting: Requests that may wait for each worker.
        protos: Paths for `load_protos`, whose types are offered beside the catalog's. The variable
            separates them as `PATH` does.
        proto_includes: Folders in which their imports are looked for, separated likewise.
        proto_modules: The names of generated `_pb2` modules, whose types are offered too. The
            variable separates them by commas.
        cors_origins: The origins whose pages may call the service, or `*`. The variable separates
            them by commas.
        root_path: The prefix under which a proxy offers the service.
    """

    model_config = SettingsConfigDict(env_prefix="TFMODELS_", frozen=True)

    max_body_bytes: int = Field(default=128 * MIB, ge=1, le=_LARGEST_MESSAGE)
    max_messages: PositiveInt = 2_000_000
    max_depth: int = Field(default=_DEEPEST, ge=1, le=_DEEPEST)
    max_findings: PositiveInt = 1000
    timeout_seconds: float = Field(default=120, gt=0, le=86_400)
    max_memory_bytes: int = Field(default=2048 * MIB, ge=256 * MIB)
    max_buffer_bytes: PositiveInt = 512 * MIB
    max_waiting: int = Field(default=64, ge=0)
    protos: Annotated[tuple[Path, ...], NoDecode] = ()
    proto_includes: Annotated[tuple[Path, ...], NoDecode] = ()
    proto_modules: Annotated[tuple[str, ...], NoDecode] = ()
    cors_origins: Annotated[tuple[str, ...], NoDecode] = ()
    root_path: str = ""

    @field_validator("protos", "proto_includes", mode="before")
    @classmethod
    def _split_paths(cls, value: object) -> object:
        return tuple(filter(None, value.split(os.pathsep))) if isinstance(value, str) else value

    @field_validator("proto_modules", "cors_origins", mode="before")
    @classmethod
    def _split_at_commas(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("cors_origins")
    @classmethod
    def _as_browsers_send_them(cls, given: tuple[str, ...]) -> tuple[str, ...]:
        origins = tuple(origin.lower().removesuffix("/") for origin in given)
        for origin in origins:
            if not _ORIGIN.fullmatch(origin):
                raise ValueError(f"{origin!r} is not an origin, such as https://app.example:8443")
        return origins

    @field_validator("root_path")
    @classmethod
    def _as_a_prefix(cls, given: str) -> str:
        prefix = f"/{given.strip('/')}".removesuffix("/")
        if not _PREFIX.fullmatch(prefix):
            raise ValueError(f"{given!r} is not a path, such as /tfmodels")
        if prefix in ("/v1", "/docs", "/static"):
            raise ValueError(f"{prefix} could not be told from the service's own {prefix}")
        return prefix
