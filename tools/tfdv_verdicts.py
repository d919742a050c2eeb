"""Record what tensorflow-data-validation says of each case in tests/features/tfdv.jsonl.

Run it with a Python that has that package; tfmodels is not needed. To add a case, add a line with
a `schema` and `rows`. In a row, null is a feature with no kind, a kind's name is an empty list of
that kind, and {"steps": [...]} is a feature list.
"""

import json
from pathlib import Path
from typing import Any

import tensorflow as tf
import tensorflow_data_validation as tfdv
from google.protobuf import text_format
from tensorflow_data_validation.statistics.stats_impl import generate_statistics_in_memory
from tensorflow_metadata.proto.v0 import anomalies_pb2, schema_pb2
from tfx_bsl.coders import example_coder, sequence_example_coder

_CASES = Path(__file__).parent.parent / "tests" / "features" / "tfdv.jsonl"
_KINDS = {int: "int64_list", float: "float_list", str: "bytes_list"}


def _feature(values: Any) -> Any:
    if not isinstance(values, list):
        return tf.train.Feature(**({values: {}} if values else {}))
    encoded = [each.encode() if isinstance(each, str) else each for each in values]
    return tf.train.Feature(**{_KINDS[type(values[0])]: {"value": encoded}})


def _batch(rows: list[dict[str, Any]]) -> Any:
    records = []
    for row in rows:
        flat = {name: _feature(each) for name, each in row.items() if not isinstance(each, dict)}
        example = tf.train.SequenceExample(context=tf.train.Features(feature=flat))
        for name in row.keys() - flat.keys():
            steps = map(_feature, row[name]["steps"])
            example.feature_lists.feature_list[name].feature.extend(steps)
        records.append(example.SerializeToString())
    if any(isinstance(each, dict) for row in rows for each in row.values()):
        decoder = sequence_example_coder.SequenceExamplesToRecordBatchDecoder("##SEQUENCE##")
    else:
        decoder = example_coder.ExamplesToRecordBatchDecoder()
    return decoder.DecodeBatch(records)


def _anomalies(case: dict[str, Any]) -> list[str]:
    schema = text_format.Parse(case["schema"], schema_pb2.Schema())
    statistics = generate_statistics_in_memory(
        _batch(case["rows"]), tfdv.StatsOptions(schema=schema)
    )
    found = tfdv.validate_statistics(statistics, schema)
    infos = [*found.anomaly_info.values(), found.dataset_anomaly_info]
    names = anomalies_pb2.AnomalyInfo.Type
    return sorted(names.Name(reason.type) for info in infos for reason in info.reason)


def main() -> None:
    cases = [json.loads(line) for line in _CASES.read_text().splitlines()]
    for case in cases:
        case["anomalies"] = _anomalies(case)
    _CASES.write_text("".join(json.dumps(case) + "\n" for case in cases))
    print(f"{len(cases)} verdicts of tensorflow-data-validation {tfdv.__version__}")


if __name__ == "__main__":
    main()
