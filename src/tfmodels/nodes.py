"""Making a NodeDef from Python values, and reading its attrs as Python values."""

import copy
import numbers
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from tfmodels.checks.hints import Hints
from tfmodels.checks.ops.releases import release_for
from tfmodels.checks.ops.signatures import Signature
from tfmodels.checks.ops.table import OpTable
from tfmodels.checks.values.attrs import FIELD_OF_TYPE, Declared, content_faults
from tfmodels.checks.values.dtypes import DTYPES, dtype_name
from tfmodels.descriptors.enums import enum_descriptor
from tfmodels.descriptors.scalars import SCALARS, Source
from tfmodels.diagnostics.faults import RuleError
from tfmodels.diagnostics.wording import did_you_mean, excerpt
from tfmodels.model.lookup import as_model
from tfmodels.proto.tensorflow import (
    AttrValue,
    AttrValueListValue,
    DataType,
    FunctionDef,
    NameAttrList,
    NodeDef,
    OpDef,
    OpDefAttrDef,
    OpList,
    TensorProto,
    TensorShapeProto,
    TensorShapeProtoDim,
)
from tfmodels.tensors import from_numpy

# A dtype by its name in NumPy or in TensorFlow. A quantized one shares NumPy's with an integer.
_DTYPE_NAMES = {
    name: number
    for number, dtype in DTYPES.items()
    for name in (dtype.name, dtype.name.removeprefix("DT_").lower(), dtype.array_type)
    if name and not (name == dtype.array_type and dtype.name.startswith("DT_Q"))
}
_SHAPE_LISTS = ("_input_shapes", "_output_shapes")


def make_node(
    op: str,
    inputs: Iterable[str] = (),
    *,
    name: str | None = None,
    attrs: Mapping[str, Any] | None = None,
    device: str = "",
    ops: OpList | Iterable[OpDef] | None = None,
    target: str | None = None,
) -> NodeDef:
    """A node whose attrs are typed, and checked, by the op's definition.

    The node gets only the attrs that are given. `check` finds missing ones, and wrong inputs.

    Args:
        op: The op's name, such as "Conv2D".
        inputs: Such as "x", "split:1" or "^init".
        name: The node's name. By default the op's.
        attrs: Python values or `AttrValue`s. One whose name starts with `_` is typed by its value.
        device: Such as "/device:GPU:0".
        ops: The definitions of custom ops, or the signatures of functions.
        target: The TensorFlow release whose ops to use, such as "2.13". By default the newest.

    Returns:
        A new node.

    Raises:
        TypeError: If the inputs are no list, or a value is not of the attr's kind.
        ValueError: If the op, an attr or the target is unknown, or the op does not allow a value.
    """
    signature = _signature(op, ops, target)
    if not isinstance(attrs, Mapping | None):
        raise _refusal("a mapping of attrs", attrs)
    node = NodeDef(
        name=op if name is None else name,
        op=op,
        input=[inputs] if isinstance(inputs, str) else _items(inputs),
        device=device,
    )
    for key, value in (attrs or {}).items():
        if not isinstance(key, str):
            raise TypeError(f"the name of an attr is a str, not {key!r}")
        if key not in signature.attrs and not key.startswith("_"):
            raise ValueError(_no_such_attr(signature, key))
        node.attr[key] = _checked_value(op, key, value, signature.attrs.get(key))
    if op in ("Const", "HostConst") and node.attr.keys() >= {"dtype", "value"}:
        dtype, tensor = node.attr["dtype"].type, node.attr["value"].tensor
        if dtype and tensor and tensor.dtype != dtype:
            problem = (
                f"attr 'dtype' is {dtype_name(dtype)}, but 'value' is {dtype_name(tensor.dtype)}"
            )
            raise ValueError(f"{op}: {problem}")
    return node


