"""Which type an input is, from what fits its content and from its name."""

import contextlib
import re
from collections.abc import Sequence

from tfmodels.codec import read_text
from tfmodels.descriptors.messages import MessageDescriptor
from tfmodels.descriptors.registry import Registry
from tfmodels.diagnostics.faults import RuleError
from tfmodels.diagnostics.limits import Limits
from tfmodels.diagnostics.log import Log, Stop
from tfmodels.diagnostics.wording import excerpt
from tfmodels.formats import FORMATS
from tfmodels.formats.tfjs import is_tfjs_model, refuse_keras
from tfmodels.recognition.by_names import judge_names, plain_fits_by_names
from tfmodels.recognition.by_trial import judge_binary, plain_fits_by_trial
from tfmodels.recognition.candidates import Candidates
from tfmodels.recognition.outline import Outline
from tfmodels.recognition.verdict import ASK_FOR_TYPE, Verdict


def recognise_type(
    samples: Sequence[bytes],
    format: str,
    name: str,
    log: Log,
    *,
    in_records: bool,
    registry: Registry | None,
) -> MessageDescriptor:
    """The type of one message, or of the first few records of a file.

    Args:
        format: That of one sample.
        name: The file's, which decides only where the content does not.

    Raises:
        RuleError: If no type is sure.
        Stop: If the log has the reason, as it does for a syntax error.
    """
    if shard := re.fullmatch(r"(.+)\.data-\d{5}-of-\d{5}", name):
        problem = (
            f"this is a shard of a checkpoint; name the whole by its prefix, {excerpt(shard[1])}"
        )
        raise RuleError("wrong-format", problem)
    header = samples[0] if samples and format != "binary" else b""
    candidates = Candidates(name, in_records, registry, header=header)
    if not any(map(bytes.strip, samples)):
        reason = f"the input is empty, which fits any type; {ASK_FOR_TYPE}"
        verdict = Verdict(candidates.named[:1], is_sure=True, reason=reason)
    elif format == "binary":
        verdict = judge_binary(samples, candidates, log.limits)
    else:
        verdict = judge_names(_outline(samples, format, log, candidates), candidates)
    try:
        return candidates.descriptor(verdict.chosen())
    except RuleError as refusal:
        log.candidates = verdict.listed
        if format != "text":
            raise
        with contextlib.suppress(Stop):
            read_text(samples[0], None, log)  # A syntax error gets its line all the same.
        if not log.is_over_a_limit:
            log.error(refusal.rule, None, str(refusal))
        raise Stop from None


def better_type(
    data: bytes,
    format: str,
    asked: MessageDescriptor,
    limits: Limits,
    *,
    in_records: bool,
    registry: Registry | None,
) -> str | None:
    """The name of another type that plainly fits data which `asked` does not."""
    candidates = Candidates("", in_records, registry, unlike=asked.name)
    if format == "binary":
        plain = plain_fits_by_trial(data, asked, candidates, limits)
    else:
        try:
            outline = _outline([data], format, Log(limits), candidates)
        except Stop:
            return None
        plain = plain_fits_by_names(outline, asked, candidates)
    return plain[0].name if len(plain) == 1 else None


def _outline(samples: Sequence[bytes], format: str, log: Log, candidates: Candidates) -> Outline:
    outline = Outline(is_text=not FORMATS[format].is_document)

    def add(data: bytes, log: Log) -> None:
        if outline.is_text:
            outline.add_text(data)
            return
        document = FORMATS[format].parse(data, log)
        if not any(
            "class_name" in candidates.descriptor(own).by_json_key for own in candidates.own
        ):
            refuse_keras(document, log)
        # Whatever a TF.js model holds is read as a graph.
        outline.add_document({"node": [{"op": ""}]} if is_tfjs_model(document) else document)

    add(samples[0], log)
    for sample in samples[1:]:
        with contextlib.suppress(Stop):  # A bad record is reported when its turn comes.
            add(sample, Log(log.limits))
    return outline
