"""`Profile` and `merge_profiles`."""

import itertools
from collections.abc import Iterable, Iterator

from pydantic import ConfigDict, Field

from tfmodels.datasets.differences import (
    FileFacts,
    feature_findings,
    file_findings,
    type_findings,
    usual,
)
from tfmodels.datasets.events import EventTable
from tfmodels.datasets.features import FeatureTable
from tfmodels.datasets.oddities import summary_of
from tfmodels.datasets.reports import merge_reports, shared
from tfmodels.datasets.tallies import merged_counts
from tfmodels.diagnostics.findings import Finding, Report, _Growing
from tfmodels.diagnostics.limits import Limits
from tfmodels.features.expectations import Presence, Totals
from tfmodels.features.names import MOST_NAMES
from tfmodels.features.totals import Found, total_findings
from tfmodels.features.values import NO_KIND, SEQUENCE_EXAMPLE
from tfmodels.summaries.model import FeatureSummary, Summary
from tfmodels.summaries.parts import FieldSummary

_MERGED_AT_ONCE = 32


class Profile(_Growing):
    """What was learnt about some files of a data set, in a form that merges.

    Get one from `profile_files`, and ask it for its `summary` and its `report`. To move it between
    machines with the same version of tfmodels, pickle it or use its JSON. Its fields are private.
    """

    model_config = ConfigDict(defer_build=True)

    files: list[FileFacts]
    # The findings about each file on its own.
    judged: Report
    most_findings: int
    disabled: list[str]
    features: FeatureTable
    feature_lists: FeatureTable
    events: EventTable
    field_counts: dict[str, int]
    # What the schemas ask of the whole.
    totals: list[Totals] = Field(default_factory=list)

    def summary(self) -> Summary:
        """What the files hold, as `summarize` gives it, with the findings about each file."""
        counts = [file.records for file in self.files]
        features, feature_lists = self._features()
        # A summary names one type, so it must say which files hold another.
        judged = self._judged_with([*type_findings(self.files), *self.events.findings()])
        return Summary(
            type=usual(self.files, lambda file: file.type),
            format=usual(self.files, lambda file: file.format),
            compression=shared(file.compression for file in self.files),
            files=len(self.files),
            size=sum(file.size for file in self.files),
            records=None if counts == [None] else sum(1 if n is None else n for n in counts),
            fields=[FieldSummary(name=name, records=n) for name, n in self.field_counts.items()],
            features=features,
            feature_lists=feature_lists,
            events=self.events.kinds,
            tags=self.events.summaries(),
            more_names=self._has_more_features() or self.events.has_more,
            findings=judged.findings,
            truncated=judged.truncated,
        )

    def report(self) -> Report:
        """The verdict on the files as one data set: each file's findings, and what differs."""
        type = usual(self.files, lambda file: file.type)
        features, feature_lists = self._features()
        holder = "context" if type == SEQUENCE_EXAMPLE else "features"
        differences = itertools.chain(
            file_findings(self.files),
            feature_findings(features, (None, holder, "feature")),
            feature_findings(feature_lists, (None, "featureLists", "featureList")),
            self._total_findings(type),
            self.events.findings(),
        )
        unchecked = [f"Only the first {MOST_NAMES:,} features by name were compared."]
        report = self._judged_with(differences, unchecked if self._has_more_features() else [])
        format = usual(self.files, lambda file: file.format)
        return report.model_copy(update={"type": type, "format": format})

    def _total_findings(self, type: str | None) -> Iterator[Finding]:
        tables = (self.features, self.feature_lists)
        by_name = [{each.name: each for each in table.profiles} for table in tables]

        def found(wanted: Presence) -> Found | None:
            if (feature := by_name[wanted.has_steps].get(wanted.name)) is None:
                return None if tables[wanted.has_steps].has_more else (0, {})
            present = feature.present.count
            if not wanted.has_steps and NO_KIND in feature.kinds:
                present -= feature.kinds[NO_KIND].count
            places = [{"file": at.file, "record": at.records[0]} for at in feature.missing.places]
            return present, next(iter(places), {})

        for totals in self.totals:
            yield from total_findings(totals, type, self.features.records.count, found)

    def _judged_with(self, differences: Iterable[Finding], unchecked: Iterable[str] = ()) -> Report:
        findings = [finding for finding in differences if finding.rule not in self.disabled]
        between = Report(
            valid=all(finding.severity != "error" for finding in findings),
            type=None,
            format=None,
            truncated=False,
            findings=findings,
            unchecked=list(unchecked),
        )
        return merge_reports([self.judged, between], limits=Limits(findings=self.most_findings))

    def _features(self) -> tuple[list[FeatureSummary], list[FeatureSummary]]:
        files = len(self.files)
        return (
            [summary_of(each, "value", files) for each in self.features.profiles],
            [summary_of(each, "step", files) for each in self.feature_lists.profiles],
        )

    def _has_more_features(self) -> bool:
        return self.features.has_more or self.feature_lists.has_more


def merge_profiles(profiles: Iterable[Profile]) -> Profile:
    """One profile for all the files. The result is the same in any order and any grouping.

    Args:
        profiles: Profiles of distinct files. They are left as they are, and not held all at once.

    Returns:
        A new profile, which covers the files of all.

    Raises:
        ValueError: If there is no profile.
    """
    held: list[Profile] = []
    for profile in profiles:
        hold(held, profile)
    if not held:
        raise ValueError("there is no profile to merge")
    return _merged(held)


def hold(held: list[Profile], profile: Profile) -> None:
    """Add to a short list of profiles. Only those of like size merge, which keeps time linear."""
    held.append(profile)
    alike = [each for each in held if _level(each) == _level(profile)]
    if len(alike) >= _MERGED_AT_ONCE:
        held[:] = [each for each in held if _level(each) != _level(profile)]
        hold(held, _merged(alike))


def _level(profile: Profile) -> int:
    return (len(profile.files).bit_length() - 1) // (_MERGED_AT_ONCE.bit_length() - 1)


def _merged(parts: list[Profile]) -> Profile:
    limits = Limits(findings=min(part.most_findings for part in parts))
    return Profile(
        files=sorted((file for part in parts for file in part.files), key=lambda file: file.name),
        judged=merge_reports((part.judged for part in parts), limits=limits),
        most_findings=limits.findings,
        disabled=sorted({rule for part in parts for rule in part.disabled}),
        features=FeatureTable.merged([part.features for part in parts]),
        feature_lists=FeatureTable.merged([part.feature_lists for part in parts]),
        events=EventTable.merged([part.events for part in parts]),
        field_counts=merged_counts(part.field_counts for part in parts),
        totals=sorted({each for part in parts for each in part.totals}, key=repr),
    )
