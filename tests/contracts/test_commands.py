"""`tfmodels contract` and `tfmodels warmup`."""

import json
import pickle
import shutil
from pathlib import Path

import pytest

import tfmodels
from tests.cli.running import tfmodels as command
from tests.contracts.building import CLASSIFIER, info, model
from tests.savedmodel.building import EXPORT
from tfmodels.proto.tensorflow.serving import PredictionLog

WARMUP = "assets.extra/tf_serving_warmup_requests"


def test_the_contract_of_a_folder_an_archive_and_bytes(tmp_path):
    contract = tfmodels.contract_for(EXPORT)
    archive = shutil.make_archive(tmp_path / "model", "gztar", EXPORT)
    for source in (EXPORT, EXPORT / "3/saved_model.pb", archive):
        assert json.loads(command("contract", source).data) == contract.json_schema()
    assert json.loads(command("contract", EXPORT, "--to", "openapi").data) == contract.openapi()
    assert tfmodels.contract_for(Path(archive).read_bytes()).openapi() == contract.openapi()
    checks = pickle.loads(pickle.dumps(tfmodels.Checks(model=archive)))
    request = tfmodels.contract_for(EXPORT / "1").example().to_message(version=1)
    assert tfmodels.validate(bytes(request), type(request), checks=checks).valid


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ([EXPORT, "--signature", "x"], 2, "no signature 'x'"),
        ([EXPORT / "4"], 2, "No such file"),
        ([EXPORT.parent / "kernel.pbtxt"], 1, "error"),
    ],
)
def test_a_contract_that_cannot_be_made(arguments, status, words):
    run = command("contract", *arguments)
    assert (run.status, run.data) == (status, b"") and words in run.err


def test_a_warmup_file_passes_the_gate(copy, tmp_path):
    folder = copy("2")
    (body := tmp_path / "body.json").write_text('{"instances": [[1, 2, 3, 4]]}')
    proto = EXPORT.parent / "request.json"
    for requests in ([], [body, proto], [folder / WARMUP, body]):
        assert command("warmup", folder, *requests, "-o", folder / WARMUP).status == 0
        assert command("validate", "--strict", folder).status == 0
    logs = list(tfmodels.read_records(folder / WARMUP, PredictionLog))
    values = [log.predict_log.request.inputs["features"].float_val for log in logs]
    assert values == [[1, 2, 3, 4], [0.5, 1, 0, 2], [1, 2, 3, 4]]


def test_nothing_is_written_if_a_request_does_not_fit(tmp_path):
    (body := tmp_path / "body.json").write_text('{"instances": [[1, 2, 3]]}')
    for request in (body, EXPORT.parent / "kernel.pbtxt"):
        run = command("warmup", EXPORT / "2", request, "-o", tmp_path / "out")
        assert run.status == 1 and request.name in run.err
    example = tfmodels.contract_for(EXPORT).example()
    with pytest.raises(ValueError, match="1,000"):
        tfmodels.write_warmup(tmp_path / "out", EXPORT, [example] * 1001)
    assert not (tmp_path / "out").exists()


def test_each_signature_that_can_be_called_gets_an_example(tmp_path):
    each = CLASSIFIER.model_copy(deep=True)
    each.signature_def |= model({"x": info([-1, 2], "DT_HALF")}, name="half").signature_def
    each.signature_def |= model({"x": {"coo_sparse": {}}}, name="sparse").signature_def
    (warning,) = tfmodels.write_warmup(tmp_path / "out", each)
    assert "'sparse' is left out" in warning.message
    half, classify = tfmodels.read_records(tmp_path / "out", PredictionLog)
    assert half.predict_log and classify.classify_log
    assert tfmodels.validate_file(tmp_path / "out", PredictionLog, model=each).findings == []
