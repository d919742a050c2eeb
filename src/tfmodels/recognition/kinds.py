"""The types that people keep in files, with what marks each."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from tfmodels.model.layout import Layout
from tfmodels.model.lookup import model_for


@dataclass(frozen=True)
class Kind:
    """Binary names nothing, so there a type counts only if its content `convinces`."""

    name: str
    convinces: Callable[[Any], object] = lambda message: False
    file_name: str = ""
    # Names that older files of this type have, and that we can only refuse.
    former_fields: tuple[str, ...] = ()

    @property
    def layout(self) -> Layout:
        return model_for(self.name).__layout__

    def is_named(self, name: str) -> bool:
        return bool(self.file_name and re.search(self.file_name, PurePath(name).name.lower()))


_is_op = re.compile(r"[A-Za-z_][A-Za-z0-9_>./-]*").fullmatch
_is_device_type = re.compile(r"DEFAULT|(XLA_)?[CGTX]PU(_[A-Z_]+)?").fullmatch


def _mostly(items: list[Any], test: Callable[[Any], object]) -> bool:
    """A file with some bad items is still of its type."""
    sample = items[:100]
    return bool(sample) and 2 * sum(bool(test(item)) for item in sample) >= len(sample)


def _is_graph(graph: Any) -> bool:
    if not graph.node:
        return bool(graph.library and _mostly(graph.library.function, lambda f: f.signature))
    return _mostly(graph.node, lambda node: _is_op(node.op) and not _is_device_type(node.op))


def _is_meta_graph(meta: Any) -> bool:
    has_tags = meta.meta_info_def and meta.meta_info_def.tags
    return bool(meta.graph_def and (_is_graph(meta.graph_def) or has_tags))


def _is_kernel(kernel: Any) -> bool:
    return bool(_is_op(kernel.op) and _is_device_type(kernel.device_type))


def _is_op_def(op: Any) -> bool:
    members = [*op.input_arg, *op.output_arg, *op.attr]
    return bool(_is_op(op.name)) and _mostly(members, lambda member: member.name.isidentifier())


def _is_config(config: Any) -> bool:
    if config.device_count:
        return all(map(_is_device_type, config.device_count))
    options = config.gpu_options or config.graph_options or config.experimental
    if options and options.model_fields_set:
        return True
    has_switch = config.allow_soft_placement or config.log_device_placement
    return bool(has_switch) and len(config.model_fields_set) > 1


def _has_features(features: Any) -> bool:
    return bool(features) and _mostly(
        list(features.feature.values()), lambda f: f.bytes_list or f.float_list or f.int64_list
    )


def _is_tensor(tensor: Any) -> bool:
    has_values = len(tensor.model_fields_set - {"dtype", "tensor_shape", "version_number"}) == 1
    return bool(tensor.dtype and tensor.dtype.name and tensor.tensor_shape and has_values)


def _is_model_config(config: Any) -> bool:
    models = config.model_config_list
    return bool(models) and _mostly(models.config, lambda m: m.name and "/" in m.base_path)


_EXAMPLES = (
    Kind("tensorflow.Example", lambda example: _has_features(example.features)),
    Kind(
        "tensorflow.SequenceExample",
        lambda sequence: (
            sequence.feature_lists
            and _mostly(
                list(sequence.feature_lists.feature_list.values()), lambda each: each.feature
            )
        ),
    ),
)
RECORD_KINDS = (
    Kind(
        "tensorflow.Event",
        lambda event: event.wall_time or event.step or event.file_version or event.summary,
        "tfevents",
    ),
    *_EXAMPLES,
)
FILE_KINDS = (
    Kind("tensorflow.GraphDef", _is_graph, r"^(frozen_.*)?graph\.pb(txt)?$|^model\.json$"),
    Kind(
        "tensorflow.SavedModel",
        lambda model: _mostly(model.meta_graphs, _is_meta_graph),
        r"^saved_model\.(pb|pbtxt|json)$",
    ),
    Kind("tensorflow.MetaGraphDef", _is_meta_graph, r"\.meta$"),
    Kind("tensorflow.OpList", lambda ops: _mostly(ops.op, _is_op_def), r"^ops\.pb(txt)?$"),
    Kind("tensorflow.KernelList", lambda kernels: _mostly(kernels.kernel, _is_kernel)),
    Kind("tensorflow.ConfigProto", _is_config),
    Kind(
        "tensorflow.CheckpointState",
        lambda state: state.model_checkpoint_path in state.all_model_checkpoint_paths,
        r"^checkpoint$",
    ),
    Kind(
        "xla.AutotuneResults",
        lambda tuned: (
            tuned.version and _mostly(tuned.results, lambda each: each.hlo and each.result)
        ),
        former_fields=("convs", "dots"),
    ),
    Kind("tensorflow.serving.ModelServerConfig", _is_model_config, r"models?[._]config"),
    *_EXAMPLES,
    Kind("tensorflow.KernelDef", _is_kernel),
    Kind(
        "tensorflow.DeviceAttributes",
        lambda device: device.name.startswith("/") and _is_device_type(device.device_type),
    ),
    Kind(
        "tensorflow.eager.QueueItem",
        lambda item: item.operation and item.operation.id and _is_op(item.operation.name),
    ),
    Kind("xla.AutotuningLog", lambda log: _mostly(log.results, lambda each: each.run_time)),
    Kind("tensorflow.FingerprintDef", file_name=r"^fingerprint\.pb$"),
    Kind("tensorflow.GraphDebugInfo", file_name=r"debug_info\.pb$"),
    Kind(
        "third_party.tensorflow.python.keras.protobuf.SavedMetadata",
        file_name=r"^keras_metadata\.pb$",
    ),
    Kind("tensorflow.ApiDefs"),
    Kind("tensorflow.DeviceLocality"),
    Kind("tensorflow.NodeDef"),
    Kind("tensorflow.TensorProto", _is_tensor),
    Kind("org.nd4j.ir.ArgDescriptor"),
    Kind("org.nd4j.ir.MappingDefinitionSet"),
    Kind("org.nd4j.ir.OpDescriptorList"),
)
