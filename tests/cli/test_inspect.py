import gzip
import random

import pytest

from tests.cli.running import table, tfmodels
from tests.random_messages import random_message
from tests.reference_data import MANIFEST, corpus
from tests.samples import example, record_file
from tfmodels import loads, type_names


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
        ["number", "int64_list", "3", "1 to 3"],
        ["text", "bytes_list", "2", "1"],
    ]


def test_events(write):
    text = 'wall_time: 1.7e9 step: {} summary {{ value {{ tag: "loss" simple_value: 1 }} }}'
    output = inspect(write("r", record_file(loads(text.format(n), "Event") for n in (5, 9))))
    assert table(output, "Summaries")[1:] == [["loss", "simple_value", "2", "5 to 9"]]


def test_damaged_records_are_summed_up_as_far_as_they_go(write):
    result = tfmodels("inspect", write("r", record_file(map(example, range(3)))[:-5]))
    assert result.status == 1
    assert ["Records:", "2"] in table(result.out, "File:")
    assert "(in record 2)" in result.err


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
    assert table(output, "Fields") == [["bus_id", "1"], ["links", "{link: 2 items}"]]


def test_bad_content_gives_findings_and_no_summary(write):
    result = tfmodels("inspect", write("g", GRAPH + "}"))
    assert (result.status, result.out) == (1, "")
    assert "[syntax]" in result.err


def test_random_messages_of_many_types_can_be_inspected():
    rng = random.Random(0)
    summed_up = ["GraphDef", "SavedModel", "AutotuningLog", "AutotuneResults", "Event", "Example"]
    own_summary = [name for name in type_names() if name.endswith(tuple(summed_up))]
    for name in type_names()[::8] + own_summary * 4:
        data = random_message(name, rng, 5 if name in own_summary else 1).SerializeToString()
        result = tfmodels("inspect", "-", "--type", name, "--from", "binary", stdin=data)
        assert result.status == 0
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