def get_attr(
    node: NodeDef,
    name: str,
    *,
    ops: OpList | Iterable[OpDef] | None = None,
    target: str | None = None,
) -> Any:
    """An attr's value, or else the op's default, as TensorFlow's `Operation.get_attr` gives it.

    Args:
        node: A `NodeDef`, as a model or of Google's class.
        name: The attr's name.
        ops: The definitions of custom ops. Needed only for their defaults.
        target: The TensorFlow release whose defaults to use. By default the newest.

    Returns:
        `bytes` for a string; an `int`, `float`, `bool`, `DataType`, `TensorShapeProto`,
        `TensorProto` or `NameAttrList`; or a list of these.

    Raises:
        TypeError: If `node` is no `NodeDef`.
        ValueError: If there is neither a value nor a default, or the value is a placeholder.
    """
    message = as_model(node)
    if not isinstance(message, NodeDef):
        raise TypeError(f"expected a NodeDef, not {type(node).__name__}")
    if not isinstance(name, str):
        raise _refusal("an attr's name", name)
    value = message.attr.get(name)
    if value is None:
        value = copy.deepcopy(_default(message, name, ops, target))  # All nodes share the OpDef.
    if value.placeholder is not None:
        raise ValueError(
            f"attr {excerpt(name)} of node {excerpt(message.name)} has no value of its own: "
            f"it stands for the attr {excerpt(value.placeholder)} of the function around it"
        )
    for field in FIELD_OF_TYPE.values():
        if items := getattr(value.list, field, None):
            return list(items)
        if (member := getattr(value, field)) is not None:
            return member
    return []


def _default(
    node: NodeDef, name: str, ops: OpList | Iterable[OpDef] | None, target: str | None
) -> AttrValue:
    lack = f"node {excerpt(node.name)} has no attr {excerpt(name)}"
    if name.startswith("_"):
        raise ValueError(lack + did_you_mean(name, node.attr))
    try:
        signature = _signature(node.op, ops, target)
    except ValueError as error:
        raise ValueError(f"{lack}, and {error}") from None
    if name not in signature.attrs:
        raise ValueError(_no_such_attr(signature, name))
    if name not in signature.defaults:
        raise ValueError(f"{lack}, and {node.op} has no default for it")
    return signature.defaults[name]


def _signature(op: str, ops: OpList | Iterable[OpDef] | None, target: str | None) -> Signature:
    if not isinstance(op, str):
        raise TypeError(f'the op is a name such as "Conv2D", not {type(op).__name__}')
    custom: list[Any] = []
    for given in [ops] if hasattr(ops, "SerializeToString") else ops or ():
        message = as_model(given)
        custom += message.op if isinstance(message, OpList) else [message]
    if not all(isinstance(each, OpDef) for each in custom):
        raise TypeError("ops must be one OpList message, or OpDef messages")
    release = release_for(target)
    table = OpTable(custom, release)
    if signature := table.find(op):
        return signature
    hint = release.hint(lambda other: op in other.encoded_ops, "it")
    hint = hint or Hints().did_you_mean(op, table.names)
    advice = "; give a custom op's definition as `ops`"
    raise ValueError(f"{release} has no op {excerpt(op)}{hint or advice}")


def _no_such_attr(signature: Signature, name: str) -> str:
    hint = did_you_mean(name, signature.attrs) or f"; it has {', '.join(signature.attrs) or 'none'}"
    return f"{signature.op.name} has no attr {excerpt(name)}{hint}"


def _checked_value(op: str, name: str, given: Any, declared: Declared | None) -> AttrValue:
    subject = f"{op}: attr {excerpt(name)}"
    try:
        value = _unwrapped(given)
        if not isinstance(value, AttrValue):
            declared = declared or Declared(OpDefAttrDef(name=name, type=_type_of(name, value)))
            subject += f" ({declared.type})"
            value = _attr_value(value, declared)
    except TypeError as error:
        raise TypeError(f"{subject}: {error}") from None
    except (RuleError, ValueError) as error:
        raise ValueError(f"{subject}: {error}") from None
    if declared and value.placeholder is None and (fault := declared.fault(value, None)):
        raise ValueError(f"{op}: {fault.message}")
    for fault in content_faults(value, None):
        if fault.severity == "error":
            raise ValueError(f"{subject}: {fault.message}")
    return value


def _unwrapped(value: Any) -> Any:
    """Google's messages become ours, and TensorFlow's dtypes and shapes their protobuf forms."""
    if hasattr(value, "as_datatype_enum"):
        return DataType(value.as_datatype_enum)
    if hasattr(value, "as_proto"):
        value = value.as_proto()
    return as_model(value) if hasattr(value, "SerializeToString") else value


def _attr_value(value: Any, declared: Declared) -> AttrValue:
    if declared.field is None:
        raise TypeError("TensorFlow has no such type of attr")
    convert = _CONVERTERS[declared.field]
    if not declared.is_list:
        return AttrValue(**{declared.field: convert(value)})
    items: dict[str, Any] = {declared.field: [convert(_unwrapped(one)) for one in _items(value)]}
    return AttrValue(list=AttrValueListValue(**items))


