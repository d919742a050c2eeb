import ml_dtypes
import numpy as np
import pytest

from tests.rows.samples import scalar_event, tensor_event, write_log
from tests.samples import GRAPH, example, record_file
from tfmodels import DataLossWarning, DecodeError, EncodeError, from_numpy, read_rows, to_numpy
from tfmodels.proto.tensorflow import TensorProto


@pytest.fixture
def values_of(tmp_path):
    def values_of(*events):
        (tmp_path / "log").write_bytes(record_file(events))
        return [row["value"] for row in read_rows(tmp_path / "log", "Event")]

    return values_of


def test_examples(tmp_path):
    (tmp_path / "data").write_bytes(record_file([example(1), example(2, b"\xff")]))
    assert list(read_rows(tmp_path / "data")) == [
        {"number": [1], "text": [b"text"]},
        {"number": [2], "text": [b"\xff"]},
    ]


def test_scalars_of_both_versions_get_their_shortest_digits(values_of):
    second = tensor_event(from_numpy(np.float32(0.2)))
    assert values_of(scalar_event(1, 0.1), second, scalar_event(2, 0)) == [0.1, 0.2, 0]


@pytest.mark.parametrize("dtype", [*"?bhiqBHIQefd", ml_dtypes.bfloat16])
def test_raw_scalars_of_every_number_type(values_of, dtype):
    array = np.array(-100.5).astype(int if np.dtype(dtype).kind == "u" else float).astype(dtype)
    assert values_of(tensor_event(from_numpy(array))) == [array.item()]


@pytest.mark.parametrize(
    "tensor",
    [
        {"dtype": "DT_FLOAT", "float_val": [0.75]},
        {"dtype": "DT_FLOAT"},
        {"dtype": "DT_DOUBLE", "double_val": [0.1], "tensor_shape": {"dim": [{"size": 1}]}},
        {"dtype": "DT_HALF", "half_val": [0xB800]},
        {"dtype": "DT_BFLOAT16", "half_val": [0x3FC0]},
        {"dtype": "DT_INT8", "int_val": [-3]},
        {"dtype": "DT_UINT64", "uint64_val": [2**64 - 1]},
        {"dtype": "DT_BOOL", "bool_val": [True]},
    ],
    ids=lambda tensor: tensor["dtype"],
)
def test_typed_scalars_agree_with_to_numpy(values_of, tensor):
    assert values_of(tensor_event(tensor)) == [to_numpy(TensorProto(**tensor)).item()]


def test_only_scalars_give_rows(values_of):
    number, vector = from_numpy(np.float32(1)), from_numpy(np.ones(3, "f4"))
    others = [tensor_event(vector, None), tensor_event(from_numpy(b"text"), None)]
    assert values_of(*others, tensor_event(number, None), tensor_event(number, "hparams")) == [1]


def test_a_scalar_that_is_not_one_number_is_named(values_of):
    with pytest.warns(DataLossWarning, match="record 1.*'loss' gives no row"):
        assert values_of(scalar_event(0, 2), tensor_event(from_numpy(np.ones(3)))) == [2]


def test_a_log_folder_gives_every_run(tmp_path):
    write_log(tmp_path / "b/train/events.out.tfevents.2.host", [(2, 0.25)])
    write_log(tmp_path / "b/train/events.out.tfevents.1.host", [(1, 0.5)])
    write_log(tmp_path / "events.out.tfevents.3.host", [(0, 1)])
    (tmp_path / "b/._events.out.tfevents.1.host").write_bytes(b"\0\5\x16\7")
    (tmp_path / "b/checkpoint").write_text("x")
    (tmp_path / "b/loop").symlink_to(tmp_path)
    rows = list(read_rows(tmp_path))
    assert [(row["run"], row["step"]) for row in rows] == [(".", 0), ("b/train", 1), ("b/train", 2)]
    assert rows[0] == {"run": ".", "tag": "loss", "step": 0, "wall_time": 1.7e9, "value": 1}


def test_a_log_that_is_being_written(tmp_path):
    log = write_log(tmp_path / "a/events.out.tfevents.1", [(1, 0.5), (2, 0.25)])
    log.write_bytes(log.read_bytes()[:-3])
    with pytest.warns(DataLossWarning, match="a/events.out.tfevents.1.*unfinished-file"):
        assert [row["value"] for row in read_rows(tmp_path)] == [0.5]


def test_what_has_no_rows(tmp_path):
    with pytest.raises(FileNotFoundError, match="no event file"):
        list(read_rows(tmp_path))
    (tmp_path / "graph.pbtxt").write_text(GRAPH)
    with pytest.raises(EncodeError, match=r"this is tensorflow\.GraphDef"):
        list(read_rows(tmp_path / "graph.pbtxt"))
    log = write_log(tmp_path / "events.out.tfevents.1", [(1, 0.5), (2, 0.25)])
    log.write_bytes(log.read_bytes().replace(b"loss", b"lose", 1))
    with pytest.raises(DecodeError, match=r"tfevents\.1, record 1.*checksum"):
        list(read_rows(tmp_path))
