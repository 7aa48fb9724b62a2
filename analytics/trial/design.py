"""A trial of recommendations against course order: what is fixed beforehand, and who gets which."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from statistics import NormalDist

import numpy as np
import pandas as pd

from analytics import wording
from analytics.compare import CANNOT_FINISH
from analytics.course import CourseView, aggregate, col
from analytics.course.calendar import class_calendar
from analytics.errors import AnalyticsError
from analytics.progress import course_core
from analytics.stats.comparison import Sample
from analytics.stats.two_groups import student
from analytics.store.course import Course
from analytics.store.entries import Assignment
from analytics.styles.groupings import grouping

RECOMMENDATIONS, COURSE_ORDER = ARMS = ("recommendations", "course-order")
LABELS = {RECOMMENDATIONS: "Recommendations", COURSE_ORDER: "Course order"}
MEASURES = {
    "lessons": "Lessons completed",
    "marks": "Mean mark (%)",
    "minutes": "Minutes per lesson",
    "days": "Days per lesson",
    "finishing": "Days to finish",
    "satisfaction": "Satisfaction (1 to 5)",
}
FEWEST_PER_ARM = 2  # a t-test needs that many
BANDS = 3  # of attainment
MODEST, LARGE = 0.3, 0.8  # effects, in standard deviations


@dataclass(frozen=True)
class Trial:
    started: date | None = None  # None where the course has no trial
    ends: date | None = None  # its last day
    measure: str = "lessons"  # the one that decides the result
    share: float = 0.5  # of learners, who get recommendations
    seed: int = 0
    within: str | None = None  # a grouping to stratify by, besides attainment

    def is_running(self, today: date) -> bool:
        return self.ends is not None and today <= self.ends


@aggregate
def offered_measures(view: CourseView) -> dict[str, str]:
    """The MEASURES that mean something in this course."""
    can_finish = course_core(view).can_finish
    return {name: label for name, label in MEASURES.items() if can_finish or name != "finishing"}


def can_start(view: CourseView) -> bool:
    """Whether the course is still running, with things to recommend and learners for two arms."""
    enough = view.head_count.enrolled >= len(ARMS) * FEWEST_PER_ARM
    return enough and not view.period.over and not view.resources.empty


def arm_sizes(learners: int, share: float) -> tuple[int, int]:
    """How many get recommendations, and how many course order."""
    if not 0 < share < 1:
        raise AnalyticsError("The share who get recommendations must lie between 0 and 1.")
    helped = round(learners * share)
    if min(helped, learners - helped) < FEWEST_PER_ARM:
        raise AnalyticsError(
            f"With {wording.counted(learners, 'learner')}, one group would have fewer than "
            f"{FEWEST_PER_ARM}, and could not be compared.",
            "Choose a more even split, or add learners first.",
        )
    return helped, learners - helped


def detectable_effect(learners: int, share: float) -> float:
    """In standard deviations: the smallest true effect that would be found four times in five."""
    helped, control = arm_sizes(learners, share)
    return student(Sample("", helped, 0, 1), Sample("", control, 0, 1)).detectable


def learners_needed(share: float, effect: float = MODEST) -> int:
    """How many would detect this effect, to the nearest ten. Precision goes by the square root."""
    many = 10_000
    return round(many * (detectable_effect(many, share) / effect) ** 2 / 10) * 10


def prospect(learners: int, share: float) -> str:
    """`power_sentences` in one line, with no statistics."""
    effect = detectable_effect(learners, share)
    size = (
        "even a modest"
        if effect <= MODEST
        else "only a fair-sized"
        if effect < LARGE
        else "only a large"
    )
    return f"With {learners:,} learners, a trial could show {size} effect of recommendations."


def power_sentences(learners: int, share: float) -> tuple[str, str]:
    """What a trial of this size could detect, and what that means."""
    (helped, control), effect = arm_sizes(learners, share), detectable_effect(learners, share)
    finding = (
        f"With {helped:,} learners on recommendations and {control:,} on course order, a trial "
        f"could reliably detect an effect of {effect:.2f} standard deviations or more."
    )
    meaning = (
        "That would lift a learner from the middle of the class to ahead of "
        f"{min(NormalDist().cdf(effect), 0.99):.0%} of it. Reliably means four times in five."
    )
    if effect > MODEST:
        meaning += (
            f" A modest effect of {MODEST} needs about {learners_needed(share):,} "
            "learners at this split, so “too few to tell” is a likely result."
        )
    return finding, meaning


def allocate(strata: pd.Series, share: float, seed: int | Sequence[int]) -> pd.Series:
    """An arm for each row. Everyone's chance of recommendations is exactly `share`.

    Learners are shuffled within their stratum and dealt out in one pass from a random start, so
    each stratum, and the whole class, is within one learner of the ratio, whatever the ratio is.
    """
    rng = np.random.default_rng(seed)
    codes, _ = pd.factorize(strata, sort=True, use_na_sentinel=False)
    queue = np.lexsort((rng.random(len(strata)), codes))
    dealt = np.floor(np.arange(len(strata) + 1) * share + rng.random())
    chosen = np.empty(len(strata), dtype=bool)
    chosen[queue] = np.diff(dealt) > 0
    return pd.Series(np.where(chosen, *ARMS), index=strata.index, dtype="str")


def start_trial(
    course: Course,
    ends: date,
    measure: str = "lessons",
    share: float = 0.5,
    *,
    within: str | None = None,
    seed: int | None = None,
) -> Trial:
    """Fix the design and draw every enrolled learner's arm. A course holds one trial."""
    view = course.whole()
    now = course.now()
    seed = secrets.randbelow(10**9) if seed is None else seed
    trial = Trial(now.date(), ends, measure, share, seed, within)
    if view.setting(Trial).started:
        raise AnalyticsError(
            f"“{course.name}” already has a trial.", "Discard it first, or use next term's course."
        )
    if measure not in (offered := offered_measures(course.view())):
        problem = CANNOT_FINISH if measure in MEASURES else f"“{measure}” is not a measure."
        raise AnalyticsError(problem, f"Choose one of: {', '.join(offered)}.")
    if ends <= now.date():
        raise AnalyticsError("A trial must end after today.", "Choose a later last day.")
    waiting = _waiting(view, now)
    helped, _ = arm_sizes(len(waiting), share)
    # The groups come out at exactly the sizes that the teacher was told.
    rows = _drawn(view, waiting, replace(trial, share=helped / len(waiting)), now)
    course.save(trial, *Assignment.each(rows))
    course.workspace.log("start trial", course.name, f"{trial.measure} until {trial.ends}")
    return trial


