"""The betterproto side of `Message`: its methods, on our readers and writers."""

import json
from typing import TYPE_CHECKING, Any, ClassVar, Self

import betterproto2
from betterproto2 import Casing, OutputFormat

from tfmodels.codec import Naming, parse_json, read_binary, write_binary, write_document
from tfmodels.descriptors.scalars import Source
from tfmodels.diagnostics.errors import DecodeError, warn_of
from tfmodels.diagnostics.log import Log, Stop
from tfmodels.model.decoding import as_bytes, decoding, read_from
from tfmodels.model.merging import merge_binary
from tfmodels.model.pydantic_methods import PydanticMethods
from tfmodels.model.subclasses import read_document_as
from tfmodels.model.unset import has_value

if TYPE_CHECKING:
    from _typeshed import SupportsRead


class _Metadata:
    """Gives a message's descriptor, from which `which_one_of` reads `oneof_field_by_group`."""

    def __set_name__(self, owner: type, name: str) -> None:
        # Without this, `help` asks betterproto's class for the same attribute, which raises.
        self.__objclass__ = owner

    def __get__(self, message: Any, owner: Any = None) -> Any:
        return self if message is None else message.__descriptor__


class BetterprotoMethods(PydanticMethods, betterproto2.Message):  # type: ignore[misc]
    """A betterproto message. Of betterproto's own code only `dump` and `FromString` run.

    Every method that reads also runs a subclass's validators, which raise `ValidationError`.
    """

    _unknown_fields: ClassVar[bytes] = b""  # type: ignore[misc]

    _betterproto: ClassVar[Any] = _Metadata()

    @classmethod
    def parse(cls, data: bytes) -> Self:
        """Read a message in the binary format.

        Args:
            data: One whole message.

        Raises:
            DecodeError: If the data is damaged, or lacks a required field.
        """
        log = Log()
        try:  # Not `decoding`, which would take as long as a small message.
            message = read_binary(
                data if type(data) is bytes else as_bytes(data), cls.__descriptor__, log
            )
        except Stop:
            raise DecodeError(log.findings()) from None
        if log.failed:
            raise DecodeError(log.findings())
        return message if type(message) is cls else cls._adopt(message)

    def __bytes__(self) -> bytes:
        return write_binary(self)

    def load(self, stream: "SupportsRead[bytes]", size: int | None = None) -> Self:
        """Merge a binary message from a stream into this one.

        Args:
            stream: Where to read.
            size: How many bytes, or None for all. With `betterproto2.SIZE_DELIMITED`, the stream
                gives the size before the message.

        Returns:
            This message.

        Raises:
            EOFError: If a size-delimited stream has ended cleanly. It is a `DecodeError` too.
            DecodeError: If the data is damaged or cut short. This message is then unchanged.
        """
        data = read_from(stream, size)
        self.__descriptor__.cls.parse(data)
        merge_binary(self, data)
        return self

    def to_dict(
        self,
        *,
        output_format: OutputFormat = OutputFormat.PROTO_JSON,
        casing: Casing = Casing.CAMEL,
        include_default_values: bool = False,
    ) -> Any:
        """The ProtoJSON document.

        Args:
            output_format: `OutputFormat.PYTHON` leaves the values as the model holds them.
            casing: `Casing.SNAKE` gives the names of the .proto file.
            include_default_values: Whether unset fields are written too.

        Raises:
            EncodeError: If a value cannot be written.
        """
        log = Log()
        document = write_document(
            self,
            log,
            python=output_format == OutputFormat.PYTHON,
            naming=Naming.JSON if casing == Casing.CAMEL else Naming.PROTO,
            with_defaults=include_default_values,
            with_nulls=include_default_values,
        )
        warn_of(log.findings())
        return document

    def to_json(
        self,
        indent: int | str | None = None,
        include_default_values: bool = False,
        casing: Casing = Casing.CAMEL,
    ) -> str:
        """`to_dict` as text, with `indent` as in `json.dumps`. Raises `EncodeError`."""
        document = self.to_dict(casing=casing, include_default_values=include_default_values)
        return json.dumps(document, indent=indent)

    @classmethod
    def from_dict(cls, value: Any, *, ignore_unknown_fields: bool = False) -> Self:
        """Read a ProtoJSON document.

        Args:
            value: The document, as Python values.
            ignore_unknown_fields: Whether to drop unknown names, with a `DataLossWarning`.

        Raises:
            DecodeError: If the document does not fit the type.
        """
        with decoding() as log:
            message = read_document_as(
                cls, value, log, Source.PYTHON, ignore_unknown=ignore_unknown_fields
            )
        return cls._adopt(message)

    @classmethod
    def from_json(cls, value: str | bytes, *, ignore_unknown_fields: bool = False) -> Self:
        """`from_dict` for the text of the document. Raises `DecodeError`."""
        with decoding(len(value)) as log:
            document = parse_json(as_bytes(value), log)
            message = read_document_as(
                cls, document, log, consumes=True, ignore_unknown=ignore_unknown_fields
            )
        return cls._adopt(message)

    def is_set(self, name: str) -> bool:
        """Whether the field with this attribute name is present, or differs from its default.

        Raises:
            AttributeError: If there is no such field.
        """
        getattr(self, name)
        return has_value(self, self.__descriptor__.by_name[name])
