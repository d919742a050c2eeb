"""The type of text, JSON or YAML, from the field names in it."""

from collections.abc import Sequence
from typing import NamedTuple

from tfmodels.descriptors.messages import MessageDescriptor
from tfmodels.recognition.candidates import Candidates
from tfmodels.recognition.explanation import Explanation
from tfmodels.recognition.kinds import Kind
from tfmodels.recognition.other_projects import project_verdict
from tfmodels.recognition.outline import Outline
from tfmodels.recognition.verdict import Verdict

# A file with a few slips or new fields is still of its type.
_ENOUGH_EXPLAINED = 0.6
_LIST = (
    "this is a list of objects, but a file holds one message, or one on each line as JSON Lines, "
    "which `jq -c '.[]'` makes of a JSON array"
)


class _Best(NamedTuple):
    """The kinds that explain an outline best."""

    kinds: list[Kind]
    share: float
    is_scant: bool


def judge_names(outline: Outline, candidates: Candidates) -> Verdict:
    """The kinds are tried from the likeliest group to the widest, which takes longest to load."""

    def best_of(kinds: Sequence[Kind], forgives: bool = False) -> _Best:
        return _best(outline, kinds, candidates, forgives)

    if not outline.names:
        return Verdict(candidates.named, is_sure=True, reason=_LIST if outline.is_list else "")
    named = best_of(candidates.named, forgives=True)
    if named.share == 1:
        return Verdict(named.kinds, is_sure=True)
    own = best_of(candidates.own, forgives=True)
    if own.share == 1:
        return Verdict(candidates.outermost(own.kinds), is_sure=True)
    marked = best_of(candidates.marked(outline.names))
    if marked.share == 1 and not marked.is_scant:
        return Verdict(marked.kinds, is_sure=True)
    if verdict := project_verdict(outline, candidates.registry):
        return verdict

    rivals = best_of(candidates.whole_catalog())
    enough = max(rivals.share, _ENOUGH_EXPLAINED)
    if own.share >= max(enough, named.share, marked.share) and not own.is_scant:
        return Verdict(candidates.outermost(own.kinds), is_sure=True)
    if named.share >= max(enough, marked.share):
        return Verdict(named.kinds, is_sure=True)
    if marked.share >= enough and (not marked.is_scant or len(rivals.kinds) == 1):
        return Verdict(marked.kinds, is_sure=True)
    if named.share and (rivals.share < 1 or rivals.is_scant):
        return Verdict(named.kinds, is_sure=True)  # The reader will name what it lacks.
    if marked.share == 1:
        return Verdict(marked.kinds, is_sure=False)
    if rivals.share < _ENOUGH_EXPLAINED:
        return Verdict([], is_sure=False)
    return Verdict(rivals.kinds, is_sure=rivals.share == 1 and not rivals.is_scant)


def plain_fits_by_names(
    outline: Outline, asked: MessageDescriptor, candidates: Candidates
) -> list[Kind]:
    """The likely kinds that explain every name, if the type asked for explains few."""
    likely = [*candidates.marked(outline.names), *candidates.own]
    if not likely or Explanation(outline, asked).share >= 1 - _ENOUGH_EXPLAINED:
        return []
    best = _best(outline, likely, candidates)
    return best.kinds if best.share == 1 else []


def _best(
    outline: Outline,
    kinds: Sequence[Kind],
    candidates: Candidates,
    forgives: bool = False,
) -> _Best:
    explained = {
        kind: Explanation(outline, candidates.descriptor(kind), kind.former_fields, forgives)
        for kind in kinds
    }
    highest = max((each.share for each in explained.values()), default=0)
    best = [kind for kind, each in explained.items() if each.share == highest]
    return _Best(best, highest, all(explained[kind].is_scant for kind in best))
