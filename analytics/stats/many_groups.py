"""Whether three or more groups differ at all, asked before any pair of them is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import nan

import numpy as np
from scipy import special

from analytics.stats.comparison import Sample
from analytics.stats.survival import LogRank


@dataclass(frozen=True)
class Overall:
    """With a `problem`, no test could be made."""

    measure: str
    test: str = ""
    groups: int = 0
    problem: str = ""
    symbol: str = "χ²"  # of the statistic
    statistic: float = nan
    df: float = nan
    df_within: float = nan
    p: float = nan
    p_holm: float = nan


def welch_anova(samples: Sequence[Sample], measure: str = "") -> Overall:
    """Welch (1951). Every group needs a spread."""
    n, means, variances = np.array([(one.n, one.mean, one.variance) for one in samples]).T
    k, weights = len(samples), n / variances
    between = weights @ (means - np.average(means, weights=weights)) ** 2 / (k - 1)
    doubt = ((1 - weights / weights.sum()) ** 2 / (n - 1)).sum() / (k**2 - 1)
    f, df_within = float(between / (1 + 2 * (k - 2) * doubt)), float(1 / (3 * doubt))
    p = float(special.fdtrc(k - 1, df_within, f))
    return Overall(measure, "Welch's ANOVA", k, "", "F", f, k - 1, df_within, p, p)


def equal_shares(samples: Sequence[Sample], measure: str = "") -> Overall:
    """Pearson's test, for samples of ones and zeros."""
    n, shares = np.array([(one.n, one.mean) for one in samples]).T
    blank = Overall(measure, "Pearson's χ² test", len(samples))
    if (everyone := np.average(shares, weights=n)) in (0, 1):
        who = "everybody" if everyone else "nobody"
        return replace(blank, problem=f"This is true of {who} in every group.")
    chi_square = float(n @ (shares - everyone) ** 2 / (everyone * (1 - everyone)))
    p = float(special.chdtrc(len(samples) - 1, chi_square))
    return replace(blank, statistic=chi_square, df=len(samples) - 1, p=p, p_holm=p)


def equal_curves(tested: LogRank, measure: str = "") -> Overall:
    blank = Overall(measure, "Log-rank test", len(tested.observed))
    if not tested.df:
        return replace(blank, problem="Nobody has finished before the others yet.")
    return replace(blank, statistic=tested.chi_square, df=tested.df, p=tested.p, p_holm=tested.p)
