"""A trial's result, by the arm that each learner was assigned to, whatever they did next."""

from dataclasses import dataclass
from datetime import date

import pandas as pd

from analytics import wording
from analytics.errors import NotEnoughData
from analytics.stats import hiding
from analytics.stats.comparison import Comparison, Sample, corrected
from analytics.stats.shares import with_shares
from analytics.stats.two_groups import welch
from analytics.teaching import trial_measures
from analytics.teaching.allocation import ARMS
from analytics.teaching.trial import MEASURES, Trial, arm_sizes
from analytics.view import CourseView, cached

HELPED, CONTROL = LABELS = ("Recommendations", "Course order")
SATISFIED = 4  # and above, of 5
STALE_DAYS = 7


@dataclass(frozen=True, eq=False)
class TrialResult:
    trial: Trial
    arms: pd.Series  # from learner_id to one of LABELS
    interim: bool
    main: Comparison  # on the measure fixed beforehand, and so not corrected
    others: tuple[Comparison, ...]  # with Holm's correction
    balance: tuple[Comparison, ...]
    cautions: tuple[str, ...]


def detectable_effect(learners: int, share: float) -> float:
    """In standard deviations: the smallest true effect that would be found four times in five."""
    helped, control = arm_sizes(learners, share)
    return welch(Sample(HELPED, helped, 0, 1), Sample(CONTROL, control, 0, 1)).detectable


@cached
def trial_result(view: CourseView, today: date) -> TrialResult:
    trial, assigned = view.setting(Trial), view.entries["assignments"]
    if trial.ends is None:
        raise NotEnoughData(f"“{view.course}” has no trial.", "Its teacher can start one.")
    if assigned.empty:
        raise NotEnoughData("The trial had not begun by this date.")
    arms = assigned.set_index("learner_id")["arm"].map(dict(zip(ARMS, LABELS, strict=True)))
    for size in arms.value_counts():
        hiding.require(size, view.min_group)
    outcomes, baseline = trial_measures.during(view), trial_measures.before(view)
    tests = {name: _test(view, outcomes[name], arms, label) for name, label in MEASURES.items()}
    interim = trial.is_running(min(today, view.as_of.date()) if view.replay else today)
    return TrialResult(
        trial,
        arms,
        interim,
        main=tests.pop(trial.measure),
        others=corrected(tests.values()),
        balance=corrected(
            _test(view, values, arms, trial_measures.BASELINE[str(name)])
            for name, values in baseline.items()
        ),
        cautions=_cautions(view, trial.ends, interim, outcomes[trial.measure].reindex(arms.index)),
    )


def satisfaction_shares(view: CourseView, arms: pd.Series) -> pd.DataFrame:
    """group, criterion, satisfied, answered, share, low, high. Empty if any cell is too small."""
    answers = trial_measures.satisfaction(view).rename_axis(columns="criterion").stack().dropna()
    rows = answers.rename("value").reset_index()
    rows = rows.assign(group=rows["learner_id"].map(arms), glad=rows["value"] >= SATISFIED)
    cells = rows.groupby(["criterion", "group"], sort=False)["glad"]
    table = cells.agg(satisfied="sum", answered="size").reset_index()
    hidden = any(hiding.too_small(size, view.min_group) for size in table["answered"])
    return with_shares(table[:0] if hidden else table, "satisfied", "answered")


def _test(view: CourseView, values: pd.Series, arms: pd.Series, measure: str) -> Comparison:
    a, b = (Sample.of(values.reindex(arms.index[arms == arm]), arm) for arm in LABELS)
    if hiding.too_small(a.n, view.min_group) or hiding.too_small(b.n, view.min_group):
        blank = Sample(HELPED, 0), Sample(CONTROL, 0)
        return Comparison(measure, "", *blank, problem=hiding.reason(view.min_group))
    return welch(a, b, measure=measure)


def _cautions(view: CourseView, ends: date, interim: bool, main: pd.Series) -> tuple[str, ...]:
    found, through = [], view.data_through
    if interim:
        found.append(
            f"Interim: the trial runs until {wording.day(ends)}. Do not act on this look, since "
            "stopping when the figures please makes chance pass for an effect."
        )
    elif through is None or (ends - through.date()).days > STALE_DAYS:
        reach = "There is no log" if through is None else f"The log stops on {wording.day(through)}"
        found.append(f"{reach}, but the trial ran until {wording.day(ends)}. Add the rest of it.")
    if main.notna().any() and (missing := int(main.isna().sum())):
        found.append(
            f"The measure is missing for {wording.counted(missing, 'learner')}, so chance alone no "
            "longer decides who is compared."
        )
    return tuple(found)
