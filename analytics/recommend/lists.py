"""One method's own ranking for each enrolled learner, with pins and blocks applied."""

import numpy as np
import pandas as pd

from analytics.course import DAY, CourseView, cached, col, kept
from analytics.course.activity import opened
from analytics.course.cache import already_kept
from analytics.errors import AnalyticsError
from analytics.recommend import reasons
from analytics.recommend.choices import pins_and_blocks
from analytics.recommend.methods import DEFAULT, method_named
from analytics.recommend.methods.adaptive import Adaptive
from analytics.recommend.offers import available
from analytics.recommend.opens import place_in_course
from analytics.recommend.picks import Picks, still_enrolled
from analytics.recommend.ranking import TOP, best

COLUMNS = [
    col.LEARNER, "rank", col.RESOURCE, "title", "score", "reason", "group", "pinned", "url",
]  # fmt: skip
CONTROL = "course-order"  # both the trial's other arm and its method
# A method that rests on one fact gives that fact as its reason.
OWN_REASONS = {
    "style-cluster": [reasons.route],
    "markov": [reasons.follows],
    "trending": [reasons.this_week],
    "popular": [reasons.ever],
    CONTROL: [reasons.order],
}


@cached
def recommend(
    view: CourseView, top: int = TOP, method: str = DEFAULT, learner_id: str | None = None
) -> pd.DataFrame:
    """Up to `top` unopened resources for each enrolled learner, or for one. See COLUMNS.

    This is a forecast of clicks. For advice, see `analytics.plan`.
    """
    require_length(top)
    rows, pinned = enrolled_rows(view, learner_id), pins_and_blocks(view)[0]
    scores = scores_of(view, rows, method).astype("float64")
    # Above the learner's other scores, so that a list's scores still fall with its ranks.
    scores = np.where(pinned[rows], scores.max(axis=1, keepdims=True, initial=0) + 1, scores)
    allowed = available(view)[rows] & ~opened(view)[rows]
    picks = Picks.of(view, rows, best(scores, allowed, place_in_course(view), top))
    table = picks.lines().join(reasons.explain(picks, OWN_REASONS.get(method, ())))
    table["score"] = scores[rows.searchsorted(picks.learner), picks.resource]
    table["pinned"] = pinned[picks.learner, picks.resource]
    return table[COLUMNS]


def require_length(top: int) -> None:
    if top < 1:
        raise AnalyticsError(f"A list cannot hold {top} resources.", "Ask for 1 or more.")


def enrolled_rows(view: CourseView, learner_id: str | None = None) -> np.ndarray:
    """Row numbers in `view.learners`: of everyone enrolled, or of one learner if they are."""
    if learner_id is None:
        return np.flatnonzero(still_enrolled(view))
    view.learner(learner_id)
    return np.flatnonzero(still_enrolled(view) & (view.learners[col.LEARNER] == learner_id))


def in_control_arm(view: CourseView) -> np.ndarray:
    """For each learner, whether a trial is running and they were not drawn for recommendations."""
    arms = view.entries.get("assignments")
    if arms is None or not (view.now < arms["ends"] + DAY).any():
        return np.zeros(len(view.learners), dtype=bool)
    return ~view.learners[col.LEARNER].isin(arms[col.LEARNER][arms["arm"] != CONTROL]).to_numpy()


def scores_of(view: CourseView, rows: np.ndarray, method: str = DEFAULT) -> np.ndarray:
    """These enrolled rows of `view.learners` × `view.resources`, higher first."""
    recommender = method_named(method)()
    if not len(rows):
        return np.empty((0, len(view.resources)))
    if not isinstance(recommender, Adaptive):
        return recommender.fit(view).scores()[rows]
    # A click outdates the class's scores, and its learner should not wait for everyone's.
    table = already_kept(class_scores, view) if len(rows) == 1 else class_scores(view)
    if table is None:
        return recommender.fit(view).scores(only=rows)[rows]
    return table["score"].to_numpy().reshape(opened(view).shape)[rows]


@kept
def class_scores(view: CourseView) -> pd.DataFrame:
    """`view.learners` × `view.resources` in one column. Only the enrolled are sure to be scored."""
    return pd.DataFrame({"score": Adaptive().fit(view).scores(enrolled_rows(view)).ravel()})
