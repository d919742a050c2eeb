"""A SavedModel's folder: its variables against its graph, its assets and its other files."""

import gzip
import os
import shutil

import pytest

import tfmodels
from tests.savedmodel.building import (
    EXPORT,
    FIXTURES,
    INDEX,
    SHARD,
    edit,
    edit_index,
    edit_model,
    flip,
    found,
)
from tests.savedmodel.faults import DANGLING, NUMBERS
from tfmodels import DataType

MODELS = [path for path in sorted(FIXTURES.iterdir()) if path.name != "training"]
KERNEL = b"kernel/.ATTRIBUTES/VARIABLE_VALUE"
STALE = ("warning", "invalid-fingerprint", "fingerprint.pb")


def borrow_variables(folder, lender):
    shutil.rmtree(folder / "variables")
    shutil.copytree(lender / "variables", folder / "variables")


@pytest.mark.parametrize("folder", [*MODELS, EXPORT], ids=lambda path: path.name)
def test_a_sound_folder_has_no_finding(folder):
    report = tfmodels.validate_file(folder, untrusted=True)
    assert (report.findings, report.unchecked) == ([], [])
    assert (report.type, report.format) == ("tensorflow.SavedModel", "binary")


def test_a_verdict_says_what_it_leaves_out(copy):
    folder = copy("1")
    (folder / SHARD).unlink()
    main = folder / "saved_model.pb"
    for report in (
        tfmodels.validate_file(main),
        tfmodels.validate(main.read_bytes()),
        tfmodels.validate_file(folder, checks=False),
    ):
        assert report.valid
        assert len(report.unchecked) == 1


def test_the_main_file_must_have_the_format_of_its_name(copy):
    folder = copy("1")
    tfmodels.dump(tfmodels.load(folder), folder / "saved_model.pbtxt")
    (folder / "saved_model.pb").unlink()
    assert found(folder) == []
    (folder / "saved_model.pbtxt").rename(folder / "saved_model.pb")
    assert not tfmodels.validate_file(folder).valid


def test_tensorflow_unpacks_no_main_file(copy):
    edit((folder := copy("1")) / "saved_model.pb", gzip.compress)
    assert found(folder) == [("error", "wrong-format", None)]


def test_a_main_file_or_a_version_that_is_a_broken_link(tmp_path):
    models = shutil.copytree(EXPORT, tmp_path / "models")
    (models / "1/saved_model.pb").unlink()
    for name in ("1/saved_model.pb", "7"):
        (models / name).symlink_to("gone")
    assert found(models) == [("error", "missing-file", f"{n}/saved_model.pb") for n in (1, 7)]


def test_an_untrusted_version_cannot_be_a_link_that_leaves(copy, tmp_path):
    (models := tmp_path / "models").mkdir()
    (models / "1").symlink_to(copy("1"))
    assert found(models) == []
    assert found(models, untrusted=True) == [("error", "outside-folder", "1")]


def test_a_users_own_version_of_the_type(copy, tmp_path):
    pytest.importorskip("grpc_tools")
    source = 'syntax = "proto3"; package tensorflow; message SavedModel { int64 version = 1; }'
    (tmp_path / "own.proto").write_text(source)
    registry = tfmodels.load_protos(tmp_path / "own.proto")
    flip((folder := copy("1")) / SHARD, 0)
    assert found(folder, registry=registry)[-1] == ("error", "checksum-mismatch", SHARD)


def test_the_latest_version_has_the_highest_number(tmp_path):
    for name in ("9", "10"):
        shutil.copytree(EXPORT / "1", tmp_path / name)
    assert tfmodels.latest_version(tmp_path) == tmp_path / "10"
    assert tfmodels.latest_version(tmp_path / "9") == tmp_path / "9"


def test_the_model_that_a_file_belongs_to():
    for name in ("saved_model.pb", SHARD, "assets/deep/saved_model.pb"):
        assert tfmodels.enclosing_model(EXPORT / "1" / name) == EXPORT / "1"
    for name in ("1/request.pb", "assets/logo.png"):
        assert tfmodels.enclosing_model(EXPORT / name) is None


