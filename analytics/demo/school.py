"""The demo school: three subjects with a log, each in two terms, and one with none."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from itertools import count

import pandas as pd

from analytics.course import col
from analytics.demo.paper_class import SUBJECT, paper_class
from analytics.demo.simulate import Scenario, Simulation, simulate
from analytics.demo.subjects import MATERIALS
from analytics.store import imports
from analytics.store.course import Course
from analytics.store.entries import Assignment, WrittenMaterial
from analytics.store.workspace import Workspace

# This term's classes. History has no style effect, to show what finding nothing looks like.
CLASSES = {
    "Biology 9A": Scenario(28, subject="Biology", style_effect=0.6, seed=1),
    "History 10": Scenario(86, subject="History", groups=3, seed=2),
    "Programming 1": Scenario(
        300,
        subject="Programming",
        groups=10,
        style_effect=0.6,
        trial_share=0.5,
        trial_effect=0.3,
        seed=3,
    ),
}
ON_PAPER, PUPILS_OF = f"{SUBJECT} 9A", "Biology 9A"
DISCIPLINE = 3.5  # as in a school that chases homework: about a quarter of a class is listed
WEEKS_GONE = 8  # past the holiday, with the last third still to come
BETWEEN_TERMS = timedelta(weeks=16)  # from start to start
Report = Callable[[float, str], object]


def load_demo(
    workspace: Workspace, *, today: date, report: Report = lambda done, doing: None
) -> list[str]:
    """Add whichever demo courses are missing, and return all their names. Nothing is replaced."""
    start = today - timedelta(days=today.weekday(), weeks=WEEKS_GONE)
    names = []
    for number, (name, scenario) in enumerate(CLASSES.items()):
        report(number / len(CLASSES), f"Simulating {name}")
        this_term = replace(scenario, start=start, today=today, discipline=DISCIPLINE)
        last_term = replace(this_term, start=start - BETWEEN_TERMS, seed=scenario.seed + 100)
        earlier = _add(workspace, f"{name}, last term", partial(_with_a_log, last_term, None))
        fill = partial(_with_a_log, this_term, workspace.course(earlier).course_id)
        names += [_add(workspace, name, fill), earlier]
    pupils = replace(CLASSES[PUPILS_OF], start=start, today=today)
    names.append(_add(workspace, ON_PAPER, partial(_on_paper, pupils)))
    report(1, "Done")
    return names


def _add(workspace: Workspace, name: str, fill: Callable[[Course], None]) -> str:
    """The simulated course of this name. If a real one has the name, the demo takes another."""
    for attempt in count(1):
        free = f"{name} (demo)" if attempt == 1 else f"{name} (demo {attempt})"
        with workspace.filling(free) as course:
            if course.name not in workspace.course_names():  # it is new
                fill(course)
                break
            if course.whole().settings.simulated:
                break
    return course.name


def _with_a_log(scenario: Scenario, earlier: str | None, course: Course) -> None:
    for simulation in _uploads(scenario):
        imports.add(course, simulation.batches)
    course.save(
        replace(simulation.settings, earlier_run=earlier),
        simulation.trial,
        *Assignment.each(simulation.assignments),
        *WrittenMaterial.each(_materials(simulation.catalogue)),
    )


def _on_paper(scenario: Scenario, course: Course) -> None:
    for pupils in _uploads(scenario):
        imports.add(course, [paper_class(pupils)])
    course.save(replace(pupils.settings, subject=SUBJECT))


def _uploads(scenario: Scenario) -> list[Simulation]:
    """A running class was uploaded a week ago too, so that This week has a change to show."""
    if scenario.today is None or scenario.finished:
        return [simulate(scenario)]
    days = scenario.today - timedelta(weeks=1), scenario.today
    return [simulate(replace(scenario, today=day)) for day in days]


def _materials(catalogue: pd.DataFrame) -> pd.DataFrame:
    written = pd.DataFrame.from_dict(MATERIALS, orient="index", columns=["body", "quiz"])
    return catalogue.join(written, on="title", how="inner")[[col.RESOURCE, "body", "quiz"]]
