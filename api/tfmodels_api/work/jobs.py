"""The calls to the library. With its parameters and body bound, each is a job for a worker."""

import io
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import tfmodels
from tfmodels import Conversion, DecodeError, EncodeError, Finding, Input, Limits, Registry
from tfmodels_api.work.parameters import (
    ContractParameters,
    ConvertParameters,
    InspectParameters,
    ReadingParameters,
    ValidateParameters,
)

SETTING_BY_RULE = {"too-large": "max_body_bytes", "too-many-messages": "max_messages"}
# The keywords that all of the library's reading calls take, such as `format` and `limits`.
Reading: TypeAlias = dict[str, Any]


@dataclass(slots=True)
class Result:
    """The body of an answer. Where `content` is None, the findings say why there is none."""

    content: bytes | None
    type: str | None = None
    findings: list[Finding] = field(default_factory=list)
    truncated: bool = False
    losses: int = 0

    @property
    def limit_passed(self) -> Finding | None:
        return next((each for each in self.findings if each.rule in SETTING_BY_RULE), None)


class Job(NamedTuple):
    """One of the calls below, with its arguments. `filename` is only a hint for recognition."""

    call: Callable[["Job", Any, Reading], Result]
    parameters: Any
    body: bytes
    type: str | None = None
    format: str | None = None
    filename: str = ""

    def run(self, limits: Limits, registry: Registry) -> Result:
        reading = {"type": self.type, "format": self.format, "limits": limits, "registry": registry}
        reading["ignore_unknown"] = self.parameters.ignore_unknown
        try:
            return self.call(self, self.parameters, reading)
        except (DecodeError, EncodeError) as error:
            return Result(None, self.type, error.findings)
        except OSError as error:  # An archive lacks a member. No job opens anything else.
            return _refusal("wrong-format", error.strerror or str(error))


def validate(job: Job, asked: ValidateParameters, reading: Reading) -> Result:
    report = tfmodels.validate(job.body, filename=job.filename, checks=asked.options(), **reading)
    return Result(report.model_dump_json().encode(), report.type, report.findings, report.truncated)


def convert(job: Job, asked: ConvertParameters, reading: Reading) -> Result:
    style, content = asked.model_dump(exclude=set(ReadingParameters.model_fields)), io.BytesIO()
    with Input.open(io.BytesIO(job.body), name=job.filename, **reading) as source:
        done = Conversion(source, **style)
        content.writelines(done)
    return Result(content.getvalue(), source.type_name, done.findings, done.truncated, done.losses)


def inspect(job: Job, asked: InspectParameters, reading: Reading) -> Result:
    summary = tfmodels.summarize(job.body, name=job.filename, records=asked.records(), **reading)
    return Result(summary.model_dump_json().encode(), summary.type, summary.findings)


def contract(job: Job, asked: ContractParameters, reading: Reading) -> Result:
    try:
        text = tfmodels.Contract.document(
            job.body, asked.to, asked.signature, limits=reading["limits"]
        )
    except DecodeError:
        raise
    except ValueError as error:  # It has no such signature, or REST cannot serve that.
        return _refusal("invalid-parameter", str(error))
    return Result(text.encode(), "tensorflow.SavedModel")


def _refusal(rule: str, problem: str) -> Result:
    return Result(None, findings=[Finding(severity="error", rule=rule, path="", message=problem)])


def warm_up(registry: Registry) -> None:
    """Load what the library loads on first use, so that no request is charged for it."""
    for name in registry.type_names():
        registry.model_for(name)
    graph = b'node { name: "a" op: "NoOp" } node { name: "b" op: "NoOpp" input: "c" }'
    example = b'features { feature { key: "a" value { float_list { value: 1 } } } }'
    strictly, limits = ValidateParameters(target="2.13", untrusted=True), Limits()
    for type, text in (("tensorflow.GraphDef", graph), ("tensorflow.Example", example)):
        for to in tfmodels.FORMATS:
            written = Job(convert, ConvertParameters(to=to), text, type).run(limits, registry)
            if body := written.content:
                Job(validate, ValidateParameters(), body).run(limits, registry)
                Job(validate, strictly, body, type).run(limits, registry)
                Job(inspect, InspectParameters(), body).run(limits, registry)
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as folder:
        folder.writestr("saved_model.pbtxt", b"meta_graphs { graph_def { %b } }" % graph)
    Job(validate, strictly, archive.getvalue()).run(limits, registry)
    Job(contract, ContractParameters(), archive.getvalue()).run(limits, registry)
