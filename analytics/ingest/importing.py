"""Importing files: the one way in for the page, the command and Python."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from analytics.errors import AnalyticsError
from analytics.ingest.after_import import after_import
from analytics.ingest.choices import earlier_readings
from analytics.ingest.column_roles import account
from analytics.ingest.mappings import RememberedMappings
from analytics.ingest.options import Options, Question
from analytics.ingest.reading.files import File
from analytics.ingest.reading.table import Table
from analytics.ingest.receipt import Receipt
from analytics.ingest.sources import SOURCES
from analytics.ingest.understood import Understood, understood
from analytics.ingest.upload import Destination, Part, about, look_at
from analytics.store import imports, people
from analytics.store.batch import Batch
from analytics.store.course import Course
from analytics.store.imports import Overlap, ReadingHints
from analytics.store.workspace import Workspace
from analytics.wording import counted

Progress = Callable[[float, str], object]
Read = tuple[Table, Batch]
READING, CHECKING = 0.15, 0.45  # how far the bar has come after each
MOST_ROWS_HELD = 1_500_000  # more are read twice, so that only one course is in memory at a time
MOST_AT_ONCE = 4  # courses being saved. Further threads would only wait for the interpreter
FEW_PEOPLE = 5  # fewer newcomers than this are late joiners, not another class
SAME_CLASS_SHARE = 0.25
ERASED = "About someone who was erased"
MAY_REPLACE = "You added this file before. If it is read in a new way now, it replaces the old one."
REPLACES = "This replaces import {}: the same file, read in another way. Undo takes the file out."


class NothingUsable(AnalyticsError):
    """Every row of a file was rejected."""

    def __init__(self, receipt: Receipt) -> None:
        problem = f"No row of {receipt.file} could be used, so nothing was changed."
        super().__init__(
            " ".join([problem, *receipt.left_out()]), "Put that right, then add it again."
        )
        self.receipt = receipt


def import_files(
    workspace: Workspace,
    files: Iterable[Path | str | File] | Path | str,
    course: Destination = None,
    *,
    for_file: Mapping[str, Mapping[str, Any]] | None = None,
    progress: Progress = lambda done, doing: None,
    **options: Any,
) -> list[Receipt]:
    """Add files, folders or zips to a course, to one for each by its name, or to those they name.

    `options` are the fields of `Options`; `for_file` sets them for one file, by its name. Nothing
    changes until all have been read. A `Question` is raised for whatever a file cannot settle.
    """
    upload = look_at(
        [files] if isinstance(files, Path | str) else files,
        Options(**options),
        for_file or {},
        workspace.setting(RememberedMappings),
        lambda done, doing: progress(done * READING, doing),
    )
    first, *rest = add_parts(workspace, upload.by_course(course), progress)
    return [replace(first, notes=(*first.notes, *upload.skipped)), *rest]


def add_parts(
    workspace: Workspace,
    courses: Mapping[str, list[Part]],
    progress: Progress = lambda done, doing: None,
) -> list[Receipt]:
    """Save each course's parts, and remember the columns and meanings chosen for them."""
    remembered = workspace.setting(RememberedMappings)
    every = {id(part.found): part.found for parts in courses.values() for part in parts}.values()
    receipts, made_by = [], {}
    rows = sum(len(found.table.cells) for found in every)
    for part, table, receipt in _saved(workspace, courses, rows <= MOST_ROWS_HELD, progress):
        made_by[id(part.found.table)] = this = (receipt.course_id, receipt.id or 0)
        if table.confirmed:
            workspace.save(remembered := remembered.confirming(table, this))
        receipts.append(receipt)
    for new in receipts:
        if new.replaced:
            remembered = remembered.passed_on(new.course_id, new.replaced, new.id or 0)
            workspace.save(remembered)
    for found in every:
        if found.by_hand and (by := made_by.get(id(found.table))):
            workspace.save(remembered := remembered.adding(found.table, found.by_hand, by))
    progress(1, "Done")
    return receipts


def take_back(workspace: Workspace, receipts: list[Receipt]) -> None:
    """Undo exactly the imports that gave these receipts, however long ago that was."""
    courses = {course.course_id: course for course in workspace.courses()}
    undoing = []
    for course_id in dict.fromkeys(receipt.course_id for receipt in receipts):
        ids = [r.id for r in receipts if r.course_id == course_id and r.id is not None]
        course = courses.get(course_id)
        if course is None or not set(ids) <= set(imports.past_imports(course)["id"]):
            raise AnalyticsError(
                "Some of these files are gone already, so nothing was changed.",
                "Past imports lists those that are left.",
            )
        undoing.append((course, ids))
    for course, ids in undoing:
        undo(course, *ids)


