"""What a teacher says about mark columns: their weights, their dates and what they are about."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from analytics.course import CourseView, col
from analytics.course.items import marks_its_resource
from analytics.errors import AnalyticsError
from analytics.marks.gradebook import weights
from analytics.store.course import Course
from analytics.store.entries import (
    NO_TEXT,
    NO_TIME,
    AssessmentCorrection,
    Change,
    ResourceCorrection,
)


def mark_columns(view: CourseView) -> pd.DataFrame:
    """By assessment id: title, weight, due and resource_id, as the analyses take them."""
    table = view.assessments.set_index(col.ASSESSMENT, drop=False)
    same = table[col.RESOURCE].where(marks_its_resource(view, table))
    linked = view.resources.set_index(col.RESOURCE)["due"].reindex(same)
    due = linked.set_axis(table.index).fillna(table["due"]).dt.normalize()
    return table.assign(weight=weights(view), due=due)[["title", "weight", "due", col.RESOURCE]]


def change_columns(course: Course, edits: Mapping[str, Mapping[str, Any]]) -> None:
    """Save new cells of `mark_columns`, by assessment id. None clears a date or a link."""
    view = course.view()
    table = mark_columns(view)
    links = {id_: cells[col.RESOURCE] for id_, cells in edits.items() if col.RESOURCE in cells}
    unknown = set(filter(None, links.values())) - set(view.resources[col.RESOURCE])
    if unknown := unknown | (set(edits) - set(table.index)):
        raise AnalyticsError(f"“{course.name}” has no mark or item “{min(unknown)}”.")
    table.loc[list(links), col.RESOURCE] = list(links.values())
    shares_date = marks_its_resource(view, table.assign(assessment_id=table.index))
    changes: list[Change] = []
    for id_, cells in edits.items():
        if col.RESOURCE in cells:
            changes.append(AssessmentCorrection(id_, resource_id=cells[col.RESOURCE] or NO_TEXT))
        if "due" in cells:
            due = cells["due"] or NO_TIME
            changes.append(AssessmentCorrection(id_, due=due))
            if shares_date[id_]:
                changes.append(ResourceCorrection(table.at[id_, col.RESOURCE], due=due))
    if typed := {id_: cells["weight"] for id_, cells in edits.items() if "weight" in cells}:
        # All are saved, or those left alone would take the new weight for the typical one.
        chosen = table["weight"].to_dict() | typed
        _check(chosen, table["title"])
        changes += [AssessmentCorrection(id_, weight=weight) for id_, weight in chosen.items()]
    course.save(*changes)


def _check(chosen: Mapping[str, float | None], titles: pd.Series) -> None:
    for id_, weight in chosen.items():
        if weight is None or not 0 <= weight < math.inf:
            raise AnalyticsError(
                f"“{titles[id_]}” needs a weight of 0 or more.", "Give it 0 if it does not count."
            )
    if not any(chosen.values()):
        raise AnalyticsError("Every weight is 0, so nothing would count.", "Raise at least one.")
