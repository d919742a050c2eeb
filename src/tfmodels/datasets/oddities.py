"""What a feature's profile says: its summary, and the records that are the odd ones out."""

from collections.abc import Iterator
from typing import Literal, TypeVar

from tfmodels.datasets.features import FeatureProfile, is_usual
from tfmodels.datasets.tallies import Occurrences
from tfmodels.diagnostics.wording import count
from tfmodels.features.values import FLOAT32, NO_KIND
from tfmodels.summaries.model import FeatureSummary, Oddity, Place

_Trait = TypeVar("_Trait", str, int)


def summary_of(feature: FeatureProfile, unit: str, files: int) -> FeatureSummary:
    """`unit` is what its length counts, and `files` how many files the profile covers."""
    span = [FLOAT32.shortest(n) if isinstance(n, float) else n for n in feature.span]
    # Where most files hold one record, to differ between files is to differ between records.
    by_file = feature.present.count + feature.missing.count >= 2 * files
    return FeatureSummary(
        name=feature.name,
        kinds={kind: found.count for kind, found in _most_frequent_first(feature.kinds)},
        records=feature.present.count,
        min_length=feature.min_length,
        max_length=feature.max_length,
        minimum=min(span, default=None),
        maximum=max(span, default=None),
        not_finite=feature.not_finite,
        odd=[
            *_odd_kinds(feature),
            *_odd_lengths(feature, unit, by_file),
            *_odd_presence(feature, by_file),
        ],
    )


def _odd_kinds(feature: FeatureProfile) -> Iterator[Oddity]:
    """A feature with no kind fits a parser of any kind."""
    kinds = [pair for pair in _most_frequent_first(feature.kinds) if pair[0] != NO_KIND]
    for kind, found in kinds[1:]:
        usual, most = kinds[0]
        yield _oddity("kind", f"has {kind}, but {usual} in {_others(most)}", found)


def _odd_lengths(feature: FeatureProfile, unit: str, by_file: bool) -> Iterator[Oddity]:
    if not feature.lengths:
        return
    (usual, most), *others = _most_frequent_first(feature.lengths)
    if is_usual(most.count, feature.present.count) or (by_file and feature.has_length_in_each_file):
        for length, found in others:
            text = f"has {count(length, unit)}, but {usual:,} in {_others(most)}"
            yield _oddity("length", text, found)


def _odd_presence(feature: FeatureProfile, by_file: bool) -> Iterator[Oddity]:
    """A feature that is rare in every file is sparse, not odd."""
    present, missing = feature.present, feature.missing
    differs_by_file = by_file and feature.is_decided_in_each_file and feature.fills_a_file
    if differs_by_file and present.count < missing.count:
        yield _oddity("present", f"is present, but missing in {_others(missing)}", present)
    elif missing.count and (
        differs_by_file or is_usual(present.count, present.count + missing.count)
    ):
        yield _oddity("missing", f"is missing, but present in {_others(present)}", missing)


def _most_frequent_first(traits: dict[_Trait, Occurrences]) -> list[tuple[_Trait, Occurrences]]:
    """In a tie, the trait that occurs first is the usual one."""

    def rank(pair: tuple[_Trait, Occurrences]) -> tuple[int, str, list[int]]:
        first = pair[1].places[0]
        return -pair[1].count, first.file, first.records

    return sorted(traits.items(), key=rank)


def _others(found: Occurrences) -> str:
    return count(found.count, "other record")


def _oddity(
    aspect: Literal["kind", "length", "missing", "present"], text: str, found: Occurrences
) -> Oddity:
    places = [Place(file=at.file, count=at.count, records=at.records) for at in found.places]
    return Oddity(aspect=aspect, text=text, records=found.count, places=places)