def undo(course: Course, *import_ids: int) -> pd.DataFrame:
    """Take back these imports, or the last, and return their rows of `past_imports`.

    The columns chosen for them are forgotten, and a course that is left with nothing is removed.
    """
    undone, workspace = imports.undo(course, *import_ids), course.workspace
    remembered = workspace.setting(RememberedMappings)
    if (kept := remembered.without(course.course_id, undone["id"].tolist())) != remembered:
        workspace.save(kept)
    if imports.is_bare(course) and workspace.find(course.name) == course:
        workspace.delete_course(course.name)
    return undone


def preview(
    workspace: Workspace,
    courses: Mapping[str, list[Part]],
    progress: Progress = lambda done, doing: None,
) -> list[Receipt]:
    """Raise whatever an import would, and change nothing. Its receipts call every kept row new."""
    receipts, described = [], _has_whole_files(courses)
    for checked, (name, parts) in enumerate(courses.items()):
        progress(checked / len(courses), f"Checking {name}")
        read = _read(workspace, name, parts)
        kept = imports.without_the_erased(workspace, name, [batch for _, batch in read])
        seen = people.appearances_if_added([b for b, _ in kept]) if described else None
        for number, ((table, _), (batch, erased)) in enumerate(zip(read, kept, strict=True), 1):
            table.withhold(erased, ERASED)
            if any(old.choices != batch.choices for old in earlier_readings(table)):
                table.notes.insert(0, MAY_REPLACE)
            theirs = None if seen is None else seen[seen["import_id"] == number]
            receipts.append(_receipt(name, table, batch, int(table.live.sum()), theirs))
    return receipts


def preview_files(
    workspace: Workspace,
    files: Iterable[Path | str | File],
    course: str | None,
    *,
    progress: Progress = lambda done, doing: None,
    **options: Any,
) -> list[Receipt]:
    upload = look_at(files, Options(**options), {}, workspace.setting(RememberedMappings))
    return preview(workspace, upload.by_course(course), progress)


def _saved(
    workspace: Workspace, courses: Mapping[str, list[Part]], fits: bool, progress: Progress
) -> Iterator[tuple[Part, Table, Receipt]]:
    """Check every course, then save them: several at once, if all of them fit in memory."""
    held, described = {}, _has_whole_files(courses)
    for number, (name, parts) in enumerate(courses.items()):
        progress(READING + (CHECKING - READING) * number / len(courses), f"Checking {name}")
        held[name] = _read(workspace, name, parts)
        if not fits and len(courses) > 1:
            del held[name]

    def save(name: str) -> list[tuple[Part, Table, Receipt]]:
        read = held.pop(name, []) or _read(workspace, name, courses[name])
        receipts = _save(workspace, name, read, described=described)
        return list(zip(courses[name], (table for table, _ in read), receipts, strict=True))

    # Names that differ only in case are one course, whose imports must keep their order.
    apart = len({" ".join(name.casefold().split()) for name in courses}) == len(courses)
    at_once = min(MOST_AT_ONCE, os.cpu_count() or 1, len(courses)) if fits and apart else 1
    pool = ThreadPoolExecutor(at_once)
    try:
        saved = pool.map(save, courses) if at_once > 1 else map(save, courses)
        for number, name in enumerate(courses):
            progress(CHECKING + (1 - CHECKING) * number / len(courses), f"Saving {name}")
            yield from next(saved)
    finally:
        pool.shutdown(cancel_futures=True)


def _has_whole_files(courses: Mapping[str, list[Part]]) -> bool:
    """What was understood is said of a file, so not of one that is shared out among courses."""
    return len(courses) == 1 or all(p.lines is None for parts in courses.values() for p in parts)


def _existing(workspace: Workspace, name: str) -> Course | None:
    """The course of this name, if the viewer teaches it. Saving refuses any other."""
    course = workspace.find(name)
    return course if course and course.access.teaches else None


def _read(workspace: Workspace, name: str, parts: list[Part]) -> list[Read]:
    course = _existing(workspace, name)
    hints = imports.reading_hints(course) if course else ReadingHints()
    read = []
    for part in parts:
        with about(part.found.table.file):
            table, batch = part.read(hints)
            if not table.live.any() and batch.rows_rejected:
                raise NothingUsable(_receipt(name, table, batch))
        read.append((table, batch))
    _query_strangers(course, read)
    return read


