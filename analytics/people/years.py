"""Which school year a learner is in."""

import re

import pandas as pd

from analytics.course import CourseView, col
from analytics.course.vocabulary import YEAR_HEADERS
from analytics.names import fold

NOTE = "A year group comes from the class list's Year column, or else from a name such as 9A."
_SAID = re.compile(r"(?:year|yr|y|grade)? ?0?(\d{1,2})")
_IN_A_NAME = re.compile(
    r"\b(?:(?:year|yr|y|grade) ?0?(\d{1,2})(?!\d)|0?(\d{1,2})(?!st|nd|rd|th)[a-z]{1,3}\d?\b)"
)


def year_groups(view: CourseView) -> pd.Series:
    """Such as “Year 9”, by row of `view.learners`. See NOTE."""
    given = view.traits[view.traits["trait"].map(fold).isin(YEAR_HEADERS)]
    values = dict(zip(given[col.LEARNER], given["value"], strict=True))
    years = [
        _said(values.get(learner_id)) or _in_name(group) or _in_name(view.course)
        for learner_id, group in view.learners[[col.LEARNER, "group"]].itertuples(index=False)
    ]
    return pd.Series(years, view.learners.index, dtype="str")


def _said(value: object) -> str | None:
    if not isinstance(value, str):
        return None
    if found := _SAID.fullmatch(fold(value)):
        return f"Year {found[1]}"
    # “Reception” is a year group; 2025 and B+ are not.
    return value if len(fold(value)) > 1 and not re.search(r"\d{4}", value) else None


def _in_name(name: object) -> str | None:
    found = _IN_A_NAME.search(fold(name)) if isinstance(name, str) else None
    return f"Year {found[1] or found[2]}" if found else None
