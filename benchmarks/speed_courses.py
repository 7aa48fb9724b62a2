"""The courses that everything is timed on."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from analytics.course import CourseSettings, CourseView
from analytics.demo.simulate import Scenario, simulate
from analytics.store import imports
from analytics.store.batch import Batch
from analytics.store.course import _recent
from analytics.store.workspace import Workspace

Made = tuple[list[Batch], CourseSettings]
LESSONS, QUIZZES, QUESTIONS = 12, 3, 10


def taught(seed: int, **size: int) -> Made:
    """A simulated term, with a register and the answers to a few quizzes."""
    scenario = Scenario(**size, groups=2, seed=seed)
    simulation, rng = simulate(scenario), np.random.default_rng(seed)
    [batch] = simulation.batches
    marks = pd.DataFrame(batch.scores)
    sat = marks[marks["assessment_id"].isin(marks["assessment_id"].unique()[:QUIZZES])]
    answers = sat.merge(pd.Series(np.arange(QUESTIONS), name="position"), "cross")
    right = rng.random(len(answers)) < answers["score"] / answers["max_score"]
    answers = answers.assign(
        attempt=1,
        question="Question " + answers["position"].astype("str"),
        answer=np.where(right, "A", rng.choice(list("BCD"), len(answers))),
        key="A",
        score=right.astype("float64"),
        max_score=1.0,
    )
    register = _register(scenario.learners, pd.date_range(scenario.start, None, LESSONS, "7D"), rng)
    return [replace(batch, question_marks=answers, attendance=register)], simulation.settings


def gradebook(seed: int, columns: int, learners: int = 300) -> Made:
    """No log, and a mark and a line of the register for everyone on each of so many days."""
    scenario, rng = Scenario(learners, groups=2, seed=seed), np.random.default_rng(seed)
    days = pd.bdate_range(end=scenario.end, periods=columns)
    work = pd.DataFrame({"assessment_id": [f"Work {n + 1}" for n in range(columns)], "due": days})
    marks = work.rename(columns={"due": "time"}).merge(_everyone(learners), "cross")
    score = rng.normal(65, 12, learners)[marks["person"]] + rng.normal(0, 12, len(marks))
    marks = marks.assign(score=score.clip(0, 100).round(), max_score=100)
    batch = Batch(
        "Gradebook",
        "simulation",
        people=simulate(scenario).batches[0].people,
        assessments=work.assign(title=work["assessment_id"]),
        scores=marks.sample(frac=0.93, random_state=rng),
        attendance=_register(learners, days, rng),
    )
    return [batch], CourseSettings(simulated=True)


def self_paced(seed: int, months: int) -> Made:
    """A hundred learners a month, each of whom begins on a day of their own. Nothing has a date."""
    learners = 100 * months
    [batch] = simulate(Scenario(learners, groups=2, weeks=4, seed=seed)).batches
    people = pd.DataFrame(batch.people).drop(columns=["joined", "withdrawn", "outcome"])
    earlier = pd.to_timedelta(
        np.random.default_rng(seed).integers(0, 30 * months, len(people)), "D"
    )

    def moved(rows: object) -> pd.DataFrame:
        table = pd.DataFrame(rows)
        return table.assign(time=table["time"] - earlier[table["person"]].to_numpy())

    batch = Batch(
        "Self-paced course",
        "simulation",
        people=people,
        resources=pd.DataFrame(batch.resources).drop(columns=["opens", "due"]),
        assessments=pd.DataFrame(batch.assessments).drop(columns="due"),
        events=moved(batch.events).sort_values("time", kind="stable"),
        scores=moved(batch.scores),
    )
    return [batch], CourseSettings(simulated=True)


SMALL, LARGEST, WIDEST = "28 learners", "FFF-2013J", "5,000 resources"
SHAPES: dict[str, Callable[[int], Made]] = {
    "7 learners": partial(taught, learners=7),
    SMALL: partial(taught, learners=28),
    "3,000 learners": partial(taught, learners=3_000, resources=30),
    "30,000 learners": partial(taught, learners=30_000, resources=30),
    "90,000 events": partial(taught, learners=300, events_per_learner=300),
    "900,000 events": partial(taught, learners=300, events_per_learner=3_000),
    "500 resources": partial(taught, learners=200, resources=500),
    WIDEST: partial(taught, learners=200, resources=5_000),
    "60 mark columns": partial(gradebook, columns=60),
    "600 mark columns": partial(gradebook, columns=600),
    "6 self-paced months": partial(self_paced, months=6),
    "5 self-paced years": partial(self_paced, months=60),
}
# Each large shape, and the one of a tenth of its size.
TENTHS = {
    "30,000 learners": "3,000 learners",
    "900,000 events": "90,000 events",
    WIDEST: "500 resources",
    "600 mark columns": "60 mark columns",
    "5 self-paced years": "6 self-paced months",
}
COURSES = ["7 learners", SMALL, *TENTHS, LARGEST]


def add_simulated(workspace: Workspace, seed: int) -> None:
    for name, make in SHAPES.items():
        _store(workspace, name, *make(seed))


def add(workspace: Workspace, name: str, scenario: Scenario) -> None:
    simulation = simulate(scenario)
    _store(workspace, name, simulation.batches, simulation.settings)


def afresh(view: CourseView) -> CourseView:
    """With nothing remembered or kept, so that all the work is timed."""
    return replace(view, store=None)


def forget_results(workspace: Workspace) -> None:
    """Make every course cold, as it is after an upload."""
    shutil.rmtree(workspace.path / "cache", ignore_errors=True)
    _recent.clear()  # the views that this process holds


def _store(workspace: Workspace, name: str, batches: list[Batch], settings: CourseSettings) -> None:
    with workspace.filling(name) as course:
        imports.add(course, batches)
        course.save(settings)


def _everyone(learners: int) -> pd.Series:
    return pd.Series(np.arange(learners), name="person")


def _register(learners: int, days: pd.DatetimeIndex, rng: np.random.Generator) -> pd.DataFrame:
    lessons = pd.DataFrame({"session": days.strftime("%Y-%m-%d"), "time": days, "undated": False})
    rows = lessons.reset_index(names="position").merge(_everyone(learners), "cross")
    statuses = rng.choice(["present", "late", "absent"], len(rows), p=[0.88, 0.05, 0.07])
    return rows.assign(status=statuses)
