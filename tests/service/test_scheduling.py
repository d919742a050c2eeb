"""Jobs are placed by what they cost. Order proves it here; the benchmark gives the times."""

import asyncio
import functools
import itertools
import os
import signal
import subprocess

import pytest
from anyio.from_thread import start_blocking_portal

import tfmodels
from tests.service import stand_in_jobs as jobs
from tests.service.servers import PATIENCE, needs_linux
from tfmodels_api import Settings
from tfmodels_api.problems import Problem
from tfmodels_api.work.jobs import Job, convert, validate
from tfmodels_api.work.parameters import ConvertParameters, ValidateParameters
from tfmodels_api.work.scheduler import Scheduler

pytestmark = needs_linux

MIB = 1 << 20
SETTINGS = Settings(max_memory_bytes=800 * MIB)


@pytest.fixture(scope="module")
def scheduler():
    """Its event loop has a thread of its own: Playwright's may occupy the main one."""
    scheduler = Scheduler(SETTINGS, tfmodels.CATALOG)
    with (
        start_blocking_portal() as scheduler.portal,
        scheduler.portal.wrap_async_context_manager(scheduler.lifespan(None)),
    ):
        yield scheduler


def in_its_loop(test):
    @functools.wraps(test)
    def run(scheduler, **fixtures):
        scheduler.portal.call(functools.partial(test, scheduler, **fixtures))

    return run


async def worker_of(scheduler, job, body=b"", seconds=PATIENCE):
    deadline = asyncio.get_running_loop().time() + seconds
    job.body = body
    return (await scheduler.run(job, deadline, asyncio.Event().wait)).content.decode()


async def problem_of(scheduler, job, body=b"", seconds=PATIENCE):
    with pytest.raises(Problem) as caught:
        await worker_of(scheduler, job, body, seconds)
    return caught.value


@in_its_loop
async def test_cost_and_not_size_decides_the_worker(scheduler):
    assert await worker_of(scheduler, jobs.Cheap(), bytes(3 * MIB)) == "quick"
    assert await worker_of(scheduler, jobs.Moderate()) == "long"
    assert await worker_of(scheduler, jobs.Allocate(520 * MIB)) == "long"


@in_its_loop
async def test_a_cheap_job_overtakes_eight_endless_ones(scheduler):
    others = [asyncio.create_task(worker_of(scheduler, jobs.Endless())) for _ in range(8)]
    await asyncio.sleep(0)  # They are in the queue.
    assert await worker_of(scheduler, jobs.Cheap()) == "quick"
    assert not any(other.done() for other in others)
    for other in others:
        other.cancel()
    await asyncio.wait(others)


@in_its_loop
async def test_no_worker_has_memory_without_end(scheduler):
    for job in (jobs.Allocate(SETTINGS.max_memory_bytes), jobs.Panic()):
        document = (await problem_of(scheduler, job)).document
        assert (document.status, document.limit) == (413, "TFMODELS_MAX_MEMORY_BYTES")


@in_its_loop
async def test_a_crash_is_put_down_to_memory_only_near_the_limit(scheduler):
    body = bytes(5 * MIB)
    assert (await problem_of(scheduler, jobs.Crash(0), body)).document.status == 503
    problem = await problem_of(scheduler, jobs.Crash(420 * MIB), body)
    assert problem.document.limit == "TFMODELS_MAX_MEMORY_BYTES"


@in_its_loop
async def test_a_killed_job_is_tried_once_more(scheduler, tmp_path):
    assert await worker_of(scheduler, jobs.BeKilled(tmp_path, times=1)) == "quick"
    problem = await problem_of(scheduler, jobs.BeKilled(tmp_path, times=3))
    assert problem.document.status == 503 and "Retry-After" in problem.headers
    assert "worker process died" in problem.document.detail
    assert await worker_of(scheduler, jobs.Cheap()) == "quick"


@in_its_loop
async def test_a_worker_that_is_killed_as_it_starts(scheduler, monkeypatch):
    kills = iter([True, True, True, False])

    class Doomed(subprocess.Popen):
        def __init__(self, *arguments, **keywords):
            super().__init__(*arguments, **keywords)
            if next(kills):
                os.kill(self.pid, signal.SIGKILL)

    monkeypatch.setattr(subprocess, "Popen", Doomed)
    new, body = Scheduler(SETTINGS, tfmodels.CATALOG), bytes(5 * MIB)
    assert (await problem_of(new, jobs.Cheap(), body)).document.status == 503
    assert await worker_of(new, jobs.Cheap(), body) == "long"
    await new._long.stop()


@in_its_loop
async def test_a_worker_goes_on_starting_past_a_requests_time_limit(scheduler, monkeypatch):
    started = []

    class Frozen(subprocess.Popen):
        def __init__(self, *arguments, **keywords):
            super().__init__(*arguments, **keywords)
            os.kill(self.pid, signal.SIGSTOP)
            started.append(self.pid)

    monkeypatch.setattr(subprocess, "Popen", Frozen)
    new, body = Scheduler(SETTINGS, tfmodels.CATALOG), bytes(5 * MIB)
    while not started:
        assert (await problem_of(new, jobs.Cheap(), body, seconds=0.1)).document.status == 503
    os.kill(started[0], signal.SIGCONT)
    assert await worker_of(new, jobs.Cheap(), body) == "long"
    assert len(started) == 1
    await new._long.stop()


@in_its_loop
async def test_a_bug_is_reported_without_the_input(scheduler):
    with pytest.raises(RuntimeError, match="KeyError") as caught:
        await worker_of(scheduler, jobs.Fail(), b"secret")
    assert "secret" not in str(caught.value)


def test_slow_jobs_lose_the_use_of_the_server_process(monkeypatch):
    now = [1000.0]
    monkeypatch.setattr("tfmodels_api.work.scheduler.monotonic", lambda: now[0])
    monkeypatch.setattr("tfmodels_api.work.scheduler.thread_time", itertools.count().__next__)
    scheduler = Scheduler(SETTINGS, tfmodels.CATALOG)
    job = Job(validate, ValidateParameters(), b"{}", "KernelDef")
    assert scheduler.run_here(job)
    assert scheduler.run_here(job) is None
    now[0] += 60
    assert scheduler.run_here(job)


@pytest.mark.parametrize(
    "call", [(validate, ValidateParameters()), (convert, ConvertParameters(to="json"))]
)
def test_the_server_process_gives_no_result_that_its_own_limits_have_cut(call):
    def attempt(faults):
        job = Job(*call, b"value: x " * faults, "Int64List")
        return Scheduler(SETTINGS, tfmodels.CATALOG).run_here(job)

    assert len(attempt(3).findings) == 3
    assert attempt(30) is None
