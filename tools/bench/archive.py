"""Peak memory, time and passes of `validate` on a model of 1 GB as a tar.gz and as a zip.

Fails at 200 MB, or past two passes. Needs Linux or macOS, and 3 GB of free space.
"""

import io
import random
import shutil
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import google_crc32c

import tfmodels
from tests.savedmodel.building import EXPORT, INDEX, SHARD, edit_index
from tfmodels.formats.checksums import masked
from tfmodels.proto.tensorflow import BundleEntryProto, TensorShapeProto, TensorShapeProtoDim
from tools.bench.large_file import measure

_MEMORY_LIMIT_MB, _MOST_PASSES = 200, 2
_VARIABLES, _VARIABLE_BYTES = 1050, 1 << 20


class _Counted(io.FileIO):
    bytes_read = 0

    def readinto(self, buffer: Any) -> int:
        size = super().readinto(buffer) or 0
        self.bytes_read += size
        return size


def write_model(folder: Path) -> None:
    """The example model, with more variables. They are random, since weights hardly compress."""
    shutil.copytree(EXPORT / "1", folder, ignore=shutil.ignore_patterns("fingerprint.pb"))
    rng, added = random.Random(0), {}
    with (folder / SHARD).open("ab") as shard:
        for number in range(_VARIABLES):
            data = rng.randbytes(_VARIABLE_BYTES)
            added[b"extra/%d" % number] = BundleEntryProto(
                dtype=tfmodels.DataType.DT_UINT8,
                shape=TensorShapeProto(dim=[TensorShapeProtoDim(size=len(data))]),
                offset=shard.tell(),
                size=len(data),
                crc32c=masked(google_crc32c.value(data)),
            )
            shard.write(data)
    edit_index(folder / INDEX, lambda _, old: old.update(added))  # type: ignore[no-untyped-call]


def main() -> None:
    is_within_limits = True
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_model(folder / "1")
        with tarfile.open(folder / "model.tar.gz", "w:gz", compresslevel=1) as tar:
            tar.add(folder / "1", "model/1")
        with zipfile.ZipFile(folder / "model.zip", "w", zipfile.ZIP_DEFLATED, True, 1) as zipped:
            for file in (folder / "1").rglob("*"):
                zipped.write(file, file.relative_to(folder))
        print("| Archive | Size | Peak memory | CPU time | Passes |\n|---|--:|--:|--:|--:|")
        for archive in sorted(folder.glob("model.*")):
            peak, _, seconds = measure(f"validate {archive.name}", name)
            with io.BufferedReader(counted := _Counted(archive)) as stream:
                tfmodels.validate(stream)
            size = archive.stat().st_size
            passes = round(counted.bytes_read / size, 2)
            figures = f"{size / 1e9:.1f} GB | {peak:.0f} MB | {seconds:.0f} s | {passes:.2f}"
            print(f"| `{archive.name}` | {figures} |", flush=True)
            is_within_limits &= peak < _MEMORY_LIMIT_MB and passes <= _MOST_PASSES
    if not is_within_limits:
        sys.exit(f"the limits are {_MEMORY_LIMIT_MB} MB and {_MOST_PASSES} passes")


if __name__ == "__main__":
    main()
