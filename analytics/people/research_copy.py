"""A course under pseudonyms, as a zip file of plain tables that can be imported again."""

import pandas as pd

from analytics.course import CourseView, col
from analytics.course.records import has_date
from analytics.output.exports import csv_file, zipped
from analytics.store.course import Course
from analytics.styles.dimensions import DIMENSIONS

ABOUT = """A pseudonymous copy of the course "{course}", in StudyPath's plain formats.

Names, ids, e-mail addresses, notes and free-text answers are left out. Times, marks and groups can
still single out a child for someone who knows the class, so this remains personal data.
"""


def research_copy(course: Course) -> bytes:
    view = course.for_research()
    roster = view.learners.drop(columns=["name", "email", "listed", "prior_level"])
    traits = view.traits.pivot(index=col.LEARNER, columns="trait", values="value")
    roster = roster.merge(view.outcomes, "left").join(traits, col.LEARNER, suffixes=("", "_"))
    log = view.events.astype({col.LEARNER: "str"}).drop(columns="daily")
    tables = {
        "roster": roster,
        "log": log,
        "scores": _scores(view),
        "register": _register(view),
        "questions": view.question_marks,
        "styles": _signed_scores(view),
        "survey": view.answers.drop(columns="position"),
    }
    # The view is in the order of the real ids, which would give them away.
    tables = {name: rows.sort_values(col.LEARNER, kind="stable") for name, rows in tables.items()}
    # Under the plain formats' names, each question would be imported as a mark for the whole quiz.
    own = {col.LEARNER: "taken_by", col.ASSESSMENT: "quiz", "score": "got", "max_score": "worth"}
    tables["questions"] = tables["questions"].rename(columns=own)
    tables["catalogue"] = view.resources.drop(columns=["listed", "deleted", "lesson_title"])
    about = ABOUT.format(course=course.name)
    about += "\nThe data is simulated.\n" if view.settings.simulated else ""
    files = [(f"{name}.csv", csv_file(rows)) for name, rows in tables.items() if len(rows)]
    return zipped([("README.txt", about.encode()), *files])


def _scores(view: CourseView) -> pd.DataFrame:
    """The day on which a sheet was imported is not the date of its marks."""
    marks = view.submissions.dropna(subset="score")
    weights = view.assessments.set_index(col.ASSESSMENT)["weight"]
    marks = marks.assign(
        resource_id=marks[col.ASSESSMENT],
        time=marks["time"].where(has_date(marks)),
        weight=marks[col.ASSESSMENT].map(weights),
    )
    columns = [col.LEARNER, col.RESOURCE, "score", "max_score", "time", "weight"]
    return marks[columns]


def _register(view: CourseView) -> pd.DataFrame:
    rows = view.attendance.assign(date=lambda rows: rows["time"].where(rows["dated"]).dt.date)
    # A dated lesson's name begins with its date.
    rest = rows["session"].str[len("2025-03-03 ") :]
    rows = rows.assign(session=rest.where(rows["dated"], rows["session"]))
    return rows[[col.LEARNER, "date", "session", "status"]]


def _signed_scores(view: CourseView) -> pd.DataFrame:
    results = view.styles[view.styles["source"] == "ils"]
    signed = {name: results[name] * results[f"{name}_size"] for name in DIMENSIONS}
    return results[[col.LEARNER]].assign(**signed)
