"""A teacher's pins and blocks, for one learner or the whole class."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analytics.course import CourseView, cached, col
from analytics.course.activity import is_material, learner_rows, resource_rows
from analytics.errors import AnalyticsError
from analytics.store.entries import Choice

if TYPE_CHECKING:
    from analytics.store.course import Course

PIN, BLOCK = "pin", "block"
EVERYONE = "Everyone"


def pin(course: "Course", resource_id: str, learner_id: str | None = None) -> None:
    """Put a resource at the top of the plan until it is done. No learner means everyone."""
    _choose(course, PIN, resource_id, learner_id)


def block(course: "Course", resource_id: str, learner_id: str | None = None) -> None:
    """Keep a resource out of the plan. No learner means everyone."""
    _choose(course, BLOCK, resource_id, learner_id)


def take_back(course: "Course", resource_id: str, learner_id: str | None = None) -> None:
    course.save(Choice.removal(learner_id=learner_id, resource_id=resource_id))


@cached
def choice_table(view: CourseView) -> pd.DataFrame:
    """learner_id (blank for everyone), name, resource_id, title, choice, time. Oldest first."""
    titles = view.resources[[col.RESOURCE, "title"]]
    table = view.entries["choices"].merge(titles, on=col.RESOURCE)
    names = table[col.LEARNER].map(view.learners.set_index(col.LEARNER)["name"])
    return table.assign(name=names.astype("str").fillna(EVERYONE))


@cached
def pins_and_blocks(view: CourseView) -> tuple[np.ndarray, np.ndarray]:
    """Two `view.learners` × `view.resources` masks.

    Where two choices disagree the later wins, but a block for one learner beats a pin for everyone.
    """
    table = choice_table(view)
    rows, columns = learner_rows(view, table), resource_rows(view, table)
    verdict = np.zeros((len(view.learners), len(view.resources)), dtype="int8")
    for row, column, choice in zip(rows, columns, table["choice"], strict=True):
        verdict[slice(None) if row < 0 else row, column] = 1 if choice == PIN else -1
    own_block = (rows >= 0) & (table["choice"] == BLOCK).to_numpy()
    verdict[rows[own_block], columns[own_block]] = -1
    return verdict > 0, verdict < 0


def can_be_opened(resources: pd.DataFrame) -> pd.Series:
    return is_material(resources) & (resources["kind"] != "label")


def _choose(course: "Course", choice: str, resource_id: str, learner_id: str | None) -> None:
    view = course.view()
    if learner_id is not None:
        view.learner(learner_id)
    resource = view.resources[view.resources[col.RESOURCE] == resource_id]
    if resource.empty:
        raise AnalyticsError(f"“{view.course}” has no resource with the id “{resource_id}”.")
    if choice == PIN and not can_be_opened(resource).all():
        raise AnalyticsError(
            f"“{resource['title'].iloc[0]}” is deleted, a label or a home page, so it cannot be "
            "pinned."
        )
    course.save(
        Choice.removal(learner_id=learner_id, resource_id=resource_id),
        Choice(learner_id, resource_id, choice, course.now()),
    )
