"""The index and the shards, with or without a graph."""

import shutil
import struct
from random import Random

import cramjam
import pytest

import tfmodels
from tests.savedmodel.building import (
    FIXTURES,
    INDEX,
    SHARD,
    edit,
    edit_index,
    flip,
    found,
    table,
    write_checkpoint,
)
from tfmodels.codec import encode_varint
from tfmodels.savedmodel.checkpoint.table import table_rows

LFS = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
STEP = b"step/.ATTRIBUTES/VARIABLE_VALUE"
DATA = "ckpt-2.data-00000-of-00001"


@pytest.mark.parametrize("path", ["", "ckpt-2", "ckpt-2.index"])
def test_a_bare_checkpoint_is_judged_and_says_what_it_lacks(copy, path):
    folder = copy("training")
    report = tfmodels.validate_file(folder / path)
    assert (report.valid, report.findings, report.format) == (True, [], "checkpoint")
    assert len(report.unchecked) == 1
    flip(folder / DATA, 3)
    assert found(folder / path) == [("error", "checksum-mismatch", DATA)]


@pytest.mark.parametrize("prefix", ["training/ckpt-2", "mixed_state/variables/variables"])
def test_a_bit_flipped_anywhere_in_a_shard_is_found(copy, tmp_path, prefix):
    """These hold variants, strings and numbers."""
    copy(prefix.split("/")[0])
    shard = tmp_path / f"{prefix}.data-00000-of-00001"
    for place in range(0, shard.stat().st_size, 7):
        flip(shard, place)
        assert found(tmp_path / prefix) == [("error", "checksum-mismatch", shard.name)]
        flip(shard, place)


def test_a_cut_index_is_an_error_at_every_length(copy):
    index = copy("training") / "ckpt-2.index"
    whole = index.read_bytes()
    for size in range(0, len(whole), 7):
        index.write_bytes(whole[:size])
        assert found(index) == [("error", "damaged", index.name)]


def test_no_index_raises_even_with_right_checksums(copy):
    index = copy("sharded") / INDEX
    whole, random, verdicts = index.read_bytes(), Random(0), set()

    def scramble(header, entries):
        key = random.choice(sorted(entries))
        entry, number = entries[key], random.choice([-1, 0, 1, 7, 21, 2**31 - 1])
        places = [(entry, name) for name in ("dtype", "shard_id", "offset", "size")]
        places += [(dim, "size") for dim in entry.shape.dim]
        places += [
            (dim, n) for part in entry.slices for dim in part.extent for n in ("start", "length")
        ]
        setattr(*random.choice([*places, (header, "num_shards")]), number)

    for _ in range(150):
        index.write_bytes(whole)
        edit_index(index, scramble)
        verdicts.add(tfmodels.validate_file(index).valid)
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        (lambda header, entries: setattr(entries[STEP], "size", 4), "damaged"),
        (lambda header, entries: setattr(entries[STEP], "shard_id", 1), "damaged"),
        (lambda header, entries: setattr(entries[STEP], "offset", -8), "damaged"),
        (lambda header, entries: setattr(entries[STEP], "dtype", 99), "damaged"),
        (lambda header, entries: entries.update({b"twin": entries[STEP]}), "damaged"),
        (lambda header, entries: setattr(header.version, "min_consumer", 2), "checkpoint-version"),
    ],
)
def test_an_entry_must_make_sense(copy, change, rule):
    index = copy("training") / "ckpt-2.index"
    edit_index(index, change)
    assert [each[:2] for each in found(index)] == [("error", rule)]


@pytest.mark.parametrize(
    ("content", "rule"),
    [
        (table([(b"x", b"")]), "damaged"),
        (table([(b"", b"\xff")]), "damaged"),
        (table([(b"", b""), (b"b", b""), (b"a", b"")]), "damaged"),
        (table([(b"", b"")], compression=1), "damaged"),
        (table([(b"", b"")], compression=2), "damaged"),
        (table([(b"", b"")], 1, lambda block: encode_varint(2**32 - 1) + block), "damaged"),
        (LFS, "wrong-format"),
    ],
    ids=[
        "no header",
        "bad header",
        "out of order",
        "no Snappy",
        "other compression",
        "claims 4 GiB",
        "pointer",
    ],
)
def test_a_table_must_be_an_index(copy, content, rule):
    index = copy("training") / "ckpt-2.index"
    index.write_bytes(content)
    assert found(index) == [("error", rule, index.name)]


