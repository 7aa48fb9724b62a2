"""Commands that bring files in, take them back, and correct who is who."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from analytics.cli.shared import (
    ISO,
    CourseName,
    Decimal,
    Format,
    FormatOption,
    Yes,
    confirm,
    open_course,
    print_table,
    progress_bar,
    say,
    workspace,
    write_file,
)
from analytics.errors import AnalyticsError

if TYPE_CHECKING:
    import pandas as pd

    from analytics.ingest.receipt import Receipt

commands = typer.Typer()
WORTH_A_BAR_BYTES = 500_000


def _option(help: str, *names: str) -> Any:
    return typer.Option(*names, help=help)


@commands.command("import")
def import_(
    files: Annotated[list[Path], typer.Argument(help="Files, folders or zips, in any order.")],
    course: Annotated[str | None, _option("The course, unless the files name their own.")] = None,
    year: Annotated[int | None, _option("The year of the first event, if dates lack it.")] = None,
    date_format: Annotated[
        str | None, _option("The order of a date: dmy, mdy, ymd, or a pattern such as %d/%m/%Y.")
    ] = None,
    decimal: Decimal = None,
    max_score: Annotated[
        list[str] | None, _option("What marks are out of: ITEM=N, or for all N, likely or highest.")
    ] = None,
    ask_maxima: Annotated[
        bool, _option("Ask again what marks are out of.", "--ask-maxima")
    ] = False,
    code: Annotated[
        list[str] | None,
        _option(
            "What a register's letter means: LETTER=present, late, absent, excused or none. "
            "`likely` accepts the guess."
        ),
    ] = None,
    scale: Annotated[
        list[str] | None,
        _option("What a letter grade is worth: GRADE=PERCENT or none. `likely` accepts the guess."),
    ] = None,
    ask_meanings: Annotated[
        bool, _option("Ask again what letters and grades mean.", "--ask-meanings")
    ] = False,
    encoding: Annotated[str | None, _option("A text file's encoding, such as cp1250.")] = None,
    role: Annotated[
        list[str] | None,
        _option(
            "What a column holds: COLUMN=none, item, total, attendance, group, auto, or a "
            "field such as email."
        ),
    ] = None,
    ils_scores: Annotated[
        Literal["a-positive", "b-positive", "counts"] | None, _option("What bare ILS scores mean.")
    ] = None,
    ils_a: Annotated[list[str] | None, _option("ILS answer a: CODE, or ITEM=WORDS.")] = None,
    title: Annotated[
        str | None, _option("A quiz's or survey's title. Default: the file's name.")
    ] = None,
    keep_all: Annotated[
        bool, _option("Keep guest, job and logged-in-as rows.", "--keep-all")
    ] = False,
    odd_rows: Annotated[
        Literal["keep", "drop"] | None,
        _option("For rows that may be learners or the class's averages."),
    ] = None,
    kind: Annotated[
        str | None,
        _option(
            "What the file is: log, scores, marks, quiz, register, roster, catalogue, styles "
            "or survey."
        ),
    ] = None,
    map_: Annotated[
        list[str] | None, _option("Name a field's column, as in time=When.", "--map")
    ] = None,
    sheet: Annotated[str | None, _option("A sheet's name or number, or all.")] = None,
    header_row: Annotated[
        int | None, _option("The row of headings, from 1. Give 0 if there is none.")
    ] = None,
    dropped: Annotated[Path | None, _option("List each row and cell left out in this CSV.")] = None,
    dry_run: Annotated[
        bool, _option("Print each column's role, and save nothing.", "--dry-run")
    ] = False,
    yes: Yes = False,
    format: FormatOption = Format.table,
) -> None:
    """Add files just as they were exported, and say what was read.

    Example: studypath import log.csv grades.xlsx --course "Biology 9A"
    """
    from analytics.ingest.importing import NothingUsable, import_files, preview_files
    from analytics.ingest.receipt import as_table, column_table, dropped_rows
    from analytics.output.exports import csv_file

    options: dict[str, Any] = {
        "year": year,
        "date_format": date_format,
        "decimal": decimal,
        "max_scores": _pairs(max_score, str.rpartition),
        "ask_maxima": ask_maxima,
        "codes": _pairs(code, str.rpartition),
        "scale": _pairs(scale, str.rpartition),
        "ask_meanings": ask_meanings,
        "encoding": encoding,
        "roles": _pairs(role, str.rpartition),
        "ils_scores": ils_scores,
        "ils_a": _pairs(ils_a, str.partition),
        "title": title,
        "keep_all": keep_all,
        "odd_rows": odd_rows,
        "kind": kind,
        "columns": _pairs(map_, str.partition),
        "sheet": sheet,
        "header_row": header_row,
        "yes": yes,
    }
    try:
        with _bar(files) as progress:
            add = preview_files if dry_run else import_files
            receipts = add(workspace(), files, course, progress=progress, **options)
    except NothingUsable as error:
        print_table(as_table([error.receipt]), format)
        raise
    print_table(column_table(receipts) if dry_run else as_table(receipts), format)
    _remark(receipts)
    if dropped:
        write_file(dropped, csv_file(dropped_rows(receipts)))


@commands.command()
def imports(course: CourseName, format: FormatOption = Format.table) -> None:
    """List a course's imports, oldest first."""
    from analytics.store.imports import past_imports

    print_table(_to_the_second(past_imports(open_course(course))), format)


