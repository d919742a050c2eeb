"""`diff`, which reads what it is given and picks the comparisons that apply."""

import contextlib
import os
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from typing import Any

from tfmodels.codec import Pause
from tfmodels.comparison.changes import Change, Changes, change
from tfmodels.comparison.folders import asset_changes, variable_changes
from tfmodels.comparison.messages import Comparison
from tfmodels.descriptors.registry import Registry
from tfmodels.diagnostics.errors import DecodeError
from tfmodels.io.inputs import Input
from tfmodels.model import Message
from tfmodels.model.lookup import as_model
from tfmodels.savedmodel import layout
from tfmodels.savedmodel.folder import Folder, first_error
from tfmodels.savedmodel.variables import open_checkpoint
from tfmodels.storage import Location

_MODEL = "tensorflow.SavedModel"
_UNRECOGNISED = ("ambiguous-type", "unknown-type")


def diff(
    a: Message | str | os.PathLike[str],
    b: Message | str | os.PathLike[str],
    type: type[Message] | str | None = None,
    *,
    format: str | None = None,
    ignore_unknown: bool = False,
    registry: Registry | None = None,
    unchecked: list[str] | None = None,
) -> list[Change]:
    """What changed from `a` to `b`.

    Nodes, functions, signatures and variables are matched by name. Tensors are compared by value.

    Args:
        a: The old one: a message, a file of one message or of records, a SavedModel's folder or
            archive, or a checkpoint; a path may be a URL. Variables and assets are compared only
            if neither is a single file.
        b: The new one, of the same type.
        type: That of the files. Recognised if left out, in either of them.
        format: That of the files. Recognised if left out, and then they may differ in it.
        ignore_unknown: Whether to drop unknown names in JSON and text, with a `DataLossWarning`.
        registry: The types to choose from, if not the catalog's.
        unchecked: Receives a sentence for each thing that could not be compared or judged.

    Returns:
        The changes, or an empty list if the two hold the same. Those that break a caller come
        first, then the others to signatures, then those to variables and assets.

    Raises:
        DecodeError: If a file is damaged or of another type. Each finding's `file` names it.
        OSError: If a file cannot be read.
        ValueError: If the two are of different types.
    """
    old, new = (
        _place(each) if isinstance(each, str | os.PathLike) else as_model(each, registry)
        for each in (a, b)
    )
    options = {"format": format, "ignore_unknown": ignore_unknown, "registry": registry}
    changes: list[Change] = []
    type_name = None
    others = [each for each in (old, new) if not _is_checkpoint(each)]
    if len(others) == 1:
        if isinstance(others[0], Location):
            others[0].size()  # A mistyped path is the likelier cause, and has its own error.
        hint = f"a SavedModel's is FOLDER/{layout.VARIABLES}"
        raise ValueError(f"a checkpoint can be compared only with another; {hint}")
    if others:
        with contextlib.ExitStack() as closing, Pause():
            sides = [_Side(each, options, closing) for each in (old, new)]
            changes += _message_changes(
                sides[0],
                sides[1],
                type,
                Comparison(registry, unchecked=[] if unchecked is None else unchecked),
            )
        type_name = sides[0].type_name
    if isinstance(old, Location) and isinstance(new, Location):
        changes += _folder_changes(old, new)
    if unchecked is not None:
        are_folders = all(isinstance(each, Location) and each.is_dir() for each in (old, new))
        if type_name == _MODEL and not are_folders:
            unchecked.append("Variables and assets were not compared: that needs two folders.")
        if changes and type_name not in (_MODEL, "tensorflow.MetaGraphDef"):
            unchecked.append("Only the signatures of a SavedModel or a meta graph can break.")
    return sorted(changes, key=_rank)


def _place(path: str | os.PathLike[str]) -> Location:
    try:
        return layout.served(path)
    except DecodeError as error:
        raise _naming(os.fspath(path), error) from None


def _naming(file: str, error: DecodeError) -> DecodeError:
    return DecodeError(
        each.model_copy(update={"file": each.file or file}) for each in error.findings
    )


def _rank(found: Change) -> tuple[bool, ...]:
    is_of_files = found.path.startswith(("/variables/", "/assets"))
    return not found.breaking, "/signatureDef/" not in found.path, not is_of_files


class _Side:
    """A message or a file, as a series of messages."""

    def __init__(
        self, given: Message | Location, options: dict[str, Any], closing: contextlib.ExitStack
    ) -> None:
        self._given, self._options, self._closing = given, options, closing
        self.type_name: str | None = None
        self.has_records = False
        self.messages: Iterator[Message] = iter(())

    def start(self, type: type[Message] | str | None) -> None:
        """Read as far as the first message."""
        if isinstance(self._given, Message):
            self.type_name, self.messages = self._given.__descriptor__.name, iter([self._given])
            return
        asked = type or (_MODEL if self._given.is_dir() else None)
        source = self._closing.enter_context(Input.open(self._given, asked, **self._options))
        messages = _messages_of(source)
        self.messages = chain(list(islice(messages, 1)), messages)
        self.type_name, self.has_records = source.type_name, source.has_records


def _messages_of(source: Input) -> Iterator[Message]:
    try:
        yield from source.messages()
    except DecodeError as error:
        raise _naming(source.name, error) from None


def _message_changes(
    old: _Side, new: _Side, type: type[Message] | str | None, comparison: Comparison
) -> Changes:
    _start_both(old, new, type)
    if old.type_name and new.type_name and old.type_name != new.type_name:
        raise ValueError(f"a {old.type_name} cannot be compared with a {new.type_name}")
    for record, (before, after) in enumerate(zip_longest(old.messages, new.messages)):
        path = (None, record) if old.has_records or new.has_records else None
        if before is None or after is None:
            yield change("added" if before is None else "removed", path)
        else:
            yield from comparison.messages(before, after, path)


def _start_both(old: _Side, new: _Side, type: type[Message] | str | None) -> None:
    """A file that does not show its type is read as the other's."""
    failures: list[tuple[_Side, DecodeError]] = []
    for side in (old, new):
        try:
            side.start(type)
        except DecodeError as error:
            if first_error(error).rule not in _UNRECOGNISED:
                raise
            failures.append((side, error))
    for side, failure in failures:
        if not (known := old.type_name or new.type_name):
            raise failure
        side.start(known)


def _is_checkpoint(given: Message | Location) -> bool:
    if isinstance(given, Message) or layout.main_file(given):
        return False
    return layout.find_checkpoint(given) is not None


def _folder_changes(old: Location, new: Location) -> Changes:
    if not all(layout.main_file(path) or _is_checkpoint(path) for path in (old, new)):
        return
    before, after = (
        open_checkpoint(path) if layout.find_checkpoint(path) else None for path in (old, new)
    )
    yield from variable_changes(before, after)
    if (old_main := layout.main_file(old)) and (new_main := layout.main_file(new)):
        yield from asset_changes(Folder(old, old_main), Folder(new, new_main))
