"""Whether a course's log foresees its learners' stated preferences. Only then may it name one."""

import numpy as np
import pandas as pd

from analytics.course import CourseView, cached, col
from analytics.stats.cross_validation import FOLDS, LEVEL, folds, p_of_beating, ridge, ridge_scores
from analytics.stats.estimates import with_shares
from analytics.styles.dimensions import DIMENSIONS
from analytics.styles.patterns import standings
from analytics.styles.questionnaire import latest_results

FEWEST_TO_WIN = 40  # learners with both a questionnaire and enough of a log
BALANCED_WITHIN = 0.25  # of a model's score, which aims at +1 or -1


def trial(inputs: np.ndarray, signs: np.ndarray, seed: int = 0) -> dict[str, float]:
    """learners, right, floor, p, used: a ridge model, held out, against the commonest side."""
    tests = folds((signs < 0).astype("int64"), seed)
    right = (ridge_scores(inputs, signs, tests) < 0) == (signs < 0)
    guessed = signs == (1 if signs.sum() >= 0 else -1)
    p = p_of_beating(right, guessed)
    used = len(signs) >= FEWEST_TO_WIN and p < LEVEL / len(DIMENSIONS)  # Bonferroni
    return {
        "learners": len(signs),
        "right": right.sum(),
        "floor": guessed.mean(),
        "p": p,
        "used": used,
    }


@cached
def hint_check(view: CourseView) -> pd.DataFrame:
    """dimension, a `trial`, then share, low, high. No row where too few learners have both."""
    both = {name: _both(view, name) for name in DIMENSIONS}
    rows = [{"dimension": n} | trial(*pair) for n, pair in both.items() if len(pair[1]) >= FOLDS]
    table = pd.DataFrame(rows, columns=["dimension", "learners", "right", "floor", "p", "used"])
    return with_shares(table, "right", "learners")


@cached
def earned_hints(view: CourseView) -> pd.DataFrame:
    """A row per row of `view.learners`: the sign and `_balanced` of each dimension that won."""
    hints = pd.DataFrame(index=range(len(view.learners)))
    if view.styles[col.LEARNER].nunique() >= FEWEST_TO_WIN:  # else spare the reading of the log
        places, check = standings(view), hint_check(view)
        for name in check["dimension"][check["used"].astype(bool)]:
            weights, intercept = ridge(*_both(view, name))
            score = places.fillna(0).to_numpy() @ weights + intercept
            hints[name] = np.where(places.notna().any(axis=1), np.where(score < 0, -1, 1), np.nan)
            hints[f"{name}_balanced"] = np.abs(score) < BALANCED_WITHIN
    return hints


def _both(view: CourseView, dimension: str) -> tuple[np.ndarray, np.ndarray]:
    """The standings and stated sides of the learners who have both."""
    said = latest_results(view, "ils")[dimension].fillna(latest_results(view, "short")[dimension])
    both = said.notna() & standings(view).notna().any(axis=1)
    return standings(view)[both].fillna(0).to_numpy(), said[both].to_numpy()
