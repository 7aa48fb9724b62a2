"""Predicting marks: a learner's standing on related assessments, carried over to this one."""

from statistics import NormalDist

import numpy as np
import pandas as pd

from analytics.recommend.opens import divide
from analytics.recommend.ratings import CUT_OFFS

USUAL_CORRELATION = 0.45  # between two assessments, until this class shows otherwise
PRIOR_LEARNERS = 15  # what such an assumption is worth
PRIOR_MARKS = 3  # marks borrowed from the other assessments, for one that has few of its own
DOUBT = 0.05  # the weight of "an average learner", beside that of each mark
SHARES = np.linspace(0.005, 0.995, 199)
NORMAL = np.array([NormalDist().inv_cdf(share) for share in SHARES])


def predict_percents(percents: np.ndarray) -> np.ndarray:
    """The median mark to expect in each cell of learners × assessments, without its own mark.

    It works on ranks, because marks pile up at the top and one zero would drag a mean far down.
    """
    marked = ~np.isnan(percents)
    if not marked.any():
        return np.full(percents.shape, float(CUT_OFFS[1]))
    shares = (pd.DataFrame(percents).rank().to_numpy() - 0.5) / marked.sum(axis=0).clip(min=1)
    standing = np.nan_to_num(np.interp(shares, SHARES, NORMAL))
    weights = _correlations(standing, marked.astype("float64")).clip(min=0.1) ** 3
    np.fill_diagonal(weights, 0)
    elsewhere = standing @ weights / (marked @ weights + DOUBT)
    # Those who hand in late work are the stronger ones, so compare with them and not with all.
    elsewhere -= (elsewhere * marked).sum(axis=0) / (marked.sum(axis=0) + PRIOR_MARKS)
    slope = ((elsewhere * standing).sum(axis=0) + PRIOR_LEARNERS / 2) / (
        (elsewhere**2 * marked).sum(axis=0) + PRIOR_LEARNERS / 2
    )
    expected = np.interp(slope * elsewhere, NORMAL, SHARES)
    return _marks_at(expected, percents)


def _correlations(standing: np.ndarray, marked: np.ndarray) -> np.ndarray:
    both, spread = marked.T @ marked, (standing**2).T @ marked
    seen = divide(standing.T @ standing, np.sqrt(spread * spread.T))
    return (both * seen + PRIOR_LEARNERS * USUAL_CORRELATION) / (both + PRIOR_LEARNERS)


def _marks_at(shares: np.ndarray, percents: np.ndarray) -> np.ndarray:
    """The marks that lie these shares of the way up each assessment's own."""
    borrowed = np.nanquantile(percents, SHARES)
    columns = []
    for wanted, own in zip(shares.T, percents.T, strict=True):
        own = own[~np.isnan(own)]
        marks = np.concatenate([own, borrowed])
        weights = np.concatenate(
            [np.ones(len(own)), np.full(len(SHARES), PRIOR_MARKS / len(SHARES))]
        )
        columns.append(np.quantile(marks, wanted, weights=weights, method="inverted_cdf"))
    return np.column_stack(columns)
