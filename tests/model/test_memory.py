"""The readers save memory, and no user may notice."""

import copy
import json

import pytest
from pydantic import ValidationError

from tfmodels import DecodeError, GraphDef
from tfmodels.proto.org.nd4j.ir import OpDescriptorList


def test_json_that_pydantic_reads_again_is_whole():
    document = {"opList": [{"name": "a"}, {"argDescriptor": [{"int64_value": "3"}]}]}
    first, second = OpDescriptorList.model_validate_json(json.dumps(document)).op_list
    assert (first.name, second.arg_descriptor[0].int64_value) == ("a", 3)


def test_a_fault_after_sound_items_has_its_place_and_input():
    text = '{"node": [{"name": "a"}, {"name": 1}, {"input": ["b", 2]}]}'
    with pytest.raises(ValidationError) as refusal:
        GraphDef.model_validate_json(text)
    errors = [(error["loc"], error["input"]) for error in refusal.value.errors()]
    assert errors == [(("node", 1, "name"), 1), (("node", 2, "input", 1), 2)]
    with pytest.raises(DecodeError, match="/node/1/name"):
        GraphDef.from_json(text)


@pytest.mark.parametrize("read", [GraphDef.model_validate, GraphDef.from_dict])
def test_a_users_document_is_left_as_it_was(read):
    document = {"node": [{"name": "a"}, {"name": "b"}]}
    assert read(given := copy.deepcopy(document)).model_dump() == given == document
