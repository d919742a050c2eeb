"""A URL gets what the same files on a disk get."""

import functools
import http.server
import sys
import threading

import pytest

import tfmodels
from tests.cli.running import start
from tests.cli.running import tfmodels as command
from tests.samples import example
from tests.savedmodel.building import EXPORT, edit_index, write_checkpoint
from tests.storage.packing import DAMAGE, archive_of, model
from tfmodels import validate_file
from tfmodels.storage.remote import Remote


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_model_and_its_archives(tmp_path, upload, damage):
    folder = model(tmp_path, damage)
    expected = validate_file(folder)
    for path in (folder, archive_of(folder, "tar.gz"), archive_of(folder, "zip")):
        assert validate_file(upload(path)) == expected


def test_every_call_that_reads_a_model(upload):
    url = upload(EXPORT)
    assert tfmodels.latest_version(url + "/") == f"{url}/3"
    assert tfmodels.enclosing_model(f"{url}/1/variables/variables.index") == f"{url}/1"
    assert tfmodels.load(f"{url}/1") == tfmodels.load(EXPORT / "1")
    assert tfmodels.summarize(url) == tfmodels.summarize(EXPORT)
    assert tfmodels.diff(f"{url}/2", url) == tfmodels.diff(EXPORT / "2", EXPORT)
    assert tfmodels.list_variables(f"{url}/1/variables/variables") == tfmodels.list_variables(
        EXPORT / "1"
    )
    assert command("validate", "--model", f"{url}/2", EXPORT.parent / "request.json").status == 0
    assert command("convert", f"{url}/1").data == command("convert", EXPORT / "1").data


def test_the_markers_of_folders_are_no_files(upload):
    url = upload(EXPORT)
    if url.startswith("s3"):
        bucket = url.split("/")[2]
        for key in ("export/", "export/3/", "export/3/assets/", "export/3/variables/"):
            upload.system.call_s3("put_object", Bucket=bucket, Key=key, Body=b"")
    assert validate_file(url) == validate_file(EXPORT)
    assert tfmodels.diff(url, EXPORT) == []


def test_logs(tmp_path, upload):
    (tmp_path / "logs/train").mkdir(parents=True)
    event = tfmodels.Event(step=3, summary={"value": [{"tag": "loss", "simple_value": 0.5}]})
    tfmodels.write_records(tmp_path / "logs/train/events.out.tfevents.1", [event])
    url = upload(tmp_path / "logs")
    assert [row["run"] for row in tfmodels.read_rows(url)] == ["train"]
    assert tfmodels.summarize(url) == tfmodels.summarize(tmp_path / "logs")
    assert command("convert", url, "--to", "rows").json["value"] == 0.5


def test_shards_in_several_processes(tmp_path, upload):
    if "memory" in upload.system.protocol:
        pytest.skip("other processes do not share this one's memory")
    for number in range(3):
        tfmodels.write_records(tmp_path / f"{number}.tfrecord.gz", map(example, range(50)))
    urls = [upload(path) for path in sorted(tmp_path.iterdir())]
    upload.system.pipe_file(urls[1], upload.system.cat_file(urls[1])[:-30])
    with start("validate", "--dataset", "--jobs", 2, "--json", *urls) as process:
        report = tfmodels.Report.model_validate_json(process.communicate()[0])
    assert report == tfmodels.validate_dataset(urls)
    assert [(each.rule, each.file) for each in report.findings] == [("damaged", urls[1])]


def test_what_is_not_there(upload):
    url = upload(EXPORT) + "/9"
    result = command("validate", url)
    assert (result.status, result.err) == (2, f"{url}: error: No such file or directory\n")


@pytest.mark.parametrize("error", [PermissionError("denied"), RuntimeError("the line is down")])
@pytest.mark.parametrize("name", ["assets.extra", "variables.index", "fingerprint.pb"])
def test_a_failure_is_not_taken_for_absence(upload, monkeypatch, error, name):
    url = upload(EXPORT / "1")
    system, _ = pytest.importorskip("fsspec").core.url_to_fs(url, use_listings_cache=False)
    real = system.info

    def info(path, **options):
        if name in path:
            raise error
        return real(path, **options)

    monkeypatch.setattr(system, "info", info)
    result = command("validate", url)
    assert result.status == 2 and name in result.err


def test_a_web_server_that_fails(tmp_path):
    pytest.importorskip("aiohttp")

    class Handler(http.server.SimpleHTTPRequestHandler):
        def send_head(self):
            return self.send_error(503) if "failing" in self.path else super().send_head()

    handler = functools.partial(Handler, directory=EXPORT.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        try:
            assert tfmodels.load(f"{url}/kernel.pbtxt").op == "MatMul"
            with pytest.raises(FileNotFoundError):
                tfmodels.load(f"{url}/absent")
            with pytest.raises(OSError, match="503"):
                tfmodels.load(f"{url}/failing")
        finally:
            server.shutdown()


def test_a_file_url_is_held_to_the_rules_for_links(tmp_path):
    pytest.importorskip("fsspec")
    folder = model(tmp_path)
    asset = next((folder / "assets").iterdir())
    asset.symlink_to(asset.rename(tmp_path / "outside"))
    report = validate_file(folder.as_uri(), untrusted=True)
    assert [each.rule for each in report.findings] == ["outside-folder"]


def test_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "fsspec.core", None)
    result = command("validate", "s3://bucket/key")
    assert result.status == 2
    assert "s3://bucket/key" in result.err and "tfmodels[remote]" in result.err


def test_an_unknown_scheme_is_bad_usage():
    result = command("inspect", "nosuch://bucket/key")
    assert result.status == 2 and "nosuch://bucket/key" in result.err


def test_a_chained_url(tmp_path, upload):
    folder = model(tmp_path, "no shard")
    expected, url = validate_file(folder), upload(archive_of(folder, "zip", "a/"))
    assert validate_file(f"zip://a::{url}") == expected
    assert validate_file(f"simplecache::{upload(folder)}") == expected


def test_a_store_is_asked_once_in_a_call_and_anew_in_the_next(tmp_path, upload, monkeypatch):
    url = upload(model(tmp_path))
    asked, real = [], Remote._ask
    monkeypatch.setattr(Remote, "_ask", lambda place: asked.append(place) or real(place))
    assert validate_file(url).valid
    assert 0 < len(asked) == len(set(asked))
    upload.system.rm_file(f"{url}/variables/variables.index")
    assert not validate_file(url).valid


def test_each_variable_fetches_little_more_than_itself(tmp_path, upload, monkeypatch):
    if "memory" in upload.system.protocol:
        pytest.skip("it fetches nothing ahead")
    values = bytes(100_000)
    (folder := tmp_path / "run").mkdir()
    prefix = write_checkpoint(folder / "c", values, "DT_UINT8", [len(values)])

    def forty_copies(header, entries):
        first = entries.pop(b"x")
        for number in range(40):
            entries[b"%02d" % number] = first.model_copy(update={"offset": number * len(values)})

    edit_index(prefix.with_suffix(".index"), forty_copies)
    prefix.with_suffix(".data-00000-of-00001").write_bytes(values * 40)
    url, fetched, file = upload(folder), [], pytest.importorskip("s3fs").S3File
    real = file._fetch_range

    def fetch(*arguments):
        fetched.append(len(data := real(*arguments)))
        return data

    monkeypatch.setattr(file, "_fetch_range", fetch)
    assert tfmodels.diff(f"{url}/c", prefix) == []
    assert sum(array.size for array in tfmodels.read_variables(f"{url}/c").values()) == 4_000_000
    assert 4_000_000 <= sum(fetched) < 20_000_000
