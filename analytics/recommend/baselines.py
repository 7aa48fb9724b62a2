"""The simple methods: each is one formula over who has opened what.

Their `scores` take the rows of the learners wanted, so that the ranker's backtest is quick.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from analytics.course import WEEK, CourseView
from analytics.course.activity import days_since_opened, opened
from analytics.recommend.matrices import ease
from analytics.recommend.opens import class_transitions, divide, latest_step, place_in_course

Rows = np.ndarray | slice
EVERYONE = slice(None)


class Method:
    """Most methods are a formula over the view, so fitting only takes the view in hand."""

    view: CourseView

    def fit(self, view: CourseView) -> Self:
        self.view = view
        return self


@dataclass
class Popular(Method):
    """How many learners ever opened it."""

    def scores(self, rows: Rows = EVERYONE) -> np.ndarray:
        return _same_for(self.view, rows, opened(self.view).sum(axis=0))


@dataclass
class Trending(Method):
    """How many learners first opened it in the last few days."""

    days: int = WEEK

    def scores(self, rows: Rows = EVERYONE) -> np.ndarray:
        return _same_for(self.view, rows, (days_since_opened(self.view) <= self.days).sum(axis=0))


@dataclass
class CourseOrder(Method):
    """The earliest in the course."""

    def scores(self, rows: Rows = EVERYONE) -> np.ndarray:
        return _same_for(self.view, rows, 1 / (1 + place_in_course(self.view)))


@dataclass
class Markov(Method):
    """What others opened in the step after the learner's latest."""

    def scores(self, rows: Rows = EVERYONE) -> np.ndarray:
        days, counts = days_since_opened(self.view), class_transitions(self.view)
        return divide(latest_step(days[rows]), counts.sum(axis=1, dtype="float64")) @ counts


@dataclass
class Ease(Method):
    """EASE: each resource as a ridge regression on all the others (Steck 2019)."""

    l2: float = 100

    def scores(self, rows: Rows = EVERYONE) -> np.ndarray:
        links = opened(self.view)
        # A resource that nobody has opened gets no weight, so it is spared the inversion.
        used, scores = links.any(axis=0), np.zeros(links[rows].shape)
        links = links[:, used].astype("float32")
        scores[:, used] = ease(links, self.l2)(links[rows].astype("float64"))
        return scores


# Those that serve in place of the learned ranker, where they clearly beat it on a course's past.
STAND_INS: dict[str, type[Trending | Popular | Markov | Ease]] = {
    "trending": Trending, "popular": Popular, "markov": Markov, "ease": Ease,
}  # fmt: skip


def _same_for(view: CourseView, rows: Rows, scores: np.ndarray) -> np.ndarray:
    return np.tile(scores.astype("float64"), (len(opened(view)[rows]), 1))
