"""Which type an input is, from what fits its content and from its name."""

import contextlib
import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

from tfmodels.formats.json import refuse_keras
from tfmodels.model.json_syntax import parse_json
from tfmodels.model.layout import Layout
from tfmodels.model.limits import Limits
from tfmodels.model.log import Log, Refusal, Stop
from tfmodels.model.wire_reader import WireReader
from tfmodels.recognition.kinds import Kind
from tfmodels.recognition.outline import Outline, json_outline, share_explained, text_outline

_ASK = "give the type with --type"
# No more of a large file is needed to tell its type.
_TRIAL_MESSAGES = 5000
_ENOUGH_EXPLAINED = 0.6
# Any bytes may start like a message. Damage before this point leaves nothing to go by.
_ENOUGH_BYTES = 32


@dataclass
class _Trial:
    """How far a type gets with some binary messages."""

    kind: Kind
    unknown_bytes: int = 0
    is_whole: bool = True
    convinces: bool = False

    @property
    def fits(self) -> bool:
        return self.is_whole and not self.unknown_bytes


def recognise_type(
    samples: Sequence[bytes], format: str, name: str, kinds: Sequence[Kind], log: Log
) -> Layout:
    """The type of one message, or of the first few records. Raises `Refusal` and `Stop`."""
    if not any(map(bytes.strip, samples)):
        fitting: list[Kind] = []
        named = [kind for kind in kinds if kind.is_named(name)]
        if not named:
            raise Refusal("unknown-type", f"the input is empty, which fits any type; {_ASK}")
    elif format == "binary":
        fitting, named = _fitting_binary(samples, name, kinds, log.limits)
    else:
        outline = _outline(samples[0], format, log)
        for sample in samples[1:]:
            with contextlib.suppress(Stop):  # A bad record is reported when its turn comes.
                outline |= _outline(sample, format, Log(log.limits))
        shares = {kind: share_explained(outline, kind.layout, kind.former_fields) for kind in kinds}
        best = max(_ENOUGH_EXPLAINED, *shares.values())
        fitting = [kind for kind in kinds if shares[kind] == best]
        named = [kind for kind in fitting or kinds if kind.is_named(name)]
    chosen = named or fitting
    if len(chosen) == 1:
        return chosen[0].layout
    if chosen:
        names = ", ".join(kind.name for kind in chosen)
        raise Refusal("ambiguous-type", f"the content fits several types ({names}); {_ASK}")
    raise Refusal("unknown-type", f"the content is of no type that is recognised by itself; {_ASK}")


def better_type(
    data: bytes, format: str, asked: Layout, kinds: Sequence[Kind], limits: Limits
) -> str | None:
    """Another type that plainly fits data which `asked` does not."""
    others = [kind for kind in kinds if kind.name.split(".")[-1] != asked.name.split(".")[-1]]
    if format == "binary":
        if _try([data], Kind(asked.name), limits).fits:
            return None
        trials = (_try([data], kind, limits) for kind in others)
        plain = [trial.kind for trial in trials if trial.fits and trial.convinces]
    else:
        outline = _outline(data, format, Log(limits))
        is_foreign = share_explained(outline, asked) < 1 - _ENOUGH_EXPLAINED
        plain = [
            kind for kind in others if is_foreign and share_explained(outline, kind.layout) == 1
        ]
    return plain[0].name if len(plain) == 1 else None


def _outline(data: bytes, format: str, log: Log) -> Outline:
    if format == "text":
        return text_outline(data)
    document = parse_json(data, log)
    refuse_keras(document, log)
    return json_outline(document)


def _fitting_binary(
    samples: Sequence[bytes], name: str, kinds: Sequence[Kind], limits: Limits
) -> tuple[list[Kind], list[Kind]]:
    """The kinds that the content speaks for, and those among them that the name does."""
    trials = [_try(samples, kind, limits) for kind in kinds]
    size = sum(map(len, samples))
    # Without a sound fit: a file from a newer TensorFlow, then whatever the name says.
    fitting = [trial.kind for trial in trials if trial.fits and trial.convinces] or [
        trial.kind for trial in trials if trial.convinces and 2 * trial.unknown_bytes < size
    ]
    named = [kind for kind in fitting or kinds if kind.is_named(name)]
    if fitting or named:
        return fitting, named
    # Fitting without convincing is no ground to choose, only to list.
    possible = [trial.kind for trial in trials if trial.fits]
    if len(possible) == 1:
        raise Refusal("unknown-type", f"the content may be a {possible[0].name}; {_ASK}")
    return possible, []


def _try(samples: Sequence[bytes], kind: Kind, limits: Limits) -> _Trial:
    trial = _Trial(kind)
    bounds = dataclasses.replace(limits, messages=_TRIAL_MESSAGES, findings=1)
    broken = 0
    for data in samples:
        log = Log(bounds, is_trial=True)
        reader = WireReader(data, log)
        try:
            message = reader.read(kind.layout)
        except Stop:
            broken += log.messages_left >= 0
            got_far = (log.faults[-1].position or 0) >= min(_ENOUGH_BYTES, len(data) // 4)
            message = reader.partial if got_far else None
        trial.unknown_bytes += reader.unknown_bytes
        trial.convinces = trial.convinces or bool(message and kind.convinces(message))
    trial.is_whole = not broken
    trial.convinces &= len(samples) == 1 or 4 * broken <= len(samples)
    return trial
