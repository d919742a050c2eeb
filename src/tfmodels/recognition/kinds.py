"""The types that people keep in files, with what marks each. The commonest come first."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tfmodels.recognition import evidence


@dataclass(frozen=True, eq=False)
class Kind:
    """A type, and the signs by which a file of it is known."""

    name: str
    # In JSON and text: top-level fields, any one of which points to this type.
    marks: str = ""
    # In binary a type counts only if its content convinces.
    convinces: Callable[[Any], bool] | None = None
    # A pattern for the conventional name of such a file, in lower case.
    file_name: str = ""
    # Names that older files of this type have, and that we can only refuse.
    former_fields: tuple[str, ...] = ()

    @cached_property
    def folded_marks(self) -> set[str]:
        """The marks, to be compared with names that `folded` gives."""
        return folded(self.marks.split())


def folded(names: Iterable[str]) -> set[str]:
    """The names, so that a field's proto name and its JSON name are one."""
    return {name.replace("_", "").lower() for name in names}


_EVENT = Kind("tensorflow.Event", "wall_time step file_version", evidence.is_event, "tfevents")
_EXAMPLES = (
    Kind("tensorflow.Example", "features", evidence.is_example),
    Kind("tensorflow.SequenceExample", "context feature_lists", evidence.is_sequence_example),
)
FILE_KINDS = (
    Kind(
        "tensorflow.GraphDef",
        "node library",
        evidence.is_graph,
        r"^(frozen_.*)?graph\.pb(txt)?$|^model\.json$",
    ),
    Kind(
        "tensorflow.SavedModel",
        "meta_graphs saved_model_schema_version",
        evidence.is_saved_model,
        r"^saved_model\.(pb|pbtxt|json)$",
    ),
    Kind("tensorflow.MetaGraphDef", "meta_info_def graph_def", evidence.is_meta_graph, r"\.meta$"),
    Kind("tensorflow.OpList", "op", evidence.is_op_list, r"^ops\.pb(txt)?$"),
    Kind("tensorflow.KernelList", "kernel", evidence.is_kernel_list),
    *_EXAMPLES,
    Kind(
        "tensorflow.ConfigProto",
        "allow_soft_placement device_count gpu_options graph_options log_device_placement "
        "inter_op_parallelism_threads intra_op_parallelism_threads",
        evidence.is_config,
    ),
    Kind(
        "tensorflow.CheckpointState",
        "model_checkpoint_path all_model_checkpoint_paths",
        evidence.is_checkpoint_state,
        r"^checkpoint$",
    ),
    Kind(
        "xla.AutotuneResults",
        "results convs dots",
        evidence.is_autotune_results,
        r"autotune_results",
        former_fields=("convs", "dots"),
    ),
    Kind(
        "tensorflow.serving.ModelServerConfig",
        "model_config_list",
        evidence.is_model_config,
        r"(?<!saved_)models?[._]config",
    ),
    Kind("tensorflow.KernelDef", "constraint host_memory_arg op", evidence.is_kernel),
    Kind("tensorflow.DeviceAttributes", "incarnation locality device_type", evidence.is_device),
    Kind("tensorflow.eager.QueueItem", "operation handle_to_decref", evidence.is_queue_item),
    Kind("xla.AutotuningLog", "results instr cudnn_version", evidence.is_autotuning_log),
    Kind("tensorflow.RunMetadata", "step_stats", evidence.is_run_metadata),
    Kind("tensorflow.TensorProto", "tensor_content float_val int_val", evidence.is_tensor),
    Kind("xla.HloProto", "hlo_module buffer_assignment", evidence.is_hlo, r"\.hlo\.pb(txt)?$"),
    Kind("xla.HloModuleProto", "computations entry_computation_name", evidence.is_hlo_module),
    Kind("xla.HloSnapshot", "hlo", evidence.is_hlo_snapshot, r"\.snapshot\.[0-9.]*pb$"),
    Kind(
        "xla.autotuner.AutotuneCache",
        "entries device_scope",
        evidence.is_autotune_cache,
        r"autotune_(results|cache)",
    ),
    Kind(
        "xla.autotuner.AllRawConfigProfiles",
        "instruction_profiles per_backend_versions",
        evidence.is_config_profiles,
        r"autotune_logs",
    ),
    Kind(
        "stream_executor.GpuTargetConfigProto",
        "gpu_device_info",
        evidence.is_gpu_target,
        r"gpu_target_config",
    ),
    Kind("tensorflow.serving.PredictRequest", "output_filter", evidence.is_predict_request),
    Kind(
        "tensorflow.serving.BatchingParameters",
        "max_batch_size batch_timeout_micros allowed_batch_sizes num_batch_threads",
        file_name=r"batching[._](config|param)",
    ),
    Kind(
        "tensorflow.serving.PlatformConfigMap",
        "platform_configs",
        evidence.is_platform_config,
        r"platform[._]config",
    ),
    Kind("tensorflow.serving.MonitoringConfig", "prometheus_config", None, r"monitoring[._]config"),
    Kind("tensorflow.serving.SSLConfig", "server_key server_cert", None, r"ssl[._](config|cfg)"),
    Kind(
        "tensorflow.FingerprintDef",
        "saved_model_checksum",
        evidence.is_fingerprint,
        r"^fingerprint\.pb$",
    ),
    Kind(
        "tensorflow.GraphDebugInfo",
        "traces traces_by_id",
        evidence.is_debug_info,
        r"debug_info\.pb$",
    ),
    Kind("tensorflow.profiler.XSpace", "planes", evidence.is_profile, r"\.xplane\.pb$"),
    Kind(
        "third_party.tensorflow.python.keras.protobuf.SavedMetadata",
        convinces=evidence.is_keras_metadata,
        file_name=r"^keras_metadata\.pb$",
    ),
    Kind(
        "tensorflow.metadata.v0.Schema",
        "feature string_domain tensor_representation_group",
        evidence.is_schema,
        r"schema\.pb(txt)?$",
    ),
    Kind(
        "tensorflow.metadata.v0.DatasetFeatureStatisticsList",
        "datasets",
        evidence.is_statistics,
        r"^featurestats\.pb$|^stats_tfrecord$",
    ),
    Kind(
        "tensorflow.metadata.v0.Anomalies",
        "baseline anomaly_info anomaly_name_format",
        evidence.is_anomalies,
        r"^schemadiff\.pb$|^anomalies\.pb(txt)?$",
    ),
    Kind("tensorboard.projector.ProjectorConfig", "embeddings", None, r"^projector_config\."),
    Kind("xla.TritonGemmConfigsProto", "config"),
    Kind("tensorflow.ApiDefs", "op"),
    Kind("tensorflow.DeviceLocality", "bus_id numa_node links"),
    Kind("tensorflow.NodeDef", "op"),
    Kind("org.nd4j.ir.ArgDescriptor", "argType argIndex"),
    Kind("org.nd4j.ir.MappingDefinitionSet", "mappings"),
    Kind("org.nd4j.ir.OpDescriptorList", "opList"),
)
RECORD_KINDS = (
    *_EXAMPLES,
    _EVENT,
    Kind(
        "tensorflow.serving.PredictionLog",
        "predict_log classify_log regress_log",
        evidence.is_prediction_log,
        r"^tf_serving_warmup_requests$",
    ),
    Kind("tensorflow.serving.ExampleListWithContext", "examples", evidence.is_example_list),
    Kind("tensorflow.eager.EnqueueRequest", "queue", evidence.is_enqueue_request),
)
# A record may also hold what a file does.
KINDS_IN_RECORDS = RECORD_KINDS + tuple(kind for kind in FILE_KINDS if kind not in RECORD_KINDS)