def _items(value: Any) -> list[Any]:
    """The items of a sequence or an array. Text is no sequence here, and a set has no order."""
    is_unordered = isinstance(value, Mapping | set | frozenset)
    is_single = isinstance(value, str | bytes | bytearray) or hasattr(value, "SerializeToString")
    if is_unordered or is_single or not isinstance(value, Iterable):
        raise _refusal("a list", value)
    return list(value)


def _type_of(name: str, value: Any) -> str:
    """The type of an attr that no op declares."""
    if name in _SHAPE_LISTS:
        return "list(shape)"
    if isinstance(value, list | tuple):
        types = {_type_of(name, _unwrapped(item)) for item in value} or {"int"}
        if len(types - {"int"} if "float" in types else types) == 1:
            return f"list({'float' if 'float' in types else types.pop()})"
    for kind, type in _TYPES_BY_KIND:
        if isinstance(value, kind):
            return type
    raise TypeError("the value does not tell its type; give an AttrValue")


def _refusal(expected: str, value: Any) -> TypeError:
    shown = excerpt(value) if isinstance(value, str | bytes | float | int) else type(value).__name__
    return TypeError(f"expected {expected}, not {shown}")


def _string(value: Any) -> bytes:
    if not isinstance(value, str | bytes):
        raise _refusal("str or bytes", value)
    return value.encode() if isinstance(value, str) else value


def _number(value: Any, kind: type, scalar: str, expected: str) -> Any:
    if not isinstance(value, kind) or isinstance(value, bool) or hasattr(value, "__proto_name__"):
        raise _refusal(expected, value)
    return SCALARS[scalar].read(value, Source.CONSTRUCTOR)


def _int(value: Any) -> Any:
    return _number(value, numbers.Integral, "int64", "an integer")


def _float(value: Any) -> Any:
    return _number(value, numbers.Real, "float", "a number")


def _bool(value: Any) -> Any:
    try:
        return SCALARS["bool"].read(value, Source.CONSTRUCTOR)
    except RuleError:
        raise _refusal("True or False", value) from None


def _dtype(value: Any) -> Any:
    if isinstance(value, int) and not isinstance(value, bool):
        return enum_descriptor(DataType).read(value, Source.CONSTRUCTOR)
    # Python's `float` is float32 to TensorFlow and float64 to NumPy, so only NumPy's classes count.
    if isinstance(value, type) and hasattr(value, "dtype"):
        import numpy

        value = numpy.dtype(value)
    name = value.name if hasattr(value, "itemsize") and hasattr(value, "name") else value
    if not isinstance(name, str):
        raise _refusal('a DataType, a NumPy dtype or a name such as "float32"', value)
    if name not in _DTYPE_NAMES:
        raise ValueError(f"no dtype is named {excerpt(name)}{did_you_mean(name, _DTYPE_NAMES)}")
    return DataType(_DTYPE_NAMES[name])


def _shape(value: Any) -> TensorShapeProto:
    if isinstance(value, TensorShapeProto):
        return value
    if value is None:
        return TensorShapeProto(unknown_rank=True)
    sizes = [-1 if size is None else _int(size) for size in _items(value)]
    return TensorShapeProto(dim=[TensorShapeProtoDim(size=size) for size in sizes])


def _tensor(value: Any) -> TensorProto:
    if isinstance(value, TensorProto):
        return value
    if not hasattr(value, "dtype"):
        raise _refusal("a TensorProto or a NumPy array, which state their dtype", value)
    return from_numpy(value)


def _func(value: Any) -> NameAttrList:
    if isinstance(value, FunctionDef) and value.signature:
        value = value.signature.name
    if not isinstance(value, NameAttrList | str):
        raise _refusal("a function's name, a FunctionDef or a NameAttrList", value)
    return NameAttrList(name=value) if isinstance(value, str) else value


_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "s": _string,
    "i": _int,
    "f": _float,
    "b": _bool,
    "type": _dtype,
    "shape": _shape,
    "tensor": _tensor,
    "func": _func,
}
# A bool and a DataType are integers too, so they come first.
_TYPES_BY_KIND: list[tuple[Any, str]] = [
    (bool, "bool"),
    (DataType, "type"),
    (numbers.Integral, "int"),
    (numbers.Real, "float"),
    (str | bytes, "string"),
    (TensorShapeProto, "shape"),
    (TensorProto, "tensor"),
    (NameAttrList, "func"),
]
