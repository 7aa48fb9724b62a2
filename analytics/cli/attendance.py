"""The register's command."""

from typing import Annotated, Literal

import typer

from analytics.cli.shared import AsOf, CourseName, Format, FormatOption, open_view, print_table, say

commands = typer.Typer()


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
