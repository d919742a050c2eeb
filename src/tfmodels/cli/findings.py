"""Findings as a compiler prints them, with the source line and a caret."""

import os
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence

from tfmodels import Finding, Input
from tfmodels.cli.files import InputFile
from tfmodels.cli.terminal import Line, printable, say, width_of

_STYLES = {"error": "bold red", "warning": "bold yellow"}
_NARROWEST_EXCERPT, _WIDEST_EXCERPT = 30, 110
_GUTTER = len("12345 | ")
_CUT = "..."
_FEWEST_COUNTED = 4


def say_findings(
    file: InputFile | Input | str, findings: Sequence[Finding], *, folder: str | None = None
) -> None:
    """Print findings. Those with one cause are printed once, with a count.

    Args:
        file: The file of the findings that name none. Any but a `str` also gives source lines.
        folder: What a finding's own `file` is relative to.
    """
    name = file if isinstance(file, str) else file.name
    groups = _by_cause(findings)
    numbers = {first.line for first, *_ in groups if first.line and not first.file}
    source = file.source if isinstance(file, InputFile) else file
    texts = {} if isinstance(source, str) else source.source_lines(numbers)
    room = shutil.get_terminal_size((_WIDEST_EXCERPT, 0)).columns - _GUTTER
    room = max(_NARROWEST_EXCERPT, min(room, _WIDEST_EXCERPT))
    lines: list[Line] = []
    for first, *alike in groups:
        lines.append(
            _headline(os.path.join(folder or "", first.file) if first.file else name, first)
        )
        if not first.file and first.line in texts:
            lines += _excerpt(first, texts[first.line], room)
        if alike:
            said = f"and {len(alike):,} more like it, {len(alike) + 1:,} in all"
            lines.append([(f"{' ' * _GUTTER}{said}", "dim")])
    say(*lines)


def _by_cause(findings: Sequence[Finding]) -> list[list[Finding]]:
    """The findings in groups, in their order. A few alike stay apart, so that each place shows."""
    alike: dict[object, list[Finding]] = {}
    groups = []
    for finding in findings:
        key = (finding.severity, finding.rule, finding.file, finding.cause or finding.message)
        groups.append(alike.setdefault(key, []))
        groups[-1].append(finding)
    return [
        [finding] if len(group) < _FEWEST_COUNTED else group
        for finding, group in zip(findings, groups, strict=True)
        if len(group) < _FEWEST_COUNTED or finding is group[0]
    ]


def tally(findings: Sequence[Finding], truncated: bool = False) -> str:
    """Such as "2 errors, 1 warning", or nothing."""
    numbers: Counter[str] = Counter(finding.severity for finding in findings)
    counts = [f"{n:,} {each}{'s' * (n > 1)}" for each in _STYLES if (n := numbers[each])]
    return ", ".join(counts) + (" and more that are not shown" if truncated and counts else "")


def say_outcome(name: str, verdict: str, is_good: bool, *details: str | None) -> None:
    """The line that ends the work on one file."""
    said = "; ".join(filter(None, details))
    style = "bold green" if is_good else "bold red"
    say([(f"{name}: ", "bold"), (verdict, style), f" ({said})" if said else ""])


def read_as(type: str | None, format: str | None) -> str:
    return ", ".join(filter(None, (type, format)))


def _headline(name: str, finding: Finding) -> Line:
    place: list[object] = [name]
    if finding.line is not None:
        place += filter(None, (finding.line, finding.column))
    elif finding.offset is not None:
        place.append(f"byte {finding.offset}")
    within = [] if finding.record is None else [f"in record {finding.record}"]
    if finding.path:
        within.append(f"at {finding.path}")
    return [
        (f"{':'.join(map(str, place))}: ", "bold"),
        (f"{finding.severity}: ", _STYLES[finding.severity]),
        finding.message,
        (f" ({' '.join(within)})" if within else "", "cyan"),
        (f" [{finding.rule}]", "dim"),
    ]


def _excerpt(finding: Finding, text: str, room: int) -> Iterator[Line]:
    caret = (finding.column or 1) - 1
    before, after = (
        printable(part.replace("\t", " "))
        for part in (text[max(0, caret - room - 1) : caret], text[caret : caret + room + 1])
    )
    room_before = max(room // 2, room - len(after))
    if len(before) > room_before:
        before = _CUT + before[len(_CUT) - room_before :]
    if len(before) + len(after) > room:
        after = after[: room - len(before) - len(_CUT)] + _CUT
    number = f"{finding.line:>5}"
    yield [(f"{number} | ", "dim"), before + after]
    if finding.column is not None:
        indent = " " * width_of(before)
        yield [(f"{' ' * len(number)} | ", "dim"), indent, ("^", _STYLES[finding.severity])]
