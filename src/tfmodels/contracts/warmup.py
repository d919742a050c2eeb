"""Writing the requests that Serving runs before it offers a model."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

from tfmodels.checks.checker import Checker, finding_of
from tfmodels.contracts.examples import example_message
from tfmodels.contracts.judging import rest_verdict
from tfmodels.contracts.models import RestRequest
from tfmodels.contracts.requests import RequestJudge
from tfmodels.contracts.served import ModelSource, ServedModel, served_model
from tfmodels.diagnostics.errors import DecodeError
from tfmodels.diagnostics.findings import Finding
from tfmodels.io.atomic import write_file
from tfmodels.io.dumping import dumps
from tfmodels.io.inputs import Input
from tfmodels.model import Message
from tfmodels.model.lookup import as_model
from tfmodels.proto.tensorflow.serving import PredictionLog
from tfmodels.savedmodel.warmup import FILE, MOST_RECORDS, log_findings
from tfmodels.storage import PathLike

# The member of a PredictionLog that holds each kind of request.
_MEMBERS = {
    "tensorflow.serving.PredictRequest": "predict_log",
    "tensorflow.serving.ClassificationRequest": "classify_log",
    "tensorflow.serving.RegressionRequest": "regress_log",
    "tensorflow.serving.MultiInferenceRequest": "multi_inference_log",
}


def write_warmup(
    path: PathLike | IO[bytes],
    model: ModelSource,
    requests: Iterable[PathLike | IO[bytes] | RestRequest | Message] = (),
) -> list[Finding]:
    """Write a warm-up file, or nothing if a request does not fit the model.

    Args:
        path: The file. Serving reads `assets.extra/tf_serving_warmup_requests` in a version's
            folder; `assets.extra` is made if it is missing.
        model: As for `contract_for`.
        requests: A contract's `Request`s, Serving's protobuf requests or `PredictionLog`s, or
            files of such messages or of a REST body. With none, each signature gets an example.

    Returns:
        The warnings.

    Raises:
        DecodeError: If a request cannot be read or does not fit the model.
        ValueError: If there are over 1,000 requests, or none and no example can be made.
        OSError: If a file cannot be read or written.
    """
    # Serving runs the file on the version that holds it, whichever a request names.
    maker = _Maker(ServedModel(served_model(model).signatures))
    given = (
        [requests] if isinstance(requests, str | os.PathLike | Message | RestRequest) else requests
    )
    logs = list(islice(maker.logs(given), MOST_RECORDS + 1))
    if any(finding.severity == "error" for finding in maker.findings):
        raise DecodeError(maker.findings)
    if len(logs) > MOST_RECORDS:
        raise ValueError(f"Serving refuses a warm-up file of more than {MOST_RECORDS:,} requests")
    if not logs:
        reasons = "".join(f"; {finding.message}" for finding in maker.findings[:3])
        raise ValueError(f"there is no request to write{reasons}")
    if isinstance(path, str | os.PathLike) and Path(path).parent.name == Path(FILE).parent.name:
        Path(path).parent.mkdir(exist_ok=True)
    write_file(path, [dumps(log, "tfrecord") for log in logs])
    return maker.findings


class _Maker:
    def __init__(self, model: ServedModel) -> None:
        self._model = model
        self._checker, self._judge = Checker(), RequestJudge(model)
        self.findings: list[Finding] = []

    def logs(self, requests: Iterable[Any]) -> Iterator[PredictionLog]:
        request = None
        for request in requests:
            if isinstance(request, RestRequest):
                yield self._log(request.to_message(), self.findings)
            elif hasattr(request, "SerializeToString"):
                yield self._log(as_model(request), self.findings)
            else:
                yield from self._logs_in(request)
        for signature in self._model.signatures.values() if request is None else ():
            try:
                yield self._log(example_message(signature), self.findings)
            except ValueError as reason:
                problem = f"{signature} is left out: {reason}"
                self.findings.append(_finding("warning", "request-signature", problem))

    def _logs_in(self, file: PathLike | IO[bytes]) -> Iterator[PredictionLog]:
        with Input.open(file) as source:
            for reading in source:
                if verdict := rest_verdict(source, reading, self._model):
                    found = verdict.log.findings()
                    if verdict.body and not verdict.log.failed:
                        yield self._log(verdict.body.to_message(), [])
                else:
                    found = reading.log.findings()
                    if reading.message is not None:
                        yield self._log(reading.message, found)
                named = {"file": source.name or None}
                self.findings += (source.placed(it).model_copy(update=named) for it in found)

    def _log(self, message: Message, findings: list[Finding]) -> PredictionLog:
        """The message as a record. What the gate would say of it is added to `findings`."""
        name = message.__descriptor__.name
        if isinstance(message, PredictionLog):
            findings += log_findings(message)
            log = message
        elif name in _MEMBERS:
            log = PredictionLog.model_validate({_MEMBERS[name]: {"request": message}})
        else:
            problem = f"this is a {name}, and no request to Serving"
            findings.append(_finding("error", "wrong-type", problem))
            return PredictionLog()
        findings += self._checker.findings(message)
        findings += map(finding_of, self._judge.faults(message))
        return log


def _finding(severity: Any, rule: str, message: str) -> Finding:
    return Finding(severity=severity, rule=rule, path="", message=message)
