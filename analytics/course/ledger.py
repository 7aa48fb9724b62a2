"""The ledger: where each learner stands on each item. Every list, curve, plan and PDF reads it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analytics.course import columns as col
from analytics.course.activity import NEVER, codes, first_opens, learner_rows
from analytics.course.cache import Shared, cached
from analytics.course.calendar import gaps, log_reach, still_coming
from analytics.course.group_work import copies, one_each, set_for_others
from analytics.course.items import MATERIAL, TASK, items
from analytics.course.period import DAY, WEEK
from analytics.course.view import CourseView
from analytics.course.vocabulary import UNFINISHED

STATES = ("not opened", "opened", "started", "uploaded", "handed in", "excused", "marked")
NOT_OPENED, OPENED, STARTED, UPLOADED, HANDED_IN, EXCUSED, MARKED = range(len(STATES))
# Completion counts as tracked for material if this share of those who opened it completed it.
# One learner's tick must not take it away from everyone else.
TRACKED_SHARE = 0.25
# Work that few have done is optional, or its marks are still being entered. So it is owed once
# this share of the class has: at the least, on an undated sheet, and when the marks stop short.
AT_LEAST, ON_A_SHEET, ANYWAY = 1 / 3, 1 / 2, 3 / 4


@dataclass(frozen=True, eq=False)
class Ledger(Shared):
    """Each array has a row for each of `view.learners` and a column for each of `items`."""

    # `course.items`, with `tracked` (material that must be completed, not only opened), `watched`
    # (a task of a kind whose hand-ins the records show), `unseen` (a task of a kind that half the
    # class has been into with no hand-in shown, or material where the records show nothing but
    # hand-ins), `came` (how many of those enrolled have done it, or for a task that is not watched
    # started it) and `owed_from` (blank while nobody owes it).
    items: pd.DataFrame
    state: np.ndarray  # a place in STATES
    time: np.ndarray  # of that state, or NaT where the records give none
    done_at: np.ndarray  # NaT until it is done
    late: np.ndarray
    missing: np.ndarray
    others: np.ndarray  # it is another group's
    extended: np.ndarray  # they have a due date of their own, which is still to come, or none

    @property
    def done(self) -> np.ndarray:
        return ~np.isnat(self.done_at)


@cached
def ledger(view: CourseView) -> Ledger:
    table = items(view)
    is_task = (table["role"] == TASK).to_numpy()
    opened = _times(view, first_opens(view), table)
    completed = _times(view, _events(view, "complete"), table)
    tracked = _tracked(view, table, opened, completed) & ~is_task
    state, time = np.where(np.isnat(opened), NOT_OPENED, OPENED).astype("int8"), opened
    done_at = np.where(tracked, completed, opened)
    late, missing, others, extended = np.zeros((4, *state.shape), dtype=bool)
    others[:, : len(view.resources)] = set_for_others(view)

    tasks = table[is_task]
    work = _Work(view, tasks, opened[:, is_task], completed[:, is_task])
    owed_from = work.owed_from()
    others[:, is_task] = work.others(others[:, is_task])
    state[:, is_task], time[:, is_task], done_at[:, is_task] = work.state, work.time, work.done_at
    late[:, is_task] = (work.state >= UPLOADED) & (work.time >= work.own_deadline)
    extended[:, is_task] = work.extended
    missing[:, is_task] = work.owes(owed_from) & np.isnat(work.came_at) & ~others[:, is_task]
    missing &= ~extended
    # The records cannot tell which pieces were in what someone sent to a box for late work.
    boxed = table["late_box"][table["late_box"] >= 0]
    missing[:, boxed.index] &= np.isnat(done_at[:, boxed])
    # A backup without its log shows hand-ins, and nothing of who read what.
    only_work = len(view.events) > 0 and not view.uploads.empty
    only_work = only_work and not table["opened_by"][table["role"] == MATERIAL].any()
    only_work = only_work and _events(view, "view").empty
    table = table.assign(
        tracked=tracked,
        watched=work.watched.reindex(table.index, fill_value=False),
        unseen=work.unseen.reindex(table.index, fill_value=bool(only_work)),
        came=work.came.reindex(table.index, fill_value=0),
        owed_from=owed_from,
    )
    return Ledger(table, state, time, done_at, late, missing, others, extended)


def meant_for_others(view: CourseView) -> np.ndarray:
    """`view.learners` × `view.resources`: whether it is another group's work."""
    by_group = set_for_others(view)  # where there is none, the ledger is not needed
    return ledger(view).others[:, : len(view.resources)] if by_group.any() else by_group


