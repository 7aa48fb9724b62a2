"""A trial's result, by the arm that each learner was assigned to, whatever they did next."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, partial
from math import nan

import pandas as pd
from pandas.api.typing import DataFrameGroupBy

from analytics import compare, wording
from analytics.compare import Measure, Study, StudyDesign, TestName, reporting, verdicts
from analytics.course import DAY, CourseView, aggregate, cached, col
from analytics.course.instruments import SATISFACTION
from analytics.course.ledger import work
from analytics.errors import NotEnoughData
from analytics.progress import curves, learner_completion, lesson_completion
from analytics.stats.estimates import with_shares
from analytics.surveys import is_favourable, responses, survey_names
from analytics.trial.design import LABELS, MEASURES, Trial, offered_measures

BASELINE = {
    "prior_score": "Prior score",
    "marks": "Mean mark before (%)",
    "lessons": "Lessons completed before",
    "events": "Activity before",
    "age": "Age",
}
NEWER_LOG = "The chart begins once a newer log shows that someone has."
STALE_DAYS = 7
EVEN = (0.4, 0.6)  # shares for which the arms are about the same size


@dataclass(frozen=True, eq=False)
class TrialResult:
    interim: bool
    main: Study  # on the measure fixed beforehand, and so not corrected
    others: Study  # with Holm's correction
    balance: Study | None  # on what was known at the start
    cautions: tuple[str, ...]

    @property
    def sentence(self) -> str:
        [main] = self.main.pairs
        if main.problem:
            return f"There is no result on “{main.measure}” yet. {main.problem}"
        said = verdicts.measure_sentence(self.main, main.measure)
        return f"Interim. {said}" if self.interim else said

    @cached_property
    def together(self) -> Study:
        """The main measure and the others as one study. Each keeps its own correction."""
        main, others = self.main, self.others
        spreads = {**main.spreads, **others.spreads}
        return replace(main, pairs=main.pairs + others.pairs, spreads=spreads).noting(*others.notes)

    @property
    def table(self) -> pd.DataFrame:
        """`role` (main, other or balance), `interim`, the columns of any comparison, `result`."""
        studies = {"main": self.main, "other": self.others, "balance": self.balance}
        parts = {
            (role, self.interim): reporting.results(study).assign(
                result=[verdicts.measure_word(study, name) for name in study.measures]
            )
            for role, study in studies.items()
            if study
        }
        return pd.concat(parts, names=["role", "interim"]).droplevel(-1).reset_index()


def study_design(trial: Trial) -> StudyDesign:
    """Welch's test for even arms, and Student's, as in the paper, for uneven ones.

    Lessons and times are skewed, and with one small arm Welch's test then cries wolf. Pooling is
    sound here: if recommendations do nothing, arms drawn by lot have the same spread.
    """
    test: TestName = "welch" if EVEN[0] <= trial.share <= EVEN[1] else "student"
    return StudyDesign(test, only=tuple(LABELS.values()))


@aggregate
@cached
def trial_result(view: CourseView, today: date | None = None) -> TrialResult:
    """The trial's tests. They are interim up to its last day, going by `today`, else the view's."""
    trial, groups = view.setting(Trial), arms(view)
    assert trial.ends
    today = today or view.today
    interim = trial.is_running(min(today, view.today) if view.replay else today)

    def study(values: pd.DataFrame, names: dict[str, str], causal: bool = not interim) -> Study:
        measures = [_measure(values.assign(group=groups), *named) for named in names.items()]
        design = replace(study_design(trial), randomised=causal)
        return compare.compare(measures, design, view.audience)

    outcomes, before = during(view), _before(view)
    offered = offered_measures(until_end(view))
    others = {name: label for name, label in offered.items() if name != trial.measure}
    main = study(outcomes, {trial.measure: MEASURES[trial.measure]})
    if trial.measure not in offered:
        main = replace(main, pairs=(replace(main.pairs[0], problem=compare.CANNOT_FINISH),))
    baseline = {name: label for name, label in BASELINE.items() if name in before}
    return TrialResult(
        interim,
        main,
        others=study(outcomes, others),
        balance=study(before, baseline, causal=False) if baseline else None,
        cautions=_cautions(view, trial.ends, interim, outcomes[trial.measure][groups.index]),
    )


def arms(view: CourseView) -> pd.Series:
    """The name of each drawn learner's arm, by their id, if this viewer may compare the two."""
    if view.setting(Trial).ends is None:
        raise NotEnoughData(f"“{view.course}” has no trial.", "Its teacher can start one.")
    groups = view.entries["assignments"].set_index(col.LEARNER)["arm"].map(LABELS).astype("str")
    if groups.empty:
        raise NotEnoughData("The trial had not begun by this date.")
    if view.audience.shown(groups).isna().any():
        raise NotEnoughData("The trial's groups are too small to show.", view.audience.note)
    return groups


