"""Converting an input to another format, as a stream."""

from collections.abc import Callable, Iterator

from tfmodels.diagnostics.collector import Collector
from tfmodels.diagnostics.errors import DecodeError, EncodeError
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.log import Log
from tfmodels.formats import FORMATS, require_format
from tfmodels.formats.comments import note_dropped_comments
from tfmodels.formats.reading import Reading
from tfmodels.formats.style import Style
from tfmodels.io.inputs import Input, not_one_message
from tfmodels.model import Message


class Conversion:
    """An input in another format. Iterate once for the bytes, or hand it to `write_file`.

    Args:
        source: What to convert.
        to: A key of `FORMATS`. By default JSON, or JSON Lines for a file of records.
        strict: Whether the first loss raises `EncodeError`, before its message is given out.
        indent: Lays JSON out, with this many spaces a level.
        proto_names: Whether JSON and YAML get the names of the .proto file.
        defaults: Whether JSON and YAML also get the zero and empty fields that have no presence.
        run: For rows of events, the value of their `run`.

    Attributes:
        losses: How often something was dropped so far, whether or not `findings` has room for it.

    Raises:
        DecodeError: While iterating, if the content is bad. The records before it have come out.
        EncodeError: While iterating, if a message has no form in the format.
    """

    def __init__(
        self,
        source: Input,
        to: str | None = None,
        *,
        strict: bool = False,
        indent: int | None = None,
        proto_names: bool = False,
        defaults: bool = False,
        run: str = ".",
    ) -> None:
        self._source = source
        self._to = None if to is None else require_format(to, FORMATS)
        self._strict = strict
        self._run = run
        # Rows are for looking at, and so for the log of a job that is still running.
        self._is_view = self._to is not None and not self._to.is_readable
        source.allow_unfinished |= self._is_view
        self._style = Style(
            indent=indent, proto_names=proto_names, defaults=defaults, registry=source.registry
        )
        self.warnings: Collector[Finding] = Collector(source.limits.findings)
        self.losses = 0

    @property
    def to(self) -> str:
        """The output's format. A default one is known from the first bytes on."""
        return self._to.name if self._to else "jsonl" if self._source.has_records else "json"

    @property
    def findings(self) -> list[Finding]:
        """The warnings so far, losses among them, up to the input's limit on findings."""
        return self.warnings.items

    @property
    def truncated(self) -> bool:
        """Whether there were more warnings than `findings` holds."""
        return self.warnings.truncated

    def __iter__(self) -> Iterator[bytes]:
        if self._to is None or self._to.holds_records:
            return self._chunks()
        return self._only_chunk()

    def _only_chunk(self) -> Iterator[bytes]:
        chunks = self._chunks()
        first = next(chunks, None)
        if first is None or next(chunks, None) is not None:
            raise not_one_message(self._source, "convert it to jsonl or tfrecord")
        yield first

    def _chunks(self) -> Iterator[bytes]:
        source, style, write = self._source, self._style, None
        log, reader = Log(source.limits), None
        if self._is_view:
            from tfmodels.features.reader import RowReader
            from tfmodels.rows.lines import line_of

            source.shortcut = reader = RowReader(may_wait=source.size is None)
        for reading in source:
            if reader:
                yield from map(line_of, reader.taken())
            if reading.log.failed:
                self.warnings.truncated |= reading.log.truncated
                raise DecodeError(source.findings(reading))
            if reading.message is None:
                if reading.log.items:
                    self._note(reading, log)
                continue
            write = write or self._writer()
            try:
                data = write(reading.message, log, style)
            except EncodeError as error:
                raise EncodeError(map(source.placed, error.findings)) from None
            note_dropped_comments(reading, self.to)
            if reading.log.items or log.items:
                self._note(reading, log)
            log = Log(source.limits)
            yield data

    def _writer(self) -> Callable[[Message, Log, Style], bytes]:
        if not self._is_view:
            return FORMATS[self.to].write
        from tfmodels.rows.events import Scalars
        from tfmodels.rows.lines import encode_rows

        scalars = Scalars()
        return lambda message, log, style: encode_rows(message, log, self._run, scalars)

    def _note(self, reading: Reading, writing: Log) -> None:
        source = self._source
        self.losses += reading.log.losses + writing.losses
        if self._strict and self.losses:
            losses = source.findings(reading, only_losses=True)
            losses += map(source.placed, writing.findings())
            raise EncodeError(one.model_copy(update={"severity": "error"}) for one in losses)
        # Binary's unknown fields are either kept, or named by the writer that drops them.
        if source.format and FORMATS[source.format].keeps_unknown and not self._is_view:
            kept = [fault for fault in reading.log.items if fault.rule != "unknown-field"]
            reading.log.truncated &= len(kept) == len(reading.log.items)
            reading.log.items = kept
        for log in (reading.log, writing):
            self.warnings.truncated |= log.truncated or (self.warnings.is_full and bool(log.items))
            if not self.warnings.is_full:
                for finding in log.findings():
                    self.warnings.add(source.placed(finding))