def test_every_version_is_judged(tmp_path):
    models = shutil.copytree(EXPORT, tmp_path / "models")
    (models / "2" / SHARD).unlink()
    (models / "3/saved_model.pb").write_bytes(b"\xff")
    (models / "10").mkdir()
    (models / "notes").mkdir()
    assert found(models) == [
        ("error", "missing-file", f"2/{SHARD}"),
        ("error", "damaged", "3/saved_model.pb"),
        ("error", "missing-file", "10/saved_model.pb"),
    ]


def test_versions_are_those_that_serving_sees(tmp_path):
    for name in ("1", str(2**63), "v3"):
        shutil.copytree(EXPORT / "1", tmp_path / name)
    ignored = [("warning", "version-name", name) for name in (str(2**63), "v3")]
    assert (tfmodels.latest_version(tmp_path), found(tmp_path)) == (tmp_path / "1", ignored)
    (tmp_path / "2").touch()
    assert tfmodels.latest_version(tmp_path) == tmp_path / "2"
    assert found(tmp_path) == [("error", "version-name", "2"), *ignored]
    with pytest.raises(NotADirectoryError, match="takes this file for a version"):
        tfmodels.list_variables(tmp_path)


def test_a_folder_with_nothing_to_judge_raises(tmp_path):
    with pytest.raises(IsADirectoryError):
        tfmodels.validate_file(tmp_path)


class TestVariables:
    def test_those_of_a_retrained_model_load_but_are_noticed(self, copy):
        borrow_variables(folder := copy("1"), EXPORT / "2")
        assert found(folder) == [STALE]

    def test_another_shape(self, copy):
        borrow_variables(folder := copy("1"), EXPORT / "3")
        assert found(folder) == [("error", "variable-shape", INDEX), STALE]
        assert found(folder, disable=["variable-shape", "invalid-fingerprint"]) == []

    def test_another_dtype(self, copy):
        folder = copy("1")
        edit_index(folder / INDEX, lambda _, it: setattr(it[KERNEL], "dtype", DataType.DT_INT32))
        assert found(folder) == [("error", "variable-dtype", INDEX), STALE]

    def test_one_is_missing(self, copy):
        folder = copy("1")
        edit_index(folder / INDEX, lambda _, entries: entries.pop(KERNEL))
        assert found(folder) == [("error", "missing-variable", INDEX), STALE]

    def test_an_object_is_missing(self, copy):
        def rename(meta_graph):
            meta_graph.object_graph_def.nodes[0].children[0].local_name = "renamed"

        edit_model(folder := copy("1"), rename)
        (finding,) = tfmodels.validate_file(folder).findings
        assert (finding.rule, "'root.renamed'" in finding.message) == ("missing-variable", True)

    def test_version_1_states_shapes_in_its_nodes(self, copy):
        def transpose(header, entries):
            entries[b"weights"].shape.dim.reverse()

        edit_index((folder := copy("version_1")) / INDEX, transpose)
        assert found(folder) == [("error", "variable-shape", INDEX)]

    def test_parts_may_be_cut_otherwise_but_not_be_missing(self, copy):
        whole, partitioned = copy("version_1"), copy("version_1_partitioned")
        borrow_variables(whole, FIXTURES / "version_1_partitioned")
        assert found(whole) == []
        edit_index(partitioned / INDEX, lambda _, entries: entries[b"weights"].slices.pop(0))
        assert found(partitioned) == [("error", "missing-variable", INDEX)]

    def test_damage_to_one_that_is_never_restored_is_a_warning(self, copy):
        def add(header, entries):
            entries[b"spare"] = entries[b"weights"].model_copy(update={"offset": 48})

        edit_index((folder := copy("version_1")) / INDEX, add)
        edit(folder / SHARD, lambda data: data + bytes(48))
        assert found(folder) == [("warning", "checksum-mismatch", SHARD)]

    def test_damage_cannot_be_switched_off(self, copy):
        flip((folder := copy("1")) / SHARD, 0)
        assert not tfmodels.validate_file(folder, disable="checksum-mismatch").valid

    def test_a_saver_that_computes_its_names_is_not_judged_in_silence(self, copy):
        def compute(meta_graph):
            (restore,) = [node for node in meta_graph.graph_def.node if node.op == "RestoreV2"]
            restore.input[1] = restore.input[0]

        edit_model(folder := copy("version_1"), compute)
        assert len(tfmodels.validate_file(folder).unchecked) == 1
        shutil.rmtree(folder / "variables")
        assert found(folder) == [("error", "missing-file", INDEX)]

    @pytest.mark.parametrize("change", ["no saver", "older op", "in a branch"])
    def test_nor_is_one_that_restores_in_another_way(self, copy, change):
        def restore_otherwise(meta_graph):
            graph = meta_graph.graph_def
            if change == "no saver":
                meta_graph.saver_def = None
            elif change == "older op":
                (restore,) = [node for node in graph.node if node.op == "RestoreV2"]
                restore.op = "RestoreSlice"
            else:
                name = meta_graph.saver_def.restore_op_name
                (call,) = [node for node in graph.node if node.name == name]
                call.op, call.attr["then_branch"] = "If", call.attr.pop("f")

        edit_model(
            folder := copy("1" if change == "in a branch" else "version_1"), restore_otherwise
        )
        (sentence,) = tfmodels.validate_file(folder).unchecked
        assert "not compared" in sentence


