"""A run and a worker against Luigi's real scheduler in this process, with no port or waiting."""

import sys
from contextlib import nullcontext
from itertools import count
from types import SimpleNamespace

import pytest

from latsum.errors import LatsumError
from latsum.pipeline.graph import stage_named
from latsum.pipeline.params import load_params
from latsum.pipeline.run import dispatcher
from latsum.pipeline.run.dispatcher import Dispatcher
from latsum.pipeline.run.jobs import Job
from latsum.pipeline.run.runner import launched
from latsum.pipeline.run.scheduler import connected
from latsum.pipeline.run.worker import Assistant


@pytest.fixture
def scheduler():
    with connected(None, "test") as scheduler:
        yield scheduler


@pytest.fixture
def wait(project, scheduler, monkeypatch):
    """Runs `download` through the scheduler. Each poll takes an hour, and calls `meanwhile`."""

    def wait(meanwhile, **runtime):
        project.set(runtime={"scheduler": "http://127.0.0.1:1", **runtime})
        clock = SimpleNamespace(sleep=lambda _: meanwhile(), monotonic=count(0, 3600).__next__)
        monkeypatch.setattr(dispatcher, "time", clock)
        monkeypatch.setattr(dispatcher, "connected", lambda *_: nullcontext(scheduler))
        stage = launched(stage_named("download"), load_params())
        with Dispatcher(stage.launch.runtime) as run:
            run.submit(stage, whole=True)
            return run.wait()

    return wait


def take(scheduler, name):
    return scheduler.get_work(worker=name, assistant=True)


def finish(scheduler, name="worker-last"):
    while (reply := take(scheduler, name))["task_id"]:
        Job.from_str_params(reply["task_params"]).do("cpu")
        scheduler.add_task(reply["task_id"], "DONE", worker=name, assistant=True)


def test_with_no_limit_a_run_outwaits_any_queue(wait, scheduler):
    with pytest.raises(LatsumError, match=r"600 s\. .* runtime\.worker_wait: null"):
        wait(lambda: None, worker_wait=600)
    hours = count()
    assert wait(lambda: next(hours) == 48 and finish(scheduler), worker_wait=None).complete()


def test_a_tasks_third_death_fails_the_run(wait, scheduler):
    deaths = count(1)

    def die():
        name = f"worker-{next(deaths)}"
        scheduler.add_task(take(scheduler, name)["task_id"], "FAILED", worker=name, assistant=True)

    with pytest.raises(LatsumError, match="A worker died in download"):
        wait(die, worker_wait=None)
    assert next(deaths) == 4


def test_a_task_that_is_handed_back_is_no_death(wait, scheduler):
    names = iter(f"worker-{number}" for number in range(5))

    def leave_or_finish():
        if name := next(names, None):
            assert take(scheduler, name)["task_id"]
            Assistant(scheduler, name, "cpu").leave()
        else:
            finish(scheduler)

    assert wait(leave_or_finish, worker_wait=None).complete()


@pytest.mark.parametrize("family", ["Other", Job.task_family])
@pytest.mark.parametrize("batched", [False, True])
def test_a_worker_imports_no_module_that_a_task_names(
    scheduler, tmp_path, monkeypatch, family, batched
):
    (tmp_path / "someone_elses_tasks.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    if batched:
        scheduler.add_task_batcher("worker", family, ["shard"])
    for shard in "01":
        params = dict.fromkeys(Job.get_param_names(), "") | {"shard": shard}
        task = {"module": "someone_elses_tasks", "family": family, "params": params}
        scheduler.add_task(shard, worker="other", batchable=batched, **task)
    with pytest.raises(LatsumError, match="not from this version of latsum"):
        Assistant(scheduler, "worker", "cpu").work()
    assert "someone_elses_tasks" not in sys.modules
