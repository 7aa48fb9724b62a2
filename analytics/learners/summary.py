"""Where a learner stands, and what went well. It has no rank, no label and no other child."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from analytics import wording
from analytics.attendance import rates
from analytics.attention import AttentionSettings
from analytics.attention.reasons import QUIET, has_started, reasons
from analytics.course import WEEK, CourseView, cached
from analytics.course.calendar import class_calendar, data_end, seen
from analytics.course.ledger import HANDED_IN, MARKED, UPLOADED, ledger
from analytics.course.period import DAY
from analytics.marks import averages
from analytics.marks.gradebook import in_order
from analytics.names import first_name
from analytics.progress import collapse, course_core, pace

GOOD_MARK, GOOD_RISE, GOOD_ATTENDANCE, GOOD_DAYS = 70, 10, 0.9, 3
LATEST_MARKS = 5  # a good mark that is older than these is no news
MOST_PRAISE = 3


class Summary(NamedTuple):
    lead: str  # a sentence: the first cause for concern, if there is one
    others: str  # the other facts, in brief
    went_well: str  # a sentence, or empty


class _Fact(NamedTuple):
    clause: str  # follows "Jonas has" or "You have"
    brief: str  # stands alone
    worrying: bool


def summary(view: CourseView, learner_id: str, *, to_them: bool = False) -> Summary:
    """`to_them` is for their own page: it says "you", and nothing of visits or hidden marks."""
    view, learner = view.released if to_them else view, view.learner(learner_id)
    row, name = learner.name, first_name(learner["name"], learner_id) or learner["name"]
    work = list(_work(view, row))
    activity = list(_activity(view, row)) if len(view.events) and not to_them else []
    facts = work + activity if has_started(view)[row] else activity + work
    first = max(facts, key=lambda fact: fact.worrying, default=None)
    if pd.notna(learner["withdrawn"]):
        lead, first = f"{name} withdrew on {wording.day(learner['withdrawn'])}.", None
    elif first:
        lead = f"{'You have' if to_them else f'{name} has'} {first.clause}."
    else:
        lead = "" if to_them else f"Nothing is recorded for {name} yet."
    others = " ".join(f"{fact.brief}." for fact in facts if fact is not first)
    good = went_well(view)[row]
    return Summary(lead, others, f"What went well: {good}." if good else "")


@cached
def went_well(view: CourseView) -> pd.Series:
    """By row of `view.learners`, a few facts to be glad of, as one phrase, or else empty."""
    facts = pd.concat(_praise(view.released)).groupby(level=0).head(MOST_PRAISE)
    return facts.groupby(level=0).agg("; ".join).reindex(view.learners.index, fill_value="")


@cached
def good_marks(view: CourseView) -> pd.DataFrame:
    """percent, title, by row of `view.learners`: the best of their latest marks, if it is good."""
    marks = in_order(view).query("placed").groupby("learner").tail(LATEST_MARKS)
    best = marks[marks["percent"] >= GOOD_MARK].sort_values("percent", kind="stable")
    return best.drop_duplicates("learner", keep="last").set_index("learner")[["percent", "title"]]


def _work(view: CourseView, row: int) -> Iterator[_Fact]:
    marks, lessons = averages(view).loc[row], rates(view).loc[row]
    limits = view.setting(AttentionSettings)
    if marks["missing"]:
        missing = f"{_pieces(marks['missing'])} missing"
        yield _Fact(missing, missing.capitalize(), True)
    if unsent := int((ledger(view).state[row] == UPLOADED).sum()):
        waiting = f"{_pieces(unsent)} uploaded but not submitted"
        yield _Fact(waiting, waiting.capitalize(), True)
    if marks["zeros"] >= limits.zeros:
        zeros = f"{_pieces(marks['zeros'])} marked zero"
        yield _Fact(zeros, zeros.capitalize(), True)
    if pd.notna(marks["average"]):
        average = f"{marks['average']:.0f}%"
        yield _Fact(
            f"an average mark of {average}" if marks["marks"] > 1 else f"one mark, of {average}",
            f"Average mark {average}, from {wording.counted(marks['marks'], 'mark')}",
            marks["average"] < limits.pass_mark,
        )
    if pd.notna(lessons["rate"]):
        came = lessons["present"] + lessons["late"]
        of = f"of {wording.counted(came + lessons['absent'], 'lesson')}"
        of += f", not counting {lessons['excused']:,} excused" if lessons["excused"] else ""
        low = 100 * lessons["rate"] < limits.attendance
        clause = f"missed {lessons['absent']:,} {of}" if low else f"been at {came:,} {of}"
        yield _Fact(clause, f"At {came:,} {of}", low)
    elif lessons["present"]:
        joined = f"joined {wording.counted(lessons['present'], 'lesson')}"
        yield _Fact(joined, joined.capitalize(), False)
    if not (marks["missing"] or unsent) and ledger(view).items["owed_from"].notna().any():
        yield _Fact("no work missing", "No work missing", False)


def _activity(view: CourseView, row: int) -> Iterator[_Fact]:
    """How far they have got, and when they were last there."""
    last, core = seen(view)["last"][row], course_core(view)
    if pd.isna(last):
        unseen = "no activity recorded" if has_started(view)[row] else "not started yet"
        yield _Fact(unseen, unseen.capitalize(), not has_started(view)[row])
        return
    day = wording.day(last)
    if quiet := any(reason.kind == QUIET for reason in reasons(view).get(row, ())):
        yield _Fact(f"not been active since {day}", f"Last active on {day}", True)
    if len(core.resources):
        theirs = pace(view).loc[row]
        said = f"{core.verb} {wording.counted(theirs['done'], 'main item')}"
        if not theirs["on_pace"]:
            said += f", of {theirs['expected']:,} so far"
        elif theirs["up_to_date"] and not collapse(view):
            said += ", which is up to date"
        yield _Fact(said, said.capitalize(), not theirs["on_pace"])
    if not quiet:
        yield _Fact(f"been active, last on {day}", f"Last active on {day}", False)


def _praise(view: CourseView) -> Iterator[pd.Series]:
    """Each kind of good news, by row of `view.learners`, for those who have it."""

    def said(words: str, table: pd.DataFrame) -> pd.Series:
        return pd.Series(map(words.format_map, table.to_dict("records")), table.index, dtype="str")

    marks = in_order(view)
    yield said("{percent:.0f}% in “{title}”", good_marks(view))
    # The order of an undated sheet's columns need not be the order of the work.
    has_date = marks["dated"] | ledger(view).items["due"].notna().to_numpy()[marks["item"]]
    rising = averages(view).drop(marks["learner"][~has_date]).query("trend >= @GOOD_RISE")
    yield said("latest marks up by {trend:.0f} points", rising[["trend"]])

    book = ledger(view)
    is_in = np.isin(book.state, (HANDED_IN, MARKED))
    zeros = marks[marks["score"] == 0]  # which is how many teachers record that nothing came
    is_in[zeros["learner"], zeros["item"]] = False
    count = is_in.sum(axis=1)
    yield pd.Series(
        {row: f"{_pieces(count[row])} done" for row in np.flatnonzero(count)}, dtype="str"
    )

    lessons = rates(view).eval("came = present + late").eval("held = came + absent")
    lessons = lessons[(lessons["rate"] >= GOOD_ATTENDANCE) & (lessons["held"] > 1)]
    yield said("at {came:,} of {held:,} lessons", lessons[["came", "held"]])
    if len(view.events):
        days = pd.DataFrame({"days": class_calendar(view).seen[:, -WEEK:].sum(axis=1)})
        week = f"in the week to {view.day(data_end(view) - DAY)}"
        yield said("active on {days} days " + week, days[days["days"] >= GOOD_DAYS])


def _pieces(count: int) -> str:
    return f"{wording.spelt(count, 'piece')} of work"
