"""A checkpoint's index: the tensors that it has, and where their bytes lie."""

import math
import re
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from tfmodels.checks.values.dtypes import DTYPES, why_unusable
from tfmodels.checks.values.shapes import sizes_fault
from tfmodels.diagnostics.errors import DecodeError
from tfmodels.diagnostics.wording import count, excerpt
from tfmodels.model import Message
from tfmodels.proto.tensorflow import (
    BundleEntryProto,
    BundleHeaderProto,
    BundleHeaderProtoEndianness,
)
from tfmodels.savedmodel.checkpoint.slices import PART_MARK, Region, part_key, region_of, whole
from tfmodels.savedmodel.checkpoint.table import Row, is_table, table_rows
from tfmodels.savedmodel.folder import Folder, Unreadable, finding_in, first_error, leaves_folder

# The entry in which TensorFlow 2 says which object each variable belongs to.
OBJECT_GRAPH = "_CHECKPOINTABLE_OBJECT_GRAPH"
INDEX_SUFFIX = ".index"
META_SUFFIX = ".meta"
PART_OF_CHECKPOINT = re.compile(r"(.+)\.(?:index|meta|(?P<shard>data-\d{5}-of-\d{5}))", re.DOTALL)
_FORMAT_VERSION = 1

_Parsed = TypeVar("_Parsed", bound=Message)


class Part(NamedTuple):
    """One run of bytes in a shard: all of a variable or, if that is partitioned, a region of it."""

    name: str
    dtype: int
    region: Region
    shard: str
    offset: int
    size: int
    checksum: int

    @property
    def shape(self) -> list[int]:
        return list(map(len, self.region))

    @property
    def end(self) -> int:
        """How long the shard must be."""
        return self.offset + self.size if self.size else 0


class Variable(NamedTuple):
    dtype: int
    shape: list[int]
    parts: list[Part]


@dataclass
class Checkpoint:
    """What an index says. `file` and the names of shards are relative to `folder`."""

    folder: Folder
    file: str
    is_big_endian: bool
    variables: dict[str, Variable]


def read_index(folder: Folder, prefix: str) -> Checkpoint:
    """Raises `Unreadable` at the first fault, since TensorFlow too reads an index whole."""
    file = prefix + INDEX_SUFFIX
    if not folder.has(file) and not leaves_folder(prefix) and (folder.path / prefix).is_file():
        raise Unreadable(finding_in(prefix, "wrong-format", _why_no_prefix(folder, prefix)))
    with folder.open(file) as stream:
        rows = {row.key: row for row in table_rows(stream, file)}
    index = _Index(prefix, rows)
    variables = {
        name_of(key): index.variable(row)
        for key, row in rows.items()
        if key and not key.startswith(PART_MARK)
    }
    is_big_endian = index.header.endianness == BundleHeaderProtoEndianness.BIG
    return Checkpoint(folder, file, is_big_endian, variables)


def _why_no_prefix(folder: Folder, name: str) -> str:
    """For a file whose name was given as a checkpoint's prefix."""
    if part := PART_OF_CHECKPOINT.fullmatch(name):
        what = "a shard" if part["shard"] else "one file"
        return f"this is {what} of a checkpoint; name the whole by its prefix, {excerpt(part[1])}"
    if is_table(folder.locate(name)):
        return (
            "this is a checkpoint in the old one-file format; "
            "TensorFlow still restores it, but tfmodels cannot read it"
        )
    return f"this is no checkpoint, which would have an index, {excerpt(name + INDEX_SUFFIX)}"


def name_of(key: bytes) -> str:
    return key.decode(errors="backslashreplace")


class _Index:
    def __init__(self, prefix: str, rows: dict[bytes, Row]) -> None:
        self._prefix, self._rows = prefix, rows
        self._file = prefix + INDEX_SUFFIX
        if b"" not in rows:
            raise Unreadable.damaged(self._file, "the index has no header")
        self.header = self._parsed(rows[b""], BundleHeaderProto, "the header")
        version = self.header.version
        if version and (
            version.min_consumer > _FORMAT_VERSION or _FORMAT_VERSION in version.bad_consumers
        ):
            problem = f"the header bars readers of version {_FORMAT_VERSION}, which is TensorFlow's"
            raise Unreadable(finding_in(self._file, "checkpoint-version", problem))

    def variable(self, row: Row) -> Variable:
        name = name_of(row.key)
        entry, shape = self._entry(name, row)
        if not entry.slices:
            return Variable(entry.dtype, shape, [self._part(name, row, entry, whole(shape))])
        parts = []
        for listed in entry.slices:
            region, part_row = region_of(listed, shape), self._rows.get(part_key(row.key, listed))
            if region is None or part_row is None:
                raise self._bad_entry(name, row, "a part that it lists is not in the index")
            part_entry, part_shape = self._entry(name, part_row)
            if (part_entry.dtype, part_shape) != (entry.dtype, list(map(len, region))):
                raise self._bad_entry(name, part_row, "a part does not fit the whole")
            parts.append(self._part(name, part_row, part_entry, region))
        return Variable(entry.dtype, shape, parts)

    def _entry(self, name: str, row: Row) -> tuple[BundleEntryProto, list[int]]:
        entry = self._parsed(row, BundleEntryProto, f"the entry of {excerpt(name)}")
        if entry.dtype not in DTYPES:
            raise self._bad_entry(name, row, why_unusable(entry.dtype))
        if entry.shape and (fault := sizes_fault(entry.shape, None, smallest=0)):
            raise self._bad_entry(name, row, fault.message)
        return entry, [dim.size for dim in entry.shape.dim] if entry.shape else []

    def _part(self, name: str, row: Row, entry: BundleEntryProto, region: Region) -> Part:
        shards, elements = self.header.num_shards, math.prod(map(len, region))
        if not 0 <= entry.shard_id < shards or entry.offset < 0:
            place = f"byte {entry.offset:,} of shard {entry.shard_id}"
            raise self._bad_entry(name, row, f"{count(shards, 'shard')} cannot have a {place}")
        # An element with no fixed size takes at least the byte that gives its length.
        fixed = DTYPES[entry.dtype].size
        if entry.size != elements * fixed if fixed else entry.size < elements:
            problem = f"{count(entry.size, 'byte')} do not make {count(elements, 'element')}"
            raise self._bad_entry(name, row, problem)
        shard = f"{self._prefix}.data-{entry.shard_id:05}-of-{shards:05}"
        return Part(name, entry.dtype, region, shard, entry.offset, entry.size, entry.crc32c)

    def _parsed(self, row: Row, model: type[_Parsed], what: str) -> _Parsed:
        try:
            return model.parse(row.value)
        except DecodeError as error:
            problem = f"{what} cannot be read: {first_error(error).message}"
            raise Unreadable.damaged(self._file, problem, row.offset) from None

    def _bad_entry(self, name: str, row: Row, problem: str) -> Unreadable:
        return Unreadable.damaged(self._file, f"variable {excerpt(name)}: {problem}", row.offset)
