"""The command that a scheduler runs each night."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from analytics.cli.shared import Cores, Format, FormatOption, Scheduler, print_table, say, workspace
from analytics.errors import AnalyticsError

if TYPE_CHECKING:
    import pandas as pd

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
        list[str] | None, typer.Option(help="SUBFOLDER=COURSE, or Moodle's ID=COURSE, from now on.")
    ] = None,
    cores: Cores = None,
    scheduler: Scheduler = None,
    format: FormatOption = Format.table,
) -> None:
    """Add what is new in a folder or in Moodle.

    The exit code is 1 if anything failed, or 2 if a file waits for an answer.

    Example: studypath sync /srv/exports
    """
    from analytics.ingest.options import EVERY_ITEM
    from analytics.jobs import Workers
    from analytics.sync.nightly import from_folder, from_moodle

    if moodle == bool(folder):
        raise AnalyticsError("Name one folder, or add --moodle.")
    if (again or year or date_format or max_score) if moodle else only:
        raise AnalyticsError("--only is for Moodle. --again and the answers are for a folder.")
    pairs = (one.partition("=") for one in link or ())
    links = {source.strip(): name.strip() for source, _, name in pairs}
    workers = Workers(cores, scheduler)
    if not all([*links, *links.values()]) or (moodle and not all(map(str.isdecimal, links))):
        what = "a Moodle course's id, as in 7=NAME" if moodle else "a subfolder, as in 9A=NAME"
        raise AnalyticsError(f"--link needs a course's name after {what}.")
    if folder:
        answers: dict[str, Any] = {"year": year, "date_format": date_format}
        answers["max_scores"] = {EVERY_ITEM: max_score} if max_score else {}
        receipt = from_folder(
            workspace(),
            folder,
            links=links,
            again=again,
            still_for=still_for,
            workers=workers,
            **answers,
        )
    else:
        by_id = {int(id_): name for id_, name in links.items()}
        receipt = from_moodle(workspace(), only=only or (), links=by_id, workers=workers)
    _tell(receipt, format)


def _tell(receipt: "pd.DataFrame", format: Format) -> None:
    """Print the receipt, and tell the scheduler how it went."""
    from analytics.sync.outcome import Status

    if format is not Format.table:
        print_table(receipt, format)
    elif len(news := receipt[receipt["status"] != Status.unchanged]):  # a scheduler mails it
        print_table(news[list(IN_BRIEF)], format)
    about = defaultdict(list)  # by what there is to say, which is often the same for many
    for one in receipt.fillna({"problem": "", "note": ""}).itertuples():
        if said := one.problem or (one.note if format is Format.table else ""):
            about[said].append(one.file or one.course or "All courses")
    for said, files in about.items():
        say(f"{', '.join(dict.fromkeys(files))}: {said}")
    counts = Counter(receipt["status"])
    say(", ".join(f"{counts[s]:,} {s}" for s in Status if counts[s]) or "There is nothing to add.")
    if counts[Status.failed] or counts[Status.waiting]:
        raise typer.Exit(FAILED if counts[Status.failed] else WAITING)
