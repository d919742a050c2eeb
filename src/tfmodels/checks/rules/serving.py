"""Rules for the configs of TensorFlow Serving, after its source."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from tfmodels.checks.faults import Faults, error, warning
from tfmodels.checks.ops.context import Context
from tfmodels.diagnostics.paths import Path
from tfmodels.diagnostics.wording import count, excerpt

if TYPE_CHECKING:
    from tfmodels.proto.tensorflow.serving import (
        BatchingParameters,
        ModelConfig,
        ModelConfigList,
        ModelServerConfig,
    )

_ABSOLUTE = re.compile(r"/|[A-Za-z][A-Za-z0-9.]*+://")
_BUILT_IN_PLATFORM = "tensorflow"
_TENSORFLOW_TYPE = 1
_DEFAULT_BATCH_SIZE = 1000


def server_faults(config: ModelServerConfig, path: Path, context: Context) -> Faults:
    """A config that gives the server nothing to load."""
    if not config.model_config_list and not config.custom_model_config:
        problem = "the config is empty, so the server will serve nothing; set model_config_list"
        yield warning("no-model-config", path, problem)
    elif config.model_config_list and not config.model_config_list.config:
        problem = "no model is listed, so the server will serve nothing"
        yield warning("no-model-config", (path, "modelConfigList"), problem)


def list_faults(models: ModelConfigList, path: Path, context: Context) -> Faults:
    """Names that are listed twice."""
    seen = set()
    for index, model in enumerate(models.config):
        if model.name in seen:
            place = (path, "config", index, "name") if model.name else (path, "config", index)
            problem = f"the model {excerpt(model.name)} is listed twice"
            yield error("duplicate-model", place, f"{problem}; one entry can serve many versions")
        seen.add(model.name)


def model_faults(model: ModelConfig, path: Path, context: Context) -> Faults:
    """The faults of one model's entry."""
    if not model.name:
        yield warning("model-name", path, "the model has no name, so no request can reach it")
    for rule in (_platform_faults, _base_path_faults, _version_faults):
        for fault in rule(model, path):
            yield fault.about(f"model {excerpt(model.name)}")


def _platform_faults(model: ModelConfig, path: Path) -> Faults:
    advice = f'model_platform: "{_BUILT_IN_PLATFORM}"'
    if model.model_type and model.model_platform:
        problem = "model_platform and the deprecated model_type are both set; remove model_type"
        yield error("model-platform", (path, "modelType"), problem)
    elif model.model_type not in (0, _TENSORFLOW_TYPE):
        problem = f"model_type can only be TENSORFLOW; replace it with {advice}"
        yield error("model-platform", (path, "modelType"), problem)
    elif not model.model_type and not model.model_platform:
        yield error("model-platform", path, f"model_platform is missing; add {advice}")
    elif model.model_platform not in ("", _BUILT_IN_PLATFORM):
        problem = f"the platform {excerpt(model.model_platform)} fails unless the server's "
        problem += f"platform config defines it; the built-in one is {advice}"
        yield warning("model-platform", (path, "modelPlatform"), problem)


def _base_path_faults(model: ModelConfig, path: Path) -> Faults:
    if not _ABSOLUTE.match(model.base_path):
        state = f"{excerpt(model.base_path)} is relative" if model.base_path else "is missing"
        problem = f"base_path {state}, which fails unless the server has a root folder; "
        place = (path, "basePath") if model.base_path else path
        yield warning("model-base-path", place, problem + "give an absolute path or a URI")


def _version_faults(model: ModelConfig, path: Path) -> Faults:
    policy = model.model_version_policy
    if policy and policy.specific:
        served = set(policy.specific.versions)
        if not served:
            place = (path, "modelVersionPolicy", "specific")
            yield error("model-version", place, "the policy lists no version, so none is loaded")
            return
        for label, version in model.version_labels.items():
            if version not in served:
                problem = f"the label {excerpt(label)} names version {version}, "
                problem += "which model_version_policy does not load"
                yield error("model-version", (path, "versionLabels", label), problem)
    elif not (policy and policy.all):
        loaded = max(policy.latest.num_versions if policy and policy.latest else 0, 1)
        if (labelled := len(set(model.version_labels.values()))) > loaded:
            problem = f"the labels name {labelled:,} versions, but model_version_policy loads "
            problem += f"only the latest {count(loaded, 'version')}; list them under specific"
            yield error("model-version", (path, "versionLabels"), problem)


def batching_faults(batching: BatchingParameters, path: Path, context: Context) -> Faults:
    """Numbers with which the batch scheduler does not start, or does not do what they say."""
    splits = bool(_value(batching, "enable_large_batch_splitting"))
    # Without splitting, the scheduler takes a queue of 0 batches for one of 1.
    minimums = {
        "max_batch_size": 1,
        "batch_timeout_micros": 0,
        "max_enqueued_batches": int(splits),
        "num_batch_threads": 1,
    }
    for name, minimum in minimums.items():
        if (value := _value(batching, name)) is not None and value < minimum:
            problem = f"{name} is {value}, but must be at least {minimum}"
            yield error("batching-parameter", _place(batching, name, path), problem)
    largest = _value(batching, "max_batch_size")
    limit = f"max_batch_size, which is {'by default ' * (largest is None)}"
    largest = _DEFAULT_BATCH_SIZE if largest is None else largest
    if largest < 1:
        return
    execution_size = _value(batching, "max_execution_batch_size") if splits else 1
    if execution_size is None and _value(batching, "max_batch_size") is None:
        problem = "splitting needs max_execution_batch_size or max_batch_size; without them, the "
        problem += "server asks for batches of 0 and loads no model"
        place = _place(batching, "enable_large_batch_splitting", path)
        yield error("batching-parameter", place, problem)
    elif execution_size is not None and not 1 <= execution_size <= largest:
        problem = f"max_execution_batch_size is {execution_size}, but must be from 1 to {limit}"
        place = _place(batching, "max_execution_batch_size", path)
        yield error("batching-parameter", place, f"{problem}{largest}")
    sizes = batching.allowed_batch_sizes
    if sizes and sizes[-1] != largest:
        problem = f"the last allowed batch size is {sizes[-1]}, but must equal {limit}{largest}"
        yield error("batch-sizes", (path, "allowedBatchSizes", len(sizes) - 1), problem)
    for index in range(1, len(sizes)):
        if sizes[index] <= sizes[index - 1]:
            problem = f"{sizes[index]} follows {sizes[index - 1]}, so it is never used; sort them"
            yield warning("batch-sizes", (path, "allowedBatchSizes", index), problem)
            break


def _value(batching: BatchingParameters, name: str) -> int | None:
    wrapper = getattr(batching, name)
    return None if wrapper is None else int(wrapper.value)


def _place(batching: BatchingParameters, name: str, path: Path) -> Path:
    return (path, batching.__descriptor__.by_name[name].json_name)
