"""The signatures of a model, as Serving would offer them."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import IO, Any, TypeAlias, cast

from tfmodels.contracts.samples import Sampler
from tfmodels.contracts.signatures import Signature
from tfmodels.contracts.tracing import Tracer
from tfmodels.diagnostics.limits import DEFAULT_LIMITS, Limits
from tfmodels.features.spec import FeatureSpec
from tfmodels.io.inputs import Input
from tfmodels.io.places import archive_in, entered, folder_in
from tfmodels.model.lookup import as_model
from tfmodels.proto.tensorflow import MetaGraphDef, SavedModel
from tfmodels.savedmodel import layout
from tfmodels.storage import Location, PathLike, locate


@dataclass(frozen=True)
class ServedModel:
    """A model's signatures. It holds nothing of the graph, and so is cheap to keep and to pickle.

    Attributes:
        versions: For a folder of versions, each version's model, or its folder if not yet read.
    """

    signatures: Mapping[str, Signature]
    versions: dict[int, Location | ServedModel] = field(default_factory=dict, compare=False)

    def version(self, number: int) -> ServedModel:
        """One of `versions`, which is read on first use. Raises as `served_model` does."""
        self.versions[number] = model = served_model(self.versions[number], with_samples=False)
        return model

    def __repr__(self) -> str:
        return f"<a model with the signatures {list(self.signatures)}>"

    def parsed_features(self) -> dict[str, tuple[dict[str, FeatureSpec], list[str]]]:
        """For each signature that parses Examples: its features, and what could not be traced."""
        return {
            name: (signature.parsing.features, list(signature.unchecked))
            for name, signature in self.signatures.items()
            if signature.parsing.inputs or signature.unchecked
        }


ModelSource: TypeAlias = (
    PathLike | Location | bytes | IO[bytes] | SavedModel | MetaGraphDef | ServedModel
)


def served_model(
    model: ModelSource, limits: Limits = DEFAULT_LIMITS, *, with_samples: bool = True
) -> ServedModel:
    """The meta graph that Serving loads; of a folder of versions, that of the latest.

    Args:
        with_samples: False if no example will be made, which spares reading vocabularies.

    Raises:
        DecodeError: If it is no SavedModel.
        OSError: If it cannot be read.
        TypeError: If it is a message of another type.
    """
    if isinstance(model, ServedModel):
        return model
    if isinstance(model, str | os.PathLike | Location):
        place = entered(model, limits)
        is_archive = place != locate(model)
    elif archive := archive_in(model, limits=limits):
        place, is_archive = folder_in(archive), True
    else:
        if isinstance(model, bytes | bytearray | memoryview) or hasattr(model, "read"):
            model = Input(cast(Any, model), SavedModel, limits=limits).only_message()
        return _served(model, None, with_samples)

    def read(folder: Location) -> ServedModel:
        with Input.open(folder, SavedModel, limits=limits) as source:
            message = source.only_message()
        return _served(message, folder if folder.is_dir() else folder.parent, with_samples)

    folders = {int(each.name): each for each in layout.versions(place)}
    if not folders:
        return read(place)
    latest = read(folders.pop(highest := max(folders)))
    # An open archive cannot be pickled, so its versions are read at once.
    others = {number: read(it) if is_archive else it for number, it in folders.items()}
    return ServedModel(latest.signatures, {**others, highest: latest})


def _served(message: Any, folder: Location | None, with_samples: bool) -> ServedModel:
    given = as_model(message)
    if not isinstance(given, SavedModel | MetaGraphDef):
        raise TypeError("model must be a path, a SavedModel or a MetaGraphDef")
    graphs = given.meta_graphs if isinstance(given, SavedModel) else [given]
    tagged = [it for it in graphs if it.meta_info_def and set(it.meta_info_def.tags) == {"serve"}]
    meta_graph = (tagged or graphs or [MetaGraphDef()])[0]
    signatures, sampler = signatures_of(meta_graph), Sampler(meta_graph, folder)
    for name, signature in signatures.items() if with_samples else ():
        samples = sampler.samples(meta_graph.signature_def[name])
        signatures[name] = replace(signature, samples=samples)
    return ServedModel(signatures)


def signatures_of(meta_graph: MetaGraphDef) -> dict[str, Signature]:
    """By name, without those that only name the init op and the train op."""
    tracer = Tracer(meta_graph)
    return {
        name: Signature.of(name, signature, tracer.parsing(signature))
        for name, signature in sorted(meta_graph.signature_def.items())
        if not name.startswith("__saved_model_")
    }
