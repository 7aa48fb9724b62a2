"""Counts of the register, by learner and by lesson, and what they say to do."""

import pandas as pd

from analytics.course import WEEK, CourseView, cached, col
from analytics.course.activity import learner_rows
from analytics.course.vocabulary import ABSENT, EXCUSED, LATE, PRESENT, STATUSES
from analytics.errors import NotEnoughData
from analytics.wording import counted, listed, short_days

SIGNS = {PRESENT: "✓", LATE: "L", ABSENT: "✕", EXCUSED: "E"}
LATEST = 10  # lessons that a table shows for each learner
MOST_NAMED = 3
NO_CLASS_LIST = "A meeting's report lists only those who came. Add a class list to see who did not."


def require_register(view: CourseView) -> CourseView:
    if view.attendance.empty:
        raise NotEnoughData(
            "No register has been taken yet.",
            view.remedy("Add a register, or a Teams or Zoom report."),
        )
    return view


def only_those_who_came(view: CourseView) -> bool:
    """Meetings' reports with no class list show nobody absent, and so give no rate."""
    status = view.attendance["status"]
    return bool(len(status) and not view.learners["listed"].any() and (status == PRESENT).all())


@cached
def lessons(view: CourseView) -> pd.DataFrame:
    """`view.attendance` with `learner` (a row number), `came`, `absent`, `counts` (it was not
    excused), and from 0 for the latest: `back` among their own lessons, and the `week`.

    Someone whose classmates have had LATEST lessons since their last mark has probably left. None
    of their lessons is recent, so `back` is blank.
    """
    rows = view.attendance
    back = rows.groupby(col.LEARNER).cumcount(ascending=False)
    since = back.groupby(rows["session"]).transform("median")
    days, status = rows["time"].dt.normalize(), rows["status"]
    return rows.assign(
        learner=learner_rows(view, rows),
        came=status.isin([PRESENT, LATE]),
        absent=status == ABSENT,
        counts=(status != EXCUSED) & (not only_those_who_came(view)),
        back=back.where(since.groupby(rows[col.LEARNER]).transform("last") < LATEST),
        week=(days - days.max()).abs().dt.days // WEEK,
    )


@cached
def rates(view: CourseView) -> pd.DataFrame:
    """A row for each of `view.learners`: learner_id, name, sessions, a count for each status, rate
    (of the lessons not excused, the share that they came to, late or not) and withdrawn (a day)."""
    counts = _counts(view.attendance, col.LEARNER, view.learners[col.LEARNER])
    table = view.learners[[col.LEARNER, "name"]].join(counts.set_axis(view.learners.index))
    if only_those_who_came(view):
        table["rate"] = float("nan")
    return table.rename(columns={"marked": "sessions"}).join(view.learners["withdrawn"])


@cached
def by_lesson(view: CourseView) -> pd.DataFrame:
    """Oldest first: session, lesson (its name, fit to show), time (blank if it has no date),
    learners, a count for each status, and rate."""
    lessons = view.attendance.drop_duplicates("session").reset_index(drop=True)
    time, session = lessons["time"].where(lessons["dated"]), lessons["session"]
    day = pd.Series(short_days(time.dropna(), view.today), time.dropna().index, "str")
    day = day.reindex(time.index)
    # A dated session's name begins with its date. The rest matters on a day that has several.
    rest = session.str[len("2025-03-03") :].where(day.duplicated(keep=False), "")
    named = pd.DataFrame({"session": session, "lesson": (day + rest).fillna(session)})
    counts = _counts(view.attendance, "session", session).set_axis(lessons.index)
    return named.assign(time=time).join(counts.rename(columns={"marked": "learners"}))


def _counts(register: pd.DataFrame, by: str, each: pd.Series) -> pd.DataFrame:
    counts = register.groupby([by, "status"]).size().unstack(fill_value=0)
    counts = counts.reindex(index=each, columns=list(STATUSES), fill_value=0).astype("int64")
    came = counts[PRESENT] + counts[LATE]
    counts.insert(0, "marked", counts.sum(axis=1))
    return counts.assign(rate=came / (came + counts[ABSENT])).rename_axis(columns=None)


