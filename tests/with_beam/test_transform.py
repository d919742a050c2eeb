"""The transform on Beam's local runner, with several processes."""

import gzip
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.running import tfmodels
from tests.reference_data import SHARED, needs_shared
from tests.rows.samples import regular_shards, write_shards
from tfmodels import Profile, from_row, read_rows, write_rows

beam = pytest.importorskip("apache_beam")

from tfmodels.beam import ProfileFiles  # noqa: E402

# Older releases of Beam do not know the short name.
RUNNER = "apache_beam.runners.portability.fn_api_runner.FnApiRunner"
PROCESSES = ["--direct_running_mode=multi_processing", "--direct_num_workers=2"]
# With processes, the runner listens on every interface. So it gets a network with only loopback.
ISOLATED = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def test_the_documented_pipeline_gives_the_commands_results(tmp_path):
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"]).returncode:
        pytest.skip("a network namespace cannot be made")
    shards = regular_shards(20, 10)
    shards[5][7]["box"] = [0.5]
    paths = write_shards(tmp_path, shards)
    damaged = Path(paths[2])
    damaged.write_bytes(damaged.read_bytes().replace(b"label", b"lab3l", 1))
    # Beam's own reader would fail the job on this one.
    cut = tmp_path / "train-20.tfrecord.gz"
    cut.write_bytes(gzip.compress(Path(paths[0]).read_bytes())[:40] + b"\xff" * 40)
    paths.append(str(cut))

    page = (Path(__file__).parents[2] / "docs/data-sets.md").read_text()
    (program,) = re.findall(r"```py\n(.*?)```", page, re.S)
    (tmp_path / "check.py").write_text(program)
    # The runner starts its workers with the `python` on PATH.
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    arguments = [tmp_path / "train-*", tmp_path / "out", f"--runner={RUNNER}", *PROCESSES]
    subprocess.run(
        [*ISOLATED, sys.executable, tmp_path / "check.py", *arguments],
        env=os.environ | {"PATH": path},
        check=True,
    )

    report = json.loads((tmp_path / "out-report.json").read_text())
    expected = tfmodels("validate", "--dataset", "--json", *paths).json
    assert report == {key: expected[key] for key in report}
    assert {(each["file"], each["rule"], each.get("record")) for each in report["findings"]} >= {
        (paths[2], "checksum-mismatch", 0),
        (paths[5], "feature-length-changes", 7),
    }
    assert not report["valid"] and paths[20] in {each["file"] for each in report["findings"]}
    summary = json.loads((tmp_path / "out-summary.json").read_text())
    inspected = tfmodels("inspect", "--json", *paths).json
    assert summary | {"findings": []} == inspected | {"findings": []}


def test_a_pattern_that_matches_nothing_fails_the_job(tmp_path):
    with pytest.raises(OSError, match="Empty match"), beam.Pipeline(RUNNER) as pipeline:
        pipeline | ProfileFiles(str(tmp_path / "nothing-*"))


def test_a_wrong_option_is_refused_before_the_job_starts():
    with pytest.raises(ValueError, match="no rule is named"):
        ProfileFiles("train-*", disable=["nothing"])


def profiled(folder, patterns, **options):
    with beam.Pipeline(RUNNER) as pipeline:
        (
            pipeline
            | ProfileFiles(patterns, **options)
            | beam.Map(lambda whole: whole.model_dump_json())
            | beam.io.WriteToText(str(folder / "profile"), shard_name_template="")
        )
    return Profile.model_validate_json((folder / "profile").read_text())


@pytest.mark.parametrize("suffix", ["bz2", "zst", "xz", "deflate", "gz"])
def test_beams_own_compressions(tmp_path, suffix):
    records = [bytes(from_row({"x": number})) for number in range(3000)]
    with beam.Pipeline(RUNNER) as pipeline:
        shard = beam.io.WriteToTFRecord(str(tmp_path / f"a.{suffix}"), shard_name_template="")
        pipeline | beam.Create(records) | shard
    data = (tmp_path / f"a.{suffix}").read_bytes()
    summary = profiled(tmp_path, tmp_path / f"a.{suffix}").summary()
    assert (summary.records, summary.size, summary.findings) == (3000, len(data), [])
    (tmp_path / f"b1.{suffix}").write_bytes(data[:-2])
    (tmp_path / f"b2.{suffix}").write_bytes(data[:20] + b"\xff" * 99)
    findings = profiled(tmp_path, [tmp_path / "b*"]).report().findings
    assert len({each.file for each in findings if each.severity == "error"}) == 2


@needs_shared
def test_penguins_by_their_schema(tmp_path):
    data, features = (
        SHARED / "public/tfx" / n for n in ("penguins.tfrecord.gz", "penguin_schema.pbtxt")
    )
    assert not profiled(tmp_path, data, features=features).report().findings
    rows = list(read_rows(data))
    del rows[117]["species"]
    write_rows(tmp_path / "wrong.tfrecord.gz", rows)
    report = profiled(tmp_path, tmp_path / "wrong*", features=features).report()
    errors = [(each.rule, each.record) for each in report.findings if each.severity == "error"]
    assert errors == [("missing-feature", 117)]
