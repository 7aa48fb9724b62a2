"""The command that a scheduler runs each night."""

import os
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from analytics.cli.shared import Cores, Format, FormatOption, print_table, say, workspace
from analytics.errors import AnalyticsError

if TYPE_CHECKING:
    from analytics.jobs import Workers
    from analytics.sync.outcome import Outcome

commands = typer.Typer()
FAILED, WAITING = 1, 2  # exit codes
IN_BRIEF = ("course", "file", "status", "rows_new", "rows_rejected", "cells_rejected")


@commands.command()
def sync(
    folder: Annotated[
        Path | None, typer.Argument(help="With a subfolder or a file for each course.")
    ] = None,
    again: Annotated[
        bool, typer.Option("--again", help="Add every file that its course lacks, even if undone.")
    ] = False,
    still_for: Annotated[
        float, typer.Option(min=0, help="Seconds for which a file must not have changed.")
    ] = 2,
    year: Annotated[int | None, typer.Option(help="For dates that lack one.")] = None,
    date_format: Annotated[str | None, typer.Option(help="dmy, mdy or ymd, if in doubt.")] = None,
    max_score: Annotated[
        str | None, typer.Option(help="N, likely or highest, where no maximum is known.")
    ] = None,
    moodle: Annotated[
        bool, typer.Option("--moodle", help="Read the database at $STUDYPATH_MOODLE_DB instead.")
    ] = False,
    only: Annotated[
        list[str] | None, typer.Option(help="A Moodle course's id or short name, with any *.")
    ] = None,
    link: Annotated[
        list[str] | None, typer.Option(help="ID=NAME: the course for one of Moodle's.")
    ] = None,
    cores: Cores = None,
    format: FormatOption = Format.table,
) -> None:
    """Add what is new in a folder or in Moodle. Exits with 1 on a failure, or 2 on a question.

    Example: studypath sync /srv/exports
    """
    from analytics.ingest.options import EVERY_ITEM, Options
    from analytics.jobs import Workers
    from analytics.sync.folder import sync_folder

    if moodle == bool(folder):
        raise AnalyticsError("Name one folder, or add --moodle.")
    if (again or year or date_format or max_score) if moodle else (only or link):
        raise AnalyticsError("--only and --link are for Moodle, and the answers for a folder.")
    workers = Workers(cores)
    if not folder:
        return _finish(_from_moodle(only or [], link or []), workers, format)
    answers: dict[str, Any] = {"year": year, "date_format": date_format}
    answers["max_scores"] = {EVERY_ITEM: max_score} if max_score else {}
    Options(**answers)  # refuses a slip before any file is read
    outcomes = sync_folder(
        workspace(), folder, workers, again=again, still_for=still_for, answers=answers
    )
    _finish(outcomes, workers, format)


def _from_moodle(only: list[str], links: list[str]) -> list["Outcome"]:
    from analytics.course import clock
    from analytics.ingest.moodle_database import URL_VARIABLE
    from analytics.sync.moodle import sync_moodle

    pairs = [link.partition("=") for link in links]
    if not all(id_.strip().isdecimal() and name.strip() for id_, _, name in pairs):
        raise AnalyticsError("--link needs a Moodle course's id and a name, as in 7=NAME.")
    url, now = os.environ.get(URL_VARIABLE, ""), int(clock.instant().timestamp())
    named = {int(id_): name for id_, _, name in pairs}
    return sync_moodle(workspace(), url, now, only=only, links=named)


def _finish(outcomes: list["Outcome"], workers: "Workers", format: Format) -> None:
    """Refresh the courses that changed, print the receipt, and tell the scheduler how it went."""
    from analytics.sync.outcome import Outcome, Status, as_table

    if any(outcome.status is Status.added for outcome in outcomes):
        from analytics.refresh import refresh

        stuck = refresh(workspace(), workers).dropna(subset="problem").to_numpy()
        outcomes = [*outcomes, *(Outcome(name, "", Status.failed, why) for name, why in stuck)]
    table = as_table(outcomes)
    if format is Format.table:  # a scheduler mails it, so it has only what is news
        table = table[table["status"] != Status.unchanged][list(IN_BRIEF)]
    if len(table) or format is not Format.table:
        print_table(table, format)
    for one in outcomes:
        if said := one.problem or (one.note if format is Format.table else None):
            say(f"{one.file or one.course}: {said}")
    counts = Counter(outcome.status for outcome in outcomes)
    say(", ".join(f"{counts[s]:,} {s}" for s in Status if counts[s]) or "There is nothing to add.")
    if counts[Status.failed] or counts[Status.waiting]:
        raise typer.Exit(FAILED if counts[Status.failed] else WAITING)
