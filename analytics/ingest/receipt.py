"""The account of an import: what became of every row, and what the course can now show."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

import pandas as pd

from analytics import wording
from analytics.ingest.column_roles import EMPTY
from analytics.ingest.reading.table import BAD_CELL, NOT_USED
from analytics.ingest.understood import Understood, in_a_sentence, some, span
from analytics.store.batch import CARTRIDGE, COUNTS, MOODLE_BACKUP
from analytics.store.people import CourseSummary

COLUMNS = ("course", "file", "kind", *COUNTS, "first_event", "last_event", "id", "cells_rejected")
MOST_GAPS = 3


@dataclass(frozen=True)
class Receipt:
    """One file's rows for one course. The last four counts add up to `rows_read`."""

    course: str
    file: str
    kind: str
    rows_read: int
    rows_new: int
    rows_held: int  # the course had them already
    rows_excluded: int
    rows_rejected: int
    dropped: pd.DataFrame  # line, fate, reason, column, value. Shown once, and never stored
    bad_cells: pd.DataFrame  # likewise, for cells left out of rows that were kept
    columns: pd.DataFrame  # number, column, role, why
    notes: tuple[str, ...] = ()
    label: str = ""  # the file without its sheet
    title: str = ""  # of its kind, for a teacher
    understood: Understood = field(default_factory=Understood)  # where there is one course
    id: int | None = None  # for `undo`
    replaced: tuple[int, ...] = ()  # the imports that had read the same file differently
    course_id: str = ""  # the name may pass to another course
    first_event: datetime | None = None
    last_event: datetime | None = None
    summary: CourseSummary | None = None  # the course's, afterwards

    @property
    def counts(self) -> list[int]:
        return [getattr(self, name) for name in COUNTS]

    @property
    def cells_rejected(self) -> int:
        return len(self.bad_cells)

    def remarks(self) -> list[str]:
        """The dates covered, any gap in or beside them, and what was assumed."""
        if not (self.first_event and self.last_event and self.summary):
            return list(self.notes)
        first, last = self.first_event.date(), self.last_event.date()
        near = [
            g for g in self.summary.gaps if (g[0] - last).days <= 1 and (first - g[1]).days <= 1
        ]
        longest = sorted(sorted(near, key=lambda gap: gap[0] - gap[1])[:MOST_GAPS])
        rest = len(near) - MOST_GAPS
        more = f", and {wording.counted(rest, 'shorter gap')}" if rest > 0 else ""
        gaps = [f"No activity {'; '.join(span(*gap) for gap in longest)}{more}."] if near else []
        dates = [] if self.understood.contents else [f"Activity {span(first, last)}."]
        return [*dates, *gaps, *self.notes]

    def roles(self) -> str:
        """The columns that were used, by role."""
        used = self.columns[self.columns["role"] != NOT_USED].groupby("role", sort=False)
        said = "; ".join(f"{some(rows['column'])} ({role})" for role, rows in used)
        return said and f"Columns: {said}."

    def unused(self) -> list[str]:
        """A sentence for each reason that columns were not used."""
        unused = self.columns[self.columns["role"] == NOT_USED]
        return [
            f"Not used ({in_a_sentence(str(why))}): {some(rows['column'], len(rows))}."
            for why, rows in unused.groupby("why", sort=False)
        ]

    def unused_in_brief(self) -> str:
        unused = self.columns[(self.columns["role"] == NOT_USED) & (self.columns["why"] != EMPTY)]
        return f"Not used: {some(unused['column'])}." if len(unused) else ""

    def left_out(self, *, unread: bool = False) -> list[str]:
        """A sentence for each reason that rows or cells were left out, or could not be read."""
        if self.dropped.empty and self.bad_cells.empty:
            return []
        sentences = []
        lost = pd.concat([self.dropped, self.bad_cells])
        lost = lost[lost["fate"] != "excluded"] if unread else lost
        for (fate, reason), rows in lost.groupby(["fate", "reason"], sort=False):
            first = rows.iloc[0]
            lines = wording.listed(map(str, rows["line"]), 5)
            cell = f" (“{first['value']}” under “{first['column']}”)" * pd.notna(first["value"])
            where = f", line {lines}" if len(rows) == 1 else f", lines {lines}"
            where = "" if self.kind in (MOODLE_BACKUP, CARTRIDGE) else where  # has no lines
            what = wording.counted(len(rows), "cell" if fate == BAD_CELL else "row")
            verb = "left out" if fate == "excluded" else "could not be used"
            sentences.append(f"{what} {verb}{where}: {reason}{cell}.")
        return sentences


def as_table(receipts: Sequence[Receipt]) -> pd.DataFrame:
    rows = [[getattr(receipt, name) for name in COLUMNS] for receipt in receipts]
    times = dict.fromkeys(["first_event", "last_event"], "datetime64[us]")
    return pd.DataFrame(rows, columns=COLUMNS).astype(times | {"id": "Int64"})


def dropped_rows(receipts: Sequence[Receipt]) -> pd.DataFrame:
    rows = pd.concat(
        lost.assign(file=r.file) for r in receipts for lost in (r.dropped, r.bad_cells)
    )
    return rows[["file", "line", "fate", "reason", "column", "value"]].reset_index(drop=True)


def column_table(receipts: Sequence[Receipt]) -> pd.DataFrame:
    """file, number, column, role, why. A file of several courses is shown as the first had it."""
    first = {receipt.file: receipt.columns for receipt in reversed(receipts)}
    files = dict.fromkeys(receipt.file for receipt in receipts)
    rows = pd.concat(first[file].assign(file=file) for file in files)
    return rows[["file", "number", "column", "role", "why"]].reset_index(drop=True)


def screens(held: CourseSummary) -> tuple[list[str], list[str]]:
    """The screens that a course's data supports, and what would add each of the others."""
    offers = {
        "This week, Learners, Next steps": (
            held.events or held.marks or held.register,
            "a log, a gradebook or a register",
        ),
        "Progress": (held.events, "a log"),
        "Learning styles": (held.styles, "questionnaire results"),
        "Marks": (held.marks or held.register, "a gradebook or mark sheet"),
        "Compare": (held.groups > 1 or held.traits or held.answers, "groups, or a survey"),
    }
    ready = [name for name, (has, _) in offers.items() if has]
    wanting = [f"{name}: add {file}." for name, (has, file) in offers.items() if not has]
    if held.events and not held.timed:
        wanting.append("Time spent: add a log that has times of day.")
    return ready, wanting


def standing(course: str, held: CourseSummary) -> str:
    staff = f" and {held.staff:,} staff" if held.staff else ""
    return f"“{course}” has {wording.counted(held.learners, 'learner')}{staff}."


def to_check(held: CourseSummary) -> str:
    """What is waiting for the teacher on the class list, if anything."""
    waiting = (
        (held.unmatched, "learner", "could not be matched between the files"),
        (held.doubtful, "name", "could mean more than one person"),
        (held.leaving, "learner", "may have left"),
    )
    return " ".join(f"{wording.counted(n, noun)} {what}." for n, noun, what in waiting if n)
