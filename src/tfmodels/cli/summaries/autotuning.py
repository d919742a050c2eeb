"""The tables of autotuning results."""

from collections.abc import Iterator

from tfmodels import Summary
from tfmodels.cli.summaries.tables import Table, shortened, size_in_words

_COLUMNS = ("run time", "scratch", "algorithm", "failure", "instruction")
_LONGEST_TITLE, _LONGEST_INSTRUCTION = 90, 60


def tables_of(summary: Summary) -> Iterator[Table]:
    winners: list[tuple[str, ...]] = []
    for ranking in summary.rankings:
        rows = [
            (
                "none" if config.nanoseconds is None else f"{config.nanoseconds:,} ns",
                size_in_words(config.scratch_bytes),
                config.config,
                config.failure or "",
                shortened(config.instruction or "", _LONGEST_INSTRUCTION),
            )
            for config in ranking.configs
        ]
        if summary.type == "xla.AutotuneResults":
            winners += ((ranking.device or "", *row) for row in rows)
        elif summary.type == "xla.autotuner.AutotuneCache":
            yield Table("Chosen configs", _COLUMNS[2:], [row[2:] for row in rows])
        else:
            title = "Results, fastest first"
            if ranking.instruction:
                title += f", for {shortened(ranking.instruction, _LONGEST_TITLE)}"
            yield Table(title, _COLUMNS, rows, to_the_right=_COLUMNS[:2])
    title = "Results: the winner for each instruction and device"
    yield Table(title, ("device", *_COLUMNS), winners, to_the_right=_COLUMNS[:2])
