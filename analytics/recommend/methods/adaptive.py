"""The default: a ranker that learns from the course's own earlier weeks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analytics.course import CourseView
from analytics.course.activity import is_material, opened
from analytics.course.cache import keep
from analytics.recommend import ratings
from analytics.recommend.baselines import STAND_INS, CourseOrder, Method
from analytics.recommend.opens import has_events, place_in_course
from analytics.recommend.picks import still_enrolled
from analytics.recommend.ranker.fitting import LEARNED, Fit, fit, fit_table, without_last_day
from analytics.recommend.ranker.moment import Moment
from analytics.recommend.ranker.network import softmax
from analytics.recommend.ranker.signals import Signals
from analytics.styles.groupings import STATED

LEARNERS_AT_ONCE, CELLS_AT_ONCE = 128, 100_000


@dataclass
class Adaptive(Method):
    """`by` and `shuffle` choose the groups: see `peer_groups`.

    By default those are the clusters of learners' stated styles. Clusters of use
    would only repeat what the ranker reads from the log itself.
    """

    by: str | None = STATED
    shuffle: int | None = None

    def serving(self) -> str:
        """LEARNED, or the simpler method that stands in for the ranker on this course."""
        return self.fitted().serving if opened(self.view).any() else "course-order"

    def fitted(self) -> Fit:
        return fit(self.view, self.by, self.shuffle)

    def kept_fit(self, made_elsewhere: pd.DataFrame | None = None) -> pd.DataFrame:
        """The fit, as the table that the workspace keeps. One `made_elsewhere` is stored first."""
        arguments = without_last_day(self.view), self.by, self.shuffle
        if made_elsewhere is not None:
            keep(made_elsewhere, fit_table, *arguments)
        return fit_table(*arguments)

    def scores(self, only: np.ndarray | None = None) -> np.ndarray:
        """From the ranker, each resource's expected share of what the learner opens next week.

        To be quick for some learners, give their rows as `only`; other rows may then be left at 0.
        """
        if (serving := self.serving()) == LEARNED:
            scores = self._ranked(only)
        else:
            scores = STAND_INS.get(serving, CourseOrder)().fit(self.view).scores().astype("float32")
        # Whatever the class has moved on to, someone who has never come begins at the beginning.
        scores[np.ix_(~has_events(self.view), _beginning(self.view))] = max(
            scores.max(initial=0), 1
        )
        return scores

    def predicted_ratings(self) -> np.ndarray:
        return ratings.rating(ratings.predict_percents(ratings.percents(self.view)))

    def _ranked(self, only: np.ndarray | None) -> np.ndarray:
        moment, network = Moment(self.view), self.fitted().network
        signals = Signals(moment, self.by, self.shuffle)
        scores = np.zeros(opened(self.view).shape, dtype="float32")
        # Always the same batches, so that one learner's scores match the class's to the bit.
        rows = np.argsort(~still_enrolled(self.view), kind="stable")
        unfinished = rows[~moment.opened[rows].all(axis=1)]
        at_once = min(LEARNERS_AT_ONCE, CELLS_AT_ONCE // len(moment.columns) + 1)
        wanted = np.isin(unfinished, unfinished if only is None else only)
        for start in np.unique(np.flatnonzero(wanted) // at_once) * at_once:
            rows = unfinished[start : start + at_once]
            found = signals.of(rows).scored(network.scores, ~moment.opened[rows])
            scores[np.ix_(rows, moment.columns)] = softmax(found)
        return scores


def _beginning(view: CourseView) -> np.ndarray:
    """The earliest of the well-used resources, as an array of at most one row number."""
    reach = opened(view).sum(axis=0) * is_material(view.resources).to_numpy(dtype=bool)
    used = np.flatnonzero(reach > reach.max(initial=0) / 2)
    return used[np.argsort(place_in_course(view)[used])[:1]]
