"""`contract_for`: a signature as pydantic models, a JSON Schema and an OpenAPI document."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from tfmodels.checks.faults import choices
from tfmodels.contracts.examples import example_body
from tfmodels.contracts.models import RestRequest, RestResponse, request_model, response_model
from tfmodels.contracts.openapi import openapi_document
from tfmodels.contracts.rows import Rows
from tfmodels.contracts.schemas import request_schema
from tfmodels.contracts.served import ModelSource, ServedModel, served_model
from tfmodels.contracts.signatures import DEFAULT_SIGNATURE, Method, Signature, no_such_signature
from tfmodels.contracts.validators import as_json
from tfmodels.diagnostics.limits import DEFAULT_LIMITS, Limits
from tfmodels.diagnostics.wording import excerpt
from tfmodels.features.spec import FeatureSpec

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
# A longer example is written on one line.
_LONGEST_INDENTED = 2000


class Contract:
    """What one signature takes and gives over Serving's REST API. `contract_for` makes it.

    Attributes:
        signature: The signature's name.
        method: The route that it is sent to: "predict", "classify" or "regress".
        features: The `kind`, `shape` and `required` of each feature that it parses from Examples.
        unchecked: A sentence for each part of its parsing that could not be traced.
    """

    def __init__(self, model: ServedModel, signature: Signature, limits: Limits) -> None:
        self._model, self._signature, self._limits = model, signature, limits
        self.signature: str = signature.name
        self.method: Method = signature.method
        self.features: Mapping[str, FeatureSpec] = signature.parsing.features
        self.unchecked: list[str] = list(signature.unchecked)

    def __repr__(self) -> str:
        return f"<Contract of {self._signature}, for {self.method}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._model, self._signature, self._limits)

    @cached_property
    def _rows(self) -> Rows:
        return Rows(self._signature, self._limits)

    @property
    def Instance(self) -> type[BaseModel]:
        """One row, with a field for each input or parsed feature. `Request` takes them."""
        return self._rows.instance

    @cached_property
    def Request(self) -> type[RestRequest]:
        """The model of a request's body: `instances` or `inputs`, or else `examples`."""
        return request_model(self._signature, self._rows, self._limits)

    @cached_property
    def Response(self) -> type[RestResponse]:
        """The model of an answer: `predictions` or `outputs`, or else `results`."""
        return response_model(self._signature, self._rows, self._limits)

    def example(self) -> RestRequest:
        """A request that Serving accepts, with one row of made-up values.

        Raises:
            ValueError: If the shapes ask for over 4 million values.
        """
        return self.Request.model_validate(example_body(self._signature))

    def json_schema(self) -> dict[str, Any]:
        """The JSON Schema of a request's body."""
        return {"$schema": _DIALECT, **request_schema(self._signature), "title": "Request"}

    def openapi(self) -> dict[str, Any]:
        """An OpenAPI 3.1 document of Serving's routes, for all of the model's signatures."""
        return openapi_document(self._model.signatures)

    @staticmethod
    def document(
        model: ModelSource,
        to: str = "schema",
        signature: str | None = None,
        *,
        limits: Limits = DEFAULT_LIMITS,
    ) -> str:
        """As JSON text, what `tfmodels contract` prints. An example's 1.0 keeps its point.

        `to` is "schema", "example" or "openapi", which needs only one signature that REST can
        serve. The other arguments and the errors are those of `contract_for` and `example`.
        """
        if to not in ("schema", "openapi", "example"):
            raise ValueError(
                f"a contract has a schema, an openapi or an example, not {excerpt(to)}"
            )
        served = served_model(model, limits)
        if to == "openapi" and signature is None:
            signature = next(iter(_servable(served)), None)
        contract = contract_for(served, signature)
        if to != "example":
            document = contract.json_schema() if to == "schema" else contract.openapi()
            return json.dumps(document, indent=2) + "\n"
        body = as_json(example_body(contract._signature))
        text = json.dumps(body, separators=(",", ":"))
        return (text if len(text) > _LONGEST_INDENTED else json.dumps(body, indent=2)) + "\n"


def contract_for(
    model: ModelSource, signature: str | None = None, *, limits: Limits = DEFAULT_LIMITS
) -> Contract:
    """The contract of one of a model's signatures. It needs neither TensorFlow nor NumPy.

    Args:
        model: A SavedModel or its MetaGraphDef; or the path or URL of its folder, its
            saved_model.pb, its archive, or a folder of versions, of which the latest counts; or
            such a file's bytes or stream.
        signature: Its name. None is "serving_default", or else the model's only signature.
        limits: Bounds on the model, and on each body that the contract's models read.

    Raises:
        ValueError: If the model has no such signature, or REST cannot serve it.
        DecodeError: If the path is not that of a SavedModel.
        OSError: If it cannot be read.
    """
    served = served_model(model, limits)
    if signature is None and len(served.signatures) == 1:
        (signature,) = served.signatures
    name = signature or DEFAULT_SIGNATURE
    found = served.signatures.get(name)
    if found is None:
        raise ValueError(no_such_signature(name, served.signatures))
    if reason := found.why_no_contract():
        others = _servable(served)
        raise ValueError(reason + (f". REST can serve {choices(others)}" if others else ""))
    return Contract(served, found, limits)


def _servable(model: ServedModel) -> list[str]:
    return [name for name, each in model.signatures.items() if not each.why_no_contract()]
