"""What a teacher did about a name on the list, and what happened next."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING

import msgspec
import numpy as np
import pandas as pd

from analytics import wording
from analytics.attention.reasons import BEHIND, NEVER_STARTED, QUIET, Reason, reasons
from analytics.course import WEEK, CourseView, cached, col
from analytics.course.activity import codes, learner_rows
from analytics.course.calendar import signs
from analytics.errors import AnalyticsError
from analytics.store.entries import FollowUp

if TYPE_CHECKING:
    from analytics.store.course import Course

CONTACTED, SNOOZED, NO_CONCERN, WRONG, REOPENED, NOTED = ACTIONS = (
    "contacted", "snoozed", "not a concern", "wrong", "put back", "note",
)  # fmt: skip
# How long a name stays off the list. One marked as wrong returns only for a new reason.
DAYS_OFF = {CONTACTED: WEEK, SNOOZED: 2 * WEEK, NO_CONCERN: 4 * WEEK}
LONGEST_NOTE = 2000
RESUMED, NOT_SEEN, WAITING, WITHDREW = "Came back", "Not seen since", "Not known yet", "Withdrew"


def follow_up(
    course: "Course",
    learner_id: str | Sequence[str],
    action: str,
    now: datetime,
    *,
    until: date | None = None,
    note: str = "",
) -> None:
    """Record one of ACTIONS, for one learner or many. It answers only the reasons they have now."""
    view, note = course.view(), note.strip()
    if action not in ACTIONS:
        raise AnalyticsError(f"“{action}” is no follow-up.", f"Use one of: {', '.join(ACTIONS)}.")
    if action == NOTED and not note:
        raise AnalyticsError("The note is empty.", "Write something, then save it.")
    if len(note) > LONGEST_NOTE:
        raise AnalyticsError(f"A note can have up to {LONGEST_NOTE:,} characters.", "Shorten it.")
    if until and until <= now.date():
        raise AnalyticsError("The name would be back at once.", "Choose a day after today.")
    if until is None and action in DAYS_OFF:
        until = now.date() + timedelta(days=DAYS_OFF[action])
    found, entries = reasons(view), []
    rows = dict(zip(view.learners[col.LEARNER], view.learners.index, strict=True))
    for one in [learner_id] if isinstance(learner_id, str) else learner_id:
        theirs = found.get(rows[one] if one in rows else view.learner(one).name, ())
        keys = keys_of(theirs)
        if any(reason.kind in (NEVER_STARTED, QUIET) for reason in theirs):
            keys.append(BEHIND)  # falling behind while away is no news
        answered = msgspec.json.encode(keys).decode()
        entries.append(FollowUp(one, now, action, until, answered, note or None))
    course.save(*entries)


def keys_of(theirs: Sequence[Reason]) -> list[str]:
    return [key for reason in theirs for key in reason.keys]


def standing(view: CourseView, keys: pd.Series, moment: datetime | None = None) -> pd.DataFrame:
    """action, time, until, holds, by row of `view.learners`: each learner's last decision.

    It holds until its day comes or the learner has a reason that it did not answer. `keys` has
    their reasons' keys as JSON: those of now, or of an earlier `moment`.
    """
    rows = view.entries["followups"]
    rows = rows[rows["time"] < moment] if moment else rows
    last = rows[rows["action"] != NOTED].drop_duplicates(col.LEARNER, keep="last")
    last = last.set_axis(learner_rows(view, last))
    last = last[last["action"] != REOPENED]
    answered = [
        set(msgspec.json.decode(keys.get(row, "[]"))) <= set(msgspec.json.decode(then))
        for row, then in last["reasons"].items()
    ]
    holds = pd.Series(answered, last.index, dtype=bool) & ~(last["until"] <= (moment or view.now))
    return last[["action", "time", "until"]].assign(holds=holds)


def history(view: CourseView, learner_id: str) -> pd.DataFrame:
    """time, action, until, note: newest first."""
    rows = view.entries["followups"]
    return rows.loc[rows[col.LEARNER] == learner_id, ["time", "action", "until", "note"]][::-1]


@cached
def after_contact(view: CourseView) -> pd.DataFrame:
    """Everyone contacted, latest first, by row of `view.learners`.

    learner_id, name, contacted (the last time), resumed (when they were next seen), result, and
    times: how many contacts were about a reason that still stands.
    """
    rows, found = contacts(view), reasons(view)
    stands = [
        not set(keys_of(found.get(row, ()))).isdisjoint(msgspec.json.decode(keys))
        for row, keys in rows["reasons"].items()
    ]
    times = pd.Series(stands, rows.index, dtype="int64").groupby(level=0).sum()
    contacted = rows["time"][~rows.index.duplicated(keep="last")]
    contacted = contacted.sort_values(ascending=False, kind="stable")
    seen = _times_seen(view)
    reach = seen.max()
    # Newer records that stop short of the contact still show who has come back meanwhile.
    imports = view.imports
    uploads = imports["time"].searchsorted(contacted, "right")
    known = imports["reach"].cummax().ffill().reindex(uploads - 1).set_axis(contacted.index)
    since = contacted.mask((contacted > reach) & (known < imports["reach"].max()), known)
    later = seen[seen.to_numpy() > since.reindex(seen.index).to_numpy()]
    table = view.learners.loc[contacted.index].assign(
        contacted=contacted,
        resumed=later.groupby(level=0).min().reindex(contacted.index),
        times=times.reindex(contacted.index),
    )
    table["result"] = pd.Series(WAITING, table.index, dtype="str").case_when(
        [
            (table["withdrawn"].notna(), WITHDREW),
            (table["resumed"].notna(), RESUMED),
            # Silence means something only once the records have gone past that day.
            (since.dt.normalize() < reach.floor("D"), NOT_SEEN),
        ]
    )
    return table[[col.LEARNER, "name", "contacted", "resumed", "result", "times"]]


def contact_sentence(contacted: pd.DataFrame) -> str:
    """Sums up `after_contact`."""
    results = contacted["result"]
    if (results == WAITING).all():
        return "The records do not show yet who came back"
    known = wording.counted(int((results != WAITING).sum()), "learner")
    return f"{(results == RESUMED).sum():,} of {known} came back"


def memory(view: CourseView) -> pd.Series:
    """By row of `view.learners`, such as: You wrote 13 days ago; not seen since."""
    said, undated = {}, _has_no_dates(view)
    for one in after_contact(view).itertuples():
        days = (view.today - one.contacted.date()).days
        when = f"{days:,} days ago" if days > 1 else "yesterday" if days == 1 else "today"
        often = "twice" if one.times == 2 else f"{one.times} times"
        words = f"You wrote {often}, last {when}" if one.times > 1 else f"You wrote {when}"
        if one.result == RESUMED:
            words += "; a new mark since" if undated else f"; seen again on {view.day(one.resumed)}"
        elif one.result == NOT_SEEN:
            words += "; no new mark since" if undated else "; not seen since"
        said[one.Index] = words
    return pd.Series(said, dtype="str")


def contacts(view: CourseView) -> pd.DataFrame:
    """Contacts, at most one a day, by row of `view.learners`. Putting a name back undoes one."""
    rows = view.entries["followups"]
    rows = rows.assign(day=rows["time"].dt.normalize())[rows["action"] != NOTED]
    following = rows.groupby(col.LEARNER)[["action", "day"]].shift(-1)
    rows = rows[(rows["action"] != following["action"]) | (rows["day"] != following["day"])]
    undone = rows.groupby(col.LEARNER)["action"].shift(-1) == REOPENED
    rows = rows[(rows["action"] == CONTACTED) & ~undone]
    return rows.set_axis(learner_rows(view, rows))


def _has_no_dates(view: CourseView) -> bool:
    return view.events.empty and signs(view).empty


def _times_seen(view: CourseView) -> pd.Series:
    """The times of events and of other signs, by row of `view.learners`."""
    others = signs(view)
    if _has_no_dates(view):  # then a mark counts from its upload
        others = view.submissions[view.submissions["score"] > 0]
    events = view.events[view.events["count"] > 0]  # the rest were someone else's doing
    times = pd.concat([events["time"], others["time"]])
    return times.set_axis(np.append(codes(events)[0], learner_rows(view, others)))
