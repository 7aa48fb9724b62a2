"""The gap between two sides within courses, pooled over them, where a person may be in several."""

from math import nan, sqrt
from typing import NamedTuple

import numpy as np
import pandas as pd

from analytics.stats.comparison import ALPHA, holm

FEWEST_PEOPLE = 5  # on each side, for a test


class Gap(NamedTuple):
    """The counts and `figure` are the first side's, in the courses that have both sides."""

    learners: int = 0
    people: int = 0
    courses: int = 0
    figure: float = nan
    gap: float = nan
    se: float = nan  # cluster-robust by person
    guarded_se: float = nan  # no smaller than it would be if the sides were dealt at random
    df: float = nan


def pooled_gap(value: np.ndarray, first: np.ndarray, course: np.ndarray, person: np.ndarray) -> Gap:
    """Least squares of `value` on `first` (a yes or no) with an intercept for each course.

    The robust error alone misleads in a small group: if all ten of its members pass, they seem to
    have no spread at all. Hence `guarded_se`.
    """
    firsts, sizes = np.bincount(course, first), np.bincount(course)
    both = ((firsts > 0) & (firsts < sizes))[course]
    if not both.any():
        return Gap()
    value, first = value[both], first[both]
    course, person = pd.factorize(course[both])[0], pd.factorize(person[both])[0]
    sizes = np.bincount(course)
    x, y = (column - (np.bincount(course, column) / sizes)[course] for column in (first, value))
    spread = x @ x
    gap = x @ y / spread
    people = len(pd.unique(person[first]))
    found = Gap(int(first.sum()), people, len(sizes), value[first].mean(), gap)
    fewer, free = min(people, len(pd.unique(person[~first]))), len(y) - len(sizes) - 1
    if fewer < FEWEST_PEOPLE or np.allclose(y, 0):
        return found
    scores = np.bincount(person, x * (y - gap * x))
    robust = scores @ scores * len(scores) / (len(scores) - 1) * (len(y) - 1) / free
    guarded = max(float(robust), _variance_by_chance(x, y, course, person))
    return found._replace(se=sqrt(robust) / spread, guarded_se=sqrt(guarded) / spread, df=fewer - 1)


def with_verdicts(gaps: pd.DataFrame, margin: pd.Series) -> pd.DataFrame:
    """Rows of `Gap` with low, high (95%, unadjusted), p, p_holm and verdict.

    Either verdict is corrected for the whole table: `different`, and `equivalent`, which says that
    the real gap lies within the row's `margin`.
    """
    from scipy.special import stdtr, stdtrit

    gap, se, df = (gaps[name].astype("float64") for name in ("gap", "guarded_se", "df"))
    reach = stdtrit(df, 1 - ALPHA / 2) * se
    p = 2 * stdtr(df, -gap.abs() / se)
    p_holm, p_within = holm(p), holm(stdtr(df, (gap.abs() - margin) / se))
    verdict = np.select(
        [p_holm < ALPHA, p_within < ALPHA], ["different", "equivalent"], "inconclusive"
    )
    return gaps.assign(low=gap - reach, high=gap + reach, p=p, p_holm=p_holm, verdict=verdict)


def _variance_by_chance(
    x: np.ndarray, y: np.ndarray, course: np.ndarray, person: np.ndarray
) -> float:
    """Of x·y with no gap: from each course's own spread, and how alike one person's values are."""

    def pairs(values: np.ndarray) -> float:
        """The sum of products over every two rows of one person."""
        totals = np.bincount(person, values)
        return float(totals @ totals - values @ values)

    sd = np.sqrt(np.bincount(course, y * y) / (np.bincount(course) - 1))[course]
    varies = sd > 1e-9
    standard = np.divide(y, sd, out=np.zeros_like(y), where=varies)
    alike = np.clip(pairs(standard) / max(pairs(varies * 1.0), 1), 0, 1)
    return float((x * sd) @ (x * sd) + alike * pairs(x * sd))
