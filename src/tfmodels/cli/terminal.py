"""All that the command writes goes through here, so that no input can steer a terminal."""

import codecs
import contextlib
import os
import re
import sys
from collections.abc import Iterable, Iterator
from typing import TextIO, TypeAlias

# Text, or text and its Rich style. Neither is ever read as markup.
Span: TypeAlias = str | tuple[str, str]
Line: TypeAlias = list[Span]

# Control characters but the line feed, and the invisible marks that reorder or hide text.
_STEERING = re.compile(
    r"[\x00-\t\x0b-\x1f\x7f-\x9f\u061c\u200b-\u200f\u2028-\u202e\u2060-\u206f\ufeff]"
)


class OutputFailed(Exception):
    """Standard output or error cannot be written. No `OSError`, lest a file get the blame."""

    def __init__(self, error: OSError) -> None:
        super().__init__(error.strerror)
        self.is_closed_pipe = isinstance(error, BrokenPipeError)


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def width_of(text: str) -> int:
    """The cells that printable text takes on a screen."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def is_styled(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def say(*lines: Line) -> None:
    """For people, on standard error."""
    _write_lines(lines, sys.stderr)


def complain(subject: str, problem: str) -> None:
    say([(f"{subject}: ", "bold"), ("error: ", "bold red"), problem])


def show(lines: Iterable[Line]) -> None:
    """A command's result, on standard output."""
    _write_lines(lines, sys.stdout)


def emit(chunks: Iterable[bytes]) -> None:
    """Data, on standard output. A terminal gets escapes that JSON and text both read back."""
    stream = sys.stdout.buffer
    if sys.stdout.isatty():
        chunks = map(_escaped, codecs.iterdecode(chunks, "utf-8"))
    try:
        for chunk in chunks:
            with _writing():
                # Unbuffered, as under PYTHONUNBUFFERED, a write may take only a part.
                rest = memoryview(chunk)
                while rest:
                    rest = rest[stream.write(rest) :]
    finally:
        with _writing():
            stream.flush()


def _escaped(text: str) -> bytes:
    return _STEERING.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode()


def _write_lines(lines: Iterable[Line], stream: TextIO) -> None:
    spans: list[tuple[str, str]] = []
    for line in lines:
        for span in line:
            text, style = (span, "") if isinstance(span, str) else span
            spans.append((printable(text), style))
        spans.append(("\n", ""))
    with _writing():
        if is_styled(stream):
            from rich.console import Console
            from rich.text import Text

            Console(file=stream).print(Text.assemble(*spans), end="", soft_wrap=True)
        else:
            stream.write("".join(text for text, _ in spans))
        stream.flush()


@contextlib.contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputFailed(error) from None
