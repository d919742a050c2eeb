"""The models as a pydantic user and a betterproto user meet them."""

import copy
import gc
import io
import json
import math
import pickle
import threading
from datetime import UTC, datetime, timedelta

import betterproto2
import pydantic
import pytest
from pydantic import ValidationError

import tfmodels
from tests.oracle import google_class
from tfmodels import (
    ArgDescriptor,
    AttrValue,
    AutotuningLog,
    DataType,
    DeviceLocality,
    KernelDef,
    NodeDef,
    QueueItem,
    TensorProto,
)
from tfmodels.proto.google.protobuf import Any, Duration, Timestamp
from tfmodels.proto.tensorflow import JobDef, KernelDefAttrConstraint
from tfmodels.proto.xla import AutotuneResult

UNKNOWN = b"\x98\x06\x07"  # Field 99, the varint 7.
KERNEL_JSON = {
    "op": "MatMul",
    "deviceType": "CPU",
    "constraint": [{"name": "T", "allowedValues": {"list": {"type": ["DT_FLOAT"]}}}],
    "priority": 2,
}


@pytest.fixture
def kernel():
    allowed = AttrValue(list={"type": [DataType.DT_FLOAT]})
    constraint = KernelDefAttrConstraint(name="T", allowed_values=allowed)
    return KernelDef(op="MatMul", device_type="CPU", constraint=[constraint], priority=2)


def faults(call, *arguments, **options):
    with pytest.raises(ValidationError) as caught:
        call(*arguments, **options)
    return [(error["type"], error["loc"]) for error in caught.value.errors()]


def test_a_model_is_both_kinds_of_thing(kernel):
    assert isinstance(kernel, pydantic.BaseModel)
    assert isinstance(kernel, betterproto2.Message)
    assert isinstance(DataType.DT_FLOAT, betterproto2.Enum)
    assert KernelDef.model_fields["device_type"].alias == "deviceType"
    assert kernel.model_dump(mode="json") == kernel.to_dict() == KERNEL_JSON
    assert KernelDef.FromString(kernel.SerializeToString()) == KernelDef.from_dict(KERNEL_JSON)


def test_faults_come_all_at_once_with_the_keys_as_typed():
    document = {"busID": 1, "numa_node": 2**31, "links": {"link": [{"strength": True}]}}
    expected = [
        ("unknown-field", ("busID",)),
        ("out-of-range", ("numa_node",)),
        ("invalid-value", ("links", "link", 0, "strength")),
    ]
    assert faults(DeviceLocality.model_validate, document) == expected
    assert faults(DeviceLocality.model_validate_json, json.dumps(document)) == expected


@pytest.mark.parametrize(
    "text",
    [
        *('{"i":1,"i":2}', '{"f":NaN}', '{"f":1e400}', '{"f":3.5e38}', '{"i":"1_0"}', '{"i":true}'),
        *('{"i":9007199254740993.0}', '{"i":"1e999999999999999999999"}', '{"i":%s}' % ("9" * 5000)),
        *('{"placeholder":"\\ud800"}', '{"type":true}', '{"list":[]}', "[]", "", '{"b":"true"}'),
    ],
)
def test_json_that_lax_readers_misread_is_refused(text):
    assert faults(AttrValue.model_validate_json, text)
    with pytest.raises(tfmodels.DecodeError):
        AttrValue.from_json(text)


def test_negative_zero_keeps_its_sign():
    for message in (
        ArgDescriptor.model_validate_json('{"doubleValue":-0}'),
        ArgDescriptor(double_value=-0.0),
    ):
        assert message.model_dump_json() == '{"doubleValue":-0.0}'
        assert math.copysign(1, ArgDescriptor.parse(bytes(message)).double_value) == -1


def test_a_str_is_never_taken_for_bytes_in_python():
    assert faults(AttrValue, s="SAME") == [("invalid-value", ("s",))]
    assert faults(NodeDef, attr={"padding": {"s": "SAME"}})
    assert faults(setattr, AttrValue(), "s", "SAME")
    assert AttrValue.model_validate({"s": "U0FNRQ=="}) == AttrValue(s=b"SAME")


def test_assignment_is_validated_and_a_refusal_changes_nothing():
    value = AttrValue(i=1)
    assert faults(setattr, value, "i", 2**63) == [("out-of-range", ("i",))]
    assert faults(setattr, value, "b", True) == [("oneof-conflict", ("b",))]
    assert value == AttrValue(i=1)
    value.i = None
    value.f = 0.1
    assert betterproto2.which_one_of(value, "value") == ("f", 0.10000000149011612)
    with pytest.raises(ValueError, match="no_such"):
        value.no_such = 1
    del value.f
    assert betterproto2.which_one_of(value, "value") == ("", None)


