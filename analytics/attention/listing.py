"""The attention list: who needs a teacher this week, and why."""

import numpy as np
import pandas as pd

from analytics import wording
from analytics.attendance import register
from analytics.attention import followups
from analytics.attention.changes import A_WEEK, earlier, snapshot
from analytics.attention.class_news import class_drop, fewer_active
from analytics.attention.reasons import MISSING, reasons
from analytics.attention.risk import risk_scores
from analytics.course import DAY, CourseView, cached, col
from analytics.course.calendar import data_end, log_reach, seen
from analytics.course.ledger import ledger
from analytics.progress import collapse, outlook, stopped_together

NEW, WORSE, SAME, BETTER, RECOVERED = "new", "worse", "same", "better", "recovered"
CONTINUING = "continuing"
URGENT, SOON, WATCH = SEVERITIES = ("urgent", "soon", "watch")
POINTS = {SOON: 2, URGENT: 4}  # that a learner's reasons add up to
CAVEAT = "The records cannot see illness, work on paper or trouble at home. Look before you judge."
A_HANDFUL = 5  # names; a longer list needs a place to start


@cached
def attention(view: CourseView) -> pd.DataFrame:
    """Everyone still enrolled, worst first, keeping their row numbers in `view.learners`.

    learner_id, name, rank, risk (a percentile in the class, from 0 to 1), flagged (has a reason,
    and no follow-up holds), reasons, trend (whether they were on an earlier upload's list),
    last_seen, follow_up and until (the decision that holds), waiting (flagged, continuing for a
    week, never followed up), severity (one of SEVERITIES) and change (new, worse, same, better
    or recovered).
    """
    figures, scores, before = snapshot(view), risk_scores(view), earlier(view)
    # The sort is stable, so points only break ties.
    order = scores[figures["points"].sort_values(ascending=False, kind="stable").index]
    order = order.sort_values(ascending=False, kind="stable").index
    table, points = view.enrolled.loc[order, [col.LEARNER, "name"]], figures["points"][order]
    past = snapshot(view, before) if before else figures[:0]
    then = past["points"].reindex(order, fill_value=0)
    decided = followups.standing(view, figures["keys"])
    holding = decided[decided["holds"]]
    on_list = points > 0
    flagged = on_list & ~order.isin(holding.index)
    continuing = (then > 0) & _was_shown(view)
    for_a_week = before is not None and data_end(view) - before.day >= A_WEEK
    sentences = {row: " ".join(map(str, theirs)) for row, theirs in reasons(view).items()}
    # Missing work that has only grown too old to be a reason is no improvement.
    lapsed = _owing(past).difference(_owing(figures))
    now = points + figures["missing"][order].where(order.isin(lapsed), 0)
    change = np.select(
        [~on_list & (now < then), ~on_list, then == 0, now > then, now < then],
        [RECOVERED, SAME, NEW, WORSE, BETTER],
        SAME,
    )
    return table.assign(
        rank=np.arange(len(table)) + 1,
        risk=scores.rank(pct=True),
        flagged=flagged,
        reasons=pd.Series(sentences, dtype="str").reindex(order, fill_value=""),
        trend=continuing.map({True: CONTINUING, False: NEW}).astype("str").where(on_list),
        last_seen=seen(view)["last"].reindex(order),
        follow_up=holding["action"].reindex(order),
        until=holding["until"].reindex(order),
        waiting=flagged & continuing & for_a_week & ~order.isin(decided.index),
        severity=severities(points[on_list]).reindex(order),
        change=pd.Series(change, order, dtype="str").where(on_list | (then > 0)),
    )


def the_list(view: CourseView) -> pd.DataFrame:
    """The flagged rows of `attention` as a teacher reads them: by severity, and then by rank."""
    flagged = attention(view).query("flagged")
    return flagged.iloc[flagged["severity"].map(SEVERITIES.index).argsort(kind="stable")]


