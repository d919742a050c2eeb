"""Reading a tensor's bytes from its shard, in pieces, and holding them to their checksum."""

import math
from collections.abc import Callable, Container, Iterator
from itertools import islice
from typing import IO, Literal, TypeAlias

import google_crc32c

from tfmodels.checks.values.dtypes import DTYPES
from tfmodels.codec import WireError, read_varint
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.wording import count, excerpt
from tfmodels.formats.checksums import masked
from tfmodels.proto.tensorflow import DataType
from tfmodels.recognition.foreign import foreign_file
from tfmodels.savedmodel.checkpoint.finite import has_non_finite
from tfmodels.savedmodel.checkpoint.index import Checkpoint, Part
from tfmodels.savedmodel.folder import Findings, Unreadable, finding_in, size_of, tolerated

# Called with the bytes that are done, and the bytes in all.
Progress: TypeAlias = Callable[[int, int], None]

_PIECE_SIZE = 1 << 20
_LONGEST_VARINT = 10
_LENGTHS_AT_ONCE = 1 << 16


class PartReader:
    """Reads one part.

    A tensor of numbers is its raw bytes. Strings are their lengths as varints, a checksum, and then
    their bytes. A variant is a length, a message and a checksum for each element. The index's
    checksum covers all of that, but with each length as a number of fixed width.

    Attributes:
        lengths: Those of the strings, once the first piece is read, if `keeps_lengths`.
    """

    def __init__(
        self, stream: IO[bytes], part: Part, is_big_endian: bool, *, keeps_lengths: bool = False
    ) -> None:
        self.lengths: list[int] = []
        self._stream, self._part, self._keeps_lengths = stream, part, keeps_lengths
        self._order: Literal["big", "little"] = "big" if is_big_endian else "little"
        self._elements = math.prod(part.shape)
        self._left = part.size
        self._crc = 0

    def pieces(self) -> Iterator[bytes]:
        """The bytes of the values. Raises `Unreadable`, at the latest after the last piece."""
        part = self._part
        require_bytes(self._stream, part)
        self._stream.seek(part.offset if part.size else 0)
        try:
            if DTYPES[part.dtype].size or not part.size:
                yield from self._take(part.size)
            elif part.dtype == DataType.DT_VARIANT:
                yield from self._variants()
            else:
                yield from self._strings()
            is_sound = masked(self._crc) == part.checksum
        except WireError:
            is_sound = False
        if not is_sound:
            problem = f"the bytes of {excerpt(part.name)} do not match their checksum"
            raise Unreadable(
                finding_in(part.shard, "checksum-mismatch", problem, offset=part.offset)
            )

    def _strings(self) -> Iterator[bytes]:
        total = 0
        lengths = self._varints(self._elements)
        while batch := list(islice(lengths, _LENGTHS_AT_ONCE)):
            self._extend(b"".join(n.to_bytes(8 if n >> 32 else 4, self._order) for n in batch))
            total += sum(batch)
            if self._keeps_lengths:
                self.lengths += batch
        self._extend(self._read(4))
        yield from self._take(total)

    def _variants(self) -> Iterator[bytes]:
        for _ in range(self._elements):
            (length,) = self._varints(1)
            self._extend(length.to_bytes(8, self._order))
            yield from self._take(length)
            self._extend(self._read(4))

    def _varints(self, number: int) -> Iterator[int]:
        while number:
            batch = min(number, _LENGTHS_AT_ONCE)
            ahead, position = self._stream.read(min(batch * _LONGEST_VARINT, self._left)), 0
            for _ in range(batch):
                value, position = read_varint(ahead, position, len(ahead))
                yield value
            self._stream.seek(position - len(ahead), 1)
            self._left -= position
            number -= batch

    def _take(self, size: int) -> Iterator[bytes]:
        for start in range(0, size, _PIECE_SIZE):
            piece = self._read(min(_PIECE_SIZE, size - start))
            self._extend(piece)
            yield piece

    def _read(self, size: int) -> bytes:
        if size > self._left:
            raise WireError("a length is past the end of the tensor")
        self._left -= size
        return self._stream.read(size)

    def _extend(self, data: bytes) -> None:
        self._crc = google_crc32c.extend(self._crc, data)


def require_bytes(stream: IO[bytes], part: Part) -> None:
    """Raises `Unreadable` if the shard ends before the part does."""
    if part.end > (size := size_of(stream)):
        problem = f"the file is cut short before the end of {excerpt(part.name)}"
        raise Unreadable.damaged(part.shard, problem, size)


def shard_findings(
    checkpoint: Checkpoint, restored: Container[str], progress: Progress | None = None
) -> Findings:
    """Reads every tensor once, in order. Damage to one that is not in `restored` is a warning."""
    by_shard: dict[str, list[Part]] = {}
    for variable in checkpoint.variables.values():
        for part in variable.parts:
            by_shard.setdefault(part.shard, []).append(part)
    done, total = 0, sum(part.size for parts in by_shard.values() for part in parts)

    def advance(size: int) -> None:
        nonlocal done
        done += size
        if progress:
            progress(done, total)

    def weighed(finding: Finding, parts: list[Part]) -> Finding:
        return finding if any(part.name in restored for part in parts) else tolerated(finding)

    for shard, parts in sorted(by_shard.items()):
        parts.sort(key=lambda part: (part.offset, part.size))
        expected = done + sum(part.size for part in parts)
        try:
            with checkpoint.folder.open(shard) as stream:
                for found in _faults_of_shard(stream, parts, checkpoint.is_big_endian, advance):
                    yield weighed(*found)
        except Unreadable as fault:
            yield weighed(fault.finding, parts)
        advance(expected - done)


def _faults_of_shard(
    stream: IO[bytes], parts: list[Part], is_big_endian: bool, advance: Callable[[int], None]
) -> Iterator[tuple[Finding, list[Part]]]:
    """Each fault, with the parts that it spoils."""
    shard, size = parts[0].shard, size_of(stream)
    needed = max(part.end for part in parts)
    cut = [part for part in parts if part.end > size]
    mismatches = []
    # Parts that share bytes could have a small file read without end.
    if sum(part.size for part in parts) > needed:
        raise Unreadable.damaged(shard, "the index puts several tensors in the same bytes")
    for part in parts:
        if part.end <= size:
            try:
                is_finite = True
                for piece in PartReader(stream, part, is_big_endian).pieces():
                    advance(len(piece))
                    is_finite = is_finite and not has_non_finite(piece, part.dtype, is_big_endian)
                if not is_finite:
                    yield _non_finite(part), [part]
            except Unreadable as fault:
                cause = fault.finding.model_copy(update={"cause": shard})
                mismatches.append((cause, [part]))
    if (cut or mismatches) and size != needed:
        stream.seek(0)
        if what := foreign_file(stream.read(1024)):
            yield finding_in(shard, "wrong-format", what), parts
            return
    yield from mismatches
    if cut:
        problem = f"the file is cut short: it has {count(size, 'byte')}, and the index needs"
        yield finding_in(shard, "damaged", f"{problem} {needed:,}", offset=size), cut
    elif size > needed and not mismatches:
        problem = f"the file goes on for {count(size - needed, 'byte')} after its last tensor"
        yield finding_in(shard, "shard-size", problem, "warning", offset=needed), []


def _non_finite(part: Part) -> Finding:
    problem = f"{excerpt(part.name)} holds NaN or infinity, as after training that diverged"
    found = finding_in(part.shard, "non-finite-weights", problem, "warning", offset=part.offset)
    return found.model_copy(update={"cause": "non-finite"})
