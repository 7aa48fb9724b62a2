"""Commands for next steps, plans and the marks behind them."""

from typing import Annotated

import typer

from analytics.cli.shared import (
    AsOf,
    CourseName,
    Format,
    FormatOption,
    LearnerId,
    open_view,
    print_table,
    say,
)

commands = typer.Typer()

Top = Annotated[int, typer.Option(min=1, help="How many next steps for each learner.")]
OneLearner = Annotated[str | None, typer.Option("--learner", help="Only the learner with this id.")]
METHOD_HELP = (
    "One method's own ranking instead of the plan: adaptive (the forecast of clicks), "
    "style-cluster, cf, cf-ratings, mdhs, upod, ease, markov, trending, popular or course-order."
)


@commands.command()
def recommend(
    course: CourseName,
    as_of: AsOf = None,
    top: Top = 5,
    method: Annotated[str | None, typer.Option(help=METHOD_HELP)] = None,
    learner: OneLearner = None,
    format: FormatOption = Format.table,
) -> None:
    """List each learner's next steps, with the reasons."""
    from analytics.plan import caveats, recommend

    view = open_view(course, as_of)
    table = recommend(view, top, method, learner)
    for message in caveats(view, table, method, learner):
        say(message)
    print_table(table.drop(columns=["pinned", "url"]) if format is Format.table else table, format)


@commands.command()
def plan(
    course: CourseName,
    learner: LearnerId,
    as_of: AsOf = None,
    top: Top = 5,
    format: FormatOption = Format.table,
) -> None:
    """Show one learner's plan, and their routine."""
    from analytics.plan import ROUTINE, caveats, plan_with_routine

    view = open_view(course, as_of)
    table = plan_with_routine(view, learner, top)
    routine = table["section"] == ROUTINE
    for message in caveats(view, table[~routine], None, learner):
        say(message)
    if format is not Format.table:
        print_table(table, format)
        return
    print_table(table[~routine].drop(columns=["learner_id", "url", "rule"]), format)
    if routine.any():  # whole sentences, which would push the other lines' reasons off the screen
        print()
        print_table(table.loc[routine, ["section", "reason", "title"]], format)


@commands.command()
def scores(
    course: CourseName,
    as_of: AsOf = None,
    learner: OneLearner = None,
    format: FormatOption = Format.table,
) -> None:
    """List each learner's latest marks, with ratings from 1 to 5. A total gets no rating."""
    from analytics.recommend.ratings import score_table

    view = open_view(course, as_of)
    table = score_table(view)
    if table.empty:
        say(f"“{view.course}” has no marks yet. Import a mark sheet to add some.")
    if learner is not None:
        table = table[table["learner_id"] == view.learner(learner)["learner_id"]]
    print_table(table, format)
