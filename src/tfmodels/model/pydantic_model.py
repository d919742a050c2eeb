"""The pydantic half of `Message`: validation, serialization and JSON Schema, all in ProtoJSON."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    GetJsonSchemaHandler,
    SerializationInfo,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    model_serializer,
    model_validator,
)
from pydantic_core import CoreSchema

from tfmodels.model.collector import paused_for
from tfmodels.model.decoding import as_bytes
from tfmodels.model.fields import declared_fields
from tfmodels.model.findings import warn_of
from tfmodels.model.json_reader import JsonReader
from tfmodels.model.json_syntax import parse_json
from tfmodels.model.json_writer import JsonWriter
from tfmodels.model.layout import UNKNOWN_FIELDS, Layout, layout_named
from tfmodels.model.log import Log
from tfmodels.model.scalars import Source
from tfmodels.model.validation import validate_assignment, validate_document, validating
from tfmodels.model.well_known_json import FORMS
from tfmodels.model.wire_reader import log_dropped
from tfmodels.model.writing import write

_BOOKKEEPING = ("__pydantic_fields_set__", "__pydantic_extra__", "__pydantic_private__")


class ProtoJsonModel(BaseModel):
    model_config = ConfigDict(
        defer_build=True,
        extra="forbid",
        protected_namespaces=(),
        serialize_by_alias=True,
        validate_assignment=True,
        validate_by_name=True,
    )

    __layout__: ClassVar[Layout]

    def __init_subclass__(
        cls, proto_name: str | None = None, reserved: Iterable[str] = (), **options: Any
    ) -> None:
        """Only generated classes give a `proto_name`; a user's subclass inherits the layout."""
        super().__init_subclass__(**options)
        if proto_name:
            cls.__layout__ = layout_named(proto_name)
            cls.__layout__.define(cls, declared_fields(cls), reserved)

    @model_validator(mode="before")
    @classmethod
    def _read_proto_json(cls, document: Any, info: ValidationInfo) -> Any:
        """Our reader does the work. pydantic then runs only what a subclass adds."""
        if type(info.context) is cls:
            return document  # An assignment, which `__setattr__` has validated.
        layout = cls.__layout__
        source = Source.JSON if info.mode == "json" else Source.PYTHON
        if info.context is Source.CONSTRUCTOR:
            source = Source.CONSTRUCTOR
        ignore_unknown = cls.model_config.get("extra") == "ignore"
        added, given = {}, set()
        if isinstance(document, Mapping) and (
            source is Source.CONSTRUCTOR or layout.name not in FORMS
        ):
            known = layout.by_python_key
            given = {known[key].name for key in document if key in known}
            if cls is not layout.cls:
                added = {key: value for key, value in document.items() if key not in known}
                document = {key: value for key, value in document.items() if key in known}
        values = validate_document(layout, document, source, ignore_unknown).__dict__
        return added | {
            field.name: values[field.name]
            for field in layout.fields
            if field.name in given or field.is_set(values[field.name])
        }

    # A return annotation would become the JSON Schema of the output.
    @model_serializer(mode="wrap")
    def _write_proto_json(  # type: ignore[no-untyped-def]
        self, handler: SerializerFunctionWrapHandler, info: SerializationInfo
    ):
        """Our writer does the work, unless there are filters or a subclass has a say."""
        layout = self.__layout__
        log = Log()
        is_filtered = info.include is not None or bool(info.exclude) or info.exclude_unset
        if (is_filtered or type(self) is not layout.cls) and layout.name not in FORMS:
            log_dropped(self.__dict__.get(UNKNOWN_FIELDS, b""), layout, log, None)
            document = handler(self)
        else:
            python = info.mode == "python"
            unaliased = "name" if python else "proto_name"
            keys: Any = unaliased if info.by_alias is False else "json_name"
            document = write(JsonWriter(log, python=python, keys=keys).write, self, log)
        if log.faults:
            warn_of(log.findings(), stacklevel=3)
        return document

    @classmethod
    def __get_pydantic_json_schema__(
        cls, core_schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        from tfmodels.model.json_schema import rewrite_schema

        schema = handler(core_schema)
        if hasattr(cls, "__layout__"):
            rewrite_schema(handler.resolve_ref_schema(schema), cls, handler)
        return schema

    @classmethod
    def _adopt(cls, message: Any) -> Self:
        """A message of the generated class as one of `cls`, which may be a user's subclass."""
        if type(message) is not cls:
            unknown = message.__dict__.get(UNKNOWN_FIELDS)
            message = cls.model_validate(message)
            if unknown:
                message.__dict__[UNKNOWN_FIELDS] = unknown
        return message  # type: ignore[no-any-return]

    # Type checkers keep pydantic's own signatures, and go on refusing misspelt attributes.
    if not TYPE_CHECKING:

        def __init__(self, /, **values):
            self.__pydantic_validator__.validate_python(
                values, self_instance=self, context=Source.CONSTRUCTOR
            )

        # Or pydantic would call it for documents too.
        __init__.__pydantic_base_init__ = True

        @classmethod
        def model_validate(cls, obj, **options):
            """Validate a ProtoJSON document that is already Python values."""
            if options.get("extra") == "ignore" and cls is cls.__layout__.cls:
                return validate_document(cls.__layout__, obj, Source.PYTHON, ignore_unknown=True)
            return super().model_validate(obj, **options)

        @classmethod
        def model_validate_json(cls, json_data, **options):
            """Validate ProtoJSON. Unlike pydantic's parser, ours sees repeated keys and `-0`."""
            if cls is not cls.__layout__.cls:
                return super().model_validate_json(json_data, **options)
            data = as_bytes(json_data)
            with validating(cls.__name__, None) as log, paused_for(len(data)):
                document = parse_json(data, log)
            with validating(cls.__name__, document) as log, paused_for(len(data)):
                ignore_unknown = options.get("extra") == "ignore"
                reader = JsonReader(log, Source.JSON, ignore_unknown=ignore_unknown)
                return reader.read(cls.__layout__, document)

        def __getattr__(self, name):
            """Our readers leave pydantic's bookkeeping out, which saves a third of the memory."""
            if name not in _BOOKKEEPING:
                return super().__getattr__(name)
            value = None
            if name == "__pydantic_fields_set__":
                values = self.__dict__
                value = {f.name for f in self.__layout__.fields if f.is_set(values[f.name])}
            object.__setattr__(self, name, value)
            return value

        def __setattr__(self, name, value):
            field = self.__layout__.by_name.get(name)
            if field:
                value = validate_assignment(self, field, value)
            if field and type(self) is self.__layout__.cls:
                self.__dict__[name] = value
                self.__pydantic_fields_set__.add(name)
            elif name in type(self).model_fields and not self.model_config.get("frozen"):
                self.__pydantic_validator__.validate_assignment(self, name, value, context=self)
            else:
                super().__setattr__(name, value)

        def __delattr__(self, name):
            if name in self.__layout__.by_name:
                setattr(self, name, None)
            else:
                super().__delattr__(name)
