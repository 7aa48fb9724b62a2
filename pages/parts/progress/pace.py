"""The first tab of Progress: who is active each week, beside how far the class has come."""

from typing import Any

import pandas as pd
import streamlit as st

from analytics.course import WEEK, CourseView, aggregate, cached
from analytics.output.theme import Chart
from analytics.progress import charts, collapse, outlook
from analytics.progress.completion import NO_CORE
from pages.widgets import groups, show

ACTIVE, FINISHED, LESSONS, ESTIMATE = "Active", "Finished", "Lessons so far", "Time to finish"
LINES = {
    ACTIVE: outlook.activity_lines,
    FINISHED: outlook.finished_lines,
    LESSONS: outlook.pace_lines,
    ESTIMATE: outlook.estimate_lines,
}
NAMES = {
    ACTIVE: "Share active, by week",
    FINISHED: "Share who have finished, by day",
    LESSONS: "Lessons so far, at checkpoints",
    ESTIMATE: "Estimated share finished, by days from each learner's start",
}


def pace(view: CourseView, by: str | None) -> None:
    sizes = outlook.group_sizes(view, by)
    left_out = groups.left_out(sizes)
    weekly, completion = st.columns(2, gap="large")
    with weekly:
        with _top():
            show.heading("Active each week")
        weeks, notes = _draw(view, by, left_out, ACTIVE), [outlook.activity_sentence(view)]
        if (weeks["days"] < WEEK).any():
            notes.append("A ring is a week that the data cover only in part.")
        if weeks["active"].isna().any():
            notes.append("The line breaks where no log covers a week.")
        show.note(" ".join(notes))
    with completion:
        if outlook.has_pace(view):
            _completion(view, by, left_out)
        else:
            show.notice(" ".join(NO_CORE))
    if outlook.has_pace(view):
        _summary(view, by)
    if sizes.sum() < view.head_count.learners:
        show.note(view.audience.note)
    groups.caveat(view, by)


def _completion(view: CourseView, by: str | None, left_out: tuple[str, ...]) -> None:
    said, curve = outlook.outlook(view), LESSONS
    if said.can_finish:
        # Until someone finishes, that curve is a flat line and tells nothing.
        curve = _top().segmented_control(
            "Completion curve",
            [FINISHED, LESSONS, ESTIMATE],
            default=FINISHED if said.anyone_finished else LESSONS,
            required=True,
            label_visibility="collapsed",
        )
    else:
        with _top():
            show.heading(LESSONS)
    drawn = set(_draw(view, by, left_out, curve)["group"])
    if curve == LESSONS:
        share = view.settings.finish_share
        notes = [f"A lesson counts once all its work is in and {share:.0%} of it is {said.verb}."]
        if outlook.PLAN not in drawn:
            notes.append("Give lessons due dates under Data › Outline to see the plan here.")
    elif curve == FINISHED:
        notes = ["A plain count of those who had finished by each day."]
    else:
        notes = [
            "This is an estimate. It supposes that late starters will go on as others did, so it "
            "can end above the count in the table. Bands are 95% intervals. Remaining counts "
            "those who had been in the course that long and had not finished.",
            outlook.difference_sentence(view, by) if by else "",
        ]
    if not by and outlook.PREVIOUS not in drawn:
        notes.append("Link an earlier run under Data › Settings to see the previous cohort.")
    show.note(" ".join(notes))


def _summary(view: CourseView, by: str | None) -> None:
    summary, said = outlook.summary(view, by), outlook.outlook(view)
    columns = {
        "group": "Group",
        "learners": "Learners",
        "withdrawn": "Withdrawn",
        said.keeping_up: said.keeping_up.replace("_", " ").capitalize(),
        "finished": "Finished",
        "half_finished_on": show.day("Half had finished by"),
        "lessons": show.number("Lessons, on average", 1),
    }
    notes = [said.definition, "Learners who withdrew stay in every share and average."]
    if not said.can_finish:
        del columns["finished"], columns["half_finished_on"]
    if view.period.over or collapse(view):
        del columns[said.keeping_up]
    elif said.can_finish:
        share = view.settings.finish_share
        notes.insert(
            0, f"On pace means having {said.verb} {share:.0%} as much as is expected by now."
        )
    show.table(summary, "Completion", columns)
    show.note(" ".join(notes))


def _top() -> Any:
    """Room for a heading or a choice, so that the two charts stand level."""
    return st.container(height=42, border=False)


def _draw(view: CourseView, by: str | None, left_out: tuple[str, ...], curve: str) -> pd.DataFrame:
    lines = LINES[curve](view, by)
    show.chart(_chart(view, by, left_out, curve), NAMES[curve])
    show.offer_csv(NAMES[curve], lambda: lines)
    return lines


@aggregate
@cached
def _chart(view: CourseView, by: str | None, left_out: tuple[str, ...], curve: str) -> Chart:
    lines = LINES[curve](view, by)
    lines = lines[~lines["group"].isin(left_out)]
    if curve == FINISHED:
        return charts.finished_chart(lines, outlook.planned_finish(view))
    if curve == LESSONS:
        return charts.checkpoints_chart(lines, outlook.outlook(view).verb)
    return charts.activity_chart(lines) if curve == ACTIVE else charts.finishing_chart(lines)
