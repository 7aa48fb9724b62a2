"""The core of a course: the items that have to be done to finish it, and who is on pace."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from analytics import wording
from analytics.course import CourseView, Shared, cached
from analytics.course.activity import nth_earliest
from analytics.course.calendar import data_end, seen
from analytics.course.items import PLACE, TASK
from analytics.course.ledger import ledger

Basis = Literal["required", "outline", "class"]
ALWAYS = np.datetime64("1900-01-01", "us")


@dataclass(frozen=True, eq=False)
class Core(Shared):
    basis: Basis
    # The core's rows of the ledger's items in course order, keeping their row numbers. Each has
    # `planned` (its due date, else its unit's), `expected` (planned, else when half the class had
    # done it) and `since` (when it became part of the core).
    resources: pd.DataFrame
    done: np.ndarray  # learner × core resource: when, or NaT
    finish_share: float
    is_whole: bool  # an outline says what is to come
    can_finish: bool  # that is so, or the course is over
    unseen_tasks: int  # left out, since the records do not show who handed them in

    @property
    def needed(self) -> int:
        return self.needed_of(len(self.resources))

    def needed_of(self, resources: int) -> int:
        return math.ceil(self.finish_share * resources - 1e-9)

    @property
    def verb(self) -> str:
        tracked, tasks = self.resources["tracked"], self.resources["role"] == TASK
        return "completed" if tracked.all() else "done" if (tracked | tasks).any() else "opened"

    @property
    def keeping_up(self) -> str:
        """The column of `pace` to report. With no outline there is no pace to be on."""
        return "on_pace" if self.is_whole else "up_to_date"

    @property
    def definition(self) -> str:
        """What finishing means here, to be shown wherever it is counted."""
        items = wording.counted(len(self.resources), "item")
        which = {
            "required": "required",
            "outline": "in the outline",
            "class": f"that half the class has {self.verb}",
        }[self.basis]
        enough = f"having {self.verb} at least {self.needed:,} of the {items} {which}"
        sentences = [f"Finishing means {enough}."]
        if not self.can_finish:
            sentences = [
                f"Up to date means having no work missing, and having {self.verb} "
                f"{self.finish_share:.0%} of what half the class has, or of what is due. Nobody "
                "can finish until an outline says what is to come, or the course is over."
            ]
        if self.verb == "done":
            sentences.append(
                "Work is done once it is uploaded, handed in or marked; material once it is "
                "opened, or completed where the log records that."
            )
        if self.unseen_tasks:
            tasks = wording.counted(self.unseen_tasks, "item")
            sentences.append(f"Left out: {tasks} that the records cannot show to be done.")
        return " ".join(sentences)


@dataclass(frozen=True, eq=False)
class Pace:
    """Each array has a row for each of `view.learners` and a column for each moment asked about."""

    done: np.ndarray  # how many core resources
    expected: np.ndarray
    on_pace: np.ndarray  # never true of the withdrawn, unless they finished
    finished: np.ndarray


@cached
def course_core(view: CourseView) -> Core:
    """What is marked as required; else a catalogue's lessons; else what half the class has done."""
    book, half = ledger(view), math.ceil(len(view.learners) / 2)
    table = book.items.iloc[: len(view.resources)].sort_values("order")
    table = table[(table["role"] != PLACE) & ~table["deleted"]]
    catalogue = view.resources.loc[table.index[table["listed"]]]
    basis: Basis = "class"
    counts_as_done = (table["role"] == TASK) & ~table["unseen"]
    reach = table["opened_by"].mask(counts_as_done, book.done.sum(axis=0)[table.index])
    popular = reach >= max(half, 1)
    if table["required"].any():
        added_since = popular & ~table["placed"] & bool(view.settings.more_to_come)
        basis, table = "required", table[table["required"] | added_since]
    # A platform's list of all that it holds is no outline; one that a teacher put in order is.
    elif catalogue[["lesson", "position"]].notna().any(axis=1).mean() > 0.5:
        basis, table = "outline", table[table["listed"]]
    else:
        table = table[popular]
    unseen_tasks, table = int(table["unseen"].sum()), table[~table["unseen"]]

    # A mark that is newer than the log counts on the log's last day.
    done = np.minimum(book.done_at[:, table.index], (data_end(view) - pd.Timedelta(seconds=1)).asm8)
    by_half = pd.Series(nth_earliest(done.T, half), table.index)
    planned = table["due"].fillna(table.groupby("unit")["due"].transform("max"))
    since = np.full(len(table), ALWAYS)
    if basis == "class":
        opened = nth_earliest(book.time[:, table.index].T, half)
        since = np.where(table["role"] == TASK, by_half, opened)
    table = table.assign(planned=planned, expected=planned.fillna(by_half), since=since)
    is_whole = not (basis == "class" or view.settings.more_to_come)
    can_finish = is_whole or view.period.over
    return Core(basis, table, done, view.settings.finish_share, is_whole, can_finish, unseen_tasks)


def pace_at(view: CourseView, moments: pd.DatetimeIndex) -> Pace:
    """Where everyone stood at each of these rising moments, against the core as it then was.

    Someone who joined late is expected to be where the class was after as many days.
    """
    core, at = course_core(view), moments.to_numpy(ALWAYS.dtype)
    since = core.resources["since"].to_numpy()
    done = _count_before(np.maximum(core.done, since), at)
    lateness = (view.learners["joined"] - view.period.start).clip(lower=pd.Timedelta(0))
    reach = at - lateness.fillna(pd.Timedelta(0)).to_numpy()[:, None]
    due = np.maximum(core.resources["expected"].to_numpy(ALWAYS.dtype), since)
    expected = np.searchsorted(np.sort(due), reach)
    finished = (done >= max(core.needed, 1)) & core.can_finish
    # The last moment is the present, in which the class list may be ahead of the log.
    left = view.learners["withdrawn"].to_numpy()[:, None]
    gone = (left < at) | (~np.isnat(left) & (at >= data_end(view)))
    on_pace = (done >= core.finish_share * expected - 1e-9) & (finished | ~gone)
    # Else everyone is on pace until something is expected, even if they never came.
    on_pace &= (done > 0) | (seen(view)["first"].to_numpy(ALWAYS.dtype)[:, None] < at)
    return Pace(done, expected, on_pace, finished)


@cached
def pace(view: CourseView) -> pd.DataFrame:
    """done, expected, on_pace, finished: `pace_at` the end of the data, for each learner.

    `up_to_date` is on pace with no work missing. Screens give it where the extent is unknown.
    """
    now = pace_at(view, pd.DatetimeIndex([data_end(view)]))
    table = pd.DataFrame({name: values[:, 0] for name, values in vars(now).items()})
    return table.assign(up_to_date=table["on_pace"] & ~ledger(view).missing.any(axis=1))


def _count_before(times: np.ndarray, moments: np.ndarray) -> np.ndarray:
    """For each row of times, how many came before each moment. NaT never comes."""
    width = len(moments) + 1
    cells = np.arange(len(times))[:, None] * width + np.searchsorted(moments, times, "right")
    counts = np.bincount(cells.ravel(), minlength=len(times) * width).reshape(-1, width)
    return counts[:, :-1].cumsum(axis=1, dtype="int32")
