"""What a fortieth cumulative upload costs, and a note or a click in a large course.

The data is simulated, and times are CPU times. It needs Linux, which says what a process wrote.
"""

import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import psutil

from analytics import api
from analytics.learner_page.submissions import opening
from analytics.learner_page.visit import visit_now
from analytics.store import links
from benchmarks.peer_import import write_log
from benchmarks.ratio import MEGABYTE, Ratio, seconds
from benchmarks.speed_commands import measured
from benchmarks.speed_courses import add
from tests.stored import size

WEEKS, ROWS = 40, 200_000


def uploads(folder: Path) -> list[Ratio]:
    log, used = folder / "log.csv", api.Workspace(folder / "used")
    write_log(log, ROWS)
    header, *rows = log.read_bytes().splitlines(keepends=True)
    for week in range(1, WEEKS):
        (folder / "week.csv").write_bytes(b"".join([header, *rows[-ROWS * week // WEEKS :]]))
        api.import_files(used, folder / "week.csv", "Class", date_format="dmy")

    def cost(source: Path) -> tuple[float, float, float]:
        copy = shutil.copytree(source, folder / "copy")
        took, memory = measured(copy, f"import {log} --course Class", cpu=True)
        disk = size(copy) / MEGABYTE
        shutil.rmtree(copy)
        return took, memory, disk

    empty = api.Workspace(folder / "empty")
    ours, theirs = np.median([(cost(used.path), cost(empty.path)) for _ in range(3)], axis=0)
    return [
        Ratio(f"The {WEEKS}th cumulative upload: {what}", "an empty course", a, b, 1.3, unit)
        for what, unit, a, b in zip(
            ("time", "memory", "disk"), ("s", "MB", "MB"), ours, theirs, strict=True
        )
    ]


def entries(folder: Path) -> list[Ratio]:
    workspace = api.Workspace(folder / "entries")
    # Both are running, since a click after a course's end would change none of its figures.
    term = api.Scenario(start=date.today() - timedelta(weeks=10), today=date.today())
    add(workspace, "Large", replace(term, learners=1000, resources=120, events_per_learner=1300))
    add(workspace, "Small", term)
    large, small = (_actions(workspace.course(name)) for name in ("Large", "Small"))
    found = []
    for work, (save, show) in large.items():
        show()
        before = psutil.Process().io_counters().write_chars
        save()
        written = (psutil.Process().io_counters().write_chars - before) / MEGABYTE
        found.append(Ratio(f"{work}: written", "a megabyte", written, 1, 1, "MB"))
        times = [
            seconds(lambda p=pair: [step() for step in p], 5, time.process_time)
            for pair in ((save, show), small[work])
        ]
        found.append(Ratio(f"{work}, and the figures after it", "a class of 28", *times, 1.5))
    return found


def _actions(course: api.Course) -> dict[str, tuple[Callable, Callable]]:
    """How to save each, and what its page then computes."""
    view = course.view()
    learner_id, resource_id = view.enrolled["learner_id"].iloc[0], view.resources["resource_id"][0]
    token = links.issue(course, [learner_id])[learner_id]
    return {
        "A note": (
            lambda: api.follow_up(course, learner_id, "note", course.now(), note="Spoke"),
            lambda: api.attention(course.view()),
        ),
        "A click": (
            lambda: links.record(course, token, opening(resource_id, course.now())),
            lambda: visit_now(course, learner_id).plan,
        ),
    }


def ratios() -> list[Ratio]:
    with tempfile.TemporaryDirectory() as folder:
        return [*uploads(Path(folder)), *entries(Path(folder))]