@pytest.mark.parametrize(
    ("change", "severity", "rule"),
    [
        (lambda data: data[:-1], "error", "damaged"),
        (lambda data: b"", "error", "damaged"),
        (lambda data: LFS, "error", "wrong-format"),
        (lambda data: data + b"x", "warning", "shard-size"),
    ],
)
def test_one_cause_in_a_shard_is_one_finding(copy, change, severity, rule):
    folder = copy("mixed_state")
    edit(folder / SHARD, change)
    assert found(folder) == [(severity, rule, SHARD)]


def test_the_missing_one_of_several_shards_is_named(copy):
    folder, shard = copy("sharded"), "variables/variables.data-00001-of-00003"
    (folder / shard).unlink()
    assert found(folder) == [("error", "missing-file", shard)]


def test_a_training_folder_needs_its_latest_checkpoint(copy):
    folder = copy("training")
    (folder / "ckpt-2.index").unlink()
    assert found(folder) == [("error", "missing-file", "ckpt-2.index")]


def test_the_state_file_cannot_lead_elsewhere(copy):
    folder = copy("training")
    (folder / "checkpoint").write_text(
        f'model_checkpoint_path: "{FIXTURES.as_posix()}/training/ckpt-1"'
    )
    assert found(folder) == [("warning", "outside-folder", "checkpoint")]
    (folder / "ckpt-1.index").unlink()
    assert ("error", "missing-file", "ckpt-1.index") in found(folder)
    with pytest.raises(tfmodels.DecodeError):
        tfmodels.read_variables(folder)


def test_a_compressed_index_is_read(copy):
    index = copy("training") / "ckpt-2.index"
    expected = tfmodels.list_variables(index)
    with index.open("rb") as stream:
        rows = [(row.key, row.value) for row in table_rows(stream, index.name)]
    index.write_bytes(table(rows, 1, cramjam.snappy.compress_raw))
    assert found(index) == []
    assert tfmodels.list_variables(index) == expected


def test_an_index_unpacks_to_a_bounded_size(copy):
    index = copy("training") / "ckpt-2.index"
    index.write_bytes(table([], 1, lambda _: encode_varint(2**28 + 1) + bytes(2**24)))
    assert found(index) == [("error", "too-large", index.name)]


def test_a_folder_without_its_state_file(copy):
    folder = copy("training")
    (folder / "checkpoint").rename(folder / "checkpoint.txt")
    assert found(folder) == [("warning", "missing-file", "checkpoint")]
    assert "rename checkpoint.txt" in tfmodels.validate_file(folder).findings[0].message
    assert found(folder / "ckpt-2") == found(FIXTURES / "lookup/variables") == []


@pytest.mark.parametrize(
    ("name", "words"),
    [(DATA, "a shard of a checkpoint"), ("ckpt-2.index", "prefix, 'ckpt-2'"), ("old", "one-file")],
)
def test_a_file_that_is_named_as_a_prefix(copy, name, words):
    folder = copy("training")
    (folder / "old").write_bytes(table([(b"", b"\n\0")]))
    (folder / "checkpoint").write_text(f'model_checkpoint_path: "{name}"')
    (finding,) = tfmodels.validate_file(folder).findings
    assert words in finding.message
    if not name.endswith(".index"):
        assert words in tfmodels.validate_file(folder / name).findings[0].message
        with pytest.raises(tfmodels.DecodeError, match=words):
            tfmodels.list_variables(folder / name)


class TestMetaFile:
    @pytest.fixture
    def prefix(self, copy):
        folder = copy("version_1")
        meta_graph = tfmodels.load(folder).meta_graphs[0]
        (folder / "variables/variables.meta").write_bytes(bytes(meta_graph))
        return folder / "variables/variables"

    def test_one_that_fits(self, prefix):
        report = tfmodels.validate_file(prefix)
        assert report.findings == []
        assert "only the saver" in report.unchecked[0]

    def test_a_renamed_variable(self, prefix):
        index = prefix.with_suffix(".index")
        edit_index(index, lambda _, entries: entries.update({b"weight": entries.pop(b"weights")}))
        (finding,) = tfmodels.validate_file(prefix).findings
        assert (finding.severity, finding.rule) == ("error", "missing-variable")
        assert "did you mean 'weight'" in finding.message

    def test_the_variables_load_without_it(self, prefix):
        edit(prefix.with_suffix(".meta"), lambda data: data[:-1])
        assert [(each[0], each[2]) for each in found(prefix)] == [("warning", "variables.meta")]


