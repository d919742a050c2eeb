"""The pydantic models of a signature's REST request and answer."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, create_model, model_validator

from tfmodels._pause import Pause
from tfmodels.contracts.answers import AnyResponse, answer_of, laid_out, read_answer, response_of
from tfmodels.contracts.bodies import AnyRequest, Body, read_body
from tfmodels.contracts.features import Values
from tfmodels.contracts.rows import Row, Rows
from tfmodels.contracts.schemas import Schema, request_schema, response_schema
from tfmodels.contracts.signatures import DEFAULT_SIGNATURE, Signature
from tfmodels.contracts.syntax import Repeats, parse_body
from tfmodels.contracts.tensors import STRING, Dense
from tfmodels.contracts.validators import Carried, strictly
from tfmodels.diagnostics.limits import Limits
from tfmodels.diagnostics.log import Log
from tfmodels.diagnostics.wording import excerpt
from tfmodels.model.decoding import as_bytes
from tfmodels.model.pydantic_internals import keep_from_documents
from tfmodels.proto.google.protobuf import Int64Value
from tfmodels.proto.tensorflow.serving import ModelSpec


class _Parsed(dict[str, Any]):
    """A document that we parsed ourselves. No caller holds its lists, so they need no copy."""


class _Document(BaseModel):
    """A request or an answer. It is read whole, by the reader that `validate` uses too."""

    model_config = ConfigDict(extra="forbid", ser_json_inf_nan="constants")
    _signature: ClassVar[Signature]
    _limits: ClassVar[Limits]

    @keep_from_documents
    def __init__(self, /, **values: Any) -> None:
        """None leaves a field out. In a document, Serving refuses a null."""
        super().__init__(**{key: value for key, value in values.items() if value is not None})

    @classmethod
    def model_validate_json(cls, json_data: str | bytes | bytearray, **options: Any) -> Self:
        """As pydantic's, whose own parser would pass over a repeated key and read 1e400."""
        with Pause():
            document = strictly(cls.__name__, cls._limits, partial(parse_body, as_bytes(json_data)))
            document = _Parsed(document) if type(document) is dict else document
            return cls.model_validate(document, **options)

    def _document(self) -> dict[str, Any]:
        return {key: value for key, value in self if value is not None}


class RestRequest(_Document):
    """The base of each contract's `Request`."""

    _rows: ClassVar[Rows]
    _tensors: dict[str, Dense] | None = None

    @model_validator(mode="wrap")
    @classmethod
    def _read(cls, given: Any, build: Callable[[Any], Self]) -> Self:
        if isinstance(given, cls):
            return given
        body = cls._body(given)
        with Pause():
            request = build(cls._values(body, given))
        request._tensors = body.tensors
        return request

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(self) == vars(other)

    @classmethod
    def _values(cls, body: Body, given: Any) -> dict[str, Any]:
        values: dict[str, Any] = {}
        if body.signature_name is not None:
            values["signature_name"] = body.signature_name
        if body.layout == "examples":
            values["examples"] = list(map(cls._example, body.examples))
            if body.context is not None:
                values["context"] = cls._example(body.context)
            return values
        in_rows = body.layout == "instances"
        has_strings = any(tensor.dtype == STRING for tensor in body.tensors.values())
        if isinstance(given, _Parsed) and not has_strings:
            content = given[body.layout]
        else:
            content = laid_out(body.tensors, in_rows=in_rows, is_named=body.is_named)
        if in_rows and body.is_named:
            content = list(map(cls._rows.in_request._of, content))
        return values | {body.layout: content}

    @classmethod
    def _example(cls, features: Mapping[str, Values]) -> Row:
        return cls._rows.in_request._of({key: it.as_given() for key, it in features.items()})

    @classmethod
    def _body(cls, given: Any, known: dict[str, Dense] | None = None) -> Body:
        signature = cls._signature

        def read(log: Log) -> Body:
            document = given
            if isinstance(given, Mapping) and not isinstance(given, Repeats):
                document = {key: cls._as_sent(key, value) for key, value in given.items()}
            if isinstance(document, dict):
                if signature.name != DEFAULT_SIGNATURE:
                    document.setdefault("signature_name", signature.name)
                name = document.get("signature_name") or DEFAULT_SIGNATURE
                if isinstance(name, str) and name != signature.name:
                    problem = f"this is the contract of {signature}, not of {excerpt(name)}"
                    log.stop("request-signature", (None, "signature_name"), problem)
            return read_body(document, {signature.name: signature}, log, signature.method, known)

        return strictly(cls.__name__, cls._limits, read)

    @classmethod
    def _as_sent(cls, key: str, value: Any) -> Any:
        if key in ("instances", "examples") and isinstance(value, list | tuple):
            return list(map(cls._rows.as_sent, value))
        if key == "inputs" and isinstance(value, Row):
            return cls._rows.as_batch(value)
        return cls._rows.as_sent(value) if key == "context" else value

    def to_message(self, name: str | None = None, version: int | None = None) -> AnyRequest:
        """The protobuf request that Serving's parser makes of this body.

        Args:
            name: The model's name on the server. gRPC needs it, as REST has it in the URL.
            version: The version to ask, if not the latest.

        Raises:
            ValidationError: If the body was changed, and is no longer valid.
        """
        with Pause():
            message = self._body(self._document(), self._tensors).to_message()
        if name is not None or version is not None:
            message.model_spec = spec = message.model_spec or ModelSpec()
            spec.name = name or ""
            spec.version = None if version is None else Int64Value(value=version)
        return message

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> Schema:
        return {"title": cls.__name__, **_untitled(request_schema(cls._signature))}


