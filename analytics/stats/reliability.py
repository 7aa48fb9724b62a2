"""Whether the questions of a metric measure one thing."""

from dataclasses import dataclass
from math import nan

import pandas as pd
from scipy import special


@dataclass(frozen=True)
class Alpha:
    reading: str  # in plain words, or why there is no figure
    value: float = nan
    low: float = nan
    high: float = nan


def cronbach_alpha(items: pd.DataFrame) -> Alpha:
    """From the rows that have every item, with Feldt's 95% interval."""
    complete = items.dropna()
    n, k = complete.shape
    if k < 2:
        return Alpha("One question, so nothing to agree with")
    if n < 3:
        return Alpha("Too few answered every question")
    if (total := complete.sum(axis=1).var()) < 1e-12:
        return Alpha("Everyone has the same total")
    alpha = float(k / (k - 1) * (1 - complete.var().sum() / total))
    low, high = 1 - (1 - alpha) * special.fdtri(n - 1, (n - 1) * (k - 1), [0.975, 0.025])
    if alpha >= 0.7:
        reading = "The questions agree well"
    elif alpha >= 0.5:
        reading = "The questions agree loosely"
    else:
        reading = "The questions do not agree: is one worded the other way?"
    return Alpha(reading, alpha, float(low), float(high))
