"""What Python's own tools show of a model."""

import inspect
import pydoc

import pydantic
import pytest

import tfmodels
from tfmodels import AttrValue, KernelDef, NodeDef, QueueItem, TensorProto
from tfmodels.proto.tensorflow import FullTypeDef, KernelDefAttrConstraint


def test_help_shows_the_fields_and_their_descriptions():
    text = " ".join(pydoc.render_doc(KernelDef, renderer=pydoc.plaintext).replace("|", "").split())
    assert "device_type: str = ''" in text
    assert KernelDef.model_fields["priority"].description in text


@pytest.mark.parametrize("thing", [tfmodels, tfmodels.Message, tfmodels.DataType, KernelDef()])
def test_help_works_on_everything_else(thing):
    assert "tfmodels" in pydoc.render_doc(thing)


def test_the_signature_has_the_fields_before_and_after_pydantic_builds_the_class():
    class_ = tfmodels.model_for("tensorflow.JobDef")
    before = inspect.signature(class_)
    class_.model_json_schema()
    assert str(before) == "(*, name: str = '', tasks: dict[int, str] = {})"
    assert inspect.signature(class_) == before
    constraint = inspect.signature(KernelDef).parameters["constraint"]
    assert constraint.annotation == list[KernelDefAttrConstraint]


def test_the_defaults_of_every_signature_make_an_empty_message():
    for model in map(tfmodels.model_for, tfmodels.type_names()):
        defaults = {name: p.default for name, p in inspect.signature(model).parameters.items()}
        assert defaults.keys() == model.model_fields.keys()
        assert bytes(model(**defaults)) == b""


def test_a_subclass_has_pydantics_signature_without_our_internals():
    class Mine(KernelDef):
        priority: int = pydantic.Field(5, le=9)
        owner: str

    parameters = inspect.signature(Mine).parameters
    assert (parameters["priority"].default, parameters["deviceType"].annotation) == (5, str)
    assert parameters["owner"].default is inspect.Parameter.empty


def test_a_small_message_is_printed_whole():
    attrs = {name: AttrValue(list={"i": [1, 2, 2, 1, 1, 1]}) for name in "abcdefg"}
    attrs["strides"] = AttrValue(func={"attr": {"x": {"list": {"s": [bytes(range(99))]}}}})
    item = QueueItem(operation={"name": "Conv2D" * 20, "attrs": attrs})
    classes = {cls.__name__: cls for cls in map(type, _messages_in(item))}
    assert eval(str(item), classes) == item


def _messages_in(value):
    if isinstance(value, tfmodels.Message):
        yield value
        value = dict(value)
    if isinstance(value, dict):
        for each in value.values():
            yield from _messages_in(each)


def test_a_large_or_endless_message_is_printed_as_an_outline():
    endless = FullTypeDef()
    endless.args.append(endless)
    for message in (endless, NodeDef(name="n" * 6000), TensorProto(int_val=[1] * 6000)):
        assert "..." in repr(message) and len(repr(message)) < 200
    endless.args.clear()