@commands.command()
def undo(
    course: CourseName,
    ids: Annotated[
        list[int] | None, typer.Argument(help="Ids from `imports`. Default: the last files.")
    ] = None,
    yes: Yes = False,
    format: FormatOption = Format.table,
) -> None:
    """Take back an import. What teachers and learners entered stays."""
    from analytics.ingest import importing
    from analytics.store import imports as stored

    opened = open_course(course)
    chosen = stored.chosen_imports(opened, *ids or ())
    # A script that names the imports has said what it means.
    meant = yes or (bool(ids) and not sys.stdin.isatty())
    confirm(f"Take back {', '.join(chosen['file'])} from “{opened.name}”?", meant)
    undone = importing.undo(opened, *chosen["id"])
    print_table(_to_the_second(undone), format)
    gone = "" if opened.workspace.find(opened.name) else " The course was empty, and is gone."
    say(f"Took back {', '.join(undone['file'])}.{gone}")


@commands.command()
def match(
    course: CourseName,
    ids: Annotated[list[str] | None, typer.Argument(help="Two ids that are one person.")] = None,
    separate: Annotated[
        int | None, _option("With one id: the import that means someone else.")
    ] = None,
    different: Annotated[
        bool, _option("With two ids: they are two people.", "--different")
    ] = False,
    confirm: Annotated[
        bool, _option("With one id: their repeated rows are all theirs.", "--confirm")
    ] = False,
    format: FormatOption = Format.table,
) -> None:
    """List the people who are missing from a file, or say that two are one.

    Example: studypath match --course 9A "Bob Jones" S017
    """
    from analytics.people import matches

    opened, ids = open_course(course), ids or []
    flags = (separate is not None) + different + confirm
    if flags == 1 and len(ids) == 1 and separate is not None:
        matches.separate(opened, ids[0], separate)
    elif flags == 1 and len(ids) == 1 and confirm:
        matches.confirm(opened, ids[0])
    elif flags == 1 and len(ids) == 2 and different:
        matches.refuse(opened, *ids)
    elif not flags and len(ids) == 2:
        matches.match(opened, [(ids[0], ids[1])])
    elif ids or flags:
        raise AnalyticsError(
            "Give two ids to join or with --different, or one id with --separate or --confirm."
        )
    print_table(matches.unmatched(opened), format)
    for asked in matches.suggestions(opened):
        handle = f"import {asked.row[0]}" if asked.row else f"id {asked.learner_id}"
        say(f"{asked.about} ({handle}) may be {' or '.join(asked.candidates)}.")


