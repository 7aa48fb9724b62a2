"""Choosing what to compare among the workspace's courses."""

from collections.abc import Sequence

import streamlit as st

from analytics import compare, wording
from analytics.cohorts import cohorts
from analytics.compare import CourseMeasure, Study
from analytics.course import CourseView
from analytics.errors import NotEnoughData
from pages.parts.compare import design as designs
from pages.widgets import context, show


def groups(view: CourseView) -> Study:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        by = choose_grouping(view)
        chosen = _measures(compare.course_measures(view))
        design = designs.choose("groups", groups=compare.group_names(view, by))
    return compare.within_course(view, by, _some(chosen), design)


def choose_grouping(view: CourseView) -> str:
    if not (ways := compare.ways_to_group(view)):
        raise NotEnoughData(
            "This course has no groups yet.", "Add a roster with a group column, or styles."
        )
    first = next((way for way in ways if len(compare.group_names(view, way)) > 1), ways[0])
    return st.selectbox("Group by", ways, ways.index(first), _worded, width=190)


def before_and_after(view: CourseView) -> Study:
    numbers = {one.title: one for one in compare.course_measures(view) if one.kind == "number"}
    marks = [title for title in numbers if title.startswith(compare.MARK)]
    before, after = (marks[0], marks[-1]) if len(marks) > 1 else (None, None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        picked = [
            st.selectbox(label, list(numbers), list(numbers).index(title) if title else None)
            for label, title in (("Before", before), ("After", after))
        ]
        design = designs.choose("paired", tests=(), formed=False)
    if picked[0] is None or picked[1] is None:
        raise NotEnoughData("Choose two measures on the same scale, such as two tests.")
    return compare.before_and_after(view, numbers[picked[1]], numbers[picked[0]], design)


def courses() -> Study:
    names = {course.course_id: course.name for course in context.workspace().courses()}
    offered = context.workspace().course_names()
    first = next((name for name in offered if name == context.held("course")), offered[0])
    earlier = names.get(context.workspace().course(first).view().settings.earlier_run or "")
    chosen = st.multiselect(
        "Courses", offered, [first, earlier] if earlier else [first], max_selections=12
    )
    if len(chosen) < 2:
        raise NotEnoughData("Choose two or more courses.")
    return _between(chosen, "course")


def terms() -> Study:
    every = [one for one in cohorts(context.workspace()) if one.fact("term")]
    with st.container(horizontal=True):
        subjects = [*wording.in_order({one.fact("subject") for one in every} - {None}), None]
        subject = st.selectbox(
            "Subject", subjects, format_func=lambda name: name or "All subjects", width=260
        )
        every = [one for one in every if subject in (None, one.fact("subject"))]
        latest = sorted(every, key=lambda one: one.fact("start") or "", reverse=True)
        offered = list(dict.fromkeys(one.fact("term") for one in latest))
        chosen = st.multiselect("Terms", offered, offered[:2])
    if len(chosen) < 2:
        raise NotEnoughData(
            "Choose two or more terms.", "Courses get their subject and term under Data › Settings."
        )
    return _between([one.course for one in every if one.fact("term") in chosen], "term")


def _between(names: Sequence[str], by: str) -> Study:
    compare.require_few(len(names))
    views = [context.workspace().course(name).view() for name in names]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = _measures(compare.shared_measures(views, by))
        design = designs.choose("courses", formed=False)
    learners = wording.counted(sum(view.head_count.learners for view in views), "learner")
    simulated = " · simulated data" if any(view.settings.simulated for view in views) else ""
    show.note(f"{wording.counted(len(views), 'course')} · {learners}{simulated}")
    return compare.between_courses(views, by, _some(chosen), design)


def _measures(available: Sequence[CourseMeasure]) -> list[CourseMeasure]:
    by_title = {one.title: one for one in available}
    usual = [one.title for one in compare.usual_measures(available)]
    why = None if any(one.kind == "time" for one in available) else compare.CANNOT_FINISH
    chosen = st.multiselect("Measures", list(by_title), usual, help=why, wrap=True)
    return [by_title[title] for title in chosen]


def _some(chosen: Sequence[CourseMeasure]) -> tuple[CourseMeasure, ...]:
    if not chosen:
        raise NotEnoughData("Choose a measure to compare on.")
    return tuple(chosen)


def _worded(name: str) -> str:
    return name.replace("_", " ").capitalize() if name.islower() else name
