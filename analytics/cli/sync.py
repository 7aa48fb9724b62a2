"""The command that a scheduler runs each night."""

from collections import Counter
from typing import TYPE_CHECKING

import typer

from analytics.cli.shared import Format, print_table, say, workspace

if TYPE_CHECKING:
    from analytics.jobs import Workers
    from analytics.sync.outcome import Outcome

commands = typer.Typer()
FAILED, WAITING = 1, 2  # exit codes


def _finish(outcomes: list["Outcome"], workers: "Workers", format: Format) -> None:
    """Refresh the courses that changed, print the receipt, and tell the scheduler how it went."""
    from analytics.sync.outcome import Outcome, Status, as_table

    if any(outcome.status is Status.added for outcome in outcomes):
        from analytics.refresh import refresh

        stuck = refresh(workspace(), workers).dropna(subset="problem").to_numpy()
        outcomes = [*outcomes, *(Outcome(name, "", Status.failed, why) for name, why in stuck)]
    print_table(as_table(outcomes), format)
    counts = Counter(outcome.status for outcome in outcomes)
    say(", ".join(f"{counts[s]:,} {s}" for s in Status if counts[s]) or "There is nothing to add.")
    if counts[Status.failed] or counts[Status.waiting]:
        raise typer.Exit(FAILED if counts[Status.failed] else WAITING)
