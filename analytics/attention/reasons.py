"""Why a learner may need attention, as facts that a teacher can check.

Most reasons set the learner beside the class, so that one hard test or a short holiday flags
nobody. A long absence, a low average and missed lessons count whatever the others do. Work that
has a weight of 0 raises no reason.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analytics import wording
from analytics.attendance import lessons, rates
from analytics.course import DAY, WEEK, CourseView, cached, col
from analytics.course.calendar import (
    LONG_ABSENCE,
    LONG_WEEKEND,
    class_calendar,
    data_end,
    on_holiday,
    seen,
)
from analytics.course.ledger import EXCUSED, MARKED, UPLOADED, Ledger, ledger, own_dates
from analytics.errors import AnalyticsError
from analytics.marks import averages
from analytics.marks.gradebook import in_order, weights
from analytics.progress import absences, course_core, pace

NEVER_STARTED, QUIET, ABSENT, MISSING, BEHIND, ZEROS, FALLING, LOW_MARKS = KINDS = (
    "Never started", "Gone quiet", "Absences", "Work missing", "Behind the class", "Zero marks",
    "Marks falling", "Low marks",
)  # fmt: skip
SETTLING_DAYS = 5  # class days that a newcomer has before anything is expected
RECENT = 4 * WEEK * DAY  # older work, unless it is the class's latest, is no longer news
FEWEST_BEHIND = 3  # resources
LAST_LESSONS = 5
GRAVE = 4  # the points of a reason that is urgent by itself
LIMITS = {
    "pass_mark": (0, 100), "mark_drop": (5, 100), "zeros": (1, 20), "missing": (1, 20),
    "quiet_days": (2, LONG_ABSENCE), "absences": (1, LAST_LESSONS), "attendance": (0, 100),
}  # fmt: skip


@dataclass(frozen=True)
class AttentionSettings:
    """What it takes to be listed."""

    pass_mark: int = 50  # per cent
    mark_drop: int = 20  # percentage points, against the class
    zeros: int = 2
    missing: int = 1  # pieces of work
    quiet_days: int = WEEK  # class days
    absences: int = 3  # of the LAST_LESSONS
    attendance: int = 80  # per cent

    def __post_init__(self) -> None:
        for name, (least, most) in LIMITS.items():
            if not least <= getattr(self, name) <= most:
                raise AnalyticsError(f"The setting {name} must be from {least} to {most}.")


class Reason(NamedTuple):
    learner: int  # a row of `view.learners`
    kind: str
    brief: str  # a few words that stand alone
    fact: str  # with the dates and figures by which to check it
    # What sets this occasion apart, one line each: another spell or another piece of work is a
    # new reason, while the same one growing older is not.
    keys: tuple[str, ...]
    points: int = 1  # how grave it is

    def __str__(self) -> str:
        return f"{self.kind}: {self.fact}."


@cached
def reasons(view: CourseView) -> dict[int, tuple[Reason, ...]]:
    """The reasons of each enrolled learner who has any, by their row in `view.learners`."""
    found: dict[int, tuple[Reason, ...]] = {}
    staying = set(view.enrolled.index)
    rules = [_never_started, _quiet, _absent, _missing, _behind, _zeros, _marks]
    if not (view.records.has_log and view.data_through >= view.period.start):
        rules = [_absent, _missing, _zeros, _marks]
    for rule in rules if staying else ():
        for reason in rule(view):
            if reason.learner in staying:
                found[reason.learner] = (*found.get(reason.learner, ()), reason)
    return found


def gravest_first(theirs: Sequence[Reason]) -> list[Reason]:
    return sorted(theirs, key=lambda reason: -min(reason.points, GRAVE))


def briefly(view: CourseView, most: int = 2) -> dict[int, str]:
    """By row of `view.learners`, their gravest reasons on one line."""
    return {
        row: " · ".join(reason.brief for reason in gravest_first(theirs)[:most])
        for row, theirs in reasons(view).items()
    }


@cached
def _marks_in_class(view: CourseView) -> pd.DataFrame:
    """The marks that count, with the item's `median` percentage, and `back`: 0 for a learner's
    latest marks, 1 for those before. An undated sheet is all one sitting."""
    marks = in_order(view).query("weight > 0")
    time = marks["time"].where(marks["placed"])
    later = time.groupby(marks["learner"]).rank(method="dense", ascending=False, na_option="bottom")
    return marks.assign(
        time=time,
        median=marks.groupby(col.ASSESSMENT)["percent"].transform("median"),
        back=later - 1,
    )


@cached
def has_started(view: CourseView) -> pd.Series:
    """By row of `view.learners`: seen at some time, or with an undated mark above zero."""
    earned = view.scores[col.LEARNER][view.scores["score"] > 0]
    return seen(view)["first"].notna() | view.learners[col.LEARNER].isin(earned.unique())


def days_away(view: CourseView) -> pd.Series:
    """By row of `view.learners`: the whole days of records since they were last seen."""
    return (data_end(view) - seen(view)["last"].dt.normalize()).dt.days - 1


def _days_in_class(view: CourseView) -> np.ndarray:
    calendar = class_calendar(view)
    return calendar.class_days_since(calendar.day_of(view.learners["joined"])).round()


def _never_started(view: CourseView) -> Iterator[Reason]:
    absent, joined = ~has_started(view), view.learners["joined"]
    started, size = int((~absent[view.enrolled.index]).sum()), len(view.enrolled)
    newcomer = joined > view.period.start
    overdue = (_days_in_class(view) >= SETTLING_DAYS) | (~newcomer & (started >= size / 2))
    began = joined.where(newcomer, view.period.start)[absent & overdue]
    log_begins = view.events["time"].iloc[0].normalize()
    for row, when in began.items():
        since = "joining on" if when > view.period.start else "teaching began on"
        if log_begins - when > LONG_WEEKEND:  # they may have come before it
            since, when = "the log begins, on", log_begins
        until = (
            f" until it ended on {view.day(view.period.end)}" if view.left_out.late_events else ""
        )
        others = f"{started:,} of {size:,} have started"
        fact = f"no activity since {since} {view.day(when)}{until}; {others}"
        yield Reason(row, NEVER_STARTED, NEVER_STARTED, fact, (NEVER_STARTED,), GRAVE)


def _quiet(view: CourseView) -> Iterator[Reason]:
    away = absences(view)
    is_quiet = away["longer"] >= view.setting(AttentionSettings).quiet_days
    has_finished = pace(view)["finished"][away.index] & course_core(view).is_whole
    quiet = away["last"][(is_quiet | away["long"]) & ~has_finished].dt.normalize()
    for row, when, gone in zip(quiet.index, quiet, days_away(view)[quiet.index], strict=True):
        days, points = wording.counted(int(gone), "day"), min(max(int(gone) // WEEK, 1), GRAVE)
        fact = f"last seen on {view.day(when)}, then nothing for {days}"
        yield Reason(row, QUIET, f"Not seen for {days}", fact, (f"{QUIET} {when.date()}",), points)


def _absent(view: CourseView) -> Iterator[Reason]:
    """Many of the latest lessons missed; or one of them, and too many in all."""
    if view.attendance.empty:
        return
    limits, rows = view.setting(AttentionSettings), lessons(view)
    latest = rows[rows["back"] < LAST_LESSONS].groupby("learner")["absent"]
    away_before = rows.groupby("learner")["absent"].shift(fill_value=False)
    spells = rows[rows["absent"] & ~away_before].groupby("learner")["session"].last()
    table = rates(view).assign(lately=latest.sum(), of=latest.size(), spell=spells)
    for one in table.query("lately > 0").astype({"lately": int, "of": int}).itertuples():
        often = one.absent > 1 and round(100 * one.rate, 6) < limits.attendance
        facts = [f"{one.lately} of the last {one.of} lessons"] * (one.lately >= limits.absences)
        if often and (not facts or one.absent > one.lately):
            facts.append(f"{one.absent} of {one.sessions} {'in all' if facts else 'lessons'}")
        if facts:
            fact, key = "absent " + ", and ".join(facts), f"{ABSENT} {one.spell}"
            yield Reason(one.Index, ABSENT, f"Missed {facts[0]}", fact, (key,), one.lately)


def _missing(view: CourseView) -> Iterator[Reason]:
    """What most of the class has not done either says nothing about one learner."""
    book, size = ledger(view), len(view.enrolled)
    owed = book.items.dropna(subset="owed_from").sort_values("owed_from", kind="stable")
    counts = (weights(view).reindex(owed[col.ASSESSMENT]) != 0).to_numpy()
    when = owed["owed_from"].where((owed["came"] >= size / 2) & counts)
    news = ((when >= data_end(view) - RECENT) | (when == when.max())).to_numpy()
    missing = book.missing[:, owed.index]
    # Follow-ups store these keys, so they must stay as they are.
    keys = [f"{MISSING} {key}" for key in owed[col.ASSESSMENT].fillna(owed[col.RESOURCE])]
    titles, dates = list(owed["title"]), own_dates(view, owed)[1]
    tallies = {n: _tally(view, book, item) for n, item in enumerate(owed.itertuples()) if news[n]}
    enough = missing[:, counts].sum(axis=1) >= view.setting(AttentionSettings).missing
    for row in np.flatnonzero(missing[:, news].any(axis=1) & enough).tolist():
        theirs, latest = np.flatnonzero(missing[row]), np.flatnonzero(missing[row] & news)[-1]
        count = f"{len(theirs)} pieces, including " if len(theirs) > 1 else ""
        own = tuple(keys[n] for n in theirs if counts[n])
        due = pd.Timestamp(dates[row, latest])
        due = f"due {view.day(due)}; " if pd.notna(due) else ""
        fact = f"{count}“{titles[latest]}” ({due}{tallies[latest]})"
        what = f"{len(theirs)} pieces of work" if count else f"“{titles[latest]}”"
        yield Reason(row, MISSING, f"{what} missing", fact, own, len(own))


def _tally(view: CourseView, book: Ledger, item: Any) -> str:
    """What the records show that the rest of the class did about a task."""
    cells = view.enrolled.index, item.Index
    state, undated = book.state[cells], np.isnat(book.time[cells])
    count, verb = item.came - (state == EXCUSED).sum(), "handed it in"
    if np.isnat(book.done_at[cells]).all():
        verb = "started it"
    elif (undated & (state == MARKED)).any():
        count, verb = (state == MARKED).sum(), "have a mark"
    elif (state == UPLOADED).any():
        verb = "sent it in"
    return f"{count:,} of {len(state):,} {verb}"


def _behind(view: CourseView) -> Iterator[Reason]:
    """Under half of what is expected by now, and under half of what the middle learner has done."""
    progress, core = pace(view), course_core(view)
    done, middle = progress["done"], int(progress["done"][view.enrolled.index].median())
    # What classmates did in a holiday is not held against those who took it.
    in_term = ~np.isnat(core.done) & ~on_holiday(view, core.done)
    usual = np.minimum(progress["expected"], np.median(in_term[view.enrolled.index].sum(axis=1)))
    behind = (done < usual / 2) & (usual - done >= FEWEST_BEHIND) & has_started(view)
    verb = core.verb
    for row, count in done[behind & (_days_in_class(view) >= SETTLING_DAYS)].items():
        fact = f"has {verb} {count:,} of the main items; most have {verb} about {middle:,}"
        brief = f"Only {wording.counted(count, 'main item')} {verb}" if count else BEHIND
        yield Reason(row, BEHIND, brief, fact, (BEHIND,))


def _is_recent(view: CourseView, marks: pd.DataFrame) -> pd.Series:
    return marks["time"] >= min(data_end(view), marks["time"].max()) - RECENT


def zero_marks(view: CourseView) -> pd.DataFrame:
    """A zero that most of the class shares is left out: the column may simply be unmarked."""
    marks = _marks_in_class(view)
    return marks.assign(recent=_is_recent(view, marks)).query("score == 0 and median > 0")


def _zeros(view: CourseView) -> Iterator[Reason]:
    if (zeros := zero_marks(view)).empty:
        return
    theirs = zeros.groupby("learner").agg(ids=(col.ASSESSMENT, list), recent=("recent", "any"))
    least = view.setting(AttentionSettings).zeros
    for one in theirs.join(averages(view)).itertuples():
        if one.recent and len(one.ids) >= least:
            brief = wording.spelt(one.zeros, "zero")
            fact = f"{brief} in {wording.spelt(one.marks, 'mark')}"
            keys = tuple(f"Mark {id_}" for id_ in one.ids)
            yield Reason(one.Index, ZEROS, brief.capitalize(), fact, keys, len(keys))


def _marks(view: CourseView) -> Iterator[Reason]:
    """A failing average, whatever the class's; and the latest marks against the class's own."""
    marks, limits = _marks_in_class(view), view.setting(AttentionSettings)
    if marks.empty:
        return
    failing = averages(view).round({"average": 0}).loc[lambda t: t["average"] < limits.pass_mark]
    latest = marks[_is_recent(view, marks) & (marks["back"] == 0)].groupby("learner")
    earlier = marks[marks["back"] > 0].groupby("learner")[["percent", "median"]].mean()
    table = latest[["percent", "median"]].mean().join(earlier.add_suffix("_before"))
    gap, gap_before = (
        table["percent"] - table["median"],
        table["percent_before"] - table["median_before"],
    )
    table["falling"] = (
        (gap < 0)
        & (gap_before - gap >= limits.mark_drop)
        & (table["percent_before"] - table["percent"] >= limits.mark_drop / 2)
    )
    low = (table["percent"] < limits.pass_mark) & (gap <= -limits.mark_drop)
    # Of someone who is failing, the average says it all, unless they were passing until now.
    fell_below = table["falling"] & (table["percent_before"] >= limits.pass_mark)
    table = table[fell_below | (table["falling"] | low) & ~table.index.isin(failing.index)]
    about = latest[[col.ASSESSMENT, "title", "time", "dated"]].last().assign(items=latest.size())
    for mark in table.join(about).itertuples():
        work = f"“{mark.title}”" if mark.items == 1 else f"{mark.items} pieces of work together"
        brief = f"{mark.percent:.0f}% in {work}"
        fact = f"{brief} on {view.day(mark.time)}" if mark.dated else brief
        if mark.falling:
            brief = f"Marks down from {mark.percent_before:.0f}% to {mark.percent:.0f}%"
            fact += f", after averaging {mark.percent_before:.0f}%"
        fact += f"; most had about {mark.median:.0f}%"
        kind = FALLING if mark.falling else LOW_MARKS
        yield Reason(mark.Index, kind, brief, fact, (f"Mark {mark.assessment_id}",))
    for one in failing.itertuples():
        fact = f"average {one.average:.0f}% from {wording.spelt(one.marks, 'mark')}"
        points = min(2 + int(limits.pass_mark - one.average) // 10, GRAVE)
        brief = f"Average mark {one.average:.0f}%"
        yield Reason(one.Index, LOW_MARKS, brief, fact, (LOW_MARKS,), points)
