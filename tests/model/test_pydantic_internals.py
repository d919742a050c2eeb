"""What model/pydantic_internals.py relies on, shown on pydantic's own `BaseModel`."""

import re
from pathlib import Path

import pydantic
import pytest
from pydantic import BaseModel
from pydantic_core import SchemaValidator

import tfmodels
from tfmodels.model import pydantic_internals as internals


class Plain(BaseModel, frozen=True, extra="allow"):
    a: int = 0
    b: int = 0
    _secret: int = 7


def test_the_slots_are_all_that_an_instance_has_beside_its_values():
    assert set(BaseModel.__slots__) == {"__dict__", *internals.SLOTS}


def test_an_instance_works_with_its_slots_filled_by_us():
    model = object.__new__(Plain)
    for slot in internals.SLOTS:
        internals.fill_slot(model, slot, lambda _: {"b"})
    assert (model.model_fields_set, model.model_extra) == ({"b"}, None)
    internals.set_content(model, {"a": 1, "b": 2}, {"a"})
    assert model.model_copy().model_dump(exclude_unset=True) == {"a": 1}


def test_the_set_of_fields_is_the_models_own():
    model = Plain()
    internals.fields_set_of(model).add("b")
    assert model.model_dump(exclude_unset=True) == {"b": 0}


def test_the_validator_of_the_fields_returns_three_things():
    validator = SchemaValidator(
        Plain.__pydantic_core_schema__["schema"], {"extra_fields_behavior": "allow"}
    )
    result = internals.Validated(*validator.validate_python({"a": "1", "c": 2}))
    assert result == internals.Validated({"a": 1, "b": 0}, {"c": 2}, {"a", "c"})


def test_private_values_are_one_dict():
    assert internals.private_values(Plain()) == {"_secret": 7}


def test_one_field_is_validated_even_if_the_model_is_frozen():
    model = Plain()
    internals.validate_field(model, "a", "1")
    assert (model.a, model.model_fields_set) == (1, {"a"})
    with pytest.raises(pydantic.ValidationError):
        internals.validate_field(model, "a", "x")


@pytest.mark.parametrize("is_marked", [False, True])
def test_only_an_unmarked_init_is_called_for_documents(is_marked):
    calls = []

    def init(self, **values):
        calls.append(values)
        BaseModel.__init__(self, **values)

    class Mine(BaseModel):
        __init__ = internals.keep_from_documents(init) if is_marked else init

    Mine.model_validate({})
    assert bool(calls) != is_marked


def test_an_adapter_is_built_at_once_for_a_class_that_is_not():
    class Deferred(BaseModel, defer_build=True):
        pass

    assert not pydantic.TypeAdapter(Deferred).pydantic_complete
    internals.stop_deferring(Deferred)
    assert not Deferred.__pydantic_complete__
    assert pydantic.TypeAdapter(Deferred).pydantic_complete


def test_no_other_module_touches_pydantics_private_attributes():
    public_hooks = {"__pydantic_init_subclass__", "__pydantic_on_complete__"}
    touching = [
        path.name
        for path in (Path(tfmodels.__file__).parent / "model").glob("*.py")
        if set(re.findall(r"__pydantic_\w+|pydantic\._\w+", path.read_text())) - public_hooks
    ]
    assert touching == ["pydantic_internals.py"]
