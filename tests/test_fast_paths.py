"""The fast paths take ordinary input, and give what the general readers and writers give."""

import random

import pytest

import tfmodels
from tests.oracle import canonical, google_write
from tests.random_messages import random_message
from tests.reference_data import corpus
from tfmodels.model.fast.specialiser import GAVE_UP, Specialiser


@pytest.mark.parametrize("name", tfmodels.type_names())
def test_nothing_changes_without_them(name, monkeypatch):
    def results():
        for seed in range(3):
            expected = random_message(name, random.Random(f"fast {name} {seed}"))
            for format, data in (
                ("binary", canonical(expected)),
                ("json", google_write(expected, "json")),
            ):
                message = tfmodels.loads(data, name, format=format)
                yield message, message.model_fields_set, tfmodels.dumps(message, format)

    fast = list(results())
    monkeypatch.setattr(Specialiser, "run", lambda *arguments: GAVE_UP)
    assert list(results()) == fast


@pytest.mark.parametrize(
    ("path", "name"),
    [("graphs/densenet201_topology.pb", "GraphDef"), ("registry/kernels_all.pb", "KernelList")],
)
def test_real_files_take_them(path, name, monkeypatch):
    run, taken = Specialiser.run, []

    def observed(*arguments):
        result = run(*arguments)
        taken.append(result is not GAVE_UP)
        return result

    monkeypatch.setattr(Specialiser, "run", observed)
    message = tfmodels.loads(corpus(path).read_bytes(), name, format="binary")
    tfmodels.dumps(message, "binary")
    tfmodels.loads(tfmodels.dumps(message, "json"), name, format="json")
    assert taken == [True] * 4