def assigned(view: CourseView) -> pd.DataFrame:
    """Who is in which arm: learner_id, name, arm, group (the arm's name) and time (of the draw)."""
    rows = view.learners[[col.LEARNER, "name"]].merge(view.entries["assignments"], on=col.LEARNER)
    rows = rows.assign(group=rows["arm"].map(LABELS)).sort_values("name", ignore_index=True)
    return rows[[col.LEARNER, "name", "arm", "group", "time"]]


@aggregate
def design_sentence(view: CourseView) -> str:
    """What was fixed beforehand, and how many were drawn for each arm."""
    trial, sizes = view.setting(Trial), arms(view).value_counts()
    assert trial.started and trial.ends
    helped, control = (sizes.get(label, 0) for label in LABELS.values())
    strata = "attainment" + (f" and {trial.within}" if trial.within else "")
    return (
        f"Fixed on {wording.day(trial.started)}: “{MEASURES[trial.measure]}” by "
        f"{wording.day(trial.ends)}. Drawn at random within {strata} (seed {trial.seed}): "
        f"{helped:,} to recommendations, {control:,} to course order. Everyone counts in the "
        "group they were drawn for, even if they withdrew."
    )


@aggregate
def satisfaction_shares(view: CourseView) -> pd.DataFrame:
    """A row per criterion and arm: criterion, group, satisfied, answered, share, low, high."""
    answers = _satisfaction(view).rename_axis(columns="criterion").stack().dropna()
    rows = answers.rename("value").reset_index()
    glad = is_favourable(rows["value"], SATISFACTION.low, SATISFACTION.high)
    rows = rows.assign(group=rows[col.LEARNER].map(arms(view)), glad=glad)
    cells = rows.groupby(["criterion", "group"], sort=False)["glad"]
    table = cells.agg(satisfied="sum", answered="size").reset_index()
    if table.empty:
        raise NotEnoughData(
            "Nobody has answered the satisfaction survey yet.",
            "Learners' pages ask it in the week before the trial ends.",
        )
    view.audience.require(table["answered"].min())
    return with_shares(table, "satisfied", "answered")


@aggregate
def lessons_by_arm(view: CourseView) -> pd.DataFrame:
    """`lessons_at_checkpoints`, with days and lessons both counted from the draw."""
    groups, start = arms(view), pd.Timestamp(view.setting(Trial).started)
    return curves.lessons_at_checkpoints(until_end(view), groups, _completed(view), start)


@aggregate
def times_by_arm(view: CourseView) -> pd.DataFrame:
    """`time_per_lesson`, of the lessons completed since the draw."""
    groups = arms(view)
    return curves.time_per_lesson(until_end(view), groups, _completed(view))


@cached
def until_end(view: CourseView) -> CourseView:
    """The course without whatever came after the trial's last day."""
    end = pd.Timestamp(view.setting(Trial).ends) + DAY
    if view.now < end:
        return view
    # If teaching had stopped by then, the course was over, though it took longer to be sure.
    ended_first = view.period.over and view.period.end < end
    return replace(view.at(end), period=view.period) if ended_first else view.at(end)


@cached
def during(view: CourseView) -> pd.DataFrame:
    """What each learner did in the trial: a column for each of MEASURES, and `finished`."""
    past, end = until_end(view), pd.Timestamp(view.setting(Trial).ends) + DAY
    table = _done(view, lambda rows: ~_earlier(view, rows) & (rows["time"] < end))
    table = table.assign(
        satisfaction=_satisfaction(view).mean(axis=1), finishing=nan, finished=False
    )
    if compare.has_core(past) and (ending := learner_completion(past))["finished"].any():
        ending = ending.set_index(col.LEARNER).reindex(table.index)
        # Whoever had finished by their draw has no time that the trial could change.
        latest = lesson_completion(past).groupby(col.LEARNER, observed=True)["time"].max()
        latest = latest.reset_index().astype({col.LEARNER: "str"})
        already = ending["finished"].eq(True) & ending.index.isin(
            latest[col.LEARNER][_earlier(view, latest)]
        )
        return table.assign(
            finishing=ending["day"].mask(already), finished=ending["finished"].eq(True) & ~already
        )
    return table


