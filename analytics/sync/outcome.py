"""What a run made of each file or course."""

from collections.abc import Iterable
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from analytics.store.batch import COUNTS
from analytics.store.course import Course
from analytics.store.synced import Synced
from analytics.store.workspace import Workspace
from analytics.wording import counted

if TYPE_CHECKING:
    from analytics.ingest.receipt import Receipt


class Status(StrEnum):
    added = "added"
    unchanged = "unchanged"
    later = "later"  # it is still being written, so the next run will try it
    skipped = "skipped"  # on purpose, and `note` says why
    waiting = "waiting"  # for a teacher's answer, or for a link
    failed = "failed"


OPEN = (Status.waiting, Status.failed)  # someone must see to it, and each run tries it again
LEFT_OUT = "left out"  # what is remembered in place of those, once a teacher has said so


class Outcome(NamedTuple):
    """`problem` is for what someone must see to, and `note` for whatever else should be said."""

    course: str
    file: str
    status: Status
    problem: str | None = None
    kind: str | None = None
    rows_read: int | None = None
    rows_new: int | None = None
    rows_held: int | None = None
    rows_excluded: int | None = None
    rows_rejected: int | None = None
    cells_rejected: int | None = None
    id: int | None = None  # of the import, for `undo`
    note: str | None = None

    @classmethod
    def of(cls, receipt: "Receipt") -> "Outcome":
        copied = {name: getattr(receipt, name) for name in ("kind", *NUMBERS)}
        note = " ".join([*receipt.notes, *receipt.left_out(unread=True)]) or None
        return cls(receipt.course, receipt.file, Status.added, note=note, **copied)


NUMBERS = (*COUNTS, "cells_rejected", "id")


def as_table(outcomes: Iterable[Outcome]) -> pd.DataFrame:
    table = pd.DataFrame(outcomes, columns=Outcome._fields)
    return table.astype({name: "Int64" if name in NUMBERS else "str" for name in Outcome._fields})


def held_up(workspace: Workspace, courses: Iterable[Course]) -> str:
    """What these courses' teacher should know, or nothing. It does not look in the folder."""
    taught = {course.course_id for course in courses if course.access.teaches}
    files = (seen for kept in workspace.setting(Synced).folders.values() for seen in kept.values())
    count = sum(seen.status in OPEN and not taught.isdisjoint(seen.course_ids) for seen in files)
    said = f"Not counted yet: {counted(count, 'file')} from the school's folder. See Set up › Data."
    return said if count else ""
