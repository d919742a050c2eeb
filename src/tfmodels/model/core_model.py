"""Teaching pydantic's schema of a message class to read and write ProtoJSON.

Our reader does all the work for a generated class under the usual options. For a subclass, or
options such as `strict`, pydantic goes through the fields itself, as `core_fields` teaches it.
"""

import functools
from collections.abc import Callable, Mapping
from typing import Any

from pydantic import ValidationInfo, ValidatorFunctionWrapHandler
from pydantic_core import PydanticCustomError, core_schema

from tfmodels.codec import FORMS, allow_cycles, oneof_conflict
from tfmodels.descriptors.enums import EnumDescriptor
from tfmodels.descriptors.messages import UNKNOWN_FIELDS, MessageDescriptor
from tfmodels.descriptors.scalars import Source
from tfmodels.diagnostics.faults import RuleError
from tfmodels.model.changes import arguments_for
from tfmodels.model.core_fields import ProtoField, Schema
from tfmodels.model.fields import is_inherited, tag_fields
from tfmodels.model.outer_registry import passing_registry
from tfmodels.model.pydantic_internals import Validated
from tfmodels.model.serialization import HAS_EXTRA, serializer_schema
from tfmodels.model.unset import uncover_defaults
from tfmodels.model.validation import (
    Leniency,
    error_at,
    source_of,
    validate_document,
)

_REWRITTEN = "tfmodels_rewritten"


def rewrite_core_schema(schema: Schema, cls: Any) -> None:
    """Change in place the schema that pydantic made for `cls`, unless that has been done."""
    model = _find(schema, "model")
    metadata = model.setdefault("metadata", {})
    if metadata.get(_REWRITTEN):
        return
    metadata[_REWRITTEN] = True
    descriptor = cls.__descriptor__
    fields = _find(model, "model-fields")["fields"]
    for field in descriptor.fields:
        inherited = is_inherited(cls.model_fields[field.name])
        ProtoField(field, cls.model_config, inherited).rewrite(fields[field.name])
    model["serialization"] = serializer_schema(cls, model.get("serialization"))

    check = functools.partial(_check_across_fields, descriptor)
    by_field = core_schema.with_info_after_validator_function(check, model["schema"])

    def wrap(validate: Callable[..., Any]) -> Schema:
        function = passing_registry(descriptor, validate)
        return core_schema.with_info_wrap_validator_function(function, by_field)

    if cls is descriptor.cls:
        read = wrap(functools.partial(_validate_generated, descriptor))
        as_json_schema = [lambda chain, handler: handler(chain["steps"][-1])]
        model["schema"] = core_schema.chain_schema(
            [_options_schema(), read], metadata={"pydantic_js_functions": as_json_schema}
        )
    else:
        model["schema"] = wrap(functools.partial(_validate_subclass, cls, tag_fields(cls)))


def any_message_schema(base: type) -> Schema:
    """For a field of a base class such as `Message`: any instance, written as its own type.

    pydantic would write the fields of the base class, which are none.
    """
    return core_schema.is_instance_schema(
        base,
        serialization=core_schema.simple_ser_schema("any"),
        metadata={"pydantic_js_functions": [lambda schema, handler: {}]},
    )


def _find(schema: Schema, kind: str) -> Schema:
    while schema["type"] != kind:
        schema = schema["schema"]
    return schema


class _Object:
    marker = True


def _options_schema() -> Schema:
    """Finds out the options of the call, which pydantic tells no validator.

    Each probe is a value that is valid under one setting of an option. An invalid one is left out
    of the result, which has the input itself as `document`.
    """

    def probe(schema: Schema) -> Schema:
        return core_schema.typed_dict_field(
            core_schema.with_default_schema(schema, on_error="omit"), required=False
        )

    def record(**fields: Schema) -> Schema:
        config = core_schema.CoreConfig(validate_by_name=True)
        return core_schema.typed_dict_schema(fields, extra_behavior="forbid", config=config)

    anything = core_schema.any_schema
    aliased = core_schema.typed_dict_field(anything(), validation_alias="alias")
    marked = {"marker": core_schema.model_field(anything())}
    probes = record(
        document=core_schema.typed_dict_field(anything()),
        lax=probe(core_schema.lax_or_strict_schema(anything(), core_schema.none_schema())),
        by_alias=probe(record(name=aliased)),
        by_name=probe(record(name=aliased)),
        extra=probe(record()),
        from_attributes=probe(core_schema.model_fields_schema(marked)),
    )
    values = {
        "lax": True,
        "by_alias": {"alias": True},
        "by_name": {"name": True},
        "extra": {"unknown": True},
        "from_attributes": _Object(),
    }
    return core_schema.no_info_before_validator_function(
        lambda document: {"document": document, **values}, probes
    )


