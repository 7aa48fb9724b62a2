"""Holm's correction: many comparisons together keep the false-alarm rate of one."""

import numpy as np
from numpy.typing import ArrayLike


def holm(p_values: ArrayLike) -> np.ndarray:
    """Adjusted p-values, in the order given. A blank is a test never made, and does not count."""
    p = np.asarray(p_values, dtype="float64")
    made = np.count_nonzero(~np.isnan(p))
    order = np.argsort(p, kind="stable")[:made]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(made, 0, -1)))
    return adjusted
