"""An Apache Beam transform that validates and profiles a data set. It needs the extra `beam`."""

from collections.abc import Iterable
from typing import Any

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
from tfmodels.model import Message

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
        **options: The keywords of `validate_file`, such as `checks`, `disable` and `limits`.

    Raises:
        ValueError: If there is no pattern, or an option is wrong.
    """

    def __init__(
        self, patterns: str | Iterable[str], type: type[Message] | str | None = None, **options: Any
    ) -> None:
        super().__init__()
        self._patterns = [patterns] if isinstance(patterns, str) else list(patterns)
        if not self._patterns:
            raise ValueError("a data set needs at least one file pattern")
        self._profiler = profiler_for(type, **options)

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
