"""Choosing whom to compare, and on what."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from analytics import compare, wording
from analytics.cohorts import COHORTS, cohorts
from analytics.compare import CourseMeasure, Study, verdicts
from analytics.course import CourseView
from analytics.errors import AnalyticsError, NotEnoughData
from analytics.styles.dimensions import DIMENSIONS
from analytics.styles.groupings import BY_STYLE
from analytics.surveys import survey_names
from pages.parts.compare import own, result
from pages.parts.compare.result import Layout, kept
from pages.widgets import context, show

TAB = "Groups"
NO_GROUPS = "To compare groups within this course, add a class list with a column of groups."
Ways = dict[str, Callable[[Layout], Study]]  # by label: each asks what it needs, and compares


def draw(view: CourseView | None) -> None:
    ways: Ways = {"Groups in a file of mine": own.upload, "Figures that I type": own.typed}
    ways = ways if view is None else _ways(view) | ways
    layout, about = Layout(), "" if view is None else view.course
    way = layout.choices.selectbox("Compare", list(ways), width=260, **kept(f"whom {about}"))
    with layout.body:  # so that a problem stands above Details, where it may be mended
        try:
            study = ways[way](layout)
        except AnalyticsError as error:
            (show.notice if isinstance(error, NotEnoughData) else show.problem)(str(error))
            if view is not None and not groupings(view):
                show.note(f"{NO_GROUPS} {view.audience.note}")
            return
    measure = result.choose_measure(layout, study, verdicts.clearest(study))
    result.draw(layout, study, measure, verdicts.cautions(study))


def groupings(view: CourseView) -> dict[str, str]:
    """By label, each way to split the course that leaves this viewer two groups or more."""
    return {
        f"By {by.replace('_', ' ')}" + " (style)" * (by in DIMENSIONS): by
        for by in compare.ways_to_compare(view)
    }


def open_on_survey(view: CourseView, survey: str) -> None:
    """A button's callback: show this tab, comparing groups on each of a survey's questions."""
    whom, offered = kept(f"whom {view.course}")["key"], list(groupings(view))
    if st.session_state.get(whom) not in offered:
        st.session_state[whom] = offered[0]
    st.session_state[kept(f"on {view.course}")["key"]] = [_every(survey, "question")]
    st.session_state["compare tab"] = TAB


def _ways(view: CourseView) -> Ways:
    """Those that can work here, the likeliest question first. Styles are seldom that."""
    courses, found = context.workspace().courses(), groupings(view)
    by_style: Ways = {}
    by_list: Ways = {}
    for label, by in found.items():
        (by_style if by in BY_STYLE else by_list)[label] = partial(_within, view, by)
    earlier = [one.name for one in courses if one.course_id == view.settings.earlier_run]
    ways = by_list
    if earlier:
        ways["With last term"] = partial(_between, [view.course, *earlier], "course")
    if len(_marks(view)) > 1:
        ways["One mark with another"] = partial(_before_and_after, view)
    ways |= by_style
    if len(courses) > 1:
        ways["With other courses"] = partial(_courses, view)
    if _has_another_term(view):
        ways["Whole terms"] = partial(_terms, view)
    return ways


def _within(view: CourseView, by: str, layout: Layout) -> Study:
    sets = {
        _every(survey, noun): compare.survey_measures(view, survey, questions=noun == "question")
        for survey in survey_names(view)
        for noun in ("question", "topic")
    }
    chosen = _measures(layout, compare.course_measures(view), view.course, sets)
    design = layout.design("groups", groups=compare.group_names(view, by))
    return compare.within_course(view, by, chosen, design)


def _before_and_after(view: CourseView, layout: Layout) -> Study:
    numbers = {one.title: one for one in compare.course_measures(view) if one.kind == "number"}
    titles, (first, *_, last) = list(numbers), _marks(view)
    before, after = (
        layout.choices.selectbox(label, titles, titles.index(at), **kept(f"{label} {view.course}"))
        for label, at in (("First", first), ("Second", last))
    )
    design = layout.design("paired", tests=(), formed=False)
    both = [numbers[after], numbers[before]]
    if all(one.title.startswith(compare.MARK) for one in both):
        both = [replace(one, title=one.title.removeprefix(compare.MARK)) for one in both]
    return compare.before_and_after(view, both[0], both[1], design)


def _courses(view: CourseView, layout: Layout) -> Study:
    others = [name for name in context.workspace().course_names() if name != view.course]
    chosen = layout.choices.multiselect(
        "Courses", others, max_selections=11, **kept(f"courses {view.course}")
    )
    if not chosen:
        raise NotEnoughData("Choose one course or more, to set beside this one.")
    return _between([view.course, *chosen], "course", layout)


def _terms(view: CourseView, layout: Layout) -> Study:
    every = [one for one in cohorts(context.workspace()) if one.fact("term")]
    subjects = [*wording.in_order({one.fact("subject") for one in every} - {None}), None]
    subject = layout.choices.selectbox(
        "Subject", subjects, subjects.index(view.settings.subject), lambda name: name or "All"
    )
    every = [one for one in every if subject in (None, one.fact("subject"))]
    latest = sorted(every, key=lambda one: one.fact("start") or "", reverse=True)
    offered = list(dict.fromkeys(one.fact("term") for one in latest))
    chosen = layout.choices.multiselect("Terms", offered, offered[:2])
    if len(chosen) < 2:
        raise NotEnoughData("Choose two terms or more, or another subject.")
    return _between([one.course for one in every if one.fact("term") in chosen], "term", layout)


def _between(names: Sequence[str], by: str, layout: Layout) -> Study:
    compare.require_few(len(names))
    views = [context.workspace().course(name).view() for name in names]
    chosen = _measures(layout, compare.shared_measures(views, by), "courses", {})
    study = compare.between_courses(views, by, chosen, layout.design("courses", formed=False))
    learners = wording.counted(sum(view.head_count.learners for view in views), "learner")
    simulated = ", with simulated data" * any(view.settings.simulated for view in views)
    return study.noting(f"This counts {learners} in {len(views)} courses{simulated}.")


def _measures(
    layout: Layout,
    available: Sequence[CourseMeasure],
    key: str,
    sets: dict[str, list[CourseMeasure]],
) -> tuple[CourseMeasure, ...]:
    """Those picked, singly or as one of the named `sets`; if none is, the usual ones."""
    options = {name: some for name, some in sets.items() if some}
    options |= {one.title: [one] for one in available}
    picked = layout.choices.multiselect(
        "On", list(options), placeholder="The main results", **kept(f"on {key}")
    )
    chosen = [one for name in picked for one in options[name]] or compare.usual_measures(available)
    if not chosen:
        raise NotEnoughData("These courses have no measure in common.")
    return tuple({one.title: one for one in chosen}.values())


def _every(survey: str, noun: str) -> str:
    return f"{survey}: every {noun}"


def _marks(view: CourseView) -> list[str]:
    titles = (one.title for one in compare.course_measures(view))
    return [title for title in titles if title.startswith(compare.MARK)]


def _has_another_term(view: CourseView) -> bool:
    for course in context.workspace().courses() if view.settings.term else ():
        with suppress(AnalyticsError):  # a damaged course has no term to offer
            if COHORTS.of(course)[0]["term"] not in (None, view.settings.term):
                return True
    return False
