"""Files that people take for protobufs, and what to tell them."""

import codecs
import contextlib
import functools
import re

from tfmodels.codec import WireError, read_varint

_NO_PROTOBUF = "not a protobuf"
_OPENING = rb"(?:\xef\xbb\xbf)?\s*+"
_TABLE_MAGIC = bytes.fromhex("57fb808b247547db")
_ONNX = (
    "this is an ONNX model, which is a protobuf but none of TensorFlow's; "
    "give its types with --proto-module onnx.onnx_ml_pb2, or with --proto"
)
_ONNX_FIELDS = 8
_REPLACEMENT = "\N{REPLACEMENT CHARACTER}".encode()
_SIGNATURES = (
    (
        _OPENING + rb"version https://git-lfs",
        "this is a Git LFS pointer, not the file itself; run `git lfs pull`",
    ),
    (rb"PK\x03\x04", f"this is a zip archive, such as a .keras or PyTorch file, {_NO_PROTOBUF}"),
    (rb"\x89HDF\r\n", f"this is an HDF5 file, such as a Keras .h5 model, {_NO_PROTOBUF}"),
    (rb"....TFL3", f"this is a TFLite model, which is a FlatBuffer and {_NO_PROTOBUF}"),
    (
        _OPENING + rb"(?i:<!doctype html|<html|<head|<body|<!--)",
        "this is an HTML page; download the raw file rather than the page that shows it",
    ),
    (rb"\x1f\x8b", "this is a gzip file that is damaged, or was compressed twice"),
    (rb"BZh[1-9]1AY", "this is compressed with bzip2; unpack it first"),
    (rb"\xfd7zXZ", "this is compressed with xz; unpack it first"),
    (rb"\x28\xb5\x2f\xfd", "this is compressed with zstd; unpack it first"),
    (
        rb".{257}ustar",
        "this is a tar archive; only a model's is read, and not from a pipe or in a data set",
    ),
    (
        rb"\x08[\x03-\x0f]\x12.(?:pytorch|onnx|[a-z]+2onnx)",
        _ONNX,
    ),
    (rb"\x80[\x02\x03][a-z}\](]|\x80[\x04\x05]\x95", f"this is a Python pickle, {_NO_PROTOBUF}"),
    (rb'.{4}\0{4}\{"', f"this is a safetensors file, {_NO_PROTOBUF}"),
    (rb"\x89PNG", f"this is a PNG image, {_NO_PROTOBUF}"),
    (rb"\xff\xd8\xff", f"this is a JPEG image, {_NO_PROTOBUF}"),
    (_OPENING + rb"```", "this is a Markdown code block; remove the lines with ``` around it"),
    (rb"\x93NUMPY", f"this is a NumPy array, {_NO_PROTOBUF}"),
    (
        rb"\xff\xfe|\xfe\xff|(?:[\t\n\r -~]\x00){8}|(?:\x00[\t\n\r -~]){8}",
        "this is UTF-16 text, as PowerShell's `>` writes; save the file as UTF-8",
    ),
    (
        _OPENING + rb"\[\s*[a-z_]+\s*[:{]",
        "this is a printed Python list of messages; keep one, without the brackets and commas",
    ),
)


def foreign_file(data: bytes) -> str | None:
    """What the data is, if it is plainly something else."""
    if data.endswith(_TABLE_MAGIC):
        # An index's first row starts with a varint field, and the old format's with a message.
        if re.match(rb"\0\0[\x80-\xff]{0,4}[\0-\x7f]\n", data):
            return (
                "this is a checkpoint in the old one-file format of TensorFlow 0.11 and before; "
                "TensorFlow still restores it, but tfmodels cannot read it"
            )
        return (
            "this is a checkpoint's .index file, which is a sorted table; validate it by its path"
        )
    if _is_snappy(data):
        return "this is compressed with Snappy, which is not read; use GZIP, ZLIB or no compression"
    found = _any_signature().match(data, 0, 1024)
    if found and found.lastindex:
        return _SIGNATURES[found.lastindex - 1][1]
    if _was_saved_as_text(data):
        return (
            "this binary file was once read or saved as text, which turned its high bytes into "
            "EF BF BD; that cannot be undone, so copy the original again as bytes"
        )
    return _ONNX if _is_onnx(data) else None


def _was_saved_as_text(data: bytes) -> bool:
    if (first := data.find(_REPLACEMENT)) < 0:
        return False
    sample = data[: first + 4096]
    try:
        codecs.getincrementaldecoder("utf-8")().decode(sample)  # The sample may cut a character.
    except UnicodeDecodeError:
        return False
    return re.search(rb"[\0-\x08\x0e-\x1f]", sample) is not None


def _is_onnx(data: bytes) -> bool:
    """Whoever wrote it, a model has its version in field 1, a graph in 7 and op sets in 8."""
    if not re.match(rb"\x08[\x03-\x1f]", data):
        return False
    position, has_graph = 0, False
    with contextlib.suppress(WireError):
        for _ in range(_ONNX_FIELDS):
            tag, position = read_varint(data, position, len(data))
            value, position = read_varint(data, position, len(data))
            if tag == 8 << 3 | 2:
                op_set = data[position : position + min(value, 64)]
                return has_graph and bool(re.fullmatch(rb"(?s)(\n.[\w.]*)?\x10.", op_set))
            has_graph |= tag == 7 << 3 | 2
            position += min(value, len(data)) if tag & 7 == 2 else 0
    return False


@functools.cache
def _any_signature() -> re.Pattern[bytes]:
    """One group for each signature, so they must have no capturing groups of their own."""
    return re.compile(b"|".join(b"(%s)" % start for start, _ in _SIGNATURES), re.DOTALL)


def _is_snappy(data: bytes) -> bool:
    """Snappy's own framing, or TensorFlow's, where each block follows its big-endian size."""
    if data.startswith(b"\xff\x06\0\0sNaPpY"):
        return True
    # A block has its unpacked size as a varint, and then a literal, whose tag ends in two zeros.
    block = re.match(rb"\0...[\x80-\xff]{0,3}[\x01-\x7f](.)", data, re.DOTALL)
    if block is None or block[1][0] & 3:
        return False
    size, unpacked_size = int.from_bytes(data[:4]), read_varint(data, 4, len(data))[0]
    is_there = 4 + size <= len(data) or len(data) >= 1 << 16
    # Snappy shrinks data at most 22-fold, and grows it by little.
    return is_there and unpacked_size // 22 <= size <= 32 + unpacked_size * 7 // 6
