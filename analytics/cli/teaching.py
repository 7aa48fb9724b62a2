"""Commands for the outline, learners' links and the trial."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from analytics.cli import shared
from analytics.cli.shared import CourseName, Format, FormatOption, print_table, say
from analytics.errors import AnalyticsError
from analytics.wording import counted

commands = typer.Typer()
ISO = ["%Y-%m-%d"]


@commands.command()
def outline(course: CourseName, format: FormatOption = Format.table) -> None:
    """Print the outline, with gaps drafted from the log. As CSV it imports as a catalogue."""
    from analytics.teaching.outline import as_catalogue, draft

    print_table(as_catalogue(draft(shared.open_view(course))), format)


@commands.command()
def copy_course(
    course: CourseName,
    to: Annotated[str, typer.Option(help="The copy's name.")],
    start: Annotated[datetime, typer.Option(formats=ISO, help="The copy's first day.")],
) -> None:
    """Copy a course's outline and materials to the next term, with their dates moved."""
    from analytics.teaching import terms

    copy = terms.copy_course(shared.open_course(course), to, start.date())
    say(f"Made “{copy.name}”. It has no learners yet.")


@commands.command()
def links(
    course: CourseName,
    learner: Annotated[
        list[str] | None, typer.Option(help="Make a new link for this id, ending the old one.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Also write QR slips to this PDF.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Make personal links for the learners who have none. They are shown only this once."""
    from analytics import sign_in
    from analytics.store.links import issue
    from analytics.teaching.class_pages import addresses, link_table

    opened = shared.open_course(course)
    server, view = sign_in.read(opened.workspace.path), opened.view()
    if server is None:
        raise AnalyticsError(
            "Links need StudyPath on a school server with sign-in.",
            "See docs/school.md, or preview the pages under Set up › Learners' links.",
        )
    chosen = [view.learner(id_)["learner_id"] for id_ in learner or ()]
    tokens = issue(opened, chosen or link_table(view).query("not linked")["learner_id"])
    rows = addresses(view, tokens, server.public_url)
    print_table(rows, format)
    say(f"Made {counted(len(rows), 'link')}.")
    if out and len(rows):
        from analytics.present.slips import slips_pdf

        shared.write_file(out, slips_pdf(view.course, rows))


@commands.command()
def revoke_links(
    course: CourseName,
    learner: Annotated[list[str] | None, typer.Option(help="Only this id's link.")] = None,
    yes: shared.Yes = False,
) -> None:
    """End some learners' links, or the whole class's."""
    from analytics.store.links import revoke

    opened = shared.open_course(course)
    view = opened.whole()
    chosen = [view.learner(id_)["learner_id"] for id_ in learner or ()]
    if not chosen:
        shared.confirm(f"Revoke every link to “{view.course}”?", yes)
    revoke(opened, chosen or view.entries["links"]["learner_id"])
    say("Those links no longer work.")
