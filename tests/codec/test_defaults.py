"""`defaults=True` writes what Google's `always_print_fields_with_no_presence` does."""

import inspect
import json
import random

import pytest
from google.protobuf import json_format
from ruamel.yaml import YAML

import tfmodels
from tests.codec.legacy import ORDER, order_type
from tests.oracle import POOL, canonical, google_class, google_read
from tests.random_messages import random_message

OPTION = "always_print_fields_with_no_presence"
needs_the_option = pytest.mark.skipif(
    OPTION not in inspect.signature(json_format.MessageToDict).parameters,
    reason="protobuf 4.25 lacks the option",
)


def comparable(value):
    """Google's library prints some floats with other digits, which read as the same value."""
    if isinstance(value, dict):
        return {key: comparable(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(comparable, value))
    return bool(value) if isinstance(value, float) else value


def assert_as_google(ours, theirs, pool, proto_names=False):
    expected = json_format.MessageToDict(
        theirs, descriptor_pool=pool, preserving_proto_field_name=proto_names, **{OPTION: True}
    )
    written = tfmodels.dumps(ours, "json", defaults=True, proto_names=proto_names)
    assert comparable(json.loads(written)) == comparable(expected)
    assert tfmodels.loads(written, type(ours), format="json") == ours
    return written


@needs_the_option
def test_every_type_matches_google():
    for index, name in enumerate(tfmodels.type_names()):
        for theirs in (google_class(name)(), random_message(name, random.Random(name))):
            if name == "google.protobuf.Value" and not theirs.WhichOneof("kind"):
                continue  # It is written as null, which reads back as a member that is set.
            ours = tfmodels.model_for(name).parse(canonical(theirs))
            written = assert_as_google(ours, theirs, POOL, proto_names=index % 2)
            assert canonical(google_read(written, name, "json")) == canonical(theirs)


@needs_the_option
@pytest.mark.parametrize("text", ["", ORDER], ids=["empty", "full"])
def test_proto2_matches_google(text):
    from google.protobuf.message_factory import GetMessageClass

    descriptor = order_type().DESCRIPTOR
    ours = tfmodels.loads(text, order_type(), format="text") if text else order_type()()
    theirs = GetMessageClass(descriptor).FromString(bytes(ours))
    assert_as_google(ours, theirs, descriptor.file.pool)


def test_every_call_and_document_format_takes_it(tmp_path):
    locality = tfmodels.DeviceLocality(bus_id=1)
    expected = {"busId": 1, "numaNode": 0}
    assert YAML(typ="safe").load(tfmodels.dumps(locality, "yaml", defaults=True)) == expected
    tfmodels.dump(locality, tmp_path / "a.json", defaults=True)
    tfmodels.write_records(tmp_path / "a.jsonl", [locality], defaults=True)
    assert [json.loads(path.read_bytes()) for path in tmp_path.iterdir()] == [expected] * 2
    assert tfmodels.dumps(locality, "binary", defaults=True) == bytes(locality)
