"""The content of a few records, in a form that people can read."""

import base64
import itertools
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from tfmodels.descriptors.messages import MAP, SINGULAR
from tfmodels.descriptors.scalars import SCALARS
from tfmodels.diagnostics.errors import DecodeError
from tfmodels.diagnostics.findings import Finding
from tfmodels.diagnostics.wording import count
from tfmodels.io.inputs import Input
from tfmodels.model import Enum, Message
from tfmodels.summaries.fields import enum_name, set_fields
from tfmodels.summaries.model import Summary
from tfmodels.summaries.preview_parts import FieldPreview, Preview

_FIELDS_SHOWN, _VALUES_SHOWN, _CHARACTERS_SHOWN, _BYTES_SHOWN = 200, 20, 200, 16
# For all pictures of one summary.
_PICTURE_BYTES = 8 << 20
_PICTURE_BY_START = {b"\x89PNG\r\n\x1a\n": "png", b"\xff\xd8\xff": "jpeg"}
# Control characters but for white space, and the mark of bytes that are no UTF-8.
_NOT_TEXT = re.compile("[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\x7f-\\x9f\\ufffd]")
_FEATURES = ("tensorflow.Features", "tensorflow.FeatureLists")

# A name, a kind and the values.
_Leaf = tuple[str, str, Sequence[Any]]


def summary_of_records(source: Input, wanted: range) -> Summary:
    """Reading stops after the last wanted record. A file of one message has the one record 0.

    Raises:
        DecodeError: If nothing can be read.
    """
    previewer, previews, findings, skipped = _Previewer(), [], list[Finding](), list[Finding]()
    for reading in source:
        number = source.record or 0
        if number in wanted and reading.message is not None:
            previews.append(previewer.of(reading.message, number))
        skipped = source.findings(reading)
        if number in wanted or source.record is None:
            findings, skipped = findings + skipped, []
        if number + 1 >= wanted.stop:
            break
    else:
        findings += skipped  # A fault at the file's end says why the wanted records are missing.
    if not previews and any(each.severity == "error" and each.record is None for each in findings):
        raise DecodeError(findings)
    return Summary(
        type=source.type_name,
        format=source.format,
        records=len(previews) if source.has_records else None,
        previews=previews,
        findings=findings[: source.limits.findings],
        truncated=len(findings) > source.limits.findings,
    )


class _Previewer:
    def __init__(self) -> None:
        self._room = _PICTURE_BYTES

    def of(self, message: Message, number: int) -> Preview:
        leaves = _leaves(message, "")
        fields = [self._field(*leaf) for leaf in itertools.islice(leaves, _FIELDS_SHOWN)]
        return Preview(record=number, fields=fields, truncated=next(leaves, None) is not None)

    def _field(self, name: str, kind: str, values: Sequence[Any]) -> FieldPreview:
        shown, pictures = values[:_VALUES_SHOWN], []
        for value in shown:
            if (format := _picture_format(value)) and len(value) <= self._room:
                self._room -= len(value)
                pictures.append(f"data:image/{format};base64,{base64.b64encode(value).decode()}")
        texts = [_text(value, kind) for value in shown]
        return FieldPreview(
            name=_text(name, "string"),
            kind=kind,
            count=len(values),
            values=texts,
            pictures=pictures,
        )


def _leaves(message: Message, path: str) -> Iterator[_Leaf]:
    """Each field that holds scalars, and each message that is empty."""
    type_name = message.__descriptor__.name
    fields = list(set_fields(message))
    if type_name == "tensorflow.Feature" and fields:
        yield path, fields[0][0].proto_name.removesuffix("_list"), fields[0][1].value
        return
    if path and not fields:
        yield path, type_name, []
    for field, value in fields:
        name = f"{path}.{field.proto_name}".removeprefix(".")
        members: Any
        if type_name in _FEATURES:
            # An Example's own features go by their bare names.
            outer = "" if path in ("features", "context", "feature_lists") else f"{path}."
            members = ((f"{outer}{key}", value[key]) for key in sorted(value))
        elif field.cardinality == MAP:
            members = ((f"{name}[{key}]", value[key]) for key in sorted(value))
        elif field.cardinality == SINGULAR:
            members = [(name, value)]
        elif field.scalar:
            yield name, field.declared.type, value
            continue
        else:
            name = path if type_name == "tensorflow.FeatureList" else name
            members = ((f"{name}[{index}]", item) for index, item in enumerate(value))
        for place, item in members:
            yield from (
                [(place, field.declared.type, [item])] if field.scalar else _leaves(item, place)
            )


def _picture_format(value: object) -> str | None:
    head = value[:8] if isinstance(value, bytes) else b""
    return next((name for start, name in _PICTURE_BY_START.items() if head.startswith(start)), None)


def _text(value: Any, kind: str) -> str:
    if isinstance(value, Enum):
        return enum_name(value)
    if isinstance(value, float):
        scalar: Any = SCALARS[kind]
        return repr(scalar.shortest(value) if math.isfinite(value) else value)
    if isinstance(value, int):
        return str(value).lower()
    # A proto2 string may hold bytes that are no UTF-8.
    data = value if isinstance(value, bytes) else value.encode(errors="surrogateescape")
    size = count(len(data), "byte")
    if format := _picture_format(data):
        return f"{format.upper()}, {size}"
    text = data[: 4 * _CHARACTERS_SHOWN + 4].decode(errors="replace")
    start = text[:_CHARACTERS_SHOWN]
    if _NOT_TEXT.search(start):
        return f"{size}: {data[:_BYTES_SHOWN].hex(' ')}" + " ..." * (len(data) > _BYTES_SHOWN)
    return text if text == start else f"{start}... ({size})"