def test_another_kind_of_index_file_is_read_as_any_file(tmp_path):
    shutil.copy(FIXTURES / "lookup/fingerprint.pb", tmp_path / "fingerprint.index")
    assert tfmodels.validate_file(tmp_path / "fingerprint.index").format == "binary"


def test_progress_counts_up_to_the_whole(tmp_path):
    size, calls = 3 << 20, []
    prefix = write_checkpoint(tmp_path / "big", bytes(size), "DT_UINT8", [size])
    assert found(prefix, progress=lambda *call: calls.append(call)) == []
    assert calls == sorted(calls)
    assert calls[0][0] < size
    assert calls[-1] == (size, size)


def test_variables_are_listed_whole():
    listed = {
        each.name: each for each in tfmodels.list_variables(FIXTURES / "version_1_partitioned")
    }
    assert listed["weights"].model_dump() == {
        "name": "weights",
        "dtype": "DT_FLOAT",
        "shape": [6, 2],
        "size": 48,
    }


class TestReadVariables:
    @pytest.fixture(autouse=True)
    def numpy(self):
        return pytest.importorskip("numpy")

    def test_values(self):
        variables = tfmodels.read_variables(FIXTURES / "mixed_state")
        value = "{}/.ATTRIBUTES/VARIABLE_VALUE".format
        assert variables[value("labels")].tolist() == [[b"", "é".encode()], [b"a" * 200, b"b"]]
        assert variables[value("parts/empty")].shape == (0, 2)
        assert variables[value("parts/steps/0")].tolist() == 7
        assert sorted(variables["counts/.ATTRIBUTES/table-values"]) == list(range(6))

    def test_parts_are_joined(self, numpy):
        kernel = tfmodels.read_variables(FIXTURES / "sharded")["kernel/.ATTRIBUTES/VARIABLE_VALUE"]
        assert kernel.shape == (40, 3)
        stored = b"".join(path.read_bytes() for path in sorted(FIXTURES.glob("sharded/*/*.data-*")))
        assert kernel.tobytes() in stored

    def test_a_training_folder_stands_for_its_latest(self):
        assert tfmodels.read_variables(FIXTURES / "training")[STEP.decode()] == 20
        assert tfmodels.read_variables(FIXTURES / "training/ckpt-1")[STEP.decode()] == 10

    def test_nothing_is_read_until_it_is_asked_for(self, copy):
        folder = copy("training")
        (folder / DATA).unlink()
        variables = tfmodels.read_variables(folder)
        assert STEP.decode() in variables
        assert variables.get("other") is None
        with pytest.raises(tfmodels.DecodeError, match=DATA):
            variables[STEP.decode()]

    def test_damage_and_variants_raise(self, copy):
        folder = copy("version_1")
        flip(folder / SHARD, 0)
        with pytest.raises(tfmodels.DecodeError, match="checksum-mismatch"):
            tfmodels.read_variables(folder)["weights"]
        with pytest.raises(TypeError, match="DT_VARIANT"):
            dict(tfmodels.read_variables(FIXTURES / "training"))
        with pytest.raises(FileNotFoundError):
            tfmodels.read_variables(folder / "assets")

    def test_a_claimed_size_allocates_nothing(self, tmp_path):
        prefix = write_checkpoint(tmp_path / "c", bytes(1), "DT_UINT8", [2**60])
        edit_index(tmp_path / "c.index", lambda _, entries: setattr(entries[b"x"], "size", 2**60))
        with pytest.raises(tfmodels.DecodeError, match="cut short"):
            tfmodels.read_variables(prefix)["x"]

    def test_big_endian(self, tmp_path):
        data = struct.pack(">4f", 1, 2, 3, 4)
        prefix = write_checkpoint(tmp_path / "c", data, "DT_COMPLEX64", [2], "BIG")
        assert tfmodels.read_variables(prefix)["x"].tolist() == [1 + 2j, 3 + 4j]
