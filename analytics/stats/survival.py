"""Time until something happens, when for some it has not happened yet."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

Z_95 = 1.959963984540054


@dataclass(frozen=True)
class LogRank:
    chi_square: float
    df: int
    p: float  # blank where the groups never had a chance to differ
    observed: tuple[float, ...]  # for each group, in sorted order
    expected: tuple[float, ...]


def kaplan_meier(
    times: ArrayLike, finished: ArrayLike, at: ArrayLike | None = None
) -> pd.DataFrame:
    """time, completed, se, low, high, remaining: at the times `at`, else at each distinct time.

    Someone not `finished` is censored at their time, after that time's finishers. `remaining` is
    the number at risk. The 95% band is Greenwood's on the log-log scale, so it stays within 0 to 1.
    """
    times, finished = np.asarray(times), np.asarray(finished, dtype=bool)
    steps = np.unique(times)
    at_risk, events = _at_risk(times, steps), _count(times[finished], steps)
    with np.errstate(divide="ignore", invalid="ignore"):
        survival = np.append(1.0, np.cumprod(1 - events / at_risk))
        greenwood = np.append(0.0, np.cumsum(events / (at_risk * (at_risk - events))))
        stretch = np.exp(np.nan_to_num(Z_95 * np.sqrt(greenwood) / -np.log(survival)))
        se = np.nan_to_num(survival * np.sqrt(greenwood))
    asked = steps if at is None else np.asarray(at)
    step = np.searchsorted(steps, asked, side="right")
    return pd.DataFrame(
        {
            "time": asked,
            "completed": 1 - survival[step],
            "se": se[step],
            "low": 1 - (survival ** (1 / stretch))[step],
            "high": 1 - (survival**stretch)[step],
            "remaining": _at_risk(times, asked),
        }
    )


def median_time(times: ArrayLike, finished: ArrayLike) -> float | None:
    """When half had finished, or None if that was not reached."""
    curve = kaplan_meier(times, finished)
    reached = curve["time"][curve["completed"] >= 0.5 - 1e-12]
    return float(reached.iloc[0]) if len(reached) else None


def log_rank(times: ArrayLike, finished: ArrayLike, groups: ArrayLike) -> LogRank:
    """Whether two or more groups finish at the same rate."""
    from scipy.special import chdtrc

    times, finished = np.asarray(times), np.asarray(finished, dtype=bool)
    members = [np.asarray(groups) == label for label in np.unique(np.asarray(groups))]
    if not members:
        return LogRank(np.nan, 0, np.nan, (), ())
    steps = np.unique(times[finished])
    at_risk, events = _at_risk(times, steps), _count(times[finished], steps)
    shares = np.array([_at_risk(times[member], steps) for member in members]) / at_risk
    observed = np.array([finished[member].sum() for member in members], dtype=float)
    expected = shares @ events
    spread = events * (at_risk - events) / np.maximum(at_risk - 1, 1)
    covariance = np.diag(shares @ spread) - (shares * spread) @ shares.T
    # Observed less expected sums to zero, so the last group adds nothing.
    excess, covariance = (observed - expected)[:-1], covariance[:-1, :-1]
    df = int(np.linalg.matrix_rank(covariance, tol=1e-9)) if len(excess) else 0
    chi_square = float(excess @ np.linalg.pinv(covariance) @ excess) if df else np.nan
    p = float(chdtrc(df, chi_square))
    return LogRank(chi_square, df, p, tuple(observed.tolist()), tuple(expected.tolist()))


def _at_risk(times: np.ndarray, at: np.ndarray) -> np.ndarray:
    return len(times) - np.searchsorted(np.sort(times), at)


def _count(times: np.ndarray, steps: np.ndarray) -> np.ndarray:
    return np.bincount(np.searchsorted(steps, times), minlength=len(steps))
