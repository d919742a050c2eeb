"""An error is never taken for absence, and streams are taken as files are."""

import contextlib
import io
import os
import shutil
import tarfile
import tempfile
from pathlib import Path

import pytest

import tfmodels
from tests.cli.running import tfmodels as command
from tests.samples import GRAPH, example, record_file
from tests.savedmodel.building import EXPORT
from tests.storage.packing import model, packed

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it needs modes, links and pipes")
NOBODY = 65534


@pytest.fixture
def open_folder():
    """Unlike tmp_path, other users can enter it."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name)


@contextlib.contextmanager
def forbidden(*paths):
    """Root may read anything, so it becomes another user for a while."""
    is_root = os.geteuid() == 0
    for path in paths:
        path.chmod(0)
    if is_root:
        os.seteuid(NOBODY)
    try:
        yield
    finally:
        if is_root:
            os.seteuid(0)
        for path in paths:
            path.chmod(0o755)


@pytest.mark.parametrize("name", ["assets.extra", "assets", "variables", "debug", "."])
@pytest.mark.parametrize("verb", ["validate", "diff"])
def test_a_folder_that_may_not_be_read(open_folder, verb, name):
    if (verb, name) == ("diff", "debug"):
        name = "saved_model.pb"
    folders = [model(open_folder / side) for side in "ab"]
    for folder in folders:
        (folder / "assets.extra").mkdir()
        (folder / "debug").mkdir()
    assert command(verb, *folders).status == 0  # This also imports what the other user cannot.
    with forbidden(*(folder / name for folder in folders)):
        result = command(verb, *folders)
    assert result.status == 2 and "Permission denied" in result.err


def test_a_version_or_a_run_that_may_not_be_read(open_folder):
    export = Path(shutil.copytree(EXPORT, open_folder / "export"))
    logs = log_folder(open_folder, "a", "b")
    for call, path, part in (
        (tfmodels.validate_file, export, "3"),
        (tfmodels.summarize, export, "3/variables"),
        (tfmodels.list_variables, export, "3/variables"),
        (tfmodels.summarize, logs, "b"),
    ):
        call(path)
        with forbidden(path / part), pytest.raises(PermissionError):
            call(path)


def log_folder(parent, *runs):
    event = tfmodels.Event(step=1, summary={"value": [{"tag": "loss", "simple_value": 1}]})
    for run in runs:
        (parent / "logs" / run).mkdir(parents=True)
        tfmodels.write_records(parent / "logs" / run / "events.out.tfevents.1", [event])
    return parent / "logs"


def test_a_broken_link_in_a_log_folder_is_a_warning(tmp_path):
    logs = log_folder(tmp_path, "a")
    (logs / "b").symlink_to("gone")
    findings = tfmodels.summarize(logs).findings
    assert [(each.rule, each.file) for each in findings] == [("skipped-file", "b")]
    with pytest.warns(tfmodels.DataLossWarning, match="leads nowhere"):
        assert len(list(tfmodels.read_rows(logs))) == 1
    assert f"{logs}/b: warning" in command("convert", logs, "--to", "rows").err


@pytest.mark.parametrize("jobs", [1, 2])
def test_validate_takes_a_log_folder(tmp_path, jobs):
    logs = log_folder(tmp_path, "a", "b")
    assert command("validate", "--jobs", jobs, logs).status == 0
    os.truncate(logs / "b/events.out.tfevents.1", 20)
    result = command("validate", "--jobs", jobs, logs)
    assert result.status == 1 and f"{logs}/b/events.out.tfevents.1" in result.err


def test_a_pipe_in_a_log_folder_is_skipped(tmp_path):
    logs = log_folder(tmp_path, "a")
    os.mkfifo(logs / "a/events.out.tfevents.2")
    assert len(list(tfmodels.read_rows(logs))) == 1


def test_folders_joined_by_links_are_each_read_once_under_their_own_name(tmp_path):
    runs = [f"{number:02}" for number in range(25)]
    logs = log_folder(tmp_path, *runs)
    for number in range(24):
        for link in "ab":
            (logs / runs[number] / link).symlink_to(logs / runs[number + 1])
    assert [run for run, _ in tfmodels.event_files(logs)] == runs


def test_a_file_that_is_cut_at_a_records_end_while_it_is_read(tmp_path):
    record = record_file([example(1, b"x" * 1000)])
    (path := tmp_path / "a.tfrecord").write_bytes(record * 1000)
    report = tfmodels.validate_file(path, progress=lambda *_: os.truncate(path, len(record) * 500))
    assert [(each.severity, each.rule) for each in report.findings] == [("error", "damaged")]


def test_streams_and_paths(tmp_path):
    with tarfile.open(fileobj=io.BytesIO(packed([("a", GRAPH.encode())], "tar"))) as archive:
        assert tfmodels.validate(archive.extractfile("a")).type == "tensorflow.GraphDef"
    (path := tmp_path / "a.pbtxt").write_text(GRAPH)
    assert tfmodels.validate(path) == tfmodels.validate(GRAPH)
    assert not tfmodels.validate(str(path)).valid
    assert tfmodels.load(io.BytesIO(GRAPH.encode())) == tfmodels.load(path)
    with path.open() as text, pytest.raises(TypeError, match="binary"):
        tfmodels.load(text)

    stream = io.BytesIO()
    tfmodels.write_records(stream, [example(1)])
    stream.seek(0)
    assert list(tfmodels.read_records(stream)) == [example(1)]
    stream.seek(0)
    assert list(tfmodels.read_rows(stream)) == [tfmodels.to_row(example(1))]


@pytest.mark.parametrize(
    "file",
    [
        "v1/saved_model.pb",
        "a/1/saved_model.pb",
        "variables/variables.index",
        "sweep/trial/export/best/1/saved_model.pb",
    ],
)
def test_the_logs_beside_a_model_do_not_give_its_verdict(tmp_path, file):
    logs = log_folder(tmp_path, "train")
    (logs / file).parent.mkdir(parents=True)
    (logs / file).write_bytes(b"\xff")
    result = command("validate", logs)
    assert result.status == 2 and "no saved_model.pb" in result.err


def test_a_bad_file_of_an_option_is_shown_with_its_line(tmp_path):
    (path := tmp_path / "ops.pbtxt").write_text("op { nme: 'A' }")
    result = command("validate", EXPORT, "--ops", path)
    assert result.status == 2 and "1 | op { nme" in result.err
