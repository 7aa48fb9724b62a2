"""What a trial measures, for every learner, before it and during it."""

from math import nan

import pandas as pd

from analytics.progress.completion import learner_completion, lesson_completion
from analytics.progress.core import course_core
from analytics.stats.instruments import SATISFACTION
from analytics.teaching.trial import Trial
from analytics.view import CourseView, cached
from analytics.view.course_view import DAY

BASELINE = {
    "prior_score": "Prior score",
    "marks": "Mean mark before (%)",
    "lessons": "Lessons completed before",
    "events": "Activity before",
    "age": "Age",
}


@cached
def until_end(view: CourseView) -> CourseView:
    """The course without whatever came after the trial's last day."""
    end = pd.Timestamp(view.setting(Trial).ends) + DAY
    return view.at(end) if view.as_of > end else view


@cached
def during(view: CourseView) -> pd.DataFrame:
    """Indexed by learner_id, with a column for each of MEASURES, and `finished`."""
    trial = view.setting(Trial)
    start, end = pd.Timestamp(trial.started), pd.Timestamp(trial.ends) + DAY
    lessons, marks = _lessons(until_end(view)), _first_marks(view)
    by_learner = lessons[lessons["time"] >= start].groupby("learner_id")
    marks = marks[marks["time"].between(start, end, inclusive="left")]
    table = pd.DataFrame(
        {
            "lessons": by_learner.size(),
            "marks": marks.groupby("learner_id")["percent"].mean(),
            "minutes": by_learner["minutes"].mean(),
            "days": by_learner["days"].mean(),
            "satisfaction": satisfaction(view).mean(axis=1),
        }
    )
    table = _for_everyone(view, table).fillna({"lessons": 0})
    if not _has_core(until_end(view)):
        return table.assign(finishing=nan, finished=False)
    ending = learner_completion(until_end(view)).set_index("learner_id").reindex(table.index)
    finished = ending["finished"].eq(True)
    return table.assign(finishing=ending["day"] if finished.any() else nan, finished=finished)


@cached
def before(view: CourseView) -> pd.DataFrame:
    """Indexed by learner_id, with a column for each of BASELINE on which learners differed."""
    start = pd.Timestamp(view.setting(Trial).started)
    lessons, marks = _lessons(until_end(view)), _first_marks(view)
    events = view.events.iloc[: view.events["time"].searchsorted(start)]
    activity = events.groupby("learner_id", observed=False)["count"].sum()
    table = pd.DataFrame(
        {
            "marks": marks[marks["time"] < start].groupby("learner_id")["percent"].mean(),
            "lessons": lessons[lessons["time"] < start].groupby("learner_id").size(),
            "events": activity.set_axis(activity.index.astype("str")),
        }
    )
    roster = view.learners.set_index("learner_id")[["prior_score", "age"]]
    table = _for_everyone(view, table).fillna({"lessons": 0}).join(roster)[list(BASELINE)]
    return table.loc[:, table.nunique() > 1]


@cached
def satisfaction(view: CourseView) -> pd.DataFrame:
    """Indexed by learner_id: the latest answer on each criterion since the trial began."""
    answers, start = view.answers, pd.Timestamp(view.setting(Trial).started)
    criteria = {question.text: question.metric for question in SATISFACTION.questions}
    answers = answers[answers["question"].isin(criteria) & ~(answers["time"] < start)]
    answers = answers.assign(
        criterion=answers["question"].map(criteria),
        value=pd.to_numeric(answers["answer"], errors="coerce"),
    )
    latest = answers.groupby(["learner_id", "criterion"])["value"].last()
    return latest.unstack().reindex(columns=list(criteria.values()))


def _has_core(view: CourseView) -> bool:
    return not (view.events.empty or course_core(view).resources.empty)


def _lessons(view: CourseView) -> pd.DataFrame:
    if not _has_core(view):
        types = {"learner_id": "str", "time": "datetime64[us]", "days": float, "minutes": float}
        return pd.DataFrame(columns=list(types)).astype(types)
    return lesson_completion(view).astype({"learner_id": "str"})


def _first_marks(view: CourseView) -> pd.DataFrame:
    """First attempts, since a retake shows persistence as much as learning."""
    marked = view.submissions.dropna(subset="percent")
    return marked.drop_duplicates(["learner_id", "assessment_id"])


def _for_everyone(view: CourseView, table: pd.DataFrame) -> pd.DataFrame:
    return table.reindex(view.learners["learner_id"]).astype("float64")
