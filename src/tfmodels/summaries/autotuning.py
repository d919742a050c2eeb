"""Autotuning results by run time. XLA's and Scala's logs are distinct types with like fields."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from tfmodels.codec import NANOS_PER_SECOND
from tfmodels.model import Enum, Message
from tfmodels.summaries.fields import enum_name, fields_of, in_words, set_fields
from tfmodels.summaries.parts import ConfigSummary, FieldSummary, Ranking

if TYPE_CHECKING:
    from tfmodels.proto.google.protobuf import Duration
    from tfmodels.proto.xla import AutotuneResult, AutotuneResults, AutotuningLog
    from tfmodels.proto.xla.autotuner import (
        AllRawConfigProfiles,
        AutotuneCache,
        AutotuneEntry,
        Config,
        InstructionRawConfigProfiles,
    )

_VERSIONS = ("cudnn_version", "compute_capability")


def of_log(log: AutotuningLog) -> dict[str, Any]:
    fields = fields_of(log, but=["results"])
    for field in fields:
        if field.name in _VERSIONS:
            field.value = field.text = _version(getattr(log, field.name))
    return {"fields": fields, "rankings": [_ranking(map(_result, log.results))]}


def of_results(results: AutotuneResults) -> dict[str, Any]:
    """Run times of different instructions or devices do not compare, so each has a ranking."""
    entries = results.results
    facts: list[tuple[str, int | str]] = [("version", results.version), ("results", len(entries))]
    facts += [("device", device) for device in sorted({entry.device for entry in entries})]
    configs = defaultdict(list)
    for entry in entries:
        if entry.result:
            instruction = _on_one_line(entry.hlo)
            configs[instruction, entry.device].append(_result(entry.result, instruction))
    return {
        "fields": [FieldSummary(name=name, text=str(fact), value=fact) for name, fact in facts],
        "rankings": [_ranking(some, *key) for key, some in configs.items()],
    }


def of_profiles(profiles: AllRawConfigProfiles) -> dict[str, Any]:
    rankings = list(map(_instruction, profiles.instruction_profiles))
    return {"fields": fields_of(profiles), "rankings": rankings}


def of_cache(cache: AutotuneCache) -> dict[str, Any]:
    """A cache holds the winner for each instruction, without its run time."""
    return {"fields": fields_of(cache), "rankings": [_ranking(map(_winner, cache.entries))]}


def _ranking(
    configs: Iterable[ConfigSummary], instruction: str | None = None, device: str | None = None
) -> Ranking:
    def rank(config: ConfigSummary) -> tuple[bool, bool, int]:
        return config.failure is not None, config.nanoseconds is None, config.nanoseconds or 0

    return Ranking(instruction=instruction, device=device, configs=sorted(configs, key=rank))


def _result(result: AutotuneResult, instruction: str | None = None) -> ConfigSummary:
    return ConfigSummary(
        config=_chosen(result) or "none",
        nanoseconds=_nanoseconds(result.run_time),
        scratch_bytes=result.scratch_bytes,
        failure=_failure(result.failure.kind, result.failure.msg) if result.failure else None,
        instruction=instruction,
    )


def _instruction(profiles: InstructionRawConfigProfiles) -> Ranking:
    configs = [
        ConfigSummary(
            config=_config(each.config),
            nanoseconds=_nanoseconds(each.run_time),
            scratch_bytes=each.scratch_bytes,
        )
        for each in profiles.config_profiles
    ] + [
        ConfigSummary(config=_config(each.config), failure=_failure(each.kind, each.message))
        for each in profiles.failed_configs
    ]
    return _ranking(configs, _on_one_line(profiles.hlo_text) or profiles.hlo_fingerprint)


def _winner(entry: AutotuneEntry) -> ConfigSummary:
    return ConfigSummary(
        config=_config(entry.value.optimal_config if entry.value else None),
        instruction=entry.key.target.hlo_fingerprint if entry.key and entry.key.target else "",
    )


def _config(config: Config | None) -> str:
    if config is None:
        return "none"
    details = _chosen(config.backend_config) if config.backend_config else ""
    return ": ".join(filter(None, (enum_name(config.backend), details)))


def _chosen(message: Message) -> str:
    """The member of the oneof that names the algorithm, with its settings."""
    members = (
        f"{field.proto_name} {in_words(value, every_item=True)}"
        for field, value in set_fields(message)
        if field.oneof and field.name != "failure"
    )
    return next(members, "")


def _nanoseconds(time: Duration | None) -> int | None:
    return None if time is None else time.seconds * NANOS_PER_SECOND + time.nanos


def _failure(kind: Enum, message: str) -> str:
    return ": ".join(filter(None, (enum_name(kind), message)))


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


def _version(version: Message) -> str:
    """Newer files keep `major` in `major_version`, and so on."""
    return ".".join(
        str(getattr(version, f"{part}_version", 0) or getattr(version, part))
        for part in ("major", "minor", "patch")
        if hasattr(version, part)
    )
