"""Folders and checkpoints against real TensorFlow. `python -m tools.agreement` runs more cases."""

import contextlib
import shutil
import struct
from collections import Counter
from itertools import pairwise
from random import Random

import pytest

tf = pytest.importorskip("tensorflow")

import numpy  # noqa: E402

import tfmodels  # noqa: E402
from tests.savedmodel.building import EXPORT, FIXTURES, copy_of, edit_model, write_checkpoint  # noqa: E402
from tests.savedmodel.faults import DANGLING, NUMBERS  # noqa: E402
from tfmodels.checks.values.dtypes import DTYPES  # noqa: E402
from tfmodels.savedmodel.farmhash import SHORTEST, fingerprint64  # noqa: E402
from tools.agreement.cases import agreement  # noqa: E402
from tools.agreement.damage import compare  # noqa: E402
from tools.agreement.exports.layouts import export_all  # noqa: E402
from tools.agreement.judge import Judge  # noqa: E402

NUMERIC = {dtype.name: number for number, dtype in DTYPES.items() if dtype.size}


def restored(prefix, name, dtype):
    return tf.raw_ops.RestoreV2(
        prefix=str(prefix), tensor_names=[name], shape_and_slices=[""], dtypes=[dtype]
    )[0].numpy()


def save(prefix, tensors, slices=None):
    names = ["x"] * len(tensors)
    tf.raw_ops.SaveV2(
        prefix=str(prefix), tensor_names=names, shape_and_slices=slices or [""], tensors=tensors
    )
    return prefix


def assert_same(ours, theirs):
    theirs = numpy.asarray(theirs, object if ours.dtype == object else None)
    assert ours.shape == theirs.shape
    if ours.dtype == object:
        assert ours.tolist() == theirs.tolist()
    else:
        # TensorFlow may wrap a quantized integer in a record.
        assert ours.dtype == (theirs.dtype[0] if theirs.dtype.names else theirs.dtype)
        assert ours.tobytes() == theirs.tobytes()


@pytest.mark.parametrize("number", NUMERIC.values(), ids=NUMERIC)
def test_every_dtype_is_read_as_tensorflow_reads_it(tmp_path, number):
    bits = Random(number).randbytes(6 * DTYPES[number].size)
    if number == tfmodels.DataType.DT_BOOL:
        bits = bytes(byte & 1 for byte in bits)
    proto = tfmodels.TensorProto(
        dtype=number, tensor_shape={"dim": [{"size": 2}, {"size": 3}]}, tensor_content=bits
    )
    dtype = tf.as_dtype(number)
    prefix = save(tmp_path / "c", [tf.constant(tfmodels.to_numpy(proto), dtype)])
    assert tfmodels.validate_file(prefix, disable=["non-finite-weights"]).findings == []
    assert_same(tfmodels.read_variables(prefix)["x"], restored(prefix, "x", dtype))


@pytest.mark.parametrize(
    "strings", [b"", [], [[b"\0", b"a" * 70000]], [b"ab"] * 70000], ids=range(4)
)
def test_strings(tmp_path, strings):
    prefix = save(tmp_path / "c", [tf.constant(strings, tf.string)])
    assert tfmodels.validate_file(prefix).findings == []
    assert_same(tfmodels.read_variables(prefix)["x"], restored(prefix, "x", tf.string))


def test_parts_whose_keys_need_long_numbers(tmp_path):
    whole, cuts = tf.reshape(tf.range(2 * 20000), [2, -1]), [0, 63, 64, 8191, 8192, 20000]
    spans = list(pairwise(cuts))
    slices = [f"2 20000 -:{start},{stop - start}" for start, stop in spans]
    prefix = save(tmp_path / "c", [whole[:, start:stop] for start, stop in spans], slices)
    assert_same(tfmodels.read_variables(prefix)["x"], whole.numpy())


def test_an_index_of_several_blocks(tmp_path):
    names = [f"{number:05}/{'x' * 100}" for number in range(3000)]
    prefix = str(tmp_path / "c")
    tf.raw_ops.SaveV2(
        prefix=prefix,
        tensor_names=names,
        shape_and_slices=[""] * 3000,
        tensors=[tf.zeros(1)] * 3000,
    )
    assert (tmp_path / "c.index").stat().st_size > 2**18
    assert list(tfmodels.read_variables(prefix)) == names