def _completed(view: CourseView) -> pd.DataFrame:
    rows = lesson_completion(until_end(view))
    if (earlier := _earlier(view, rows)).all():
        raise NotEnoughData("Nobody has completed a lesson since the draw.", NEWER_LOG)
    return rows[~earlier]


def _before(view: CourseView) -> pd.DataFrame:
    """Where each learner stood at their draw: a column for each of BASELINE that varies."""
    events = view.events[_earlier(view, view.events)]
    table = _done(view, partial(_earlier, view)).join(view.learners.set_index(col.LEARNER))
    table["events"] = events.groupby(col.LEARNER, observed=False)["count"].sum().to_numpy()
    return table[[name for name in BASELINE if table[name].nunique() > 1]]


def _earlier(view: CourseView, rows: pd.DataFrame) -> pd.Series:
    """Whether each row came before its learner's draw, and so owes nothing to their arm."""
    drawn = view.entries["assignments"].set_index(col.LEARNER)["time"]
    start = pd.Timestamp(view.setting(Trial).started)
    codes, ids = pd.factorize(rows[col.LEARNER], use_na_sentinel=False)
    since = drawn.reindex(ids.astype("str")).fillna(start).clip(lower=start)
    return rows["time"] < since.to_numpy()[codes]


def _done(view: CourseView, counts: Callable[[pd.DataFrame], pd.Series]) -> pd.DataFrame:
    """By learner_id, of the rows of work that count: marks, lessons, minutes and days."""

    def by_learner(rows: pd.DataFrame) -> DataFrameGroupBy:
        return rows[counts(rows)].groupby(col.LEARNER)

    table = pd.DataFrame({"marks": by_learner(_first_marks(view))["percent"].mean()})
    if compare.has_core(until_end(view)):
        lessons = by_learner(lesson_completion(until_end(view)).astype({col.LEARNER: "str"}))
        means = lessons[["minutes", "days"]].mean()
        table = table.join(means.assign(lessons=lessons.size()), how="outer")
    table = table.reindex(
        view.learners[col.LEARNER], columns=["marks", "lessons", "minutes", "days"]
    )
    return table.astype("float64").fillna({"lessons": 0})


@cached
def _satisfaction(view: CourseView) -> pd.DataFrame:
    """Indexed by learner_id: the latest answer on each criterion since their draw."""
    since = replace(view, answers=view.answers[~_earlier(view, view.answers)])
    criteria = [question.metric for question in SATISFACTION.questions]
    replies = [pd.DataFrame(columns=criteria, dtype="float64")]
    # An export of the same questions from another form counts too, whatever it is called.
    for found in (responses(since, survey) for survey in survey_names(since)):
        metrics = found.rated["metric"]
        ours = metrics[metrics.isin(criteria) & (found.rated["high"] == SATISFACTION.high)]
        means = found.values[ours.index].T.groupby(ours).mean().T
        replies.append(means.set_axis(found.respondents[col.LEARNER]))
    return pd.concat(replies).groupby(level=0).last().rename_axis(col.LEARNER)


@cached
def _first_marks(view: CourseView) -> pd.DataFrame:
    """Each first attempt, timed by its hand-in. A retake shows persistence as much as learning."""
    cell = [col.LEARNER, col.ASSESSMENT]
    marks = view.submissions.dropna(subset="percent").drop_duplicates(cell)
    marks = marks.merge(work(view)[[*cell, "time"]], "left", cell, suffixes=("_marked", ""))
    return marks.assign(time=marks["time"].fillna(marks["time_marked"]))


def _measure(values: pd.DataFrame, name: str, label: str) -> Measure:
    rows = values.assign(value=values[name])
    if name == "finishing" and rows["finished"].any():
        return Measure(label, rows[["value", "group", "finished"]], "time")
    return Measure(label, rows[["value", "group"]])


def _cautions(view: CourseView, ends: date, interim: bool, main: pd.Series) -> tuple[str, ...]:
    found, through = [], view.data_through
    if interim:
        found.append(
            f"The trial runs until {wording.day(ends)}. Do not act on this look: stopping when "
            "the figures please makes chance pass for an effect."
        )
    elif through is None or (ends - through.date()).days > STALE_DAYS:
        reach = "There is no log" if through is None else f"The log stops on {wording.day(through)}"
        found.append(f"{reach}, but the trial ran until {wording.day(ends)}. Add the rest of it.")
    if main.notna().any() and main.isna().any():
        found.append(
            "Some learners have no value on this measure, so chance alone no longer decides who "
            "is compared."
        )
    if view.settings.simulated:
        found.append("Any effect here was planted by the simulator. It says nothing of real ones.")
    return tuple(found)
