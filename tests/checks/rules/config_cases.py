from tests.checks.case import cases

PLATFORM = 'model_platform: "tensorflow"'
FIRST = "/modelConfigList/config/0"


def models(*configs):
    return f"model_config_list {{ {' '.join(f'config {{ {one} }}' for one in configs)} }}"


def model(more=PLATFORM, base="/srv/tea", name="tea"):
    return f'name: "{name}" base_path: "{base}" {more}'


def labelled(policy, *versions):
    labels = " ".join(f'version_labels {{ key: "v{one}" value: {one} }}' for one in versions)
    return models(model(f"{PLATFORM} model_version_policy {{ {policy} }} {labels}"))


CONFIG_CASES = cases(
    "tensorflow.serving.ModelServerConfig",
    {
        "two models": [models(model(), model("model_type: TENSORFLOW", "gs://b/m", "milk"))],
        "nothing": ["", "warning no-model-config"],
        "no model": [models(), "warning no-model-config /modelConfigList"],
        "listed twice": [
            models(model(), model()),
            "error duplicate-model /modelConfigList/config/1/name",
        ],
        "no name": [models(model(name="")), f"warning model-name {FIRST}"],
        "no platform": [models(model("")), f"error model-platform {FIRST}"],
        "platform and type": [
            models(model(f"{PLATFORM} model_type: TENSORFLOW")),
            f"error model-platform {FIRST}/modelType",
        ],
        "other type": [
            models(model("model_type: OTHER")),
            f"error model-platform {FIRST}/modelType",
        ],
        "other platform": [
            models(model('model_platform: "TensorFlow"')),
            f"warning model-platform {FIRST}/modelPlatform",
        ],
        "relative path": [models(model(base="tea")), f"warning model-base-path {FIRST}/basePath"],
        "labels of listed versions": [labelled("specific { versions: [1, 2] }", 1, 2)],
        "labels of any version": [labelled("all {}", 1, 2, 3)],
        "labels of the latest": [labelled("latest { num_versions: 2 }", 1, 2)],
        "label of another version": [
            labelled("specific { versions: 1 }", 2),
            f"error model-version {FIRST}/versionLabels/v2",
        ],
        "more labelled than loaded": [
            labelled("", 1, 2),
            f"error model-version {FIRST}/versionLabels",
        ],
        "no version": [
            labelled("specific {}"),
            f"error model-version {FIRST}/modelVersionPolicy/specific",
        ],
    },
)
SPLITTING = "enable_large_batch_splitting { value: true }"
CONFIG_CASES += cases(
    "tensorflow.serving.BatchingParameters",
    {
        "sound": [
            "max_batch_size { value: 8 } allowed_batch_sizes: [2, 8] batch_timeout_micros {}"
        ],
        "default limit": ["allowed_batch_sizes: [8, 1000]"],
        "last size": ["allowed_batch_sizes: [2, 8]", "error batch-sizes /allowedBatchSizes/1"],
        "unsorted": [
            "allowed_batch_sizes: [8, 2, 1000]",
            "warning batch-sizes /allowedBatchSizes/1",
        ],
        "zeros": [
            "max_batch_size {} num_batch_threads {} max_enqueued_batches {}",
            "error batching-parameter /maxBatchSize",
            "error batching-parameter /numBatchThreads",
        ],
        "splitting by the batch size": [f"{SPLITTING} max_batch_size {{ value: 8 }}"],
        "splitting by no size": [SPLITTING, "error batching-parameter /enableLargeBatchSplitting"],
        "splitting into nothing": [
            f"{SPLITTING} max_batch_size {{ value: 8 }} max_execution_batch_size {{}}",
            "error batching-parameter /maxExecutionBatchSize",
        ],
        "an unused execution size": ["max_execution_batch_size {}"],
        "splitting": [
            f"{SPLITTING} max_enqueued_batches {{}} max_execution_batch_size {{ value: 1001 }}",
            "error batching-parameter /maxEnqueuedBatches",
            "error batching-parameter /maxExecutionBatchSize",
        ],
    },
)
CONFIG_CASES += cases(
    "tensorflow.CheckpointState",
    {
        "backslashes": [
            r'model_checkpoint_path: "D:\\train" all_model_checkpoint_paths: "D:\train"',
            "warning checkpoint-path /allModelCheckpointPaths/0",
        ]
    },
)