@cached
def work(view: CourseView, learner_id: str | None = None) -> pd.DataFrame:
    """A row for each learner, or one, and each task, in the order that the tasks fell due.

    learner_id, name, resource_id, title, unit, state, time, due, late, missing, and the latest
    mark as score, max_score and percent, with its assessment_id.
    """
    book, learners = ledger(view), view.learners
    rows = learners.index if learner_id is None else [view.learner(learner_id).name]
    tasks = book.items[book.items["role"] == TASK]
    tasks = tasks.assign(when=tasks["due"].fillna(tasks["owed_from"]))
    columns = tasks.sort_values(["when", "order"]).index
    cells = np.repeat(rows, len(columns)), np.tile(columns, len(rows))
    about = book.items.loc[cells[1]].reset_index(drop=True)
    table = learners.loc[cells[0], [col.LEARNER, "name"]].reset_index(drop=True)
    table = table.join(about[[col.RESOURCE, "title", "unit"]]).assign(
        state=pd.array(STATES, dtype="str")[book.state[cells]],
        time=book.time[cells],
        due=own_dates(view, book.items)[1][cells],
        late=book.late[cells],
        missing=book.missing[cells],
        assessment_id=about[col.ASSESSMENT],
    )
    marks = view.scores[[col.LEARNER, col.ASSESSMENT, "score", "max_score", "percent"]]
    shown = ~about["deleted"] | (book.state[cells] >= UPLOADED)
    return table[shown].merge(marks, "left", [col.LEARNER, col.ASSESSMENT])