class TestAssets:
    def test_a_vocabulary_that_is_no_asset(self, copy):
        def unlist(meta_graph):
            meta_graph.asset_file_def = []
            del meta_graph.collection_def["saved_model_assets"]

        edit_model(folder := copy("version_1"), unlist)
        assert found(folder) == [("warning", "external-file", None)]

    @pytest.mark.parametrize("name", ["lookup", "version_1"])
    def test_a_missing_one(self, copy, name):
        ((folder := copy(name)) / "assets/words.txt").unlink()
        assert found(folder) == [("error", "missing-file", "assets/words.txt")]

    def test_one_that_nothing_reads_may_be_missing(self, copy):
        ((folder := copy("lookup")) / "assets/notes.txt").unlink()
        assert found(folder) == [("warning", "missing-file", "assets/notes.txt")]

    @pytest.mark.parametrize(
        ("file", "content", "expected"),
        [
            ("words.txt", b"a\r\nb", []),
            ("words.txt", b"", [("error", None)]),
            ("words.txt", b"a\n\nb\n", [("error", 2)]),
            ("words.txt", b"a\nb\na\n", [("error", 3)]),
            ("words.txt", b"version https://git-lfs.github.com/spec/v1\n", [("warning", None)]),
            ("plurals.tsv", b"a\tb\n" * 6 + b"\n", []),
            ("plurals.tsv", b"a\tb\n" * 5, [("error", None)]),
            ("plurals.tsv", b"a\tb\nc d\n", [("error", 2)]),
        ],
    )
    def test_a_vocabulary_must_fill_its_table(self, copy, file, content, expected):
        ((folder := copy("lookup")) / "assets" / file).write_bytes(content)
        findings = tfmodels.validate_file(folder).findings
        assert [(each.severity, each.line) for each in findings] == expected
        assert all(
            (each.rule, each.file) == ("invalid-asset", f"assets/{file}") for each in findings
        )

    @pytest.mark.parametrize(("dtype", "line", "is_sound"), NUMBERS)
    def test_a_table_of_numbers(self, copy, dtype, line, is_sound):
        def retype(meta_graph):
            for node in meta_graph.graph_def.node:
                if node.op == "HashTableV2":
                    node.attr["key_dtype"].type = dtype

        edit_model(folder := copy("version_1"), retype)
        (folder / "assets/words.txt").write_bytes(b"1\n" + line)
        findings = tfmodels.validate_file(folder).findings
        lines = [each.line for each in findings if each.rule == "invalid-asset"]
        assert lines == ([] if is_sound else [2])