def severities(points: pd.Series) -> pd.Series:
    """By each learner's own reasons, so that the same reasons always get the same word."""
    found = pd.Series(WATCH, points.index, dtype="str")
    return found.case_when([(points >= POINTS[name], name) for name in (URGENT, SOON)])


def headline(view: CourseView) -> str:
    """The week in a sentence: what befell the whole class, or else how many need the teacher."""
    return collapse(view) or class_drop(view) or count_sentence(view)


def count_sentence(view: CourseView) -> str:
    flagged, last_day = the_list(view), data_end(view) - DAY
    is_past = view.period.over or view.now - data_end(view) >= A_WEEK
    when = f"as of {view.day(last_day)}" if is_past else "this week"
    if not has_records(view):
        return "There is nothing to go by yet."
    if flagged.empty and reasons(view):
        return "You have followed up everyone on the list."
    if flagged.empty:
        return f"Nobody {'stood' if view.period.over else 'stands'} out {when}."
    if view.period.over:
        return f"{wording.counted(len(flagged), 'learner')} needed attention {when}."
    return who_needs_you(len(flagged), int((flagged["severity"] == URGENT).sum()), when)


def who_needs_you(flagged: int, urgent: int, where: str) -> str:
    """The urgent lead: a long list is mostly of those who have missed a piece or two."""
    if not 0 < urgent < flagged:
        return f"{wording.counted(flagged, 'learner')} may need you {where}."
    first = wording.counted(urgent, "learner needs", "learners need")
    return f"{first} you most {where}. Another {flagged - urgent:,} may need you too."


@cached
def where_to_start(view: CourseView) -> str:
    """For a long list: its first names, and the work that most of it owes. Else nothing."""
    flagged, book = the_list(view), ledger(view)
    if len(flagged) <= A_HANDFUL or view.period.over:
        return ""
    said = f"Start with {wording.listed(flagged['name'][:3])}."
    owing = book.missing[flagged.index].sum(axis=0)
    if owing.max(initial=0) >= len(flagged) / 3:
        title = book.items["title"].iloc[owing.argmax()]
        said += f" One message can reach the {owing.max():,} on the list who owe “{title}”."
    return said


def has_records(view: CourseView) -> bool:
    return bool(view.records.through)


def cautions(view: CourseView) -> list[str]:
    """What to know before acting on the list: that it describes the past, or may be a holiday."""
    said, through, ends = [], view.data_through, view.settings.teaching_end
    if len(stopped_together(view)) or fewer_active(view):
        said.append("If that was a holiday or the end of teaching, say so under Data › Settings.")
    if register.only_those_who_came(view):
        said.append(register.NO_CLASS_LIST)
    if not view.records.has_log and view.period.assumed and has_records(view):
        said.append(
            "The records stop here, so we count the class as over. If it is still running, add "
            "newer ones, or set its Last day in Data › Settings."
        )
    if through is None or view.now - log_reach(view) < A_WEEK:
        return said
    if view.period.over and view.left_out.late_events:  # `left_out` says that it ended
        return said
    if view.period.over and ends and view.period.end - log_reach(view) < A_WEEK:
        return [*said, "The course is over."]
    if assumed := outlook.assumed_end(view):
        return [*said, assumed]
    newer = "Add a newer log to see them." if ends else "If the course is running, add a newer log."
    return [*said, f"The log ends on {view.day(through)}. The days since do not count. {newer}"]


def week_before(view: CourseView) -> pd.Timestamp | None:
    """The morning to go back to, if the records reach that far."""
    day = data_end(view) - A_WEEK
    return day if day > view.period.start else None


def _owing(figures: pd.DataFrame) -> pd.Index:
    """The rows of a `snapshot` that have missing work as a reason."""
    return figures.index[figures["keys"].astype("str").str.contains(f'"{MISSING} ', regex=False)]


def _was_shown(view: CourseView) -> bool:
    """Whether the teacher can have seen the earlier list, as they cannot one that is replayed."""
    before = earlier(view)
    return before is not None and (before.uploaded is not None or not view.replay)
