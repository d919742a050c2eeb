"""Reading a file of records, with their type recognised where it is not given."""

import itertools
from collections.abc import Iterator

from tfmodels.descriptors.registry import CATALOG
from tfmodels.diagnostics.faults import RuleError
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.log import Log, Stop
from tfmodels.formats import FORMATS, Format
from tfmodels.formats.framing import BrokenInput, Record
from tfmodels.formats.reading import Reading
from tfmodels.io.shortcuts import Shortcut, Sieve
from tfmodels.io.single import EMPTY, attempt, name_better_type
from tfmodels.io.sources import ByteSource
from tfmodels.recognition.foreign import foreign_file

# How many records, and how many bytes of them, may be held to tell their type.
_SAMPLE_RECORDS, _SAMPLE_BYTES = 50, 1 << 22
_PLACED_BYTES = 1 << 24
_TENSORFLOW_STOPS = {
    "gzip": "the file has an empty gzip member here",
    "zlib": "a second zlib stream starts here, as after `cat`",
}
_MAY_BE_ROWS = "; for rows of plain values, give the format rows (--from in the command)"
_EXAMPLE = "tensorflow.Example"
# Features, its map's entry, Feature and the list.
_EXAMPLE_DEPTH = 4


class RecordReader:
    """Gives a reading of each record, and then any that warn about the whole file.

    Attributes:
        index: The number of the latest reading's record, if it is about one.
        placed_lines: The lines that findings were placed in, by number, up to a limit.
    """

    shortcut: Shortcut | None = None

    def __init__(self, source: ByteSource, format: Format, asked: Reading, name: str) -> None:
        self._source, self._format, self._asked, self._name = source, format, asked, name
        self.index: int | None = None
        self.placed_lines: dict[int, bytes] = {}
        self._placed_bytes = 0
        self._data, self._start = b"", 0
        self._broken: BrokenInput | None = None
        # Rows are read as the binary records that they make.
        self._inner = format.inner or "binary"

    def readings(self, allow_unfinished: bool) -> Iterator[Reading]:
        asked, inner = self._asked, self._inner
        records, log = self._records() if self._format.inner else self._rows(), asked.log
        is_given = asked.descriptor is not None
        if not is_given:
            records = self._recognise(records, log)
            if log.failed:
                yield asked
                return
        descriptor, options = (
            asked.descriptor,
            (asked.ignore_unknown, asked.with_places, asked.registry, asked.subclass),
        )
        shortcut, passed = self._shortcut(), self._without_message()
        sieve = Sieve(records, shortcut, log.messages_left)
        for record in sieve:
            if record is None:
                yield passed
                continue
            self.index, (self._data, self._start) = sieve.index, record
            log = Log(log.limits)
            log.messages_left = sieve.messages_left
            reading = Reading(self._data, descriptor, inner, log, *options)
            attempt(reading)
            sieve.messages_left = log.messages_left
            if log.items:
                if self.index == 0 and is_given and (log.failed or log.unknown_bytes):
                    name_better_type(reading, in_records=True)
                # With the wrong type, every record would fail alike.
                if reading.log is not log or log.is_out_of_messages:
                    yield reading
                    return
            yield reading
        if shortcut:
            yield passed  # For what it has taken since the last reading.
        yield from self._ending(sieve.index + 1, allow_unfinished)

    def placed(self, finding: Finding) -> Finding:
        if self.index is None:
            return finding
        place: dict[str, int | None]
        if self._format.is_text:
            place = {"line": self._start, "offset": None}
            if self._data and self._format.inner and self._start not in self.placed_lines:
                self._placed_bytes += len(self._data)
                if self._placed_bytes <= _PLACED_BYTES:
                    self.placed_lines[self._start] = self._data
        else:
            place = {"offset": self._start + (finding.offset or 0)}
        # A bad row is found before any record is made, so only its line is known.
        record = None if self._broken and not self._format.inner else self.index
        return finding.model_copy(update={"record": record, **place})

    def _records(self) -> Iterator[Record]:
        stream = self._source.stream(has_lines=self._format.is_text)
        try:
            yield from self._format.split(stream, self._asked.log.limits.record_bytes)
        except BrokenInput as broken:
            self._broken = broken

    def _shortcut(self) -> Shortcut | None:
        asked = self._asked
        if (
            self._inner != "binary"
            or asked.subclass
            or asked.log.limits.depth < _EXAMPLE_DEPTH
            or asked.descriptor is None
            or asked.descriptor.name != _EXAMPLE
            or asked.descriptor is not CATALOG.find_message(_EXAMPLE)
        ):
            return None
        return self.shortcut

    def _rows(self) -> Iterator[Record]:
        """Reads all rows now, since the last one may change a column's kind or the type."""
        from tfmodels.features.lines import read_lines

        asked = self._asked
        type = asked.descriptor.name if asked.descriptor else None
        stream = self._source.stream(has_lines=True)
        lines = FORMATS["jsonl"].split(stream, asked.log.limits.record_bytes)
        try:
            type, records = read_lines(lines, type)
        except BrokenInput as broken:
            # No row has come out, so the file cannot pass for an unfinished one.
            self._broken, records, broken.is_cut = broken, iter(()), False
        asked.descriptor = asked.descriptor or CATALOG.find_message(type or _EXAMPLE)
        return records

    def _ending(self, count: int, allow_unfinished: bool) -> Iterator[Reading]:
        self.index, self._data = None, b""
        source, broken = self._source, self._broken
        stop = source.unpacking.tensorflow_stops_at if source.unpacking else None
        if source.compression and stop is not None and self._format.is_read_by_tensorflow:
            reading = self._without_message()
            problem = "TensorFlow silently reads no further; convert the file to mend it"
            reading.log.warning(
                "joined-streams",
                None,
                f"{_TENSORFLOW_STOPS[source.compression]}, and {problem}",
                stop,
            )
            yield reading
        reading = self._without_message()
        if broken:
            self.index, self._start = count, broken.start
            if count == 0 and (what := foreign_file(source.head)):
                reading.log.error("wrong-format", None, what)
            elif broken.is_cut and allow_unfinished:
                problem = (
                    "the file is unfinished, or still being written; its whole records are read"
                )
                reading.log.loss("unfinished-file", None, problem)
            else:
                reading.log.error(broken.rule, None, str(broken))
            yield reading
        elif count == 0:
            reading.log.warning("empty-input", None, f"{EMPTY}: it holds no records")
            yield reading

    def _without_message(self) -> Reading:
        asked = self._asked
        return Reading(b"", asked.descriptor, self._inner, Log(asked.log.limits))

    def _recognise(self, records: Iterator[Record], log: Log) -> Iterator[Record]:
        """Find the type from the first records, and give all of them back."""
        from tfmodels.recognition.types import recognise_type

        ahead: list[Record] = []
        samples: list[bytes] = []
        for record in itertools.islice(records, _SAMPLE_RECORDS):
            ahead.append(record)
            samples.append(record[0])
            if sum(map(len, samples)) > _SAMPLE_BYTES:
                break
        if samples:
            try:
                self._asked.descriptor = recognise_type(
                    samples,
                    self._format.inner,
                    self._name,
                    log,
                    in_records=True,
                    registry=self._asked.registry,
                )
            except RuleError as refusal:
                problem = f"{self._soundness(len(ahead), records)}{refusal}"
                log.error(refusal.rule, None, problem + _MAY_BE_ROWS * self._format.is_text)
            except Stop:
                self.index, (self._data, self._start) = 0, ahead[0]
        return itertools.chain(ahead, records)

    def _soundness(self, count: int, rest: Iterator[Record]) -> str:
        """What can be said of records whose type is not known."""
        if not self._format.is_read_by_tensorflow:
            return ""
        count += sum(1 for _ in rest)
        if self._broken:
            return f"record {count:,} is broken ({self._broken}), and "
        return f"the framing and checksums of all records ({count:,}) are sound, but "