class _Work:
    """The ledger's cells for its tasks, from the log and the marks together."""

    def __init__(
        self, view: CourseView, tasks: pd.DataFrame, opened: np.ndarray, completed: np.ndarray
    ) -> None:
        self.view, self.tasks = view, tasks
        due = tasks["due"]
        self.deadline = pd.Series(_deadline(due.to_numpy()), tasks.index)
        is_own, dates = own_dates(view, tasks)
        self.own_deadline = _deadline(dates)
        self.extended = is_own & ~(self.own_deadline <= _reach(view).to_datetime64())
        removed = _times(view, _events(view, "retract"), tasks, latest=True)
        uploaded, handed_in = (
            _times(view, _not_taken_back(view, action), tasks, since=removed)
            for action in ("upload", "submit")
        )
        started = np.fmax(_times(view, _events(view, "attempt"), tasks), removed)
        under_way = view.question_marks[view.question_marks["attempt"] == UNFINISHED]
        started = np.fmax(started, self._marks(under_way)) if len(under_way) else started
        # Moodle can tick a task as complete once it is viewed, so a tick is a hand-in only where
        # the log has nothing better.
        better = self._in_any_of_its_kind(uploaded, handed_in, removed)
        handed_in = np.where(better, handed_in, completed)
        self.in_log = self._in_any_of_its_kind(uploaded, handed_in, removed)

        rows = view.submissions
        marked, excused = rows["score"].notna(), rows["excused"]
        in_marks, own_date = self._marks(rows), self._marks(rows[rows["dated"] & ~excused])
        self.undated = ~np.isnat(self._marks(rows[~rows["dated"]])).all(axis=0)
        self.has_marks = ~np.isnat(in_marks).all(axis=0)
        in_at = np.where(np.isnat(handed_in), uploaded, handed_in)
        in_at = np.where(np.isnat(in_at), own_date, in_at)
        furthest_first = {
            MARKED: (self._marks(rows[marked]), in_at),
            EXCUSED: (self._marks(rows[excused]), NEVER),
            HANDED_IN: (np.fmin(handed_in, in_marks), in_at),
            UPLOADED: (uploaded, uploaded),
            STARTED: (started, started),
            OPENED: (opened, opened),
        }
        reached = [~np.isnat(sign) for sign, _ in furthest_first.values()]
        self.state = np.select(reached, list(furthest_first), NOT_OPENED)
        self.time = np.select(reached, [when for _, when in furthest_first.values()], NEVER)
        self.done_at = np.fmin(np.fmin(uploaded, handed_in), in_marks)

        watched = self._in_any_of_its_kind(self.done_at, removed) | _written_here(view, tasks)
        self.watched = pd.Series(watched, tasks.index)
        self.unseen = pd.Series(False, tasks.index)
        for same in tasks.groupby(tasks["kind"].fillna("")).indices.values():
            been_in = (~np.isnat(opened[:, same])).any(axis=1).sum()
            self.unseen.iloc[same] = ~watched[same] & (been_in >= len(view.learners) / 2)
        # Where a log shows attempts and nothing after them, only whoever made none is missing.
        self.came_at = np.where(self._in_any_of_its_kind(self.done_at), self.done_at, started)
        enrolled = self.came_at[view.enrolled.index]
        self.came = pd.Series((~np.isnat(enrolled)).sum(axis=0), tasks.index)
        self.by_half = pd.Series(NEVER, tasks.index)
        undated = (due.isna() & (self.came > 0)).to_numpy()
        if undated.any():
            self.by_half[undated] = _by_half(view, enrolled[:, undated])

    def owed_from(self) -> pd.Series:
        """For each task, its due date, else when half had done it. Blank if it is not owed."""
        view, tasks, due = self.view, self.tasks, self.tasks["due"]
        share = self.came / max(len(view.enrolled), 1)
        marks_reach = view.submissions["time"].max() if len(view.submissions) else pd.NaT
        deadline = self.deadline.fillna(self.by_half + WEEK * DAY)
        by_marks_alone = self.has_marks & ~self.in_log
        stop_short = by_marks_alone & ~(due.fillna(self.by_half + WEEK * DAY) <= marks_reach)
        enough = np.where(stop_short, ANYWAY, AT_LEAST)
        # A dated task that the log watches is owed however few did it, unless it is optional.
        optional = ~tasks["required"] & view.resources["required"].any()
        is_set = self.in_log & due.notna() & ~optional & (share > 0)
        past_due = (deadline <= _reach(view)) & (is_set | (share >= enough))
        on_sheet = (
            self.undated & (share >= ON_A_SHEET) & ~(deadline > view.now).where(due.notna(), False)
        )
        can_tell = self.has_marks | ~self._near_a_gap()
        owed = (past_due | on_sheet) & can_tell & ~tasks["deleted"]
        return due.dt.normalize().fillna(self.by_half).where(owed)

    def owes(self, owed_from: pd.Series) -> np.ndarray:
        """learner × task: it is owed, and fell due between their joining and their leaving."""
        learners, when = self.view.learners, owed_from.to_numpy()
        joined, left = (learners[name].to_numpy()[:, None] for name in ("joined", "withdrawn"))
        return ~np.isnat(when) & ~(joined >= when) & ~(left <= when)

    def others(self, by_group: np.ndarray) -> np.ndarray:
        """learner × task: it is another group's. Once they did one copy, the rest are."""
        others = by_group.copy()
        took = self.state >= np.where(self.watched, UPLOADED, OPENED)
        for same in copies(self.tasks["title"]):
            if one_each(theirs := took[:, same]):
                settled = theirs.any(axis=1, keepdims=True)
                others[:, same] = np.where(settled, ~theirs, others[:, same])
        return others

    def _in_any_of_its_kind(self, *times: np.ndarray) -> np.ndarray:
        """For each task, whether anyone has one of these times for any task of the same kind."""
        found = np.logical_or.reduce([~np.isnat(one).all(axis=0) for one in times])
        is_resource = self.tasks.index < len(self.view.resources)
        kinds = self.tasks["kind"].fillna("").where(is_resource, "mark column")
        return kinds.isin(kinds[found]).to_numpy()

    def _marks(self, rows: pd.DataFrame) -> np.ndarray:
        """learner × task: the time of the earliest of these rows of marks."""
        ids = self.tasks[col.ASSESSMENT].reset_index(drop=True).dropna()
        column = np.append(ids.index, -1)[pd.Index(ids).get_indexer(rows[col.ASSESSMENT])]
        shape = len(self.view.learners), len(self.tasks)
        return _reduced(np.fmin, shape, learner_rows(self.view, rows), column, rows["time"])

    def _near_a_gap(self) -> np.ndarray:
        """For each task, whether the class was doing it around a gap between two uploaded logs."""
        first = np.fmin.reduce(self.came_at, axis=0, initial=NEVER)
        last = self.tasks["due"].fillna(self.by_half).fillna(self.view.as_of).to_numpy()
        near = np.zeros(len(self.tasks), dtype=bool)
        for gap in gaps(self.view).itertuples():
            near |= (first < gap.last + WEEK * DAY) & (last > gap.first - WEEK * DAY)
        return near


