"""The command that writes both papers' tables and figures."""

from pathlib import Path
from typing import Annotated

import typer

from analytics.cli.shared import (
    AsOf,
    Format,
    FormatOption,
    open_view,
    print_table,
    progress_bar,
    say,
)
from analytics.errors import AnalyticsError

commands = typer.Typer()
BRIEF = ["paper", "item", "theirs", "ours", "file"]
WIDEST = 60  # characters of a sentence, in a table that is for reading


@commands.command()
def replicate(
    out: Annotated[Path, typer.Option(help="The folder to write the files into.")],
    course: Annotated[
        str | None, typer.Option(help="The course to run on. Default: a simulated class.")
    ] = None,
    as_of: AsOf = None,
    replace: Annotated[bool, typer.Option("--replace", help="Write over an earlier run.")] = False,
    format: FormatOption = Format.table,
) -> None:
    """Write every table and figure of both papers: theirs, ours, and why they differ."""
    from textwrap import shorten

    from analytics.papers import replication

    if as_of and course is None:
        raise AnalyticsError("--as-of replays a course.", "Add --course, or leave it out.")
    view = None if course is None else open_view(course, as_of)
    earlier = [out / name for name in replication.possible_files() if (out / name).exists()]
    if earlier and not replace:
        raise AnalyticsError(
            f"{out} already holds {earlier[0].name}.", "Name another folder, or add --replace."
        )
    out.mkdir(parents=True, exist_ok=True)
    with progress_bar() as report:
        made = replication.replicate(view, report)
    files = dict(made.files())
    for path in earlier:  # or another course's figure would pass for this one's
        path.unlink()
    for name, content in files.items():
        (out / name).write_bytes(content)
    (out / replication.PDF).write_bytes(made.pdf())  # last, as only it can lack a font

    table = made.table
    table["file"] = [str(out / name) for name in table["file"]]
    if format is Format.table:
        short = table[["theirs", "ours"]].map(shorten, width=WIDEST, placeholder="…")
        table = table.assign(**short)[BRIEF]
    print_table(table, format)
    say(f"{replication.verdict()} {made.note}".strip())
    say(f"Wrote {len(files) + 1} files. Start with {out / replication.PDF}.")
