"""The catalog holds what upstream has, under the right names, and loads lazily."""

import re
import subprocess
import sys
import types
from pathlib import Path

import pytest
from google.protobuf import text_format
from google.protobuf.descriptor_pb2 import FileDescriptorSet

import tfmodels
from tests.oracle import POOL
from tests.reference_data import SHARED, needs_shared, table
from tools.extract_descriptors import DESCRIPTORS, EXTRACTED, read_files, strip
from tools.generator.sources import messages_in


@needs_shared
def test_the_extracted_descriptors_are_the_reference():
    reference = FileDescriptorSet.FromString((SHARED / "reference/tensorflow.binpb").read_bytes())
    for file in reference.file:
        file.ClearField("options")
    extracted = text_format.Parse(EXTRACTED.read_text(), FileDescriptorSet())
    # The reference holds only the files of TensorFlow's and Serving's wheels.
    others = ("tensorflow_metadata/", "tensorboard/")
    assert {file.name: file for file in extracted.file if not file.name.startswith(others)} == {
        file.name: file for file in reference.file
    }
    names = {name for name, _ in messages_in(reference.file)}
    assert len([name for name in names if not name.startswith("google.protobuf.")]) == 638
    assert names <= set(tfmodels.type_names())


@needs_shared
@pytest.mark.parametrize("facts", ["nd4j", "tensorflow-scala", "retired-fields"])
def test_our_own_declarations_match_the_facts(facts):
    for row in table(f"facts/{facts}.tsv"):
        if row["type"] == "enum value":
            values = POOL.FindEnumTypeByName(row["owner"]).values_by_name
            assert values[row["member"]].number == int(row["number"])
            continue
        field = (
            tfmodels.model_for(row["owner"]).__descriptor__.by_proto_name[row["member"]].declared
        )
        type = f"map<{field.key},{field.type}>" if field.key else field.type
        found = (str(field.number), type, "repeated" * field.repeated, field.oneof or "")
        assert found == (row["number"], row["type"], row["label"], row["oneof"])


@pytest.mark.parametrize(
    ("given", "full"),
    [
        ("tensorflow.AutotuningLog", "xla.AutotuningLog"),
        ("tensorflow.AutotuneResult.ConvKey", "xla.AutotuneResult.ConvKey"),
        ("AutotuningLog", "xla.AutotuningLog"),
        ("TensorProto", "tensorflow.TensorProto"),
        ("QueueItem", "tensorflow.eager.QueueItem"),
        ("eager.QueueItem", "tensorflow.eager.QueueItem"),
        ("KernelDefAttrConstraint", "tensorflow.KernelDef.AttrConstraint"),
        ("GPUOptions", "tensorflow.GPUOptions"),
    ],
)
def test_names(given, full):
    assert tfmodels.model_for(given) is tfmodels.model_for(full)


@pytest.mark.parametrize(
    ("given", "candidate"),
    [("Duration", "google.protobuf.Duration"), ("kerneldf", "tensorflow.KernelDef")],
)
def test_an_unclear_name_lists_candidates(given, candidate):
    with pytest.raises(tfmodels.UnknownTypeError, match=re.escape(candidate)) as caught:
        tfmodels.model_for(given)
    assert candidate in caught.value.candidates


def test_every_released_name_keeps_its_meaning():
    released = Path(__file__).with_name("released_types.txt").read_text().splitlines()[1:]
    today = tfmodels.CATALOG.loader.messages()
    then = {name: today[name] for name in released}
    load = lambda name: tfmodels.CATALOG.find_class(name) if name in then else None  # noqa: E731
    former = tfmodels.Registry(types.SimpleNamespace(messages=lambda: then, load=load))
    resolved = 0
    for name in released:
        parts = name.split(".")
        for short in {then[name][1], *(".".join(parts[start:]) for start in range(len(parts)))}:
            try:
                model = former.model_for(short)
            except tfmodels.UnknownTypeError:
                continue  # It was ambiguous already.
            assert tfmodels.model_for(short) is model
            resolved += 1
    assert resolved > 1800


@needs_shared
@pytest.mark.parametrize(("name", "count"), [("xla", 14), ("serving", 4)])
def test_the_imported_descriptors_are_the_reference(name, count):
    reference = FileDescriptorSet.FromString((SHARED / f"reference/{name}.binpb").read_bytes())
    by_name = {file.name: file for file in reference.file}
    imported = read_files(DESCRIPTORS / f"{name}.txtpb")
    assert len(imported) == count
    for file in imported:
        strip(by_name[file.name])
        assert file.message_type == by_name[file.name].message_type
        assert file.enum_type == by_name[file.name].enum_type


def test_first_use_loads_little():
    program = (
        "import sys, tfmodels; tfmodels.loads('op: \"A\"', tfmodels.KernelDef); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"fastapi", "numpy", "tensorflow", "typer", "rich"} & set(modules)
    assert len([name for name in modules if name.startswith("tfmodels.proto.")]) < 12


def test_every_public_name_loads():
    assert all(getattr(tfmodels, name) for name in tfmodels.__all__)
