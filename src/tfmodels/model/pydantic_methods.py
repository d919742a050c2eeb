"""The pydantic side of `Message`: its methods, speaking ProtoJSON.

Where pydantic has nothing to add they call the engine directly, which is quicker and spares
pydantic building a validator.
"""

import contextlib
import json
from collections.abc import Generator, Iterable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import CoreSchema, PydanticSerializationError

from tfmodels.codec import LARGE_INPUT, Pause, allow_cycles, parse_json, write_binary, write_json
from tfmodels.descriptors.messages import SINGULAR, MessageDescriptor
from tfmodels.descriptors.registry import CATALOG, Registry
from tfmodels.descriptors.scalars import Source
from tfmodels.diagnostics.errors import warn_of
from tfmodels.diagnostics.log import Log, Stop
from tfmodels.model import changes, pydantic_internals
from tfmodels.model.decoding import as_bytes, log_repeated_keys
from tfmodels.model.fields import describe, fields_with_another_default, tag_fields
from tfmodels.model.serialization import HAS_EXTRA, document_of
from tfmodels.model.signature import FieldSignature
from tfmodels.model.unset import Unset, fields_given, has_value, uncover_defaults
from tfmodels.model.validation import (
    Constructing,
    Leniency,
    conclude,
    validate_arguments,
    validate_document,
)

_JSON, _EXACT = Source.JSON, Leniency()


