"""`loads`, `load` and `read_records`."""

from collections.abc import Iterator
from typing import IO, Any, TypeVar, overload

from tfmodels.descriptors.registry import Registry
from tfmodels.diagnostics.limits import DEFAULT_LIMITS, Limits
from tfmodels.diagnostics.log import Log
from tfmodels.formats import MESSAGE_FORMATS, RECORD_FORMATS, require_format
from tfmodels.formats.reading import Reading
from tfmodels.io.inputs import Data, Input
from tfmodels.io.single import SMALL_BYTES, attempt
from tfmodels.model import Message
from tfmodels.model.lookup import resolve
from tfmodels.recognition.formats import message_format
from tfmodels.storage import PathLike as PathLike

Model = TypeVar("Model", bound=Message)


@overload
def loads(
    data: Data,
    type: type[Model],
    *,
    format: str | None = ...,
    registry: Registry | None = ...,
    ignore_unknown: bool = ...,
    limits: Limits = ...,
) -> Model: ...
@overload
def loads(
    data: Data,
    type: str | None = ...,
    *,
    format: str | None = ...,
    registry: Registry | None = ...,
    ignore_unknown: bool = ...,
    limits: Limits = ...,
) -> Any: ...
def loads(
    data: Data,
    type: type[Message] | str | None = None,
    *,
    format: str | None = None,
    registry: Registry | None = None,
    ignore_unknown: bool = False,
    limits: Limits = DEFAULT_LIMITS,
) -> Any:
    """Read one message, in any format and compression.

    Args:
        data: The content.
        type: A class or the name of one. Recognised if left out.
        format: A key of `FORMATS`. Recognised if left out.
        registry: Where to find types by name, for recognition and for each `Any`.
        ignore_unknown: Whether to drop unknown names in JSON, YAML and text, rather than fail.
        limits: How much the input may hold.

    Returns:
        The message. Whatever was dropped issues a `DataLossWarning`.

    Raises:
        DecodeError: If the content is bad, or holds several records.
        UnknownTypeError: If `type` names no type.
    """
    if type is not None and isinstance(data, bytes) and len(data) < SMALL_BYTES:
        message = _clean_message(
            data, resolve(type, registry), format or message_format(data), registry, limits
        )
        if message is not None:
            return message
    return Input(
        data, type, format=format, registry=registry, ignore_unknown=ignore_unknown, limits=limits
    ).only_message()


def _clean_message(
    data: bytes, model: type[Message], format: str, registry: Registry | None, limits: Limits
) -> Any:
    """The commonest call, without the cost of an `Input`. None unless there is nothing to say."""
    descriptor = model.__descriptor__
    if descriptor.cls is not model or format not in MESSAGE_FORMATS:
        return None
    reading = Reading(data, descriptor, format, Log(limits), False, False, registry)
    attempt(reading)
    # Text that sets no field may be binary.
    return reading.message if not reading.log.items and reading.message.__dict__ else None


@overload
def load(
    path: PathLike | IO[bytes],
    type: type[Model],
    *,
    format: str | None = ...,
    registry: Registry | None = ...,
    ignore_unknown: bool = ...,
    limits: Limits = ...,
) -> Model: ...
@overload
def load(
    path: PathLike | IO[bytes],
    type: str | None = ...,
    *,
    format: str | None = ...,
    registry: Registry | None = ...,
    ignore_unknown: bool = ...,
    limits: Limits = ...,
) -> Any: ...
def load(
    path: PathLike | IO[bytes],
    type: type[Message] | str | None = None,
    *,
    format: str | None = None,
    registry: Registry | None = None,
    ignore_unknown: bool = False,
    limits: Limits = DEFAULT_LIMITS,
) -> Any:
    """Read one message from a file. The other arguments and the result are those of `loads`.

    Args:
        path: A file's path or URL, or a binary stream. A SavedModel's folder or archive stands for
            its main file.

    Raises:
        DecodeError: If the content is bad, or holds several records.
        OSError: If the file cannot be read.
    """
    with Input.open(
        path, type, format=format, registry=registry, ignore_unknown=ignore_unknown, limits=limits
    ) as source:
        return source.only_message()


@overload
def read_records(
    path: PathLike | IO[bytes],
    type: type[Model],
    *,
    format: str | None = ...,
    registry: Registry | None = ...,
    ignore_unknown: bool = ...,
    limits: Limits = ...,
) -> Iterator[Model]: ...
@overload
def read_records(
    path: PathLike | IO[bytes],
    type: str | None = ...,
    *,
    format: str | None = ...,
    registry: Registry | None = ...,
    ignore_unknown: bool = ...,
    limits: Limits = ...,
) -> Iterator[Any]: ...
def read_records(
    path: PathLike | IO[bytes],
    type: type[Message] | str | None = None,
    *,
    format: str | None = None,
    registry: Registry | None = None,
    ignore_unknown: bool = False,
    limits: Limits = DEFAULT_LIMITS,
) -> Iterator[Any]:
    """Stream the messages of a file of records. The other arguments are those of `loads`.

    Args:
        path: The file's path or URL, or a binary stream. It may be compressed with gzip or zlib.
        format: "tfrecord" or "jsonl", which are recognised if it is left out, or "delimited".

    Returns:
        An iterator, which opens the file when it is first asked for a message.

    Raises:
        DecodeError: At damage, with its record and place, after the good records before it.
        OSError: If the file cannot be read.
    """
    if format is not None:
        require_format(format, RECORD_FORMATS)
    with Input.open(
        path, type, format=format, registry=registry, ignore_unknown=ignore_unknown, limits=limits
    ) as source:
        source.expects_records = True
        yield from source.messages()
