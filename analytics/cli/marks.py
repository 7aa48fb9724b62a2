"""Commands for the gradebook, quizzes and the register."""

from typing import Annotated, Literal

import typer

from analytics.cli.shared import AsOf, CourseName, Format, FormatOption, open_view, print_table, say
from analytics.errors import AnalyticsError

commands = typer.Typer()
QUESTIONS_BRIEF = [
    "quiz",
    "question",
    "marked",
    "right",
    "facility",
    "discrimination",
    "alpha",
    "flag",
]
IN_FILES_ONLY = ["assessment_id", "lower_quartile", "upper_quartile"]


@commands.command()
def marks(
    course: CourseName,
    by: Annotated[Literal["learner", "item"], typer.Option(help="What a row is.")] = "learner",
    as_of: AsOf = None,
    format: FormatOption = Format.table,
) -> None:
    """Print each learner's running average, or how each piece of work went. Marks are in %."""
    from analytics.marks import averages, by_item, headline, require_work

    view = require_work(open_view(course, as_of))
    say(headline(view))
    table = averages(view) if by == "learner" else by_item(view)
    if format is Format.table:
        unused = ["withdrawn"] * (len(view.enrolled) == len(view.learners))
        table = table.drop(columns=IN_FILES_ONLY + unused, errors="ignore")
    print_table(table, format)


@commands.command()
def questions(
    course: CourseName,
    quiz: Annotated[str | None, typer.Option(help="Only the quiz with this title.")] = None,
    attempt: Annotated[
        Literal["first", "last", "highest", "all"],
        typer.Option(help="Which of a learner's attempts counts."),
    ] = "first",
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
    table = analysis.questions(view, quiz, attempt)
    for title in table["quiz"].unique():
        said = [
            analysis.headline(table[table["quiz"] == title]),
            *analysis.notes(view, title, attempt),
            *analysis.key_advice(view, title, attempt),
        ]
        say(f"{title}: {' '.join(said)}")
    if options:
        table = analysis.options(view, quiz, attempt)
        if table.empty:
            say("There are no answers to show: the files have only marks.")
    elif format is Format.table:
        table = table[QUESTIONS_BRIEF].assign(question=table["question"].str[:50])
    print_table(table, format)


@commands.command()
def attendance(
    course: CourseName,
    by: Annotated[Literal["learner", "lesson"], typer.Option(help="What a row is.")] = "learner",
    learner: Annotated[str | None, typer.Option(help="List this learner's lessons.")] = None,
    as_of: AsOf = None,
    format: FormatOption = Format.table,
) -> None:
    """Count who was present, late, absent and excused.

    Example: studypath attendance --course "Biology 7B" --by lesson
    """
    from analytics.attendance import register

    view = register.require_register(open_view(course, as_of))
    if learner is not None:
        rows = register.record(view, learner)
        print_table(rows.assign(time=rows["time"].where(rows.pop("dated"))), format)
        say(register.learner_sentence(view, learner) or "They are in no register.")
        return
    print_table(register.rates(view) if by == "learner" else register.by_lesson(view), format)
    for sentence in (register.headline(view), register.overall(view), register.unlisted(view)):
        if sentence:
            say(sentence)
