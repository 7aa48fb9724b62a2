"""Two shares compared: Fisher's exact test, with Newcombe's interval of the difference."""

from dataclasses import replace
from math import asin, hypot, sqrt

import numpy as np
from scipy import special

from analytics.stats.comparison import MARGIN, Comparison, Effect, Sample, pooled_sd, too_few
from analytics.stats.shares import Z95, share


def fisher(a: Sample, b: Sample, *, measure: str = "", margin: float = MARGIN) -> Comparison:
    """For samples of ones and zeros, whose means are the shares."""
    blank = Comparison(measure, "Fisher's exact test", a, b, kind="share", symbol="")
    if problem := too_few(a, b):
        return replace(blank, problem=problem)
    x, y = (share(round(sample.mean * sample.n), sample.n) for sample in (a, b))
    if x.count + y.count in (0, a.n + b.n):
        who = "everybody" if x.count else "nobody"
        return replace(blank, problem=f"This is true of {who} in both groups.")
    h = 2 * asin(sqrt(x.value)) - 2 * asin(sqrt(y.value))
    reach = Z95 * sqrt(1 / a.n + 1 / b.n)
    # Agresti and Caffo's standard error, which is not zero when a share is.
    padded = [((one.count + 1) / (one.total + 2), one.total + 2) for one in (x, y)]
    return replace(
        blank,
        p=_exact_p(x.count, a.n, y.count, b.n),
        effect=Effect("Cohen's h", h, h - reach, h + reach),
        se=sqrt(sum(p * (1 - p) / n for p, n in padded)),
        low=blank.difference - hypot(x.value - x.low, y.high - y.value),
        high=blank.difference + hypot(x.high - x.value, y.value - y.low),
        margin=margin * pooled_sd(a, b),
    )


def _exact_p(yes_a: int, n_a: int, yes_b: int, n_b: int) -> float:
    """The chance of a table no likelier than this one. scipy.stats takes a second to import."""
    yes = yes_a + yes_b
    in_a = np.arange(max(0, yes - n_b), min(yes, n_a) + 1)
    cells = np.array([in_a, n_a - in_a, yes - in_a, n_b - yes + in_a])
    chances = special.softmax(-special.gammaln(cells + 1).sum(axis=0))
    seen = chances[yes_a - in_a[0]]
    return min(1.0, float(chances[chances <= seen * (1 + 1e-7)].sum()))
