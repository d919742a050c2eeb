import gzip
import random
import shutil
from pathlib import Path

import pytest

from tests.cli.running import table, tfmodels
from tests.random_messages import random_message
from tests.reference_data import MANIFEST, SHARED, corpus, needs_shared
from tests.samples import example, record_file
from tfmodels import Summary, from_row, loads, read_variables, summarize, type_names


def constant(name, dtype, *sizes, values=""):
    shape = "".join(f"dim {{ size: {size} }}" for size in sizes)
    tensor = f"tensor {{ dtype: {dtype} tensor_shape {{ {shape} }} {values} }}"
    return f'node {{ name: "{name}" op: "Const" attr {{ key: "value" value {{ {tensor} }} }} }}'


GRAPH = f"""
node {{
  name: "x" op: "Placeholder"
  attr {{ key: "dtype" value {{ type: DT_FLOAT }} }}
  attr {{ key: "shape" value {{ shape {{ dim {{ size: -1 }} dim {{ size: 4 }} }} }} }}
}}
{constant("small", "DT_INT64", 3)}
{constant("vast", "DT_FLOAT", 10**6, 10**6, values="float_val: 1")}
{constant("words", "DT_STRING", 2, values='string_val: ["ab", "cde"]')}
node {{ name: "sum" op: "AddV2" input: ["x", "vast:0"] }}
node {{ name: "y" op: "Relu" input: "sum" }}
"""


def inspect(*arguments):
    result = tfmodels("inspect", *arguments)
    assert (result.status, result.err) == (0, "")
    return result.out


def test_a_graph(write):
    output = inspect(write("g", GRAPH))
    assert table(output, "File:") == [
        ["Type:", "tensorflow.GraphDef"],
        ["Format:", "text"],
        ["Size:", f"{len(GRAPH)} bytes"],
    ]
    assert table(output, "Inputs")[1:] == [["x", "DT_FLOAT", "[?, 4]"]]
    assert table(output, "Outputs")[1:] == [["y", "Relu"]]
    assert table(output, "Ops")[1:3] == [["Const", "3"], ["Placeholder", "1"]]
    assert table(output, "Largest constants")[1:] == [
        ["vast", "DT_FLOAT", "[1000000, 1000000]", "4.0 TB"],
        ["small", "DT_INT64", "[3]", "24 bytes"],
        ["words", "DT_STRING", "[2]", "5 bytes"],
    ]


def test_long_tables_are_cut_unless_all_is_asked(write):
    write("g", "".join(constant(f"c{size}", "DT_INT8", size) for size in range(1, 14)))
    assert table(inspect("g"), "Largest")[-1] == ["... and 3 more; --all shows them"]
    assert table(inspect("g", "--all"), "Largest")[-1] == ["c1", "DT_INT8", "[1]", "1 byte"]


def test_a_saved_model(write):
    model = """meta_graphs {
      meta_info_def { tags: ["serve", "gpu"] }
      signature_def { key: "run" value {
        inputs { key: "x" value { name: "x:0" dtype: DT_HALF tensor_shape { dim { size: -1 } } } }
        outputs { key: "y" value { name: "y:0" dtype: DT_BOOL tensor_shape {} } }
      } }
    }"""
    write("export/saved_model.pbtxt", model)
    output = inspect("export")
    assert ["Tags:", "serve, gpu"] in table(output, "Meta graph")
    assert table(output, "Signature run")[1:] == [
        ["input", "x", "DT_HALF", "[?]", "x:0"],
        ["output", "y", "DT_BOOL", "[]", "y:0"],
    ]


def test_examples(write):
    longer = example(2)
    longer.features.feature["number"].int64_list.value += [3, 4]
    del longer.features.feature["text"]
    output = inspect(write("r", gzip.compress(record_file([example(0), example(1), longer]))))
    assert ["Records:", "3"] in table(output, "File:")
    assert ["Compression:", "gzip"] in table(output, "File:")
    assert table(output, "Features")[1:] == [
        ["number", "int64_list", "3", "1 to 3", "0 to 4"],
        ["text", "bytes_list", "2", "1"],
    ]


def test_events(write):
    text = 'wall_time: 1.7e9 step: {} summary {{ value {{ tag: "loss" simple_value: 1 }} }}'
    output = inspect(write("r", record_file(loads(text.format(n), "Event") for n in (5, 9))))
    assert table(output, "Summaries")[1:] == [["loss", "simple_value", "2", "5 to 9", "1"]]


def test_damaged_records_are_summed_up_as_far_as_they_go(write):
    data = record_file(map(example, range(3)))
    for content, status, rule in (
        (data[:-5], 0, "unfinished-file"),
        (data[:-1] + b"?", 1, "check"),
    ):
        result = tfmodels("inspect", write("r", content))
        assert result.status == status
        assert ["Records:", "2"] in table(result.out, "File:")
        assert f"(in record 2) [{rule}" in result.err


