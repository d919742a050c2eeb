"""Where pydantic has a say in reading and writing: in subclasses, and with filters."""

import functools
import json
import math
import pickle
import subprocess
import sys
from pathlib import Path
from typing import Annotated, Literal

import pydantic
import pytest

import tfmodels
from tests.codec.legacy import ORDER, order_type
from tests.model.test_models import UNKNOWN, faults
from tfmodels import ConfigProto, KernelDef, NodeDef, TensorProto
from tfmodels.proto.org.nd4j.ir import ArgDescriptor, OpDescriptor
from tfmodels.proto.org.nd4j.ir import ArgDescriptorArgType as ArgType


class GpuKernel(KernelDef):
    owner: str = ""

    @pydantic.field_validator("device_type")
    @classmethod
    def on_a_gpu(cls, device_type):
        assert device_type == "GPU"
        return device_type


def test_a_subclass_adds_fields_and_validators():
    mine = GpuKernel.model_validate({"deviceType": "GPU", "priority": "3", "owner": "me"})
    assert mine.model_dump(mode="json") == {"deviceType": "GPU", "priority": 3, "owner": "me"}
    assert (
        pickle.loads(pickle.dumps(mine))
        == mine
        == GpuKernel.model_validate_json(mine.model_dump_json())
    )
    assert faults(setattr, mine, "device_type", "CPU") and faults(setattr, mine, "owner", 1)
    assert faults(GpuKernel, ownr="me") == [("extra_forbidden", ("ownr",))]
    mine.op = "Add"
    again = tfmodels.loads(bytes(mine) + UNKNOWN, GpuKernel)
    again.label = ""
    assert type(again) is GpuKernel and bytes(again) == bytes(mine) + UNKNOWN
    assert "owner" in GpuKernel.model_json_schema()["properties"]


class Tensor(TensorProto):
    tensor_content: bytes = b"\xff"
    int64_val: "list[int]" = pydantic.Field(default=[], max_length=1)

    @pydantic.model_validator(mode="before")
    @classmethod
    def with_a_version(cls, values):
        return {"version_number": 1, **values}

    @functools.cached_property
    def size(self):
        return len(self.tensor_content)


def test_a_field_that_is_declared_again_stays_protojson():
    expected = {"versionNumber": 1, "tensorContent": "/w==", "int64Val": ["7"]}
    assert Tensor(int64_val=[7]).model_dump(mode="json") == expected
    assert Tensor(int64_val=[7]).to_dict() == expected
    assert faults(Tensor, int64_val=[7, 8]) == [("too_long", ("int64_val",))]


def test_a_validator_gets_a_dict_from_every_reader():
    read = [Tensor.parse(b"R\1\7"), Tensor.from_json('{"int64Val": [7]}')]
    assert [*read, tfmodels.loads("int64_val: 7", Tensor)] == [Tensor(int64_val=[7])] * 3


def test_a_cached_property_is_no_content():
    tensor = Tensor()
    assert (tensor.size, tensor) == (1, Tensor())


@pytest.mark.parametrize("model", [TensorProto, Tensor])
def test_serializing_as_any_is_protojson(model):
    tensor = model(tensor_content=b"\xff", float_val=[math.nan], int64_val=[1])
    written = tensor.model_dump_json(serialize_as_any=True, exclude={"version_number"})
    assert json.loads(written) == {"tensorContent": "/w==", "floatVal": ["NaN"], "int64Val": ["1"]}


@pytest.mark.parametrize("mode", ["python", "json"])
def test_filters_reach_into_lists_and_maps(mode):
    config = ConfigProto(device_count={"CPU": 1, "GPU": 2}, device_filters=["a", "b"])
    expected = {"deviceCount": {"CPU": 1}, "deviceFilters": ["b"]}
    exclude = {"device_count": {"GPU"}, "device_filters": {0}}
    include = {"device_count": {"CPU"}, "device_filters": {1}}
    assert config.model_dump(mode=mode, exclude=exclude) == expected
    assert config.model_dump(mode=mode, include=include) == expected


def test_a_list_filled_in_place_counts_as_set():
    node = NodeDef(name="a")
    node.input.append("b")
    assert node.model_dump(exclude_unset=True) == {"name": "a", "input": ["b"]}


@pytest.mark.parametrize(
    ("model", "options"), [(TensorProto, {"exclude": {"dtype"}}), (Tensor, {})]
)
def test_a_wrong_value_in_a_list_is_placed(model, options):
    tensor = model(int_val=[1])
    tensor.int_val.append(2**40)
    with pytest.raises(tfmodels.EncodeError, match="/intVal/1"):
        tensor.model_dump_json(**options)


class FloatArgument(ArgDescriptor):
    arg_type: Literal[ArgType.FLOAT] = ArgType.FLOAT


class WideArgument(ArgDescriptor):
    arg_type: Literal[ArgType.DOUBLE, ArgType.INT64]


Argument = Annotated[FloatArgument | WideArgument, pydantic.Field(discriminator="arg_type")]


class Op(OpDescriptor):
    arg_descriptor: list[Argument] = pydantic.Field(default=[])


def test_an_enum_discriminates_a_union():
    op = Op(arg_descriptor=[{"argType": "FLOAT"}, {"arg_type": 3}, {"argType": ArgType.DOUBLE}])
    assert list(map(type, op.arg_descriptor)) == [FloatArgument, WideArgument, WideArgument]
    tags = [{"argType": name} for name in ("FLOAT", "INT64", "DOUBLE")]
    assert op.model_dump(mode="json") == {"argDescriptor": tags}
    assert Op.model_validate_json(op.model_dump_json()) == Op.parse(bytes(op)) == op
    schema = pydantic.TypeAdapter(Argument).json_schema()
    assert schema["discriminator"]["mapping"]["INT64"].endswith("/WideArgument")


@pytest.mark.parametrize("tag", ["BOOL", 4, True, tfmodels.DataType.DT_FLOAT])
def test_a_wrong_tag_is_refused(tag):
    assert faults(Op.model_validate, {"argDescriptor": [{"argType": tag}]})


def test_a_subclass_of_the_main_program_travels_through_cloudpickle():
    pytest.importorskip("cloudpickle")
    pytest.importorskip("grpc_tools")
    sender = """
import sys, cloudpickle, pydantic, tfmodels
from tests.codec.legacy import ORDER, order_type

class Loud(tfmodels.NodeDef):
    @pydantic.field_validator("op")
    @classmethod
    def loudly(cls, op):
        return op.upper()

class Mine(order_type()):
    owner: str = "me"

messages = [tfmodels.loads('op: "a"', Loud), tfmodels.loads(ORDER, Mine)]
sys.stdout.buffer.write(cloudpickle.dumps(messages))
"""
    sent = subprocess.check_output([sys.executable, "-c", sender], cwd=Path(__file__).parents[2])
    node, order = pickle.loads(sent)
    assert (node.op, type(node).parse(b"\x12\1b").op) == ("A", "B")
    assert order.owner == "me" and bytes(order) == bytes(tfmodels.loads(ORDER, order_type()))
    assert type(order).model_validate_json(order.model_dump_json()) == order


def test_a_type_with_forward_references_can_be_subclassed_before_its_first_use():
    program = """
import tfmodels
for name in ("tensorflow.ListValue", "VariantTensorDataProto", "google.protobuf.ListValue"):
    class Mine(tfmodels.model_for(name)):
        pass
    assert bytes(Mine()) == b""
"""
    subprocess.run([sys.executable, "-c", program], check=True)
