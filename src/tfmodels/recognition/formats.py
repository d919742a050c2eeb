"""The format of an input from its content, and that of an output from its name."""

import re
from pathlib import PurePath

from tfmodels.formats.records import Compression, compression_of, starts_with_record

HEAD_SIZE = 1 << 16
_has_control_bytes = re.compile(rb"[\x00-\x08\x0e-\x1f\x7f]").search
_OPENING = rb"(?:\xef\xbb\xbf)?\s*+"
# Comments are not JSON, but the JSON reader is the one to say so.
_COMMENTS = rb"(?:(?:(?://|#)[^\n]*+|/\*.*?\*/)\s*+)*+"
_opens_as_json = re.compile(
    _OPENING + _COMMENTS + rb'(?:[{"]|\[\s*[-{\[\]"0-9]|(?:null|true|false|-?[0-9.eE+-]+)\s*\Z)',
    re.DOTALL,
).match
# In one JSON document, nothing like this can follow the end of a line.
_opens_as_json_lines = re.compile(_OPENING + rb"\{[^\n]*+(?<=[}\r \t])\s*+\{").match

_SUFFIXES = {
    "binary": (".bin", ".binpb", ".meta", ".pb"),
    "json": (".json",),
    "text": (".config", ".pbtxt", ".prototxt", ".textpb", ".textproto", ".txt", ".txtpb"),
    "tfrecord": (".record", ".tfrec", ".tfrecord", ".tfrecords", ".gz", ".zlib", ".zz"),
    "jsonl": (".jsonl", ".ndjson"),
}
_SHARD = re.compile(r"-[0-9]+-of-[0-9]+\Z")
_COMPRESSIONS: dict[str, Compression] = {".gz": "gzip", ".zlib": "zlib", ".zz": "zlib"}


def message_format(data: bytes) -> str:
    """The likeliest format of one message. A short binary one can look like text."""
    if not data or _has_control_bytes(data, 0, 4096):
        return "binary"
    return "json" if _opens_as_json(data) else "text"


def record_format(head: bytes, name: str) -> str | None:
    """The format of a record file, or None for one message."""
    if starts_with_record(head) or compression_of(head):
        return "tfrecord"
    if (match := _opens_as_json_lines(head)) and re.search(rb"\}\s*\{\Z", match[0][-256:]):
        return "jsonl"
    by_name = format_of_name(name) if name else None
    # A file that is empty, or damaged at its very start, has only its name to go by.
    if by_name == "tfrecord" and not (head[5:8] if len(head) >= 8 else head[2:]).strip(b"\0"):
        return by_name
    if by_name == "jsonl" and re.match(_OPENING + rb"(?:\Z|\{[^\n]*[^\s{])", head):
        return by_name
    return None


def may_be_json_lines(head: bytes) -> bool:
    """Whether the head is part of a first line, so that more is needed to tell."""
    return re.match(_OPENING + rb"\{[^\n]*+\s*+\Z", head) is not None


def format_of_name(name: str) -> str | None:
    path = PurePath(_SHARD.sub("", name.lower()))
    if path.suffix in _COMPRESSIONS and format_of_name(path.stem) not in (None, "tfrecord"):
        return None
    otherwise = "tfrecord" if "tfevents" in path.name else None
    return next((format for format, known in _SUFFIXES.items() if path.suffix in known), otherwise)


def format_of_packed_name(name: str) -> str | None:
    """`x.jsonl.gz` is JSON Lines, and `x.gz` a TFRecord file."""
    inner = format_of_name(PurePath(name).stem) if compression_of_name(name) else None
    return inner or format_of_name(name)


def compression_of_name(name: str) -> Compression | None:
    return _COMPRESSIONS.get(PurePath(name.lower()).suffix)
