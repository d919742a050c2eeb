"""Validating what is more than one file: a SavedModel, its versions, or checkpoints."""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath
from typing import IO, TYPE_CHECKING

from tfmodels.checks.rules.dataflow import Program
from tfmodels.diagnostics.errors import DecodeError, EncodeError
from tfmodels.diagnostics.findings import Finding, Report
from tfmodels.diagnostics.wording import excerpt
from tfmodels.io.inputs import Input
from tfmodels.io.places import folders_in
from tfmodels.model import Message
from tfmodels.proto.tensorflow import MetaGraphDef, SavedModel
from tfmodels.savedmodel import layout, warmup
from tfmodels.savedmodel.assets import asset_findings
from tfmodels.savedmodel.checkpoint.index import INDEX_SUFFIX, META_SUFFIX
from tfmodels.savedmodel.checkpoint.shards import Progress
from tfmodels.savedmodel.companions import debug_info_findings, fingerprint_findings
from tfmodels.savedmodel.folder import (
    Folder,
    Unreadable,
    finding_in,
    first_error,
    leaves_folder,
    tolerated,
)
from tfmodels.savedmodel.references import reference_findings
from tfmodels.savedmodel.restoring import checkpoint_findings, variable_findings
from tfmodels.storage import Location, is_url
from tfmodels.validation.messages import MessageChecker
from tfmodels.validation.options import checks_for
from tfmodels.validation.reporting import Reporter

if TYPE_CHECKING:
    from tfmodels.storage.archives import Archive

_KERAS_TYPE = "third_party.tensorflow.python.keras.protobuf.SavedMetadata"
_NO_GRAPH = "The variables were compared with no graph: that needs a SavedModel or a .meta file."
_ONLY_THE_SAVER = "Of a .meta file, only the saver was checked: for its graph, name that file."


