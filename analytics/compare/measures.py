"""What a course's learners can be compared on, as one value for each learner."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analytics import wording
from analytics.attendance import rates
from analytics.course import CourseView, aggregate, cached, col
from analytics.course.calendar import class_calendar
from analytics.errors import AnalyticsError, NotEnoughData
from analytics.marks import averages
from analytics.progress import course_core, learner_completion
from analytics.stats.comparison import Kind
from analytics.surveys import metric_scores, responses, survey_names

MARK = "Mark: "
SYNONYMS = {"mark": "marks", "score": "marks", "scores": "marks", "events": "activity"}
USUAL = ("marks", "attendance", "lessons", "time_to_complete", "activity")
# Each has its key, its title, its column of `learner_completion`, and its kind.
OF_LESSONS: list[tuple[str, str, str, Kind]] = [
    ("lessons", "Lessons completed", "lessons", "number"),
    ("on_pace", "On pace", "on_pace", "share"),
    ("days_per_lesson", "Days per lesson", "days_per_lesson", "number"),
]
OF_FINISHING: list[tuple[str, str, str, Kind]] = [
    ("time_to_complete", "Time to complete", "day", "time"),
    ("completed", "Completed", "finished", "share"),
]
CANNOT_FINISH = "Nobody can finish a course until an outline says what is to come, or it is over."


@dataclass(frozen=True)
class CourseMeasure:
    """A measure that a course offers, and how to read it from a view."""

    key: str  # what the command takes, as well as the title
    title: str
    read: Callable[[CourseView], pd.DataFrame]  # a row per learner: learner_id and value
    kind: Kind = "number"
    grows: bool = False  # with the length of the course


def has_core(view: CourseView) -> bool:
    """Whether there is a log, and something in it by which to measure progress."""
    return not (view.events.empty or course_core(view).resources.empty)


@aggregate
@cached
def course_measures(view: CourseView) -> list[CourseMeasure]:
    """The measures that this course has the data for."""
    found = []
    if view.scores["percent"].notna().any():
        found.append(CourseMeasure("marks", "Mean mark (%)", _average))
    if len(view.attendance):
        found.append(CourseMeasure("attendance", "Attendance (%)", _attendance))
    if has_core(view):
        offered = OF_LESSONS + (OF_FINISHING if course_core(view).can_finish else [])
        found += [
            CourseMeasure(key, title, partial(_progress, column), kind, grows=True)
            for key, title, column, kind in offered
        ]
    if len(view.events):
        found += [
            CourseMeasure(
                "activity", "Activity (events)", partial(_activity, "events"), grows=True
            ),
            CourseMeasure("active_days", "Days active", partial(_activity, "seen"), grows=True),
        ]
    found.append(CourseMeasure("withdrawn", "Withdrawn", _withdrawn, "share", grows=True))
    for key, title in (("prior_score", "Prior score"), ("age", "Age")):
        if view.learners[key].notna().any():
            found.append(CourseMeasure(key, title, partial(_roster, key)))
    for table in ("scores", "totals"):
        items = getattr(view, table).sort_values("time").drop_duplicates(col.ASSESSMENT)
        found += [
            CourseMeasure(key, MARK + title, partial(_mark, table, key))
            for key, title in zip(items[col.ASSESSMENT], items["title"], strict=True)
        ]
    for survey in survey_names(view):
        for questions in (False, True):
            found += survey_measures(view, survey, questions=questions, prefix=f"{survey}: ")
    return list({one.title: one for one in found}.values())


@aggregate
@cached
def survey_measures(
    view: CourseView, survey: str, *, questions: bool, prefix: str = ""
) -> list[CourseMeasure]:
    """A measure for each of a survey's rated questions, or else for each of its metrics."""
    found = responses(view, survey)
    names = found.rated.index if questions else found.scored["metric"].unique()
    shares = found.yes_or_no.columns if questions else []
    return [
        CourseMeasure(
            name,
            prefix + name,
            partial(_response, survey, name, questions),
            "share" if name in shares else "number",
        )
        for name in names
    ]


def find_measure(available: Sequence[CourseMeasure], name: str) -> CourseMeasure:
    """The measure with this title or key, whatever its case."""

    def plain(words: str) -> str:
        return " ".join(words.casefold().replace("_", " ").split())

    name = SYNONYMS.get(name, name) if all(one.key != name for one in available) else name
    for spelling in (
        lambda one: one.title,
        lambda one: one.key,
        lambda one: one.title.partition(": ")[2],
    ):
        if same := [one for one in available if plain(spelling(one)) == plain(name)]:
            return min(same, key=lambda one: spelling(one) != name)
    if any(plain(name) == plain(key) for key, *_ in OF_FINISHING):
        raise NotEnoughData(
            f"There is no “{name}” to compare. {CANNOT_FINISH}",
            "Compare on lessons or on_pace, or mark what is required under Data › Outline.",
        )
    names = [one.title if ": " in one.title else one.key for one in available]
    known = wording.listed(names, 25)
    raise AnalyticsError(f"There is no measure called “{name}”.", f"Choose from: {known}.")


def usual_measures(available: Sequence[CourseMeasure]) -> list[CourseMeasure]:
    """Those to compare on when none is chosen."""
    return [one for one in available if one.key in USUAL] or list(available[-1:])


def _rows(view: CourseView, values: ArrayLike) -> pd.DataFrame:
    """learner_id and value, from a value for each of `view.learners`."""
    return view.learners[[col.LEARNER]].assign(value=np.asarray(values, dtype="float64"))


def _average(view: CourseView) -> pd.DataFrame:
    return _rows(view, averages(view)["average"])


def _attendance(view: CourseView) -> pd.DataFrame:
    return _rows(view, 100 * rates(view)["rate"])


def _mark(table: str, assessment_id: str, view: CourseView) -> pd.DataFrame:
    marks = getattr(view, table)
    marks = marks[marks[col.ASSESSMENT] == assessment_id].groupby(col.LEARNER).last()
    percent = marks["percent"] if marks["percent"].notna().any() else marks["score"]
    return _rows(view, percent.reindex(view.learners[col.LEARNER]))


def _progress(column: str, view: CourseView) -> pd.DataFrame:
    completion = learner_completion(view)
    return _rows(view, completion[column]).assign(finished=completion["finished"])


def _activity(counts: str, view: CourseView) -> pd.DataFrame:
    return _rows(view, getattr(class_calendar(view), counts).sum(axis=1, dtype="float64"))


def _withdrawn(view: CourseView) -> pd.DataFrame:
    return _rows(view, view.learners["withdrawn"].notna())


def _roster(column: str, view: CourseView) -> pd.DataFrame:
    return _rows(view, view.learners[column])


def _response(survey: str, name: str, is_question: bool, view: CourseView) -> pd.DataFrame:
    found = responses(view, survey)
    if not is_question:
        return found.respondents.assign(value=metric_scores(view, survey)[name])
    return found.respondents.assign(value=found.yes_or_no.get(name, found.values[name]))
