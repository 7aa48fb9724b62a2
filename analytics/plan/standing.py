"""Where each learner stands today: what they owe, what is this week's, and what is left."""

from functools import cached_property

import numpy as np

from analytics.course import CourseView
from analytics.course.ledger import NOT_OPENED, ledger
from analytics.plan.preferences import stated_poles
from analytics.plan.syllabus import syllabus
from analytics.progress import pace
from analytics.recommend.choices import pins_and_blocks
from analytics.recommend.offers import available


class Standing:
    """Where some learners stand. Each array is these `rows` of `view.learners` × `syllabus`."""

    def __init__(
        self, view: CourseView, rows: np.ndarray, pretended: frozenset[str] = frozenset()
    ) -> None:
        self.view, self.rows, self.poles = view, rows, stated_poles(view).iloc[rows]
        if pretended:
            self.poles = self.poles.assign(**{pole: pole in pretended for pole in self.poles})
        self.course, book = syllabus(view), ledger(view)
        self.stage, self.is_task = self.fact("stage"), self.fact("is_task")
        self.state, self.missing, done = map(self._cut, (book.state, book.missing, book.done))
        self.is_work = self.fact("is_work")
        # Where the records cannot show a hand-in, the most that they can show has to do.
        self.done = done | self.is_task & ~self.fact("watched") & (self.state > NOT_OPENED)
        boxed = np.flatnonzero(self.fact("late_box") >= 0)
        self.done[:, boxed] |= book.done[np.ix_(rows, self.fact("late_box")[boxed])]
        self.offered = self._cut(available(view), beyond=True)
        self.pinned = self._cut(pins_and_blocks(view)[0]) & self.offered & ~self.done
        self.extended = self._cut(book.extended)
        overdue = self.is_task & self.fact("overdue") & ~self.extended
        # Past its date, a task that the ledger does not call missing may well have been done.
        excused = overdue & ~self.missing & ((self.state > NOT_OPENED) | self._joined_after("due"))
        self.to_do = self.offered & ~self.done & self.fact("on_offer") & ~excused
        self.to_do &= ~self._cut(book.others)
        # Material that nobody is seen to open would never leave a plan, so it goes with its work.
        still_ahead = ~self.in_unit(self.done & self.is_task) & ~self.fact("passed")
        self.to_do &= ~self.fact("untold") | self.in_unit(self.to_do & self.is_task) | still_ahead
        self.main = self.to_do & self.fact("main")
        self.is_new = ~((self.state > NOT_OPENED) & self.is_work).any(axis=1)

    def fact(self, name: str) -> np.ndarray:
        """A column of `syllabus`."""
        return self.course[name].to_numpy()

    def in_unit(self, cells: np.ndarray, join: np.ufunc = np.logical_or) -> np.ndarray:
        """For each cell, whether any of the learner's cells in its unit is true, or how many."""
        firsts = np.flatnonzero(np.diff(self.stage, prepend=-1))
        if len(firsts) == len(self.stage):
            return cells
        return join.reduceat(cells, firsts, axis=-1)[..., self.stage]

    def with_material(self, cells: np.ndarray) -> np.ndarray:
        """These cells, and the main material that is still to do in the units of their tasks."""
        return cells | self.in_unit(cells & self.is_task) & self.main & ~self.is_task

    @cached_property
    def ahead(self) -> np.ndarray:
        """Past the furthest main item, in a known sequence, that the learner has done."""
        place = np.arange(len(self.course), dtype="int32")
        counts = self.fact("main") & self.fact("sequenced")
        return place > np.where(self.done & counts, place, -1).max(axis=1, initial=-1)[:, None]

    @cached_property
    def beginning(self) -> np.ndarray:
        """For those who have opened nothing, the material of the first unit that matters."""
        reach = self.fact("opened_by") * self.is_work
        matters = self.fact("needed") | (reach >= reach.max(initial=0) / 2)
        matters |= self.fact("placed") & ~self.fact("needed").any()
        start = self.main & matters & self.is_new[:, None] & ~self.is_task
        return self.in_unit(start & (start.cumsum(axis=1) == 1)) & self.main & ~self.is_task

    @cached_property
    def missing_work(self) -> np.ndarray:
        """What is missing and can still be done, with its material."""
        return self.with_material(self.to_do & self.missing)

    @cached_property
    def owed(self) -> np.ndarray:
        """Missing work, and material whose time has gone by.

        A gap in the material is not held against someone who has shown that they can do without
        it. They are left to come back to it under the last rule.
        """
        behind = ~pace(self.view)["on_pace"].to_numpy()[self.rows, None]
        work = self.is_task & self.fact("declared") & self.fact("on_offer")
        work_is_in = self.in_unit(work & self.done) & ~self.in_unit(work & self.to_do)
        needed = self.fact("needed")
        mostly_done = self.in_unit(needed & self.done, np.add) > self.in_unit(needed, np.add) / 2
        required = self.fact("required") & (behind | ~work_is_in)
        usual = ~work_is_in & (behind & ~mostly_done | self.ahead & self.fact("sequenced"))
        # The ledger waits a week before it calls undated work missing. The plan need not.
        slipping = self.fact("just_reached") & self.fact("watched")
        slipping = slipping & ~self._joined_after("expected")
        task = self.fact("required") & self.fact("overdue") | slipping
        passed = self.fact("passed") & np.where(self.is_task, task, required | usual)
        passed &= ~self.fact("untold") & ~self.extended
        return self.with_material(self.to_do & passed) | self.missing_work | self.beginning

    @cached_property
    def current(self) -> np.ndarray:
        """What is due soon or is this week's, with its material."""
        due = self.to_do & self.fact("due_soon")
        this_week = self.fact("current") & ~(self.fact("passed") & ~self.is_task)
        return self.with_material(due | self.main & this_week & ~self.missing)

    @cached_property
    def later(self) -> np.ndarray:
        """All that is left, but for the extras of a unit that the learner should be leaving."""
        left = self.in_unit(self.fact("passed")) & ~self.fact("current")
        has_task = self.in_unit(self.main & self.is_task)
        task_is_next = has_task & ~self.in_unit(self.main & ~self.is_task)
        leaving = left | task_is_next | self.in_unit(self.owed & self.is_task)
        # An extra would go ahead of its unit's task, so it must be known to belong there.
        leaving |= has_task & ~self.fact("declared")
        return self.main | self.to_do & ~leaving

    def by_item(self, cells: np.ndarray, beyond: float) -> np.ndarray:
        """From the order of the ledger or of `view.resources`, which lacks the mark columns."""
        lacking = (0, 0), (0, len(self.course) - cells.shape[1])
        return np.pad(cells, lacking, constant_values=beyond).take(self.course.index, axis=1)

    def _joined_after(self, date: str) -> np.ndarray:
        return self.view.learners["joined"].to_numpy()[self.rows, None] >= self.fact(date)

    def _cut(self, cells: np.ndarray, beyond: bool = False) -> np.ndarray:
        """These learners' rows of an array about everyone, in the order of `syllabus`."""
        return self.by_item(cells[self.rows], beyond)
