"""The gradebook's command."""

from enum import StrEnum
from typing import Annotated

import typer

from analytics.cli.shared import AsOf, CourseName, Format, FormatOption, open_view, print_table, say

commands = typer.Typer()
IN_FILES_ONLY = ["assessment_id", "lower_quartile", "upper_quartile"]


class By(StrEnum):
    learner = "learner"
    item = "item"


@commands.command()
def marks(
    course: CourseName,
    by: Annotated[By, typer.Option(help="What a row is.")] = By.learner,
    as_of: AsOf = None,
    format: FormatOption = Format.table,
) -> None:
    """Print each learner's running average, or how each piece of work went. Marks are in %."""
    from analytics.marks import averages, by_item, headline, require_work

    view = require_work(open_view(course, as_of))
    say(headline(view))
    table = averages(view) if by is By.learner else by_item(view)
    if format is Format.table:
        unused = ["withdrawn"] * (len(view.enrolled) == len(view.learners))
        table = table.drop(columns=IN_FILES_ONLY + unused, errors="ignore")
    print_table(table, format)