class FolderValidation:
    """One call of `validate_file`.

    Args:
        main_input: Makes the `Input` of a SavedModel's main file from its stream, its name and the
            format that the name implies.
    """

    def __init__(
        self,
        reporter: Reporter,
        main_input: Callable[[IO[bytes], str, str], Input],
        progress: Progress | None,
    ) -> None:
        self._reporter, self._main_input, self._progress = reporter, main_input, progress
        self._type: str | None = None
        self._format: str | None = None

    def report(self, path: Location, *, has_type: bool) -> Report | None:
        """None if the path is a single file, or a folder with no model or checkpoint.

        A checkpoint is no message, so it is not looked for if the caller names a type.
        """
        if (findings := self.findings(path, has_type=has_type)) is None:
            return None
        self._reporter.add(findings)
        return self._reporter.report(self._type, self._format)

    def report_on_archive(self, archive: "Archive") -> Report:
        """Raises `DecodeError` if the archive is damaged, or holds no model or checkpoint."""
        folders = folders_in(archive)
        archive.verify()
        self._reporter.add(archive.findings)
        for folder in folders:
            main = layout.main_file(folder)
            findings = self.findings(folder, has_type=False)
            if findings is None:
                problem = "the folder holds no version that Serving would load"
                findings = iter([finding_in(None, "missing-file", problem)])
            self._reporter.add(
                _in_file(each, (folder / (each.file or main or "")).path) if folder.path else each
                for each in findings
            )
        return self._reporter.report(self._type, self._format)

    def findings(self, path: Location, *, has_type: bool) -> Iterator[Finding] | None:
        if not has_type and (prefix := layout.bare_prefix(path)):
            return self._checkpoints(prefix.parent, [prefix.name], has_state=False)
        if not has_type and layout.is_shard(path):
            return self._checkpoints(path.parent, [path.name], has_state=False)
        if not path.is_dir():
            return None
        if layout.main_file(path):
            return self._saved_model(path)
        if versions := layout.versions(path):
            return self._versions(versions)
        prefixes, has_state = layout.prefixes_in(path), (path / layout.STATE_FILE).is_file()
        if has_type or not (prefixes or has_state):
            return None
        found = self._checkpoints(path, prefixes, has_state=has_state)
        return found if has_state else itertools.chain(_stateless(path, prefixes), found)

    def _versions(self, versions: list[Location]) -> Iterator[Finding]:
        for version in versions:
            if refusal := self._forbidden_link(version):
                yield refusal
            elif version.is_file():
                yield finding_in(version.name, "version-name", layout.FILE_AS_VERSION)
            elif main := layout.main_file(version):
                for finding in self._saved_model(version):
                    yield _in_file(finding, f"{version.name}/{finding.file or main}")
            else:
                problem = "the file is missing, so Serving cannot load this version"
                yield finding_in(f"{version.name}/saved_model.pb", "missing-file", problem)
        for other in versions[0].parent.children():
            if layout.version_number(other.name) is None and _is_model(other):
                problem = (
                    "Serving ignores this model: a version's name is a whole number of 64 bits"
                )
                yield finding_in(other.name, "version-name", problem, "warning")
                self._reporter.leaves_out("Models that Serving ignores were not checked.")

    def _forbidden_link(self, version: Location) -> Finding | None:
        if self._reporter.options.untrusted:
            parent = Folder(version.parent, version.name, untrusted=True)
            try:
                parent.locate(version.name)
            except Unreadable as fault:
                self._reporter.leaves_out(*parent.unchecked)
                return fault.finding
        return None

    def _saved_model(self, path: Location) -> Iterator[Finding]:
        main = layout.main_file(path)
        assert main
        folder = Folder(path, main, untrusted=self._reporter.options.untrusted)
        model = None
        try:
            with folder.open(main) as stream:
                source = self._main_input(stream, str(path / main), layout.MAIN_FORMATS[main])
                for reading in source:
                    yield from self._reporter.findings_of(source, reading)
                    model = reading.message
            self._type, self._format = source.type_name, source.format
            if source.compression:
                problem = f"the file is compressed with {source.compression}; unpack it"
                yield finding_in(None, "wrong-format", f"TensorFlow cannot load it: {problem}")
        except Unreadable as fault:
            yield fault.finding
        model = _as_saved_model(model) if self._reporter.options else None
        if model is None:
            folder.unchecked.append(f"No file but {main} was checked.")
        else:
            yield from _once_each(self._other_files(folder, model))
        self._reporter.leaves_out(*folder.unchecked)

    def _other_files(self, folder: Folder, model: SavedModel) -> Iterator[Finding]:
        programs = [(meta_graph, Program(meta_graph.graph_def)) for meta_graph in model.meta_graphs]
        yield from reference_findings(programs)
        yield from variable_findings(folder, programs, self._progress)
        for meta_graph, program in programs:
            yield from asset_findings(folder, meta_graph, program)
        yield from fingerprint_findings(folder)
        yield from debug_info_findings(folder)
        for name, findings in (
            (layout.KERAS_METADATA, self._keras_metadata(folder)),
            (warmup.FILE, self._warmup(folder, model)),
        ):
            try:
                if folder.has(name):
                    yield from (_in_file(each, name) for each in findings)
            except Unreadable as fault:
                yield fault.finding

    def _keras_metadata(self, folder: Folder) -> Iterator[Finding]:
        """Only Keras 2's own loader reads this file, so damage to it is a warning."""
        with folder.open(layout.KERAS_METADATA) as stream:
            source = Input(stream, _KERAS_TYPE, format="binary", limits=self._reporter.limits)
            for reading in source:
                findings = self._reporter.findings_of(source, reading)
                # What we cannot read may still hold code that Keras would run.
                is_tolerated = reading.failed and not self._reporter.options.untrusted
                yield from map(tolerated, findings) if is_tolerated else findings

    def _warmup(self, folder: Folder, model: SavedModel) -> Iterator[Finding]:
        checks = checks_for("validate_file", self._reporter.options, {"model": model})
        checker = MessageChecker(checks._options)
        with folder.open(warmup.FILE) as stream:
            source = warmup.as_serving_reads(stream, self._reporter.limits)
            for reading in source:
                yield from self._reporter.findings_of(source, reading, checker)

    def _checkpoints(
        self, path: Location, prefixes: list[str], has_state: bool
    ) -> Iterator[Finding]:
        self._format = "checkpoint"
        main = layout.STATE_FILE if has_state else prefixes[0] + INDEX_SUFFIX
        folder = Folder(path, main, untrusted=self._reporter.options.untrusted)
        if has_state:
            try:
                yield from self._state(folder, prefixes)
            except Unreadable as fault:
                yield fault.finding
        if not prefixes:
            yield finding_in(layout.STATE_FILE, "missing-file", "the folder has no checkpoint")
        for prefix in dict.fromkeys(prefixes):
            meta_graph = None
            try:
                meta_graph = self._meta_graph(folder, prefix + META_SUFFIX)
            except Unreadable as fault:
                yield tolerated(fault.finding)
            folder.unchecked.append(_ONLY_THE_SAVER if meta_graph else _NO_GRAPH)
            yield from checkpoint_findings(folder, prefix, self._progress, meta_graph)
        self._reporter.leaves_out(*folder.unchecked)

    def _meta_graph(self, folder: Folder, name: str) -> MetaGraphDef | None:
        """The graph that a saver of TensorFlow 1 leaves beside a checkpoint."""
        if not self._reporter.options or not folder.has(name):
            return None
        with folder.open(name) as stream:
            try:
                source = Input(stream, MetaGraphDef, name=name, limits=self._reporter.limits)
                meta_graph: MetaGraphDef = source.only_message()
            except DecodeError as error:
                raise Unreadable(_in_file(first_error(error), name)) from None
        return meta_graph

    def _state(self, folder: Folder, prefixes: list[str]) -> Iterator[Finding]:
        """Adds the latest checkpoint to `prefixes`, so that its absence becomes a finding."""
        from tfmodels.proto.tensorflow import CheckpointState

        with folder.open(layout.STATE_FILE) as stream:
            source = Input(stream, CheckpointState, format="text", with_places=True)
            for reading in source:
                for finding in self._reporter.findings_of(source, reading):
                    yield _in_file(finding, layout.STATE_FILE)
                if not reading.message or not (latest := reading.message.model_checkpoint_path):
                    return
                prefixes.append(layout.named_prefix(reading.message))
                here = str(folder.path.absolute())
                if _is_elsewhere(latest) and PurePath(latest).parent != PurePath(here):
                    problem = f"TensorFlow will look for {excerpt(latest)}, not in this folder"
                    yield finding_in(layout.STATE_FILE, "outside-folder", problem, "warning")


