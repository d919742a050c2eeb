import multiprocessing
import os
import threading
from pathlib import Path

import pytest

from tests.cli.running import tfmodels
from tests.rows.samples import regular_shards, write_shards
from tfmodels import profile_files, validate_file, validate_files
from tfmodels.datasets.jobs import spread


@pytest.fixture
def paths(tmp_path):
    shards = regular_shards(5)
    shards[3][7]["label"] = 0.5
    paths = write_shards(tmp_path, shards)
    Path(paths[1]).write_bytes(Path(paths[1]).read_bytes()[:-9])
    return paths


@pytest.mark.parametrize("jobs", [1, 2])
def test_any_number_of_jobs_gives_one_profile_and_shows_progress(paths, jobs):
    calls = []
    profile = profile_files(paths, jobs=jobs, progress=lambda *call: calls.append(call))
    assert profile == profile_files(paths[::-1])
    assert [finding.record for finding in profile.report().findings] == [24, 7]
    total = sum(map(os.path.getsize, paths))
    assert len(calls) >= len(paths) and calls == sorted(calls) and calls[-1] == (total, total)


def test_files_on_their_own(paths):
    *reports, error = validate_files([*paths, "absent"], jobs=2)
    assert reports == list(map(validate_file, paths))
    assert isinstance(error, FileNotFoundError)


@pytest.mark.parametrize("command", ["validate --dataset", "validate", "inspect"])
def test_the_commands_print_the_same(paths, command):
    one, two = (tfmodels(*command.split(), *paths, "--json", "--jobs", jobs) for jobs in (1, 2))
    assert one == two
    assert '"record":24' in one.out.replace(" ", "")


def misbehave(name, advance):
    if name == "die":
        os._exit(1)
    if name == "hang":
        threading.Event().wait()
    raise KeyError(name)


@pytest.mark.parametrize(("name", "error"), [("die", ChildProcessError), ("raise", KeyError)])
def test_a_failure_ends_the_other_workers(name, error):
    others = set(multiprocessing.active_children())
    with pytest.raises(error):
        list(spread(misbehave, [name, "hang"], [1, 1], 2, None))
    assert set(multiprocessing.active_children()) <= others
