"""The type of binary messages, from reading them as one type after another."""

from collections.abc import Iterable, Iterator, Sequence

from tfmodels.descriptors.messages import MessageDescriptor
from tfmodels.diagnostics.limits import Limits
from tfmodels.recognition.candidates import Candidates
from tfmodels.recognition.kinds import Kind
from tfmodels.recognition.trials import Trial
from tfmodels.recognition.verdict import Verdict

# So many different fields do not all fit by chance. docs/recognition.md has the measurement.
_ENOUGH_DETAIL = 12


def judge_binary(samples: Sequence[bytes], candidates: Candidates, limits: Limits) -> Verdict:
    """Binary names nothing, so to fit is not enough: the content or the name must agree too."""
    tried = _trials(samples, candidates.own, candidates, limits, must_fit=True)
    own = [each for each in tried if each.fits]
    trials = []
    named_first = dict.fromkeys([*candidates.named, *candidates.usual])
    # The first sound fit ends the search, which spares loading the other types.
    for trial in _trials(samples, named_first, candidates, limits):
        if trial.kind is candidates.stated and trial.fits and trial.is_plausible:
            return Verdict([trial.kind], is_sure=True)
        if trial.fits and trial.convinces:
            rivals = [] if trial.kind in candidates.named else own
            return Verdict(candidates.outermost(_most_detailed([trial, *rivals])), is_sure=True)
        trials.append(trial)

    fitting = [each for each in trials if each.fits]
    if named := [each for each in fitting if each.kind in candidates.named and each.is_plausible]:
        return Verdict(_most_detailed(named), is_sure=True)
    most = max((each.detail for each in fitting), default=0)
    if own := [each for each in own if each.is_plausible and each.detail >= most]:
        return Verdict(candidates.outermost(_most_detailed(own)), is_sure=True)
    if most >= _ENOUGH_DETAIL:
        return Verdict(_most_detailed(fitting), is_sure=True)

    # A file that is damaged, or from a newer TensorFlow. A name alone can only make it invalid.
    known = [each for each in trials if each.is_mostly_known]
    named = [each for each in known if each.kind in candidates.named]
    if near := (
        [each for each in named if each.convinces]
        or [each for each in known if each.convinces]
        or [each for each in named if not each.is_whole]
    ):
        least = min(each.unknown_bytes for each in near)
        return Verdict([each.kind for each in near if each.unknown_bytes == least], is_sure=True)
    return Verdict(_most_detailed([each for each in fitting if each.is_plausible]), is_sure=False)


def plain_fits_by_trial(
    data: bytes, asked: MessageDescriptor, candidates: Candidates, limits: Limits
) -> list[Kind]:
    """The usual kinds that fit and convince, if the type asked for does not fit."""
    if Trial([data], Kind(asked.name), asked, limits, must_fit=True).fits:
        return []
    testable = [kind for kind in candidates.usual if kind.convinces]
    trials = _trials([data], testable, candidates, limits, must_fit=True)
    return [each.kind for each in trials if each.fits and each.convinces]


def _trials(
    samples: Sequence[bytes],
    kinds: Iterable[Kind],
    candidates: Candidates,
    limits: Limits,
    must_fit: bool = False,
) -> Iterator[Trial]:
    return (Trial(samples, kind, candidates.descriptor(kind), limits, must_fit) for kind in kinds)


def _most_detailed(trials: Sequence[Trial]) -> list[Kind]:
    if len(trials) < 2:
        return [each.kind for each in trials]
    most = max(each.detail for each in trials)
    return [each.kind for each in trials if each.detail == most]
