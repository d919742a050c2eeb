"""What real messages of each type look like: binary names nothing, so many types may fit it.

No two of these tests should hold for one input. They also see messages that are only partly read.
"""

import math
import re
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from tfmodels.descriptors.messages import UNKNOWN_FIELDS

_is_camel_case = re.compile(r"_{0,2}[A-Z][A-Za-z0-9_>.]*").fullmatch
_is_device_type = re.compile(r"DEFAULT|(XLA_)?[CGTX]PU(_[A-Z_]+)?").fullmatch
_is_hlo_opcode = re.compile(r"[a-z][a-z0-9-]+").fullmatch
_is_digest = re.compile(r"[0-9a-f]{8,}").fullmatch
_USUAL_TAGS = {"serve", "train", "eval"}
# The years 2001 to 2286, in seconds.
_EARLIEST_TIME, _LATEST_TIME = 1e9, 1e10
_MOST_THREADS = 1 << 16


def _mostly(items: Iterable[Any], test: Callable[[Any], object]) -> bool:
    """A file with some bad items is still of its type."""
    sample = list(islice(items, 100))
    return bool(sample) and 2 * sum(bool(test(item)) for item in sample) >= len(sample)


def _is_op(name: str) -> bool:
    return bool(_is_camel_case(name)) and not _is_device_type(name)


def _has_unknown_fields(message: Any) -> bool:
    return UNKNOWN_FIELDS in message.__dict__


def is_graph(graph: Any) -> bool:
    functions = graph.library.function if graph.library else []
    names = {function.signature.name for function in functions if _is_function(function)}
    if not graph.node:
        return _mostly(functions, lambda each: _is_function(each) and (each.node_def or each.ret))
    return _mostly(graph.node, lambda node: _is_op(node.op) or node.op in names)


def _is_function(function: Any) -> bool:
    signature = function.signature
    return bool(signature and signature.name and signature.name.isprintable())


def is_meta_graph(meta: Any) -> bool:
    info = meta.meta_info_def
    if info and (_USUAL_TAGS & set(info.tags) or _has_op_list(info)):
        return True
    return bool(meta.graph_def) and is_graph(meta.graph_def)


def _has_op_list(info: Any) -> bool:
    """It comes first, and so is all that is left of a file that is cut short early."""
    return bool(info.stripped_op_list) and is_op_list(info.stripped_op_list)


def is_saved_model(model: Any) -> bool:
    return model.saved_model_schema_version in (0, 1) and _mostly(model.meta_graphs, is_meta_graph)


def is_op_list(ops: Any) -> bool:
    return _mostly(ops.op, _is_op_def)


def _is_op_def(op: Any) -> bool:
    def is_typed(member: Any) -> bool:
        type = (
            member.type or getattr(member, "type_attr", "") or getattr(member, "type_list_attr", "")
        )
        return bool(type) and bool(member.name.isidentifier())

    return _is_op(op.name) and _mostly([*op.input_arg, *op.output_arg, *op.attr], is_typed)


def is_kernel(kernel: Any) -> bool:
    return _is_op(kernel.op) and bool(_is_device_type(kernel.device_type))


def is_kernel_list(kernels: Any) -> bool:
    return _mostly(kernels.kernel, is_kernel)


def is_config(config: Any) -> bool:
    if config.device_count:
        return all(map(_is_device_type, config.device_count))
    counts = (
        config.intra_op_parallelism_threads,
        config.inter_op_parallelism_threads,
        config.placement_period,
    )
    if _has_unknown_fields(config) or not all(-1 <= each < _MOST_THREADS for each in counts):
        return False
    options = (config.gpu_options, config.graph_options, config.experimental)
    if any(each and each.model_fields_set and not _has_unknown_fields(each) for each in options):
        return True
    has_switch = config.allow_soft_placement or config.log_device_placement
    return bool(has_switch) and len(config.model_fields_set) > 1


def is_checkpoint_state(state: Any) -> bool:
    latest = state.model_checkpoint_path
    return latest in state.all_model_checkpoint_paths and bool(re.search(r"ckpt|-\d+$", latest))


def is_autotune_results(tuned: Any) -> bool:
    return bool(tuned.version) and _mostly(tuned.results, lambda each: each.hlo and each.result)


def is_autotuning_log(log: Any) -> bool:
    return _mostly(
        log.results, lambda each: each.run_time and not _has_unknown_fields(each.run_time)
    )


def is_model_config(config: Any) -> bool:
    models = config.model_config_list.config if config.model_config_list else []
    return _mostly(models, lambda model: model.name.isprintable() and "/" in model.base_path)


def is_event(event: Any) -> bool:
    if event.wall_time:
        return bool(_EARLIEST_TIME < event.wall_time < _LATEST_TIME) or _has_known_content(event)
    return _has_known_content(event) or (event.step > 0 and event.model_fields_set == {"step"})


def _has_known_content(event: Any) -> bool:
    if event.summary:
        return _mostly(
            event.summary.value, lambda each: each.tag and len(each.model_fields_set) > 1
        )
    return bool(event.file_version and event.file_version.startswith("brain.Event"))


def is_example(example: Any) -> bool:
    return _has_features(example.features)


