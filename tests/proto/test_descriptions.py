"""The types that users meet are described, but for the members that are listed as unknown."""

from pathlib import Path

import tfmodels
from tfmodels.descriptors.enums import enum_descriptor
from tfmodels.proto._index import ENUMS, MESSAGES
from tfmodels.recognition.kinds import FILE_KINDS, RECORD_KINDS

_PACKAGES = {
    *("tensorflow", "tensorflow.serving", "tensorflow.eager", "tensorflow.profiler"),
    *("tensorflow.data", "tensorflow.data.experimental", "tensorflow.data.model"),
    *("tensorflow.metadata.v0", "tensorboard.projector", "google.protobuf", "org.nd4j.ir"),
    *("org.platanios.tensorflow.proto", "org.platanios.tensorflow.proto.google"),
}
# Hundreds of compiler flags, which change with every release.
_LEFT_OUT = "xla.DebugOptions"
_EXCEPTIONS = Path(__file__).parents[2] / "tools" / "descriptions" / "unknown.txt"


def _stated_set():
    """The classes of those packages and of the recognised types, and all that they reach."""
    rows = (line.split() for line in (MESSAGES + ENUMS).splitlines() if line)
    names = [name for name, package, *_ in rows if package in _PACKAGES]
    names += [kind.name for kind in (*FILE_KINDS, *RECORD_KINDS)]
    classes = {}
    while names:
        name = names.pop()
        if name not in classes and name != _LEFT_OUT:
            classes[name] = cls = tfmodels.CATALOG.find_class(name)
            fields = cls.__descriptor__.fields if name in tfmodels.CATALOG else ()
            names += [field.declared.type for field in fields if "." in field.declared.type]
    return classes


def _undescribed(name, cls):
    """Without a description, a type or a field shows its declaration."""
    if cls.__doc__.startswith((f"`message {name}`", f"`enum {name}`")):
        yield name
    if issubclass(cls, tfmodels.Message):
        for field in cls.__descriptor__.fields:
            if cls.model_fields[field.name].description.endswith(f" = {field.number}`"):
                yield f"{name}.{field.proto_name}"
    else:
        enum = enum_descriptor(cls)
        yield from (f"{name}.{value}" for value in enum.by_name if value not in enum.descriptions)


def test_all_is_described_but_the_listed_exceptions():
    missing = {each for name, cls in _stated_set().items() for each in _undescribed(name, cls)}
    lines = _EXCEPTIONS.read_text().splitlines()
    listed = {line for line in lines if line and not line.startswith("#")}
    assert not missing - listed, "describe these in tools/descriptions/"
    assert not listed - missing, f"remove these from {_EXCEPTIONS.name}"


def test_a_docstring_has_the_descriptions_of_its_fields():
    docstring = " ".join(tfmodels.KernelDef.__doc__.split())
    for name, info in tfmodels.KernelDef.model_fields.items():
        assert f"{name}: {info.description}" in docstring


def test_a_value_is_described_under_its_proto_name_where_python_has_another():
    enum = enum_descriptor(tfmodels.CATALOG.find_class("tensorflow.DataClass"))
    assert enum.by_name["DATA_CLASS_SCALAR"].name == "SCALAR"
    assert enum.descriptions["DATA_CLASS_SCALAR"].startswith("One floating-point number")


def test_a_field_without_a_description_shows_its_declaration():
    field = tfmodels.model_for(_LEFT_OUT).model_fields["xla_dump_to"]
    assert field.description == "`optional string xla_dump_to = 109`"