class PydanticMethods(BaseModel):
    """A pydantic model that is described by a `MessageDescriptor`."""

    model_config = ConfigDict(
        defer_build=True,
        extra="forbid",
        protected_namespaces=(),
        serialize_by_alias=True,
        validate_assignment=True,
        validate_by_name=True,
    )

    __descriptor__: ClassVar[MessageDescriptor]
    # The fields that the writers do not leave out when they are zero or empty.
    __written_at_zero__: ClassVar[frozenset[str]] = frozenset()
    __copy_guard__: ClassVar[object]
    __signature__: ClassVar[Any] = FieldSignature()

    def __init_subclass__(
        cls,
        proto_name: str | None = None,
        reserved: Iterable[str] = (),
        registry: Registry = CATALOG,
        message_set: bool = False,
        **options: Any,
    ) -> None:
        """Only a type's own class gives a `proto_name`; a subclass inherits the descriptor.

        `registry` is where its fields' types are looked up. The class is not added to it.
        """
        super().__init_subclass__(**options)
        if proto_name:
            cls.__descriptor__ = describe(
                cls, proto_name, registry=registry, reserved=reserved, is_message_set=message_set
            )
        elif hasattr(cls, "__descriptor__"):
            # Or pydantic would look up the base's pending annotations in the subclass's module.
            cls.__descriptor__.cls.model_rebuild()

    @classmethod
    def __pydantic_init_subclass__(cls, proto_name: str | None = None, **options: Any) -> None:
        if proto_name:
            for field in cls.__descriptor__.fields:
                setattr(cls, field.name, Unset(field))
            pydantic_internals.stop_deferring(cls)
        elif hasattr(cls, "__descriptor__"):
            # A user's subclass can refer to anything, if only through an attribute of the class.
            allow_cycles()
            cls.__copy_guard__ = pydantic_internals.UnbuiltWhileUnpickled(cls)

    @classmethod
    def __pydantic_on_complete__(cls) -> None:
        """pydantic has just given the class a signature, which is full of our internals."""
        cls.__signature__ = FieldSignature(vars(cls).get("__signature__"))

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        from tfmodels.model.core_model import any_message_schema, rewrite_core_schema

        schema = handler(source)
        try:
            resolved = handler.resolve_ref_schema(schema)
        except LookupError:
            return schema  # A type inside itself. The outer call rewrites it.
        if not hasattr(cls, "__descriptor__"):
            return schema if cls.model_fields else any_message_schema(cls)
        rewrite_core_schema(resolved, cls)
        cls.__written_at_zero__ = fields_with_another_default(cls) | tag_fields(cls)
        return schema

    @classmethod
    def __get_pydantic_json_schema__(
        cls, core_schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        from tfmodels.model.json_schema import rewrite_schema

        schema = handler(core_schema)
        if hasattr(cls, "__descriptor__"):
            rewrite_schema(handler.resolve_ref_schema(schema), cls, handler)
        return schema

    @property
    def model_fields_set(self) -> set[str]:
        """The fields that were given, even at zero, or were filled in place or by a merge."""
        given = pydantic_internals.fields_set_of(self)
        for field in self.__descriptor__.fields:
            if field.name not in self.__written_at_zero__ and has_value(self, field):
                given.add(field.name)
        return given

    def _note_given(self, names: Iterable[str]) -> None:
        """The JSON reader calls this for fields that were given as null or empty."""
        pydantic_internals.fields_set_of(self).update(names)

    @classmethod
    def _adopt(cls, message: Any, **added: Any) -> Self:
        """A message of the generated class as one of `cls`, whose validators run.

        `added` has values for the fields that `cls` adds.
        """
        if type(message) is not cls:
            with Constructing():
                message = super().model_validate(changes.arguments_for(cls, message) | added)
        return message  # type: ignore[no-any-return]

    def __iter__(self) -> Generator[tuple[str, Any], None, None]:
        yield from ((name, getattr(self, name)) for name in type(self).model_fields)
        yield from (self.model_extra or {}).items()

    def __copy__(self) -> Self:
        """As in pydantic, a shallow copy shares every list and dict, the empty ones too."""
        for field in self.__descriptor__.fields:
            if field.cardinality != SINGULAR:
                field.container_in(self.__dict__)
        return super().__copy__()

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        """Of a snapshot: another thread adds to `__dict__` by merely reading an empty list."""
        return BaseModel.__deepcopy__(super().__copy__(), memo)

    # Type checkers keep pydantic's own signatures, and go on refusing misspelt attributes.
    if not TYPE_CHECKING:

        @pydantic_internals.keep_from_documents
        def __init__(self, /, **values):
            """Takes the fields by keyword, and raises `ValidationError` for a wrong one."""
            descriptor = self.__descriptor__
            if type(self) is descriptor.cls:
                message = validate_arguments(descriptor, values)
                given = {descriptor.by_python_key[key].name for key in values}
                pydantic_internals.set_content(self, message.__dict__, given)
            else:
                with Constructing():
                    super().__init__(**values)

        @classmethod
        def model_validate(cls, obj, **options):
            """Validate a ProtoJSON document of Python values, or a message of Google's class.

            Takes pydantic's options, and raises `ValidationError`.
            """
            descriptor = cls.__descriptor__
            if cls is descriptor.cls and (leniency := _leniency(options)):
                message = validate_document(descriptor, obj, Source.PYTHON, leniency)
                if message is not None:
                    return message
            with Constructing(False):
                return super().model_validate(obj, **options)

        @classmethod
        def model_validate_json(cls, json_data, **options):
            """Validate ProtoJSON. Unlike pydantic's parser, ours sees repeated keys and `-0`.

            Takes pydantic's options, and raises `ValidationError`.
            """
            try:
                data = json_data if type(json_data) is bytes else as_bytes(json_data)
            except TypeError:
                return super().model_validate_json(json_data, **options)  # It raises its own error.
            if len(data) < LARGE_INPUT:
                return _validate_json(cls, data, options)
            with Pause():
                return _validate_json(cls, data, options)

        @classmethod
        def model_construct(cls, _fields_set=None, **values):
            """A message of these values, with no validation, as in pydantic."""
            message = super().model_construct(_fields_set, **_by_attribute(cls, values))
            uncover_defaults(cls.__descriptor__, message.__dict__)
            return message

        def model_dump(self, *, mode="python", **options):
            """The ProtoJSON document. Only with `mode="json"` are its values JSON's too.

            Takes pydantic's options, and raises `EncodeError` for a value that cannot be written.
            """
            if options or type(self) is not self.__descriptor__.cls or HAS_EXTRA in self.__dict__:
                with _explaining_failure(self):
                    return super().model_dump(mode=mode, **options)
            return document_of(self, python=mode != "json")

        def model_dump_json(self, *, indent=None, **options):
            """The message as ProtoJSON.

            Takes pydantic's options, and raises `EncodeError` for a value that cannot be written.
            """
            if options or type(self) is not self.__descriptor__.cls or HAS_EXTRA in self.__dict__:
                with _explaining_failure(self):
                    return super().model_dump_json(indent=indent, **options)
            log = Log()
            text = write_json(self, log, indent=indent)
            if log.items:
                warn_of(log.findings())
            return text

        def model_copy(self, *, update=None, deep=False):
            """A copy. Unlike in pydantic, `update` is validated, and may use any name of a field.

            Raises `ValidationError`.
            """
            copied = super().model_copy(deep=deep)
            changes.update(copied, _by_attribute(type(self), update or {}))
            return copied

        def __getattr__(self, name):
            if name in pydantic_internals.SLOTS:
                return pydantic_internals.fill_slot(self, name, fields_given)
            return super().__getattr__(name)

        def __setattr__(self, name, value):
            descriptor = self.__descriptor__
            if name not in descriptor.by_name:
                allow_cycles()  # The value may be any object.
            if type(self) is descriptor.cls and not name.startswith("_"):
                changes.assign(self, name, value)
            else:
                with Constructing():
                    super().__setattr__(name, value)
                uncover_defaults(descriptor, self.__dict__)

        def __delattr__(self, name):
            if name in self.__descriptor__.by_name:
                setattr(self, name, None)
            else:
                super().__delattr__(name)


def _leniency(options: dict[str, Any]) -> Leniency | None:
    """None if the reader cannot do what the options ask."""
    given = {key: value for key, value in options.items() if value is not None and key != "context"}
    return Leniency(ignore_unknown=bool(given)) if given in ({}, {"extra": "ignore"}) else None


def _validate_json(cls: Any, data: bytes, options: dict[str, Any]) -> Any:
    descriptor, log = cls.__descriptor__, Log()
    try:
        document = parse_json(data, log)
        leniency = _leniency(options) if options else _EXACT
        if leniency and cls is descriptor.cls:
            message = validate_document(descriptor, document, _JSON, leniency, consumes=True)
            if message is not None:
                return message
            document = parse_json(data, log)  # The reader has used up the first.
        log_repeated_keys(document, log)
    except Stop:
        document = None
    conclude(log, descriptor, document)
    # Written again, `-0` is `-0.0`, which keeps its sign in pydantic's parser.
    return super(PydanticMethods, cls).model_validate_json(json.dumps(document), **options)


def _by_attribute(cls: Any, values: Any) -> dict[str, Any]:
    """The values, with a field's alias, JSON name or proto name replaced by its attribute's."""
    names = {key: field.name for key, field in cls.__descriptor__.by_python_key.items()}
    if cls is not cls.__descriptor__.cls:
        for name, info in cls.model_fields.items():
            names[info.serialization_alias or name] = name
    return {names.get(key, key): value for key, value in values.items()}


@contextlib.contextmanager
def _explaining_failure(message: Any) -> Iterator[None]:
    """pydantic does not say where a list was given a wrong value. Our writer does."""
    try:
        yield
    except PydanticSerializationError:
        write_binary(message)
        raise