def is_sequence_example(sequence: Any) -> bool:
    if sequence.feature_lists is None or _has_unknown_fields(sequence.feature_lists):
        return False
    lists = sequence.feature_lists.feature_list.values()
    has_steps = any(_mostly(each.feature, _has_values) for each in islice(lists, 100))
    return has_steps or _has_features(sequence.context)


def _has_features(features: Any) -> bool:
    return bool(features) and _mostly(features.feature.values(), _has_values)


def _has_values(feature: Any) -> bool:
    return bool(feature.bytes_list or feature.float_list or feature.int64_list)


def is_prediction_log(log: Any) -> bool:
    entry = log.predict_log or log.classify_log or log.regress_log
    request = entry and entry.request
    return bool(request and request.model_spec and request.model_spec.model_fields_set)


def is_device(device: Any) -> bool:
    return bool(device.name.startswith("/") and _is_device_type(device.device_type))


def is_queue_item(item: Any) -> bool:
    operation = item.operation
    return bool(operation and operation.id and operation.device) and _is_op(operation.name)


def is_run_metadata(run: Any) -> bool:
    devices = run.step_stats.dev_stats if run.step_stats else []
    return _mostly(devices, lambda each: each.device.startswith("/") and each.node_stats)


def is_tensor(tensor: Any) -> bool:
    stores = tensor.model_fields_set - {"dtype", "tensor_shape", "version_number"}
    if not (tensor.dtype and tensor.dtype.name and tensor.tensor_shape and len(stores) == 1):
        return False
    (store,) = stores
    elements = math.prod(dim.size for dim in tensor.tensor_shape.dim[:32])
    if store == "tensor_content":
        from tfmodels.checks.values.dtypes import DTYPES  # Late, since it loads all the checks.

        # Any dtype's size will do: a tensor of the wrong dtype is still a tensor.
        return any(len(tensor.tensor_content) == elements * each.size for each in DTYPES.values())
    return bool(tensor.dtype.name.startswith(f"DT_{store.removesuffix('_val').upper()}"))


def is_example_list(examples: Any) -> bool:
    return _mostly(examples.examples, is_example)


def is_enqueue_request(request: Any) -> bool:
    return bool(request.context_id and request.queue)


def is_predict_request(request: Any) -> bool:
    has_model = request.model_spec and request.model_spec.name
    return bool(has_model) and _mostly(request.inputs.values(), is_tensor)


def is_platform_config(config: Any) -> bool:
    adapters = (each.source_adapter_config for each in config.platform_configs.values())
    return _mostly(adapters, lambda each: each and "/tensorflow.serving." in each.type_url)


def is_hlo(hlo: Any) -> bool:
    return bool(hlo.hlo_module) and is_hlo_module(hlo.hlo_module)


def is_hlo_snapshot(snapshot: Any) -> bool:
    return bool(snapshot.hlo) and is_hlo(snapshot.hlo)


def is_hlo_module(module: Any) -> bool:
    instructions = (each for part in module.computations for each in part.instructions)
    return _mostly(instructions, lambda each: each.shape and _is_hlo_opcode(each.opcode))


def is_autotune_cache(cache: Any) -> bool:
    def is_tuned(entry: Any) -> bool:
        has_key = entry.key and entry.key.target and _is_digest(entry.key.target.hlo_fingerprint)
        return bool(has_key and entry.value and entry.value.optimal_config)

    return _mostly(cache.entries, is_tuned)


def is_config_profiles(log: Any) -> bool:
    return _mostly(
        log.instruction_profiles,
        lambda each: (
            _is_digest(each.hlo_fingerprint) and (each.config_profiles or each.failed_configs)
        ),
    )


def is_gpu_target(target: Any) -> bool:
    return bool(target.gpu_device_info) and target.gpu_device_info.threads_per_warp in (16, 32, 64)


def is_fingerprint(fingerprint: Any) -> bool:
    hashes = (
        fingerprint.saved_model_checksum,
        fingerprint.graph_def_program_hash,
        fingerprint.signature_def_hash,
        fingerprint.saved_object_graph_hash,
    )
    return len({each for each in hashes if each >> 40}) == len(hashes)


def is_debug_info(info: Any) -> bool:
    has_traces = info.traces or info.traces_by_id or info.frames_by_id
    return bool(has_traces) and _mostly(info.files, lambda path: path.endswith(".py"))


def is_profile(space: Any) -> bool:
    return _mostly(space.planes, lambda plane: plane.name.startswith(("/host:", "/device:")))


def is_keras_metadata(metadata: Any) -> bool:
    return _mostly(metadata.nodes, lambda node: node.node_path.startswith("root"))


def is_schema(schema: Any) -> bool:
    def is_described(feature: Any) -> bool:
        has_bounds = feature.presence or feature.value_count or feature.shape
        return bool(feature.name and feature.name.isprintable() and feature.type and has_bounds)

    return _mostly(schema.feature, is_described)


def is_statistics(statistics: Any) -> bool:
    def is_counted(feature: Any) -> bool:
        found = feature.num_stats or feature.string_stats or feature.bytes_stats
        return bool((feature.name or feature.path) and found and found.common_stats)

    return _mostly(statistics.datasets, lambda each: _mostly(each.features, is_counted))


def is_anomalies(anomalies: Any) -> bool:
    return bool(anomalies.baseline) and is_schema(anomalies.baseline)
