"""The command that takes a quiz apart, question by question."""

from enum import StrEnum
from typing import Annotated

import typer

from analytics.cli.shared import AsOf, CourseName, Format, FormatOption, open_view, print_table, say
from analytics.errors import AnalyticsError

commands = typer.Typer()
BRIEF = ["quiz", "question", "marked", "right", "facility", "discrimination", "alpha", "flag"]


class Attempt(StrEnum):
    first = "first"
    last = "last"
    highest = "highest"
    all = "all"


@commands.command()
def questions(
    course: CourseName,
    quiz: Annotated[str | None, typer.Option(help="One quiz's title; else every quiz.")] = None,
    attempt: Annotated[
        Attempt, typer.Option(help="Which of a learner's attempts counts.")
    ] = Attempt.first,
    options: Annotated[
        bool, typer.Option("--options", help="Print a row for each answer given instead.")
    ] = False,
    again: Annotated[
        bool, typer.Option("--again", help="Print who needs which question again instead.")
    ] = False,
    as_of: AsOf = None,
    format: FormatOption = Format.table,
) -> None:
    """Show how each question of a quiz went. `flag` marks a key that looks wrong."""
    from analytics.marks import questions as analysis

    if options and again:
        raise AnalyticsError("--options and --again print different tables.", "Give one of them.")
    view = open_view(course, as_of)
    if again:
        say("These are the questions on which each got under half, in their last attempt.")
        print_table(analysis.again(view, quiz), format)
        return
    table = analysis.questions(view, quiz, attempt.value)
    for title in table["quiz"].unique():
        said = [
            analysis.headline(table[table["quiz"] == title]),
            *analysis.notes(view, title, attempt.value),
            *analysis.key_advice(view, title, attempt.value),
        ]
        say(f"{title}: {' '.join(said)}")
    if options:
        table = analysis.options(view, quiz, attempt.value)
        if table.empty:
            say("There are no answers to show: the files have only marks.")
    elif format is Format.table:
        table = table[BRIEF].assign(question=table["question"].str[:50])
    print_table(table, format)
