"""Where the catalogue lacks the sort of material that a class leans towards."""

import pandas as pd

from analytics.course import CourseView, cached
from analytics.course.activity import course_order, is_material
from analytics.course.vocabulary import KINDS
from analytics.errors import NotEnoughData
from analytics.styles.balance import leanings
from analytics.styles.dimensions import suited
from analytics.wording import counted

MATERIAL = {
    "Active": "group activities",
    "Reflective": "tasks to do alone",
    "Sensing": "examples and real cases",
    "Intuitive": "theory",
    "Visual": "videos and pictures",
    "Verbal": "readings",
    "Global": "overviews",
}
WHOLE_COURSE = "The whole course"


def has_sorts(view: CourseView) -> bool:
    """Whether anything says what sort of material the course has."""
    resources = view.resources[is_material(view.resources)]
    return bool((resources["kind"].isin(KINDS) | resources["format"].notna()).any())


@cached
def coverage(view: CourseView) -> pd.DataFrame:
    """A row for each pole that some material can suit, with the class's leanings first.

    pole, material, leans (the class does), resources, lessons (in all), lacking (how many of them
    have none), lacking_in (their titles, in course order).
    """
    resources = course_order(view).sort_values("order")
    resources = resources[is_material(resources)]
    if not has_sorts(view):
        raise NotEnoughData(
            "Nothing says what sort of material this course has.",
            "Give items a kind or format under Data › Outline.",
        )
    lesson = resources["lesson_title"].where(resources["lesson"].notna())
    if lesson.isna().all():
        lesson = (
            resources["module"]
            if resources["module"].notna().any()
            else lesson.fillna(WHOLE_COURSE)
        )
    suits = suited(resources)
    covered, leans = suits.groupby(lesson, sort=False).any(), list(leanings(view)["pole"])
    rows = []
    for pole in [*leans, *(pole for pole in MATERIAL if pole not in leans)]:
        if pole in MATERIAL:
            lacking = covered.index[~covered[pole]]
            counts = (suits[pole].sum(), len(covered), len(lacking))
            rows.append((pole, MATERIAL[pole], pole in leans, *counts, "; ".join(lacking)))
    columns = ["pole", "material", "leans", "resources", "lessons", "lacking", "lacking_in"]
    return pd.DataFrame(rows, columns=columns)


def gap_summary(view: CourseView) -> str:
    """A line for each leaning of the class that some lesson has nothing for."""
    table, leaning = coverage(view), leanings(view).set_index("pole")
    if leaning.empty:
        return "No questionnaire shows a clear preference in this class."
    lines = []
    for row in table[table["leans"] & (table["lacking"] > 0)].to_dict("records"):
        learners, asked = leaning.loc[row["pole"]]
        lessons = f"{row['lacking']} of {counted(row['lessons'], 'lesson')}"
        lines.append(
            f"{learners:,} of {asked:,} prefer {row['pole']}, but nothing in "
            f"{lessons if row['resources'] else 'the course'} is marked as {row['material']}."
        )
    return "\n".join(lines) or "Every lesson has something of each sort that the class prefers."
