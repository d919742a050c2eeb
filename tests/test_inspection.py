import io
import json
import math

import pytest

from tests.reference_data import SHARED, needs_shared
from tests.rows.samples import write_log
from tests.samples import GRAPH, example, record_file
from tfmodels import DecodeError, Limits, SequenceExample, Summary, from_row, summarize


def test_a_path_its_bytes_and_its_stream_give_one_summary(tmp_path):
    (path := tmp_path / "graph.pbtxt").write_text(GRAPH)
    summary = summarize(path)
    assert (summary.type, summary.format, summary.size) == (
        "tensorflow.GraphDef",
        "text",
        len(GRAPH),
    )
    assert (summary.records, summary.fields) == (None, [])
    assert (summary.graphs[0].nodes, summary.graphs[0].ops) == (2, {"NoOp": 2})
    assert summarize(str(path)) == summarize(GRAPH.encode()) == summary
    assert summarize(io.BytesIO(GRAPH.encode()), name=path.name) == summary


def test_numbers_stay_numbers():
    text = b'per_process_gpu_memory_fraction: 0.1 allocator_type: "BFC" allow_growth: true'
    fields = summarize(text + b" deferred_deletion_bytes: 9007199254740993", "GPUOptions").fields
    assert {field.value for field in fields} == {0.1, "BFC", True, 2**53 + 1}


def test_features_and_their_json():
    rows = [{"x": [0.1, math.nan], "n": -(2**63)}, {"x": [-math.inf, 2.5, 1], "s": "a"}]
    summary = summarize(record_file(map(from_row, rows)))
    n, s, x = summary.features
    assert (x.kinds, x.min_length, x.max_length) == ({"float_list": 2}, 2, 3)
    assert (x.minimum, x.maximum, x.not_finite) == (0.1, 2.5, 2)
    assert (n.minimum, n.records, s.minimum) == (-(2**63), 1, None)
    text = summary.model_dump_json()
    assert Summary.model_validate(json.loads(text, parse_constant=pytest.fail)) == summary


def test_feature_lists():
    rows = [{"id": 1, "frames": [[1, 9]] * steps} for steps in (1, 3)]
    summary = summarize(record_file(from_row(row, SequenceExample) for row in rows))
    (frames,) = summary.feature_lists
    assert [feature.name for feature in summary.features] == ["id"]
    assert (frames.min_length, frames.max_length, frames.minimum, frames.maximum) == (1, 3, 1, 9)


def test_a_log_folder(tmp_path):
    write_log(tmp_path / "train/events.out.tfevents.1", [(0, 0.1), (1, math.nan)])
    log = write_log(tmp_path / "train/events.out.tfevents.2", [(2, 0.5), (3, 0.25)])
    log.write_bytes(log.read_bytes()[:-1])
    write_log(tmp_path / "events.out.tfevents.1", [(7, 1)])
    summary = summarize(tmp_path)
    assert (summary.files, summary.events) == (3, {"summary": 4, "file_version": 3})
    assert [(tag.run, tag.points, tag.not_finite) for tag in summary.tags] == [
        (".", [(7, 1)], 0),
        ("train", [(0, 0.1), (2, 0.5)], 1),
    ]
    (finding,) = summary.findings
    assert (finding.rule, finding.file) == ("unfinished-file", "train/events.out.tfevents.2")


def test_logs_without_their_checkpoint(tmp_path):
    write_log(tmp_path / "events.out.tfevents.1", [(7, 1)])
    (tmp_path / "checkpoint").write_text('model_checkpoint_path: "gone"')
    summary = summarize(tmp_path)
    assert (summary.records, [each.severity for each in summary.findings]) == (2, ["warning"])


def test_what_cannot_be_read_at_all_raises():
    with pytest.raises(DecodeError, match=r"^line 1.*syntax"):
        summarize(b"node {", "GraphDef")
    for path in ("absent", ""):
        with pytest.raises(FileNotFoundError):
            summarize(path)


def test_limits_hold():
    summary = summarize(record_file(map(example, range(100))), limits=Limits(record_bytes=3500))
    assert 0 < summary.records < 100
    assert [finding.rule for finding in summary.findings] == ["too-large"]


@needs_shared
def test_the_odd_record_of_a_file_that_tensorflow_wrote():
    features = summarize(SHARED / "reported/records/odd_length.tfrecord").features
    (oddity,) = [oddity for feature in features for oddity in feature.odd]
    assert (oddity.aspect, oddity.places[0].records) == ("length", [137])


@needs_shared
def test_each_instructions_configs_go_by_run_time():
    path = SHARED / "reported/xla/autotune_logs.txtpb"
    rankings = summarize(path).rankings
    assert [config.nanoseconds for config in rankings[0].configs] == [4288, 4352, 4384]
    assert rankings[0].instruction.startswith("%loop_multiply_fusion")
    assert "output_tiles: [{sizes: [1, 256]}]" in rankings[0].configs[0].config
    times = [
        [config.nanoseconds for config in each.configs if not config.failure] for each in rankings
    ]
    assert times == list(map(sorted, times))
    assert sum(map(len, times)) == path.read_text().count("run_time")


def test_failed_configs_come_last():
    text = b"""instruction_profiles { hlo_fingerprint: "ab"
      failed_configs { config { backend: CUDNN } message: "no plan" }
      config_profiles { config { backend: TRITON } run_time { seconds: 1 nanos: 1 } } }"""
    (ranking,) = summarize(text, "AllRawConfigProfiles").rankings
    first, last = ranking.configs
    assert (ranking.instruction, first.config, first.nanoseconds) == ("ab", "TRITON", 10**9 + 1)
    assert last.config == "CUDNN" and last.failure.endswith(": no plan")


def test_an_hlo_module():
    text = b"""hlo_module { name: "m" entry_computation_id: 2
      computations { id: 1 instructions { opcode: "parameter" } }
      computations { id: 2 root_id: 5
        instructions { name: "x" opcode: "parameter" shape { element_type: BF16 dimensions: 8 } }
        instructions { name: "t" opcode: "tuple" id: 5
          shape { tuple_shapes { element_type: F32 } tuple_shapes { element_type: PRED } } } } }
      buffer_assignment { buffer_allocations { size: 16 } buffer_allocations { size: 5 } }"""
    (module,) = summarize(text, "HloProto").graphs
    assert (module.name, module.ops, module.buffer_bytes) == ("m", {"parameter": 2, "tuple": 1}, 21)
    assert [(each.name, each.dtype, each.shape) for each in module.inputs + module.outputs] == [
        ("x", "BF16", [8]),
        ("t{0}", "F32", []),
        ("t{1}", "PRED", []),
    ]
