"""One group's figure with its 95% interval: a share, a mean, or how well questions agree."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import isnan, nan, sqrt

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analytics.stats import item_analysis
from analytics.stats.comparison import ALPHA, Z95, Sample, critical_t


def wilson(count: ArrayLike, total: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The ends of a share's interval, for numbers or whole columns. Blank where the total is 0.

    SciPy's takes one cell at a time, and its import would slow every table that shows a share.
    """
    yes, n = np.asarray(count, dtype="float64"), np.asarray(total, dtype="float64")
    n = np.where(n > 0, n, np.nan)
    centre = (yes + Z95**2 / 2) / (n + Z95**2)
    reach = Z95 * np.sqrt(yes * (n - yes) / n + Z95**2 / 4) / (n + Z95**2)
    # Exactly 0 and 1 at the ends, where rounding would leave a share outside its own interval.
    return np.clip(centre - reach, 0, yes / n), np.clip(centre + reach, yes / n, 1)


def with_shares(table: pd.DataFrame, count: str, total: str) -> pd.DataFrame:
    """The table with `share`, `low` and `high`, which are blank where there is nobody to count."""
    yes, n = table[count].astype("float64"), table[total].astype("float64")
    low, high = wilson(yes, n)
    return table.assign(share=yes / n.where(n > 0), low=low, high=high)


def mean_intervals(samples: Iterable[Sample]) -> pd.DataFrame:
    """A row per sample: group, n, mean, low, high. A single value has no interval."""
    rows = []
    for one in samples:
        reach = critical_t(one.n - 1, ALPHA / 2) * sqrt(one.variance / one.n) if one.n > 1 else nan
        rows.append((one.name, one.n, one.mean, one.mean - reach, one.mean + reach))
    return pd.DataFrame(rows, columns=["group", "n", "mean", "low", "high"])


@dataclass(frozen=True)
class Alpha:
    reading: str  # in plain words, or why there is no figure
    value: float = nan
    low: float = nan
    high: float = nan


def cronbach_alpha(items: pd.DataFrame) -> Alpha:
    """Whether the columns measure one thing, from complete rows only, with Feldt's interval."""
    from scipy.special import fdtri

    complete = items.dropna()
    n, k = complete.shape
    if k < 2:
        return Alpha("One question, so nothing to agree with")
    if n < 3:
        return Alpha("Too few answered every question")
    if isnan(alpha := item_analysis.alpha(complete.to_numpy("float64"))):
        return Alpha("Everyone has the same total")
    low, high = 1 - (1 - alpha) * fdtri(n - 1, (n - 1) * (k - 1), [0.975, 0.025])
    if alpha >= 0.7:
        reading = "The questions agree well"
    elif alpha >= 0.5:
        reading = "The questions agree loosely"
    else:
        reading = "The questions do not agree: is one worded the other way?"
    return Alpha(reading, alpha, float(low), float(high))
