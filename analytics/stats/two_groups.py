"""Tests of two groups of numbers. Each returns a `Comparison`, even when it cannot be made."""

from dataclasses import replace
from math import sqrt

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from analytics.stats.comparison import (
    ALPHA,
    MARGIN,
    PAIRED,
    Comparison,
    Effect,
    Sample,
    critical_t,
    pooled_sd,
    present,
    too_few,
)
from analytics.stats.shares import Z95

FEWEST_FOR_SPREAD = 5  # fewer values than this say next to nothing about a group's spread
UNEQUAL, SKEWED = 1.5, 1  # a ratio of sizes, and a skewness
HUGE_T = 200  # beyond it, inverting the noncentral t can take minutes, and the normal curve serves


def welch(a: Sample, b: Sample, *, measure: str = "", margin: float = MARGIN) -> Comparison:
    """The default, since it lets the spreads differ. `margin` is in standard deviations."""
    blank = Comparison(measure, "Welch's t-test", a, b)
    if problem := _untestable(a, b) or _spread_unknown(a, b):
        return replace(blank, problem=problem)
    part_a, part_b = a.variance / a.n, b.variance / b.n
    se = sqrt(part_a + part_b)
    df = 1 / ((part_a / se**2) ** 2 / (a.n - 1) + (part_b / se**2) ** 2 / (b.n - 1))
    tested = _t_test(blank, se, df, margin * pooled_sd(a, b))
    # Scaled by the mean of the two variances, as in R's effectsize package.
    scale = _unbiased(df) * se / sqrt((a.variance + b.variance) / 2)
    return replace(tested, effect=_scaled_t("Hedges' g* (unpooled)", tested, scale))


def student(a: Sample, b: Sample, *, measure: str = "", margin: float = MARGIN) -> Comparison:
    """The pooled test, which assumes equal spreads, as spreadsheets and older papers do."""
    blank = Comparison(measure, "Student's t-test", a, b)
    if problem := _untestable(a, b):
        return replace(blank, problem=problem)
    sd, n = pooled_sd(a, b), a.n + b.n
    tested = _t_test(blank, sd * sqrt(1 / a.n + 1 / b.n), n - 2, margin * sd)
    g = tested.difference / sd * (1 - 3 / (4 * n - 9))  # as Hedges and Olkin (1985) give it
    reach = Z95 * sqrt(n / (a.n * b.n) + g**2 / (2 * n))
    return replace(tested, effect=Effect("Hedges' g (pooled)", g, g - reach, g + reach))


def paired(
    a: ArrayLike,
    b: ArrayLike,
    *,
    names: tuple[str, str] = ("a", "b"),
    measure: str = "",
    margin: float = MARGIN,
) -> Comparison:
    """Two values for each learner, in the same order. A pair that lacks either is left out."""
    x, y = np.asarray(a, dtype="float64"), np.asarray(b, dtype="float64")
    both = ~np.isnan(x - y)
    x, y = x[both], y[both]
    first, second, gaps = Sample.of(x, names[0]), Sample.of(y, names[1]), Sample.of(x - y, "")
    blank = Comparison(measure, PAIRED, first, second)
    if gaps.n < 2:
        return replace(blank, problem="Fewer than two learners have both values.")
    if gaps.variance == 0 or first.variance == second.variance == 0:
        same = f"Every pair differs by exactly {gaps.mean:.4g}, so there is no spread to test."
        return replace(blank, problem=same)
    se = sqrt(gaps.variance / gaps.n)
    tested = _t_test(blank, se, gaps.n - 1, margin * pooled_sd(first, second))
    scale = _unbiased(gaps.n - 1) / sqrt(gaps.n)
    return replace(tested, effect=_scaled_t("Hedges' g (of the differences)", tested, scale))


