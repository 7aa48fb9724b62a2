"""How the list would have done on this course, week by week, once its outcomes are known."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analytics.attention.risk import days_idle, risk_scores
from analytics.course import DAY, WEEK, CourseView, cached, col, kept
from analytics.course.calendar import data_end
from analytics.errors import NotEnoughData
from analytics.stats.classifier_metrics import auc

BAD_OUTCOME = r"(?i)fail|withdr|drop|incomplete|^\s*(?:not? |did not|left|[fuw]\s*$)"
MOST_WEEKS = 10
FEWEST_NAMES = 5
OURS, IDLE = "This list", "Days idle"


@dataclass(frozen=True)
class Outcome:
    words: str  # completes "learners who later ..."
    bad: pd.Series  # by learner_id, for those whose outcome is known


@cached
def final_outcome(view: CourseView) -> Outcome:
    """From the roster's outcomes; else from the mark sheet's last total."""
    gone = view.learners.set_index(col.LEARNER)["withdrawn"].dropna().notna()
    bad = view.outcomes.set_index(col.LEARNER)["outcome"].str.contains(BAD_OUTCOME)
    words = "failed or withdrew"
    # While a course runs, a roster knows only of withdrawals, and a total is not yet final.
    if bad.nunique() < 2 and view.period.over:
        total = _overall(view)
        bad = total["score"] <= total["score"].quantile(0.25)
        words = f"withdrew or were in the lowest quarter for “{total['title'].max()}”"
    if bad.nunique() < 2:
        raise NotEnoughData(
            "The track record appears once results are known.",
            view.remedy("Add a roster with an outcome column, or a mark sheet with a total."),
        )
    return Outcome(words, gone.combine_first(bad).astype(bool))


def can_be_told(view: CourseView) -> bool:
    """Whether there is a log, and it is known how the course ended."""
    try:
        return len(view.events) > 0 and len(final_outcome(view).bad) > 0
    except NotEnoughData:
        return False


def _overall(view: CourseView) -> pd.DataFrame:
    """By learner_id: the total that sums the most, which is the overall one."""
    totals = view.totals.drop_duplicates([col.LEARNER, col.ASSESSMENT], keep="last")
    sums = totals.groupby(col.ASSESSMENT)["score"].sum().nlargest(1)
    return totals[totals[col.ASSESSMENT].isin(sums.index)].set_index(col.LEARNER)


@kept
def track_record(view: CourseView) -> pd.DataFrame:
    """week, method, learners, base (their share with a bad outcome), names, right, auc.

    Each week is replayed from what was known then. `right` is the share with a bad outcome among
    the top `names`: a tenth of those still enrolled, and at least five.
    """
    if view.events.empty:
        raise NotEnoughData("The track record is only for a course that has a log.")
    bad = final_outcome(view).bad
    weeks = (data_end(view) - view.period.start).days // WEEK
    step, rows = max(-(-weeks // MOST_WEEKS), 1), []
    for week in range(step, weeks + 1, step):
        past = on_day(view, week * WEEK)
        truth = known_outcomes(past, bad)
        if truth.nunique() < 2:
            continue
        names = top_names(len(truth))
        for method, scores in ((OURS, risk_scores(past)), (IDLE, days_idle(past))):
            known = scores[truth.index]
            row = {"week": week, "method": method, "learners": len(truth), "base": truth.mean()}
            right = right_among_top(known, truth, names)
            rows.append(row | {"names": names, "right": right, "auc": auc(truth, known)})
    if not rows:
        raise NotEnoughData("There is no whole week to replay yet.", "Add a longer log.")
    return pd.DataFrame(rows)


def verdict(view: CourseView) -> str:
    record = track_record(view)
    means = record.groupby("method")[["right", "base"]].mean()
    return (
        f"Of the names at the top of this list in a typical week, {means.loc[OURS, 'right']:.0%} "
        f"later {final_outcome(view).words}. Going by days idle it would have been "
        f"{means.loc[IDLE, 'right']:.0%}, and picking at random {means.loc[OURS, 'base']:.0%}."
    )


def on_day(view: CourseView, day: int) -> CourseView:
    """The course as it stood that many days into its teaching."""
    return view.at(view.period.start + day * DAY)


def known_outcomes(past: CourseView, bad: pd.Series) -> pd.Series:
    """Whether each of `past.enrolled` did badly, for those whom `bad` has by learner_id."""
    return past.enrolled[col.LEARNER].map(bad.to_dict()).dropna().astype(bool)


def top_names(learners: int) -> int:
    return min(max(learners // 10, FEWEST_NAMES), learners // 2)


def right_among_top(scores: pd.Series, bad: pd.Series, names: int) -> float:
    """Those tied for the last places share them equally."""
    cut = np.sort(scores)[-names]
    inside, tied = scores > cut, scores == cut
    return float((bad[inside].sum() + bad[tied].mean() * (names - inside.sum())) / names)
