"""The entry points of ProtoJSON."""

import enum
import json
from typing import Any

import jiter
import pydantic_core

from tfmodels._pause import pause, resume
from tfmodels.codec import tables
from tfmodels.codec.garbage import LARGE_INPUT
from tfmodels.codec.json.python_values import PythonWriter
from tfmodels.codec.json.reader import JsonReader
from tfmodels.codec.json.writer import JsonWriter
from tfmodels.codec.unwritable import WRITER_FAILURES, explained
from tfmodels.descriptors.messages import MessageDescriptor, Resolver
from tfmodels.descriptors.scalars import Source
from tfmodels.diagnostics.errors import EncodeError
from tfmodels.diagnostics.log import Log
from tfmodels.diagnostics.paths import Path


class Naming(enum.IntEnum):
    """Which of a field's names is its key in a document."""

    JSON = 0
    PROTO = 1
    ATTRIBUTE = 2


def read_document(
    document: Any,
    descriptor: MessageDescriptor,
    log: Log,
    source: Source,
    *,
    registry: Resolver | None = None,
    ignore_unknown: bool = False,
    root: Path = None,
    consumes: bool = False,
) -> Any:
    """The message for a parsed document that stands at `root` in its file.

    `consumes` is faster, and leaves of the document only what the faults point into.
    """
    reader = JsonReader(log, registry or descriptor.registry, source, ignore_unknown, root)
    reader.consumes = consumes
    try:
        return reader.message(tables.table_of(descriptor), document, 0)
    finally:
        reader.finish()


def read_arguments(arguments: dict[str, Any], descriptor: MessageDescriptor, log: Log) -> Any:
    """The message for a constructor's arguments, which are fields even in a well-known type."""
    reader = JsonReader(log, descriptor.registry, Source.CONSTRUCTOR, False, None)
    return reader.fields(tables.table_of(descriptor), arguments, 0)


def write_json(
    message: Any,
    log: Log,
    *,
    registry: Resolver | None = None,
    naming: Naming = Naming.JSON,
    with_defaults: bool = False,
    with_nulls: bool = False,
    indent: int | None = None,
) -> str:
    """The message as ProtoJSON, on one line unless `indent` is given. See `JsonWriter`."""
    descriptor = message.__descriptor__
    writer = JsonWriter(log, registry or descriptor.registry, naming, with_defaults, with_nulls)
    try:
        writer.message(message, tables.table_of(descriptor), 0, None)
        text = writer.out.text()
    except WRITER_FAILURES as failure:
        raise explained(failure, message, log, needs_utf8=True) from None
    finally:
        writer.finish()
    if log.failed:
        raise EncodeError(log.findings())
    return text if indent is None else pydantic_core.to_json(_parsed(text), indent=indent).decode()


def write_document(
    message: Any,
    log: Log,
    *,
    registry: Resolver | None = None,
    naming: Naming = Naming.JSON,
    with_defaults: bool = False,
    with_nulls: bool = False,
    python: bool = False,
) -> Any:
    """The ProtoJSON document.

    With `python`, its values stay as the model holds them, and `with_defaults` implies the nulls.
    """
    if not python:
        text = write_json(
            message,
            log,
            registry=registry,
            naming=naming,
            with_defaults=with_defaults,
            with_nulls=with_nulls,
        )
        return _parsed(text)
    descriptor = message.__descriptor__
    writer = PythonWriter(log, descriptor.registry, naming, with_defaults)
    is_paused = pause()
    try:
        return writer.message(message, tables.table_of(descriptor), 0)
    except WRITER_FAILURES as failure:
        raise explained(failure, message, log) from None
    finally:
        if is_paused:
            resume()


def log_unknown_fields(message: Any, log: Log) -> None:
    """Log as losses the unknown fields of this message, though not those of messages inside it."""
    writer = PythonWriter(log, message.__descriptor__.registry, Naming.JSON, False)
    writer.drop_unknown(tables.table_of(message.__descriptor__), message.__dict__, 0)


def _parsed(text: str) -> Any:
    is_paused = len(text) >= LARGE_INPUT and pause()
    try:
        return jiter.from_json(text.encode())
    except ValueError:
        return json.loads(text)  # jiter stops at 200 levels, and 100 of ours can be more.
    finally:
        if is_paused:
            resume()
