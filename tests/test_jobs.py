import os
import pickle
import subprocess
import sys
import time
from contextlib import ExitStack

import pandas as pd
import pytest

from analytics import jobs
from analytics.course import CourseSettings
from analytics.course.activity import first_opens
from analytics.errors import AnalyticsError
from analytics.jobs import Workers, portable, spread, with_real_ids
from tests.benchmark.courses import tracks
from tests.browser import ROOT, free_port, running
from tests.builders import make_course, make_view

pytestmark = pytest.mark.slow

TWO_CORES = Workers(cores=2)


def school_class(size):
    return {
        "learners": [
            {"learner_id": f"real-id-{n}", "name": f"Zelda {n}", "email": f"z{n}@school.test"}
            for n in range(size)
        ],
        "events": [
            (f"real-id-{n}", f"r{day}", f"2025-03-{day + 3:02}")
            for n in range(size)
            for day in range(n + 1)
        ],
    }


@pytest.mark.parametrize("workers", [Workers(cores=1), TWO_CORES])
def test_results_come_in_order_and_jobs_are_drawn_only_as_workers_free_up(workers):
    finished, waiting = [0], []

    def numbers():
        for number in range(12):
            waiting.append(number - finished[-1])
            yield -number

    assert list(spread(abs, numbers(), workers, finished.append)) == list(range(12))
    assert finished == sorted(finished) and finished[-1] == 12
    assert max(waiting) <= 2
    assert list(spread(abs, [], workers)) == []


def test_raising_from_the_watcher_cancels_jobs_that_are_running():
    def impatient(finished):
        if finished:
            raise KeyboardInterrupt

    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        list(spread(time.sleep, [0, 600, 600, 600], TWO_CORES, impatient))
    assert time.monotonic() - start < 300


def test_a_jobs_error_and_a_dead_worker_reach_the_caller():
    with pytest.raises(AnalyticsError, match="at least 1 core"):
        list(spread(Workers, [1, 0], TWO_CORES))
    with pytest.raises(AnalyticsError, match="fewer cores"):
        list(spread(os._exit, [1, 1], TWO_CORES))


def test_a_portable_view_names_nobody_and_carries_its_earlier_run(workspace):
    earlier = make_course(workspace, "Last year", **school_class(2))
    answers = [{"learner_id": "real-id-0", "survey": "s", "response": 1, "position": 1,
                "question": "Why?", "answer": "Ask Zelda"}]  # fmt: skip
    course = make_course(workspace, **school_class(4), answers=answers)
    course.save(CourseSettings(earlier_run=earlier.course_id))
    view = course.view()

    sent = pickle.dumps(portable(view))
    for private in ("real-id", "Zelda", "school.test", str(workspace.path)):
        assert private.encode() not in sent
    received = pickle.loads(sent)
    assert len(received.at("2025-03-05").earlier.learners) == 2
    ids = received.learners["learner_id"], view.learners["learner_id"]
    back = with_real_ids(first_opens(received), *ids)
    assert list(back["learner_id"]) == list(first_opens(view)["learner_id"])


def test_a_scheduler_that_is_not_there_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(jobs, "CONNECT_SECONDS", 0.2)
    with pytest.raises(AnalyticsError, match="No Dask scheduler answers"):
        list(spread(abs, [1], Workers(scheduler=f"tcp://127.0.0.1:{free_port()}")))


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address and its two worker processes, each in an empty folder."""
    distributed = pytest.importorskip("distributed")
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    dask = [sys.executable, "-m", "dask"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    options = {"stderr": subprocess.DEVNULL, "env": os.environ | {"PYTHONPATH": str(ROOT)}}
    with ExitStack() as stack:
        scheduler = [*dask, "scheduler", *local, "--port", str(port)]
        stack.enter_context(running(scheduler, port, cwd=tmp_path, **options))
        workers = []
        for name in "ab":
            (tmp_path / name).mkdir()
            worker = [*dask, "worker", address, *local, "--no-nanny", "--nthreads", "1"]
            workers.append(subprocess.Popen(worker, cwd=tmp_path / name, **options))
            stack.callback(workers[-1].wait)
            stack.callback(workers[-1].kill)
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, {worker.pid: worker for worker in workers}


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(cluster, cli, workspace):
    address, workers = cluster
    whole = make_view(**school_class(8))
    views = [portable(whole.at(f"2025-03-{day:02}")) for day in range(4, 12)]

    def slowly(view):
        time.sleep(0.3)
        return os.getpid(), first_opens(view)

    results = []
    for result in spread(slowly, views, Workers(scheduler=address)):
        results.append(result)
        if len(results) == 2:
            workers[result[0]].kill()

    assert {pid for pid, _ in results} == set(workers)
    assert results[-1][0] != results[1][0]
    for (_, there), view in zip(results, views, strict=True):
        pd.testing.assert_frame_equal(there, first_opens(view))

    make_course(workspace, **tracks(24))
    options = ("benchmark", "--cutoff", "21", "--method", "ease", "--method", "adaptive")
    there, here = (
        pd.DataFrame(cli(*options, *where, "--format", "json").rows).drop(columns="seconds")
        for where in (("--scheduler", address), ("--cores", "1"))
    )
    pd.testing.assert_frame_equal(there, here, check_exact=True)


def test_a_sync_refreshes_on_a_cluster_and_sends_it_no_file(cluster, cli, tmp_path, monkeypatch):
    sent, feed = [], jobs._feed

    def overheard(pool, work, todo, watch):
        return feed(pool, work, (sent.append(job) or job for job in todo), watch)

    monkeypatch.setattr(jobs, "_feed", overheard)
    (tmp_path / "exports").mkdir()
    (tmp_path / "exports/9A.csv").write_text("Name,Quiz /10\nZelda Fenn,9\nBo Gale,7\n")
    sync = "sync", tmp_path / "exports", "--still-for", 0, "--format", "json", "--scheduler"
    assert [row["status"] for row in cli(*sync, cluster[0]).rows] == ["added"]
    [view] = sent
    assert len(view.learners) == 2 and b"Zelda" not in pickle.dumps(view)
    assert cli("refresh", "--format", "json").rows == []

    monkeypatch.setattr(jobs, "CONNECT_SECONDS", 0.2)
    (tmp_path / "exports/9B.csv").write_text("Name,Quiz /10\nCy Holt,5\n")
    result = cli(*sync, f"tcp://127.0.0.1:{free_port()}")
    assert result.code == 1 and "No Dask scheduler" in result.err and "1 added" in result.err
    assert [row["course"] for row in cli("refresh", "--format", "json").rows] == ["9B"]