@commands.command()
def correct(
    course: CourseName,
    learner: Annotated[list[str], _option("An id from `learners`. Repeat it for several.")],
    role: Annotated[str | None, _option("learner or staff.")] = None,
    group: Annotated[str | None, _option('The group, or "" for none.')] = None,
    withdrawn: Annotated[
        datetime | None, typer.Option(formats=ISO, help="The day that they left.")
    ] = None,
    enrolled: Annotated[bool, _option("They have not left after all.", "--enrolled")] = False,
) -> None:
    """Correct someone's role, group or withdrawal.

    Example: studypath correct --course 9A --learner 229 --role staff
    """
    from analytics.people import class_list

    given = {"role": role, "group": group, "withdrawn": withdrawn and withdrawn.date()}
    change: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if (enrolled and withdrawn) or not (change or enrolled):
        raise AnalyticsError("Give --role, --group, or one of --withdrawn and --enrolled.")
    opened = open_course(course)
    change |= {"withdrawn": None} if enrolled else {}
    class_list.correct(opened, dict.fromkeys(learner, change))
    if enrolled:
        class_list.keep(opened, learner)
    say("Saved.")


@commands.command()
def withdrawals(course: CourseName, format: FormatOption = Format.table) -> None:
    """List learners whom the latest class list leaves out. Use `correct` to say if they left."""
    from analytics.people.class_list import proposed_withdrawals

    print_table(proposed_withdrawals(open_course(course)), format)


def _bar(files: list[Path]) -> AbstractContextManager[Callable[[float, str], None]]:
    """A small file can be slow too, so a terminal always has one. A log has it for large files."""
    large = any(
        path.is_dir() or (path.is_file() and path.stat().st_size > WORTH_A_BAR_BYTES)
        for path in files
    )
    return progress_bar() if large or sys.stderr.isatty() else nullcontext(lambda done, doing: None)


def _to_the_second(imports: "pd.DataFrame") -> "pd.DataFrame":
    return imports.assign(imported_at=imports["imported_at"].astype("datetime64[s]"))


def _pairs(
    given: list[str] | None, split: Callable[[str, str], tuple[str, str, str]]
) -> dict[str, str]:
    """From KEY=VALUE. A value by itself is for every item."""
    from analytics.ingest.options import EVERY_ITEM

    pairs = (split(text, "=")[::2] if "=" in text else (EVERY_ITEM, text) for text in given or ())
    return {key.strip(): value.strip() for key, value in pairs}


def _remark(receipts: list["Receipt"]) -> None:
    from analytics.ingest.receipt import screens, standing

    courses = {receipt.course: receipt.summary for receipt in receipts if receipt.summary}
    several, files = len({receipt.course for receipt in receipts}) > 1, set()
    for receipt in receipts:
        if receipt.file not in files:  # its columns are the same for every course
            files.add(receipt.file)
            say(f"{receipt.file}: {receipt.title}")
            for sentence in (*receipt.understood.sentences(), receipt.roles(), *receipt.unused()):
                if sentence:
                    say(f"  {sentence}")
        where = f"{receipt.course}, {receipt.file}: " if several else "  "
        for sentence in (*receipt.remarks(), *receipt.left_out()):
            say(f"{where}{sentence}")
    for name, held in courses.items():
        ready, wanting = screens(held)
        say(standing(name, held) + (f" Ready: {', '.join(ready)}." if ready else ""))
        for sentence in wanting if len(courses) == 1 else ():
            say(f"  {sentence}")
        if held.unmatched:
            say(f"  {held.unmatched:,} could not be matched across files: see `studypath match`.")
        if held.leaving:
            say(f"  {held.leaving:,} may have left: see `studypath withdrawals`.")