def _is_model(place: Location) -> bool:
    """A folder that we may not read, such as `lost+found`, is no fault: Serving never opens it."""
    with contextlib.suppress(PermissionError):
        return place.is_dir() and bool(layout.main_file(place))
    return False


def _stateless(folder: Location, prefixes: list[str]) -> Iterator[Finding]:
    """A warning that no file names the latest checkpoint, unless it is a SavedModel's."""
    if prefixes != ["variables"]:
        problem = "the file is missing, so tf.train.latest_checkpoint finds nothing in this folder"
        if (folder / "checkpoint.txt").is_file():  # Browsers add the ending to a download.
            problem += "; rename checkpoint.txt"
        yield finding_in(layout.STATE_FILE, "missing-file", problem, "warning")


def _as_saved_model(message: Message | None) -> SavedModel | None:
    """A user's own version of the type may lack fields, so it is read again as the catalog's."""
    if message is None or isinstance(message, SavedModel):
        return message
    if message.__descriptor__.name == SavedModel.__descriptor__.name:
        with contextlib.suppress(DecodeError, EncodeError):
            return SavedModel.parse(bytes(message))
    return None


def _in_file(finding: Finding, file: str) -> Finding:
    return finding.model_copy(update={"file": file})


def _once_each(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Meta graphs share their files, and so the faults in them."""
    seen = set()
    for finding in findings:
        if finding not in seen:
            seen.add(finding)
            yield finding


def _is_elsewhere(name: str) -> bool:
    return leaves_folder(name) or is_url(name)
