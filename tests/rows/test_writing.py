"""`write_rows`, and `convert --from rows`."""

import enum
import gzip
import io
import math

import numpy as np
import pytest

from tests.cli.running import tfmodels
from tests.samples import record_file
from tfmodels import (
    DataLossWarning,
    Example,
    RowError,
    SequenceExample,
    from_row,
    loads,
    read_records,
    validate,
    write_rows,
)
from tfmodels.features import spooling
from tfmodels.features.spec import FeatureSpec

SCHEMA = loads(
    """
    feature { name: "n" type: INT presence { min_fraction: 1 } int_domain { max: 9 } }
    feature { name: "x" type: FLOAT value_count { max: 2 } }
    """,
    "v0.Schema",
)


@pytest.fixture
def pandas():
    return pytest.importorskip("pandas")


def written(rows, *features, type=Example):
    stream = io.BytesIO()
    count = write_rows(stream, rows, *features, type=type)
    examples = list(read_records(io.BytesIO(stream.getvalue()), type))
    assert len(examples) == count
    return examples


def examples(*rows, type=Example):
    return [from_row(row, type) for row in rows]


def test_a_missing_value_leaves_the_feature_out():
    rows = [{"a": None, "b": math.nan, "c": np.float32("nan"), "d": [math.nan]}, {"b": "x"}]
    assert written(rows) == examples({"d": [math.nan]}, {"b": "x"})


def test_a_column_has_one_kind_whichever_row_shows_it(monkeypatch):
    monkeypatch.setattr(spooling, "_HELD_IN_MEMORY", 100)
    rows = [{"x": 1, "s": [], "e": []}] * 9000 + [
        {"x": 0.5, "s": "a"},
        {"x": True, "s": np.array([])},
    ]
    first, *_, last = written(iter(rows))
    nothing = np.array([], "S")
    assert [first, last] == examples({"x": 1.0, "s": nothing, "e": []}, {"x": 1.0, "s": nothing})


def test_feature_lists():
    rows = [{"n": 1, "l": []}, {"l": [[1], []]}, {"l": np.array([[0.5]])}]
    lists = [each.feature_lists.feature_list["l"] for each in written(rows, type=SequenceExample)]
    assert [[step.float_list.value for step in each.feature] for each in lists] == [
        [],
        [[1.0], []],
        [[0.5]],
    ]


def test_members_of_enums_are_their_values():
    name, number = enum.Enum("Name", {"A": "a"}, type=str).A, enum.IntEnum("Number", "ONE").ONE
    rows = [{name: name, "n": number}]
    assert written(rows) == examples(*rows) == examples({"a": "a", "n": 1})


@pytest.mark.parametrize(
    ("values", "row", "words"),
    [
        ([1, "a"], 1, "it holds strings, but earlier rows have int64_list"),
        (["a", None, 0.5], 2, "it holds numbers, but earlier rows have bytes_list"),
        ([1, 2**63], 1, "does not fit int64"),
        ([1e39], 0, "does not fit float32"),
        ([1, 2**24 + 1, 0.5], 1, "float32 would change it"),
        ([0.5, 2**24 + 1], 1, "float32 would change it"),
        ([[1, None]], 0, "None is no number"),
        ([1, [[1]]], 1, "several dimensions"),
        ([{1}], 0, "a set is no number"),
        (["\ud800"], 0, "surrogates"),
        ([np.datetime64("2024-01-01")], 0, "a time has no kind"),
    ],
)
def test_a_bad_value_is_refused_with_its_place_and_nothing_is_written(tmp_path, values, row, words):
    (tmp_path / "kept").write_bytes(b"old")
    stream = io.BytesIO()
    for place in (tmp_path / "kept", tmp_path / "new", stream):
        with pytest.raises(RowError, match=f"^row {row}: 'x' .*{words}") as caught:
            write_rows(place, ({"a": 1, "x": value} for value in values))
        assert (caught.value.row, caught.value.key) == (row, "x")
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [("kept", b"old")]
    assert not stream.getvalue()


def test_a_schema_or_a_contract_sets_the_kinds():
    expected = examples({"n": 3, "x": 1.0})
    assert written([{"n": 3.0, "x": 1}], SCHEMA) == expected
    whole = [{"n": [1, np.float64(123456789), np.float32(2)]}]
    assert written(whole, {"n": FeatureSpec("int64_list")}) == examples({"n": [1, 123456789, 2]})
    assert written([{"n": 3, "x": 1}], {"x": FeatureSpec("float_list", ())}) == expected


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ({"n": 1.5}, "'n' .*1.5 is no whole number"),
        ({"n": "1"}, "'n' .*its spec has int64_list"),
        ({"n": 10}, "'n' holds 10, but the schema allows nothing above 9"),
        ({"n": None}, "'n' is missing"),
        ({"n": 1, "x": [1, 2, 3]}, "'x' has 3 values"),
        ({"n": 1, "y": 1}, "the schema has no feature 'y'"),
    ],
)
def test_a_row_that_does_not_fit_the_schema_is_refused(row, words):
    with pytest.raises(RowError, match=f"^row 2: {words}"):
        written([{"n": 1, "x": 0.5}] * 2 + [row], SCHEMA)


