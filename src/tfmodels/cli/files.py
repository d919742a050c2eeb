"""A FILE argument, as the commands need it."""

import contextlib
import os
import re
import sys
from collections.abc import Iterator
from typing import Any

from tfmodels import Input, Registry
from tfmodels.cli.progress import ProgressBar
from tfmodels.cli.terminal import complain


class InputFile:
    """A file, a SavedModel folder or standard input. Call `input` before all else.

    Attributes:
        name: What to call it in messages.
    """

    def __init__(self, argument: str, closing: contextlib.ExitStack) -> None:
        self._is_standard = argument == "-"
        self.name = "<stdin>" if self._is_standard else argument
        self._closing = closing
        self.source: Input

    def input(
        self,
        type: str | None,
        format: str | None,
        ignore_unknown: bool,
        with_places: bool = False,
        *,
        registry: Registry | None = None,
        allow_unfinished: bool = False,
    ) -> Input:
        """Open the file. Raises `OSError`."""
        options: dict[str, Any] = {
            "format": format,
            "registry": registry,
            "ignore_unknown": ignore_unknown,
            "allow_unfinished": allow_unfinished,
            "with_places": with_places,
        }
        if self._is_standard:
            self.source = Input(sys.stdin.buffer, type, **options)
        else:
            self.source = self._closing.enter_context(Input.open(self.name, type, **options))
            self.name = self.source.name
        return self.source

    @property
    def size(self) -> int | None:
        """None for a pipe."""
        return self.source.size

    @property
    def bytes_read(self) -> int:
        return self.source.bytes_read

    def progress_bar(self) -> ProgressBar:
        is_typed = self._is_standard and sys.stdin.isatty()
        return ProgressBar(self.name, self.size, lambda: self.bytes_read, is_wanted=not is_typed)


@contextlib.contextmanager
def opened(argument: str) -> Iterator[InputFile]:
    """Closes the file that `InputFile.input` opens."""
    with contextlib.ExitStack() as closing:
        yield InputFile(argument, closing)


class MainFile:
    """The `Input` of the file that the library has read, once `keep` has been called with it."""

    source: Input | None = None

    def keep(self, source: Input) -> None:
        self.source = source


def folder_of(argument: str, report_format: str | None) -> str:
    """What the `file` of a finding about this argument is relative to."""
    is_one_checkpoint = report_format == "checkpoint" and (
        re.search(r"\.(index|data-\d+-of-\d+)\Z", argument)
        or ("://" not in argument and not os.path.exists(argument))
    )
    return os.path.dirname(argument) if is_one_checkpoint else argument


def complain_of(error: OSError, name: str) -> None:
    """`name` is the file to blame if the error names none."""
    complain(name if error.filename is None else str(error.filename), error.strerror or str(error))
