"""The forms in which paths, messages and definitions may be given."""

import pytest

import tfmodels
from tests.oracle import google_class
from tests.savedmodel.building import EXPORT

GRAPH = tfmodels.GraphDef(node=[{"name": "a", "op": "Mine"}])


def googles(message):
    return google_class(message.__descriptor__.name).FromString(bytes(message))


@pytest.mark.parametrize(
    "call",
    [
        tfmodels.validate_file,
        tfmodels.read_variables,
        tfmodels.summarize,
        lambda path: tfmodels.diff(path, EXPORT / "1"),
        lambda path: tfmodels.check(GRAPH, model=path),
    ],
)
def test_an_empty_path_is_not_the_working_folder(monkeypatch, call):
    monkeypatch.chdir(EXPORT / "1")
    call(".")
    with pytest.raises(FileNotFoundError):
        call("")


def test_ops_and_kernels_as_files_or_as_googles_messages(tmp_path):
    ops = tfmodels.loads('op { name: "Mine" }', "OpList")
    kernels = tfmodels.loads('kernel { op: "Other" }', "KernelList")
    tfmodels.dump(ops, ops_file := tmp_path / "ops.pbtxt")
    tfmodels.dump(kernels, kernels_file := tmp_path / "kernels.pb")
    for keywords in (
        {"ops": str(ops_file), "kernels": kernels_file},
        {"ops": googles(ops), "kernels": googles(kernels)},
        {"ops": googles(ops).op, "kernels": googles(kernels).kernel},
    ):
        assert [each.rule for each in tfmodels.check(GRAPH, **keywords)] == ["no-kernel"]


def test_googles_messages_are_checked_and_compared():
    assert [each.rule for each in tfmodels.check(googles(GRAPH))] == ["unknown-op"]
    (change,) = tfmodels.diff(googles(GRAPH), tfmodels.GraphDef())
    assert (change.kind, change.path) == ("removed", "/node/a")
    request = tfmodels.model_for("PredictRequest")()
    model = googles(tfmodels.load(EXPORT / "1"))
    assert [each.rule for each in tfmodels.check(request, model=model)] == ["request-input"]
    with pytest.raises(TypeError, match="SavedModel"):
        tfmodels.check(request, model=GRAPH)


def test_a_dict_is_no_content():
    with pytest.raises(TypeError, match="not dict; give its JSON text"):
        tfmodels.validate({"instances": []})
