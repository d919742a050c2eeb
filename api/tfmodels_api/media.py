"""Formats and their media types."""

import re
from typing import Literal, TypeAlias

Format: TypeAlias = Literal["binary", "json", "text", "tfrecord", "jsonl"]

# The first of each format is the one that we answer with.
FORMAT_BY_MEDIA_TYPE: dict[str, Format] = {
    "application/json": "json",
    "application/x-protobuf": "binary",
    "application/protobuf": "binary",
    "text/plain": "text",
    "application/x-tfrecord": "tfrecord",
    "application/jsonl": "jsonl",
    "application/x-ndjson": "jsonl",
}
_MEDIA_TYPE_BY_FORMAT = {format: name for name, format in reversed(FORMAT_BY_MEDIA_TYPE.items())}
_QUALITY = re.compile(r";\s*q=([01](?:\.[0-9]*)?)")


def _bare(media_type: str) -> str:
    return media_type.partition(";")[0].strip().lower()


def input_format(content_type: str) -> Format | None:
    """None leaves it to the content. Browsers call any string text/plain, so that says nothing."""
    format = FORMAT_BY_MEDIA_TYPE.get(_bare(content_type))
    return None if format == "text" else format


def output_media_type(to: Format | None, accept: str) -> str:
    """`to` decides the format, else `Accept`, else it is JSON."""
    best, best_quality = _MEDIA_TYPE_BY_FORMAT[to or "json"], 0.0
    for entry in accept.lower().split(","):
        name = _bare(entry).replace("text/*", "text/plain")
        quality = float(match[1]) if (match := _QUALITY.search(entry)) else 1.0
        format = FORMAT_BY_MEDIA_TYPE.get(name)
        if format and to in (None, format) and quality > best_quality:
            best, best_quality = name, quality
    return best
