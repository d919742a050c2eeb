"""Any input, whether one message or a file of records, as a series of readings."""

import contextlib
import io
import itertools
import os
from collections.abc import Iterator
from typing import IO, Any, Self, TypeAlias

from tfmodels.descriptors.registry import Registry
from tfmodels.diagnostics.errors import DecodeError, warn_of
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.limits import DEFAULT_LIMITS, Limits
from tfmodels.diagnostics.log import Log
from tfmodels.formats import FORMATS, require_format
from tfmodels.formats.compression import Compression
from tfmodels.formats.framing import BrokenInput
from tfmodels.formats.reading import Reading
from tfmodels.io.places import archive_in, entered, file_in, folder_in
from tfmodels.io.records import RecordReader
from tfmodels.io.shortcuts import Shortcut
from tfmodels.io.single import read_single, warn_of_emptiness
from tfmodels.io.sources import ByteSource
from tfmodels.model import Message
from tfmodels.model.decoding import as_bytes
from tfmodels.model.lookup import resolve
from tfmodels.model.subclasses import log_refusals
from tfmodels.recognition import formats as recognition
from tfmodels.recognition.foreign import foreign_file
from tfmodels.storage import Location, PathLike

Data: TypeAlias = bytes | bytearray | memoryview | str
Source: TypeAlias = PathLike | Location | IO[bytes]


