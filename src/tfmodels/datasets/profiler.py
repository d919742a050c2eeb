"""One pass over one file, which judges it and makes its profile."""

import builtins
import os
from collections import Counter
from dataclasses import dataclass, field
from typing import IO

from tfmodels.datasets.differences import FEATURE_RULES, FileFacts
from tfmodels.datasets.events import EventCounter
from tfmodels.datasets.features import table_of
from tfmodels.datasets.jobs import Progress
from tfmodels.datasets.profile import Profile
from tfmodels.datasets.reports import in_file
from tfmodels.datasets.tallies import merged_counts
from tfmodels.descriptors.registry import Registry
from tfmodels.diagnostics.limits import DEFAULT_LIMITS, Limits
from tfmodels.features.expectations import Totals
from tfmodels.features.values import catalog_type
from tfmodels.formats.reading import Reading
from tfmodels.io.inputs import Data, Input
from tfmodels.model import Message
from tfmodels.rows.events import EVENT
from tfmodels.rows.logs import as_text
from tfmodels.storage import Location, locate
from tfmodels.summaries.fields import set_fields
from tfmodels.validation.examples import EXAMPLE_TYPES, ExampleCounts
from tfmodels.validation.options import Checks
from tfmodels.validation.reporting import report_on


class Tally:
    """Counts the messages of one input.

    Attributes:
        only_message: The message of an input that is no record file, unless it was counted.
    """

    def __init__(self, source: Input, name: str, options: Checks) -> None:
        self.only_message: Message | None = None
        self._messages = 0
        self._source, self._name, self._options = source, as_text(name), options
        self._examples = ExampleCounts(source, options._options)
        self._events = EventCounter(os.path.dirname(self._name) or ".", self._name)
        self._fields: Counter[str] = Counter()

    def add(self, reading: Reading) -> None:
        message = reading.message
        type = catalog_type(message)
        if type in EXAMPLE_TYPES:
            return
        self._messages += 1
        if type == EVENT:
            self._events.add(message)
        else:
            self._fields.update(each.proto_name for each, _ in set_fields(message))
            if not self._source.has_records:
                self.only_message = message

    def profile(self, progress: Progress | None) -> Profile:
        """Reads the input."""
        source, options, examples = self._source, self._options, self._examples
        report = report_on(
            source, options, examples=examples, on_message=self.add, progress=progress
        )
        messages = self._messages + examples.features.records.count
        if report.type in EXAMPLE_TYPES:
            # That rule blames the later record. Over the whole data set, the majority decides.
            report.findings = [f for f in report.findings if f.rule != FEATURE_RULES["kind"]]
        facts = FileFacts(
            name=self._name,
            type=report.type,
            format=report.format,
            compression=source.compression,
            size=source.size or source.bytes_read,
            records=None if messages and not source.has_records else messages,
        )
        return Profile(
            files=[facts],
            judged=in_file(self._name, report),
            most_findings=source.limits.findings,
            disabled=sorted({*options.disable, *(() if options else FEATURE_RULES.values())}),
            features=table_of(examples.features, self._name),
            feature_lists=table_of(examples.lists, self._name),
            events=self._events.table(),
            field_counts=merged_counts([self._fields]),
            totals=[] if examples.totals == Totals() else [examples.totals],
        )


@dataclass(frozen=True, kw_only=True)
class Profiler:
    """How to read and judge each file. It pickles, and so can be sent to other processes.

    Attributes:
        folder: What the names of files are relative to.
    """

    type: builtins.type[Message] | str | None = None
    format: str | None = None
    ignore_unknown: bool = False
    allow_unfinished: bool = False
    registry: Registry | None = None
    limits: Limits = DEFAULT_LIMITS
    options: Checks = field(default_factory=Checks)
    folder: Location | None = None

    def __call__(self, name: str, progress: Progress | None = None) -> Profile:
        """Raises `OSError`."""
        with self.place_of(name).open() as stream:
            return self.of_data(stream, name, progress)

    def place_of(self, name: str) -> Location:
        return self.folder / name if self.folder else locate(name)

    def of_data(
        self, data: Data | IO[bytes], name: str, progress: Progress | None = None
    ) -> Profile:
        return Tally(self.input(data, name), name, self.options).profile(progress)

    def input(self, data: Data | IO[bytes], name: str) -> Input:
        return Input(
            data,
            self.type,
            name=os.path.basename(name),
            format=self.format,
            registry=self.registry,
            ignore_unknown=self.ignore_unknown,
            allow_unfinished=self.allow_unfinished,
            with_places=bool(self.options),
            limits=self.limits,
        )