class TestNothingOutsideIsRead:
    @pytest.mark.parametrize("name", ["../../outside.txt", "..\\..\\outside.txt", "{}", "C:x"])
    @pytest.mark.parametrize("asset", [0, 2])
    def test_a_name_that_leaves(self, copy, tmp_path, name, asset):
        (outside := tmp_path / "outside.txt").write_text("secret\nsecret\n")

        def redirect(meta_graph):
            meta_graph.asset_file_def[asset].filename = name.format(outside)

        edit_model(folder := copy("lookup"), redirect)
        assert found(folder) == [("error", "outside-folder", None)]

    @pytest.mark.parametrize("name", ["a\0b", "x" * 5000])
    def test_a_name_that_no_file_can_have(self, copy, name):
        def rename(meta_graph):
            for asset in meta_graph.asset_file_def:
                asset.filename = name

        edit_model(folder := copy("lookup"), rename)
        assert {rule for _, rule, _ in found(folder)} == {"missing-file"}

    @pytest.mark.parametrize("name", ["variables", SHARD])
    def test_a_link_under_a_fixed_name_is_followed(self, copy, tmp_path, name):
        path = (folder := copy("1")) / name
        path.symlink_to(path.rename(tmp_path / "elsewhere"))
        assert found(folder) == []
        assert tfmodels.diff(folder, EXPORT / "1") == []
        assert {rule for _, rule, _ in found(folder, untrusted=True)} == {"outside-folder"}
        flip(folder / SHARD, 0)
        assert found(folder) == [("error", "checksum-mismatch", SHARD)]

    def test_an_assets_link_that_leaves(self, copy, tmp_path):
        name = "assets/words.txt"
        (outside := tmp_path / "outside.txt").write_text("secret\nsecret\n")
        ((folder := copy("lookup")) / name).unlink()
        (folder / name).symlink_to(outside)
        assert found(folder) == [("warning", "outside-folder", name)]
        assert tfmodels.validate_file(folder).unchecked
        assert found(folder, untrusted=True) == [("error", "outside-folder", name)]

    @pytest.mark.parametrize("name", ["assets/notes.txt", "keras_metadata.pb", "fingerprint.pb"])
    def test_an_untrusted_link_that_leaves_for_nowhere(self, copy, tmp_path, name):
        """Its target may well exist on the machine that loads the model."""
        ((folder := copy("lookup")) / name).unlink(missing_ok=True)
        (folder / name).symlink_to(tmp_path / "absent")
        assert tfmodels.validate_file(folder).valid
        assert found(folder, untrusted=True) == [("error", "outside-folder", name)]

    def test_a_cache_of_links_is_one_folder(self, copy, tmp_path):
        folder = copy("lookup")
        for number, path in enumerate([path for path in folder.rglob("*") if path.is_file()]):
            (store := tmp_path / f"blobs{number}").mkdir()
            path.symlink_to(path.rename(store / "blob"))
        assert found(folder) == []
        assert found(folder, untrusted=True) == [("error", "outside-folder", "saved_model.pb")]

    @pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes here")
    def test_a_pipe_is_not_opened(self, copy):
        ((folder := copy("1")) / SHARD).unlink()
        os.mkfifo(folder / SHARD)
        assert found(folder) == [("error", "missing-file", SHARD)]


@pytest.mark.parametrize("content", [b"junk\n", b""])
def test_a_bad_fingerprint_is_a_warning(copy, content):
    ((folder := copy("1")) / "fingerprint.pb").write_bytes(content)
    assert found(folder) == [STALE]


def test_bad_debug_info_stops_the_loader(copy):
    ((folder := copy("1")) / "debug").mkdir()
    (folder / "debug/saved_model_debug_info.pb").write_bytes(b"\x78\x01junk\n")
    assert found(folder) == [("error", "damaged", "debug/saved_model_debug_info.pb")]


def test_bad_keras_metadata_stops_only_keras(copy):
    ((folder := copy("1")) / "keras_metadata.pb").write_bytes(b"\x0a\x20cut")
    assert found(folder) == [("warning", "damaged", "keras_metadata.pb")]
    assert found(folder, untrusted=True) == [("error", "damaged", "keras_metadata.pb")]


@pytest.mark.parametrize(("name", "change"), DANGLING.values(), ids=DANGLING)
def test_a_reference_that_leads_nowhere(copy, name, change):
    edit_model(folder := copy(name), change)
    assert ("error", "dangling-reference", None) in found(folder)


def test_a_folder_with_no_checkpoint_is_not_valid(tmp_path):
    (tmp_path / "checkpoint").touch()
    assert ("error", "missing-file", "checkpoint") in found(tmp_path)
    (tmp_path / "checkpoint").write_text('model_checkpoint_path: "one_file"')
    (tmp_path / "one_file").touch()
    assert found(tmp_path) == [("error", "wrong-format", "one_file")]


def test_a_checkpoint_is_of_no_type():
    with pytest.raises(IsADirectoryError):
        tfmodels.validate_file(FIXTURES / "training", "GraphDef")
