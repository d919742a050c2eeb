"""The file of requests that Serving runs before it offers a model. A fault in it stops the load."""

import os
from typing import IO, Any

from tfmodels.diagnostics.limits import Limits
from tfmodels.io.inputs import Input
from tfmodels.savedmodel.folder import Findings, finding_in

FILE = "assets.extra/tf_serving_warmup_requests"
TYPE = "tensorflow.serving.PredictionLog"
MOST_RECORDS = 1000


def as_serving_reads(stream: IO[bytes], limits: Limits) -> Input:
    return Input(stream, TYPE, name=FILE, format="tfrecord", limits=limits)


def record_findings(source: Input, log: Any) -> Findings:
    """What Serving has against the latest record, if the source has the warm-up file's name."""
    if os.path.basename(source.name) != os.path.basename(FILE):
        return
    if not source.record and (source.compression or source.format != "tfrecord"):
        problem = (
            f"Serving reads only a plain TFRecord file, not {source.compression or source.format}"
        )
        yield finding_in(None, "invalid-warmup", problem)
    if source.record == MOST_RECORDS:
        problem = f"Serving refuses a warm-up file of more than {MOST_RECORDS:,} records"
        yield source.placed(finding_in(None, "invalid-warmup", problem))
    yield from map(source.placed, log_findings(log))


def log_findings(log: Any) -> Findings:
    """What Serving has against one PredictionLog as a warm-up record."""
    kinds = [it for it in log.__descriptor__.fields if it.oneof and getattr(log, it.name)]
    if not kinds:
        problem = "the record has no request; wrap one in a PredictionLog, as its predict_log"
        yield finding_in(None, "invalid-warmup", problem, "warning")
    for kind in kinds:
        if kind.name in ("session_run_log", "predict_streamed_log"):
            problem = f"Serving cannot warm up with a {kind.name}"
        elif getattr(log, kind.name).request is None:
            problem = f"the {kind.name} has no request, and Serving refuses an empty one"
        else:
            continue
        yield finding_in(None, "invalid-warmup", problem, path=f"/{kind.json_name}")