def test_big_endian(tmp_path):
    prefix = write_checkpoint(tmp_path / "c", struct.pack(">4f", 1, 2, 3, 4), 8, [2], "BIG")
    assert_same(tfmodels.read_variables(prefix)["x"], restored(prefix, "x", tf.complex64))


def test_the_hash_of_a_fingerprint():
    for size in range(SHORTEST, SHORTEST + 130):
        data = Random(size).randbytes(size)
        assert fingerprint64(data).to_bytes(8, "little") == tf.fingerprint([data]).numpy().tobytes()


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    return export_all(tmp_path_factory.mktemp("exports"))


def test_fresh_exports_are_clean_and_have_tensorflows_values(exports):
    for folder in exports:
        report = tfmodels.validate_file(folder)
        assert (report.findings, report.unchecked) == ([], []), folder.name
        reader = tf.train.load_checkpoint(str(folder / "variables/variables"))
        variables = tfmodels.read_variables(folder)
        assert variables.keys() == reader.get_variable_to_shape_map().keys()
        for name, array in variables.items():
            assert_same(array, reader.get_tensor(name))


@pytest.mark.parametrize(
    ("name", "lender", "is_loaded"),
    [
        ("no_variables", "version_1", True),
        ("dense", "version_1", False),
        ("version_1_resources", "version_1_wider", True),
        ("version_1", "version_1_wider", False),
        ("version_1_partitioned", "version_1_wider", False),
    ],
)
def test_the_variables_of_another_model(exports, tmp_path, name, lender, is_loaded):
    folder = shutil.copytree(exports[0].parent / name, tmp_path / name)
    shutil.copytree(
        exports[0].parent / lender / "variables", folder / "variables", dirs_exist_ok=True
    )
    report = tfmodels.validate_file(folder)
    assert report.findings
    assert report.valid == is_loaded
    with (
        contextlib.nullcontext()
        if is_loaded
        else pytest.raises((AssertionError, tf.errors.OpError))
    ):
        tf.saved_model.load(str(folder))


def test_a_trained_keras_model_and_an_optimizers_slots(tmp_path):
    keras = pytest.importorskip("keras")
    layers = [keras.Input([3]), keras.layers.BatchNormalization(), keras.layers.Dropout(0.5)]
    keras.Sequential(layers).export(str(tmp_path / "keras"), verbose=False)
    module = tf.Module()
    module.weight, module.optimizer = tf.Variable([1.0]), tf.compat.v1.train.AdamOptimizer()
    module.optimizer.apply_gradients([(tf.ones(1), module.weight)])
    tf.saved_model.save(module, str(tmp_path / "slots"))
    assert any(".OPTIMIZER_SLOT" in name for name in tfmodels.read_variables(tmp_path / "slots"))
    assert tfmodels.validate_file(tmp_path / "keras").findings == []
    assert [each.rule for each in tfmodels.validate_file(tmp_path / "slots").findings] == [
        "no-signature"
    ]


@pytest.mark.parametrize(("name", "change"), DANGLING.values(), ids=DANGLING)
def test_tensorflow_refuses_a_dangling_reference(tmp_path, name, change):
    edit_model(folder := copy_of(name, tmp_path), change)
    with pytest.raises((AttributeError, KeyError, IndexError, ValueError)):
        tf.saved_model.load(str(folder))


@pytest.mark.parametrize(("dtype", "line", "is_sound"), NUMBERS)
def test_tensorflow_reads_a_tables_numbers_as_we_expect(tmp_path, dtype, line, is_sound):
    (file := tmp_path / "keys.txt").write_bytes(b"1\n" + line)
    keys = tf.as_dtype(int(tfmodels.DataType[dtype]))
    filler = tf.lookup.TextFileInitializer(str(file), keys, 0, tf.int64, -1)
    with contextlib.nullcontext() if is_sound else pytest.raises(tf.errors.OpError):
        assert tf.lookup.StaticHashTable(filler, -1).size() == 2


def test_damaged_folders_get_tensorflows_verdict():
    """The committed folders, since a seed damages other bytes in each fresh export."""
    models = sorted(
        path.parent for root in (FIXTURES, EXPORT) for path in root.glob("*/saved_model.pb")
    )
    with Judge() as judge:
        results = Counter(case.result for case in compare(judge, models, 300, seed=0))
    assert agreement(results) >= 0.99
    # Neither side may agree by always saying the same.
    assert min(results["both accept"], results["both refuse"]) >= 50