def _query_strangers(course: Course | None, read: list[Read]) -> None:
    """Ask about a file that seems to be another class's, or to repeat a log."""
    logs = [(table, batch.source_course) for table, batch in read if batch.source_course]
    doubts: list[tuple[Table, str | None]] = [
        (table, f"it comes from a different Moodle course than {logs[0][0].file}")
        for table, source_course in logs
        if source_course != logs[0][1]
    ]
    if course or sum(len(batch.events) > 0 for _, batch in read) > 1:
        found = imports.overlaps(course, [batch for _, batch in read])
        for (table, _), overlap in zip(read, found, strict=True):
            if earlier_readings(table):  # it belongs here, and would be compared with itself
                continue
            doubts.append((table, _doubt(overlap)))
            if overlap.echo and not table.options.yes:
                raise _repeats_events(table.file, overlap.echo.minutes_later)
    for table, doubt in doubts:
        if doubt and not table.options.yes:
            raise Question(
                f"{table.file} looks like another class's: {doubt}.",
                "Check --course, or add --yes if it does belong here.",
                file=table.file,
                option="yes",
            )


def _repeats_events(file: str, minutes_later: int) -> Question:
    hours, way = abs(minutes_later) / 60, "later" if minutes_later > 0 else "earlier"
    if years := round(hours / 24 / 365):
        how = f"{counted(years, 'year')} {way}. One of them has the wrong year"
    elif hours:
        how = f"{hours:g} hour{'s' * (hours != 1)} {way}. Their time zones may differ"
    else:
        how = "in another form. It may be translated, or saved again by a spreadsheet"
    return Question(
        f"{file} seems to repeat another log, {how}. It would count twice.",
        "Keep only the right one. If they are different, add --yes.",
        file=file,
        option="yes",
        choices={True: "It is different, so count it too"},
    )


def _doubt(overlap: Overlap) -> str | None:
    smaller = min(overlap.in_course, overlap.in_file)
    if smaller >= FEW_PEOPLE and overlap.shared < SAME_CLASS_SHARE * smaller:
        few = f"only {overlap.shared}" if overlap.shared else "none"
        return f"{few} of its {overlap.in_file:,} people are in this course"
    if overlap.renumbered:
        return (
            f"it gives {counted(overlap.renumbered, 'learner')} an id that is someone else's here"
        )
    return "it comes from a different Moodle course" if overlap.other_course else None


def _save(workspace: Workspace, name: str, read: list[Read], *, described: bool) -> list[Receipt]:
    receipts, is_new = [], _existing(workspace, name) is None
    with workspace.filling(name) as course:
        added = imports.add(course, [batch for _, batch in read])
        summary = people.summary(course)
        seen = people.appearances(course) if described else None
    for (table, batch), one in zip(read, added, strict=True):
        table.withhold(one.erased_lines, ERASED)
        if one.replaced:
            table.notes.insert(0, REPLACES.format(" and ".join(map(str, one.replaced))))
        theirs = None if seen is None else seen[seen["import_id"] == one.import_id]
        receipt = _receipt(course.name, table, batch, one.rows_new, theirs)
        receipt = replace(receipt, first_event=one.first_event, last_event=one.last_event)
        receipt = replace(receipt, id=one.import_id, replaced=tuple(one.replaced))
        receipts.append(replace(receipt, course_id=course.course_id, summary=summary))
    rows = counted(sum(receipt.rows_read for receipt in receipts), "row")
    workspace.log("import", course.name, f"{', '.join(r.kind for r in receipts)}: {rows}")
    if not is_new:
        after_import(course)
    return receipts


def _receipt(
    course: str, table: Table, batch: Batch, new: int = 0, people: pd.DataFrame | None = None
) -> Receipt:
    """With `people`, its rows of `people.appearances`, it also says what was understood."""
    return Receipt(
        course,
        batch.file_name,
        batch.kind,
        **table.counts(),
        rows_new=new,
        rows_held=int(table.live.sum()) - new,
        dropped=table.dropped(),
        bad_cells=table.bad_cells(),
        columns=account(table),
        notes=tuple(table.notes),
        label=table.file,
        title=SOURCES[batch.kind].title,
        understood=Understood() if people is None else understood(table, batch, people),
    )