def test_names_and_compression(tmp_path):
    write_rows(tmp_path / "a.tfrecord.gz", [{"a": 1}])
    data = gzip.decompress((tmp_path / "a.tfrecord.gz").read_bytes())
    assert data == record_file(examples({"a": 1}))
    with pytest.raises(ValueError, match="is a name for jsonl"):
        write_rows(tmp_path / "a.jsonl", [])
    with pytest.raises(FileNotFoundError):
        write_rows(tmp_path / "absent/a", map(pytest.fail, ["a row was read"]))
    with pytest.raises(TypeError, match="a row is a mapping"):
        write_rows(tmp_path / "a", {"a": [1, 2]})


def test_a_data_frame(pandas):
    frame = pandas.DataFrame(
        {
            "name": ["Ada", None],
            "age": pandas.array([None, 2**60], "Int64"),
            "score": [1.0, None],
            "count": [1, 2],
            "flag": [True, None],
            "color": pandas.Categorical([None, "red"]),
            "box": [np.array([1, 2]), [0.5]],
        }
    )
    assert written(frame) == examples(
        {"name": "Ada", "score": 1.0, "count": 1, "flag": 1, "box": [1.0, 2.0]},
        {"age": 2**60, "count": 2, "color": "red", "box": 0.5},
    )
    assert "name" not in from_row(frame.iloc[1]).features.feature
    with pytest.raises(RowError, match="two columns"):
        written(frame[["name", "name"]])
    with pytest.raises(RowError, match=r"row 1: 'at' .*Timestamp"):
        written(pandas.DataFrame({"at": pandas.to_datetime([None, "2024-01-01"])}))


def test_ids_that_pandas_has_made_floats_are_not_rounded_silently(pandas):
    frame = pandas.DataFrame({"id": [123456789, None]})
    with pytest.warns(DataLossWarning, match="Int64"):
        written(frame)
    assert written(frame, {"id": FeatureSpec("int64_list")}) == examples({"id": 123456789}, {})


@pytest.mark.parametrize("type", [Example, SequenceExample])
def test_a_file_converted_to_rows_and_back_has_the_same_values(tmp_path, type):
    floats = [1.0, -0.0, 0.1, 1e-45, 3.4028235e38, 1e20, math.inf, -math.inf, math.nan]
    rows = [
        {"f": np.array([], "f"), "s": np.array([], "S")},
        {"f": [math.nan], "i": [2**63 - 1, -(2**63)], "s": ["null", "\n\u2028é", b"\xff", ""]},
        {"f": floats, "i": 0},
    ]
    if type is SequenceExample:
        rows[2] |= {"feature_lists.i": [[0.5], np.array([], "f")], "l": [["a"]]}
    (tmp_path / "data").write_bytes(record_file(examples(*rows, type=type)))
    lines = tfmodels("convert", tmp_path / "data", "--to", "rows").data
    (tmp_path / "rows.jsonl").write_bytes(b"\xef\xbb\xbf" + lines.replace(b"\n", b"\r\n\n"))
    result = tfmodels("convert", tmp_path / "rows.jsonl", "--from=rows", "-o", tmp_path / "b.tfrec")
    assert result.status == 0 and f"tensorflow.{type.__name__}," in result.err
    assert (tmp_path / "b.tfrec").read_bytes() == (tmp_path / "data").read_bytes()


def test_rows_that_are_taken_for_messages_get_advice():
    (finding,) = validate('{"age": [1]}\n{"age": [2]}\n').findings
    assert "give the format rows" in finding.message


@pytest.mark.parametrize(
    ("line", "rule", "words"),
    [
        ('{"x": "a"}', "invalid-value", "'x' cannot be a feature: it holds strings"),
        ('{"x": 1, "x": 2}', "syntax", "duplicate key"),
        ('{"x": [1,', "syntax", "ends too early"),
        ('{"run":".","tag":"a","step":1,"wall_time":1.5,"value":2}', "wrong-type", "of a log"),
        ("[1]", "invalid-value", "a row is a JSON object"),
        ('{"x": [[1]]}', "invalid-value", "a list of lists"),
    ],
)
def test_a_bad_line_is_named(line, rule, words):
    (finding,) = validate('{"x": 1}\n\n' + line, format="rows").findings
    assert (finding.rule, finding.line) == (rule, 3) and words in finding.message
