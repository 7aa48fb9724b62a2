"""Commands on a workspace's courses: listing them, and bringing them up to date."""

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
)
from analytics.errors import AnalyticsError

commands = typer.Typer()


@commands.command()
def courses(format: FormatOption = Format.table) -> None:
    """List the courses, with their head counts and the span of their logs."""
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
    """Summarise every course that has changed and fit its recommender, so that no page waits."""
    from analytics import refresh as refreshing
    from analytics.jobs import Workers

    with progress_bar() as report:
        refreshed = refreshing.refresh(workspace(), Workers(cores, scheduler), report)
    print_table(refreshed, format)
    if refreshed["problem"].notna().any():
        raise AnalyticsError("Some courses could not be read.", "See the `problem` column.")
    say("Every course is up to date.")
