"""The `examples` in the schemas of the most used types. Each is written as we write it."""

import copy
import json
from typing import Any

from tfmodels.codec import Naming, write_json
from tfmodels.descriptors.messages import MessageDescriptor
from tfmodels.descriptors.registry import CATALOG
from tfmodels.diagnostics.log import Log

_FLOAT = {"type": "DT_FLOAT"}
_CPU = "/job:worker/replica:0/task:0/device:CPU:0"
_SHAPE = {"dim": [{"size": "-1"}, {"size": "4"}]}
_TENSOR = {
    "dtype": "DT_FLOAT",
    "tensorShape": {"dim": [{"size": "1"}, {"size": "4"}]},
    "floatVal": [5.1, 3.5, 1.4, 0.2],
}
_PLACEHOLDER = {
    "name": "x",
    "op": "Placeholder",
    "attr": {"dtype": _FLOAT, "shape": {"shape": _SHAPE}},
}
_RELU = {"name": "y", "op": "Relu", "input": ["x"], "attr": {"T": _FLOAT}}
_PREDICT_REQUEST = {
    "modelSpec": {"name": "iris", "signatureName": "serving_default"},
    "inputs": {"x": _TENSOR},
}
_SEPAL_LENGTH = {"floatList": {"value": [5.1]}}
_LABEL = {"int64List": {"value": ["2"]}}

EXAMPLES: dict[str, list[dict[str, Any]]] = {
    "org.nd4j.ir.ArgDescriptor": [
        {"name": "input", "argType": "INPUT_TENSOR"},
        {"name": "axis", "int64Value": "-1", "argType": "INT64", "argIndex": 1},
    ],
    "tensorflow.ConfigProto": [
        {
            "deviceCount": {"GPU": 1},
            "intraOpParallelismThreads": 4,
            "gpuOptions": {"allowGrowth": True},
            "allowSoftPlacement": True,
        }
    ],
    "tensorflow.DeviceLocality": [
        {
            "busId": 2,
            "numaNode": 1,
            "links": {"link": [{"deviceId": 1, "type": "StreamExecutor", "strength": 1}]},
        }
    ],
    "tensorflow.Event": [
        {
            "wallTime": 1706702400.5,
            "step": "100",
            "summary": {"value": [{"tag": "loss", "simpleValue": 0.25}]},
        }
    ],
    "tensorflow.Example": [
        {"features": {"feature": {"label": _LABEL, "sepal_length": _SEPAL_LENGTH}}}
    ],
    "tensorflow.GraphDef": [{"node": [_PLACEHOLDER, _RELU], "versions": {"producer": 1882}}],
    "tensorflow.KernelDef": [
        {
            "op": "Reshape",
            "deviceType": "GPU",
            "constraint": [
                {"name": "T", "allowedValues": {"list": {"type": ["DT_FLOAT", "DT_HALF"]}}}
            ],
            "hostMemoryArg": ["shape"],
        }
    ],
    "tensorflow.NodeDef": [_RELU],
    "tensorflow.SequenceExample": [
        {
            "context": {"feature": {"label": _LABEL}},
            "featureLists": {
                "featureList": {
                    "speed": {"feature": [{"floatList": {"value": [v]}} for v in (0.5, 1.5)]}
                }
            },
        }
    ],
    "tensorflow.TensorProto": [_TENSOR],
    "tensorflow.TensorShapeProto": [_SHAPE, {"unknownRank": True}],
    "tensorflow.eager.QueueItem": [
        {
            "operation": {
                "id": "2",
                "name": "Relu",
                "attrs": {"T": _FLOAT},
                "device": _CPU,
                "opInputs": [{"remoteHandle": {"opId": "1", "device": _CPU, "dtype": "DT_FLOAT"}}],
            }
        },
        {"handleToDecref": {"opId": "2"}},
    ],
    "tensorflow.serving.BatchingParameters": [
        {"maxBatchSize": "32", "batchTimeoutMicros": "2000", "allowedBatchSizes": ["8", "16", "32"]}
    ],
    "tensorflow.serving.ModelServerConfig": [
        {
            "modelConfigList": {
                "config": [
                    {
                        "name": "iris",
                        "basePath": "/models/iris",
                        "modelPlatform": "tensorflow",
                        "modelVersionPolicy": {"specific": {"versions": ["1", "2"]}},
                    }
                ]
            }
        }
    ],
    "tensorflow.serving.PredictRequest": [_PREDICT_REQUEST],
    "xla.AutotuningLog": [
        {
            "results": [
                {"runTime": "0.000125s", "gemm": {"algorithm": "1"}},
                {"scratchBytes": "4194304", "runTime": "0.000098s", "gemm": {"algorithm": "2"}},
            ],
            "cudnnVersion": {"majorVersion": 9, "minorVersion": 3},
            "computeCapability": {"majorVersion": 8, "minorVersion": 6},
            "devicePciBusId": "0000:3b:00.0",
        }
    ],
}


def examples_of(descriptor: MessageDescriptor, proto_names: bool) -> list[dict[str, Any]]:
    """New copies of a catalog type's examples. A user's type of the same name has none."""
    examples = EXAMPLES.get(descriptor.name, []) if descriptor.registry is CATALOG else []
    if not proto_names:
        return copy.deepcopy(examples)
    messages = map(descriptor.cls.model_validate, examples)
    return [json.loads(write_json(each, Log(), naming=Naming.PROTO)) for each in messages]
