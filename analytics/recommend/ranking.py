"""From scores to lists, and how well lists foresee what learners went on to open."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from analytics.course import DAY, WEEK, CourseView, col
from analytics.course.activity import first_opens, learner_rows, opened, resource_rows
from analytics.errors import AnalyticsError
from analytics.recommend.opens import has_events, place_in_course

TOP = 5
METRICS = ("precision", "recall", "ndcg", "ranking_score")


@dataclass(frozen=True, eq=False)
class Cases:
    """A case is a learner with an earlier event who went on to open a candidate."""

    view: CourseView  # all that a method may see
    learners: np.ndarray  # each case's row number in `view.learners`
    candidates: np.ndarray  # cases × `view.resources`: opened by anyone, less the learner's own
    truth: np.ndarray  # the candidates that the learner went on to open

    def __len__(self) -> int:
        return len(self.learners)


def next_week(view: CourseView, cutoff: date | str) -> Cases:
    """Methods see what came before the cutoff; the truth is first opened in the next 7 days."""
    past = view.at(cutoff)
    return held_out_cases(past, opened_in_week(view, past.as_of))


def opened_in_week(view: CourseView, start: pd.Timestamp) -> pd.DataFrame:
    opens = first_opens(view)
    return opens[opens["time"].between(start, start + WEEK * DAY, inclusive="left")]


def held_out_cases(seen: CourseView, links: pd.DataFrame) -> Cases:
    """Cases from any split: the view that is left, and the learner_id, resource_id taken out."""
    candidates = opened(seen).any(axis=0) & ~opened(seen)
    truth = link_matrix(seen, links) & candidates
    learners = np.flatnonzero(has_events(seen) & truth.any(axis=1))
    return Cases(seen, learners, candidates[learners], truth[learners])


def link_matrix(view: CourseView, links: pd.DataFrame) -> np.ndarray:
    """`view.learners` × `view.resources`: true at each pair in `links` that the view knows."""
    rows, columns = learner_rows(view, links), resource_rows(view, links)
    known = (rows >= 0) & (columns >= 0)
    matrix = np.zeros((len(view.learners), len(view.resources)), dtype=bool)
    matrix[rows[known], columns[known]] = True
    return matrix


def best(scores: np.ndarray, allowed: np.ndarray, place: np.ndarray, top: int) -> np.ndarray:
    """For each row, the columns of its `top` allowed scores, padded with -1.

    Ties go to the lowest `place`. A score of NaN or -inf counts as the lowest there is.
    """
    order = np.argsort(place)
    keys = np.where(allowed, -_comparable(scores), np.inf).take(order, axis=1)
    if top < len(order):  # sorting is quick once all but the best are equal
        keys[keys > np.partition(keys, top - 1, axis=1)[:, top - 1, None]] = np.inf
    columns = order[np.argsort(keys, axis=1, kind="stable")[:, :top]]
    columns[~np.take_along_axis(allowed, columns, axis=1)] = -1
    return columns


def case_lists(scores: np.ndarray, cases: Cases, top: int = TOP) -> np.ndarray:
    """Each case's list, as row numbers in `cases.view.resources` padded with -1."""
    expected = (len(cases.view.learners), len(cases.view.resources))
    if np.shape(scores) != expected:
        raise AnalyticsError(
            f"The method's scores have the shape {np.shape(scores)}, not {expected}.",
            "Return a row for each of view.learners and a column for each of view.resources.",
        )
    return best(scores[cases.learners], cases.candidates, place_in_course(cases.view), top)


def ranking_metrics(scores: np.ndarray, cases: Cases, top: int = TOP) -> pd.DataFrame:
    """A row per case: learner_id, listed, hits, precision, recall, ndcg and ranking_score."""
    lists = case_lists(scores, cases, top)
    hits, wanted = hits_of(lists, cases.truth), cases.truth.sum(axis=1)
    return pd.DataFrame(
        {
            col.LEARNER: cases.view.learners[col.LEARNER].array[cases.learners],
            "listed": (lists >= 0).sum(axis=1),
            "hits": hits.sum(axis=1),
            "precision": hits.sum(axis=1) / top,
            "recall": hits.sum(axis=1) / wanted,
            "ndcg": ndcg(lists, cases.truth),
            "ranking_score": ranking_scores(scores[cases.learners], cases.candidates, cases.truth),
        }
    )


def ranking_scores(scores: np.ndarray, candidates: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """The truth's mean position among each row's candidates, as a share. Ties take their mean."""
    keys = np.where(candidates, -_comparable(scores), np.inf)
    positions = []
    for ranked, row, wanted in zip(np.sort(keys, axis=1), keys, truth, strict=True):
        first, last = (
            ranked.searchsorted(row[wanted]) + 1,
            ranked.searchsorted(row[wanted], "right"),
        )
        positions.append((first + last).sum() / (2 * len(first)))
    return np.array(positions) / candidates.sum(axis=1)


def hits_of(lists: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return np.take_along_axis(truth, lists, axis=1) & (lists >= 0)


def rank_discounts(length: int) -> np.ndarray:
    """What a hit is worth at each place of a list."""
    return 1 / np.log2(np.arange(length) + 2)


def ndcg(lists: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Each list's discounted gain, as a share of the best possible. No truth may be empty."""
    discounts = rank_discounts(lists.shape[1])
    ideal = discounts.cumsum()[np.minimum(truth.sum(axis=1), len(discounts)) - 1]
    return hits_of(lists, truth) @ discounts / ideal


def _comparable(scores: np.ndarray) -> np.ndarray:
    return np.nan_to_num(scores.astype("float64"), nan=np.finfo("float64").min)