def _validate_generated(
    descriptor: MessageDescriptor,
    found: dict[str, Any],
    by_field: ValidatorFunctionWrapHandler,
    info: ValidationInfo,
) -> Any:
    document, extra = found["document"], found.get("extra")
    is_usual = "lax" in found and "by_alias" in found and "by_name" in found and not extra
    if is_usual or descriptor.name in FORMS or _is_message(document):
        leniency = Leniency(extra is not None, "from_attributes" in found)
        if message := validate_document(descriptor, document, source_of(info), leniency):
            return Validated(message.__dict__, None, message.model_fields_set)
    validated = Validated(*by_field(document))
    if extra:
        validated.values[HAS_EXTRA] = True
        allow_cycles()  # An extra value may be any object.
    return validated


def _validate_subclass(
    cls: Any,
    tags: set[str],
    document: Any,
    by_field: ValidatorFunctionWrapHandler,
    info: ValidationInfo,
) -> Any:
    """A message of the same type is taken apart first, so that every validator sees a dict."""
    descriptor, source = cls.__descriptor__, source_of(info)
    are_arguments = (
        source is Source.CONSTRUCTOR
        and isinstance(document, Mapping)
        and document.keys() <= {*cls.model_fields, *descriptor.by_json_key, UNKNOWN_FIELDS}
    )
    if _is_message(document) or (descriptor.name in FORMS and not are_arguments):
        message = validate_document(descriptor, document, source, Leniency())
        document = arguments_for(cls, message) if message else document
    if tags and isinstance(document, Mapping):
        _refuse_false_tags(descriptor, tags, document, source)
    unknown = document.get(UNKNOWN_FIELDS) if type(document) is dict else None
    if type(unknown) is not bytes:
        return by_field(document)
    validated = Validated(*by_field({k: v for k, v in document.items() if k != UNKNOWN_FIELDS}))
    validated.values[UNKNOWN_FIELDS] = unknown
    return validated


def _refuse_false_tags(
    descriptor: MessageDescriptor, tags: set[str], document: Mapping[Any, Any], source: Source
) -> None:
    """pydantic's `Literal` takes `true`, or a member of another enum, for the number it equals."""
    for key, value in document.items():
        field = descriptor.by_python_key.get(key)
        is_number = isinstance(value, int)
        if is_number and field and field.name in tags and isinstance(field.scalar, EnumDescriptor):
            try:
                field.scalar.read(value, source)
            except RuleError as refusal:
                error = PydanticCustomError(refusal.rule, str(refusal))
                raise error_at(descriptor.cls.__name__, key, error, value) from None


def _is_message(value: Any) -> bool:
    """Whether it is one of ours or one of Google's."""
    return hasattr(value, "SerializeToString")


def _check_across_fields(descriptor: MessageDescriptor, result: Any, info: ValidationInfo) -> Any:
    """What the reader checks of a whole message: its oneofs, and its required fields."""
    values, _, given = Validated(*result)
    title = descriptor.cls.__name__
    for members in descriptor.oneof_field_by_group.values():
        present = [each for each in members if values.get(each.name) is not None]
        chosen = [each for each in present if each.name in given] or present
        if len(chosen) > 1:
            first, second = chosen[0].name, chosen[1].name
            conflict = oneof_conflict(chosen[0], first, second)
            error = PydanticCustomError(conflict.rule, str(conflict))
            raise error_at(title, second, error, values[second])
        # A subclass's default gives way to a member that was given.
        values.update((each.name, None) for each in present if each not in chosen)
    if source_of(info) is not Source.CONSTRUCTOR:
        for field in descriptor.fields:
            if field.declared.required and values.get(field.name) is None:
                raise error_at(title, field.json_name, "missing", None)
    uncover_defaults(descriptor, values)
    return result
