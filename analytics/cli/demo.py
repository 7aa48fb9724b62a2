"""Commands that make simulated classes."""

from pathlib import Path
from typing import Annotated

import typer

from analytics.cli.shared import Format, FormatOption, print_table, progress_bar, say, workspace
from analytics.errors import AnalyticsError

commands = typer.Typer()


@commands.command()
def demo(format: FormatOption = Format.table) -> None:
    """Load the demo school, in which nobody is real. Running it again changes nothing."""
    from analytics.course import clock
    from analytics.demo.school import load_demo
    from analytics.store.overviews import course_list

    with progress_bar() as report:
        names = load_demo(workspace(), today=clock.today(), report=report)
    courses = course_list(workspace())
    print_table(courses[courses["course"].isin(names)].drop(columns="problem"), format)
    say("These courses are simulated. Open them with `studypath app`.")


@commands.command()
def simulate(
    out: Annotated[Path, typer.Option(help="The folder to write the files into.")],
    learners: Annotated[int, typer.Option(min=1, max=100_000, help="How many.")] = 28,
    resources: Annotated[int | None, typer.Option(min=1, max=5_000, help="How many.")] = None,
    style_effect: Annotated[float, typer.Option(help="0 is none and 1 is strong.")] = 0.0,
    trial_share: Annotated[
        float | None, typer.Option(min=0, max=1, help="The share who get recommendations.")
    ] = None,
    trial_effect: Annotated[float, typer.Option(help="In standard deviations.")] = 0.0,
    seed: Annotated[int, typer.Option(min=0, help="Each gives another class.")] = 0,
    replace: Annotated[bool, typer.Option("--replace", help="Write over existing files.")] = False,
) -> None:
    """Write a simulated class as plain files. Options can plant an effect in it."""
    from analytics.demo import simulate as simulator
    from analytics.demo.simulate import plain_files
    from analytics.output.exports import to_csv

    scenario = simulator.Scenario(
        learners,
        resources,
        style_effect=style_effect,
        trial_share=trial_share,
        trial_effect=trial_effect,
        seed=seed,
    )
    files = plain_files(simulator.simulate(scenario))
    if not replace and (taken := [name for name in files if (out / name).exists()]):
        raise AnalyticsError(
            f"{out} already holds {', '.join(taken)}.", "Name another folder, or add --replace."
        )
    out.mkdir(parents=True, exist_ok=True)
    for name, table in files.items():
        (out / name).write_bytes(to_csv(table).encode())
    say(f"Wrote {', '.join(files)} to {out}. Nobody in them is real.")
