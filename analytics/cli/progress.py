"""Commands for the teacher's week: who needs attention, completion, material and the PDFs."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from analytics.cli.shared import (
    AsOf,
    CourseName,
    Format,
    FormatOption,
    open_view,
    print_table,
    say,
    write_file,
)
from analytics.errors import AnalyticsError

commands = typer.Typer()


Table = Literal[
    "curve", "finished", "weeks", "summary", "checkpoints", "lessons", "learners", "stalls"
]
ESTIMATES = {
    "curve": "`completed` is an estimate that allows for late starters. "
    "--table finished gives the plain count.",
    "summary": "`median_day` is an estimate, in days from each learner's start.",
    "lessons": "`minutes` is an estimate, unless the log gives durations.",
}


@commands.command()
def attention(
    course: CourseName,
    as_of: AsOf = None,
    everyone: Annotated[bool, typer.Option("--all", help="Add everyone still enrolled.")] = False,
    track_record: Annotated[
        bool, typer.Option("--track-record", help="Print how the list did in past weeks instead.")
    ] = False,
    format: FormatOption = Format.table,
) -> None:
    """List who needs attention and why, worst first. `risk` is a percentile in the class."""
    from analytics.attention import listing
    from analytics.attention import track_record as record
    from analytics.plan import next_steps

    view = open_view(course, as_of)
    if track_record:
        say(record.verdict(view))
        print_table(record.track_record(view), format)
        return
    table = listing.attention(view)
    say(" ".join(dict.fromkeys([listing.headline(view), listing.count_sentence(view)])))
    for caution in listing.cautions(view):
        say(caution)
    if not everyone and (recovered := (table["change"] == listing.RECOVERED).sum()):
        say(f"{recovered:,} recovered: --all has them.")
    table = table if everyone else listing.the_list(view)
    table = table.assign(next_step=next_steps(view, table))
    if format is Format.table:
        shown = ["learner_id", "name", "risk", "flagged", "severity", "change", "follow_up"]
        table = table[[*shown, "next_step", "reasons"]]
    print_table(table, format)


@commands.command()
def work(
    course: CourseName,
    learner: Annotated[str | None, typer.Option(help="Only this learner, by id.")] = None,
    as_of: AsOf = None,
    format: FormatOption = Format.table,
) -> None:
    """List each learner's tasks, and what is late or missing."""
    from analytics.course import ledger

    view = open_view(course, as_of)
    table = ledger.work(view, learner)
    if table.empty:
        say(f"No task is known yet. {view.remedy('Add marks, or a log that has tasks.')}")
    if format is Format.table:
        table = table.drop(columns=["name", "unit", "assessment_id", "percent"])
    print_table(table, format)


@commands.command()
def completion(
    course: CourseName,
    by: Annotated[
        str | None, typer.Option(help="A roster column, style, cluster or a style dimension.")
    ] = None,
    table: Annotated[Table, typer.Option(help="Which table to print.")] = "curve",
    as_of: AsOf = None,
    format: FormatOption = Format.table,
) -> None:
    """Show how many learners finish, and when. --table chooses what to print."""
    from analytics.progress import collapse, curves, outlook
    from analytics.progress.stalls import stalls
    from analytics.styles.groupings import caveat

    view = open_view(course, as_of)
    by_group = {
        "curve": curves.completion_curves,
        "finished": curves.finished_by_day,
        "weeks": curves.weekly_activity,
        "summary": curves.completion_summary,
        "checkpoints": curves.lessons_at_checkpoints,
        "lessons": curves.time_per_lesson,
    }
    if table in by_group:
        rows = by_group[table](view, outlook.labels_by(view, by))
    elif by is None:
        rows = stalls(view) if table == "stalls" else outlook.learner_table(view)
    else:
        raise AnalyticsError(f"The {table} table is not split into groups.", "Leave out --by.")
    if table == "weeks":
        say(f"{collapse(view)} {outlook.activity_sentence(view)}".lstrip())
    else:
        said = outlook.outlook(view)
        say(f"{said.sentence} {said.definition} {outlook.assumed_end(view)}".rstrip())
    if table in ESTIMATES:
        say(ESTIMATES[table])
    if note := caveat(view, by):
        say(note)
    print_table(rows, format)


@commands.command()
def material(
    course: CourseName,
    out: Annotated[Path | None, typer.Option(help="Write a PDF instead.")] = None,
    as_of: AsOf = None,
    format: FormatOption = Format.table,
) -> None:
    """Show how each item was used, and which are worth changing.

    Example: studypath material --course "Biology 7B" --out material.pdf
    """
    from analytics.progress import collapse
    from analytics.progress.material import material, material_sentence, worth_changing

    if out is not None:
        from analytics.progress.report import material_report

        write_file(_a_pdf(out), material_report(open_view(course, as_of)))
        return
    view = open_view(course, as_of)
    table = material(view)
    say(f"{collapse(view)} {material_sentence(view)}".lstrip())
    for found in worth_changing(view).itertuples():
        say(f"- {found.title}: {found.finding}")
    if format is Format.table:
        counts = ["opened", "reach", "repeats", "not_handed_in", "stalled_after", "earlier_reach"]
        table = table[["resource_id", "title", *counts, "flag"]]
    print_table(table, format)


@commands.command()
def report(
    course: CourseName,
    out: Annotated[Path, typer.Option(help="The PDF to write.")],
    learner: Annotated[str | None, typer.Option(help="One learner's page instead.")] = None,
    each_learner: Annotated[
        bool, typer.Option("--each-learner", help="A page for everyone enrolled instead.")
    ] = False,
    as_of: AsOf = None,
) -> None:
    """Write the class's week as a PDF, or a page to hand to a learner or parent."""
    from analytics.attention import reports
    from analytics.learners.printout import learner_reports

    out = _a_pdf(out)
    if learner is not None and each_learner:
        raise AnalyticsError("--learner and --each-learner do not go together.", "Choose one.")
    view = open_view(course, as_of)
    if learner is None and not each_learner:
        write_file(out, reports.class_report(view))
    else:
        write_file(out, learner_reports(view, None if learner is None else [learner]))


def _a_pdf(out: Path) -> Path:
    if out.suffix.lower() != ".pdf":  # so that a slip cannot write over a log or a mark sheet
        raise AnalyticsError(f"{out} is not a name for a PDF.", "End it with .pdf.")
    return out
