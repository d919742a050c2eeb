"""An Apache Beam transform that validates and profiles a data set. It needs the extra `beam`."""

import bz2
import lzma
from collections.abc import Iterable, Iterator
from typing import IO, Any, Unpack

try:
    import apache_beam as beam
    import zstandard
    from apache_beam.io import fileio
    from apache_beam.io.filesystem import CompressionTypes
    from apache_beam.io.filesystems import FileSystems
except ModuleNotFoundError as error:
    problem = "tfmodels.beam needs Apache Beam: pip install 'tfmodels[beam]'"
    raise ModuleNotFoundError(problem, name=error.name) from error

from tfmodels.datasets.files import Paths, names_of, profiler_for
from tfmodels.datasets.profile import Profile, hold, merge_profiles
from tfmodels.datasets.profiler import Profiler
from tfmodels.descriptors.registry import Registry
from tfmodels.diagnostics.limits import DEFAULT_LIMITS, Limits
from tfmodels.formats.framing import BrokenInput
from tfmodels.model import Message
from tfmodels.validation.options import CheckKeywords, Checks, checks_for, takes_check_keywords

__all__ = ["ProfileFiles"]

# The compressions that Beam writes and TensorFlow does not read, by Beam's names.
_BEAMS_OWN = ("bzip2", "lzma", "zstd")
# Small, since Zstandard unpacks all that it is given at once.
_ZSTD_PIECE = 1 << 12


class ProfileFiles(beam.PTransform):  # type: ignore[misc]
    """`tfmodels.profile_files` as the start of a pipeline. Each file is one piece of work.

    The output is one `Profile`, whose `report()` and `summary()` are those of `validate --dataset`
    and `inspect`. A damaged file is a finding. The job fails if a pattern matches nothing, or if a
    file cannot be opened.

    Args:
        patterns: One or several file patterns, on any of Beam's file systems. Beside gzip and
            zlib, Beam's own .bz2, .xz and .zst are unpacked.
        type: The type of the records. It is recognised in each file if left out.

    The other arguments are those of `validate_file`.

    Raises:
        ValueError: If there is no pattern, or an option is wrong.
    """

    @takes_check_keywords
    def __init__(
        self,
        patterns: Paths,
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
        self._patterns = names_of(patterns)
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
        compression = CompressionTypes.detect_compression_type(path)
        if compression not in _BEAMS_OWN:
            return profiler.of_data(stream, path)
        unpacked: Any = _Unpacked(stream, compression)
        profile = profiler.of_data(unpacked, path)
        profile.files[0].compression, profile.files[0].size = compression, stream.tell()
        return profile


class _Unpacked:
    """A stream for `Input`. Unlike Beam's, it notices a file that is cut short."""

    def __init__(self, packed: IO[bytes], compression: str) -> None:
        if compression == "zstd":
            self._pieces = filter(None, _zstd_pieces(packed))
        else:
            file = (bz2.BZ2File if compression == "bzip2" else lzma.LZMAFile)(packed)
            self._pieces = filter(None, iter(file.read1, b""))

    def read(self, size: int) -> bytes:
        """The next piece, whatever its size."""
        try:
            return next(self._pieces, b"")
        except EOFError:
            raise BrokenInput("damaged", "the file cannot be unpacked: it is cut short") from None
        except (OSError, lzma.LZMAError, zstandard.ZstdError) as error:
            # bz2 reports damage as a bare OSError.
            if isinstance(error, OSError) and (error.errno or type(error) is not OSError):
                raise
            raise BrokenInput("damaged", f"the file cannot be unpacked: {error}") from None


def _zstd_pieces(packed: IO[bytes]) -> Iterator[bytes]:
    frame = zstandard.ZstdDecompressor().decompressobj()
    while piece := packed.read(_ZSTD_PIECE):
        while piece:
            if frame.eof:
                frame = zstandard.ZstdDecompressor().decompressobj()
            yield frame.decompress(piece)
            piece = frame.unused_data
    if not frame.eof:
        raise EOFError


class _Merge(beam.CombineFn):  # type: ignore[misc]
    """The accumulator is a short list of profiles, which is empty at first."""

    def create_accumulator(self) -> list[Profile]:
        return []

    def add_input(self, held: list[Profile], profile: Profile) -> list[Profile]:
        hold(held, profile)
        return held

    def merge_accumulators(self, accumulators: Iterable[list[Profile]]) -> list[Profile]:
        whole: list[Profile] = []
        for held in accumulators:
            for profile in held:
                hold(whole, profile)
        return whole

    def compact(self, held: list[Profile]) -> list[Profile]:
        return [merge_profiles(held)] if held else []

    def extract_output(self, held: list[Profile]) -> Profile:
        return merge_profiles(held)