class Input:
    """One message or a file of records, in any format and compression. Records are streamed.

    Iterate once, for a `Reading` of each message. Bad content never raises there: `findings` says
    what is wrong. `messages` and `only_message` raise instead.

    Args:
        source: The data, or a binary stream.
        type: A class or the name of one. Recognised if left out.
        name: The file's name, which is only a hint for recognition.
        format: A key of `FORMATS`. Recognised if left out.
        registry: Where to find types by name, for recognition and for each `Any`.
        ignore_unknown: Whether an unknown name in JSON, YAML or text is only a warning.
        allow_unfinished: Whether a cut last record is only a warning, as suits a file that is
            still being written.
        with_places: Whether to remember lines and columns, for findings of the checks.
        limits: How much the input may hold.

    Attributes:
        format: The format, which like `type_name` and `compression` is known from the first
            reading on.

    Raises:
        UnknownTypeError: If `type` names no type.
        ValueError: If `format` cannot be read.
    """

    # Whether content that is not recognised as records is to be read as records all the same.
    expects_records = False
    # Sees each record of Examples before the general reader does. Set it before iterating.
    shortcut: Shortcut | None = None
    _records: RecordReader | None = None
    _own_file: IO[bytes] | None = None

    def __init__(
        self,
        source: Data | IO[bytes],
        type: type[Message] | str | None = None,
        *,
        name: str = "",
        format: str | None = None,
        registry: Registry | None = None,
        ignore_unknown: bool = False,
        allow_unfinished: bool = False,
        with_places: bool = False,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        self.model = None if type is None else resolve(type, registry)
        self.format = None if format is None else require_format(format, FORMATS).name
        self.name, self.registry, self.limits = name, registry, limits
        stream: Any = source
        if isinstance(source, io.TextIOBase):
            raise TypeError("the stream gives text; open the file in binary mode, as with 'rb'")
        self._bytes = ByteSource(stream if hasattr(source, "read") else as_bytes(source))
        self.allow_unfinished = allow_unfinished
        descriptor = self.model.__descriptor__ if self.model else None
        # What is asked of each message. For a single one, it is then the reading itself.
        self._reading = Reading(
            b"", descriptor, self.format, Log(limits), ignore_unknown, with_places, registry
        )
        if descriptor and descriptor.cls is not self.model:
            self._reading.subclass = self.model

    @classmethod
    @contextlib.contextmanager
    def open(
        cls,
        path: Source,
        type: type[Message] | str | None = None,
        *,
        name: str | None = None,
        format: str | None = None,
        registry: Registry | None = None,
        ignore_unknown: bool = False,
        allow_unfinished: bool = False,
        with_places: bool = False,
        limits: Limits = DEFAULT_LIMITS,
    ) -> Iterator[Self]:
        """A context manager for the input in a file, which is closed as soon as it has been read.

        Args:
            path: A file's path or URL, or a binary stream, which is left open. A SavedModel's
                folder or archive stands for its main file.

        The other arguments are those of `Input`.

        Raises:
            OSError: If the file cannot be read.
            DecodeError: If it is a damaged archive.
        """
        with contextlib.ExitStack() as closing:
            if isinstance(path, str | os.PathLike | Location):
                file = file_in(entered(path, limits))
                stream, own_name = closing.enter_context(file.open()), str(file)
            elif archive := archive_in(path, name or "", limits):
                file = file_in(folder_in(archive))
                stream, own_name, name = closing.enter_context(file.open()), str(file), None
            else:
                stream, own_name = path, getattr(path, "name", "")
            source = cls(
                stream,
                type,
                name=own_name if name is None and isinstance(own_name, str) else name or "",
                format=format,
                registry=registry,
                ignore_unknown=ignore_unknown,
                allow_unfinished=allow_unfinished,
                with_places=with_places,
                limits=limits,
            )
            source._own_file = None if stream is path else stream
            yield source

    @property
    def type_name(self) -> str | None:
        """The full name of the type, if one was given or has been recognised."""
        return self._reading.descriptor.name if self._reading.descriptor else None

    @property
    def has_records(self) -> bool:
        """Whether the format is one of records."""
        return self.format is not None and FORMATS[self.format].holds_records

    @property
    def compression(self) -> Compression | None:
        """Either of "gzip" and "zlib", or None."""
        return self._bytes.compression

    @property
    def record(self) -> int | None:
        """The number of the latest reading's record, from 0. None if it is not a record."""
        return self._records.index if self._records else None

    @property
    def size(self) -> int | None:
        """The bytes in all, before unpacking. None for a pipe."""
        return self._bytes.size

    @property
    def bytes_read(self) -> int:
        """How much of `size` has been read. Another thread may watch it, to show progress."""
        return self._bytes.bytes_read

    def __iter__(self) -> Iterator[Reading]:
        readings = self._readings()
        return map(_judged_by_subclass, readings) if self._reading.subclass else readings

    def _readings(self) -> Iterator[Reading]:
        name = os.path.basename(self.name)
        self._bytes.start(recognition.compression_of_name(name), self.limits.record_bytes)
        self.format = self.format or self._record_format(name)
        if self.format and self.has_records:
            self._records = RecordReader(self._bytes, FORMATS[self.format], self._reading, name)
            self._records.shortcut = self.shortcut
            yield from self._records.readings(self.allow_unfinished)
            self._close()
            return
        try:
            self._reading.data = self._bytes.whole()
        except BrokenInput as broken:
            what = foreign_file(self._bytes.head)
            self._reading.log.error(
                "wrong-format" if what else broken.rule, None, what or str(broken)
            )
        else:
            self._reading = read_single(self._reading, name)
            warn_of_emptiness(self._reading)
        self.format = self._reading.format
        self._close()
        yield self._reading

    def findings(self, reading: Reading, *, only_losses: bool = False) -> list[Finding]:
        """What is wrong with the latest reading, or with `only_losses` what it dropped."""
        if not reading.log.items:
            return []
        findings = reading.log.findings(only_losses=only_losses)
        if reading.subclass:  # Its validators know only paths.
            findings = [
                reading.locate(one) if one.rule == "refused-by-model" else one for one in findings
            ]
        return list(map(self.placed, findings))

    def placed(self, finding: Finding) -> Finding:
        """A finding about the latest reading's message, with its place in the whole file."""
        return self._records.placed(finding) if self._records else finding

    def source_lines(self, numbers: set[int]) -> dict[int, str]:
        """The text of those of these lines, counted from 1, that findings have pointed to."""
        every = itertools.islice(
            enumerate(io.BytesIO(self._reading.data), 1), max(numbers, default=0)
        )
        return {
            number: line.decode("utf-8-sig", errors="replace").rstrip("\r\n")
            for number, line in (self._records.placed_lines.items() if self._records else every)
            if number in numbers
        }

    def messages(self, losses: list[Finding] | None = None) -> Iterator[Any]:
        """The messages, one by one.

        Args:
            losses: Receives what is dropped, which otherwise issues a `DataLossWarning`.

        Raises:
            DecodeError: At the first error, after the good messages before it.
        """
        subclass = self._reading.subclass
        for reading in self._readings():
            if reading.log.items:
                if reading.log.failed:
                    raise DecodeError(self.findings(reading))
                if losses is None:
                    warn_of(self.findings(reading, only_losses=True), stacklevel=3)
                else:
                    losses += self.findings(reading, only_losses=True)
                if reading.message is None:
                    continue
            yield subclass._adopt(reading.message) if subclass else reading.message

    def only_message(self) -> Any:
        """The message. Raises `DecodeError` on an error, and unless there is exactly one."""
        losses: list[Finding] = []
        found = list(itertools.islice(self.messages(losses), 2))
        if len(found) != 1:
            raise not_one_message(self, "read it with read_records")
        warn_of(losses, stacklevel=3)
        return found[0]

    def _record_format(self, name: str) -> str | None:
        if recognition.may_be_json_lines(self._bytes.head):
            self._bytes.look_past_first_line()
        head = self._bytes.head
        if not head and self.compression and recognition.format_for_name(name) is None:
            return "tfrecord"
        format = recognition.record_format(head, name)
        if format is None and self.expects_records:
            return "jsonl" if recognition.message_format(head) == "json" else "tfrecord"
        return format

    def _close(self) -> None:
        """Windows cannot replace a file that is open, as `convert a -o a` would have it."""
        if self._own_file:
            self._own_file.close()


def _judged_by_subclass(reading: Reading) -> Reading:
    if reading.subclass and reading.message is not None:
        log_refusals(reading.subclass, reading.message, reading.log)
        if reading.failed:
            reading.message = None
    return reading


def not_one_message(source: Input, advice: str) -> DecodeError:
    what = f"{source.type_name} records" if source.type_name else "records"
    problem = f"this is a file of {what}, not one message; {advice}"
    return DecodeError([Finding(severity="error", rule="wrong-format", path="", message=problem)])
