"""The command that mines learners' paths."""

from typing import Annotated, Literal

import typer

from analytics.cli.shared import AsOf, CourseName, Format, FormatOption, open_view, print_table, say

commands = typer.Typer()

ON_SCREEN = 5  # patterns of each group, or four times as many of the whole class


@commands.command()
def paths(
    course: CourseName,
    mode: Annotated[
        Literal["route", "apriori"],
        typer.Option(
            help="route: one step straight after another. "
            "apriori: the second paper's miner, a day a step, with gaps allowed."
        ),
    ] = "route",
    min_support: Annotated[float, typer.Option(help="The share who must have a pattern.")] = 0.3,
    all_learners: Annotated[
        bool, typer.Option("--all-learners", help="Mine the class as one, not by cluster.")
    ] = False,
    by: Annotated[str, typer.Option(help="A roster column or dimension to group by.")] = "cluster",
    part: Annotated[str | None, typer.Option(help="Only this module or lesson.")] = None,
    revisits: Annotated[
        bool, typer.Option("--revisits", help="Count every open, not only the first.")
    ] = False,
    top: Annotated[
        int | None,
        typer.Option(min=1, help="Paths for each group. Default: a few; all in CSV and JSON."),
    ] = None,
    as_of: AsOf = None,
    format: FormatOption = Format.table,
) -> None:
    """List the paths through the course that many learners share.

    Example: studypath paths --course "Biology 7B" --all-learners --min-support 0.4
    """
    from analytics.paths.routes import FEWEST_LEARNERS
    from analytics.paths.tables import STOPPED_SHORT, path_table
    from analytics.styles.groupings import FEWEST_PEERS, caveat

    view, on_screen = open_view(course, as_of), format is Format.table
    table = path_table(
        view,
        mode,
        min_support,
        by=None if all_learners else by,
        part=part,
        revisits=revisits,
        top=top or (ON_SCREEN * (4 if all_learners else 1) if on_screen else None),
    )
    if on_screen:
        named = table.assign(cluster=table["about"])
        print_table(named[["cluster", "learners", "out_of", "support", "pattern"]], format)
    else:
        print_table(table, format)

    if not (table["steps"] > 1).any():
        fewest = f" (and at least {FEWEST_LEARNERS})" if mode == "route" else ""
        say(f"No two steps are shared by so many learners{fewest}. Try a lower --min-support.")
    if table["pooled"].any():
        say(f"Clusters with fewer than {FEWEST_PEERS} learners are pooled with similar ones.")
    if not all_learners and (note := caveat(view, by)):
        say(note)
    if table["stopped_short"].any():
        say(STOPPED_SHORT)
    elif (found := table.drop_duplicates("about")["found"].sum()) > len(table):
        say(f"These are {len(table):,} of {found:,} patterns. Add --top or --format csv for more.")
