"""Files that people take for protobufs, and what to tell them."""

import re

_NO_PROTOBUF = "not a protobuf"
_OPENING = rb"(?:\xef\xbb\xbf)?\s*"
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
    (rb"\x1f\x8b", "this is a gzip file that holds no TFRecord; unpack it first"),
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
    head = data[:1024]
    return next((what for start, what in _SIGNATURES if re.match(start, head, re.DOTALL)), None)