def test_the_odd_records_of_a_data_set(write):
    write("a", record_file(map(example, range(9))))
    write("b", record_file([example(1), from_row({"number": [1, 2], "text": "a"})]))
    assert table(inspect("a", "b"), "Odd")[1:] == [
        ["number", "has 2 values, but 1 in 10 other records", "record 1 of b"]
    ]
    assert tfmodels("inspect", "a", "-").status == tfmodels("inspect", "a", "c").status == 2


def test_a_file_of_another_type_is_named(write):
    shards = [write(name, record_file([example(1)])) for name in "ab"]
    result = tfmodels("inspect", *shards, write("g", GRAPH), "--json")
    assert (result.status, result.json["type"]) == (1, "tensorflow.Example")
    assert [(one["file"], one["rule"]) for one in result.json["findings"]] == [("g", "mixed-types")]


def test_of_numbered_versions_the_highest_is_shown():
    export = Path(__file__).parents[2] / "examples" / "export"
    shutil.copytree(export / "1", "export/9")
    shutil.copytree(export / "3", "export/10")
    assert inspect("export") == inspect("export/10") != inspect("export/9")
    assert summarize("export") == summarize("export/10") != summarize("export/9")


def test_json_is_the_librarys_summary(write):
    assert Summary.model_validate_json(inspect(write("g", GRAPH), "--json")) == summarize("g")


def test_one_very_long_name_does_not_widen_every_row(write):
    names = ["x" * 50_000, *map(str, range(500))]
    output = inspect(write("r", record_file([from_row(dict.fromkeys(names, 1))])), "--all")
    assert names[0] in output and len(output) < 80_000


def test_a_users_type_with_the_name_of_one_of_ours(write):
    write("my.proto", 'syntax = "proto3"; package tensorflow; message Example { int32 n = 1; }')
    pytest.importorskip("grpc_tools")
    write("e.jsonl", '{"n": 3}\n{}\n')
    output = inspect("e.jsonl", "--proto", "my.proto", "-t", "tensorflow.Example")
    assert table(output, "Fields")[1:] == [["n", "1"]]


@needs_shared
def test_the_variables_of_a_folder_and_of_its_checkpoint():
    index = SHARED / "loading/models/sharded/variables/variables.index"
    arrays = read_variables(index.parents[1])
    for path in (index.parents[1], index, index.with_suffix("")):
        listed = {
            name: shape for name, _, shape, _ in table(inspect(path, "--all"), "Variables")[1:]
        }
        assert listed == {name: str(list(array.shape)) for name, array in arrays.items()}


def test_autotuning_results_go_by_run_time_with_failures_last(write):
    log = """
      results { gemm { algorithm: 1 } run_time { seconds: 1 } }
      results { gemm { algorithm: 2 } run_time { nanos: 5 } failure { kind: WRONG_RESULT } }
      results { gemm { algorithm: 3 } run_time { nanos: 45408 } scratch_bytes: 2000 }
    """
    assert table(inspect(write("log", log)), "Results")[1:] == [
        ["45,408 ns", "2.0 kB", "gemm {algorithm: 3}"],
        ["1,000,000,000 ns", "0 bytes", "gemm {algorithm: 1}"],
        ["5 ns", "0 bytes", "gemm {algorithm: 2}", "WRONG_RESULT"],
    ]


def test_any_other_type_shows_its_fields(write):
    output = inspect(write("d", "bus_id: 1 links { link {} link {} }"))
    assert table(output, "Fields") == [["bus_id", "1"], ["links", "{link: [{}, {}]}"]]


def test_bad_content_gives_findings_and_no_summary(write):
    result = tfmodels("inspect", write("g", GRAPH + "}"))
    assert (result.status, result.out) == (1, "")
    assert "[syntax]" in result.err


def test_random_messages_of_many_types_can_be_inspected():
    rng = random.Random(0)
    summed_up = ["GraphDef", "SavedModel", "AutotuningLog", "AutotuneResults", "Event", "Example"]
    summed_up += ["HloProto", "AllRawConfigProfiles", "AutotuneCache"]
    own_summary = [name for name in type_names() if name.endswith(tuple(summed_up))]
    for name in type_names()[::16] + own_summary * 2:
        data = random_message(name, rng, 5 if name in own_summary else 1).SerializeToString()
        result = tfmodels("inspect", "-", "--type", name, "--from", "binary", stdin=data)
        assert result.status == 0
        summary = summarize(data, name, format="binary")
        assert Summary.model_validate_json(summary.model_dump_json()) == summary
        assert ["Type:", name] in table(result.out, "File:")
        assert result.out.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    "row",
    {row["type"]: row for row in MANIFEST if row["google_parser"] == "ok"}.values(),
    ids=lambda row: row["path"],
)
def test_a_real_file_of_each_type(row):
    result = tfmodels("inspect", corpus(row["path"]), "--type", row["type"])
    assert result.status == 0
    assert ["Format:", row["format"]] in table(result.out, "File:")
