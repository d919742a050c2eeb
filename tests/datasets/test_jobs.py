import multiprocessing
import os
import signal
import subprocess
import sys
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
    if name == "raise":
        raise KeyError(name)
    return name


@pytest.fixture(params=multiprocessing.get_all_start_methods())
def start_method(request):
    """The default differs between systems, and between Python's versions."""
    before = multiprocessing.get_start_method(allow_none=True)
    multiprocessing.set_start_method(request.param, force=True)
    others = set(multiprocessing.active_children())
    yield
    multiprocessing.set_start_method(before, force=True)
    assert set(multiprocessing.active_children()) <= others


@pytest.mark.parametrize(
    ("names", "error"),
    [
        (["die", "hang"], ChildProcessError),
        (["hang", "die"], ChildProcessError),
        (["raise", "hang"], KeyError),
    ],
)
def test_a_failure_ends_the_other_workers(start_method, names, error):
    with pytest.raises(error):
        list(spread(misbehave, names, [1, 1], 2, None))


def test_results_come_in_order_up_to_an_error(start_method):
    names = list(map(str, range(100)))
    results = spread(misbehave, [*names, "raise"], [1] * 101, 2, None)
    assert [next(results) for _ in names] == names
    with pytest.raises(KeyError) as raised:
        next(results)
    assert "in misbehave" in raised.value.__notes__[0]


def send_half(name, advance):
    """Ends as the kernel would end a worker that has written a part of its result."""

    def write_and_die(pipe, data):
        os.write(pipe.fileno(), data[: len(data) // 2])
        os.kill(os.getpid(), signal.SIGKILL)

    multiprocessing.connection.Connection._send = write_and_die
    return name * 100


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_worker_that_dies_while_it_sends_is_noticed():
    with pytest.raises(ChildProcessError, match="ended early"):
        list(spread(send_half, ["a", "b"], [1, 1], 2, None))


@pytest.mark.parametrize("ending", ["pass", "os._exit(0)"])
def test_workers_end_with_a_program_that_leaves_results_unread(ending):
    code = f"""if True:
        import os
        from tests.datasets.test_jobs import misbehave, spread
        results = spread(misbehave, ["first", "hang", "hang"], [1, 1, 1], 2, None)
        print(next(results), flush=True)
        {ending}
    """
    # The workers share standard output, so `run` returns only when they have all ended.
    root = Path(__file__).parents[2]
    ran = subprocess.run([sys.executable, "-c", code], cwd=root, capture_output=True, timeout=120)
    assert (ran.returncode, ran.stdout.strip()) == (0, b"first")