@pytest.mark.parametrize("format", ["binary", "json", "text"])
@pytest.mark.parametrize(
    ("message", "name", "item", "path"),
    [
        (TensorProto, "int_val", 2**31, "/intVal/0"),
        (TensorProto, "int_val", "1", "/intVal/0"),
        (TensorProto, "float_val", 1e39, "/floatVal/0"),
        (TensorProto, "string_val", "text", "/stringVal/0"),
        (TensorProto, "bool_val", 2, "/boolVal/0"),
        (NodeDef, "input", 5, "/input/0"),
        (NodeDef, "input", "\ud800", "/input/0"),
        (KernelDef, "constraint", NodeDef(), "/constraint/0"),
        (KernelDef, "constraint", {}, "/constraint/0"),
    ],
)
def test_a_bad_item_appended_in_place_is_caught_on_writing(format, message, name, item, path):
    message = message()
    getattr(message, name).append(item)
    with pytest.raises(tfmodels.EncodeError) as caught:
        tfmodels.dumps(message, format)
    assert [finding.path for finding in caught.value.findings] == [path]


def test_presence():
    item = QueueItem.parse(b"\x32\x00")
    assert item.sync_remote_executor_for_stream
    assert item.operation is None
    assert item.is_set("sync_remote_executor_for_stream") and not item.is_set("operation")
    assert item.model_dump_json() == '{"syncRemoteExecutorForStream":{}}'
    assert KernelDef(op="").model_fields_set == {"op"}
    assert KernelDef.parse(b"\n\1x").model_fields_set == {"op"}


def test_awkward_names():
    assert ArgDescriptor(int64_value=5).model_dump_json() == '{"int64Value":"5"}'
    assert tfmodels.dumps(ArgDescriptor(int64_value=5), "text") == b"int64Value: 5\n"
    assert tfmodels.model_for("CreateContextRequest")(async_=True).to_dict() == {"async": True}
    handle = tfmodels.model_for("CppShapeInferenceResult.HandleData")(is_set_=True)
    assert handle.is_set("is_set_") and handle.to_dict() == {"isSet": True}
    assert tfmodels.model_for("DebuggedSourceFile")(bytes=3).to_dict() == {"bytes": "3"}


def test_enums_are_open():
    value = AttrValue(type=999)
    assert isinstance(value.type, DataType) and value.to_dict() == {"type": 999}
    assert pickle.loads(pickle.dumps(value.type)) == copy.deepcopy(value).type == 999
    assert faults(AttrValue, type=ArgDescriptor().arg_type)
    assert pydantic.TypeAdapter(DataType).validate_json('"DT_INT32"') is DataType.DT_INT32


def test_unknown_fields_survive_and_their_loss_is_named(kernel):
    data = b"\x1a\x03" + UNKNOWN + UNKNOWN
    message = KernelDef.parse(data)
    message.priority = 0
    for twin in (
        copy.copy(message),
        copy.deepcopy(message),
        message.model_copy(),
        pickle.loads(pickle.dumps(message)),
    ):
        assert bytes(twin) == data
    assert tfmodels.unknown_fields(message) == UNKNOWN
    assert message != KernelDef(constraint=[{}])
    for write in (
        message.model_dump_json,
        message.to_dict,
        lambda: tfmodels.dumps(message, "text"),
    ):
        with pytest.warns(tfmodels.DataLossWarning, match="/constraint/0: .* field 99"):
            write()


def test_the_update_of_a_copy_is_validated():
    attr = AttrValue(i=1)
    assert attr.model_copy(update={"shape": {}, "i": None}) == AttrValue(shape={})
    assert attr == AttrValue(i=1)
    for update in ({"i": 2**63}, {"f": 1.0}, {"j": 1}):
        with pytest.raises(ValueError):
            attr.model_copy(update=update)


def test_fields_given_at_their_defaults_count_as_given():
    for kernel in (
        KernelDef(device_type=""),
        KernelDef.model_validate({"deviceType": ""}),
        KernelDef.model_validate_json('{"deviceType": ""}'),
    ):
        assert kernel.model_fields_set == {"device_type"}


