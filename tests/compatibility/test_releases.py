"""What an earlier release offered still works, and what it stored still opens."""

import pickle
from pathlib import Path

import pytest
from pydantic_core import from_json

import tfmodels
from tools import snapshot_release

RELEASES = sorted(Path(__file__).parent.glob("format_*"))
every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
from_format_2 = pytest.mark.parametrize("release", RELEASES[1:], ids=lambda path: path.name)


@every_release
def test_nothing_has_left_the_interface(release):
    today = snapshot_release.interface()
    for section, rows in from_json((release / "interface.json").read_bytes()).items():
        for name, members in rows.items():
            if section == "required":
                assert set(today[section][name]) <= set(members), f"{name} needs more arguments"
            else:
                assert set(members) <= set(today[section][name]), (section, name)


@every_release
def test_pickles_open(release):
    expected = snapshot_release.objects()
    for name, stored in pickle.loads((release / "objects.pickle").read_bytes()).items():
        assert type(stored) is type(expected[name])
        if isinstance(stored, Exception):
            assert (str(stored), vars(stored)) == (str(expected[name]), vars(expected[name]))
        else:
            assert stored == expected[name]


@pytest.mark.parametrize("format", [("binary", "pb"), ("json", "json"), ("text", "pbtxt")])
@every_release
def test_files_open_and_are_still_written_alike(release, format):
    for name, message in snapshot_release.messages().items():
        path = release / f"{name}.{format[1]}"
        assert tfmodels.load(path, name) == message
        assert tfmodels.dumps(message, format[0]) == path.read_bytes()


@pytest.mark.parametrize("suffix", ["tfrecord", "tfrecord.gz", "tfrecord.zlib", "jsonl"])
@every_release
def test_record_files_open(release, suffix):
    example = snapshot_release.messages()["Example"]
    assert list(tfmodels.read_records(release / f"records.{suffix}")) == [example] * 2


@every_release
def test_a_report_opens(release):
    stored = tfmodels.Report.model_validate_json((release / "report.json").read_bytes())
    assert stored == snapshot_release.objects()["report"]


def holds(today, stored):
    """Whether today's data has all that was stored. A later release may add keys."""
    if isinstance(stored, dict):
        return all(key in today and holds(today[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(today) == len(stored) and all(map(holds, today, stored))
    return today == stored


@from_format_2
@pytest.mark.parametrize("name", ["profile", "records_summary", "model_summary"])
def test_summaries_open_whole_from_json_and_from_a_pickle(release, name):
    text = (release / f"{name}.json").read_bytes()
    pickled = pickle.loads((release / "results.pickle").read_bytes())[name]
    model = tfmodels.Profile if name == "profile" else tfmodels.Summary
    assert type(pickled) is model
    assert pickled == model.model_validate_json(text)
    assert holds(from_json(pickled.model_dump_json()), from_json(text))


@from_format_2
def test_other_pickled_results_open(release):
    stored = pickle.loads((release / "results.pickle").read_bytes())
    today = snapshot_release.results()
    assert stored["changes"] == today["changes"]
    assert stored["variables"] == today["variables"]
    assert stored["own_type"].to_dict() == today["own_type"].to_dict()
    assert tfmodels.merge_profiles([stored["profile"], today["profile"]]).summary().records == 4


@from_format_2
def test_yaml_delimited_streams_and_rows_open(release):
    messages = snapshot_release.messages()
    for name, message in messages.items():
        assert tfmodels.load(release / f"{name}.yaml", name) == message
    stream = tfmodels.read_records(release / "records.delimited", "Example", format="delimited")
    assert list(stream) == [messages["Example"]] * 2
    with tfmodels.Input.open(release / "records.tfrecord") as source:
        rows = b"".join(tfmodels.Conversion(source, "rows"))
    assert rows == (release / "rows.jsonl").read_bytes()
