"""Commands on a workspace's courses: listing them and their people, and refreshing them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from analytics.cli.shared import (
    Cores,
    CourseName,
    Format,
    FormatOption,
    Scheduler,
    open_course,
    print_table,
    progress_bar,
    say,
    workspace,
    write_file,
)
from analytics.errors import AnalyticsError

if TYPE_CHECKING:
    from analytics.store.directory import Directory

commands = typer.Typer()


@commands.command()
def courses(format: FormatOption = Format.table) -> None:
    """List the courses, with their learners and the dates of their logs."""
    from analytics.store.overviews import course_list

    print_table(course_list(workspace()), format)


@commands.command()
def learners(course: CourseName, format: FormatOption = Format.table) -> None:
    """List everyone in a course, staff included."""
    columns = ["learner_id", "name", "role", "status", "events", "last_event", "email", "group"]
    print_table(open_course(course).people()[[*columns, "joined", "withdrawn", "outcome"]], format)


@commands.command()
def refresh(
    cores: Cores = None, scheduler: Scheduler = None, format: FormatOption = Format.table
) -> None:
    """Work out each changed course's results now, so that no page has to wait."""
    from analytics import refresh as refreshing
    from analytics.jobs import Workers

    with progress_bar() as report:
        refreshed = refreshing.refresh(workspace(), Workers(cores, scheduler), report)
    print_table(refreshed, format)
    if refreshed["problem"].notna().any():
        raise AnalyticsError("Some courses could not be read.", "See the `problem` column.")
    say("Every course is up to date.")


@commands.command()
def person(
    who: Annotated[
        str | None, typer.Argument(metavar="ID_EMAIL_OR_NAME", help="Or the start of a name.")
    ] = None,
    course: Annotated[
        str | None, typer.Option(help="Of several who fit, the one who is in this course.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Write a PDF for parents' evening.")] = None,
    flagged: Annotated[
        bool, typer.Option("--flagged", help="List everyone flagged in several subjects instead.")
    ] = False,
    format: FormatOption = Format.table,
) -> None:
    """Show one person in each of their courses. The school's id or an e-mail address joins them."""
    from analytics.people import person as people

    if (who is None) != flagged or (flagged and (course or out)):
        raise AnalyticsError("Give an id, an e-mail address or a name; or give --flagged alone.")
    directory = people.open_directory(workspace())
    for name in directory.unread:
        say(f"“{name}” cannot be read, so it was not searched.")
    if who is None:
        return _flagged(directory, format)
    found = people.find(directory, who, course)
    if any(one.simulated for one in found):
        say("Some of these courses are simulated: theirs are not real learners.")
    if len(found) > 1:
        say(f"{len(found)} people fit “{who}”, and no id or address shows them to be one:")
        for number, one in enumerate(found, 1):
            say(f"{number}. {one.name} · {one.particulars}")
    elif caution := people.left_out(directory, found[0]):
        say(caution)
    if out:
        from analytics.people.parents_evening import parents_page

        if len(found) > 1:
            raise AnalyticsError("A page is for one person.", "Give their id, and --course.")
        write_file(out, parents_page(found[0]))
    print_table(people.look_up(found), format)


def _flagged(directory: "Directory", format: Format) -> None:
    from analytics.people import concerns, standing

    standings, problems = standing.of_all(directory.courses.values())
    for course_id, problem in problems.items():
        if directory.courses[course_id].name not in directory.unread:
            say(problem)
    directory.workspace.log(concerns.LISTED)
    print_table(concerns.as_table(concerns.in_several(directory, standings)), format)
