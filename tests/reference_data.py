"""The folder of public test files. Users have none, so tests that need it skip."""

import csv
import os
from pathlib import Path

import pytest

SHARED = Path(os.environ["TFMODELS_SHARED"]) if os.environ.get("TFMODELS_SHARED") else None
needs_shared = pytest.mark.skipif(SHARED is None, reason="TFMODELS_SHARED is not set")


def table(relative_path):
    """The rows of a .tsv file, or none without the folder."""
    if SHARED is None:
        return []
    with (SHARED / relative_path).open(newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


def corpus(relative_path):
    if SHARED is None:
        pytest.skip("TFMODELS_SHARED is not set")
    return SHARED / "corpus" / relative_path


MANIFEST = table("corpus/manifest.tsv")
# Google's parser takes these once it has the retired fields, which our oracle has.
_NEED_RETIRED_FIELDS = ("eager-1.15/", "autotuning-constructed/", "xla/cudnn_version")
READABLE = [
    row
    for row in MANIFEST
    if row["google_parser"].startswith("ok") or row["path"].startswith(_NEED_RETIRED_FIELDS)
]
OF_FIRST_TYPES = [
    row
    for row in READABLE
    if any(word in row["type"] for word in ("Kernel", "Device", "eager", "Autotuning", "nd4j"))
    if row["format"] != "tfrecord"
]