def mann_whitney(
    a: ArrayLike,
    b: ArrayLike,
    *,
    names: tuple[str, str] = ("a", "b"),
    measure: str = "",
    margin: float = MARGIN,
) -> Comparison:
    """A test of ranks, corrected for ties and continuity. The interval of the means is Welch's."""
    x, y = present(a), present(b)
    means = welch(Sample.of(x, names[0]), Sample.of(y, names[1]), measure=measure, margin=margin)
    means = replace(means, test="Mann-Whitney test", symbol="U")
    if means.problem:
        return means
    wins, losses = _share_beaten(x, y), _share_beaten(y, x)
    pairs, n = len(x) * len(y), len(x) + len(y)
    chance = float(wins.mean())
    u = round(2 * chance * pairs) / 2
    ties = pd.Series(np.append(x, y)).value_counts().to_numpy(dtype="float64")
    spread = sqrt(pairs / 12 * (n + 1 - (ties**3 - ties).sum() / (n * (n - 1))))
    p = min(1.0, 2 * float(special.ndtr((0.5 - abs(u - pairs / 2)) / spread)))
    # DeLong's variance.
    reach = Z95 * sqrt(wins.var(ddof=1) / len(x) + losses.var(ddof=1) / len(y))
    effect = Effect(
        "Probability of superiority", chance, max(0, chance - reach), min(1, chance + reach)
    )
    return replace(means, statistic=u, p=p, effect=effect)


def second_opinion(tested: Comparison, a: ArrayLike, b: ArrayLike) -> Comparison:
    """Makes Welch's verdict wait for the ranks' where values are skewed and sizes unequal.

    A small group often lacks the few very high values that a large one has. It then looks both
    low and uniform, and Welch's test alone raises several times too many false alarms.
    """
    fewer, more = sorted((tested.a.n, tested.b.n))
    if not tested.p < ALPHA or more < UNEQUAL * fewer:
        return tested
    x, y = present(a), present(b)
    if abs(pd.Series(np.append(x - x.mean(), y - y.mean())).skew()) < SKEWED:
        return tested
    return replace(tested, p_of_ranks=mann_whitney(x, y).p)


def _untestable(a: Sample, b: Sample) -> str:
    if problem := too_few(a, b):
        return problem
    if a.variance == b.variance == 0:
        return (
            f"Every value is {a.mean:.4g} in “{a.name}” and {b.mean:.4g} in “{b.name}”, "
            "so there is no spread to judge a difference against."
        )
    return ""


def _spread_unknown(a: Sample, b: Sample) -> str:
    """Welch's test would take a few equal answers as certainty, and cry wolf."""
    small, large = sorted((a, b), key=lambda sample: sample.n)
    if small.variance == 0 and small.n < min(FEWEST_FOR_SPREAD, large.n):
        return (
            f"All {small.n} values in “{small.name}” are {small.mean:.4g}, "
            "which is too few to know that group's spread."
        )
    return ""


def _t_test(blank: Comparison, se: float, df: float, margin: float) -> Comparison:
    t, reach = blank.difference / se, critical_t(df, ALPHA / 2) * se
    return replace(
        blank,
        statistic=t,
        p=2 * float(special.stdtr(df, -abs(t))),
        se=se,
        df=df,
        low=blank.difference - reach,
        high=blank.difference + reach,
        margin=margin,
    )


def _unbiased(df: float) -> float:
    """Hedges' correction for small samples."""
    return float(special.poch((df - 1) / 2, 0.5)) / sqrt(df / 2)


def _scaled_t(name: str, tested: Comparison, scale: float) -> Effect:
    """An effect that is a multiple of t, with the interval from the noncentral t."""
    t = tested.statistic
    if abs(t) < HUGE_T:
        ends = special.nctdtrinc(tested.df, [1 - ALPHA / 2, ALPHA / 2], t)
    else:
        ends = t + np.array([-Z95, Z95]) * sqrt(1 + t**2 / (2 * tested.df))
    return Effect(name, t * scale, *(float(end) * scale for end in ends))


def _share_beaten(values: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each value, the share of the others below it, counting a tie as half."""
    ordered = np.sort(others)
    below = ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")
    return below / (2 * len(others))
