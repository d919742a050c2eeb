"""An Apache Beam transform that validates and profiles a data set. It needs the extra `beam`."""

from collections.abc import Iterable
from typing import Unpack

try:
    import apache_beam as beam
    from apache_beam.io import fileio
    from apache_beam.io.filesystem import CompressionTypes
    from apache_beam.io.filesystems import FileSystems
except ModuleNotFoundError as error:
    problem = "tfmodels.beam needs Apache Beam: pip install 'tfmodels[beam]'"
    raise ModuleNotFoundError(problem, name=error.name) from error

from tfmodels.datasets.files import profiler_for
from tfmodels.datasets.profile import Profile, merge_profiles
from tfmodels.datasets.profiler import Profiler
from tfmodels.descriptors.registry import Registry
from tfmodels.diagnostics.limits import DEFAULT_LIMITS, Limits
from tfmodels.model import Message
from tfmodels.validation.options import CheckKeywords, Checks, checks_for, takes_check_keywords

__all__ = ["ProfileFiles"]

_HELD_AT_ONCE = 16


class ProfileFiles(beam.PTransform):  # type: ignore[misc]
    """`tfmodels.profile_files` as the start of a pipeline. Each file is one piece of work.

    The output is one `Profile`, whose `report()` and `summary()` are those of `validate --dataset`
    and `inspect`. A damaged file is a finding. The job fails if a pattern matches nothing, or if a
    file cannot be opened.

    Args:
        patterns: One or several file patterns, on any of Beam's file systems.
        type: The type of the records. It is recognised in each file if left out.

    The other arguments are those of `validate_file`.

    Raises:
        ValueError: If there is no pattern, or an option is wrong.
    """

    @takes_check_keywords
    def __init__(
        self,
        patterns: str | Iterable[str],
        type: type[Message] | str | None = None,
        *,
        format: str | None = None,
        checks: bool | Checks = True,
        ignore_unknown: bool = False,
        registry: Registry | None = None,
        limits: Limits = DEFAULT_LIMITS,
        **options: Unpack[CheckKeywords],
    ) -> None:
        super().__init__()
        self._patterns = [patterns] if isinstance(patterns, str) else list(patterns)
        if not self._patterns:
            raise ValueError("a data set needs at least one file pattern")
        checks = checks_for("ProfileFiles", checks, options)
        self._profiler = profiler_for(type, format, checks, ignore_unknown, registry, limits)

    def expand(self, start: beam.pvalue.PBegin) -> beam.PCollection:
        return (
            start
            | "Patterns" >> beam.Create(self._patterns)
            | "Match" >> fileio.MatchAll(fileio.EmptyMatchTreatment.DISALLOW)
            | "Paths" >> beam.Map(lambda found: found.path)
            # This also spreads the files over the workers.
            | "Distinct" >> beam.Distinct()
            | "Profile" >> beam.Map(_profile, self._profiler)
            | "Merge" >> beam.CombineGlobally(_Merge()).without_defaults()
        )


def _profile(path: str, profiler: Profiler) -> Profile:
    # Beam would unpack by the file's name, and fail the job on damage.
    with FileSystems.open(path, compression_type=CompressionTypes.UNCOMPRESSED) as stream:
        return profiler.of_data(stream, path)


class _Merge(beam.CombineFn):  # type: ignore[misc]
    """The accumulator is a short list of profiles, which is empty at first."""

    def create_accumulator(self) -> list[Profile]:
        return []

    def add_input(self, held: list[Profile], profile: Profile) -> list[Profile]:
        held.append(profile)
        return held if len(held) < _HELD_AT_ONCE else self.compact(held)

    def merge_accumulators(self, accumulators: Iterable[list[Profile]]) -> list[Profile]:
        whole: list[Profile] = []
        for held in accumulators:
            for profile in held:
                whole = self.add_input(whole, profile)
        return whole

    def compact(self, held: list[Profile]) -> list[Profile]:
        return [merge_profiles(held)] if held else []

    def extract_output(self, held: list[Profile]) -> Profile:
        return merge_profiles(held)
