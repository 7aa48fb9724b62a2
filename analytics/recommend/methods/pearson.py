"""Pearson collaborative filtering: equations 1 to 4 of Bhaskaran et al. (2021).

Ratings are a learners × items matrix with NaN where there is none.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from analytics.course.activity import opened
from analytics.recommend.baselines import Method
from analytics.recommend.opens import divide
from analytics.recommend.ratings import (
    HIGHEST,
    LOWEST,
    MIDDLE,
    lesson_ratings,
    per_assessment,
    per_resource,
)

NEIGHBOURS = 30
CELLS_AT_ONCE = 2_000_000  # of the learner × learner matrix, which is never held whole


def means(ratings: np.ndarray, axis: int = 1) -> np.ndarray:
    """The mean of each learner's ratings (or each item's), NaN where there are none."""
    counts = (~np.isnan(ratings)).sum(axis=axis)
    return np.nansum(ratings, axis=axis) / np.where(counts, counts, np.nan)


def similarities(ratings: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Of these learners to everyone: 0 for oneself, and for fewer than two shared ratings.

    Sums run over the shared items, but each learner's mean is over all that they rated.
    """
    rated = (~np.isnan(ratings)).astype("float64")
    centred = _centred(ratings)
    squares = centred**2
    if rated.all():  # as with "opened or not": every item is shared
        spread = np.outer(squares[rows].sum(axis=1), squares.sum(axis=1))
    else:
        spread = (squares[rows] @ rated.T) * (rated[rows] @ squares.T)
        spread[rated[rows] @ rated.T < 2] = 0
    # Rounded, so that equally similar peers tie on every machine.
    similar = divide(centred[rows] @ centred.T, np.sqrt(spread)).round(12)
    similar[np.arange(len(rows)), rows] = 0
    return similar


def predict(
    ratings: np.ndarray, neighbours: int = NEIGHBOURS, targets: np.ndarray | None = None
) -> np.ndarray:
    """Each learner's rating of each item, from the most similar peers who rated that item.

    With `targets`, such as ratings of routes, those are predicted; peers still come from `ratings`.
    """
    targets = ratings if targets is None else targets
    own = means(ratings)
    offsets = np.nan_to_num(targets - own[:, None])
    predicted = np.zeros(targets.shape)
    alike = list(_columns_by_raters(targets))
    for rows in _blocks(len(ratings)):
        similar = similarities(ratings, rows).clip(min=0)
        for raters, columns in alike:
            weights = _nearest(similar[:, raters], neighbours)
            shift = divide(weights @ offsets[np.ix_(raters, columns)], weights.sum(axis=1)[:, None])
            predicted[np.ix_(rows, columns)] = own[rows, None] + shift
    return np.where(np.isnan(predicted), item_means(targets), predicted)


def predict_ratings(
    ratings: np.ndarray, neighbours: int = NEIGHBOURS, targets: np.ndarray | None = None
) -> np.ndarray:
    """`predict`, kept within the scale of 1 to 5."""
    return predict(ratings, neighbours, targets).clip(LOWEST, HIGHEST)


def item_means(ratings: np.ndarray) -> np.ndarray:
    """The guess for a learner with no ratings: the item's mean, else the mean of all."""
    overall = MIDDLE if np.isnan(ratings).all() else np.nanmean(ratings)
    return np.nan_to_num(means(ratings, axis=0), nan=overall)


@dataclass
class OpenedCF(Method):
    """The paper's equations with 1 for opened and 0 for not, so that no marks are needed."""

    neighbours: int = 50

    def scores(self) -> np.ndarray:
        links = opened(self.view)
        active, known = links.any(axis=1), links.any(axis=0)
        scores = np.tile(item_means(links.astype("float64")), (len(links), 1))
        between = np.ix_(active, known)
        scores[:, ~known] = -1  # below any prediction, which is a mean plus a shift above -1
        scores[between] = predict(links[between].astype("float64"), self.neighbours)
        return scores


@dataclass
class RatingsCF(Method):
    """The predicted rating of each resource's lesson. A lesson without marks scores 0."""

    neighbours: int = NEIGHBOURS

    def scores(self) -> np.ndarray:
        return np.nan_to_num(per_resource(self.view, self._by_lesson()))

    def predicted_ratings(self) -> np.ndarray:
        return per_assessment(self.view, self._by_lesson())

    def _by_lesson(self) -> np.ndarray:
        known = lesson_ratings(self.view).to_numpy(dtype="float64")
        return predict_ratings(known, self.neighbours)


def _centred(ratings: np.ndarray) -> np.ndarray:
    return np.nan_to_num(ratings - means(ratings)[:, None])


def _blocks(learners: int) -> list[np.ndarray]:
    return np.array_split(np.arange(learners), learners**2 // CELLS_AT_ONCE + 1)


def _columns_by_raters(targets: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Items with the same raters have the same neighbours, so those are found once."""
    found: dict[bytes, list[int]] = {}
    rated = ~np.isnan(targets.T)
    for column, raters in enumerate(rated):
        found.setdefault(raters.tobytes(), []).append(column)
    for columns in found.values():
        yield np.flatnonzero(rated[columns[0]]), np.array(columns)


def _nearest(similar: np.ndarray, neighbours: int) -> np.ndarray:
    """Zero all but each row's largest. Peers tied with the last of them stay in."""
    if similar.shape[1] <= neighbours:
        return similar
    least = np.partition(similar, -neighbours, axis=1)[:, -neighbours]
    return similar * (similar >= least[:, None])
