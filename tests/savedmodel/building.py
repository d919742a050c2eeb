"""Copies of the fixtures, and checkpoints that TensorFlow would not write."""

import shutil
import struct
from pathlib import Path

import tfmodels
from tfmodels.codec import encode_varint
from tfmodels.formats.checksums import masked_checksum
from tfmodels.proto.tensorflow import BundleEntryProto, BundleHeaderProto
from tfmodels.savedmodel.checkpoint.table import table_rows

FIXTURES = Path(__file__).parent / "fixtures"
EXPORT = Path(__file__).parents[2] / "examples/export"
INDEX = "variables/variables.index"
SHARD = "variables/variables.data-00000-of-00001"


def copy_of(name, parent):
    """A fixture, or by its number a version of the example."""
    source = EXPORT / name if name.isdigit() else FIXTURES / name
    return Path(shutil.copytree(source, parent / name))


def found(path, **options):
    findings = tfmodels.validate_file(path, **options).findings
    return [(each.severity, each.rule, each.file) for each in findings]


def edit(path, change):
    path.write_bytes(change(path.read_bytes()))


def flip(path, place):
    edit(path, lambda data: data[:place] + bytes([data[place] ^ 1]) + data[place:][1:])


def edit_model(folder, change):
    model = tfmodels.load(folder)
    change(model.meta_graphs[0])
    tfmodels.dump(model, folder / "saved_model.pb")


def _block(rows):
    sized = (
        b"\0" + encode_varint(len(key)) + encode_varint(len(value)) + key + value
        for key, value in rows
    )
    return b"".join(sized) + struct.pack("<II", 0, 1)


def table(rows, compression=0, pack=bytes):
    content = b""

    def add(block):
        nonlocal content
        block = bytes(pack(block))
        handle = encode_varint(len(content)) + encode_varint(len(block))
        checked = block + bytes([compression])
        content += checked + struct.pack("<I", masked_checksum(checked))
        return handle

    data = add(_block(rows))
    handles = add(_block([])) + add(_block([(b"\xff", data)]))
    return content + handles.ljust(40, b"\0") + bytes.fromhex("57fb808b247547db")


def edit_index(path, change):
    """`change` gets the header and the entries by key. The checksums are made to fit again."""
    with path.open("rb") as stream:
        rows = {row.key: row.value for row in table_rows(stream, path.name)}
    header = BundleHeaderProto.parse(rows.pop(b""))
    entries = {key: BundleEntryProto.parse(value) for key, value in rows.items()}
    change(header, entries)
    rows = [(key, bytes(entry)) for key, entry in sorted(entries.items())]
    path.write_bytes(table([(b"", bytes(header)), *rows]))


def write_checkpoint(prefix, data, dtype, shape, endianness="LITTLE"):
    """One tensor of numbers, named `x`."""
    header = BundleHeaderProto(num_shards=1, endianness=endianness, version={"producer": 1})
    entry = BundleEntryProto(
        dtype=dtype,
        shape={"dim": [{"size": size} for size in shape]},
        size=len(data),
        crc32c=masked_checksum(data),
    )
    Path(f"{prefix}.index").write_bytes(table([(b"", bytes(header)), (b"x", bytes(entry))]))
    Path(f"{prefix}.data-00000-of-00001").write_bytes(data)
    return prefix
