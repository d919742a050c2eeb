"""The table of formats. To add a format, write a module with its verbs and give it a row.

A format of one message has the verbs `read` and `write`, and `parse` too if it spells a ProtoJSON
document. One that has comments has `find_comment`. A format of records has `split` and
`frame`.
"""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType, ModuleType
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tfmodels.descriptors.messages import MessageDescriptor
    from tfmodels.diagnostics.log import Log
    from tfmodels.formats.framing import Record
    from tfmodels.formats.reading import Reading
    from tfmodels.formats.style import Style
    from tfmodels.model import Message


@dataclass(frozen=True, kw_only=True)
class Format:
    """One row of `FORMATS`. The attributes below are public; the rest is internal.

    Attributes:
        name: The value for `format=` and `to=`.
        description: A few words for people.
        suffixes: The endings of its file names, the usual one first.
        media_types: Its media types, the one to answer with first.
        is_text: Whether it is UTF-8 text.
        holds_records: Whether a file holds any number of items, rather than one message.
        is_readable: False if it is only an output of `Conversion`.
        types: The full names of the only types that it holds. Empty if it holds any.
    """

    name: str
    description: str
    suffixes: tuple[str, ...] = ()
    media_types: tuple[str, ...]
    is_text: bool
    holds_records: bool = False
    is_readable: bool = True
    types: tuple[str, ...] = ()

    # A pattern for the conventional names that have no suffix of ours.
    file_names: str = ""
    # Whether it spells a ProtoJSON document.
    is_document: bool = False
    # Whether fields that the type lacks survive in it.
    keeps_unknown: bool = False
    # Whether TensorFlow reads it as a stream, which has checksums and may be compressed.
    is_read_by_tensorflow: bool = False
    # The format of one record.
    inner: str = ""

    @functools.cached_property
    def _verbs(self) -> ModuleType:
        return importlib.import_module(f"{__name__}.{self.name}")

    @functools.cached_property
    def read(self) -> Callable[[Reading, MessageDescriptor], None]:
        """Gives the reading its message. Logs faults, and raises `Stop` where it cannot go on."""
        return self._verbs.read  # type: ignore[no-any-return]

    @functools.cached_property
    def write(self) -> Callable[[Message, Log, Style], bytes]:
        """Gives a message's bytes, as one record if the format has records. Logs losses."""
        if not self.inner:
            return self._verbs.write  # type: ignore[no-any-return]
        write, frame = FORMATS[self.inner].write, self._verbs.frame
        return lambda message, log, style: frame(write(message, log, style.on_one_line))

    def parse(self, data: bytes, log: Log) -> Any:
        """The document, in dicts and lists. Raises `Stop`."""
        return self._verbs.parse(data, log)

    def find_comment(self, data: bytes) -> int | None:
        """Where the first comment of sound text or YAML begins, in characters."""
        return self._verbs.find_comment(data)  # type: ignore[no-any-return]

    def split(self, stream: IO[bytes], most_bytes: int) -> Iterator[Record]:
        """The records of a stream. Raises `BrokenInput` after the good ones."""
        return self._verbs.split(stream, most_bytes)  # type: ignore[no-any-return]

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


_ROWS = (
    Format(
        name="binary",
        description="Protobuf's binary format",
        suffixes=(".pb", ".binpb", ".bin", ".meta"),
        media_types=("application/x-protobuf", "application/protobuf"),
        is_text=False,
        keeps_unknown=True,
    ),
    Format(
        name="json",
        description="ProtoJSON",
        suffixes=(".json",),
        media_types=("application/json", "application/protobuf+json"),
        is_text=True,
        is_document=True,
    ),
    Format(
        name="text",
        description="Protobuf's text format",
        suffixes=(".pbtxt", ".txtpb", ".textproto", ".textpb", ".prototxt", ".txt", ".config"),
        media_types=("text/plain",),
        is_text=True,
        file_names=r"\Acheckpoint\Z",
    ),
    Format(
        name="yaml",
        description="ProtoJSON's document in YAML 1.2",
        suffixes=(".yaml", ".yml"),
        media_types=("application/yaml", "application/x-yaml", "text/yaml"),
        is_text=True,
        is_document=True,
    ),
    Format(
        name="tfrecord",
        description="Binary messages, each with its size and checksums",
        suffixes=(".tfrecord", ".tfrecords", ".tfrec", ".record"),
        media_types=("application/x-tfrecord",),
        is_text=False,
        holds_records=True,
        file_names=r"tfevents|\Atf_serving_warmup_requests\Z|\A[^.]*-[0-9]+-of-[0-9]+\Z",
        is_read_by_tensorflow=True,
        keeps_unknown=True,
        inner="binary",
    ),
    Format(
        name="jsonl",
        description="One ProtoJSON message a line",
        suffixes=(".jsonl", ".ndjson"),
        media_types=("application/jsonl", "application/x-ndjson"),
        is_text=True,
        holds_records=True,
        inner="json",
    ),
    Format(
        name="delimited",
        description="Binary messages, each after its size as a varint",
        media_types=("application/x-protobuf-delimited",),
        is_text=False,
        holds_records=True,
        keeps_unknown=True,
        inner="binary",
    ),
    Format(
        name="rows",
        description="Examples or scalars as JSON Lines of plain values",
        media_types=("application/jsonl", "application/x-ndjson"),
        is_text=True,
        holds_records=True,
        is_readable=False,
        types=("tensorflow.Event", "tensorflow.Example", "tensorflow.SequenceExample"),
    ),
)
FORMATS: Mapping[str, Format] = MappingProxyType({row.name: row for row in _ROWS})

READABLE_FORMATS = tuple(row.name for row in _ROWS if row.is_readable)
MESSAGE_FORMATS = tuple(row.name for row in _ROWS if not row.holds_records)
RECORD_FORMATS = tuple(row.name for row in _ROWS if row.inner)


def require_format(name: str, among: Iterable[str] = READABLE_FORMATS) -> Format:
    """The row with this name. Raises `ValueError`."""
    if name not in among:
        raise ValueError(f"format must be one of {', '.join(among)}, not {name!r}")
    return FORMATS[name]
