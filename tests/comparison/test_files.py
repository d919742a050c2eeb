"""`diff` on files and folders."""

import sys

import pytest

import tfmodels
from tests.reference_data import SHARED, needs_shared
from tests.savedmodel.building import EXPORT, FIXTURES, SHARD, copy_of, flip, write_checkpoint
from tfmodels import KernelDef

KERNEL = "/variables/kernel~1.ATTRIBUTES~1VARIABLE_VALUE"


def changes(old, new, **options):
    return [(each.kind, each.path) for each in tfmodels.diff(old, new, **options)]


@pytest.mark.parametrize("folder", sorted(FIXTURES.iterdir()), ids=lambda path: path.name)
def test_a_folder_equals_its_copy(folder, tmp_path):
    assert changes(folder, copy_of(folder.name, tmp_path)) == []


@pytest.mark.parametrize("has_numpy", [True, False])
def test_retraining_changes_variables_and_counters_only(has_numpy, monkeypatch):
    if not has_numpy:
        monkeypatch.setitem(sys.modules, "numpy", None)
    assert changes(EXPORT / "1", EXPORT / "2") == [
        ("changed", KERNEL),
        ("changed", "/metaGraphs/serve/graphDef/library"),
    ]


def test_what_breaks_comes_first_and_versions_stand_for_their_latest():
    first, second, *_ = tfmodels.diff(EXPORT / "1", EXPORT)
    assert (first.breaking, first.summary) == (True, "[-1, 4] -> [-1, 5]")
    assert (second.breaking, second.path) == (False, KERNEL)


@needs_shared
@pytest.mark.parametrize(
    ("old", "new", "is_breaking"),
    [
        ("dense", "dense_retrained", False),
        ("dense", "dense_more_outputs", False),
        ("dense_more_outputs", "dense", True),
        ("dense", "dense_renamed_input", True),
        ("dense", "dense_wider_input", True),
    ],
)
def test_public_exports(old, new, is_breaking):
    found = tfmodels.diff(SHARED / "loading/models" / old, SHARED / "loading/models" / new)
    assert found[0].breaking == is_breaking


def test_variables_that_are_partitioned_otherwise_are_compared_whole():
    pair = (
        FIXTURES / name / "variables/variables" for name in ("version_1", "version_1_partitioned")
    )
    old, new = pair
    values = [tfmodels.read_variables(each)["weights"] for each in (old, new)]
    (found,) = tfmodels.diff(old, new)
    assert f"{(values[0] != values[1]).sum()} of 12 values" in found.summary


def test_a_large_variable_is_compared_piece_by_piece(tmp_path):
    size = (2 << 20) + 5
    old = write_checkpoint(tmp_path / "a", bytes(size), "DT_UINT8", [size])
    new = write_checkpoint(tmp_path / "b", b"\1" + bytes(size - 2) + b"\7", "DT_UINT8", [size])
    (found,) = tfmodels.diff(old, new)
    assert found.summary.endswith("2 of 2,097,157 values changed, by at most 7")


def test_checkpoints_with_variants():
    found = changes(FIXTURES / "training/ckpt-1", FIXTURES / "training")
    assert found == [
        ("changed", f"/variables/{name}~1.ATTRIBUTES~1VARIABLE_VALUE")
        for name in ("save_counter", "step")
    ]


def test_assets(tmp_path):
    assets = (new := copy_of("lookup", tmp_path)) / "assets"
    (assets / "notes.txt").rename(assets / "readme.txt")
    flip(assets / "words.txt", 0)
    assert changes(FIXTURES / "lookup", new) == [
        ("removed", "/assets/notes.txt"),
        ("added", "/assets/readme.txt"),
        ("changed", "/assets/words.txt"),
    ]


def test_damage_is_not_taken_for_sameness(tmp_path):
    flip((new := copy_of("1", tmp_path)) / SHARD, 0)
    with pytest.raises(tfmodels.DecodeError) as caught:
        tfmodels.diff(EXPORT / "1", new)
    assert caught.value.findings[0].file == str(new / SHARD)


def test_a_file_that_hides_its_type_takes_the_others(tmp_path):
    (tmp_path / "a").write_text("priority: 1")
    assert changes(tmp_path / "a", KernelDef(priority=2)) == [("changed", "/priority")]
    with pytest.raises(tfmodels.DecodeError):
        tfmodels.diff(tmp_path / "a", tmp_path / "a")


def test_records_are_compared_in_order(tmp_path):
    tfmodels.write_records(tmp_path / "a.tfrecord", [KernelDef(op="A"), KernelDef(op="B")])
    tfmodels.write_records(tmp_path / "b.jsonl", [KernelDef(op="C")])
    assert changes(tmp_path / "a.tfrecord", tmp_path / "b.jsonl", type=KernelDef) == [
        ("changed", "/0/op"),
        ("removed", "/1"),
    ]


def test_a_checkpoint_is_compared_only_with_another():
    with pytest.raises(ValueError, match="variables/variables"):
        tfmodels.diff(FIXTURES / "training", EXPORT / "1")
    with pytest.raises(FileNotFoundError):
        tfmodels.diff(FIXTURES / "training", EXPORT / "absent")