@cached
def standing(view: CourseView) -> pd.DataFrame:
    """`rates` for those still enrolled, lowest first, with `in_a_row` (how many of their last
    lessons they have missed) and `latest` (SIGNS, oldest first)."""
    register = view.attendance
    whose, ids = register[col.LEARNER], view.learners[col.LEARNER]
    away = (register["status"] == ABSENT)[::-1].groupby(whose).cummin().groupby(whose).sum()
    last = register.groupby(col.LEARNER).tail(LATEST)
    latest = (last["status"].map(SIGNS) + " ").groupby(last[col.LEARNER]).sum().str.strip()
    table = rates(view).assign(
        in_a_row=ids.map(away).fillna(0).astype("int64"), latest=ids.map(latest)
    )
    return table.loc[view.enrolled.index].sort_values(
        ["rate", "in_a_row", "name"], ascending=[True, False, True]
    )


@cached
def headline(view: CourseView) -> str:
    """Whom to ask after: those who have now missed two lessons running, or else the latest one."""
    table = standing(require_register(view))
    register = lessons(view)
    lately = register[col.LEARNER][register["back"] == 0]
    away = table[(table["in_a_row"] > 1) & table[col.LEARNER].isin(lately)]
    away = away.sort_values("in_a_row", ascending=False, kind="stable")
    if len(away):
        run, more = away["in_a_row"].min(), " or more" * (away["in_a_row"].nunique() > 1)
        return f"{listed(away['name'], MOST_NAMED)} missed their last {run}{more} lessons."
    last = by_lesson(view).iloc[-1]
    absent = register[(register["session"] == last["session"]) & (register["status"] == ABSENT)]
    names = table["name"][table[col.LEARNER].isin(absent[col.LEARNER])]
    lesson = f"the latest lesson ({last['lesson']})"
    if only_those_who_came(view):
        return f"{counted(last['learners'], 'person', 'people')} joined {lesson}."
    if len(names):
        return f"{listed(names, MOST_NAMED)} missed {lesson}."
    return f"Nobody{' who is still enrolled' * bool(len(absent))} is marked absent from {lesson}."


def overall(view: CourseView) -> str:
    """The class's rate, or why there is none."""
    lessons = by_lesson(view)
    came, absent = int(lessons[[PRESENT, LATE]].to_numpy().sum()), int(lessons[ABSENT].sum())
    over = counted(len(lessons), "lesson")
    if only_those_who_came(view):
        return NO_CLASS_LIST
    if not came + absent:
        return f"Every mark in {over} is an excused absence."
    rate = _percent(rates(view)["rate"].mean())  # as Courses and Compare take it
    return f"Learners' attendance averages {rate} over {over}, with {counted(absent, 'absence')}."


def unlisted(view: CourseView) -> str | None:
    """People join meetings under other names, and are then absent under their own."""
    learners = view.enrolled
    strangers = learners[~learners["listed"] & (rates(view)["sessions"][learners.index] > 0)]
    if strangers.empty or not learners["listed"].any():
        return None
    return (
        f"{listed(strangers['name'], MOST_NAMED)} joined a meeting, but could not be found on "
        "the class list. Whoever joined under another name shows as absent until you match them on "
        "Data › Class list."
    )


def record(view: CourseView, learner_id: str) -> pd.DataFrame:
    """One learner's lessons, oldest first: session, lesson, time, dated, status."""
    view.learner(learner_id)
    theirs = view.attendance[view.attendance[col.LEARNER] == learner_id]
    theirs = theirs.merge(by_lesson(view)[["session", "lesson"]], "left", "session")
    return theirs[["session", "lesson", "time", "dated", "status"]]


def learner_sentence(view: CourseView, learner_id: str) -> str | None:
    """Such as “Came to 8 of 10 lessons (80%), 2 of them late.”"""
    row = rates(view).loc[view.learner(learner_id).name]
    came, expected = row[PRESENT] + row[LATE], row["sessions"] - row[EXCUSED]
    if not expected:
        return f"Excused from {counted(row[EXCUSED], 'lesson')}." if row[EXCUSED] else None
    if only_those_who_came(view):
        return f"Joined {counted(came, 'lesson')}."
    late = f", {row[LATE]:,} of them late" if row[LATE] else ""
    excused = f" Excused from {row[EXCUSED]:,} more." if row[EXCUSED] else ""
    share = _percent(row["rate"])
    return f"Came to {came:,} of {counted(expected, 'lesson')} ({share}){late}.{excused}"


def _percent(share: float) -> str:
    """Only a full record is 100%."""
    return f"{share if share == 1 else min(share, 0.99):.0%}"
