"""A Serving config, judged against the folders of its models."""

from __future__ import annotations

import errno
import posixpath
from collections.abc import Callable, Iterator
from functools import reduce
from operator import truediv
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from tfmodels.checks.checker import finding_of
from tfmodels.checks.faults import Fault, error, listing, warning
from tfmodels.diagnostics.errors import DecodeError
from tfmodels.diagnostics.findings import Finding, Report
from tfmodels.diagnostics.limits import DEFAULT_LIMITS
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import excerpt
from tfmodels.io.places import archive_in, folders_in, main_file, versions_in
from tfmodels.model import Message
from tfmodels.storage import Location, locate
from tfmodels.validation.reporting import Reporter, report_on

if TYPE_CHECKING:
    from tfmodels.formats.reading import Reading
    from tfmodels.io.inputs import Input
    from tfmodels.proto.tensorflow.serving import ModelConfig
    from tfmodels.validation.options import Checks

_CONFIG = "tensorflow.serving.ModelServerConfig"
_NOT_MOUNTED = "The folders of the config's models were not checked: that needs a mount."
NOT_A_CONFIG = "The mounts were not used: this is no ModelServerConfig."


def report_with_mounts(
    source: Input,
    checks: Checks,
    judge: Callable[[Location], Report],
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """`report_on` for a file that may be a Serving config. `judge` validates one model."""
    configs: list[Reading] = []

    def keep(reading: Reading) -> None:
        if source.type_name == _CONFIG:
            configs.append(reading)

    report = report_on(
        source, checks, on_message=keep if checks.mounts else None, progress=progress
    )
    if not configs:
        if checks.mounts or report.type == _CONFIG:
            report.unchecked.append(NOT_A_CONFIG if report.type != _CONFIG else _NOT_MOUNTED)
        return report
    reporter = Reporter(checks, source.limits, source.registry)
    reporter.add(report.findings)
    reporter.leaves_out(*report.unchecked)
    deployment = _Deployment(reporter, judge)
    for reading in configs:
        reporter.add(
            finding if finding.file else source.placed(reading.locate(finding))
            for finding in deployment.findings(reading.message)
        )
    whole = reporter.report(report.type, report.format)
    is_cut = whole.truncated or report.truncated or deployment.is_truncated
    return whole.model_copy(update={"truncated": is_cut})


def mounted_findings(
    config: Message, checks: Checks, judge: Callable[[Location], Report]
) -> Iterator[Finding]:
    """What `report_with_mounts` adds, for a config that has been read."""
    findings = _Deployment(Reporter(checks, DEFAULT_LIMITS, None), judge).findings(config)
    return (finding for finding in findings if finding.rule not in checks.disable)


class _Deployment:
    """The folders that the mounts stand for. A finding in one of them has its whole path as `file`.

    Attributes:
        is_truncated: Whether a model had more findings than its report holds.
    """

    def __init__(self, reporter: Reporter, judge: Callable[[Location], Report]) -> None:
        self._reporter, self._judge = reporter, judge
        self._mounts = {_normal(base): place for base, place in reporter.options.mounts.items()}
        self._roots: dict[PurePosixPath, Location | None] = {}
        self._archives: set[PurePosixPath] = set()
        self._judged: set[Location] = set()
        self.is_truncated = False

    def findings(self, config: Message | None) -> Iterator[Finding]:
        """What keeps Serving from loading the versions that a config asks for.

        Raises:
            OSError: If a mount is no folder or archive, or a file cannot be read.
        """
        from tfmodels.proto.tensorflow.serving import ModelServerConfig

        if not isinstance(config, ModelServerConfig):
            self._reporter.leaves_out(NOT_A_CONFIG)
            return
        if config.custom_model_config:
            self._reporter.leaves_out("The models of custom_model_config were not checked.")
        for index, model in enumerate(getattr(config.model_config_list, "config", ())):
            for found in self._model_findings(model, (None, "modelConfigList", "config", index)):
                if isinstance(found, Fault):
                    yield finding_of(found.about(f"model {excerpt(model.name)}"))
                else:
                    yield found

    def _model_findings(self, model: ModelConfig, path: Path) -> Iterator[Fault | Finding]:
        base_path = _normal(model.base_path)
        place = (path, "basePath") if model.base_path else path
        bases = [base for base in self._mounts if base_path.is_relative_to(base)]
        if not bases or ".." in base_path.parts or "\0" in model.base_path:
            problem = f"{excerpt(model.base_path)} is under no mount, so it was not checked"
            self._reporter.leaves_out("The folders of models under no mount were not checked.")
            yield warning("model-base-path", place, problem)
            return
        if model.model_platform not in ("", "tensorflow"):
            self._reporter.leaves_out("Models of other platforms than tensorflow were not checked.")
            return
        base = max(bases, key=lambda base: len(base.parts))
        if base not in self._roots:
            yield from self._open(base)
        if (root := self._roots[base]) is None:
            return
        folder = _folder_below(root, base_path.relative_to(base).parts, base in self._archives)
        if not folder.is_dir():
            problem = f"{excerpt(model.base_path)} is read from {excerpt(str(folder))}, "
            problem += "which is no folder"
            yield error("model-base-path", place, problem)
            return
        present = versions_in(folder)
        if not present:
            yield error("model-version", place, f"{folder} {_instead_of_versions(folder)}")
            return
        loaded = _loaded(model, present)
        yield from _policy_faults(model, path, present, loaded)
        if len(loaded) < len(present):
            self._reporter.leaves_out("Versions that no policy loads were not checked.")
        for number in loaded:
            yield from self._version_findings(present[number], root)

    def _open(self, base: PurePosixPath) -> Iterator[Finding]:
        """Sets the root of a mount, which is None for an archive that cannot be read."""
        place = locate(self._mounts[base])
        self._roots[base] = None
        try:
            if archive := archive_in(place, limits=self._reporter.limits):
                folders_in(archive)
                archive.verify()
                self._archives.add(base)
                self._roots[base], findings = archive.top, archive.findings
            elif place.is_dir():
                self._roots[base], findings = place, []
            else:
                raise place.error(errno.ENOTDIR if place.exists() else errno.ENOENT)
        except DecodeError as refusal:
            findings = refusal.findings
        return (_below(place, finding, finding.file) for finding in findings)

    def _version_findings(self, version: Location, root: Location) -> Iterator[Finding]:
        from tfmodels.savedmodel.layout import FILE_AS_VERSION

        if version in self._judged:
            return
        self._judged.add(version)
        if self._reporter.options.untrusted and not version.real().is_within(root.real()):
            problem = "a link leads out of the mount, so this version was not read"
            yield _below(version, finding_of(error("outside-folder", None, problem)), None)
        elif version.is_file():
            yield _below(version, finding_of(error("version-name", None, FILE_AS_VERSION)), None)
        elif main := main_file(version):
            report = self._judge(version)
            self.is_truncated |= report.truncated
            self._reporter.leaves_out(*report.unchecked)
            yield from (_below(version, each, each.file or main) for each in report.findings)
        else:
            problem = "Serving takes this for a version, and finds no saved_model.pb in it"
            yield _below(version, finding_of(error("missing-file", None, problem)), None)


def _normal(path: str) -> PurePosixPath:
    """A base path or a URL in one spelling, whatever its slashes and dots."""
    return PurePosixPath(posixpath.normpath(path).replace("//", "/"))


def _folder_below(root: Location, names: tuple[str, ...], is_archive: bool) -> Location:
    """An archive often wraps all that it holds in a folder, which is then passed over."""
    tops = [root]
    while is_archive and len(inner := tops[-1].children()) == 1 and inner[0].is_dir():
        tops += inner
    folders = [reduce(truediv, names, top) for top in tops]
    return next((one for one in folders if one.is_dir() and versions_in(one)), folders[0])


def _instead_of_versions(folder: Location) -> str:
    if main_file(folder):
        return (
            "is a model, but base_path must be the folder above, with the model in 1/ or the like"
        )
    return "holds no version; Serving takes only subfolders that are named by a whole number"


def _loaded(model: ModelConfig, present: dict[int, Location]) -> list[int]:
    policy, numbers = model.model_version_policy, sorted(present)
    if policy and policy.specific:
        return sorted(present.keys() & policy.specific.versions)
    if policy and policy.all:
        return numbers
    return numbers[-max(policy.latest.num_versions if policy and policy.latest else 0, 1) :]


def _policy_faults(
    model: ModelConfig, path: Path, present: dict[int, Location], loaded: list[int]
) -> Iterator[Fault]:
    has = f"the folder has {listing(map(str, sorted(present, reverse=True)), len(present))}"
    policy = model.model_version_policy
    if policy and policy.specific:
        # The rules for the config alone have compared the labels with this list.
        for index, version in enumerate(policy.specific.versions):
            if version not in present:
                place = (path, "modelVersionPolicy", "specific", "versions", index)
                yield error("model-version", place, f"there is no version {version}; {has}")
        return
    for label, version in model.version_labels.items():
        if version not in loaded:
            problem = f"the label {excerpt(label)} names version {version}, "
            if version in present:
                problem += f"but model_version_policy loads none before {loaded[0]}"
            else:
                problem += f"but {has}"
            yield error("model-version", (path, "versionLabels", label), problem)


def _below(place: Location, finding: Finding, file: str | None) -> Finding:
    return finding.model_copy(update={"file": "/".join(filter(None, (str(place), file)))})