def test_a_pickle_of_the_first_release_opens():
    stored = b"ctfmodels.model.message\n_unpickle\n(Vtensorflow.KernelDef\nC\x03\n\x01xtR."
    assert pickle.loads(stored) == KernelDef(op="x")


def test_pydantics_filters_work(kernel):
    assert kernel.model_dump(include={"op", "device_type"}) == {"op": "MatMul", "deviceType": "CPU"}
    only_names = kernel.model_dump(mode="json", exclude={"constraint": {0: {"allowed_values"}}})
    assert only_names == KERNEL_JSON | {"constraint": [{"name": "T"}]}
    tensor = TensorProto(dtype=1, tensor_content=b"\xfb\xff", int64_val=[1], float_val=[math.nan])
    assert json.loads(tensor.model_dump_json(exclude={"dtype"})) == {
        "tensorContent": "+/8=",
        "int64Val": ["1"],
        "floatVal": ["NaN"],
    }
    assert list(kernel.model_dump(by_alias=False))[1] == "device_type"
    assert JobDef(tasks={1: "a"}).model_dump_json(exclude={"name"}) == '{"tasks":{"1":"a"}}'


def test_unknown_keys_can_be_ignored_with_a_warning():
    with pytest.warns(tfmodels.DataLossWarning, match="/links/x"):
        assert DeviceLocality.model_validate({"links": {"x": 1}}, extra="ignore").links.link == []


def test_inside_a_users_model(kernel):
    class Job(pydantic.BaseModel):
        kernels: list[KernelDef]
        either: DeviceLocality | KernelDef | None = None
        dtype: DataType = DataType.DT_FLOAT

    document = {"kernels": [KERNEL_JSON], "either": KERNEL_JSON, "dtype": "DT_INT32"}
    job = Job.model_validate_json(json.dumps(document))
    assert job.kernels == [kernel] and job.either == kernel
    assert json.loads(job.model_dump_json()) == document
    assert Job.model_validate(job.model_dump()) == job
    assert faults(Job, kernels=[{"priority": "x"}]) == [
        ("invalid-value", ("kernels", 0, "priority"))
    ]
    assert "device_type" in Job.model_json_schema()["$defs"]["KernelDef"]["properties"]


def test_streams_of_delimited_messages(kernel):
    stream = io.BytesIO()
    for message in (kernel, KernelDef(), kernel):
        message.dump(stream, delimit=True)
    stream.seek(0)
    read = [KernelDef().load(stream, betterproto2.SIZE_DELIMITED) for _ in range(3)]
    assert read == [kernel, KernelDef(), kernel]
    with pytest.raises(tfmodels.DecodeError):
        KernelDef().load(stream, betterproto2.SIZE_DELIMITED)
    assert KernelDef(label="x").load(io.BytesIO(b"\n\1y")) == KernelDef(op="y", label="x")


def test_crossing_to_googles_classes(kernel):
    theirs = kernel.to_pb2(google_class("tensorflow.KernelDef"))
    assert theirs.constraint[0].allowed_values.list.type == [1]
    assert KernelDef.from_pb2(theirs) == kernel
    with pytest.raises(TypeError, match=r"tensorflow\.KernelDef"):
        NodeDef.from_pb2(theirs)


def test_googles_messages_are_written_and_read_as_ours(kernel, tmp_path):
    theirs = kernel.to_pb2(google_class("tensorflow.KernelDef"))
    assert tfmodels.dumps(theirs, "yaml") == tfmodels.dumps(kernel, "yaml")
    tfmodels.write_records(tmp_path / "a.tfrecord", [theirs, kernel])
    assert list(tfmodels.read_records(tmp_path / "a.tfrecord", KernelDef)) == [kernel] * 2
    tensor = google_class("tensorflow.TensorProto")(dtype=3, int_val=[7])
    assert tfmodels.to_numpy(tensor) == 7
    with pytest.raises(TypeError, match="TensorProto"):
        tfmodels.to_numpy(theirs)
    with pytest.raises(TypeError, match="expected a message"):
        tfmodels.dumps(type(theirs), "json")


def test_unknown_fields_does_not_say_none_of_googles_message():
    theirs = google_class("tensorflow.KernelDef").FromString(b"\xf8\x07\x01")
    with pytest.raises(TypeError, match="tfmodels message"):
        tfmodels.unknown_fields(theirs)


