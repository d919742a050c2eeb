"""Gathering the findings of one or several files into a report."""

from collections.abc import Callable, Iterable, Iterator

from tfmodels.checks.checker import finding_of
from tfmodels.checks.faults import warning
from tfmodels.descriptors.registry import Registry
from tfmodels.diagnostics.collector import Collector
from tfmodels.diagnostics.findings import Finding, Report
from tfmodels.diagnostics.limits import Limits
from tfmodels.diagnostics.rules import READING_RULES
from tfmodels.formats.reading import Reading
from tfmodels.io.inputs import Input
from tfmodels.savedmodel import warmup
from tfmodels.validation.examples import ExampleCounts, uncompared
from tfmodels.validation.messages import MessageChecker
from tfmodels.validation.options import Checks

OnMessage = Callable[[Reading], None]

FILE_ALONE = (
    "Variables and assets were not checked, nor the names in the saver, the collections and the "
    "objects: that needs the SavedModel's whole folder."
)
# What a file of each type cannot show without the files beside it.
_UNCHECKED_ALONE = {
    "tensorflow.SavedModel": FILE_ALONE,
    "tensorflow.MetaGraphDef": "Variables were not compared with the saver, nor signatures "
    "followed: that needs the checkpoint's prefix, or a SavedModel.",
    "tensorflow.CheckpointState": "The checkpoints that it names were not checked: name its "
    "folder for that.",
}


class Reporter:
    """Collects findings, within the limit, and what was not checked."""

    def __init__(self, options: Checks, limits: Limits, registry: Registry | None) -> None:
        self.options, self.limits = options, limits
        self._checker = MessageChecker(options._options, registry, limits)
        self._kept: Collector[Finding] = Collector(limits.findings)
        self._unchecked: dict[str, None] = {}
        self._candidates: list[str] = []

    @property
    def is_full(self) -> bool:
        """Whether nothing more could change the report."""
        return self._kept.truncated and self._kept.errors == self.limits.findings

    def add(self, findings: Iterable[Finding]) -> None:
        """Leaves out the rules that are switched off. An error in reading cannot be."""
        for finding in findings:
            is_binding = finding.severity == "error" and finding.rule in READING_RULES
            if is_binding or finding.rule not in self._checker.disabled:
                self._kept.add(finding)
            if self.is_full:
                return

    def leaves_out(self, *sentences: str) -> None:
        """Note what the verdict does not cover."""
        self._unchecked |= dict.fromkeys(sentences)

    def findings_of(
        self, source: Input, reading: Reading, checker: MessageChecker | None = None
    ) -> Iterator[Finding]:
        """What is wrong in one message of a source: in its reading, or else in its meaning."""
        self._kept.truncated |= reading.log.truncated
        self._candidates = self._candidates or list(reading.log.candidates)
        yield from source.findings(reading)
        if not self.options:
            return
        if reading.failed:
            self.leaves_out("The checks have not run on what could not be read.")
        elif reading.message is not None:
            for finding in (checker or self._checker).findings(reading.message):
                # Finding the place is costly, and needless for a finding that is not kept.
                is_kept = self._kept.wants(finding)
                yield source.placed(reading.locate(finding)) if is_kept else finding
            self.leaves_out(*(checker or self._checker).unchecked)
            if source.type_name == warmup.TYPE:
                yield from warmup.record_findings(source, reading.message)

    def on_rest_body(self, source: Input, reading: Reading) -> Report | None:
        """The report, if the source is no protobuf message but a body for Serving's REST API."""
        model = self.options.model
        if source.model or source.format != "json" or (model is None and not reading.failed):
            return None
        from tfmodels.contracts.judging import rest_verdict

        if (verdict := rest_verdict(source, reading, model)) is None:
            return None
        self._kept.truncated = verdict.log.truncated
        self.add(verdict.log.findings())
        self.leaves_out(*verdict.unchecked)
        return self.report(verdict.type_name, "json")

    def report(self, type: str | None, format: str | None) -> Report:
        for problem in uncompared(self.options._options, type):
            fault = warning("nothing-compared", None, f"nothing was compared with {problem}")
            self.add([finding_of(fault)])
            self.leaves_out(f"Nothing was compared with {problem}.")
        return Report(
            valid=not self._kept.errors,
            type=type,
            format=format,
            truncated=self._kept.truncated,
            findings=self._kept.items,
            unchecked=list(self._unchecked),
            candidates=self._candidates,
        )


def report_on(
    source: Input,
    options: Checks,
    *,
    examples: ExampleCounts | None = None,
    on_message: OnMessage | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Read and check one file.

    Args:
        examples: Counts the examples of a shard. Without it, the file is a whole data set.
        on_message: Gets each reading that has a sound message, before that is checked. With it,
            the whole file is read even when the report is full.
        progress: As for `validate_file`.
    """
    reporter = Reporter(options, source.limits, source.registry)
    counts = examples or ExampleCounts(source, options._options)
    for reading in source:
        counts.add(reading)
        if report := reporter.on_rest_body(source, reading):
            return report
        if on_message and reading.message is not None:
            on_message(reading)
        if progress:
            progress(source.bytes_read, source.size or source.bytes_read)
        if not reporter.is_full:
            reporter.add(reporter.findings_of(source, reading))
        if reporter.is_full:
            if not on_message:
                break
            counts.features.forget_specs()
    if examples is None:
        reporter.add(counts.findings())
    reporter.leaves_out(*counts.unchecked)
    if sentence := _UNCHECKED_ALONE.get(source.type_name or ""):
        reporter.leaves_out(sentence)
    return reporter.report(source.type_name, source.format)
