"""Commands that list what a workspace holds."""

import typer

from analytics.cli.shared import (
    CourseName,
    Format,
    FormatOption,
    open_course,
    print_table,
    workspace,
)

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
