"""Classical item analysis, and the evidence that a question's key is wrong.

`marks` has a row for each attempt and a column for each question, with NaN where there is no mark.
"""

from math import lgamma

import numpy as np

# A sound question is right with log-odds ease + slope × ability, where ability is in standard
# deviations of the other marks. These grids span what classroom questions do.
_EASE = np.linspace(-4.5, 5.5, 41)
_EASE_PRIOR = np.exp(-0.5 * ((_EASE - 0.6) / 1.3) ** 2)
_SLOPES = np.array([0.15, 0.35, 0.6, 0.9, 1.3, 1.9])
_SLOPE_PRIOR = np.array([1, 2, 3, 3, 2, 1])
_PRIOR = np.outer(_EASE_PRIOR, _SLOPE_PRIOR).ravel()
_LOG_PRIOR = np.log(_PRIOR / _PRIOR.sum())
# Where only marks are known: the share of those who err that a wrongly keyed answer may draw.
_DRAWN = np.array([0.1, 0.25, 0.4, 0.6, 0.999])
BLANK = -1
MOST_RIVALS = 8  # of typed answers, the commonest
# How much better a rival must fit. docs/evidence/checks.md has what these catch, and flag in vain.
ODDS, ODDS_FROM_MARKS = 2.0, 4.0


def rest_scores(marks: np.ndarray, maxima: np.ndarray) -> np.ndarray:
    """For each cell, the share of the marks that its attempt got on the other questions."""
    possible = np.where(np.isnan(marks), 0, maxima)
    got = np.nansum(marks, axis=1, keepdims=True) - np.nan_to_num(marks)
    out_of = possible.sum(axis=1, keepdims=True) - possible
    return got / np.where(out_of > 1e-9, out_of, np.nan)


def correlation(x: np.ndarray, y: np.ndarray) -> float:
    """Pearson's, over the pairs that are known. NaN if either does not vary."""
    known = ~np.isnan(x + y)
    x, y = x[known], y[known]
    varies = len(x) > 2 and min(np.ptp(x), np.ptp(y)) > 1e-9
    return float(np.corrcoef(x, y)[0, 1]) if varies else np.nan


def alpha(marks: np.ndarray) -> float:
    """Cronbach's, over the attempts that have every mark."""
    whole = marks[~np.isnan(marks).any(axis=1)]
    count = whole.shape[1]
    if len(whole) < 3 or count < 2 or (spread := whole.sum(axis=1).var()) < 1e-12:
        return np.nan
    return float(count / (count - 1) * (1 - whole.var(axis=0).sum() / spread))


def wrong_key(
    right: np.ndarray, rest: np.ndarray, answers: np.ndarray | None = None
) -> tuple[bool, int | None]:
    """Whether a key looks wrong, and the answer that looks right instead, if answers are known.

    The right answer tends to be a popular one, and more so among those who did well on the rest.
    This weighs how well the keyed answer fits that against how well any other would (a Bayes
    factor). `answers` number what each attempt said, or are BLANK. A key that nobody met is
    always in doubt.
    """
    ability = (rest - rest.mean()) / rest.std() if np.ptp(rest) > 1e-9 else np.zeros(len(rest))
    ability, level = np.unique(ability, return_inverse=True)  # many attempts share each
    logit = (_EASE[:, None, None] + _SLOPES[:, None] * ability).reshape(-1, len(ability))
    knows, errs = -np.logaddexp(0, -logit), -np.logaddexp(0, logit)

    def fit(chose: np.ndarray, yes: np.ndarray = knows, no: np.ndarray = errs) -> float:
        did, did_not = np.bincount(level, chose), np.bincount(level, ~chose)
        return float(np.logaddexp.reduce(yes @ did + no @ did_not + _LOG_PRIOR))

    if answers is None:
        keyed, options = fit(right), []
        rivals = [fit(right, errs + np.log(d), np.log1p(-d * np.exp(errs))) for d in _DRAWN]
    else:
        given, counts = np.unique(answers[~right], return_counts=True)
        counts = np.append(counts, right.sum())
        commonest = [at for at in np.argsort(-counts[:-1]) if given[at] != BLANK][:MOST_RIVALS]
        options = [int(given[at]) for at in commonest]
        keyed = fit(right) + _spread(counts[:-1])
        rivals = [
            fit(~right & (answers == given[at])) + _spread(np.delete(counts, at))
            for at in commonest
        ]
    odds = ODDS_FROM_MARKS if answers is None else ODDS
    if rivals and np.logaddexp.reduce(rivals) - keyed >= np.log(odds * len(rivals)):
        return True, options[int(np.argmax(rivals))] if options else None
    return not right.any(), None


def _spread(counts: np.ndarray) -> float:
    """The log chance that wrong answers fall as they did, whatever share each one draws."""
    if not len(counts):
        return 0.0
    each = sum(lgamma(count + 1) for count in counts)
    return lgamma(len(counts)) + each - lgamma(counts.sum() + len(counts))