def _deadline(due: np.ndarray) -> np.ndarray:
    """The first moment that is late: after the due minute, or after the day of a bare date."""
    whole_day = due == due.astype("datetime64[D]")
    return due + np.where(whole_day, np.timedelta64(1, "D"), np.timedelta64(1, "m"))


def own_dates(view: CourseView, of: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """learner × these rows of `items`: whether they have their own due date, and their due date."""
    dates = np.broadcast_to(of["due"].to_numpy(NEVER.dtype), (len(view.learners), len(of)))
    is_own = np.zeros(dates.shape, dtype=bool)
    if len(view.extensions):
        dates, columns = dates.copy(), of[[col.RESOURCE]].assign(column=range(len(of)))
        given = view.extensions.merge(columns, on=col.RESOURCE)
        cells = learner_rows(view, given), given["column"].to_numpy()
        is_own[cells], dates[cells] = True, given["due"].to_numpy(NEVER.dtype)
    return is_own, dates


def _reach(view: CourseView) -> pd.Timestamp:
    """The moment up to which the log or the marks tell what was handed in."""
    return pd.Series([log_reach(view), view.submissions["time"].max()]).max()


def _by_half(view: CourseView, came_at: np.ndarray) -> np.ndarray:
    """For each task, when half of those still coming had done it, and AT_LEAST of the class."""
    times = np.sort(came_at, axis=0)
    enough = np.maximum(still_coming(view, times) / 2, AT_LEAST * len(times))
    count = np.arange(1, len(times) + 1)[:, None]
    return np.fmin.reduce(np.where(count >= enough, times, NEVER), axis=0)


def _tracked(
    view: CourseView, table: pd.DataFrame, opened: np.ndarray, completed: np.ndarray
) -> np.ndarray:
    if view.settings.complete_when != "auto":
        return np.full(len(table), view.settings.complete_when == "completed")
    completers, openers = (~np.isnat(completed)).sum(axis=0), (~np.isnat(opened)).sum(axis=0)
    return _written_here(view, table) | (completers > 1) & (completers >= TRACKED_SHARE * openers)


def _written_here(view: CourseView, table: pd.DataFrame) -> np.ndarray:
    """For each item, whether it was written in StudyPath, and so has a button for finishing."""
    written = view.entries["materials"][col.RESOURCE] if view.entries else []
    return table[col.RESOURCE].isin(written).to_numpy()


def _events(view: CourseView, action: str) -> pd.DataFrame:
    return view.events[view.events["action"] == action]


def _not_taken_back(view: CourseView, action: str) -> pd.DataFrame:
    """These events, less those that a removal followed within the same minute of the log."""
    events, removals = _events(view, action), _events(view, "retract")
    if removals.empty:
        return events
    same = [col.LEARNER, col.RESOURCE, "time"]
    last = removals.reset_index(names="removal").groupby(same, observed=True)["removal"].max()
    undone = events.join(last, on=same)["removal"] > events.index
    # Repeats are stored as one row, and a day's totals have no order.
    return events[~undone | (events["count"] > 1) | events["daily"]]


def _times(
    view: CourseView,
    events: pd.DataFrame,
    of: pd.DataFrame,
    *,
    latest: bool = False,
    since: np.ndarray | None = None,
) -> np.ndarray:
    """learner × these rows of `items`: the earliest event, not counting any before `since`."""
    learner, resource = codes(events)
    column = of.index.get_indexer(resource)
    if since is not None and since.size:
        column = np.where(events["time"].to_numpy() < since[learner, column], -1, column)
    shape = len(view.learners), len(of)
    return _reduced(np.fmax if latest else np.fmin, shape, learner, column, events["time"])


def _reduced(
    pick: np.ufunc, shape: tuple[int, int], row: np.ndarray, column: np.ndarray, times: pd.Series
) -> np.ndarray:
    cells, wanted = np.full(shape, NEVER), column >= 0
    pick.at(cells, (row[wanted], column[wanted]), times.to_numpy(NEVER.dtype)[wanted])
    return cells
