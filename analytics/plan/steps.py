"""The one plan, as tables. Every screen, command, message and printout reads these."""

import numpy as np
import pandas as pd

from analytics.course import CourseView, cached, col
from analytics.course.activity import learner_rows
from analytics.course.ledger import ledger
from analytics.plan import rules
from analytics.plan.missed_lessons import missed_lessons
from analytics.plan.reasons import explain
from analytics.plan.standing import Standing
from analytics.progress import collapse
from analytics.recommend import lists
from analytics.recommend.lists import enrolled_rows, in_control_arm
from analytics.recommend.ranking import TOP
from analytics.styles.profiles import SOURCES, profiles
from analytics.styles.routines import routine

NEXT, CATCH_UP, REVISIT, ROUTINE = "next", "catch-up", "revisit", "routine"
SECTIONS = {NEXT: "Do next", CATCH_UP: "Catch up", REVISIT: "Go over again"}
COLUMNS = [col.LEARNER, "section", "rank", col.RESOURCE, "title", "reason", "group", "url", "rule"]
UP_TO_DATE, NO_STEP = "Up to date", "No next step"


@cached
def plan(
    view: CourseView,
    learner_id: str | None = None,
    top: int = TOP,
    *,
    pretended: frozenset[str] = frozenset(),
) -> pd.DataFrame:
    """Up to `top` steps for one learner, or for everyone enrolled: see COLUMNS and SECTIONS.

    `rule` is which of the five chose the step, and `group` what its reason draws on. Someone who
    has no step, or withdrew, has no rows. `pretended` poles replace their own, for a preview.
    """
    lists.require_length(top)
    return _steps(view, enrolled_rows(view, learner_id), top, pretended)


def recommend(
    view: CourseView, top: int = TOP, method: str | None = None, learner_id: str | None = None
) -> pd.DataFrame:
    """The plan's steps, whose `score` is 1 / rank. With a method, that method's own ranking."""
    if method is not None:
        return lists.recommend(view, top, method, learner_id)
    steps = plan(view, learner_id, top)
    return steps.assign(score=1 / steps["rank"], pinned=steps["rule"] == rules.PINNED)[
        lists.COLUMNS
    ]


def first_steps(view: CourseView, learners: pd.DataFrame) -> pd.DataFrame:
    """By learner id, the first row of the plan of each of these learners who has one."""
    return _first_steps(view, tuple(_staying(view, learners).tolist()))


def next_steps(view: CourseView, learners: pd.DataFrame) -> pd.Series:
    """For each of a table of enrolled learners, their first step's title, or `without_a_step`."""
    first = first_steps(view, learners)["title"]
    return learners[col.LEARNER].map(first).astype("str").fillna(without_a_step(view, learners))


def without_a_step(view: CourseView, learners: pd.DataFrame) -> pd.Series:
    """What an empty plan is called. Missing an exam, or stopping with the class, leaves one too."""
    behind = ledger(view).missing[learner_rows(view, learners)].any(axis=1) | bool(collapse(view))
    return pd.Series(np.where(behind, NO_STEP, UP_TO_DATE), learners.index, dtype="str")


def work_owed(view: CourseView, learners: pd.DataFrame) -> dict[str, list[str]]:
    """By learner id, the titles of missing work that can still be done, in their plan's order."""
    at = Standing(view, _staying(view, learners))
    titles, ids = at.course["title"].to_numpy(), view.learners[col.LEARNER].iloc[at.rows]
    return {id_: list(titles[owed]) for id_, owed in zip(ids, at.missing & at.to_do, strict=True)}


def plan_with_routine(view: CourseView, learner_id: str, top: int = TOP) -> pd.DataFrame:
    """The plan, then a `routine` line for each activity that suits the learner's preferences."""
    table, rows = plan(view, learner_id, top), enrolled_rows(view, learner_id)
    if in_control_arm(view)[rows].all():  # the routine is part of what a trial tests
        return table
    [source] = profiles(view)["source"].iloc[rows]
    steps = pd.DataFrame({"title": routine(view, learner_id)}, dtype="str")
    steps = steps.assign(learner_id=learner_id, section=ROUTINE, rank=steps.index + 1)
    steps = steps.assign(reason=f"A preference, from: {SOURCES[source]}", group="Own preferences")
    return pd.concat([table.astype({"rule": "Int64"}), steps], ignore_index=True)


def _staying(view: CourseView, learners: pd.DataFrame) -> np.ndarray:
    return np.intersect1d(learner_rows(view, learners), view.enrolled.index)


@cached
def _first_steps(view: CourseView, rows: tuple[int, ...]) -> pd.DataFrame:
    return _steps(view, np.array(rows, dtype="int64"), 1).set_index(col.LEARNER)


def _steps(
    view: CourseView, rows: np.ndarray, top: int, pretended: frozenset[str] = frozenset()
) -> pd.DataFrame:
    at = Standing(view, rows, pretended)
    chosen = rules.choose(at, top)
    row, column, rule = (chosen[name].to_numpy() for name in ("row", "column", "rule"))
    # To begin at the beginning is no catching up, on the first day.
    is_late = (rule == rules.OWED) & (~at.beginning[row, column] | at.fact("passed")[column])
    section = np.select([is_late, rule == rules.WEAK_MARK], [CATCH_UP, REVISIT], NEXT)
    table = at.course[[col.RESOURCE, "title", "url"]].iloc[column].reset_index(drop=True)
    table = table.join(explain(at, chosen)).assign(
        learner_id=view.learners[col.LEARNER].array[rows[row]],
        section=pd.array(section, dtype="str"),
        rule=rule,
    )
    if len(view.attendance) and len(lessons := missed_lessons(view, rows)):
        lessons = lessons.assign(section=CATCH_UP, group="Own attendance", rule=rules.OWED)
        table = pd.concat([table, lessons]).sort_values(col.LEARNER, kind="stable")
        table = table.groupby(col.LEARNER).head(top)
    table = table.reset_index(drop=True)
    return table.assign(rank=table.groupby(col.LEARNER).cumcount() + 1)[COLUMNS]