class RestResponse(_Document):
    """The base of each contract's `Response`."""

    _row: ClassVar[type[Row]]

    @model_validator(mode="before")
    @classmethod
    def _read(cls, given: Any) -> Any:
        return given if isinstance(given, cls) else cls._with_rows(cls._answer(given)[0])

    @classmethod
    def _answer(cls, given: Any) -> tuple[dict[str, Any], Any]:
        rows = given.get("predictions") if isinstance(given, dict) else None
        if isinstance(rows, list) and any(isinstance(row, Row) for row in rows):
            given = given | {
                "predictions": [r._by_key() if isinstance(r, Row) else r for r in rows]
            }
        return strictly(cls.__name__, cls._limits, partial(read_answer, given, cls._signature))

    @classmethod
    def _with_rows(cls, answer: dict[str, Any]) -> dict[str, Any]:
        rows = answer.get("predictions")
        if rows and isinstance(rows[0], dict):
            return {"predictions": list(map(cls._row._of, rows))}
        return answer

    @classmethod
    def from_message(cls, response: Any, request: RestRequest | None = None) -> Self:
        """The answer that Serving's REST API gives for a protobuf response.

        Args:
            response: A response to the contract's method, ours or of Google's class.
            request: The body that was sent. `inputs` is answered with `outputs`; `instances`, or
                None, with `predictions`.

        Raises:
            TypeError: If it is another kind of message, or `request` is no contract's `Request`.
            ValueError: If it is not the signature's, or cannot be laid out in rows.
        """
        if request is None:
            in_rows = cls._signature.takes_rows
        elif isinstance(request, RestRequest):
            in_rows = getattr(request, "instances", None) is not None
        else:
            raise TypeError(f"expected the contract's Request, not a {type(request).__name__}")
        answer = answer_of(response, cls._signature, in_rows=in_rows)
        return cls.model_construct(**cls._with_rows(answer))

    def to_message(self) -> AnyResponse:
        """The protobuf response that this answer stands for."""
        return response_of(self._answer(self._document())[1], self._signature)

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> Schema:
        return {"title": cls.__name__, **_untitled(response_schema(cls._signature))}


def _untitled(schema: Schema) -> Schema:
    return {key: value for key, value in schema.items() if key != "title"}


def _optional(**annotations: Any) -> dict[str, Any]:
    return {
        name: (Annotated[annotation, Carried()], Field(None, exclude_if=lambda it: it is None))
        for name, annotation in annotations.items()
    }


def request_model(signature: Signature, rows: Rows, limits: Limits) -> type[RestRequest]:
    row: Any = rows.in_request
    if signature.method == "predict":
        fields = _optional(signature_name=str | None, instances=list[row | Any] | None, inputs=Any)
    else:
        fields = _optional(signature_name=str | None, context=row | None, examples=list[row])
    doc = f"The body of a request to Serving's :{signature.method}."
    model = create_model("Request", __base__=RestRequest, __doc__=doc, **fields)
    model._signature, model._limits, model._rows = signature, limits, rows
    return model


def response_model(signature: Signature, rows: Rows, limits: Limits) -> type[RestResponse]:
    row: Any = rows.prediction() if signature.method == "predict" else Row
    fields = {
        "predict": _optional(predictions=list[row | Any] | None, outputs=Any),
        "classify": _optional(results=list[list[tuple[str, float]]]),
        "regress": _optional(results=list[float]),
    }[signature.method]
    doc = f"The answer of Serving's :{signature.method}."
    model = create_model("Response", __base__=RestResponse, __doc__=doc, **fields)
    model._signature, model._limits, model._row = signature, limits, row
    return model
