"""Commands for the outline, learners' links and the trial."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from analytics.cli import shared
from analytics.cli.shared import ISO, CourseName, Format, FormatOption, print_table, say
from analytics.errors import AnalyticsError
from analytics.wording import counted

commands = typer.Typer()


@commands.command()
def outline(course: CourseName, format: FormatOption = Format.table) -> None:
    """Print the outline, with gaps filled from the log. As CSV it can be imported again."""
    from analytics.outline.grid import as_catalogue, draft

    print_table(as_catalogue(draft(shared.open_view(course))), format)


@commands.command()
def copy_course(
    course: CourseName,
    to: Annotated[str, typer.Option(help="The copy's name.")],
    start: Annotated[datetime, typer.Option(formats=ISO, help="The copy's first day.")],
) -> None:
    """Copy a course's outline and materials to the next term, with their dates moved."""
    from analytics.outline import new_courses

    copy = new_courses.copy_course(shared.open_course(course), to, start.date())
    say(f"Made “{copy.name}”. It has no learners yet.")


@commands.command()
def split(course: CourseName) -> None:
    """Make a course of each earlier class in a course that was used again."""
    from analytics.outline.splitting import split_course

    for copy in split_course(shared.open_course(course)):
        say(f"Made “{copy.name}”.")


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
    from analytics.learner_page import addresses, link_table, slips_pdf
    from analytics.store.links import issue

    opened = shared.open_course(course)
    server, view = sign_in.read(opened.workspace.path), opened.view()
    if server is None:
        raise AnalyticsError(
            "Links need StudyPath on a school server with sign-in.",
            "See docs/school.md, or preview a learner's page under Class › Learners.",
        )
    chosen = [view.learner(id_)["learner_id"] for id_ in learner or ()]
    tokens = issue(opened, chosen or link_table(view).query("not linked")["learner_id"])
    rows = addresses(view, tokens, server.public_url)
    print_table(rows, format)
    say(f"Made {counted(len(rows), 'link')}.")
    if out and len(rows):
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


@commands.command()
def start_trial(
    course: CourseName,
    ends: Annotated[datetime, typer.Option(formats=ISO, help="The trial's last day.")],
    measure: Annotated[
        str, typer.Option(help="Judge by lessons, marks, minutes, days, finishing or satisfaction.")
    ] = "lessons",
    share: Annotated[float, typer.Option(help="The share who get suggestions.")] = 0.5,
    within: Annotated[str | None, typer.Option(help="Also balance by this, such as group.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Default: a random one.")] = None,
    yes: shared.Yes = False,
) -> None:
    """Start a trial of recommendations against course order. It first says what it could show."""
    from analytics import trial as trials

    opened = shared.open_course(course)
    say(" ".join(trials.power_sentences(opened.view().head_count.enrolled, share)))
    shared.confirm("Fix these choices and draw the groups at random?", yes)
    trials.start_trial(opened, ends.date(), measure, share, within=within, seed=seed)
    say(trials.design_sentence(opened.view()))


@commands.command()
def trial(
    course: CourseName,
    groups: Annotated[bool, typer.Option("--groups", help="List who is in which group.")] = False,
    as_of: shared.AsOf = None,
    format: FormatOption = Format.table,
) -> None:
    """Show a trial's results, and how alike its groups were at the start."""
    from analytics.trial import assign_late_joiners, assigned, design_sentence, trial_result

    assign_late_joiners(shared.open_course(course))
    view = shared.open_view(course, as_of)
    result = trial_result(view)
    table = result.table
    if format is Format.table:
        table = table.loc[:, :"verdict"].drop(columns=["interim", "group_a", "group_b"])
    print_table(assigned(view) if groups else table, format)
    say("\n".join([result.sentence, *result.cautions, design_sentence(view)]))


@commands.command()
def discard_trial(course: CourseName, yes: shared.Yes = False) -> None:
    """Forget a course's trial, so that everyone gets recommendations."""
    from analytics import trial as trials

    opened = shared.open_course(course)
    shared.confirm(f"Discard the trial of “{opened.name}” and its groups, for good?", yes)
    trials.discard_trial(opened)
    say("The trial is discarded.")
