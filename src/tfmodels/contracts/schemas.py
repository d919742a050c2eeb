"""The JSON Schemas of a signature's REST bodies.

They use no reference and no keyword but those that generators know. A model's names stand only as
keys and constants, never in a description, which tools read as Markdown.
"""

import copy
from collections.abc import Mapping
from typing import Any, TypeAlias

from tfmodels.contracts.signatures import DEFAULT_SIGNATURE, Shape, Signature, TensorSpec
from tfmodels.contracts.tensors import BOOL, DOUBLE, FLOAT, FLOAT_OVERFLOW, INTEGERS
from tfmodels.features.spec import FeatureSpec
from tfmodels.features.values import BYTES_LIST, FLOAT_LIST
from tfmodels.proto.tensorflow import DataType

Schema: TypeAlias = dict[str, Any]

# Of a tensor of unknown rank, the levels whose values are described.
_LEVELS = 6
_DIGIT = "[A-Za-z0-9+/]"
# Without a count in the loop, engines match megabytes in constant space.
_DIGITS = f"^(?:{_DIGIT * 4})*(?:{_DIGIT}{{2}}(?:==)?|{_DIGIT}{{3}}=?)?$"


def closed(properties: Mapping[str, Schema], required: list[str] | None = None) -> Schema:
    """An object with no other keys. All are required, unless some are named."""
    names = list(properties) if required is None else required
    return {
        "type": "object",
        "properties": dict(properties),
        **({"required": names} if names else {}),
        "additionalProperties": False,
    }


BASE64 = closed({"b64": {"type": "string", "pattern": _DIGITS}})


def any_of(*schemas: Schema) -> Schema:
    flat = [each for one in schemas for each in (one["anyOf"] if set(one) == {"anyOf"} else [one])]
    return {"anyOf": flat} if len(flat) > 1 else flat[0]


def _array(items: Schema, size: int = -1, least: int = 0) -> Schema:
    if size >= 0:
        return {"type": "array", "items": items, "minItems": size, "maxItems": size}
    return {"type": "array", "items": items, **({"minItems": least} if least else {})}


def _value(dtype: int) -> Schema:
    if dtype in INTEGERS:
        return {"type": "integer", "minimum": INTEGERS[dtype][0], "maximum": INTEGERS[dtype][-1]}
    if dtype == FLOAT:
        bounds = {"exclusiveMinimum": -FLOAT_OVERFLOW, "exclusiveMaximum": FLOAT_OVERFLOW}
        return {"type": "number", **bounds}
    if dtype in (DOUBLE, BOOL):
        return {"type": "boolean" if dtype == BOOL else "number"}
    return any_of({"type": "string"}, copy.deepcopy(BASE64))


def _nested(value: Schema, shape: Shape | None, may_be_empty: bool) -> Schema:
    if shape is None:
        schema: Schema = {}
        for _ in range(_LEVELS):
            schema = any_of(value, _array(schema))
        return schema
    schema = value
    for axis, size in enumerate(reversed(shape)):
        # An empty list ends the shape, so in a request only the last dimension can have size 0.
        schema = _array(schema, size, least=int(axis > 0 and not may_be_empty))
    return schema


def tensor_schema(spec: TensorSpec, *, is_output: bool = False) -> Schema:
    # An answer may hold an infinity.
    value = _value(DOUBLE if is_output and spec.dtype == FLOAT else spec.dtype)
    if is_output and "anyOf" in value:
        value = value["anyOf"][spec.key.endswith("_bytes")]
    return _nested(value, spec.shape, may_be_empty=is_output)


def feature_schema(spec: FeatureSpec, *, as_serving_reads: bool = False) -> Schema:
    """Serving reads one value as a list of one, and a bool as an integer."""
    if spec.kind == BYTES_LIST:
        value = _value(DataType.DT_STRING)
    elif spec.kind == FLOAT_LIST:
        value = _value(FLOAT)
    else:
        value = _value(DataType.DT_INT64)
        value = any_of(value, _value(BOOL)) if as_serving_reads else value
    listed = _array(value, -1 if spec.length is None else spec.length)
    if not as_serving_reads:
        return value if spec.shape == () else listed
    forms = [value, listed] if (spec.length or spec.multiple_of) == 1 else [listed]
    # An empty list has no kind, and so counts as missing.
    schema = any_of(*forms, *([_array({}, 0)] if spec.length and not spec.required else []))
    if spec.kind == FLOAT_LIST:
        schema["description"] = "Floats, each written with a point: Serving reads 41 as an integer."
    return schema


def request_schema(signature: Signature) -> Schema:
    """One closed object for each layout."""
    is_default = signature.name == DEFAULT_SIGNATURE
    name = {"type": "string", "enum": [signature.name, *([""] if is_default else [])]}

    def body(title: str, **parts: Schema) -> Schema:
        required = [*parts] if is_default else ["signature_name", *parts]
        return {"title": title, **closed({"signature_name": name, **parts}, required)}

    if signature.method != "predict":
        whole, part = (_example(signature, is_whole) for is_whole in (True, False))
        return any_of(
            body("Examples", examples=_array(whole, least=1)),
            body("Examples with a context", context=part, examples=_array(part, least=1)),
        )
    specs = signature.inputs
    columns = _forms({key: tensor_schema(spec) for key, spec in specs.items()})
    layouts = [body("Columns", inputs=any_of(*columns))]
    if signature.takes_rows:
        size = max((spec.shape[0] for spec in specs.values() if spec.shape), default=-1)
        rows = _forms({key: tensor_schema(spec.row) for key, spec in specs.items()})
        lists = [_array(row, size, least=1) for row in rows]
        layouts.insert(0, body("Rows", instances=any_of(*lists)))
    return any_of(*layouts)


def _forms(tensors: dict[str, Schema]) -> list[Schema]:
    """A single tensor may stand without its key."""
    return [closed(tensors), *(tensors.values() if len(tensors) == 1 else ())]


def _example(signature: Signature, is_whole: bool) -> Schema:
    """Serving takes any other feature too, and the model ignores it."""
    specs = signature.parsing.features
    properties = {key: feature_schema(spec, as_serving_reads=True) for key, spec in specs.items()}
    required = [key for key, spec in specs.items() if spec.required and is_whole]
    kinds = (_value(DataType.DT_STRING), any_of(_value(DOUBLE), _value(BOOL)))
    other = any_of(*kinds, *map(_array, kinds))
    return closed(properties, required) | {"additionalProperties": other}


def response_schema(signature: Signature) -> Schema:
    number = {"type": "number"}
    if signature.method == "regress":
        return closed({"results": _array(number)})
    if signature.method == "classify":
        pair = {"type": "array", "prefixItems": [{"type": "string"}, number]}
        return closed({"results": _array(_array(pair | {"minItems": 2, "maxItems": 2}))})
    specs = signature.outputs
    columns = _forms({key: tensor_schema(it, is_output=True) for key, it in specs.items()})[-1]
    rows = _forms({key: tensor_schema(it.row, is_output=True) for key, it in specs.items()})[-1]
    layouts = [{"title": "Columns", **closed({"outputs": columns})}]
    if signature.takes_rows:
        layouts.insert(0, {"title": "Rows", **closed({"predictions": _array(rows)})})
    return any_of(*layouts)
