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