def test_times_keep_their_nanoseconds():
    result = AutotuneResult.model_validate({"runTime": "0.000045408s"})
    assert result.run_time == Duration(nanos=45_408)
    assert result.run_time.to_timedelta() == timedelta(microseconds=45)
    assert AutotuneResult(run_time=timedelta(seconds=-1.5)).to_dict() == {"runTime": "-1.500s"}
    moment = datetime(1969, 12, 31, 23, 59, 59, 250_000, UTC)
    assert Timestamp.from_datetime(moment) == Timestamp(seconds=-1, nanos=250_000_000)
    assert Timestamp.from_datetime(moment).to_datetime() == moment
    with pytest.raises(tfmodels.EncodeError, match="/runTime"):
        tfmodels.dumps(AutotuneResult(run_time={"seconds": 1, "nanos": -1}), "json")


def test_any_packs_and_unpacks(kernel):
    log = AutotuningLog(instr=Any.pack(kernel))
    assert log.to_dict() == {
        "instr": {"@type": "type.googleapis.com/tensorflow.KernelDef", **KERNEL_JSON}
    }
    assert log.instr.unpack() == log.instr.unpack(KernelDef) == kernel
    with pytest.raises(TypeError):
        log.instr.unpack(NodeDef)
    with pytest.raises(tfmodels.UnknownTypeError):
        Any(type_url="x/y.Z").unpack()


@pytest.mark.parametrize("url", ["example.com/y.Z", "example.com/tensorflow.KernelDef", ""])
@pytest.mark.parametrize("format", ["binary", "json", "text"])
def test_an_any_that_cannot_be_opened_is_kept_whole(url, format):
    log = AutotuningLog(instr=Any(type_url=url, value=b"\xff"))
    data = tfmodels.dumps(log, format)
    assert tfmodels.loads(data, AutotuningLog) == log
    report = tfmodels.validate(data, AutotuningLog, checks=False)
    assert [(each.rule, each.path) for each in report.findings] == [("opaque-any", "/instr")]


def test_repr_is_short_and_shows_what_is_set():
    assert repr(AttrValue(type=1)) == "AttrValue(type=DataType.DT_FLOAT)"
    heavy = TensorProto(tensor_content=bytes(10**6), float_val=[0.5] * 10**5)
    graph = tfmodels.GraphDef(node=[NodeDef(name="n" * 999, attr={"v": {"tensor": heavy}})] * 999)
    assert len(repr(heavy)) < 300 and len(str(graph)) < 600


@pytest.mark.parametrize("is_enabled", [True, False])
def test_the_collector_is_left_as_it_was_found(is_enabled):
    def read():
        for tail in (b"", b"\xff"):
            tfmodels.validate(b"\n\0" * 20_000 + tail, "GraphDef", format="binary", checks=False)

    threads = [threading.Thread(target=read) for _ in range(3)]
    before = gc.get_threshold()
    (gc.enable if is_enabled else gc.disable)()
    try:
        for step in (threading.Thread.start, threading.Thread.join):
            list(map(step, threads))
        assert (gc.isenabled(), gc.get_threshold()) == (is_enabled, before)
    finally:
        gc.enable()


def test_unset_fields_of_a_read_message_behave_as_any_other():
    node, other = NodeDef.parse(b"\n\1a"), NodeDef.parse(b"\n\1a")
    assert list(dict(node)) == list(NodeDef.model_fields)
    assert node == other == NodeDef.model_construct(name="a") == NodeDef(name="a", op="", input=[])
    node.input.append("b")
    node.attr["T"] = AttrValue(i=1)
    assert (other.input, other.attr) == ([], {})
    assert NodeDef.parse(bytes(node)) == NodeDef(name="a", input=["b"], attr={"T": {"i": 1}})


def test_a_shallow_copy_shares_lists_that_are_still_empty():
    node = NodeDef.parse(b"")
    node.model_copy().input.append("a")
    assert node.input == ["a"]


def test_a_deep_copy_bears_a_reader_in_another_thread(monkeypatch):
    node = NodeDef(name="a", attr={"T": AttrValue()})

    def read_meanwhile(value, memo):
        assert node.input == []
        return value

    monkeypatch.setattr(AttrValue, "__deepcopy__", read_meanwhile)
    assert copy.deepcopy(node) == node


def test_only_the_copying_methods_copy_a_message():
    source = tfmodels.GraphDef(node=[NodeDef(name="a")])
    merged = tfmodels.GraphDef()
    merged.MergeFrom(source)
    graphs = [tfmodels.GraphDef(node=source.node), merged, source.model_copy(deep=True)]
    source.node[0].name = "b"
    assert [graph.node[0].name for graph in graphs] == ["b", "a", "a"]
