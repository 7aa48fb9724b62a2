"""Two completion curves compared: the log-rank test, and the days between them.

A group is a table with `value` (days) and `finished` (else the learner is censored there).
"""

from collections.abc import Iterable
from dataclasses import replace
from math import exp, sqrt

import numpy as np
import pandas as pd

from analytics.stats.comparison import MARGIN, Comparison, Effect, Sample, pooled_sd, too_few
from analytics.stats.shares import Z95
from analytics.stats.survival import LogRank, kaplan_meier, log_rank


def horizon(groups: Iterable[pd.DataFrame]) -> float:
    """The last day up to which every curve is known. One that reached 100% stays there."""
    ends = [(group["value"].max(), group) for group in groups if len(group)]
    open_ends = [end for end, group in ends if not group["finished"][group["value"] == end].all()]
    return float(min(open_ends) if open_ends else max((end for end, _ in ends), default=0))


def restricted_mean(group: pd.DataFrame, name: str, until: float) -> Sample:
    """Mean days to finish, counting whoever takes longer as taking `until`.

    Unlike a mean over those who finished, it keeps the slow learners in.
    """
    if group.empty:
        return Sample(name, 0)
    curve = kaplan_meier(group["value"], group["finished"])
    curve = curve[curve["time"] <= until]
    unfinished = np.append(1.0, 1 - curve["completed"].to_numpy())
    strips = unfinished * np.diff(curve["time"].to_numpy(), prepend=0, append=until)
    beyond = strips[::-1].cumsum()[::-1]
    going_on = unfinished[1:] > 0
    odds = unfinished[:-1][going_on] / unfinished[1:][going_on] - 1
    greenwood = (beyond[1:][going_on] ** 2 * odds / curve["remaining"].to_numpy()[going_on]).sum()
    return Sample(name, len(group), float(beyond[0]), float(greenwood) * len(group))


def pooled_log_rank(groups: Iterable[pd.DataFrame]) -> LogRank:
    everyone = pd.concat(group.assign(number=number) for number, group in enumerate(groups))
    return log_rank(everyone["value"], everyone["finished"], everyone["number"])


def curves(
    a: Sample, b: Sample, tested: LogRank, *, measure: str = "", margin: float = MARGIN
) -> Comparison:
    """From two restricted means and the log-rank test of the same two groups."""
    blank = Comparison(measure, "Log-rank test", a, b, kind="time", symbol="χ²")
    if problem := too_few(a, b):
        return replace(blank, problem=problem)
    if not sum(tested.observed):
        return replace(blank, problem="Nobody in either group has finished yet.")
    if not tested.df or a.variance == b.variance == 0:
        return replace(blank, problem="Within each group, nobody has finished before the others.")
    se = sqrt(a.variance / a.n + b.variance / b.n)
    return replace(
        blank,
        statistic=tested.chi_square,
        p=tested.p,
        effect=_hazard_ratio(tested),
        se=se,
        low=blank.difference - Z95 * se,
        high=blank.difference + Z95 * se,
        margin=margin * pooled_sd(a, b),
    )


def _hazard_ratio(tested: LogRank) -> Effect:
    """Peto's estimate, whose interval agrees with the test. Above 1, group a finishes sooner."""
    excess = tested.observed[0] - tested.expected[0]
    if tested.chi_square > 1e-12:
        variance = excess**2 / tested.chi_square
    else:
        variance = 1 / sum(1 / expected for expected in tested.expected)
    centre, reach = excess / variance, Z95 / sqrt(variance)
    return Effect("Hazard ratio (Peto)", exp(centre), exp(centre - reach), exp(centre + reach))