def assign_late_joiners(course: Course) -> None:
    """Draw an arm, at the same odds, for whoever has come since the trial began."""
    view = course.whole()
    trial, now = view.setting(Trial), course.now()
    if trial.is_running(view.today) and len(waiting := _waiting(view, now)):
        course.save(*Assignment.each(_drawn(view, waiting, trial, now)))


def discard_trial(course: Course) -> None:
    """Forget the design and the arms. The audit log keeps that there was one."""
    course.save(Trial(), Assignment.removal())
    course.workspace.log("discard trial", course.name)


def _waiting(view: CourseView, now: datetime) -> pd.DataFrame:
    """The learners who have no arm yet, and have not left."""
    learners = view.learners
    assigned = learners[col.LEARNER].isin(view.entries["assignments"][col.LEARNER])
    return learners[~assigned & ~(learners["withdrawn"] <= now)]


def _drawn(view: CourseView, learners: pd.DataFrame, trial: Trial, now: datetime) -> pd.DataFrame:
    ids = learners[col.LEARNER]
    strata = np.ceil(BANDS * _attainment(view)[ids.index]).fillna(0).astype("str")
    if trial.within:
        strata = ids.map(grouping(view, trial.within)).astype("str").fillna("") + "/" + strata
    arms = allocate(strata, trial.share, [trial.seed, len(view.entries["assignments"])])
    return pd.DataFrame({col.LEARNER: ids, "arm": arms, "time": now, "ends": trial.ends})


def _attainment(view: CourseView) -> pd.Series:
    """Each learner's rank, up to 1: by marks so far, else prior score, else activity."""
    learners = view.learners
    marks = learners[col.LEARNER].map(view.scores.groupby(col.LEARNER)["percent"].mean())
    events = pd.Series(class_calendar(view).events.sum(axis=1, dtype="float64"))
    by_marks, by_prior, by_events = (
        values.astype("float64").rank(pct=True)
        for values in (marks, learners["prior_score"], events)
    )
    return by_marks.fillna(by_prior).fillna(by_events)
