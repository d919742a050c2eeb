"""The summaries of single messages. Types are told by name, so that no model is loaded."""

from collections.abc import Callable
from typing import Any

from tfmodels.features.values import catalog_type
from tfmodels.model import Message
from tfmodels.summaries import autotuning, graphs, hlo
from tfmodels.summaries.fields import fields_of

# Each function gives some of the fields of a `Summary`.
_PARTS: dict[str, Callable[[Any], dict[str, Any]]] = {
    "tensorflow.GraphDef": lambda graph: {"graphs": [graphs.of_graph(graph)]},
    "tensorflow.MetaGraphDef": lambda meta: {"graphs": [graphs.of_meta_graph(meta)]},
    "tensorflow.SavedModel": lambda model: {
        "graphs": list(map(graphs.of_meta_graph, model.meta_graphs))
    },
    "xla.HloProto": lambda proto: {"graphs": [hlo.of_proto(proto)]},
    "xla.HloModuleProto": lambda module: {"graphs": [hlo.of_module(module)]},
    "xla.AutotuningLog": autotuning.of_log,
    "org.platanios.tensorflow.proto.AutotuningLog": autotuning.of_log,
    "xla.AutotuneResults": autotuning.of_results,
    "xla.autotuner.AllRawConfigProfiles": autotuning.of_profiles,
    "xla.autotuner.AutotuneCache": autotuning.of_cache,
}


def parts_of(message: Message) -> dict[str, Any]:
    """The fields of a `Summary` that say what this message holds."""
    if parts := _PARTS.get(catalog_type(message) or ""):
        return parts(message)
    return {"fields": fields_of(message)}
