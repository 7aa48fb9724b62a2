"""A view as the arrays that the ranker's signals are made from."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from analytics.course import DAY, CourseView, col
from analytics.course.activity import (
    announced,
    codes,
    days_since_opened,
    events_since,
    first_opens,
    opened,
)

NEVER = np.float32(1e6)  # the age, in days, of what has not happened
ACTIVE_DAYS = 21
NUMBER = re.compile(r"\d+")


@dataclass(frozen=True, eq=False)
class Moment:
    """Rows are those of `view.learners`. Columns are the resources in `columns`.

    It reads nothing but its view, so the moment of a past day is `Moment(view.at(day))`.
    """

    view: CourseView

    @cached_property
    def columns(self) -> np.ndarray:
        """The row numbers in `view.resources` of those opened or announced, in listed order."""
        known = opened(self.view).any(axis=0) | announced(self.view)
        order = _listed_order(self.view)
        return order[known[order]]

    @cached_property
    def resources(self) -> pd.DataFrame:
        return self.view.resources.iloc[self.columns]

    @cached_property
    def kind(self) -> np.ndarray:
        """A number for each combination of kind and format."""
        kind, form = (self.resources[name].factorize()[0] + 1 for name in ("kind", "format"))
        return np.unique(kind * (len(form) + 1) + form, return_inverse=True)[1]

    @cached_property
    def age(self) -> np.ndarray:
        """Days since each learner first opened each resource, or NEVER."""
        days = days_since_opened(self.view).astype("float32").take(self.columns, axis=1)
        return np.where(days > 0, days, NEVER)

    @cached_property
    def opened(self) -> np.ndarray:
        return self.age < NEVER

    @cached_property
    def opens(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The row, column and age of every first open, oldest first."""
        return self._arrays(first_opens(self.view))

    @cached_property
    def visits(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The same for every event of the last ACTIVE_DAYS. Column -1 is outside any resource."""
        return self._arrays(events_since(self.view, ACTIVE_DAYS))

    @cached_property
    def visit_age(self) -> np.ndarray:
        """Like `age`, for the latest of `visits`, with a last column for outside any resource."""
        row, column, age = self.visits
        latest = np.full((len(self.view.learners), len(self.columns) + 1), NEVER)
        np.minimum.at(latest, (row, column), age)
        return latest

    @cached_property
    def idle(self) -> np.ndarray:
        """Days since each learner's last event, or NEVER beyond ACTIVE_DAYS."""
        return self.visit_age.min(axis=1)

    @cached_property
    def active(self) -> np.ndarray:
        return self.idle < NEVER

    def days_until(self, dates: pd.Series) -> np.ndarray:
        return (dates.to_numpy("datetime64[us]") - self.view.as_of.to_numpy()) / DAY.to_numpy()

    def _arrays(self, events: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        row, resource = codes(events)
        column = np.full(len(self.view.resources) + 1, -1)
        column[self.columns] = np.arange(len(self.columns))
        return row, column[resource], -self.days_until(events["time"]).astype("float32")


def _listed_order(view: CourseView) -> np.ndarray:
    """By position, else by id, since platforms number resources as they are added."""
    ids = [
        NUMBER.sub(lambda n: n[0].zfill(12), id_) for id_ in view.resources[col.RESOURCE].tolist()
    ]
    return np.lexsort((np.array(ids, dtype="str"), view.resources["position"].to_numpy("float64")))
